"""The rows that give the same scores when `import csv` reads them into another ledger."""

import datetime as dt
from collections.abc import Iterator

import msgspec

from onrecord.records.bets import Prediction
from onrecord.records.fields import Data
from onrecord.records.forecasts import Entry
from onrecord.records.ledger import Ledger
from onrecord.records.questions.choice import AsksChoice
from onrecord.scoring import counting


def importable_rows(ledger: Ledger) -> Iterator[Data]:
    """Only the entries that count, as they count."""
    files = counting.files_by_bet(ledger)
    for bet in (bet for bet in ledger.all(Prediction) if files[bet.id]):
        scored = counting.count(bet, files[bet.id], ledger)
        question = _question(bet, scored, ledger)
        by_forecaster = (
            scored.entries if scored else {x.forecaster: ledger.in_order(x) for x in files[bet.id]}
        )
        for who, entries in by_forecaster.items():
            for entry in entries:
                made = {**question, "forecaster": who, "at": entry.at or entry.date}
                yield from (msgspec.to_builtins(made | part) for part in _parts(bet, entry, scored))


def _question(bet: Prediction, scored: counting.Scored | None, ledger: Ledger) -> Data:
    status = ledger.status(bet)
    terms = msgspec.structs.asdict(bet.asks) if bet.asks else {}
    return {
        "id": bet.id,
        "question": bet.statement,
        "outcome": {"deprecated": "annulled", "open": None, "overdue": None}.get(status, status),
        "answer": bet.resolution.answer if bet.resolution and not bet.deprecated else None,
        "given": bet.given,
        "starts": ledger.starts(bet),
        "closes": bet.closes if not scored else None,  # in another time zone, it could cut off what counted
        "resolve_by": bet.resolve_by,
        "resolved_on": _resolved_on(bet, scored),
        "tags": "; ".join(bet.tags) or None,
        "url": bet.url,
        **{name: terms.get(name) for name in ("low", "high", "unit", "scale")},
    }


def _parts(bet: Prediction, entry: Entry, scored: counting.Scored | None) -> list[Data]:
    """A row for each option or level. No quantiles lose as much as a shut seal does, so that stays a seal."""
    if entry.value is None and not scored:
        return []
    if not bet.asks:
        return [{"probability": scored.p_of(entry) if scored else entry.value}]
    if isinstance(bet.asks, AsksChoice):
        parts: list[Data] = [{"option": option} for option in bet.asks.options]
        name, values = "probability", entry.value
    else:
        parts = [{"level": level} for level in bet.asks.levels]
        name, values = "value", entry.value and [str(point) for point in entry.value]
    if values is None:
        return [part | {"seal": entry.seal} for part in parts]
    return [part | {name: value} for part, value in zip(parts, values, strict=True)]


def _resolved_on(bet: Prediction, scored: counting.Scored | None) -> dt.date | None:
    """The day or, where a counted forecast falls after that day in some time zone, that forecast's time."""
    day = bet.resolution.date if bet.resolution else None
    if not day or not scored:
        return day
    first_end = dt.datetime.combine(day, dt.time(10), dt.UTC)  # midnight at UTC+14
    times = [entry.at for own in scored.entries.values() for entry in own if entry.at]
    return max((time for time in times if time >= first_end), default=day)
