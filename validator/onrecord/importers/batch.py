"""Another tool's questions and forecasts, in one form for all."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from onrecord.errors import AtFault, setting
from onrecord.records.bets import Outcome
from onrecord.records.forecasts import Entry

PRIVATE = f"private questions ({setting('include_private', True)} takes them)"
_OUTCOMES: dict[Outcome, str] = {
    "confirmed": "1 1.0 1,0 1.00 1,00 100% yes y true t confirmed",
    "refuted": "0 0.0 0,0 0.00 0,00 0% no n false f refuted",
    "ambiguous": "0.5 0,5 .5 0.50 0,50 50% tie tied draw ambiguous annulled annul void cancelled canceled",
    "withdrawn": "withdrawn",
}
_MEANINGS: dict[str, Outcome | None] = {
    word: outcome for outcome, words in _OUTCOMES.items() for word in words.split()
}
_MEANINGS |= dict.fromkeys(("open", "pending", "unresolved"))


def outcome(text: str) -> Outcome | None:
    if text.casefold() not in _MEANINGS:
        raise ValueError(f"`{text[:80]}` is not an outcome: yes, no, ambiguous, or empty while it is open")
    return _MEANINGS[text.casefold()]


@dataclass(frozen=True)
class ImportedBet:
    key: str
    """What tells it from every other, in this export and in later ones."""
    text: str
    outcome: Outcome | None = None
    starts: dt.date | None = None
    resolve_by: dt.date | None = None
    resolved_on: dt.date | None = None
    tags: tuple[str, ...] = ()
    url: str = ""
    own_id: bool = False
    """The key is an id that the user chose."""


@dataclass
class Batch:
    origin: str
    questions: dict[str, ImportedBet] = field(default_factory=dict)
    forecasts: defaultdict[tuple[str, str], list[Entry]] = field(default_factory=lambda: defaultdict(list))
    kinds: dict[str, Literal["person", "bot"]] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    _spellings: dict[str, str] = field(default_factory=dict)

    def ask(self, question: ImportedBet, place: str) -> None:
        known = self.questions.setdefault(question.key, question)
        if known == question:
            return
        for name, what in (
            ("outcome", "outcomes"),
            ("text", "wordings"),
            ("resolve_by", "deadlines"),
            ("resolved_on", "days of resolution"),
        ):
            one, other = getattr(known, name), getattr(question, name)
            if one and other and one != other:
                raise AtFault(
                    f"{place}: the question `{known.text[:200]}` has two {what}, {one} and {other}. "
                    "Correct one or, if these are two questions, give them ids, such as with "
                    f"{setting('columns', 'id={question}/{date}')}."
                )
        gaps = {name: value for name, value in vars(question).items() if not getattr(known, name)}
        self.questions[question.key] = replace(known, **gaps)

    def forecast(self, key: str, who: str, p: float | None, when: dt.datetime | dt.date | None) -> None:
        if p is None or not who:
            self.left_out["rows with no probability" if who else "rows with no forecaster"] += 1
        else:
            timed = isinstance(when, dt.datetime)
            self.forecasts[key, self._spellings.setdefault(who.casefold(), who)].append(
                Entry(at=when if isinstance(when, dt.datetime) else None, date=None if timed else when, p=p)
            )
