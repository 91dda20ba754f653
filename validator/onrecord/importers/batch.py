"""Another tool's questions and forecasts, in one form for all."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeVar

import msgspec
from msgspec import structs

from onrecord.errors import AtFault, setting
from onrecord.importers.dates import When
from onrecord.importers.faults import AbsurdDate, Faults, convert_at
from onrecord.records.bets import LONGEST_TAG, MOST_TAGS, Outcome
from onrecord.records.forecasts import Entry
from onrecord.records.questions import AnyQuestion, Asks, question_for
from onrecord.records.questions.base import Window

T = TypeVar("T")
PRIVATE = f"private questions ({setting('include_private', True)} takes them)"
SPLIT = "cannot be a choice with exactly one answer, so it stays split into yes-or-no bets."
_ONE_EACH = {
    "outcome": "outcomes",
    "answer": "answers",
    "text": "wordings",
    "given": "conditions",
    "resolve_by": "deadlines",
    "resolved_on": "days of resolution",
}


class Identity(NamedTuple):
    """What a bet's id is made from."""

    key: str
    text: str


@dataclass(frozen=True)
class ImportedBet:
    key: str
    """What tells it from every other, in this export and in later ones."""
    text: str
    place: str = field(compare=False)
    asks: Asks | None = None
    given: str = ""
    outcome: Outcome | None = None
    answer: str | None = None
    starts: dt.date | None = None
    closes: dt.date | None = None
    resolve_by: dt.date | None = None
    resolved_on: dt.date | None = None
    cutoff: dt.datetime | None = None
    """When it closed or was settled. A resolution holds only the day, so later forecasts are not taken."""
    tags: tuple[str, ...] = ()
    url: str = ""
    own_id: bool = False
    """The key is an id that the user chose."""
    formerly: Identity | None = None
    """As the first release read it, which a ledger that it was imported into still goes by."""
    twins: tuple[Identity, ...] = ()
    """The same question in its other form: a whole choice, or the bets that one is split into."""

    @property
    def identity(self) -> Identity:
        return Identity(self.key, self.text)

    @property
    def question(self) -> AnyQuestion:
        return question_for(self.asks, Window(self.starts, self.resolve_by))

    def fault(self) -> str | None:
        """Why the rules would refuse its `asks`, if they would."""
        try:
            msgspec.convert(msgspec.to_builtins(self.asks), Asks | None)
        except msgspec.ValidationError as error:
            return f"the question is past a limit ({error})"
        return next((message for _, message in self.question.faults(imported=True)), None)


@dataclass
class Batch:
    origin: str
    questions: dict[str, ImportedBet] = field(default_factory=dict)
    forecasts: defaultdict[tuple[str, str], list[Entry]] = field(default_factory=lambda: defaultdict(list))
    """By the question's key and the forecaster's name."""
    kinds: dict[str, Literal["person", "bot"]] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    caution: str | None = None
    """What the user should agree to before anything is written."""
    faults: Faults = field(default_factory=Faults)
    absurd_dates: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    """By key, why a question may really be two. That stops the import, unless it adds nothing to it."""
    splitting: str = "tell them apart in their wording"
    """How the user can make two questions of one."""
    known_by_wording: bool = False
    former_times: dict[When, When] = field(default_factory=dict)
    """How the first release read each time, where that differs."""
    _spellings: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Surrounds the reading of one row. A fault in it is kept for the end, and the next row is read."""
        with self.faults.noted():
            try:
                yield
            except AbsurdDate as error:
                self.absurd_dates.append(f"{error} That forecast was left out.")

    def date(self, place: str, text: str, convert: Callable[[str], T]) -> T | None:
        """One of a question's dates. The question can do without an absurd one."""
        try:
            return convert_at(place, text, convert)
        except AbsurdDate as error:
            self.absurd_dates.append(f"{error} That date was left out.")
            return None

    def ask(self, question: ImportedBet) -> ImportedBet:
        """Adds what one row says of a question to what the earlier rows said, and gives the whole."""
        known = self.questions.setdefault(question.key, question)
        if known == question:
            return known
        for name, what in _ONE_EACH.items():
            one, other = getattr(known, name), getattr(question, name)
            if one and other and one != other:
                raise AtFault(
                    f"{question.place}: the question `{known.text[:200]}` has two {what}, {str(one)[:200]} "
                    f"and {str(other)[:200]}. Correct one or, if these are two questions, {self.splitting}."
                )
        gaps = {name: value for name, value in vars(question).items() if not getattr(known, name)}
        self.questions[question.key] = replace(known, **gaps)
        return self.questions[question.key]

    def fitting_tags(self, tags: Iterable[str]) -> tuple[str, ...]:
        """As many of a new bet's tags, and as much of each, as the rules allow."""
        whole = list(dict.fromkeys(tags))
        self.left_out[f"tags past a bet's first {MOST_TAGS}"] += len(whole[MOST_TAGS:])
        kept = whole[:MOST_TAGS]
        self.left_out[f"the ends of tags over {LONGEST_TAG} characters"] += sum(
            len(x) > LONGEST_TAG for x in kept
        )
        return tuple(dict.fromkeys(tag[:LONGEST_TAG].strip() for tag in kept))

    def is_late(self, key: str, when: When | None) -> bool:
        cutoff = self.questions[key].cutoff
        return cutoff is not None and isinstance(when, dt.datetime) and when > cutoff

    def forecast(self, key: str, who: str, said: Entry | None, when: When | None) -> None:
        if said is None or not who:
            self.left_out["rows with no probability" if who else "rows with no forecaster"] += 1
        elif self.is_late(key, when):
            self.left_out["forecasts made after their question was closed or settled"] += 1
        else:
            timing = {"at" if isinstance(when, dt.datetime) else "date": when}
            name = self._spellings.setdefault(who.casefold(), who)
            self.forecasts[key, name].append(structs.replace(said, **timing))

    def withdraw(self, key: str, who: str, when: dt.datetime) -> None:
        """Only a forecast that was taken can be withdrawn."""
        if entries := self.forecasts.get((key, self._spellings.get(who.casefold(), who))):
            entries.append(Entry(at=when, withdrawn=True))


def chance(p: float | None) -> Entry | None:
    return None if p is None else Entry(p=p)


def stating(question: AnyQuestion, given: object, notify: Callable[[str], object] = str) -> Entry:
    """Raises ValueError for a value that the question does not take."""
    return Entry(**{question.field: question.understand(given, notify)})
