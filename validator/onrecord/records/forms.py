"""The issue forms through which anyone takes part. GitHub's copies, the site and `intake` follow these.

An issue's body holds each field's label and not its id, so a label that is released never changes. Nothing in
the body is escaped either. So only a form's last field has several lines, and it runs to the end.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlencode

LONGEST_ADDRESS = 4_000
"""GitHub takes 8,192 bytes, and signing in encodes the address a second time."""
_EMPTY = "_No response_"


@dataclass(frozen=True)
class Field:
    id: str
    label: str
    help: str
    example: str = ""
    required: bool = False


@dataclass(frozen=True)
class Form:
    id: str
    name: str
    about: str
    fields: tuple[Field, ...]

    @property
    def file(self) -> str:
        return f"{self.id}.yml"

    def label(self, id: str) -> str:
        return next(field.label for field in self.fields if field.id == id)

    def page(self, repository: str) -> str:
        return f"{repository.rstrip('/').removesuffix('.git')}/issues/new"

    def address(self, repository: str, values: Mapping[str, str]) -> str:
        """Opens the form with these values in it, but for the longest of them if they do not all fit."""
        kept = {id: value for id, value in values.items() if value}
        subject = next(iter(kept.values()), "")[:80]
        start = {"template": self.file, "title": f"{self.name}: {subject}" if subject else self.name}
        while len(query := urlencode(start | kept, quote_via=quote, errors="replace")) > LONGEST_ADDRESS:
            del kept[max(kept, key=lambda id: len(kept[id]))]
        return f"{self.page(repository)}?{query}"

    def values_in(self, body: str) -> dict[str, str] | None:
        """Each field's text, by its id. None where the body did not come from this form."""
        body = body.replace("\r\n", "\n").lstrip("\ufeff \n")
        headings, position = [], 0
        for field in self.fields:
            heading = re.compile(rf"^### {re.escape(field.label)} *$", re.MULTILINE)
            if found := heading.search(body, position):
                headings.append((field.id, found))
                position = found.end()
        if not headings or headings[0][0] != self.fields[0].id or headings[0][1].start() > 0:
            return None
        values = dict.fromkeys((field.id for field in self.fields), "")
        ends = [found.start() for _, found in headings[1:]] + [len(body)]
        for (id, found), end in zip(headings, ends, strict=True):
            text = body[found.end() : end].strip()
            values[id] = "" if text == _EMPTY else text
        return values


_BET_ID = "The bet's id, as in the address of its page."
_VALUE = "A probability such as 70%, shares such as Red=60% Green=40%, or rising numbers or dates."
_OUTCOME = "Write confirmed or refuted or, if the bet asks for an option, a number or a date, the answer."

FORECAST = Form(
    "forecast",
    "Forecast",
    "Say what you expect of an open bet.",
    (
        Field("bet", "Bet to forecast on", _BET_ID, "ferry", required=True),
        Field("forecast", "Your forecast", f"{_VALUE} Or write withdraw.", "70%", required=True),
        Field("note", "Your reasons", "These are published with the forecast."),
    ),
)
RESOLVE = Form(
    "resolve",
    "Resolve",
    "Say how somebody else's bet came out, or dispute its resolution.",
    (
        Field("bet", "Bet to resolve", _BET_ID, "ferry", required=True),
        Field(
            "outcome",
            "Outcome",
            f"{_OUTCOME} It can also be annulled, ambiguous or withdrawn.",
            "confirmed",
            True,
        ),
        Field("url", "Address of the evidence", "A page that anyone can open.", "https://example.org/notice"),
        Field("quote", "Quote from that page", "Copy the words that settle it, exactly."),
        Field(
            "kind", "Kind of source", "Write search if you looked, and found that it did not happen.", "news"
        ),
        Field("known_on", "Day on which it became public", "Later forecasts will not count.", "2027-12-31"),
        Field("criterion", "Undecidable criterion", "If it is ambiguous: the criterion's number.", "1"),
        Field("correct", "Overturn the present resolution", "Write yes to dispute a bet that is resolved."),
        Field("unchecked", "Leave the quote unchecked", "Write yes if a program cannot find it on the page."),
        Field("note", "How you checked", "Say which case met which criterion.", required=True),
    ),
)
BET = Form(
    "bet",
    "New bet",
    "Put a prediction on record.",
    (
        Field("statement", "What you predict", "One sentence that can turn out false.", required=True),
        Field("resolve_by", "Last day", "The last day on which it can come true.", "2029-12-31", True),
        Field(
            "asks",
            "Kind of answer",
            "Leave it empty for yes or no. Otherwise write options such as Red; Green; Neither, "
            "a range such as 0 to 10 %, or the word date.",
        ),
        Field("given", "Condition", "If this does not happen, the bet is annulled."),
        Field("closes", "Last day for forecasts", "By default it is the bet's last day."),
        Field("forecast", "Your forecast", _VALUE, "70%"),
        Field(
            "criteria",
            "What must hold",
            "One criterion on each line. By default it is the prediction itself.",
        ),
    ),
)
GRADE = Form(
    "grade",
    "Grade",
    "Say how your own bet came out. It is shown as self-graded.",
    (
        Field("bet", "Bet to grade", _BET_ID, "ferry", required=True),
        Field("outcome", "Outcome", f"{_OUTCOME} It can also be annulled or ambiguous.", "refuted", True),
        Field("known_on", "Day on which it became public", "Later forecasts will not count.", "2027-12-31"),
        Field("note", "How you know", "This is published with the grade."),
    ),
)
FORMS = (FORECAST, RESOLVE, BET, GRADE)


def recognise(body: str) -> tuple[Form, dict[str, str]] | None:
    """The form that an issue came from, with its values. None for an ordinary issue."""
    for form in FORMS:
        if (values := form.values_in(body)) is not None:
            return form, values
    return None
