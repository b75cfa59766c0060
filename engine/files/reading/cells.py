"""The numbers in cells, with whatever marks a spreadsheet's locale gave them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

import msgspec
import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.sums import near_whole_share
from lilyhop.engine.files.reading.table import Texts, texts_of
from lilyhop.engine.numbers import parse_number
from lilyhop.engine.run.job import Progress, no_progress

DASHES = frozenset("-–—−")
LARGEST_ENTRY = 1e300  # so that no sum overflows
BLOCK_CELLS = 8192  # few enough to stay in the processor's cache

_VULGAR = frozenset("½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_NOT_PLAIN = re.compile(r"[^0-9.eE+\-\n]")
_SPACED = re.compile(r"[+\-−]?[1-9][0-9]{0,2}(?:[ '’\xa0\u202f\u2009][0-9]{3})+(?:[.,][0-9]+)?")
_GROUPED = {
    mark: re.compile(rf"[+\-−]?[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+(?:[{point}][0-9]+)?")
    for mark, point in (",.", ".,")
}


def plain(text: str, thousands: str = "") -> str:
    """The spelling that `parse_number` reads, if the text is a number."""
    text = text.removeprefix("'").removeprefix("=").strip('"')  # a spreadsheet's marks for text
    if not text.isascii():
        # Only a lone ½ is spelled out, since 1½ would become 11/2.
        text = unicodedata.normalize("NFKC", text) if text in _VULGAR else text.translate(_FULL_WIDTH)
    if _SPACED.fullmatch(text):
        text = re.sub(r"[\s'’]", "", text)
    elif thousands and _GROUPED[thousands].fullmatch(text):
        text = text.replace(thousands, "")
    return text.replace(",", ".")


def is_number(text: str) -> bool:
    return not math.isnan(value_of(plain(text))) or any(form.fullmatch(text) for form in _GROUPED.values())


def is_word(text: str) -> bool:
    return bool(text) and text not in DASHES and not is_number(text)


def is_whole(text: str) -> bool:
    return re.fullmatch(r"-?[0-9]+(\.0*)?|[0-9]\.[0-9]+e\+[0-9]+", text) is not None and float(text) % 1 == 0


def share(test: Callable[[str], bool], texts: Iterable[str]) -> float:
    """The share of the filled cells that pass, or 0 if there are none."""
    passed = [test(text) for text in texts if text]
    return sum(passed) / max(len(passed), 1)


def value_of(text: str) -> float:
    """NaN unless the plain text is a number."""
    if not _NOT_PLAIN.search(text):
        try:
            return float(text)
        except ValueError:
            return math.nan
    number = parse_number(text)
    if number is None:
        return math.nan
    return float(number) if abs(number) < LARGEST_ENTRY else math.inf


def numbers_in(cells: Texts, thousands: str = "", progress: Progress = no_progress) -> tuple[Texts, Floats]:
    """Each cell's plain text and its value. A blank or a dash is 0, and a word is NaN."""
    texts, values = cells.flatten(), np.empty(cells.size)
    respell = cache(lambda text: "0" if text in DASHES else plain(text, thousands))
    value = cache(value_of)
    for start in range(0, cells.size, BLOCK_CELLS):
        block, numbers = texts[start : start + BLOCK_CELLS], values[start : start + BLOCK_CELLS]
        block[~block.astype(bool)] = "0"
        if thousands or not _read_decimals(block, numbers):
            block[:] = texts_of(map(respell, block))
            numbers[:] = list(map(value, block))
        progress(start / cells.size)
    return texts.reshape(cells.shape), values.reshape(cells.shape)


def _read_decimals(texts: Texts, values: Floats) -> bool:
    """In place, if all are plain decimals. JSON's decoder reads those several times faster than float()."""
    joined = "\n".join(texts.tolist())
    if joined.encode(errors="replace").translate(None, b"0123456789.,eE+-\n"):
        return False
    pointed = joined.replace(",", ".")
    try:
        values[:] = msgspec.json.decode("[" + pointed.replace("\n", ",") + "]", type=list[float])
    except (msgspec.DecodeError, ValueError):
        return False
    if "," in joined:
        texts[:] = texts_of(pointed.split("\n"))
    return True


def thousands_mark(cells: Texts) -> tuple[str, bool]:
    """The mark that groups thousands wherever it occurs, if any, and whether it cannot be a decimal mark."""
    texts = cells.ravel()
    for mark, grouped in _GROUPED.items():
        if _groups_wherever_it_is(mark, texts) and (marked := list(filter(grouped.fullmatch, texts))):
            other = ".,".replace(mark, "")
            certain = any(text.count(mark) > 1 for text in marked) or any(
                other in text and is_number(text) for text in texts
            )
            return mark, certain
    return "", False


def _groups_wherever_it_is(mark: str, texts: Texts) -> bool:
    found = False
    for start in range(0, len(texts), BLOCK_CELLS):
        block = texts[start : start + BLOCK_CELLS].tolist()
        if mark in "".join(block):
            found = True
            if any(mark in text and not _GROUPED[mark].fullmatch(text) and is_number(text) for text in block):
                return False
    return found


def entries_in(
    cells: Texts, separator: str, sums: Callable[[Floats], Iterable[Floats]], job: Job
) -> tuple[Texts, Floats]:
    """A chain's entries. 3,000 is three thousand, unless it takes 3 to make the `sums` 100."""
    mark, certain = thousands_mark(cells)
    if mark and not certain:
        decimal = numbers_in(cells)
        # A table that holds its own totals sums to twice as much.
        candidates = sums(np.clip(decimal[1], 0, LARGEST_ENTRY))
        fits = any(near_whole_share(totals, wholes=(1, 100, 200)) >= 0.5 for totals in candidates)
        usual_point = mark == ("," if separator == ";" else ".")
        read_as = job.options.read_as
        if fits or (usual_point and read_as != "counts" and (mark == "." or read_as == "weights")):
            return decimal
    if mark:
        job.note(f"The mark “{mark}” in numbers was read as grouping thousands.")
    texts, values = numbers_in(cells, mark, lambda share: job.advance(0.6 + 0.2 * share))
    zeros = set(cells[values == 0].tolist())
    if not DASHES.isdisjoint(zeros):
        job.note("A dash was read as 0.")
    if tiny := {text for text in zeros if (parse_number(text) or 0) > 0}:  # too small for a float
        values[np.vectorize(tiny.__contains__)(cells)] = 5e-324
    return texts, values


def check_entries(values: Floats, written: Callable[[int], str], place: Callable[[int], str]) -> None:
    """Refuse the first entry that no chain can have. The callables take a flat index."""
    faulty = np.flatnonzero(~((values >= 0) & (values < LARGEST_ENTRY)))
    if faulty.size:
        index = int(faulty[0])
        value = values.flat[index]
        fault = "is negative" if value < 0 else "is too large" if value > 0 else "is not a number"
        raise InputError(
            f"The entry {quoted(written(index))} {place(index)} {fault}. "
            "An entry is a probability, a percent or a count, such as 0.3, 1/3, 30% or 12."
        )
