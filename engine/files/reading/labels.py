"""From labels as they are written to the names of states and columns."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.job import listed, quoted
from lilyhop.engine.files.reading.table import Texts

TOTAL = re.compile(
    r"(.* )?(totals?|sums?|totale|totaal|totalt|summe|summa|somme|suma|soma|gesamt\w*|insgesamt)( .*)?"
    r"|(row|col)(sums?|totals?)|all|overall|margins?|check|σ|итого|всего|合计|总计|合計"
)


def folded(label: str) -> str:
    """What two spellings of one name have in common."""
    if label.isalnum() and label.isascii():
        return label.lower()
    label = " ".join(unicodedata.normalize("NFKC", label).replace("\u200b", "").casefold().split())
    return re.sub(r"^([0-9]+)\.0+$", r"\1", label)


def keyword(label: str) -> str:
    """A heading as lower-case words, for comparison with the usual ones."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold()))


def numbered(size: int, first: int = 1) -> list[str]:
    return list(map(str, range(first, first + size)))


def distinct(texts: Texts) -> tuple[list[str], Ints]:
    """The different texts in order of appearance, and each text's index among them."""
    indices: defaultdict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(indices.__getitem__, texts), np.int64, len(texts))
    return list(indices), codes


def respellings(
    sources: Sequence[str], targets: Sequence[str], fold: Callable[[str], str] = folded
) -> dict[str, str]:
    """The targets that are a source but for case or spacing, where that merges no two states."""
    strays = set(targets).difference(sources)
    if not strays:
        return {}
    keys = {target: fold(target) for target in strays}
    unentered = set(sources).difference(targets)
    source_of = {fold(source): source for source in unentered}
    uses = Counter([*keys.values(), *map(fold, unentered)])
    return {target: source_of[key] for target, key in keys.items() if key in source_of and uses[key] == 2}


def twin_note(names: Sequence[str]) -> str | None:
    """A warning about the first two names that differ only in case, spacing, a final stop or a leading #."""
    first_spelling: dict[str, str] = {}
    for name in names[:1000]:
        if (twin := first_spelling.setdefault(folded(name).rstrip(".").lstrip("#"), name)) != name:
            return f"{listed([twin, name])} were kept as two states. If they are one, spell them alike."
    return None


def find(name: str, names: Sequence[str], what: str) -> int:
    """The index of a name that the user typed."""
    if name in names:
        return names.index(name)
    key = folded(name)
    alike = [index for index, other in enumerate(names) if folded(other) == key]
    if len(alike) != 1:
        raise InputError(f"There is no {what} {quoted(name)}. The {what}s are {listed(names, 12)}.")
    return alike[0]


def find_by_name_or_number(name: str, names: Sequence[str], what: str) -> int:
    if names.count(name) > 1:
        raise InputError(f"Several {what}s are called {quoted(name)}. Give the number of the one to use.")
    numbers = numbered(len(names))
    return numbers.index(name) if name in numbers and name not in names else find(name, names, what)
