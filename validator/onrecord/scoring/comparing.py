"""Sets forecasters side by side, on the bets that all of them forecast."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from onrecord.errors import BadRequest
from onrecord.records.forecasts import Forecaster
from onrecord.records.identity import same_model
from onrecord.records.ledger import Ledger
from onrecord.scoring.counting import Scored
from onrecord.scoring.figures import Interval
from onrecord.scoring.measures import bootstrap, mean

MOST_COMPARED = 20
FEWEST_TO_CALL = 10
"""With fewer bets, a resampled interval is too narrow to name a winner by."""


class Contender(Struct, frozen=True):
    id: str
    name: str
    operator: str | None
    model: str | None
    imported: bool
    loss: float | None
    interval: Interval | None
    sealed: int
    """Final forecasts that are still shut, each of which has the loss 1."""
    substituted: int
    """Final forecasts that another model than its own gave."""
    left_out: int
    """Scored bets that it forecast, and that another of those compared did not."""


class Pair(Struct, frozen=True):
    """`a` has the lower mean loss, and `difference` is by how much."""

    a: str
    b: str
    difference: float
    interval: Interval | None
    wins: int
    ties: int
    losses: int
    too_close: bool


class BetLosses(Struct, frozen=True):
    id: str
    losses: dict[str, float]


class Comparison(Struct, frozen=True):
    """The forecasters are in order of loss, the best first."""

    n: int
    forecasters: tuple[Contender, ...]
    pairs: tuple[Pair, ...]
    bets: tuple[BetLosses, ...]


def compare(ledger: Ledger, bets: Sequence[Scored], ids: Sequence[str], seed: int = 0) -> Comparison:
    """By the loss of each final forecast, on every kind of question. With no ids, it takes all models."""
    if not ids and len(ids := [who.id for who in _active(ledger, bets) if who.model][:MOST_COMPARED]) < 2:
        raise BadRequest(
            "Fewer than two models have a forecast on a resolved bet. Wait for some resolutions, or name the "
            "forecasters to compare."
        )
    forecasters = list(dict.fromkeys(_named(ledger, name) for name in ids))
    ids = [who.id for who in forecasters]
    if not 2 <= len(forecasters) <= MOST_COMPARED:
        raise BadRequest(f"Name from 2 to {MOST_COMPARED} different forecasters to compare.")
    shared = [(scored, losses) for scored in bets if (losses := _losses(scored, ids))]
    by_bet = [losses for _, losses in shared]

    def contender(who: Forecaster) -> Contender:
        own, finals = [each[who.id] for each in by_bet], [scored.entries[who.id][-1] for scored, _ in shared]
        served = [entry.served_model for entry in finals if entry.served_model]
        return Contender(
            id=who.id,
            name=who.name,
            operator=who.operator,
            model=who.model,
            imported=who.is_imported,
            loss=mean(own),
            interval=bootstrap(own, seed),
            sealed=sum(entry.is_shut for entry in finals),
            substituted=sum(not same_model(name, who.model) for name in served) if who.model else 0,
            left_out=sum(bool(_losses(scored, [who.id])) for scored in bets) - len(shared),
        )

    rows = sorted(map(contender, forecasters), key=lambda row: (row.loss or 0, row.id))
    return Comparison(
        n=len(shared),
        forecasters=tuple(rows),
        pairs=tuple(_pair(a.id, b.id, by_bet, seed) for a, b in combinations(rows, 2) if shared),
        bets=tuple(BetLosses(scored.bet.id, losses) for scored, losses in shared),
    )


def _losses(scored: Scored, ids: Sequence[str]) -> dict[str, float] | None:
    """None unless all of them forecast in time, and the bet has a scale."""
    losses = {}
    for id in ids:
        if id not in scored.entries or (loss := scored.loss(scored.entries[id][-1])) is None:
            return None
        losses[id] = loss
    return losses


def _pair(a: str, b: str, by_bet: Sequence[Mapping[str, float]], seed: int) -> Pair:
    """The gaps are resampled bet by bet, so that how hard each bet was cancels out."""
    gaps = [round(losses[b] - losses[a], 12) for losses in by_bet]  # rounding only sheds float error
    interval = bootstrap(gaps, seed)
    return Pair(
        a=a,
        b=b,
        difference=mean(gaps) or 0.0,
        interval=interval,
        wins=sum(gap > 0 for gap in gaps),
        ties=gaps.count(0),
        losses=sum(gap < 0 for gap in gaps),
        too_close=len(gaps) < FEWEST_TO_CALL or not interval or interval[0] <= 0,
    )


def _active(ledger: Ledger, bets: Sequence[Scored]) -> list[Forecaster]:
    """Those made here that have a scored forecast, the busiest first."""
    counts = Counter(id for scored in bets for id in scored.entries)
    found = (who for who in ledger.all(Forecaster) if counts[who.id] and not who.is_imported)
    return sorted(found, key=lambda who: -counts[who.id])


class League(NamedTuple):
    operator: str | None
    """None for the models of all operators."""
    ids: list[str]


def leagues(ledger: Ledger, bets: Sequence[Scored]) -> list[League]:
    """The groups worth comparing unasked: all models, and each operator's own forecasters."""
    active = _active(ledger, bets)
    by_operator: defaultdict[str, list[str]] = defaultdict(list)
    for who in active:
        by_operator[(who.operator or "").lower()].append(who.id)
    groups = [League(operator, ids) for operator, ids in sorted(by_operator.items())]
    models = [who.id for who in active if who.model]
    if models not in by_operator.values():
        groups.insert(0, League(None, models))
    return [League(group.operator, group.ids[:MOST_COMPARED]) for group in groups if len(group.ids) > 1]


def _named(ledger: Ledger, name: str) -> Forecaster:
    """By its id or, where only one forecaster has that model, by the model's name."""
    if name not in ledger.ids(Forecaster):
        with_model = [who for who in ledger.all(Forecaster) if who.model == name]
        if len(with_model) == 1:
            return with_model[0]
    return ledger.need(Forecaster, name)
