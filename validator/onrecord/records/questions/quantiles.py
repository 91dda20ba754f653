"""What a number and a date share: a forecast gives a quantile for each of the bet's levels."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated, ClassVar, TypeVar

from msgspec import Meta

from onrecord.records.fields import Data
from onrecord.records.questions.base import Faults, Notify, Question, Votes, list_from, percent
from onrecord.records.wording import listed

P = TypeVar("P")
"""One point: a number, or a day."""

MOST_LEVELS = 99
Level = Annotated[float, Meta(gt=0, lt=1, description="a number between 0 and 1, such as 0.1")]
Levels = Annotated[tuple[Level, ...], Meta(min_length=1, max_length=MOST_LEVELS)]
USUAL_LEVELS = (0.1, 0.5, 0.9)


class Quantiles(Question[tuple[P, ...], P]):
    drawn_as = "interval"
    point_schema: ClassVar[Data]

    @property
    def levels(self) -> tuple[float, ...]:
        return tuple(self.terms.levels)

    @property
    def levels_in_words(self) -> str:
        return listed([percent(level) for level in self.levels])

    @property
    @abstractmethod
    def range(self) -> tuple[P, P] | None:
        """The ends that loss is measured between. Only an imported bet may have none."""

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """The text of each point in a typed forecast."""

    @abstractmethod
    def point_from(self, given: object) -> P:
        """From text, or from a program's own value."""

    @abstractmethod
    def show_point(self, point: P) -> str: ...

    @abstractmethod
    def as_number(self, point: P) -> float: ...

    @abstractmethod
    def from_number(self, number: float) -> P: ...

    def stretched(self, number: float) -> float:
        """A number within the range, on the bet's scale."""
        return number

    def position(self, point: P) -> float | None:
        """From 0 to 1 along the range. A point outside it is held at the nearer end."""
        if self.range is None:
            return None
        low, high = map(self.as_number, self.range)
        held = min(high, max(low, self.as_number(point)))
        return (self.stretched(held) - self.stretched(low)) / (self.stretched(high) - self.stretched(low))

    def faults(self, imported: bool) -> Faults:
        levels = self.levels
        if any(earlier >= later for earlier, later in pairwise(levels)):
            yield "levels", "each level must be higher than the one before"
        elif 0.5 not in levels:
            yield "levels", "the levels must hold 0.5"
        elif any(round(low + high, 12) != 1 for low, high in zip(levels, reversed(levels), strict=True)):
            yield "levels", "the levels must be symmetric about 0.5, as 0.1 and 0.9 are"

    @property
    def value_schema(self) -> Data:
        count = len(self.levels)
        return {"type": "array", "items": self.point_schema, "minItems": count, "maxItems": count}

    def read(self, text: str, notify: Notify) -> tuple[P, ...]:
        return self.take(self.split(text), notify)

    def take(self, given: object, notify: Notify) -> tuple[P, ...]:
        points = list_from(given)
        if fault := self._miscount(len(points)):
            raise ValueError(fault)
        return tuple(map(self.point_from, points))

    def _miscount(self, count: int) -> str | None:
        if count == len(self.levels):
            return None
        wanted = f"one {self.kind} for each of the levels {self.levels_in_words}, such as {self.example}"
        return f"the bet takes {wanted}; this has {count}"

    def fault_in(self, value: tuple[P, ...]) -> str | None:
        for earlier, later in pairwise(value):
            if self.as_number(later) < self.as_number(earlier):
                fall = f"from {self.show_point(earlier)} to {self.show_point(later)}"
                return f"the quantiles fall {fall}; give them in rising order"
        return self._miscount(len(value))

    def show(self, value: tuple[P, ...]) -> str:
        pairs = zip(value, self.levels, strict=False)
        return ", ".join(f"{self.show_point(point)} at {percent(level)}" for point, level in pairs)

    def pool(self, values: Mapping[str, tuple[P, ...]], votes: Votes) -> tuple[P, ...]:
        """The median at each level, since one wild quantile could drag a mean anywhere."""
        medians = (
            votes.median({who: self.as_number(points[place]) for who, points in values.items()})
            for place, _ in enumerate(self.levels)
        )
        return tuple(map(self.from_number, medians))

    def loss(self, value: tuple[P, ...] | None, truth: P) -> float | None:
        if (answer := self.position(truth)) is None:
            return None
        if value is None:
            return 1.0
        return min(1.0, self.pinball((self.position(point) or 0.0 for point in value), answer))

    def pinball(self, quantiles: Iterable[float], answer: float) -> float:
        pairs = zip(self.levels, quantiles, strict=True)
        return math.fsum(2 * ((answer < q) - level) * (q - answer) for level, q in pairs) / len(self.levels)

    def covers(self, value: tuple[P, ...], truth: P) -> bool:
        return self.as_number(value[0]) <= self.as_number(truth) <= self.as_number(value[-1])

    def measure(self, value: tuple[P, ...] | None, truth: P) -> dict[str, float | None]:
        covered = value is not None and self.covers(value, truth)
        return {"loss": self.loss(value, truth), "coverage": float(covered)}
