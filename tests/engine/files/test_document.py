import json
import os

import msgspec
import numpy as np
import pytest
from drawn import drawn
from scipy.sparse import csr_array

from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.document import decode_document, new_document, save_document
from lilyhop.engine.files.examples import examples

UNFINISHED = new_document(drawn([["0.3 +", ""], ["7"]], ['"día", <b>', "=1+1"]))
LARGE = new_document(large_chain(("a", "b"), csr_array(np.array([[1 / 3, 2 / 3], [1e-300, 1]]))))


@pytest.mark.parametrize("document", [UNFINISHED, LARGE, *examples().values()])
def test_a_document_opens_as_it_was_saved(document, tmp_path):
    save_document(document, tmp_path / "a.lilyhop")
    text = (tmp_path / "a.lilyhop").read_text("utf-8")
    assert json.loads(text)["format_version"] == 1
    assert decode_document(text, "a.lilyhop") == document


@pytest.mark.parametrize(
    ("document", "damage", "message"),
    [
        (UNFINISHED, lambda it: it.update(format_version=2, model=None), "in format 2"),
        (UNFINISHED, lambda it: it.pop("format_version"), "not a Lilyhop document"),
        (UNFINISHED, lambda it: it["run"].update(chains=0), r"run\.chains"),
        (UNFINISHED, lambda it: it["model"]["arrows"][0].update(target=9), "ends at no state"),
        (UNFINISHED, lambda it: it["model"]["states"][1].update(id=0), "one id"),
        (UNFINISHED, lambda it: it["model"].update(start=[[5, "1"]]), "state 5"),
        (LARGE, lambda it: it["model"].update(columns="AAAAAAkAAAAAAAAAAQAAAA=="), "damaged"),
        (LARGE, lambda it: it["model"].update(probabilities="AAAA"), "damaged"),
    ],
)
def test_damage_is_named(document, damage, message):
    content = json.loads(msgspec.json.encode(document))
    damage(content)
    with pytest.raises(InputError, match=message):
        decode_document(json.dumps(content), "a.lilyhop")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.lilyhop"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"a\.lilyhop: No space left"):
        save_document(UNFINISHED, path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.lilyhop", "old")]


@pytest.mark.skipif(os.name == "nt", reason="links and modes are those of POSIX")
def test_a_save_goes_through_a_link_and_keeps_a_private_file_private(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
