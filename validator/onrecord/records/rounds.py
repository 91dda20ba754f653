"""A sealed guess at a vote, and later the vote."""

from msgspec import structs

from onrecord.records.fields import (
    Cipher,
    Count,
    Hash,
    Id,
    Line,
    Note,
    Part,
    Percent,
    Record,
    Salt,
    Time,
    Url,
)
from onrecord.records.roles import (
    Fixed,
    Once,
)


class LeftOut(Part, frozen=True):
    """How many ballots did not count, by reason."""

    maintainer: Count = 0
    bot: Count = 0
    early: Count = 0
    late: Count = 0
    edited_late: Count = 0
    unreadable: Count = 0
    replaced: Count = 0

    @property
    def described(self) -> str:
        return ", ".join(
            f"{count} {why.replace('_', ' ')}" for why, count in structs.asdict(self).items() if count
        )


class Result(Part, frozen=True, kw_only=True):
    """The revealed prediction and the vote: `votes_a` and `votes_b`, or on a dial `votes` and `sum`."""

    predicted_a: Percent
    salt: Salt
    votes_a: Count | None = None
    votes_b: Count | None = None
    votes: Count | None = None
    sum: Count | None = None
    votes_digest: Hash
    guesses: Count | None = None
    guess_sum: Count | None = None
    left_out: LeftOut | None = None
    reasoning: Note | None = None

    @property
    def turnout(self) -> int:
        return self.votes if self.votes is not None else (self.votes_a or 0) + (self.votes_b or 0)


class Round(Record, frozen=True, kw_only=True):
    """A sealed guess at a vote, and later the vote."""

    folder = "data/rounds"
    question: Fixed[Line]
    option_a: Fixed[Line]
    option_b: Fixed[Line]
    dial: Fixed[bool] = False
    opens: Fixed[Time]
    closes: Fixed[Time]
    run: Fixed[Id]
    seal: Fixed[Hash]
    locked: Fixed[Cipher | None] = None
    vote_url: Fixed[Url | None] = None
    result: Once[Result | None] = None


class Poll(Part, frozen=True):
    """What a round asks, before it is sealed."""

    question: str
    option_a: str
    option_b: str
    dial: bool = False

    def as_round(self, id: str, opens: Time, closes: Time) -> Round:
        return Round(id=id, opens=opens, closes=closes, run="", seal="", **structs.asdict(self))
