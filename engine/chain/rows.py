"""What the text typed on a state's arrows means, valid or not."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from lilyhop.engine.chain.model import Arrow, DrawnChain
from lilyhop.engine.errors import InputError
from lilyhop.engine.numbers import parse_number, probability_text
from lilyhop.engine.value import Parameter

# A row of doubles printed in full sums to 1 no better than this.
_ROUNDING = Fraction(1, 10**12)


@dataclass(frozen=True)
class Row:
    """One state's arrows out, by target id. With none, the state stays put."""

    shares: Mapping[int, Fraction]  # leaves out the arrows in `unreadable`
    unreadable: Mapping[int, str]  # why an arrow's text is no probability
    total: Fraction
    rational: bool

    @cached_property
    def sums_to_one(self) -> bool:
        return abs(self.total - 1) <= _ROUNDING

    @property
    def total_text(self) -> str:
        return probability_text(self.total, digits=4)


def share_text(typed: str, share: Fraction | int, digits: int) -> str:
    """A number as it was typed, if that is easy to read. Otherwise a simple fraction or a decimal."""
    longest = digits + 3 if "/" not in typed else 5 if share.numerator == 1 or share.denominator < 100 else 0
    if len(typed) <= longest and parse_number(typed) is not None:
        return typed
    simple = not typed and share.denominator <= 12 and 1000 % share.denominator
    return str(share) if simple else probability_text(share, digits)


def read_rows(model: DrawnChain) -> dict[int, Row]:
    texts: dict[int, list[tuple[int, str]]] = {state.id: [] for state in model.states}
    for arrow in model.arrows:
        texts[arrow.source].append((arrow.target, arrow.text))
    return {state: _read_row(tuple(row), model.parameters) for state, row in texts.items()}


def read_value(text: str, parameters: tuple[Parameter, ...] = ()) -> Fraction | float:
    """A number, or a formula in the parameters."""
    if (number := parse_number(text)) is not None:
        return number
    from lilyhop.engine.formula.exact import evaluate
    from lilyhop.engine.formula.parse import parse

    formula = parse(text)
    values = {parameter.name: Fraction(repr(parameter.value)) for parameter in parameters}
    for name in formula.names:
        if name not in values:
            raise InputError(f"{name} has no value.")
    return evaluate(formula, values)


def names_used(arrows: tuple[Arrow, ...]) -> list[str]:
    """The free names in the arrows' formulas, in order of first use."""
    from lilyhop.engine.formula.parse import parse

    names: dict[str, None] = {}
    for text in dict.fromkeys(arrow.text for arrow in arrows):
        if text and parse_number(text) is None:
            try:
                names |= dict.fromkeys(parse(text).names)
            except InputError:
                continue  # the arrow shows its own fault
    return list(names)


@lru_cache(maxsize=2048)
def _read_row(texts: tuple[tuple[int, str], ...], parameters: tuple[Parameter, ...]) -> Row:
    shares: dict[int, Fraction] = {}
    unreadable: dict[int, str] = {}
    rational = True
    for target, text in texts:
        if not text:
            continue
        try:
            value = read_value(text, parameters)
        except InputError as error:
            unreadable[target] = f'"{text}" is not a probability. {error}'
            continue
        if value < 0:
            unreadable[target] = f'"{text}" is negative.'
        elif value > 10**100:
            unreadable[target] = f'"{text}" is far above 1.'
        else:
            shares[target] = Fraction(value)
            rational &= isinstance(value, Fraction)
    total = sum(shares.values(), Fraction(0))
    untyped = [target for target, text in texts if not text]
    if untyped:
        shares |= dict.fromkeys(untyped, max(Fraction(0), 1 - total) / len(untyped))
    if untyped or not texts:
        total = max(total, Fraction(1))
    return Row(shares, unreadable, total, rational)
