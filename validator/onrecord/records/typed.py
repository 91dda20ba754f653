"""Text, dates, times and numbers as people type them. What could mean two things is refused."""

import calendar
import datetime as dt
import re
import warnings
from decimal import Decimal
from typing import Any

import msgspec

from onrecord.records.fields import YEARS
from onrecord.records.wording import printable

LONGEST = 80
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})[\s./-]+(\d{1,2})[\s./-]+\d{2,4}(?![\d:])")
_YEAR_FIRST = re.compile(r"(?<!\d)\d{4}([\s./-]+\d{1,2}[\s./-]+\d|\d{4})")
_SHORT_YEAR = re.compile(r"(?<![\d-])\d\d-\d\d-\d\d(?!\d)")
_NUMBER = re.compile(r"(\d{1,20}([.,]\d{0,30})?|[.,]\d{1,30})([eE][-+]?\d{1,2})?", re.ASCII)
_AMOUNT = re.compile(r"([-+]?)([\d.,]+(?:e[-+]?\d{1,2})?) ?([a-z]*)", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POWERS = {"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "trillion": 12}
_MONTHS = "january february march april may june july august september october november december"
_LAST_MONTHS = {
    "": 12,
    "sept": 9,
    **{f"q{quarter}": 3 * quarter for quarter in (1, 2, 3, 4)},
    **{f"h{half}": 6 * half for half in (1, 2)},
    **{
        spelling: month
        for month, name in enumerate(_MONTHS.split(), start=1)
        for spelling in (name, name[:3], str(month), f"{month:02}")
    },
}
_END_OF = re.compile(r"(?:(?:by|in) )?(?:(?:the )?end (?:of )?|eoy |year[ -]end )?")
_PART = r"(?P<part>[a-z]+|[qh]\d|\d\d?)"
_PERIODS = (
    re.compile(rf"(?P<year>\d{{4}})(?:(?:[ /-]|(?=[qh])){_PART})?", re.ASCII),
    re.compile(rf"{_PART}(?:[.,]? (?:of )?|[./-])(?P<year>\d{{4}})", re.ASCII),
)


class Unclear(ValueError):
    """Text with two readings."""


class FarOff(ValueError):
    """A day in a year that no record can hold."""


def text(typed: str) -> str:
    clean = typed.replace("\r\n", "\n").strip()
    if printable(clean) != clean:
        raise ValueError(
            f"`{printable(clean)[:LONGEST]}` holds a control character, or bytes that are not text"
        )
    return clean


def shaped(typed: str, shape: Any) -> str:
    """Text that fits one of the shapes in `fields`, such as an id or an address."""
    try:
        return str(msgspec.convert(text(typed), shape))
    except msgspec.ValidationError:
        raise ValueError(f"`{typed[:LONGEST]}` is not {shape.__metadata__[0].description}") from None


def day(text: str) -> dt.date:
    value = moment(text)
    return value.date() if isinstance(value, dt.datetime) else value


def period_end(text: str) -> dt.date | None:
    """The last day of a period such as 2027, 2027-Q1, March 2027 or end of 2027. None for any other text."""
    words = _END_OF.sub("", " ".join(text.casefold().split()), count=1)
    found = next(filter(None, (period.fullmatch(words) for period in _PERIODS)), None)
    if not found or not (month := _LAST_MONTHS.get(found["part"] or "")):
        return None
    _require_near(year := int(found["year"]), text)
    return dt.date(year, month, calendar.monthrange(year, month)[1])


def deadline(text: str) -> dt.date:
    """A day, or the last day of a period."""
    return period_end(text) or day(text)


def _require_near(year: int, text: str) -> None:
    if year not in YEARS:
        raise FarOff(f"`{text[:LONGEST]}` is not in the years {YEARS[0]} to {YEARS[-1]}")


def shows_day_first(text: str) -> bool | None:
    """What a date such as 31/12/2027 gives away about its order; None where it gives nothing."""
    found = None if _YEAR_FIRST.search(text[:LONGEST]) else _NUMERIC_DATE.search(text[:LONGEST])
    return int(found[1]) > 12 if found and max(int(found[1]), int(found[2])) > 12 else None


def moment(text: str, day_first: bool | None = None) -> dt.datetime | dt.date:
    """A time where the text has one, with the zone that it has, and otherwise a day."""
    text = text.strip()
    try:
        value = (dt.date if len(text) <= 10 else dt.datetime).fromisoformat(text)
    except ValueError:
        value = _spelt(text, day_first)
    _require_near(value.year, text)
    return value


def _spelt(text: str, day_first: bool | None) -> dt.datetime | dt.date:
    if too_long := re.match(r"(\d{5,6})-\d\d-\d\d", text):
        _require_near(int(too_long[1]), text)
    if _SHORT_YEAR.search(text):
        raise ValueError(f"`{text[:LONGEST]}` could have its year first or last; write the year in full")
    if _YEAR_FIRST.search(text) and not _NUMERIC_DATE.match(text):
        return _parse(text, day_first=False)
    if day_first is None and (one := _parse(text, True)) != (other := _parse(text, False)):
        _require_near(one.year, text)
        raise Unclear(f"`{text}` could be {one.day} {one:%B %Y} or {other.day} {other:%B %Y}")
    return _parse(text, bool(day_first))


def _parse(text: str, day_first: bool) -> dt.datetime | dt.date:
    from dateutil import parser  # slow to load, and ISO dates do without it

    refusal = ValueError(f"`{text[:LONGEST]}` is not a whole date, such as 2027-12-31 or 31 Dec 2027")
    if len(text) > LONGEST:
        raise refusal
    # dateutil fills gaps from a default. With two defaults, a gap shows as a disagreement.
    defaults = dt.datetime(2004, 1, 1), dt.datetime(2008, 3, 2, 1)  # noqa: DTZ001
    # It also takes `GMT+1` the POSIX way, as an hour behind.
    text = re.sub(r"\b(?:GMT|UTC)(?=[+-]\d)", " ", text)
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            one, other = (parser.parse(text, default=each, dayfirst=day_first) for each in defaults)
            one.utcoffset()
    except parser.UnknownTimezoneWarning:
        raise ValueError(f"`{text}` names its zone in letters; write an offset, such as -05:00") from None
    except (ValueError, ArithmeticError):
        raise refusal from None
    if one.date() != other.date():
        raise refusal
    return one if one == other else one.date()


def number(text: str) -> tuple[Decimal, bool]:
    """A number with a decimal point or comma, and whether it ends in a per cent sign."""
    digits = text.strip().removesuffix("%").strip()
    if not _NUMBER.fullmatch(digits):
        raise ValueError(f"`{text[:LONGEST]}` is not a number, such as 70% or 0.7")
    return Decimal(digits.replace(",", ".")), text.strip().endswith("%")


def amount(text: str, unit: str | None = None) -> float:
    """A quantity, such as -3, 1.2k, 2 million or 1,200,000. It may have its unit before or after it."""
    bare = text.strip().casefold().replace("−", "-")
    if unit:
        bare = bare.removeprefix(unit.casefold()).removesuffix(unit.casefold()).strip()
    found = _AMOUNT.fullmatch(bare)
    sign, digits, power = found.groups() if found else ("", "", "")
    if _GROUPED.fullmatch(digits):
        whole = digits.replace(",", "")
        if digits.count(",") == 1 and "." not in digits:
            readings = f"{whole} or {digits.replace(',', '.')}"
            raise ValueError(f"`{text.strip()}` could be {readings}; write it with no comma")
        digits = whole
    if power not in _POWERS or not _NUMBER.fullmatch(digits):
        raise ValueError(f"`{text.strip()[:LONGEST]}` is not a number, such as 3, -0.5 or 1.2k")
    return float(Decimal(sign + digits.replace(",", ".")).scaleb(_POWERS[power]))


def probability(text: str, in_percent: bool = False) -> float:
    value, marked = number(text)
    p = value / 100 if marked or in_percent else value
    if p > 1:
        hint = f"; for per cent, write {value}%" if value <= 100 else ""
        raise ValueError(f"`{text.strip()}` is more than certain{hint}")
    return float(p)
