import codecs
import json
import math
import os
import signal
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from drawn import drawn
from msgspec.structs import replace
from scipy.sparse import csr_array

from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.document import decode_document, new_document, save_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.source import open_source

UNFINISHED = new_document(drawn([["0.3 +", ""], ["7"]], ['"día", <b>', "=1+1"]))
LARGE = new_document(large_chain(("a", "b"), csr_array(np.array([[1 / 3, 2 / 3], [1e-300, 1]]))))
POSTERIOR = examples()["bioassay"]
# The system stops a write at the 100th byte, with an error or by ending the process there.
CRAMPED = """
import resource, signal, sys
from lilyhop.gui.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if sys.argv.pop(1) == "True" else signal.SIG_IGN)
main()
"""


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
        (UNFINISHED, lambda it: it.update(format_version=0), "damaged"),
        (POSTERIOR, lambda it: it["model"].update(variables=[]), "0 variables"),
        (POSTERIOR, lambda it: it["model"]["data"][0]["values"].pop(), "differ in length"),
        (POSTERIOR, lambda it: it["model"].update(hills=[{"x": 0, "y": 0, "width": 0}]), "no size"),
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


@pytest.mark.parametrize("name", ["a.lilyhop", "renamed.json"])
def test_the_encoding_of_a_document_is_never_guessed(tmp_path, name):
    document = replace(examples()["frog"], note="x ~{ab~} y")  # which is also Chinese, in HZ
    save_document(document, path := tmp_path / name)
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    assert open_source(path).document == document
    path.write_bytes(path.read_bytes().replace(b"Left", b"L\xe9ft"))
    with pytest.raises(InputError, match="damaged"):
        open_source(path)


def test_a_file_whose_name_is_not_unicode_can_be_saved(tmp_path):
    save_document(new_document(LARGE.model, "caf\udce9"), path := tmp_path / "a.lilyhop")
    assert open_source(path).document.title == "caf?"


@pytest.mark.parametrize("model", [Density("x", start=(math.inf,)), Density("\udce9")])
def test_what_would_not_open_again_replaces_nothing(tmp_path, model):
    (path := tmp_path / "a.lilyhop").write_text("old")
    with pytest.raises(InputError, match="would not open again"):
        save_document(new_document(model), path)
    assert path.read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="the limit on a file's size is that of POSIX")
@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_in_the_middle_of_a_save_leaves_the_old_file_whole(tmp_path, killed):
    (path := tmp_path / "a.lilyhop").write_text("old")
    command = [sys.executable, "-B", "-c", CRAMPED, str(killed), "export", "frog", path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert path.read_text() == "old"
    drafts = [file.stat().st_size for file in tmp_path.iterdir() if file != path]
    if killed:
        assert (done.returncode, drafts) == (-signal.SIGXFSZ, [100])
    else:
        assert (done.stderr, drafts) == (f"Cannot write {path}: File too large.\n", [])


@pytest.mark.skipif(os.name == "nt", reason="links and modes are those of POSIX")
def test_a_save_goes_through_a_link_and_keeps_a_private_file_private(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
