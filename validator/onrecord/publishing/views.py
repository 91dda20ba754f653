"""The headline and the chart of deadlines, worked out so that templates only lay it out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger
from onrecord.records.wording import plural

MOST_QUARTERS = 12
MOST_YEARS = 20
_BARS = {"confirmed": "confirmed", "refuted": "refuted", "ambiguous": "other", "withdrawn": "other"}


def total(counts: Mapping[str, int]) -> int:
    """Deprecated bets are in no count."""
    return sum(counts.values()) - counts["deprecated"]


def headline(counts: Mapping[str, int], imported: int) -> str:
    """The record in one sentence."""
    bets = total(counts)
    if not bets:
        return "No bet is on record yet."
    subject = plural(bets, "bet")
    origin = ""
    if imported:
        origin = (
            ", all imported from elsewhere" if imported == bets else f", {imported:,} imported from elsewhere"
        )
    if not counts["confirmed"] and not counts["refuted"]:
        state = "all still open" if counts["open"] == bets else "none yet won or lost"
        return f"{subject} on record{origin}, {state}."
    parts = [f"{counts['confirmed']:,} came true", f"{counts['refuted']:,} did not"]
    for fate in ("ambiguous", "withdrawn"):
        if count := counts[fate]:
            parts.append(f"{count:,} {'was' if count == 1 else 'were'} {fate}")
    if waiting := counts["open"] + counts["overdue"]:
        parts.append(f"{waiting:,} {'is' if waiting == 1 else 'are'} still to be judged")
    return f"Of {subject}{origin}, {', '.join(parts[:-1])} and {parts[-1]}."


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
    counts = {kind: found[kind] for kind in ("confirmed", "refuted", "other", "open")}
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
