"""When observations were made: a column of dates or step numbers as numbers that sort."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_number, numbers_in, share, thousands_mark
from lilyhop.engine.files.reading.job import quoted
from lilyhop.engine.files.reading.labels import distinct
from lilyhop.engine.files.reading.margins import SAMPLE
from lilyhop.engine.files.reading.table import Table, Texts, texts_of

DAY = 86_400
REGULAR_SHARE = 0.7  # of the steps must be alike before a longer one is a gap

_EPOCH = datetime(1970, 1, 1)
_DATE = re.compile(
    r"[0-9]{4}-[0-9]{2}|[0-9]{1,4}([-/.]) ?[0-9]{1,2}\1 ?[0-9]{2,4}|[0-9]{4}[/.][0-9]{1,2}[/.][0-9]"
    r"|(\w+,? )?([0-9]{1,2}[ .-]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ .-]+[0-9]{1,4}",
    re.I,
)
_CLOCK = re.compile(r"(.*?)[ T]?((?<![0-9])[0-9]{1,2}:[0-9]{2}.*|)")
_QUARTER = re.compile(r"(?:([0-9]{4})[ -]?)?Q([1-4])(?:[ /-]?([0-9]{4}))?", re.I)
_COUNTED = re.compile(r"([^\W\d]+[ _-]?)([0-9]{1,9})")


@dataclass(frozen=True, eq=False)
class Times:
    values: Floats
    dated: bool  # seconds since 1970, as against plain numbers


def is_date(text: str) -> bool:
    quarter = _QUARTER.fullmatch(text)
    return bool(_DATE.match(text) or (quarter and (quarter[1] or quarter[3])))


def read_times(body: Table, column: int, groups: Ints) -> Times:
    """`groups` tells which sequence each row belongs to."""
    cells = body.cells[:, column]
    if share(is_number, cells[:SAMPLE]) > 0.5:
        mark, certain = thousands_mark(cells)
        values = numbers_in(cells, mark if certain or mark == "," else "")[1]
        times = Times(np.where(body.filled[:, column], values, np.nan), dated=False)
    elif (counted := _COUNTED.fullmatch(cells[0])) and not is_date(cells[0]):  # as in "week 12"
        numbers = texts_of(text.removeprefix(counted[1]) or "none" for text in cells)
        times = Times(numbers_in(numbers)[1], dated=False)
    else:
        times = Times(_dates(cells, groups), dated=True)
    unread = np.flatnonzero(~np.isfinite(times.values))
    if unread.size:
        row = int(unread[0])
        raise InputError(
            f"{quoted(cells[row])} in {body.place(row, column)} is not a date or a number, so the rows "
            'cannot be put in time order. Correct it, or keep the order of the file with --order-by "".'
        )
    return times


def steps_within(times: Floats, groups: Ints) -> Floats:
    """From each row's time to that of the next row of its sequence."""
    order = sequence_order(groups)
    steps: Floats = np.diff(times[order])[np.diff(groups[order]) == 0]
    return steps


def sequence_order(groups: Ints) -> Ints:
    """The rows of each sequence together, in the file's order."""
    # NumPy sorts numbers several times faster than it finds a stable order.
    order: Ints = np.sort(groups * len(groups) + np.arange(len(groups))) % len(groups)
    return order


def direction(times: Floats, groups: Ints) -> int:
    """1 if time never runs back within a sequence, -1 if it only runs back, and 0 if it does both."""
    steps = steps_within(times, groups)
    return 1 if np.all(steps >= 0) else -1 if np.all(steps <= 0) else 0


def gaps(times: Times, order: Ints, linked: Bools) -> Bools:
    """Which linked neighbours in `order` have observations missing between them, in a regular series."""
    values = times.values[order]
    steps = np.diff(values)
    if not linked.any():
        return linked
    usual = float(np.quantile(steps[linked], 0.5, method="lower"))
    if times.dated and usual == DAY:
        days = (values // DAY).astype(np.int64).astype("datetime64[D]")
        if np.is_busday(days).all():  # a weekend is no gap in trading days
            steps = np.busday_count(days[:-1], days[1:]).astype(np.float64) * DAY
    # Months differ in length by a tenth.
    alike = np.abs(steps[linked] - usual) <= 0.15 * usual
    regular = usual > 0 and alike.mean() >= REGULAR_SHARE and steps[linked].min() >= 0.5 * usual
    return linked & (steps > 1.5 * usual) & regular


def _dates(cells: Texts, groups: Ints) -> Floats:
    with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):  # about offsets
        if re.match("[0-9]{4}-", cells[0]):
            return np.asarray(
                (cells.astype("datetime64[us]") - np.datetime64(_EPOCH)) / np.timedelta64(1, "s")
            )
    texts, codes = distinct(cells)
    readings = [_written_dates(texts, day_first)[codes] for day_first in (False, True)]
    if np.array_equal(readings[0], readings[1], equal_nan=True):
        return readings[0]
    unread = [int(np.isnan(reading).sum()) for reading in readings]
    if any(unread):
        return readings[unread.index(min(unread))]
    # 01/02/2024 reads either way. The right way has the file in order, and then the shorter steps.
    orders = [np.lexsort((reading, groups)) for reading in readings]
    in_order = [reading for reading in readings if direction(reading, groups)]
    if in_order or np.array_equal(orders[0], orders[1]):
        return min(in_order or readings, key=lambda reading: float(np.ptp(reading)))
    doubtful = cells[np.flatnonzero(readings[0] != readings[1])[0]]
    raise InputError(
        f"In dates such as {quoted(doubtful)} the day may come first or second, and the order of the rows "
        "depends on it. Write them like 2024-02-01."
    )


def _written_dates(texts: list[str], day_first: bool) -> Floats:
    # Days and clock times recur, and each is slow to parse.
    day_of, clock_of = cache(lambda text: _day(text, day_first)), cache(_parsed)
    parts = (_CLOCK.fullmatch(text) if text else None for text in texts)
    return np.array([day_of(part[1]) + clock_of(part[2]) if part else np.nan for part in parts])


def _day(text: str, day_first: bool) -> float:
    if (quarter := _QUARTER.fullmatch(text)) and (year := quarter[1] or quarter[3]):
        return _parsed(f"{year}-{3 * int(quarter[2]):02}-01")
    numeric = re.match(r"([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.]", text)
    if numeric and int(numeric[2 if day_first else 1]) > 12:
        return np.nan  # the parser would swap the two for this one date
    if month := re.fullmatch(r"([A-Za-z]{3})-([0-9]{2})", text):  # a spreadsheet's Jan-24
        return _parsed(f"1 {month[1]} {month[2]}", day_first=True)
    return _parsed(text, day_first=day_first and numeric is not None) if is_date(text) or not text else np.nan


def _parsed(text: str, day_first: bool = False) -> float:
    from dateutil.parser import parse

    try:
        with warnings.catch_warnings(action="ignore"):  # about time zones that it does not know
            return _seconds(parse(text, default=_EPOCH, dayfirst=day_first)) if text else 0.0
    except (ValueError, ArithmeticError):
        return np.nan


def _seconds(moment: datetime) -> float:
    return (moment - (_EPOCH.replace(tzinfo=UTC) if moment.tzinfo else _EPOCH)).total_seconds()
