"""The scoreboard, as Python sees it. Each field is a key of its JSON, and docs/scores.md defines it.

>>> ledger.score().forecasters[0].brier
"""

from __future__ import annotations

from msgspec import Struct

Interval = tuple[float, float]
"""The ends of a 95% interval."""
Kinds = dict[str, dict[str, float | None]]
"""For `choice`, `number` and `date`: `n`, the mean `loss` and, where they apply, `wis` and `coverage`."""


class Scoreboard(Struct, frozen=True):
    """Every figure of a ledger. One that is not known is None."""

    predictions: dict[str, int]
    """The number of bets with each status."""
    self_graded: dict[str, int]
    """The number of bets that have only their author's grade, by its outcome."""
    rounds: tuple[RoundScore, ...]
    seasons: tuple[SeasonScore, ...]
    crowd: Crowd
    crowd_calibration: tuple[Bin, ...]
    forecasters: tuple[ForecasterScore, ...]
    """In the order of `rank`, which is not that of `place`."""
    market_standings: tuple[MarketStanding, ...]
    by_tag: tuple[TagOutcomes, ...]
    by_quarter: tuple[QuarterOutcomes, ...]
    priority: Thirds


class ForecasterScore(Struct, frozen=True):
    """One forecaster's record."""

    id: str
    name: str
    kind: str | None
    operator: str | None
    imported: bool
    place: int | None
    too_close: bool | None
    """Whether luck could explain the lead over the next in place."""
    points: float | None
    points_n: int
    rank: int | None
    n: int
    brier: float | None
    log: float | None
    peer: float | None
    peer_n: int
    sealed: int
    intervals: Intervals
    calibration: tuple[Bin, ...]
    decomposition: Decomposition | None
    skill: Skill
    time_weighted: Accuracy
    market: Earnings
    substituted: Substituted
    by_tag: tuple[TagAccuracy, ...]
    by_quarter: tuple[QuarterAccuracy, ...]
    by_bet: tuple[BetPoints, ...]
    kinds: Kinds
    self_graded: SelfGraded | None
    """None if its operator has graded nothing."""


class SelfGraded(Struct, frozen=True):
    """A forecaster's record if its operator's grades stood in where there is no resolution."""

    n: int
    brier: float | None
    calibration: tuple[Bin, ...]
    kinds: Kinds
    graded: int
    """The operator's bets that have only a grade."""
    voided: int
    """Those of them whose grade scores nothing, or leaves none of this forecaster's entries in time."""
    ungraded: int
    """The operator's bets that are overdue, with no grade."""
    upheld: int
    """The operator's grades that a resolution has since agreed with."""
    contradicted: int


class BetPoints(Struct, frozen=True):
    """What one bet earned a forecaster."""

    id: str
    points: float


class Intervals(Struct, frozen=True):
    """How far a forecaster's figures might move with other bets."""

    brier: Interval | None
    peer: Interval | None


class Bin(Struct, frozen=True):
    """The forecasts from `low` to `high`, and how often they came true."""

    low: float
    high: float
    n: int
    mean_p: float | None
    frequency: float | None
    interval: Interval | None


class Decomposition(Struct, frozen=True):
    """Murphy's: brier = reliability − resolution + uncertainty + within_bins."""

    reliability: float
    resolution: float
    uncertainty: float
    within_bins: float


class Skill(Struct, frozen=True):
    """1 is perfect, and 0 is no better than the base rate, or than the peers' mean."""

    base_rate: float | None
    crowd: float | None


class Accuracy(Struct, frozen=True, kw_only=True):
    """A mean Brier score over `n` bets."""

    n: int
    brier: float | None


class TagAccuracy(Accuracy, frozen=True):
    tag: str


class QuarterAccuracy(Accuracy, frozen=True):
    quarter: str


class Earnings(Struct, frozen=True):
    """The play money from `n` trades."""

    n: int
    earned: float | None


class MarketStanding(Struct, frozen=True):
    """The play money from the `n` trades of all of one operator's forecasters."""

    operator: str | None
    imported: bool
    forecasters: tuple[str, ...]
    n: int
    earned: float


class Substituted(Struct, frozen=True):
    """Of the `n` entries that name a served model, the share that name another than the agent's own."""

    n: int
    share: float | None


class Pool(Struct, frozen=True):
    """How one way of pooling forecasts did on `n` bets."""

    n: int
    brier: float | None
    correct: int | None


class Crowd(Struct, frozen=True):
    """The three ways of pooling forecasts."""

    mean: Pool
    median: Pool
    market: Pool


class Outcomes(Struct, frozen=True, kw_only=True):
    """How many of `n` scored bets came true, and how the crowd's mean did on them."""

    n: int
    confirmed: int
    share: float | None
    interval: Interval | None
    crowd: Pool


class TagOutcomes(Outcomes, frozen=True):
    tag: str


class QuarterOutcomes(Outcomes, frozen=True):
    quarter: str


class Thirds(Struct, frozen=True):
    """The bets that their authors rated highest, and lowest."""

    top: Outcomes
    bottom: Outcomes


class RoundScore(Struct, frozen=True):
    """Who won a round, and by how much."""

    id: str
    season: str
    verdict: str
    votes: int | None = None
    actual_a: float | None = None
    error: float | None = None
    crowd_guess: float | None = None
    crowd_error: float | None = None


class SeasonScore(Struct, frozen=True):
    """A season's rules, and its rounds by verdict. `humanity` includes the forfeits."""

    id: str
    starts: str
    min_votes: int
    tolerance: float
    settle_days: int
    ai: int
    humanity: int
    forfeit: int
    void: int
    open: int
