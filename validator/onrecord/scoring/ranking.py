"""The two orders of forecasters: `place` by points, and `rank` by peer score."""

import datetime as dt
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from msgspec import structs

from onrecord.records.forecasts import Forecasts
from onrecord.records.ledger import Ledger
from onrecord.scoring.figures import ForecasterScore
from onrecord.scoring.votes import voter_of

FEWEST_RANKED = 10
CLEAR_LEAD = 2
"""In standard errors."""


def ranked(ledger: Ledger, rows: Sequence[ForecasterScore]) -> tuple[ForecasterScore, ...]:
    """With their places and ranks, in the order of rank. Imported history ranks apart."""
    ranks = _ranks([row for row in rows if not row.imported]) | _ranks([row for row in rows if row.imported])
    firsts = _first_forecasters(ledger)
    places = _positions({row.id: row.points for row in rows if row.id in firsts and row.points is not None})
    placed = sorted((row for row in rows if row.id in places), key=lambda row: (places[row.id], row.id))
    too_close = {ahead.id: _too_close(ahead, behind) for ahead, behind in pairwise(placed)}
    return tuple(
        structs.replace(
            row, rank=ranks.get(row.id), place=places.get(row.id), too_close=too_close.get(row.id)
        )
        for row in sorted(rows, key=_by_peer)
    )


def by_place(rows: Iterable[ForecasterScore]) -> list[ForecasterScore]:
    """The forecasters made here. Those with no place follow all that have one, whatever their points."""
    return sorted((row for row in rows if not row.imported), key=_by_points)


def _by_points(row: ForecasterScore) -> tuple[float, bool, float, str]:
    if row.place:
        return row.place, False, 0, row.id
    return math.inf, row.points is None, -(row.points or 0), row.id


def _by_peer(row: ForecasterScore) -> tuple[bool, bool, bool, float]:
    return row.imported, row.peer_n < FEWEST_RANKED, row.peer is None, -(row.peer or 0)


def _ranks(rows: Sequence[ForecasterScore]) -> dict[str, int]:
    return _positions(
        {row.id: row.peer for row in rows if row.peer is not None and row.peer_n >= FEWEST_RANKED}
    )


def _positions(scores: Mapping[str, float]) -> dict[str, int]:
    """The highest is 1, and equal scores share a position. Rounding only sheds float error."""
    first_with: dict[float, int] = {}
    for position, score in enumerate(sorted(scores.values(), reverse=True), start=1):
        first_with.setdefault(round(score, 9), position)
    return {id: first_with[round(score, 9)] for id, score in scores.items()}


def _first_forecasters(ledger: Ledger) -> set[str]:
    """Each operator's first, by its first entry on any bet. Otherwise the luckiest of many would win."""
    began: dict[str, dt.datetime] = {}
    for file in ledger.all(Forecasts):
        times = [entry.at for entry in file.forecasts if entry.at and not entry.run]
        if times:
            earliest = min(times)
            began[file.forecaster] = min(earliest, began.get(file.forecaster, earliest))
    firsts: dict[str, str] = {}
    for id in sorted(began, key=lambda id: (began[id], id)):
        firsts.setdefault(voter_of(ledger, id).key, id)
    return set(firsts.values())


def _too_close(ahead: ForecasterScore, behind: ForecasterScore) -> bool:
    """Whether luck could explain the lead, were each bet's gap as likely to have gone the other way."""
    gaps = {each.id: each.points for each in ahead.by_bet}
    for each in behind.by_bet:
        gaps[each.id] = gaps.get(each.id, 0.0) - each.points
    standard_error = math.hypot(*gaps.values())
    return round(math.fsum(gaps.values()) - CLEAR_LEAD * standard_error, 9) <= 0
