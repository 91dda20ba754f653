"""A choice: exactly one of its options will be the answer, and a forecast gives each a share."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated

from msgspec import Meta

from onrecord.errors import did_you_mean
from onrecord.records import typed
from onrecord.records.fields import OUTCOMES, Data, Line
from onrecord.records.questions.base import (
    Faults,
    Notify,
    Question,
    Terms,
    Votes,
    list_from,
    number_from,
    percent,
)

MOST_OPTIONS = 100
EXACT = 1e-6
ROUNDING = 0.02
"""Typed shares that miss 1 by no more than this are scaled."""
Shares = tuple[float, ...]
_SHARE = r"[.,]?\d+(?:[.,]\d+)?(?:[eE]-?\d+)? ?%?"


class AsksChoice(Terms, frozen=True, tag="choice"):
    """Exactly one of the options will be the answer."""

    options: Annotated[tuple[Line, ...], Meta(min_length=2, max_length=MOST_OPTIONS)]


def _key(option: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", option).casefold().split())


class Choice(Question[Shares, int]):
    terms: AsksChoice
    kind = "choice"
    field = "ps"
    drawn_as = "shares"
    prompt = "How likely is each option?"

    @staticmethod
    def read_terms(text: str) -> AsksChoice | None:
        for separator in (";", "|", " / ", ", ", ",", "/"):
            if len(options := tuple(filter(None, map(str.strip, text.split(separator))))) > 1:
                return AsksChoice(options)
        return None

    @property
    def options(self) -> tuple[str, ...]:
        return self.terms.options

    @cached_property
    def _places(self) -> dict[str, int]:
        return {_key(option): index for index, option in enumerate(self.options)}

    def faults(self, imported: bool) -> Faults:
        for index, option in enumerate(self.options):
            if self._places[_key(option)] != index:
                yield "options", f"the option `{option[:80]}` is listed twice"
            if _key(option) in OUTCOMES:
                yield "options", f"the option `{option}` has the name of an outcome"

    @property
    def description(self) -> str:
        return f"one of these options: {'; '.join(self.options)}"

    @property
    def example(self) -> str:
        each, spare = divmod(100, len(self.options))
        return " ".join(f"{option}={each + (index < spare)}%" for index, option in enumerate(self.options))

    @property
    def value_schema(self) -> Data:
        share = {"type": "number", "minimum": 0, "maximum": 1}
        return {
            "type": "object",
            "properties": dict.fromkeys(self.options, share),
            "required": list(self.options),
            "additionalProperties": False,
        }

    def read(self, text: str, notify: Notify) -> Shares:
        text = " ".join(text.split())
        if "=" in text or ":" in text:
            names, shares = zip(*self._pairs(text), strict=True)
            return self._scaled(self._by_name(zip(names, _shares(shares), strict=True), notify), notify)
        if not re.fullmatch(r"[\d.,;%eE /-]+", text):
            raise ValueError(f"give each option its share, such as {self.example[:200]}")
        return self._scaled(_shares(re.findall(_SHARE.replace("[.,]?", "-?[.]?", 1), text)), notify)

    def _pairs(self, text: str) -> Iterable[tuple[str, str]]:
        """An option's own name is tried first, since it may hold a colon, a comma or a number."""
        known = (re.escape(" ".join(each.split())) for each in sorted(self.options, key=len, reverse=True))
        pair = re.compile(rf"({'|'.join(known)}|.+?) ?[=:] ?({_SHARE})(?:[ ,;]+|$)", re.IGNORECASE)
        position = 0
        while position < len(text):
            if not (found := pair.match(text, position)):
                rest = text[position : position + 80]
                raise ValueError(f"`{rest}` is not an option with its share, such as {self.options[0]}=50%")
            yield found[1], found[2]
            position = found.end()

    def take(self, given: object, notify: Notify) -> Shares:
        if isinstance(given, Mapping):
            shares = self._by_name(((str(name), number_from(p)) for name, p in given.items()), notify)
        else:
            shares = tuple(map(number_from, list_from(given)))
        return self._scaled(shares, notify)

    def _by_name(self, pairs: Iterable[tuple[str, float]], notify: Notify) -> Shares:
        given: dict[str, float] = {}
        for name, share in pairs:
            if (option := self.read_answer(name)) in given:
                raise ValueError(f"`{option[:80]}` is given two shares")
            given[option] = share
        if left_out := ", ".join(option for option in self.options if option not in given):
            if _miss(given.values()) > ROUNDING:
                raise ValueError(f"{_sum_fault(given.values())}, and none is given for {left_out[:200]}")
            notify(f"No share was given for {left_out[:200]}, so that counts as 0%.")
        return tuple(given.get(option, 0.0) for option in self.options)

    def _scaled(self, shares: Shares, notify: Notify) -> Shares:
        if len(shares) != len(self.options) or not EXACT < _miss(shares) <= ROUNDING:
            return shares
        total = math.fsum(shares)
        scaled = tuple(round(share / total, 9) for share in shares)
        notify(f"The shares add up to {percent(total)}, so they were scaled to {self.show(scaled)}.")
        return scaled

    def fault_in(self, value: Shares) -> str | None:
        if len(value) != len(self.options):
            return f"the bet has {len(self.options)} options, so it takes as many shares, not {len(value)}"
        if not all(0 <= share <= 1 for share in value):
            return "each share must lie from 0% to 100%"
        return _sum_fault(value) if _miss(value) > EXACT else None

    def show(self, value: Shares) -> str:
        return ", ".join(f"{option} {percent(p)}" for option, p in zip(self.options, value, strict=False))

    def pool(self, values: Mapping[str, Shares], votes: Votes) -> Shares:
        places = range(len(self.options))
        return tuple(votes.mean({who: shares[place] for who, shares in values.items()}) for place in places)

    @property
    def verdicts(self) -> dict[str, tuple[str, str | None]]:
        return {option: ("answered", option) for option in self.options}

    def read_answer(self, text: str) -> str:
        for spelling in (text, text.strip("\"'“”‘’")):
            if (place := self._places.get(_key(spelling))) is not None:
                return self.options[place]
        hint = did_you_mean(text, self.options) or f" The options are {'; '.join(self.options)[:300]}."
        raise ValueError(f"`{text[:80]}` is not one of the options.{hint.rstrip('.')}")

    def truth(self, outcome: str, answer: str | None) -> int:
        return self._places[_key(answer or "")]

    def loss(self, value: Shares | None, truth: int) -> float:
        if value is None:
            return 1.0
        # A sum may miss 1 by a millionth, which must not make a forecast worse than a shut seal.
        return min(1.0, math.fsum((p - (place == truth)) ** 2 for place, p in enumerate(value)) / 2)


def _shares(texts: Iterable[str]) -> Shares:
    """Bare numbers that add up to about 100 can only be per cent."""
    numbers = [typed.number(text) for text in texts]
    in_percent = _miss(float(value) / 100 for value, _ in numbers) <= ROUNDING
    in_percent |= any(value > 1 and not marked for value, marked in numbers)
    return tuple(float(value / 100 if marked or in_percent else value) for value, marked in numbers)


def _miss(shares: Iterable[float]) -> float:
    return round(abs(sum(shares) - 1), 12)


def _sum_fault(shares: Iterable[float]) -> str:
    return f"the shares add up to {100 * sum(shares):.9g}%, not 100%"
