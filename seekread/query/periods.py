"""Dates as people type them."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from seekread.patterns import on_first_use
from seekread_providers.errors import UsageError

_AGO = on_first_use(r"(\d{1,4}) ?([dwmy])")
_WORDS = {"today": "0d", "yesterday": "1d"}
_DAYS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_MONTHS = ("%Y %m", "%m %Y", "%B %Y", "%b %Y")
_EARLIEST_YEAR = 1000


class Period(NamedTuple):
    """The days that a spelling covers: `2025` covers a year of them."""

    first: date
    last: date

    def __str__(self) -> str:
        """As much as its days share: `2025`, `2025-06` or `2025-06-21`."""
        first, last = self.first.isoformat(), self.last.isoformat()
        return next(first[:length] for length in (10, 7, 4) if first[:length] == last[:length])


def parse_period(typed: str, today: date | None = None) -> Period:
    """Read a day, month or year, or a time ago such as `30d`. An ambiguous spelling is refused."""
    text = typed.strip().lower()
    periods: set[Period] = set()
    if ago := _AGO.fullmatch(_WORDS.get(text, text)):
        with suppress(ValueError, OverflowError):
            day = _before(today or date.today(), int(ago[1]), ago[2])
            periods = {Period(day, day)}
    else:
        periods = _readings(text)
    readings = sorted(p for p in periods if p.first.year >= _EARLIEST_YEAR)
    if len(readings) > 1:
        raise UsageError(
            f"“{typed}” is ambiguous: the day or the month could come first.",
            f"Write {readings[0].first} or {readings[1].first}.",
        )
    if not readings:
        raise UsageError(f"“{typed}” is not a date.", "Write 2025-06-01, 2025-06, 2025, 30d, 2w, 6m or 1y.")
    return readings[0]


def is_relative(typed: str) -> bool:
    """Whether it is a time ago, and so moves with the day."""
    text = typed.strip().lower()
    return bool(_AGO.fullmatch(_WORDS.get(text, text)))


def _before(today: date, amount: int, unit: str) -> date:
    if unit in "dw":
        return today - timedelta(days=amount * (7 if unit == "w" else 1))
    year, month = divmod(today.year * 12 + today.month - 1 - amount * (12 if unit == "y" else 1), 12)
    return date(year, month + 1, min(today.day, monthrange(year, month + 1)[1]))


def _readings(text: str) -> set[Period]:
    text = re.sub(r"(?<=\d)[t ]\d\d:\d\d.*", "", text)
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text)
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)
    text = re.sub(r"[\s,./‐‑–-]+", " ", text).strip()
    text = text.replace("sept ", "sep ")
    readings = set()
    for spelling in (*_DAYS, *_MONTHS, "%Y"):
        with suppress(ValueError):
            first = last = datetime.strptime(text, spelling).date()
            if spelling in _MONTHS:
                last = first.replace(day=monthrange(first.year, first.month)[1])
            elif spelling == "%Y":
                last = first.replace(month=12, day=31)
            readings.add(Period(first, last))
    return readings
