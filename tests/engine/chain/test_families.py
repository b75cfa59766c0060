from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from lilyhop.engine.chain.families import FAMILIES, family_chain
from lilyhop.engine.chain.integrity import check_integrity
from lilyhop.engine.chain.model import DrawnChain
from lilyhop.engine.chain.model_report import analyze_model
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.errors import InputError


@pytest.mark.parametrize("name", FAMILIES)
def test_every_size_gives_one_closed_class(name):
    family = FAMILIES[name]
    for size in (family.least, family.usual, 18, 301):
        model = family_chain(name, size)
        check_integrity(model)
        chain = resolve(model)
        assert chain.size == (size * size if name == "grid" else size)
        assert isinstance(model, DrawnChain) == (chain.size <= 300)
        assert np.allclose(chain.matrix.sum(axis=1), 1)
        assert connected_components(chain.matrix, connection="strong")[0] == 1
        if isinstance(model, DrawnChain):
            assert len({state.position for state in model.states} - {None}) == chain.size


def stationary(name, size):
    return [
        Fraction(share)
        for share in analyze_model(family_chain(name, size), None).collect()["stationary_exact"][0].values()
    ]


def test_the_stationary_distributions_are_the_textbook_ones():
    assert stationary("birth-death", 3) == [Fraction(weight, 19) for weight in (9, 6, 4)]
    for name, size in (("cycle", 9), ("grid", 3), ("complete", 9)):
        assert stationary(name, size) == [Fraction(1, 9)] * 9


def test_a_large_chain_moves_like_a_drawn_one():
    for name in ("birth-death", "cycle"):
        small, large = (resolve(family_chain(name, size)).matrix[:5, :6].toarray() for size in (20, 400))
        assert small == pytest.approx(large)


def test_the_seed_decides_a_random_chain():
    assert family_chain("random", 8, 1) == family_chain("random", 8, 1) != family_chain("random", 8, 2)


def test_a_size_past_the_limits_is_refused():
    with pytest.raises(InputError, match="from 2 to 5,000"):
        family_chain("complete", 5001)
