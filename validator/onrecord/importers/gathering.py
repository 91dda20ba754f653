"""How rows become questions and forecasts."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from onrecord.engine.checking import Progress
from onrecord.errors import AtFault, setting
from onrecord.importers import compound
from onrecord.importers.batch import Batch, ImportedBet, chance
from onrecord.importers.dates import Calendar, When
from onrecord.importers.outcomes import Verdicts
from onrecord.importers.rows import Fields
from onrecord.importers.spelling import spread
from onrecord.importers.uploads import plain
from onrecord.records import typed

_DATES = ("at", "starts", "closes", "resolve_by", "resolved_on")


@dataclass(frozen=True)
class Reading:
    """What the user said about how to read the rows."""

    calendar: Calendar
    forecaster: str
    """For the rows that name nobody. Where it is empty, they are left out."""
    scale: str | None = None
    words: Mapping[str, str] = field(default_factory=dict)
    once: bool = False
    """Each question stands once, as in a list. So its deadline and condition are part of what it is."""
    resolve_by: dt.date | None = None
    """For the questions that give none."""
    progress: Progress = iter


def gather(batch: Batch, rows: list[Fields], reading: Reading) -> Batch:
    """Any faults are left in the batch, so that the caller can add its own before it reports them."""
    groups: defaultdict[str, list[Fields]] = defaultdict(list)
    for row in rows:
        with batch.reading():
            parts = spread(row)
            groups[key_of(row, reading.once)] += parts
    rows = [row for group in groups.values() for row in group]
    calendar = reading.calendar.informed_by({row[name]: None for row in rows for name in _DATES})
    scale = reading.scale or _scale(batch, rows)
    gatherer = _Gatherer(batch, replace(reading, calendar=calendar, scale=scale))
    for key in reading.progress(list(groups)):
        gatherer.take(key, groups[key])
    with batch.faults.noted():
        gatherer.verdicts.require_clear()
    batch.notes += gatherer.verdicts.notes
    batch.known_by_wording = True
    return batch


def key_of(row: Fields, once: bool) -> str:
    terms = (row["question"], row["resolve_by"], row["given"]) if once else (row["question"],)
    return row["id"] or " | ".join(filter(None, terms))


def _scale(batch: Batch, rows: list[Fields]) -> str:
    """70 and 85 can only be per cent. 70 beside 0.7, 3 beside 5, or 1 beside 70% could be anything."""
    unmarked: list[tuple[Fields, float]] = []
    beside_per_cent = False
    for row in rows:
        with suppress(ValueError):  # it is reported when its row is read
            number, marked = typed.number(row["probability"])
            beside_per_cent |= marked
            unmarked += [] if marked else [(row, float(number))]
    fractions = any(0 < number < 1 for _, number in unmarked)
    large = [(row, x) for row, x in unmarked if x > 1 or (x == 1 and beside_per_cent and not fractions)]
    if not large:
        return "fraction"
    if fractions or all(number <= 10 for _, number in large):
        row, first = large[0]
        batch.faults.add(
            f"{row.place}: the probability {first:g} may or may not be in per cent. "
            f"Correct it, or settle it with {setting('scale', 'percent')} or {setting('scale', 'fraction')}."
        )
    batch.notes.append("Probabilities with no % sign were read as per cent.")
    return "percent"


class _Gatherer:
    def __init__(self, batch: Batch, reading: Reading) -> None:
        self.batch, self.reading, self.verdicts = batch, reading, Verdicts(reading.words)
        # Rows repeat their question's dates, and a date in words is slow to read.
        calendar = reading.calendar
        self._moment, self._day, self._time = (
            cache(calendar.moment),
            cache(calendar.day),
            cache(calendar.time),
        )
        self._deadline = cache(calendar.deadline)

    def take(self, key: str, rows: list[Fields]) -> None:
        shape = compound.shape_of(rows)
        if (
            self.reading.once
            and len(forecasts := shape.forecasts(rows) if shape else [[x] for x in rows]) > 1
        ):
            self.batch.faults.add(_repeated(forecasts[0][0], forecasts[1][0]))
        elif shape:
            with self.batch.reading():
                self._compound(key, rows, shape)
        else:
            self._yes_or_no(key, rows)
        bet = self.batch.questions.get(key)
        if (
            bet
            and bet.closes
            and not (bet.starts or bet.closes) <= bet.closes <= (bet.resolve_by or bet.closes)
        ):
            self.batch.faults.add(
                f"{bet.place}: it must close between its start and its deadline. Correct one."
            )

    def _who(self, row: Fields) -> str:
        return row["forecaster"] or self.reading.forecaster

    def _probability(self, text: str) -> float:
        return typed.probability(text, self.reading.scale == "percent")

    def _question(self, key: str, row: Fields) -> ImportedBet:
        def date(name: str, convert: Callable[[str], dt.date]) -> dt.date | None:
            return self.batch.date(row.where(name), row[name], convert) if row[name] else None

        resolved_on = date("resolved_on", self._day)
        tags = map(plain, (*row.headings, *re.split("[;,]", row["tags"])))
        return ImportedBet(
            key=key,
            text=row["question"],
            place=row.place,
            given=row["given"],
            starts=date("starts", self._day),
            closes=date("closes", self._deadline),
            resolve_by=date("resolve_by", self._deadline) or self.reading.resolve_by,
            resolved_on=resolved_on,
            cutoff=self._time(row["resolved_on"]) if resolved_on else None,
            tags=tuple(filter(None, tags)),
            url=row["url"],
            own_id=bool(row["id"]),
            formerly=row.formerly,
        )

    def _yes_or_no(self, key: str, rows: list[Fields]) -> None:
        read: list[tuple[Fields, ImportedBet, float | None]] = []
        for row in rows:
            with self.batch.reading():
                p = row.read("probability", self._probability)
                outcome = self.verdicts.of_row(row, p)
                question = replace(self._question(key, row), outcome=outcome)
                self.batch.ask(question)
                read.append((row, question, p))
        timeline: list[tuple[ImportedBet, str, When | None]] = []
        for row, question, p in read:
            with self.batch.reading():
                when = row.read("at", self._moment)
                self.batch.forecast(key, self._who(row), chance(p), when)
                timeline += [] if p is None else [(question, self._who(row), when)]
        if not rows[0]["id"] and (reopened := _reopened(timeline)):
            self.batch.doubts[key] = (
                f"{reopened.place}: the question `{reopened.text[:200]}` has no outcome here, but has one "
                f"in an earlier row, so it may be two questions. If it is, {self.batch.splitting}. "
                "If it is one, give this row the outcome too."
            )

    def _compound(self, key: str, rows: list[Fields], shape: type[compound.Shape]) -> None:
        whole = shape(rows, self.reading.calendar, self._probability)
        for row in rows:
            question = self.batch.ask(replace(self._question(key, row), asks=whole.asks))
        if fault := question.fault():
            raise AtFault(f"{question.place}: {fault}. Correct it, and try again.")
        for row in rows:
            with self.batch.reading():
                outcome, answer = whole.verdict(row, question, self.verdicts)
                self.batch.ask(replace(question, place=row.place, outcome=outcome, answer=answer))
        whole.require_winner(self.batch.questions[key])
        by_forecast: defaultdict[tuple[str, str], list[Fields]] = defaultdict(list)
        for row in rows:
            by_forecast[self._who(row), row["at"]].append(row)
        for (who, _), own in by_forecast.items():
            for parts in whole.forecasts(own):
                with self.batch.reading():
                    said = whole.entry(parts, question, self.batch)
                    self.batch.forecast(key, who, said, parts[0].read("at", self._moment))


def _repeated(first: Fields, second: Fields) -> str:
    if first.place == second.place:
        return f"{second.place}: `{second['option'][:80]}` is given two shares. Keep one."
    return (
        f"{second.place}: `{first['question'][:200]}` also stands at {first.place}. "
        "Keep one or, if they are two questions, give each its own wording or deadline."
    )


def _reopened(timeline: list[tuple[ImportedBet, str, When | None]]) -> ImportedBet | None:
    """The first row with no outcome that comes after the question was settled, as far as the rows show."""
    settled = [(question, when) for question, _, when in timeline if question.outcome]
    if not settled:
        return None
    ends = [question.resolved_on or question.resolve_by for question, _ in settled]
    last_day = max(filter(None, [*ends, *(_day_of(when) for _, when in settled)]), default=None)
    done: set[str] = set()
    for question, who, when in timeline:
        if question.outcome:
            done.add(who.casefold())
        elif (day := _day_of(when)) and last_day:
            if day > last_day:
                return question
        elif who.casefold() in done and not question.resolve_by:
            return question
    return None


def _day_of(when: When | None) -> dt.date | None:
    return when.date() if isinstance(when, dt.datetime) else when
