"""Every figure that `score` prints and the site shows, worked out afresh from the records."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from msgspec import structs

from onrecord.records.bets import STATUSES, Prediction
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.scoring import breakdowns, crowd, forecasters, grades, kinds, market, points, ranking, rounds
from onrecord.scoring.counting import Scored, scored_bets, yes_or_no
from onrecord.scoring.figures import (
    BetPoints,
    Crowd,
    Outcomes,
    QuarterOutcomes,
    Scoreboard,
    TagOutcomes,
    Thirds,
)
from onrecord.scoring.forecasters import Final, Tally
from onrecord.scoring.measures import Pair, calibration, pooled, wilson


def scoreboard(ledger: Ledger, seed: int = 0) -> Scoreboard:
    of_all_kinds = scored_bets(ledger)
    bets = yes_or_no(of_all_kinds)
    tallies, graders = _tallies(ledger, of_all_kinds), grades.bets_by_grader(ledger)
    rows = []
    for who in ledger.all(Forecaster):
        written = graders.get((who.operator or "").lower())
        self_graded = grades.self_graded(ledger, who, tallies[who.id], written) if written else None
        rows.append(forecasters.score(who, tallies[who.id], self_graded, seed))
    statuses = Counter(ledger.status(bet) for bet in ledger.all(Prediction))
    verdicts = rounds.judge_all(ledger)
    means = _pairs(bets, crowd.mean)
    top, bottom = breakdowns.top_and_bottom_thirds(bets)
    return Scoreboard(
        predictions={status: statuses[status] for status in STATUSES},
        self_graded=grades.outcomes(ledger.all(Prediction)),
        rounds=verdicts,
        seasons=rounds.seasons(ledger, verdicts),
        crowd=Crowd(
            mean=pooled(means),
            median=pooled(_pairs(bets, crowd.median)),
            market=pooled(_pairs(bets, market.last_price)),
        ),
        crowd_calibration=calibration(means),
        forecasters=ranking.ranked(ledger, rows),
        market_standings=market.standings(ledger, bets),
        by_tag=tuple(
            TagOutcomes(tag, **structs.asdict(_outcomes(group))) for tag, group in breakdowns.by_tag(bets)
        ),
        by_quarter=tuple(
            QuarterOutcomes(quarter, **structs.asdict(_outcomes(group)))
            for quarter, group in breakdowns.by_quarter(bets)
        ),
        priority=Thirds(top=_outcomes(top), bottom=_outcomes(bottom)),
    )


def _tallies(ledger: Ledger, bets: Sequence[Scored]) -> defaultdict[str, Tally]:
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for scored in bets:
        for id, earned in points.earned(scored, ledger).items():
            tallies[id].by_bet.append(BetPoints(scored.bet.id, earned))
        if scored.bet.asks:
            for id, entries in scored.entries.items():
                tallies[id].measured.append(kinds.measured(scored, entries[-1]))
    for scored in yes_or_no(bets):
        peers = crowd.peers(scored)
        for id, entries in scored.entries.items():
            final = Final(
                bet=scored.bet,
                pair=(scored.p_of(entries[-1]), scored.outcome),
                shut=entries[-1].known_p is None,
                peers=peers.get(id),
                time_weighted=scored.time_weighted(id, ledger),
            )
            tallies[id].finals.append(final)
        for trade in market.trades(scored):
            tallies[trade.forecaster].earnings.append(trade.earned)
    for file in ledger.all(Forecasts):
        served = [entry.served_model for entry in file.forecasts if entry.served_model]
        tallies[file.forecaster].served_models += served
    return tallies


def _pairs(bets: Sequence[Scored], pool: Callable[[Scored], float | None]) -> list[Pair]:
    """What a pool said of each bet on which it said anything, and the outcome."""
    return [(p, scored.outcome) for scored in bets if (p := pool(scored)) is not None]


def _outcomes(bets: Sequence[Scored]) -> Outcomes:
    confirmed = sum(scored.outcome for scored in bets)
    return Outcomes(
        n=len(bets),
        confirmed=confirmed,
        share=confirmed / len(bets) if bets else None,
        interval=wilson(confirmed, len(bets)),
        crowd=pooled(_pairs(bets, crowd.mean)),
    )
