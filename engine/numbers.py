"""Numbers as people type and read them."""

import re
from fractions import Fraction

from lilyhop.engine.errors import InputError

# The exponent is short because Fraction("1e999999999") would fill the memory.
_DECIMAL = r"(?:\d{1,2000}(?:[.,]\d{0,2000})?|[.,]\d{1,2000})(?:[eE][+-]?\d{1,3})?"
_NUMBER = re.compile(rf"([+-]?{_DECIMAL})(?:\s*/\s*({_DECIMAL}))?\s*(%?)", re.ASCII)
_SPELLINGS = str.maketrans({"−": "-", "⁄": "/", "\N{NO-BREAK SPACE}": " ", "\N{NARROW NO-BREAK SPACE}": " "})


def parse_number(text: str) -> Fraction | None:
    """Read 0.25, 2.5e-1, 1/4, 25% or 0,25 exactly. Anything else gives None."""
    match = _NUMBER.fullmatch(text.translate(_SPELLINGS).strip().replace(",", "."))
    if not match:
        return None
    divisor = Fraction(match[2] or 1) * (100 if match[3] else 1)
    return Fraction(match[1]) / divisor if divisor else None


def exact_text(value: Fraction) -> str:
    """Text that `parse_number` reads back as the same value: a decimal if a short one exists."""
    if abs(value) < 10**15 and Fraction(decimal := repr(float(value))) == value:
        return decimal.removesuffix(".0")
    return str(value)


def probability_text(value: float | Fraction, digits: int = 3) -> str:
    """A few significant digits, but never 0 for a positive value, nor 1 for any other value than 1."""
    for shown in range(digits, 16):
        text = f"{float(value):.{shown}g}"
        if text != "1" or value == 1:
            return "<1e-308" if value and text == "0" else re.sub(r"e-0", "e-", text)
    return "<1" if value < 1 else ">1"


def read_count(text: str, what: str, low: int, high: int) -> int:
    """A whole number typed as 1000000, 1,000,000 or 1e6."""
    plain = re.sub(r"(?<=\d)[,_ ](?=\d{3}(?!\d))", "", text.strip())
    value = parse_number(plain) if re.fullmatch(r"\d+|[\d.]+[eE]\+?\d+", plain) else None
    if value is None or value.denominator != 1 or not low <= value <= high:
        raise InputError(f'{what} must be a whole number from {low:,} to {high:,}, not "{text}".')
    return int(value)


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rounded_text(value: float, unit: str = "") -> str:
    """Three digits, with a prefix from a million up: 950, 12,500, 42 M."""
    value = float(f"{value:.3g}")
    for size, prefix in ((1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M")):
        if value >= size:
            return f"{value / size:,g} {prefix}{unit}"
    return f"{value:,g} {unit}".strip()
