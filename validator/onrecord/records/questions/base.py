"""What every kind of question can do. No code outside this package asks which kind a bet is."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from msgspec import structs

from onrecord.records.fields import Data, Part

V = TypeVar("V")
"""A forecast's value, as an entry holds it."""
T = TypeVar("T")
"""The truth, in the form that a value is scored against."""

Notify = Callable[[str], object]
Faults = Iterator[tuple[str, str]]
"""Each is a key of `asks`, and what is wrong with it."""


class Terms(Part, frozen=True, tag_field="kind"):
    """A bet's `asks`."""

    def __post_init__(self) -> None:
        # msgspec leaves a default out only if it is that very object, and equal terms must have one receipt.
        for field in structs.fields(self):
            if getattr(self, field.name) == field.default:
                structs.force_setattr(self, field.name, field.default)


class Window(NamedTuple):
    """The days on which events count. Only an imported bet may lack either."""

    starts: dt.date | None
    resolve_by: dt.date | None


class Votes(Protocol):
    """Averages of one number from each forecaster, in which each operator has one vote."""

    def mean(self, values: Mapping[str, float]) -> float: ...

    def median(self, values: Mapping[str, float]) -> float: ...


class Question(ABC, Generic[V, T]):
    """Its readers raise ValueError, with the cause and the fix, for text that will not do."""

    kind: ClassVar[str]
    field: ClassVar[str]
    """The key under which an entry, or a reveal, holds a value."""
    drawn_as: ClassVar[Literal["probability", "shares", "interval"]]
    outcomes: ClassVar[tuple[str, ...]] = ("answered",)
    """The outcomes that settle it, and so are scored."""
    figures: ClassVar[tuple[str, ...]] = ("loss",)
    """What a forecaster's record on bets of this kind is summed up by."""
    is_known_early: ClassVar[bool] = False
    """Whether it is usual for the outcome to be certain before the last day has ended."""

    def __init__(self, terms: Any, window: Window) -> None:
        self.terms, self.window = terms, window

    # The question

    @staticmethod
    def read_terms(text: str) -> Terms | None:
        """None where the text describes another kind."""
        return None

    @property
    def unit(self) -> str | None:
        return None

    def faults(self, imported: bool) -> Faults:
        return iter(())

    @property
    @abstractmethod
    def description(self) -> str:
        """What it asks for, to follow the words "It asks for"."""

    # Forecasts

    @property
    @abstractmethod
    def prompt(self) -> str:
        """The question to put to a forecaster."""

    @property
    @abstractmethod
    def example(self) -> str:
        """A forecast as it could be typed."""

    @property
    @abstractmethod
    def value_schema(self) -> Data:
        """The JSON Schema of what `understand` takes, for asking a model."""

    def understand(self, said: object, notify: Notify = str) -> V:
        """A sound value, from text as a person types it, or from a program's numbers, list or mapping."""
        value = self.read(said, notify) if isinstance(said, str) else self.take(said, notify)
        if fault := self.fault_in(value):
            raise ValueError(fault)
        return value

    @abstractmethod
    def read(self, text: str, notify: Notify) -> V: ...

    @abstractmethod
    def take(self, given: object, notify: Notify) -> V: ...

    @abstractmethod
    def fault_in(self, value: V) -> str | None: ...

    def fault_in_stated(self, stated: Mapping[str, Any]) -> str | None:
        """Of the values that an entry or a reveal holds, by their keys."""
        if list(stated) != [self.field]:
            return f"a forecast on a {self.kind} bet is given as `{self.field}`, and as nothing else"
        return self.fault_in(stated[self.field])

    @abstractmethod
    def show(self, value: V) -> str: ...

    @abstractmethod
    def pool(self, values: Mapping[str, V], votes: Votes) -> V:
        """The crowd's forecast, from at least one forecaster's."""

    # Answers

    @property
    def verdicts(self) -> dict[str, tuple[str, str | None]]:
        """Where they can be listed: each way to settle it, by its label, as an outcome and an answer."""
        return {}

    @abstractmethod
    def read_answer(self, text: str) -> str:
        """An answer as it is typed, in the form in which a record holds it."""

    def fault_in_answer(self, answer: str, given_on: dt.date | None) -> str | None:
        try:
            stored = self.read_answer(answer)
        except ValueError as error:
            return str(error)
        return None if stored == answer else f"the answer must be written `{stored}`"

    def show_answer(self, answer: str) -> str:
        return answer

    def says_it_did_not_happen(self, outcome: str, answer: str | None) -> bool:
        """Such a verdict waits until the last day has ended, and a record of a search can support it."""
        return outcome == "refuted"

    def known_on(self, answer: str | None) -> dt.date | None:
        """The day on which an answer must have become public, where the answer itself says so."""
        return None

    # Scores

    @abstractmethod
    def truth(self, outcome: str, answer: str | None) -> T:
        """Of a sound verdict with one of `outcomes`."""

    @abstractmethod
    def loss(self, value: V | None, truth: T) -> float | None:
        """From 0 to 1. A value of None is a shut seal, which loses 1. None where there is no scale."""

    def measure(self, value: V | None, truth: T) -> dict[str, float | None]:
        """Each of `figures`, for one forecast."""
        return {"loss": self.loss(value, truth)}


def percent(p: float) -> str:
    """Never rounds a doubt away: 0.99996 is not 100%."""
    short = f"{100 * p:.4g}"
    return f"{100 * p:.12g}%" if short == "100" else f"{short}%"


def number_from(given: object) -> float:
    """A program's number, of any numeric type."""
    if isinstance(given, bool | str | bytes) or not hasattr(given, "__float__"):
        raise ValueError(f"`{str(given)[:80]}` is not a number")
    return float(given)


def list_from(given: Any) -> list[Any]:
    if isinstance(given, Mapping | bytes) or not hasattr(given, "__iter__"):
        raise ValueError(f"`{str(given)[:80]}` is not a list")
    return list(given)
