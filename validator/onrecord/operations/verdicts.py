"""What a resolution and a grade both say: an outcome, and the answer if there is one."""

import datetime as dt
from contextlib import suppress
from typing import Any, NamedTuple

from onrecord.errors import BadRequest, sentence, setting
from onrecord.records.bets import Outcome, Prediction
from onrecord.records.fields import OUTCOMES
from onrecord.records.ledger import Ledger

_SYNONYMS = {"yes": "confirmed", "no": "refuted"}


class Said(NamedTuple):
    outcome: Outcome
    answer: str | None = None


def settled(ledger: Ledger, bet: Prediction, outcome: Outcome | None, answer: object) -> Said:
    """An answer implies its outcome. It may be text as it is typed, a number or a day."""
    question = ledger.question(bet)
    if answer is None:
        if outcome is None or (outcome == "answered" and bet.asks):
            wanted = setting("answer" if bet.asks else "outcome")
            raise BadRequest(f"{bet.id} asks for {question.description}. Give {wanted}.")
        return Said(outcome)
    if outcome not in (None, "answered"):
        raise BadRequest(f"A bet that is {outcome} has no answer. Leave out one of the two.")
    try:
        text = str(answer.date() if isinstance(answer, dt.datetime) else answer)
        return Said("answered", question.read_answer(text))
    except ValueError as error:
        raise BadRequest(f"This is no answer to {bet.id}: {sentence(error)}") from None


def outcomes_for(ledger: Ledger, bet: Prediction) -> list[str]:
    """Those that can be typed as a word, which leaves out `answered`."""
    own = [each for each in ledger.question(bet).outcomes if each != "answered"]
    return [*own, *(["annulled"] if bet.given else []), "ambiguous", "withdrawn"]


def read(ledger: Ledger, bet: Prediction, text: str) -> Said:
    """One field, or one prompt, that takes an outcome or an answer. Raises ValueError."""
    word: Any = text.strip().lower().rstrip(".")
    if bet.asks and word not in OUTCOMES:
        with suppress(ValueError):
            return Said("answered", ledger.question(bet).read_answer(text.strip().removesuffix(".")))
        return Said("answered", ledger.question(bet).read_answer(text))
    word = _SYNONYMS.get(word, word)
    if word not in (words := outcomes_for(ledger, bet)):
        answer = "an answer, or " if bet.asks else ""
        raise ValueError(f"`{text[:80]}` is not {answer}one of {', '.join(words)}")
    return Said(word)
