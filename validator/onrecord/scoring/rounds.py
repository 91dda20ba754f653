"""Who won each round, in exact arithmetic: an error of exactly the tolerance is the model's win."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from onrecord.records.fields import Data
from onrecord.records.ledger import Ledger
from onrecord.records.rounds import Round

VERDICTS = ("ai", "humanity", "forfeit", "void", "open")


class RoundScore(NamedTuple):
    id: str
    season: str
    verdict: str
    votes: int | None = None
    actual_a: float | None = None
    error: float | None = None
    crowd_guess: float | None = None
    crowd_error: float | None = None


def exact(number: float) -> Fraction:
    """The decimal as it was written."""
    return Fraction(repr(number))


def tenths(total: int, count: int) -> Fraction:
    """total / count, rounded half up to one decimal."""
    return Fraction((20 * total + count) // (2 * count), 10)


def judge(round: Round, ledger: Ledger) -> RoundScore:
    season, result = ledger.season_of(round), round.result
    if result is None:
        return RoundScore(
            round.id, season.id, "forfeit" if ledger.now >= ledger.forfeits_at(round) else "open"
        )
    if not (votes := result.turnout):
        return RoundScore(round.id, season.id, "void", 0)
    actual = tenths((result.sum or 0) if round.dial else 100 * (result.votes_a or 0), votes)
    error = abs(exact(result.predicted_a) - actual)
    verdict = "void" if votes < season.min_votes else "ai" if error <= exact(season.tolerance) else "humanity"
    score = RoundScore(round.id, season.id, verdict, votes, float(actual), float(error))
    if not result.guesses:
        return score
    guess = tenths(result.guess_sum or 0, result.guesses)
    return score._replace(crowd_guess=float(guess), crowd_error=float(abs(guess - actual)))


def judge_all(ledger: Ledger) -> list[RoundScore]:
    return [judge(round, ledger) for round in ledger.rounds()]


def seasons(ledger: Ledger, scores: Sequence[RoundScore]) -> list[Data]:
    """`humanity` includes the forfeits, which are also stated."""
    rows = []
    for season in ledger.settings.all_seasons:
        counts = Counter(score.verdict for score in scores if score.season == season.id)
        counts["humanity"] += counts["forfeit"]
        rules = {name: getattr(season, name) for name in ("min_votes", "tolerance", "settle_days")}
        rows.append(
            {
                "id": season.id,
                "starts": season.starts.isoformat(),
                **rules,
                **{x: counts[x] for x in VERDICTS},
            }
        )
    return rows


def backtest(pairs: Sequence[tuple[float, float]]) -> Data:
    """From predicted and actual shares. A tied poll has no majority, and a prediction of 50 picks none."""
    decided = [(predicted - 50) * (actual - 50) > 0 for predicted, actual in pairs if actual != 50]
    return {
        "n": len(pairs),
        "mean_absolute_error": sum(abs(predicted - actual) for predicted, actual in pairs) / len(pairs),
        "baseline_error": sum(abs(50 - actual) for _, actual in pairs) / len(pairs),
        "majority": {"n": len(decided), "picked": sum(decided)},
    }
