"""The headline and the chart of deadlines, worked out so that templates only lay it out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger
from onrecord.records.wording import listed, plural

MOST_QUARTERS = 12
MOST_YEARS = 20
_FATES = {"confirmed": "came true", "refuted": "did not come true"}
_UNSCORED = ("annulled", "ambiguous", "withdrawn")
_BARS = {fate: fate for fate in ("confirmed", "refuted", "answered")} | dict.fromkeys(_UNSCORED, "other")


def total(counts: Mapping[str, int]) -> int:
    """Deprecated bets are in no count."""
    return sum(counts.values()) - counts["deprecated"]


def headline(counts: Mapping[str, int], imported: int) -> str:
    """The record in a sentence that stays true as deadlines pass. Its parts add up to the whole."""
    bets = total(counts)
    if not bets:
        return "No bet is on record yet."
    waiting = counts["open"] + counts["overdue"]
    if waiting == bets == 1:
        record = "1 bet is on record, and it has not been resolved yet."
    elif waiting == bets:
        record = f"{bets:,} bets are on record, and none has been resolved yet."
    else:
        parts = _fates(counts)
        if waiting:
            parts.append(f"{waiting:,} {'is' if waiting == 1 else 'are'} still to be resolved")
        record = f"Of {plural(bets, 'bet')}, {listed(parts)}."
    if not imported:
        return record
    if imported == bets:
        return f"{record} {'It was' if bets == 1 else 'All of them were'} imported from elsewhere."
    return f"{record} {imported:,} of the {bets:,} {_was(imported)} imported from elsewhere."


def self_graded(counts: Mapping[str, int]) -> str:
    """How the bets that have only a grade fared, from the number with each outcome."""
    return f"By that grade, {listed(_fates(counts))}." if counts else ""


def badge(counts: Mapping[str, int], grades: Mapping[str, int]) -> str:
    graded = sum(grades.values())
    parts = [f"{counts['confirmed']} won", f"{counts['refuted']} lost"]
    if counts["answered"]:
        parts.append(f"{counts['answered']} answered")
    if graded:
        parts.append(f"{graded} self-graded")
    return ", ".join([*parts, f"{counts['open'] + counts['overdue'] - graded} to come"])


def _fates(counts: Mapping[str, int]) -> list[str]:
    parts = []
    for fate in _BARS:
        if count := counts.get(fate):
            parts.append(f"{count:,} {_FATES.get(fate) or f'{_was(count)} {fate}'}")
    return parts


def _was(count: int) -> str:
    return "was" if count == 1 else "were"


class Bar(NamedTuple):
    kind: str
    start: int
    size: int


class Period(NamedTuple):
    """The bets that fall due in a quarter or a year."""

    name: str
    counts: dict[str, int]
    bars: list[Bar]
    total: int


def _period(name: str, found: Counter[str]) -> Period:
    counts = {kind: found[kind] for kind in ("confirmed", "refuted", "answered", "other", "open")}
    bars = []
    start = 0
    for kind, size in counts.items():
        if size:
            bars.append(Bar(kind, start, size))
        start += size
    return Period(name, counts, bars, found.total())


def timeline(ledger: Ledger, bets: list[Prediction]) -> list[Period]:
    """A row for each quarter or, over a long span, each year."""
    dated = [(bet.resolve_by, ledger.status(bet)) for bet in bets if bet.resolve_by and not bet.deprecated]
    if not dated:
        return []
    quarters = [day.year * 4 + (day.month - 1) // 3 for day, _ in dated]
    quarterly = max(quarters) - min(quarters) < MOST_QUARTERS
    periods: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for quarter, (day, status) in zip(quarters, dated, strict=True):
        periods[quarter if quarterly else day.year][_BARS.get(status, "open")] += 1
    whole = range(min(periods), max(periods) + 1)
    shown = whole if len(whole) <= MOST_YEARS else sorted(periods)
    return [_period(f"{x // 4} Q{x % 4 + 1}" if quarterly else str(x), periods[x]) for x in shown]
