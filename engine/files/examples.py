"""The examples: ordinary documents, whose file names put them in teaching order."""

from functools import cache
from importlib.resources import files

from lilyhop.engine.files.document import SUFFIX, Document, decode_document


@cache
def examples() -> dict[str, Document]:
    """By name: the file 10-frog.lilyhop is "frog"."""
    found = sorted((files("lilyhop.assets") / "examples").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(SUFFIX).partition("-")[2]: decode_document(file.read_bytes(), file.name)
        for file in found
        if file.name.endswith(SUFFIX)
    }


def find_example(name: str) -> Document | None:
    wanted = name.casefold()
    return next((found for key, found in examples().items() if wanted in (key, found.title.casefold())), None)
