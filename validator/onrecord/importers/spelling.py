"""A whole forecast in one cell, such as `Red=50% Green=50%` or `2 3 5`, which shows its own kind."""

import re
from contextlib import suppress
from dataclasses import replace

from onrecord.errors import AtFault
from onrecord.importers.rows import Fields
from onrecord.records import typed
from onrecord.records.fields import LONGEST_LINE
from onrecord.records.questions import read_asks
from onrecord.records.questions.base import Window, percent
from onrecord.records.questions.choice import AsksChoice, Choice
from onrecord.records.questions.day import AsksDate, Day
from onrecord.records.questions.number import AsksNumber, Number
from onrecord.records.questions.quantiles import USUAL_LEVELS

_SHARE = r"\d*[.,]?\d+ ?%?"
_NAME = r"[^\s=:?,;%][^=:?%]{0,200}?"
# `Red=50%`, `Red: 50%` and `Red 50%`. One forecast keeps to one spelling.
_PAIRS = (
    re.compile(rf"({_NAME}) ?= ?({_SHARE})(?:[ ,;/]+|$)"),
    *(
        re.compile(rf"([^\W\d_][^=:?%,;]{{0,200}}?){between}\(?(\d*[.,]?\d+ ?%)\)?(?: ?[,;/] ?| |$)")
        for between in (": ", " ")
    ),
)
_NO_WINDOW = Window(None, None)


def shares_in(text: str) -> tuple[list[tuple[str, str]], str]:
    """The options that the text starts with, each with its share, and the text that follows them."""
    for pair in _PAIRS:
        pairs, position = [], 0
        while found := pair.match(text, position):
            pairs.append((found[1].strip(), found[2].strip()))
            position = found.end()
        if len(pairs) > 1:
            return pairs, text[position:]
    return [], text


def dates_in(text: str) -> list[str]:
    """The dates that the text consists of, with a period given as its last day. Empty for other text."""
    points = [point.strip() for point in Day(AsksDate(), _NO_WINDOW).split(text)]
    if points[1:] and is_deadline(points[0]) and all(is_deadline(x) or x.isalpha() for x in points):
        with suppress(ValueError):
            return [str(typed.period_end(point) or point) for point in points]
    return []


def numbers_in(text: str, unit: str) -> list[str]:
    """The numbers that the text consists of. Empty for other text."""
    points = Number(AsksNumber(unit=unit or None), _NO_WINDOW).split(text)
    return points if points[1:] and all(re.search(r"\d", point) for point in points) else []


def is_deadline(text: str) -> bool:
    """True also of a date that needs a closer look, so that it is reported, and not taken for words."""
    try:
        typed.deadline(text)
    except ValueError as error:
        return isinstance(error, typed.Unclear | typed.FarOff)
    return True


def range_in(text: str) -> AsksNumber | None:
    with suppress(ValueError):
        return Number.read_terms(text)
    return None


def spread(row: Fields) -> list[Fields]:
    """A row for each option or level that its `probability` holds, or else the row itself."""
    text = row["probability"]
    if len(text) > LONGEST_LINE or not re.search(r"[ =;/]", text.removesuffix("%").strip()):
        return [row]
    pairs, rest = shares_in(text)
    asks = row.read("asks", read_asks)
    if isinstance(asks, AsksChoice):
        shares = row.read("probability", Choice(asks, _NO_WINDOW).understand) or ()
        parts = [
            {"option": x, "probability": f"{100 * p:.12g}%"}
            for x, p in zip(asks.options, shares, strict=True)
        ]
    elif pairs and not rest:
        parts = [{"option": option, "probability": share} for option, share in pairs]
    else:
        if isinstance(asks, AsksNumber):
            terms = {"low": asks.low, "high": asks.high, "unit": asks.unit or "", "scale": asks.scale}
            row = replace(row, cells={**row.cells, **{name: str(value) for name, value in terms.items()}})
        parts = _quantiles(row)
    return [replace(row, cells={**row.cells, **part}) for part in parts] or [row]


def _quantiles(row: Fields) -> list[dict[str, str]]:
    """Years with no range are dates, since a number in a list needs one."""
    text = row["probability"]
    points = ([] if row["low"] or row["unit"] else dates_in(text)) or numbers_in(text, row["unit"])
    levels = re.findall(r"[\d.]+%?", row["levels"]) or [str(level) for level in USUAL_LEVELS]
    if points and len(points) != len(levels):
        wanted = row["levels"] or ", ".join(map(percent, USUAL_LEVELS))
        raise AtFault(
            f"{row.where('probability')}: `{text[:80]}` has {len(points)} values. Give a probability, "
            f"such as 70%, or a number or a date for each of the levels {wanted}."
        )
    return [{"probability": "", "level": x, "value": y} for x, y in zip(levels, points, strict=False)]
