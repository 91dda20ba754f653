"""What the forecasters on one bet make together: the pool, the market, and each one's peers."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from onrecord.scoring.counting import Scored
from onrecord.scoring.measures import log_score

LIQUIDITY = 100
OPENING_PRICE = 0.5


class Peers(NamedTuple):
    mean_p: float
    mean_log: float


class Trade(NamedTuple):
    forecaster: str
    price: float
    earned: float


def open_finals(scored: Scored) -> dict[str, float]:
    """Each forecaster's final probability, but for those still sealed."""
    return {who: p for who, entries in scored.entries.items() if (p := entries[-1].known_p) is not None}


def trades(scored: Scored) -> list[Trade]:
    """Each move of the price, in order."""
    moves = sorted(
        (entry.at, who, index, entry.p)
        for who, entries in scored.entries.items()
        for index, entry in enumerate(entries)
        if entry.at and entry.p is not None
    )
    price = OPENING_PRICE
    made = []
    for _, who, _, p in moves:
        earned = LIQUIDITY * (log_score(p, scored.outcome) - log_score(price, scored.outcome))
        made.append(Trade(who, p, earned))
        price = p
    return made


def peers(scored: Scored, sides: Mapping[str, str]) -> dict[str, Peers]:
    """For each forecaster that has any. `sides` is the same for forecasters of one operator."""
    by_side: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for who, p in open_finals(scored).items():
        by_side[sides.get(who, who)].append((p, log_score(p, scored.outcome)))

    def totals(members: list[tuple[float, float]]) -> tuple[int, float, float]:
        return len(members), math.fsum(p for p, _ in members), math.fsum(log for _, log in members)

    # Everyone's totals less one's own side: the work stays linear in the size of the crowd.
    n, p_sum, log_sum = totals([member for members in by_side.values() for member in members])
    own = {side: totals(members) for side, members in by_side.items()}
    found = {}
    for who in scored.entries:
        own_n, own_p, own_log = own.get(sides.get(who, who), (0, 0.0, 0.0))
        if others := n - own_n:
            found[who] = Peers((p_sum - own_p) / others, (log_sum - own_log) / others)
    return found
