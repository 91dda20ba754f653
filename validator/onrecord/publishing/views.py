"""What the pages and charts show, worked out so that templates only lay it out."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.wording import plural
from onrecord.scoring import counting, crowd
from onrecord.scoring.figures import ForecasterScore
from onrecord.scoring.measures import mean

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


class Point(NamedTuple):
    x: float
    p: float
    mean: float
    day: dt.date
    is_last: bool


class ListedEntry(NamedTuple):
    forecaster: str
    entry: Entry
    counts: bool


class CrowdMean(NamedTuple):
    n: int
    p: float
    of_counted: bool


class BetForecasts(NamedTuple):
    entries: list[ListedEntry]
    chart: list[Point]
    crowd: CrowdMean | None


def forecasts(ledger: Ledger, bet: Prediction, files: list[Forecasts]) -> BetForecasts:
    entries = [(file.forecaster, entry) for file in files for entry in ledger.in_order(file)]
    entries.sort(key=lambda pair: ledger.time_of(pair[1]) or ledger.now)
    scored = counting.count(bet, files, ledger)
    if scored:
        counted = {(who, entry) for who, own in scored.entries.items() for entry in own}
        known = list(crowd.open_finals(scored).values())
    else:
        counted = set(entries)
        known = [p for file in files if (p := ledger.latest(file).known_p) is not None]
    p = mean(known)
    return BetForecasts(
        entries=[ListedEntry(who, entry, (who, entry) in counted) for who, entry in entries],
        chart=_points(ledger, entries),
        crowd=None if p is None else CrowdMean(len(known), p, of_counted=bool(scored)),
    )


def _points(ledger: Ledger, entries: list[tuple[str, Entry]]) -> list[Point]:
    timed = [
        (time, who, x.known_p) for who, x in entries if (time := ledger.time_of(x)) and x.known_p is not None
    ]
    if not timed or not (length := timed[-1][0] - timed[0][0]):
        return []
    latest: dict[str, float] = {}
    running, points = 0.0, []
    for number, (time, who, p) in enumerate(timed, start=1):
        running += p - latest.get(who, 0)
        latest[who] = p
        x = round((time - timed[0][0]) / length * 100, 2)
        points.append(Point(x, p, running / len(latest), ledger.day_of(time), number == len(timed)))
    return points


def markets(rows: Sequence[ForecasterScore]) -> list[tuple[str, list[ForecasterScore]]]:
    traders = sorted((row for row in rows if row.market.n), key=lambda row: -(row.market.earned or 0))
    return [
        ("Market standings", [row for row in traders if not row.imported]),
        ("Market standings of imported history", [row for row in traders if row.imported]),
    ]
