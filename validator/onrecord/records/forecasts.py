"""Those who give probabilities, and the probabilities that they give."""

from typing import Annotated, Literal

from msgspec import Meta

from onrecord.records.fields import (
    Cipher,
    Date,
    Hash,
    Id,
    Line,
    Login,
    Note,
    Part,
    Probability,
    Record,
    Salt,
    Time,
)


class Forecaster(Record, frozen=True):
    """One who gives probabilities. Only an imported one has `run`, or lacks `kind` or `operator`."""

    folder = "data/forecasters"
    name: Line
    kind: Literal["person", "agent", "bot"] | None = None
    operator: Login | None = None
    model: Line | None = None
    run: Id | None = None


class Reveal(Part, frozen=True):
    """What a seal hid."""

    p: Probability
    salt: Salt
    note: Note | None = None


class Entry(Part, frozen=True):
    """One forecast: `p`, or a `seal`. An imported one has `run`, and may have `date` in place of `at`."""

    at: Time | None = None
    date: Date | None = None
    p: Probability | None = None
    note: Note | None = None
    served_model: Line | None = None
    seal: Hash | None = None
    locked: Cipher | None = None
    reveal: Reveal | None = None
    run: Id | None = None

    @property
    def known_p(self) -> float | None:
        """The probability, or None while it is sealed."""
        return self.reveal.p if self.reveal else self.p


class Forecasts(Record, frozen=True):
    """One forecaster's probabilities for one bet, oldest first."""

    folder = "data/forecasts"
    forecasts: Annotated[tuple[Entry, ...], Meta(min_length=1)]

    @property
    def prediction(self) -> str:
        return self.id.partition("/")[0]

    @property
    def forecaster(self) -> str:
        return self.id.partition("/")[2]
