"""Those who give probabilities, and the probabilities that they give."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from onrecord.records.fields import (
    Cipher,
    Date,
    Hash,
    Id,
    IssueUrl,
    Line,
    Login,
    Note,
    Part,
    Probability,
    Record,
    Salt,
    Time,
)
from onrecord.records.questions import VALUE_FIELDS
from onrecord.records.questions.number import Amount
from onrecord.records.roles import (
    Fixed,
    Free,
    Governed,
    Once,
)


class Forecaster(Record, frozen=True):
    """One who gives probabilities. Only an imported one has `run`, or lacks `kind` or `operator`."""

    folder = "data/forecasters"
    name: Free[Line]
    kind: Fixed[Literal["person", "agent", "bot"] | None] = None
    operator: Fixed[Login | None] = None
    model: Fixed[Line | None] = None
    run: Fixed[Id | None] = None

    @property
    def is_imported(self) -> bool:
        return self.run is not None


class Stating(Part, frozen=True):
    """Something that may hold a forecast's value, under the key that the bet's kind of question names."""

    @property
    def stated(self) -> dict[str, Any]:
        return {name: value for name in VALUE_FIELDS if (value := getattr(self, name)) is not None}


class Reveal(Stating, frozen=True, kw_only=True):
    """What a seal hid."""

    p: Probability | None = None
    ps: tuple[Probability, ...] | None = None
    quantiles: tuple[Amount, ...] | None = None
    dates: tuple[Date, ...] | None = None
    salt: Salt
    note: Note | None = None


class Entry(Stating, frozen=True):
    """A value, a `seal` or a withdrawal. An imported one has `run`, and may have `date` in place of `at`."""

    at: Fixed[Time | None] = None
    date: Fixed[Date | None] = None
    p: Fixed[Probability | None] = None
    ps: Fixed[tuple[Probability, ...] | None] = None
    quantiles: Fixed[tuple[Amount, ...] | None] = None
    dates: Fixed[tuple[Date, ...] | None] = None
    withdrawn: Fixed[bool] = False
    note: Fixed[Note | None] = None
    served_model: Fixed[Line | None] = None
    seal: Fixed[Hash | None] = None
    locked: Fixed[Cipher | None] = None
    reveal: Once[Reveal | None] = None
    run: Fixed[Id | None] = None
    via: Fixed[IssueUrl | None] = None

    @property
    def value(self) -> Any:
        """The forecast, of any kind, or None for a shut seal or a withdrawal."""
        holder = self.reveal or self
        return holder.p if holder.p is not None else next(iter(holder.stated.values()), None)

    @property
    def known_p(self) -> float | None:
        """The same, on a yes-or-no bet alone."""
        return self.reveal.p if self.reveal else self.p

    @property
    def is_shut(self) -> bool:
        return self.seal is not None and self.reveal is None


class Forecasts(Record, frozen=True):
    """One forecaster's entries for one bet, oldest first."""

    folder = "data/forecasts"
    forecasts: Governed[Annotated[tuple[Entry, ...], Meta(min_length=1)]]

    @property
    def prediction(self) -> str:
        return self.id.partition("/")[0]

    @property
    def forecaster(self) -> str:
        return self.id.partition("/")[2]
