"""What the pages and charts show, worked out so that templates only lay it out."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from onrecord.records.bets import Prediction
from onrecord.records.fields import Data
from onrecord.records.forecasts import Entry, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.wording import plural
from onrecord.scoring import counting, crowd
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
    decided, waiting = counts["confirmed"] + counts["refuted"], counts["open"] + counts["overdue"]
    origin = f", {'all' if imported == bets else f'{imported:,}'} imported from elsewhere" if imported else ""
    if not bets:
        return "No bet is on record yet."
    if not decided:
        state = "all still open" if counts["open"] == bets else "none yet won or lost"
        return f"{plural(bets, 'bet')} on record{origin}, {state}."
    parts = [f"{counts['confirmed']:,} came true", f"{counts['refuted']:,} did not"]
    for count, fate in ((counts["ambiguous"], "ambiguous"), (counts["withdrawn"], "withdrawn")):
        parts += [f"{count:,} {'was' if count == 1 else 'were'} {fate}"] if count else []
    parts += [f"{waiting:,} {'is' if waiting == 1 else 'are'} still to be judged"] if waiting else []
    return f"Of {plural(bets, 'bet')}{origin}, {', '.join(parts[:-1])} and {parts[-1]}."


def timeline(ledger: Ledger, bets: list[Prediction]) -> list[Data]:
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
    rows = []
    for period in whole if len(whole) <= MOST_YEARS else sorted(periods):
        counts = {kind: periods[period][kind] for kind in ("confirmed", "refuted", "other", "open")}
        starts = accumulate(counts.values(), initial=0)
        bars = [
            (kind, start, size) for (kind, size), start in zip(counts.items(), starts, strict=False) if size
        ]
        name = f"{period // 4} Q{period % 4 + 1}" if quarterly else str(period)
        rows.append({"name": name, "counts": counts, "bars": bars, "total": sum(counts.values())})
    return rows


class Point(NamedTuple):
    x: float
    p: float
    mean: float
    day: dt.date
    is_last: bool


def forecasts(ledger: Ledger, bet: Prediction, files: list[Forecasts]) -> Data:
    scored = counting.count(bet, files, ledger) if files else None
    entries = [(file.forecaster, entry) for file in files for entry in ledger.in_order(file)]
    entries.sort(key=lambda pair: ledger.time_of(pair[1]) or ledger.now)
    counted = (
        {(who, entry) for who, own in scored.entries.items() for entry in own} if scored else set(entries)
    )
    latest = crowd.open_finals(scored) if scored else {who: entry.known_p for who, entry in entries}
    known = [p for p in latest.values() if p is not None]
    return {
        "entries": [(who, entry, (who, entry) in counted) for who, entry in entries],
        "points": _points(ledger, entries),
        "crowd": {"n": len(known), "p": mean(known), "counted": bool(scored)} if known else None,
    }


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


def markets(rows: list[Data]) -> list[tuple[str, list[Data]]]:
    traders = sorted((row for row in rows if row["market"]["n"]), key=lambda row: -row["market"]["earned"])
    names = {False: "Market standings", True: "Market standings of imported history"}
    return [
        (name, [row for row in traders if row["imported"] == imported]) for imported, name in names.items()
    ]
