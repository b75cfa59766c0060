"""Any sequence of edits undoes to the identical document, and every document on the way can be saved."""

from contextlib import suppress

import msgspec
import numpy as np
import pytest

from lilyhop.engine.chain import asking, edits
from lilyhop.engine.chain.resolve import faults
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import decode_document

TEXTS = ["", "0.5", "1/3", "20%", "0", "1", "p", "1-p", "q^2", "-1", "((", "1e-300"]


def random_edit(random, model):
    if not model.states:
        return edits.add_state(model, 0)
    ids = [state.id for state in model.states]
    one, other = (int(state) for state in random.choice(ids, 2))
    at, text = complex(*random.normal(0, 300, 2)), str(random.choice(TEXTS))
    changes = [
        lambda: edits.add_state(model, at),
        lambda: edits.move_states(model, {one: at}),
        lambda: edits.rename(model, one, text),
        lambda: edits.add_arrow(model, (one, other)),
        lambda: edits.type_on_arrow(model, (one, other), text),
        lambda: edits.type_in_cell(model, (one, other), text),
        lambda: edits.bend_arrow(model, (one, other), at.real),
        lambda: edits.delete(model, states=[one]),
        lambda: edits.make_absorbing(model, one),
        lambda: edits.give_rest_to_loop(model, one),
        lambda: next((edits.rescale_row(model, each.state) for each in faults(model) if each.total), model),
        lambda: edits.set_parameter(model, "p", float(random.random())),
        lambda: edits.insert(model, edits.extract(model, {one, other}), at),
        lambda: asking.start_at(model, one),
        lambda: asking.toggle_target(model, one),
        lambda: asking.name_rewards(model, "cost"),
        lambda: asking.type_for_state(
            model, str(random.choice(["start", "weights", ":cost"])), ids.index(one), text
        ),
    ]
    with suppress(InputError):
        return changes[random.integers(len(changes))]()
    return model


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_undo_and_redo_exactly(start, seed):
    user, random = start("restaurant"), np.random.default_rng(seed)
    history = [user.document]
    user.press("Space")
    while len(history) < 60:
        user.window.opened.edit_model(random_edit(random, user.model), "Edit")
        if user.document is not history[-1]:
            history.append(user.document)
            assert decode_document(msgspec.json.encode(user.document).decode(), "it") == user.document
            user.qtbot.wait(int(random.integers(12)))
    for document in history[-2::-1]:
        user.press("Ctrl+Z")
        assert user.document == document
    assert not user.window.opened.modified
    for document in history[1:]:
        user.press("Ctrl+Y")
        assert user.document == document
