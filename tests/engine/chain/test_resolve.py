from fractions import Fraction

import numpy as np
import pytest
from drawn import drawn

from lilyhop.engine.chain import asking, edits
from lilyhop.engine.chain.resolve import dynamics, resolve
from lilyhop.engine.errors import InputError
from lilyhop.engine.numbers import exact_text, parse_number, probability_text, read_count
from lilyhop.engine.value import Parameter


def test_untyped_arrows_share_the_rest_and_a_state_with_no_arrow_stays():
    chain = resolve(drawn([["1/3", "", ""], [], ["1", "", None]]))
    third = Fraction(1, 3)
    assert chain.exact == ({0: third, 1: third, 2: third}, {1: 1}, {0: 1})


def test_formulas_stay_exact_while_they_are_rational():
    p = (Parameter("p", 0.1, 0, 1),)
    assert resolve(drawn([["p^2", "1 - p^2"], []], parameters=p)).exact[0][0] == Fraction(1, 100)
    irrational = resolve(drawn([["exp(-p)", "1 - exp(-p)"], []], parameters=p))
    assert irrational.exact is None
    assert irrational.matrix[0, 0] == pytest.approx(0.9048374180359595)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["0.5", "0.4"], '"s0" sum to 0.9, not 1'),
        (["0.5", "0.4999999"], "sum to 0.9999999, not 1"),
        (["1.2", ""], "sum to 1.2"),
        (["1.2", "-0.2"], 'from "s0" to "s1": "-0.2" is negative'),
        (["1/0", ""], '"1/0" is not a probability'),
        (["0.3.1", ""], '"0.3.1" is not a probability'),
        (["1e999", ""], "far above 1"),
    ],
)
def test_a_bad_row_is_named(row, message):
    with pytest.raises(InputError, match=message):
        resolve(drawn([row, []]))


def test_full_precision_doubles_keep_their_last_digits_and_fractions_still_sum_to_one():
    matrix = np.random.default_rng(0).dirichlet(np.ones(6), size=6)
    chain = resolve(drawn(matrix.tolist()))
    assert np.array_equal(chain.matrix.toarray(), matrix)
    assert [sum(row.values()) for row in chain.exact] == [1] * 6


def test_only_changes_to_the_moves_change_the_dynamics():
    model = drawn([["0.3", ""], ["", ""]])
    dressed = edits.bend_arrow(edits.move_states(edits.rename(model, 0, "Pad"), {1: 5j}), (0, 1), 30)
    assert dynamics(asking.toggle_target(dressed, 1)) == dynamics(model)
    for changed in (
        edits.type_on_arrow(model, (0, 0), "0.4"),
        asking.start_at(model, 1),
        edits.add_state(model, 0),
    ):
        assert dynamics(changed) != dynamics(model)


@pytest.mark.parametrize("value", [Fraction(1, 3), Fraction(3, 10), Fraction(1, 10**400), Fraction(7)])
def test_exact_text_reads_back(value):
    assert parse_number(exact_text(value)) == value


def test_a_label_never_rounds_to_zero_or_one():
    values = 0.99996, 1.00004, 4e-7, 1 - Fraction(1, 10**30), Fraction(1, 10**400)
    assert [probability_text(value) for value in values] == ["0.99996", "1.00004", "4e-7", "<1", "<1e-308"]


def test_counts_are_read_as_people_type_them():
    assert {read_count(text, "N", 1, 10**9) for text in ("1000000", "1,000,000", " 1 000 000", "1e6")} == {
        10**6
    }
    for ambiguous in ("1.000", "1,5", "1e-2", ""):
        with pytest.raises(InputError):
            read_count(ambiguous, "N", 1, 10**9)
