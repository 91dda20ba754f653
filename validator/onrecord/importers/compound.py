"""A forecast that takes several rows: one for each option of a choice, or each level of a number or date."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from onrecord.errors import AtFault
from onrecord.importers.batch import Batch, ImportedBet, stating
from onrecord.importers.dates import Calendar
from onrecord.importers.faults import faults_at
from onrecord.importers.outcomes import Verdicts
from onrecord.importers.rows import Fields
from onrecord.records import typed
from onrecord.records.bets import Outcome
from onrecord.records.forecasts import Entry
from onrecord.records.questions import Asks
from onrecord.records.questions.choice import AsksChoice
from onrecord.records.questions.day import LATER, AsksDate
from onrecord.records.questions.number import AsksNumber

Verdict = tuple[Outcome | None, str | None]
"""An outcome, and the answer that goes with it."""


class Shape(ABC):
    part: ClassVar[str]
    """The field that tells one forecast's rows apart."""
    asks: Asks

    @abstractmethod
    def __init__(self, rows: list[Fields], calendar: Calendar, probability: Callable[[str], float]) -> None:
        """Takes all of one question's rows."""

    @classmethod
    def forecasts(cls, rows: list[Fields]) -> list[list[Fields]]:
        """Where a part comes up again, it belongs to the next forecast."""
        forecasts: defaultdict[int, list[Fields]] = defaultdict(list)
        seen: defaultdict[str, int] = defaultdict(int)
        for row in rows:
            if part := row[cls.part].casefold():
                forecasts[seen[part]].append(row)
                seen[part] += 1
        return list(forecasts.values())

    def entry(self, rows: list[Fields], bet: ImportedBet, batch: Batch) -> Entry | None:
        if re.fullmatch("[0-9a-f]{64}", rows[0]["seal"]):
            return Entry(seal=rows[0]["seal"])
        if not (given := self.value(rows, batch)):
            return None
        if not bet.resolve_by and any(row["value"].casefold() == LATER for row in rows):
            raise AtFault(
                f"{rows[0].place}: `{LATER}` means after the deadline, and there is none. Give one."
            )

        def notify(message: str) -> None:
            batch.notes.append(f"{rows[0].place}: {message}")

        with faults_at(rows[0].place):
            return stating(bet.question, given, notify)

    @abstractmethod
    def value(self, rows: list[Fields], batch: Batch) -> Any:
        """One forecast, as the question takes it. Empty where the rows hold none."""

    def verdict(self, row: Fields, bet: ImportedBet, verdicts: Verdicts) -> Verdict:
        """The answer may also stand in `outcome`, and a word such as `void` in `answer`."""
        name = "answer" if row["answer"] else "outcome"
        if not row[name]:
            return None, None
        try:
            answer = row.read(name, lambda text: self.answer(text, bet))
        except AtFault:
            if verdicts.knows(row[name]):
                outcome = verdicts.of_row(row, None, name)
                if outcome not in ("confirmed", "refuted"):
                    return outcome, None
            raise
        if answer and (fault := bet.question.fault_in_answer(answer, bet.resolved_on)):
            raise AtFault(f"{row.where(name)}: {fault}. Correct it, and try again.")
        return "answered", answer

    def answer(self, text: str, bet: ImportedBet) -> str:
        return bet.question.read_answer(text)

    def require_winner(self, bet: ImportedBet) -> None:
        """Only a choice can be settled with no answer."""
        return


class Options(Shape):
    part = "option"

    def __init__(self, rows: list[Fields], calendar: Calendar, probability: Callable[[str], float]) -> None:
        spellings: dict[str, str] = {}
        for row in rows:
            if row["probability"] and not row["option"]:
                raise AtFault(f"{row.place} has no `option`, but its question's other rows do. Give it one.")
            spellings.setdefault(row["option"].casefold(), row["option"])
        self._options = tuple(filter(None, spellings.values()))
        self.asks, self._probability = AsksChoice(self._options), probability
        self._lost: set[str] = set()

    def value(self, rows: list[Fields], batch: Batch) -> dict[str, float | None]:
        return {x["option"]: x.read("probability", self._probability) for x in rows if x["probability"]}

    def verdict(self, row: Fields, bet: ImportedBet, verdicts: Verdicts) -> Verdict:
        """An `outcome` such as yes or no is that of the row's own option."""
        if not row["option"] or not row["outcome"] or not verdicts.knows(row["outcome"]):
            return super().verdict(row, bet, verdicts)
        outcome = verdicts.of_row(row, row.read("probability", self._probability))
        option = bet.question.read_answer(row["option"])
        named = super().verdict(row, bet, verdicts) if row["answer"] else None
        if named and outcome in ("confirmed", "refuted") and (named[1] == option) != (outcome == "confirmed"):
            raise AtFault(f"{row.place}: its `outcome` and its `answer` disagree. Correct one.")
        if outcome == "refuted":
            self._lost.add(option)
            return named or (None, None)
        return named or (("answered", option) if outcome == "confirmed" else (outcome, None))

    def require_winner(self, bet: ImportedBet) -> None:
        if not bet.outcome and len(self._lost) == len(self._options):
            raise AtFault(
                f"{bet.place}: no option of `{bet.text[:200]}` happened. Add a row for the one that did."
            )


