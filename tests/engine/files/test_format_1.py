"""Documents that users have saved go on opening, and meaning the same. Never edit those in format_1/."""

import json
from pathlib import Path

import msgspec
import pytest
from command import lilyhop

from lilyhop.engine.density.samplers.registry import SAMPLERS
from lilyhop.engine.files.document import Document, decode_document
from lilyhop.engine.files.source import open_source
from lilyhop.engine.knapsack.moves import WAYS

FOLDER = Path(__file__).parent / "format_1"
FROZEN = sorted(FOLDER.glob("*.lilyhop"))
SETTINGS = {
    "metropolis": "step drop_rejected",
    "independence": "spread drop_rejected omit_hastings",
    "gibbs": "old_point",
    "componentwise": "step drop_rejected",
    "adaptive": "step drop_rejected",
    "slice": "step",
    "mala": "step drop_rejected omit_hastings",
    "hmc": "step leapfrogs drop_rejected",
    "nuts": "step depth",
    "ensemble": "walkers stretch drop_rejected omit_hastings",
    "tempering": "step temperatures hottest",
}
WAY_SETTINGS = {"annealing": "hot cold", "metropolis": "temperature", "walk": ""}


def analysis(name, keys):
    return lilyhop(f"analyze --only {keys}", FOLDER / f"{name}.lilyhop")


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_a_document_opens_whole_and_runs(path):
    opened = open_source(path)
    assert opened.notes == ()
    assert json.loads(msgspec.json.encode(opened.document)) == json.loads(path.read_bytes())
    assert "notes" in lilyhop("run", path)


def test_the_documents_mean_what_they_did():
    chain = analysis("chain", "stationary_exact,path_probability_exact")
    assert chain["stationary_exact"] == [{"día": "1/8", "晴れ": "1/4", "=1+1": "5/8"}]
    assert chain["path_probability_exact"] == "1/2"
    assert analysis("large-chain", "transitions")["transitions"]["s0"] == {"s1": 2 / 3, "s300": 1 / 3}
    assert analysis("posterior", "mean")["mean"] == pytest.approx({"p": 8 / 12, "m": 0}, abs=1e-4)
    assert analysis("hills", "mean")["mean"] == pytest.approx({"x": 1, "y": 0.75}, abs=1e-3)
    assert analysis("knapsack", "optimum")["optimum"] == 9.5


def test_every_field_is_in_a_frozen_document():
    """An earlier Lilyhop would call a document with a new field damaged, so that needs a new version."""
    texts = "".join(path.read_text("utf-8") for path in FROZEN)
    parts = msgspec.json.schema(Document)["$defs"].values()
    assert [key for part in parts for key in part["properties"] if f'"{key}":' not in texts] == []


def test_what_a_saved_chain_leaves_out_keeps_its_meaning():
    text = '{"format_version": 1, "model": {"kind": "chain", "states": [{"id": 0, "name": "A"}], '
    model = decode_document(text + '"arrows": [{"source": 0, "target": 0}]}}', "").model
    assert (model.horizon, model.counting, model.discount, model.start) == (2, "start", "", ())
    assert (model.arrows[0].text, model.arrows[0].bend) == ("", None)


def test_saved_samplers_and_settings_keep_their_names():
    for name, settings in SETTINGS.items():
        assert {setting.name for setting in SAMPLERS[name].settings} >= set(settings.split())
    for name, settings in WAY_SETTINGS.items():
        assert set(WAYS[name].settings) >= set(settings.split())
