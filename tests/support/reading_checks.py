"""Reading a text or a file in a test, and comparing what comes out."""

from fractions import Fraction

import pytest

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.source import ReadOptions, open_source
from lilyhop.engine.numbers import parse_number

FROG = {"A": {"A": Fraction(3, 10), "B": Fraction(7, 10)}, "B": {"A": Fraction(3, 5), "B": Fraction(2, 5)}}


def read(source, **options):
    return open_source(source, ReadOptions(**options))


def moves(opened):
    """{from: {to: exact probability}} of a drawn chain."""
    model = opened.document.model
    names = {state.id: state.name for state in model.states}
    rows = {name: {} for name in names.values()}
    for arrow in model.arrows:
        rows[names[arrow.source]][names[arrow.target]] = parse_number(arrow.text)
    return rows


def renamed(rows, *names):
    new = dict(zip(rows, names, strict=True))
    return {
        new[source]: {new[target]: share for target, share in row.items()} for source, row in rows.items()
    }


def noted(opened, words):
    return any(words in note for note in opened.notes)


def refusal(source, **options):
    with pytest.raises(InputError) as caught:
        read(source, **options)
    return caught.value


def written(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
