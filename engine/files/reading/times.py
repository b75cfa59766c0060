"""When observations were made: a column of dates or step numbers as numbers that sort."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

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

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:end]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, None)}

_EPOCH = datetime(1970, 1, 1)
_DATE = re.compile(
    r"[0-9]{4}-[0-9]{2}|[0-9]{1,4}([-/.]) ?[0-9]{1,2}\1 ?[0-9]{2,4}|[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]"
    r"|[0-9]{4}(-?W[0-9]{2}$|年[0-9]{1,2}月)|(19|20)[0-9]{2}/[0-9]{1,2}$"
    r"|([1-9]/|(0[1-9]|1[0-2])[/.-])(19|20)[0-9]{2}$"
    r"|(\w+,? )?([0-9]{1,2}[ ./-]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]+[0-9]{1,4}",
    re.I,
)
_CLOCK = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))? ?(?:([AP])M)?")
_SERVER_DAY = re.compile(r"[0-9]{2}/[A-Za-z]{3}/[0-9]{4}:")  # a colon joins it to the clock time
_QUARTER = re.compile(r"(?:([0-9]{4})[ -]?)?Q([1-4])(?:[ /-]?([0-9]{4}))?", re.I)
_COUNTED = re.compile(r"([^\W\d]+[ _-]?)([0-9]{1,9})")


@dataclass(frozen=True, eq=False)
class Times:
    values: Floats
    dated: bool  # seconds since 1970, as against plain numbers


def is_date(text: str) -> bool:
    quarter = _QUARTER.fullmatch(text)
    return bool(_DATE.match(text) or (quarter and (quarter[1] or quarter[3])))


def is_numeric(cells: Texts) -> bool:
    """Whether times are plain numbers. 3/2024 and 12/31 would pass for fractions."""
    return share(lambda text: is_number(text) and "/" not in text and not is_date(text), cells[:SAMPLE]) > 0.5


def read_times(body: Table, column: int, groups: Ints) -> Times:
    """`groups` tells which sequence each row belongs to."""
    cells = body.cells[:, column]
    if is_numeric(cells):
        mark, certain = thousands_mark(cells)
        values = numbers_in(cells, mark if certain or mark == "," else "")[1]
        times = _numbered(np.where(body.filled[:, column], values, np.nan))
    elif all(map(_is_season, cells)):
        times = Times(np.array([float(text[:4]) for text in cells]), dated=False)
    elif cells[0].lower() in MONTHS:
        times = Times(np.array([MONTHS.get(text.lower(), np.nan) for text in cells], np.float64), dated=False)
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


def _is_season(text: str) -> bool:
    """As 2010/11, which alone might be a month."""
    years = re.fullmatch(r"([0-9]{4})[/–-]([0-9]{2}|[0-9]{4})", text)
    return years is not None and (int(years[2]) - int(years[1])) % 100 == 1


def _numbered(values: Floats) -> Times:
    """20240131 and 202401 are dates, whose steps would otherwise jump at the end of a month or a year."""
    for days in (values, 100 * values + 1):
        if np.all((days > 19e6) & (days < 21e6)) and not np.any(days % 1):
            years, months, day = days // 10_000, days // 100 % 100, days % 100
            if np.all((months >= 1) & (months <= 12) & (day >= 1) & (day <= 31)):
                starts = (12 * (years - 1970) + months - 1).astype(np.int64).astype("datetime64[M]")
                return Times((starts.astype("datetime64[D]").astype(np.float64) + day - 1) * DAY, dated=True)
    return Times(values, dated=False)


def steps_within(times: Floats, groups: Ints) -> Floats:
    """From each row's time to that of the next row of its sequence."""
    if not groups.any():
        return np.diff(times)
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
    readings = _written_dates(cells)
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


def _written_dates(cells: Texts) -> list[Floats]:
    """With the month first, and with the day first. Days and clock times recur, and are slow to parse."""
    texts = cells.tolist()
    if _SERVER_DAY.match(texts[0]):
        texts = [text.replace(":", " ", 1) for text in texts]
    cuts = [colon - 2 if (colon := text.find(":")) > 1 else 0 if colon > 0 else 99 for text in texts]
    days, day_codes = distinct(texts_of([text[:cut] for text, cut in zip(texts, cuts, strict=True)]))
    clocks, clock_codes = distinct(texts_of([text[cut:] for text, cut in zip(texts, cuts, strict=True)]))
    seconds = np.array([_clock(text.lstrip(" T")) for text in clocks])[clock_codes]
    seconds[~cells.astype(bool)] = np.nan
    return [
        np.array([_day(text.rstrip(" T,"), day_first) for text in days])[day_codes] + seconds
        for day_first in (False, True)
    ]


def _clock(text: str) -> float:
    if not (usual := _CLOCK.fullmatch(text)):
        return _parsed(text)
    hours = int(usual[1]) % 12 + 12 * (usual[4] == "P") if usual[4] else int(usual[1])
    return 3600 * hours + 60 * int(usual[2]) + float(usual[3] or 0)


def _day(text: str, day_first: bool) -> float:
    if (quarter := _QUARTER.fullmatch(text)) and (year := quarter[1] or quarter[3]):
        return _parsed(f"{year}-{3 * int(quarter[2]):02}-01")
    if week := re.fullmatch(r"([0-9]{4})-?W([0-9]{2})", text):
        with suppress(ValueError):
            return _seconds(datetime.fromisocalendar(int(week[1]), int(week[2]), 1))
    if month := re.fullmatch(r"([0-9]{1,2})[/.-]([0-9]{4})", text):
        return _parsed(f"{month[2]}-{month[1]:0>2}-01")
    text = re.sub("[年月]", "-", text).rstrip("日-")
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
