"""Every figure that `score` prints and the site shows, worked out afresh from the records."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import NamedTuple, TypeVar

from onrecord.records.bets import STATUSES, Prediction
from onrecord.records.fields import Data
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.identity import model_key
from onrecord.records.ledger import Ledger
from onrecord.scoring import crowd, rounds
from onrecord.scoring.counting import Scored, scored_bets
from onrecord.scoring.measures import (
    Pair,
    bootstrap,
    brier,
    calibration,
    decomposition,
    log_score,
    mean,
    pooled,
    skill,
    wilson,
)

T = TypeVar("T")
FEWEST_RANKED = 10


class Final(NamedTuple):
    """One forecaster's last word on one bet."""

    bet: Prediction
    pair: Pair
    shut: bool
    peers: crowd.Peers | None
    time_weighted: float | None


def scoreboard(ledger: Ledger, seed: int = 0) -> Data:
    everyone, bets = ledger.all(Forecaster), scored_bets(ledger)
    sides = {who.id: f"@{who.operator.lower()}" for who in everyone if who.operator}
    finals: defaultdict[str, list[Final]] = defaultdict(list)
    earnings: defaultdict[str, list[float]] = defaultdict(list)
    pools: dict[str, list[Pair]] = {"mean": [], "median": [], "market": []}
    for scored in bets:
        peers = crowd.peers(scored, sides)
        for id, entries in scored.entries.items():
            pair, shut = (scored.p_of(entries[-1]), scored.outcome), entries[-1].known_p is None
            finals[id].append(Final(scored.bet, pair, shut, peers.get(id), scored.time_weighted(id, ledger)))
        if ps := list(crowd.open_finals(scored).values()):
            pools["mean"].append((mean(ps) or 0, scored.outcome))
            pools["median"].append((median(ps), scored.outcome))
        trades = list(crowd.trades(scored))
        pools["market"] += [(price, scored.outcome) for _, price, _ in trades[-1:]]
        for id, _, earned in trades:
            earnings[id].append(earned)
    served = _served_models(ledger)
    rows = [_forecaster(who, finals[who.id], earnings[who.id], served[who.id], seed) for who in everyone]
    statuses, verdicts = Counter(map(ledger.status, ledger.all(Prediction))), rounds.judge_all(ledger)
    return {
        "predictions": {status: statuses[status] for status in STATUSES},
        "rounds": [score._asdict() for score in verdicts],
        "seasons": rounds.seasons(ledger, verdicts),
        "crowd": {name: pooled(pairs) for name, pairs in pools.items()},
        "crowd_calibration": calibration(pools["mean"]),
        "forecasters": _ranked(rows),
        "by_tag": _breakdown(bets, "tag", lambda each: each.bet.tags, _came_true),
        "by_quarter": _breakdown(bets, "quarter", lambda each: _quarter(each.bet), _came_true),
        "priority": _thirds(bets),
    }


def _served_models(ledger: Ledger) -> defaultdict[str, list[str]]:
    served: defaultdict[str, list[str]] = defaultdict(list)
    for file in ledger.all(Forecasts):
        served[file.forecaster] += [entry.served_model for entry in file.forecasts if entry.served_model]
    return served


def _forecaster(
    who: Forecaster, finals: list[Final], earnings: list[float], served: list[str], seed: int
) -> Data:
    pairs = [final.pair for final in finals]
    bins, score, base_rate = calibration(pairs), brier(pairs), mean(outcome for _, outcome in pairs)
    compared = [(final.pair, final.peers) for final in finals if final.peers]
    edges = [100 * (log_score(*pair) - peers.mean_log) for pair, peers in compared]
    timed = [final.time_weighted for final in finals if final.time_weighted is not None]
    shut = sum(final.shut for final in finals)
    model = model_key(who.model) if who.model else None
    return {
        "id": who.id,
        "name": who.name,
        "kind": who.kind,
        "imported": who.run is not None,
        "rank": None,
        "n": len(pairs),
        "brier": score,
        "log": mean(log_score(*pair) for pair in pairs),
        "peer": mean(edges),
        "peer_n": len(edges),
        "sealed": shut,
        "intervals": {
            "brier": bootstrap([(p - o) ** 2 for p, o in pairs], seed),
            "peer": bootstrap(edges, seed),
        },
        "calibration": bins,
        # Being always wrong is perfect resolution, so a shut seal could flatter these.
        "decomposition": decomposition(pairs, bins) if pairs and not shut else None,
        "skill": {
            "base_rate": skill(score, base_rate * (1 - base_rate) if base_rate else None),
            "crowd": skill(
                brier(pair for pair, _ in compared), brier((x.mean_p, pair[1]) for pair, x in compared)
            ),
        },
        "time_weighted": {"n": len(timed), "brier": mean(timed)},
        "market": {"n": len(earnings), "earned": sum(earnings) if earnings else None},
        "substituted": {
            "n": len(served),
            "share": mean(model_key(x) != model for x in served) if model else None,
        },
        "by_tag": _breakdown(finals, "tag", lambda each: each.bet.tags, _accuracy),
        "by_quarter": _breakdown(finals, "quarter", lambda each: _quarter(each.bet), _accuracy),
    }


def _ranked(rows: list[Data]) -> list[Data]:
    """By peer score. Imported history ranks apart, since nothing here witnessed it."""
    rows.sort(
        key=lambda row: (
            row["imported"],
            row["peer_n"] < FEWEST_RANKED,
            row["peer"] is None,
            -(row["peer"] or 0),
        )
    )
    for imported in (False, True):
        places: dict[float, int] = {}
        ranked = (row for row in rows if row["imported"] == imported and row["peer_n"] >= FEWEST_RANKED)
        for place, row in enumerate(ranked, start=1):
            row["rank"] = places.setdefault(round(row["peer"], 9), place)
    return rows


def _quarter(bet: Prediction) -> list[str]:
    day = bet.resolution.date if bet.resolution else None
    return [f"{day.year} Q{(day.month + 2) // 3}"] if day else []


def _breakdown(
    items: Sequence[T], name: str, keys: Callable[[T], Iterable[str]], measure: Callable[[list[T]], Data]
) -> list[Data]:
    groups = defaultdict(list)
    for item in items:
        for key in set(keys(item)):
            groups[key].append(item)
    return [{name: key, **measure(groups[key])} for key in sorted(groups)]


def _accuracy(finals: list[Final]) -> Data:
    return {"n": len(finals), "brier": brier(final.pair for final in finals)}


def _came_true(bets: list[Scored]) -> Data:
    confirmed = sum(each.outcome for each in bets)
    pool = [(p, each.outcome) for each in bets if (p := mean(crowd.open_finals(each).values())) is not None]
    share = {"share": confirmed / len(bets) if bets else None, "interval": wilson(confirmed, len(bets))}
    return {"n": len(bets), "confirmed": confirmed, **share, "crowd": pooled(pool)}


def _thirds(bets: list[Scored]) -> Data:
    """Bets that tie across a cut are left out of that third, so that no id decides it."""
    rated = sorted(
        ((x.bet.priority, x) for x in bets if x.bet.priority is not None), key=lambda pair: pair[0]
    )
    third = len(rated) // 3
    return {
        "top": _came_true([each for priority, each in rated if priority > rated[-third - 1][0]]),
        "bottom": _came_true([each for priority, each in rated if priority < rated[third][0]]),
    }
