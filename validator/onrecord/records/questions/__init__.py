"""The kinds of question. A new kind is one more file, and its two names here."""

from typing import Any, get_args

from onrecord.records.questions.base import Question, Terms, Window
from onrecord.records.questions.choice import AsksChoice, Choice
from onrecord.records.questions.day import AsksDate, Day
from onrecord.records.questions.number import AsksNumber, Number
from onrecord.records.questions.yes_or_no import YesOrNo

AnyQuestion = Question[Any, Any]
Asks = AsksChoice | AsksNumber | AsksDate
KINDS: tuple[type[AnyQuestion], ...] = (Choice, Number, Day)
"""The kinds that a bet names in `asks`, in the same order."""

YES_OR_NO = YesOrNo(None, Window(None, None))
VALUE_FIELDS = tuple(dict.fromkeys([YesOrNo.field, *(kind.field for kind in KINDS)]))
_BY_TERMS = dict(zip(get_args(Asks), KINDS, strict=True))


def question_for(asks: Terms | None, window: Window) -> AnyQuestion:
    return _BY_TERMS[type(asks)](asks, window) if asks else YES_OR_NO


def read_asks(text: str) -> Any:
    """A bet's `asks` as it is typed in one field: `Red; Green; Neither`, `0 to 10 %`, or `date`."""
    text = " ".join(text.replace("\n", ";").split())
    if text.lower() in ("yes or no", "yes/no", "yes-or-no"):
        return None
    # A choice is tried last, since nearly any text can be split into options.
    for kind in reversed(KINDS):
        if terms := kind.read_terms(text):
            return terms
    examples = "options such as `Red; Green; Neither`, a range such as `0 to 10 %`, or the word `date`"
    raise ValueError(f"`{text[:80]}` is not a kind of answer; write {examples}")
