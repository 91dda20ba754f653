"""A number, such as a count or a rate."""

import math
import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from onrecord.records import typed
from onrecord.records.fields import Data, Line
from onrecord.records.questions.base import Faults, Terms, number_from
from onrecord.records.questions.quantiles import USUAL_LEVELS, Levels, Quantiles

LARGEST = 10**15
"""A receipt's JSON holds every whole number up to this exactly."""
Amount = Annotated[float, Meta(ge=-LARGEST, le=LARGEST, description="a number")]
_STORED = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_END = r"[-+−]?[\d.,]*\d(?:e-?\d+| ?(?:k|bn?|thousand|[mb]illion|trillion)\b|m\b)?"
_RANGE = re.compile(
    rf"(?:(?:a )?number:? )?(?:from )?(?P<before>[$€£¥])?(?P<low>{_END})%? ?(?:to|\.\.|–|-) ?[$€£¥]?"
    rf"(?P<high>{_END}) ?(?P<unit>(?!log\b)[^\d\s.,].*?)??(?P<log>,? ?\blog(?: scale)?)?",
    re.IGNORECASE,
)


class AsksNumber(Terms, frozen=True, tag="number"):
    """Loss is measured within the range from `low` to `high`, which only an imported bet may lack."""

    low: Amount | None = None
    high: Amount | None = None
    unit: Line | None = None
    scale: Literal["linear", "log"] = "linear"
    levels: Levels = USUAL_LEVELS


def _digits(number: float) -> Decimal:
    return Decimal(repr(number + 0.0)).normalize()


class Number(Quantiles[float]):
    terms: AsksNumber
    kind = "number"
    field = "quantiles"
    figures = ("loss", "wis", "coverage")
    point_schema: ClassVar[Data] = {"type": "number"}

    @staticmethod
    def read_terms(text: str) -> AsksNumber | None:
        found = None if re.search(r"[;|]|, (?!log)| / ", text) else _RANGE.fullmatch(text[:200])
        if not found:
            return None
        unit = found["before"] or found["unit"]
        low, high = (typed.amount(found[end], unit) for end in ("low", "high"))
        return AsksNumber(low, high, unit, "log" if found["log"] else "linear")

    @property
    def unit(self) -> str | None:
        return self.terms.unit

    @property
    def range(self) -> tuple[float, float] | None:
        low, high = self.terms.low, self.terms.high
        if low is None or high is None or (self.terms.scale == "log" and min(low, high) <= 0):
            return None
        return (low, high) if self.stretched(low) < self.stretched(high) else None

    def faults(self, imported: bool) -> Faults:
        yield from super().faults(imported)
        low, high = self.terms.low, self.terms.high
        if low is None or high is None:
            if not imported or low != high:
                yield "kind", "a number needs both `low` and `high`, the range that it is scored within"
        elif self.terms.scale == "log" and low <= 0:
            yield "low", "on a log scale, `low` must be above 0"
        elif self.range is None:
            yield "low", "`low` must be below `high`"

    @property
    def description(self) -> str:
        if self.range is None:
            return f"a number, in {self.unit}" if self.unit else "a number"
        low, high = map(self.show_point, self.range)
        return (
            f"a number, scored from {low} to {high}{' on a log scale' if self.terms.scale == 'log' else ''}"
        )

    @property
    def prompt(self) -> str:
        return f"Which numbers are you {self.levels_in_words} sure that the answer will not exceed?"

    @property
    def example(self) -> str:
        low, high = map(self.stretched, self.range or (1, 10))
        along = [low + level * (high - low) for level in self.levels]
        numbers = map(math.exp, along) if self.terms.scale == "log" else along
        return " ".join(f"{_digits(float(f'{number:.4g}')):f}" for number in numbers)

    def split(self, text: str) -> list[str]:
        if self.unit:
            text = re.sub(rf"(?<![^\W\d]){re.escape(self.unit)}(?![^\W\d])", "", text, flags=re.IGNORECASE)
        # A word after a number, as in `2 million`, belongs to it.
        points = re.split(r"[;/]\s*|,\s+|\s+(?=[^\sA-Za-z;/])", text.strip())
        return points if len(points) > 1 or len(self.levels) == 1 else text.split(",")

    def point_from(self, given: object) -> float:
        point = typed.amount(given, self.unit) if isinstance(given, str) else number_from(given)
        if not abs(point) <= LARGEST:
            raise ValueError(f"{point:g} is not a number from -{LARGEST:.0e} to {LARGEST:.0e}")
        return point

    def show_point(self, point: float) -> str:
        digits = f"{_digits(float(f'{point:.15g}')):,f}"
        if not self.unit:
            return digits
        if self.unit in "$€£¥":
            return f"{self.unit}{digits}"
        return f"{digits}{self.unit}" if self.unit == "%" else f"{digits} {self.unit}"

    def as_number(self, point: float) -> float:
        return point

    def from_number(self, number: float) -> float:
        return number

    def stretched(self, number: float) -> float:
        return math.log(number) if self.terms.scale == "log" else number

    def read_answer(self, text: str) -> str:
        return f"{_digits(self.point_from(text)):f}"

    def fault_in_answer(self, answer: str, given_on: date | None) -> str | None:
        if _STORED.fullmatch(answer) and abs(float(answer)) <= LARGEST:
            return None
        return super().fault_in_answer(answer, given_on)

    def show_answer(self, answer: str) -> str:
        with suppress(ValueError):
            return self.show_point(float(answer))
        return answer

    def truth(self, outcome: str, answer: str | None) -> float:
        return float(answer or "")

    def measure(self, value: tuple[float, ...] | None, truth: float) -> dict[str, float | None]:
        return {**super().measure(value, truth), "wis": None if value is None else self.pinball(value, truth)}