class Levels(Shape):
    part = "level"

    def __init__(self, rows: list[Fields], calendar: Calendar, probability: Callable[[str], float]) -> None:
        self._calendar = calendar
        self._levels = _shared_levels(rows)
        terms = {name: _agreed(rows, name) for name in ("low", "high", "unit", "scale")}
        values = [row["value"] for row in rows if row["value"]]
        self._unit = terms["unit"]["unit"] or _sign_on(values)
        if terms["low"]["low"] or self._unit or (values and _is_number(values[0])):
            scale = terms["scale"]["scale"].casefold() or "linear"
            if scale not in ("linear", "log"):
                raise AtFault(f"{terms['scale'].where('scale')}: a scale is linear or log. Correct it.")
            self.asks = AsksNumber(
                low=terms["low"].read("low", self._amount),
                high=terms["high"].read("high", self._amount),
                unit=self._unit,
                scale="log" if scale == "log" else "linear",
                levels=self._levels,
            )
        else:
            self.asks = AsksDate(self._levels)

    def _amount(self, text: str) -> float:
        return typed.amount(text, self._unit)

    def _point(self, text: str) -> object:
        """A word such as `later` is for the question to read."""
        if isinstance(self.asks, AsksNumber):
            return self._amount(text)
        return text if text.isalpha() else self._calendar.deadline(text)

    def value(self, rows: list[Fields], batch: Batch) -> list[object]:
        points = {row.read("level", _level): row.read("value", self._point) for row in rows if row["value"]}
        if spare := len(points.keys() - self._levels):
            batch.left_out["quantiles at a level that not every forecast on the question has"] += spare
        return [points[level] for level in self._levels if level in points]

    def answer(self, text: str, bet: ImportedBet) -> str:
        is_day = isinstance(self.asks, AsksDate) and not text.isalpha()
        return super().answer(str(self._calendar.day(text)) if is_day else text, bet)


def shape_of(rows: list[Fields]) -> type[Shape] | None:
    """None for a yes-or-no question, whose rows may have columns of these names for other ends."""
    if any(row["level"] and (row["value"] or row["seal"]) and not row["probability"] for row in rows):
        return Levels
    return Options if len({row["option"].casefold() for row in rows} - {""}) > 1 else None


def _level(text: str) -> float:
    """No level is 1 or more, so a number that is can only be in per cent."""
    return typed.probability(text, in_percent=typed.number(text)[0] >= 1)


def _shared_levels(rows: list[Fields]) -> tuple[float, ...]:
    """A bet has one set of levels, so it takes those that all of its forecasts have."""
    by_forecast: defaultdict[tuple[str, str], set[float]] = defaultdict(set)
    for row in rows:
        if row["value"] or row["seal"]:
            if (level := row.read("level", _level)) is None:
                raise AtFault(f"{row.place} has a `value`, but no `level`. Give it one, such as 0.5.")
            by_forecast[row["forecaster"].casefold(), row["at"]].add(level)
    shared = set.intersection(*by_forecast.values())
    if any(levels != shared for levels in by_forecast.values()):
        shared = {level for level in shared if round(1 - level, 12) in shared}
    return tuple(sorted(shared or {0.5}))


def _agreed(rows: list[Fields], name: str) -> Fields:
    """The first row that gives a field, which no other row may give differently."""
    first = next((row for row in rows if row[name]), rows[0])
    for row in rows:
        if row[name] not in ("", first[name]):
            raise AtFault(f"{row.where(name)}: `{name}` differs from that at {first.place}. Correct one.")
    return first


def _sign_on(values: list[str]) -> str | None:
    """The unit, where it is a sign that every value carries."""
    return next((sign for sign in "%$€£¥" if values and all(sign in value for value in values)), None)


def _is_number(text: str) -> bool:
    with suppress(ValueError):
        typed.amount(text)
        return True
    return bool(re.fullmatch(r"\d+,\d+", text))  # one with two readings, which is reported when it is read
