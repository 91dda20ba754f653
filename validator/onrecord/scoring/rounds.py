"""Who won each round, in exact arithmetic: an error of exactly the tolerance is the model's win."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct, structs

from onrecord.records.ledger import Ledger
from onrecord.records.rounds import Round
from onrecord.records.settings import Season
from onrecord.scoring.figures import RoundScore, SeasonScore


class Majority(Struct, frozen=True):
    """Of the `n` polls that had a majority, how many the model picked."""

    n: int
    picked: int


class Backtest(Struct, frozen=True):
    """How a model did on the `n` past polls that it answered."""

    n: int
    mean_absolute_error: float
    baseline_error: float
    majority: Majority
    unanswered: int


def exact(number: float) -> Fraction:
    """The decimal as it was written."""
    return Fraction(repr(number))


def tenths(total: int, count: int) -> Fraction:
    """total / count, rounded half up to one decimal."""
    return Fraction((20 * total + count) // (2 * count), 10)


def judge(round: Round, ledger: Ledger) -> RoundScore:
    season, result = ledger.season_of(round), round.result
    if result is None:
        forfeited = ledger.now >= ledger.forfeits_at(round)
        return RoundScore(round.id, season.id, "forfeit" if forfeited else "open")
    votes = result.turnout
    if not votes:
        return RoundScore(round.id, season.id, "void", 0)
    total = (result.sum or 0) if round.dial else 100 * (result.votes_a or 0)
    actual = tenths(total, votes)
    error = abs(exact(result.predicted_a) - actual)
    score = RoundScore(
        round.id, season.id, _verdict(season, votes, error), votes, float(actual), float(error)
    )
    if not result.guesses:
        return score
    guess = tenths(result.guess_sum or 0, result.guesses)
    return structs.replace(score, crowd_guess=float(guess), crowd_error=float(abs(guess - actual)))


def _verdict(season: Season, votes: int, error: Fraction) -> str:
    if votes < season.min_votes:
        return "void"
    return "ai" if error <= exact(season.tolerance) else "humanity"


def judge_all(ledger: Ledger) -> tuple[RoundScore, ...]:
    return tuple(judge(round, ledger) for round in ledger.rounds())


def seasons(ledger: Ledger, scores: Sequence[RoundScore]) -> tuple[SeasonScore, ...]:
    return tuple(_season(season, scores) for season in ledger.settings.all_seasons)


def _season(season: Season, scores: Sequence[RoundScore]) -> SeasonScore:
    counts = Counter(score.verdict for score in scores if score.season == season.id)
    return SeasonScore(
        id=season.id,
        starts=season.starts.isoformat(),
        min_votes=season.min_votes,
        tolerance=season.tolerance,
        settle_days=season.settle_days,
        ai=counts["ai"],
        humanity=counts["humanity"] + counts["forfeit"],
        forfeit=counts["forfeit"],
        void=counts["void"],
        open=counts["open"],
    )


def backtest(pairs: Sequence[tuple[float, float]], unanswered: int = 0) -> Backtest:
    """From predicted and actual shares. A tied poll has no majority, and a prediction of 50 picks none."""
    picks = [(predicted - 50) * (actual - 50) > 0 for predicted, actual in pairs if actual != 50]
    return Backtest(
        n=len(pairs),
        mean_absolute_error=sum(abs(predicted - actual) for predicted, actual in pairs) / len(pairs),
        baseline_error=sum(abs(50 - actual) for _, actual in pairs) / len(pairs),
        majority=Majority(n=len(picks), picked=sum(picks)),
        unanswered=unanswered,
    )
