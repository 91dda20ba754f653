"""A request, as an issue holds it, and the operations that carry it out."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from onrecord.editing.desk import Desk
from onrecord.editing.edit import Edit
from onrecord.errors import AtFault, BadRequest, respelt, sentence
from onrecord.operations import bets, forecasts, grading, resolving, verdicts
from onrecord.operations.sources import DEFAULT_KIND, SEARCH, Cite
from onrecord.records import forms, typed
from onrecord.records.bets import Prediction
from onrecord.records.fields import Id, Slug, Url
from onrecord.records.forms import Form
from onrecord.records.questions import read_asks
from onrecord.records.questions.base import percent
from onrecord.remote.fetching import Forbidden

T = TypeVar("T")
_YES, _NO = ("yes", "y", "true", "x"), ("no", "n", "false")
_FIELD_OF_SETTING = {"correct": "correct", "offline": "unchecked"}


@dataclass(frozen=True)
class Request:
    via: str
    author: str
    opened: dt.datetime
    form: Form
    values: dict[str, str]

    def desk(self, root: Path) -> Desk:
        """The operator is the issue's author, and the time is when the issue was opened."""
        return Desk(root, self.author, lambda: self.opened, way="issue", via=self.via)

    def required(self, id: str, read: Callable[[str], T]) -> T:
        if (value := self.optional(id, read)) is None:
            raise AtFault(f'The field "{self.form.label(id)}" is empty. Fill it in.')
        return value

    def optional(self, id: str, read: Callable[[str], T]) -> T | None:
        try:
            return read(typed.text(self.values[id])) if self.values[id] else None
        except typed.Unclear as error:
            raise AtFault(f'In "{self.form.label(id)}", {error}. Write it as YYYY-MM-DD.') from None
        except ValueError as error:
            raise AtFault(f'In "{self.form.label(id)}", {sentence(error)}') from None


@dataclass(frozen=True)
class Done:
    bet: str
    subject: str
    """Says what was done, and holds no text of the user's."""


def request_in(via: str, author: str, opened: dt.datetime, body: str) -> Request | None:
    """None for an ordinary issue."""
    found = forms.recognise(body)
    return Request(via, author, opened.astimezone(dt.UTC), *found) if found else None


def carry_out(edit: Edit, request: Request, offline: bool) -> Done:
    """Raises AtFault for all that the issue's author can mend."""
    try:
        if request.form is forms.FORECAST:
            return _forecast(edit, request)
        if request.form is forms.RESOLVE:
            return _resolve(edit, request, offline)
        if request.form is forms.GRADE:
            return _grade(edit, request)
        return _new(edit, request)
    except Forbidden:
        raise AtFault("The evidence is at a private address. Give one that anyone can open.") from None
    except (BadRequest, AtFault) as error:
        raise AtFault(respelt(str(error), _as_field)) from None


def _as_field(name: str, value: str) -> str:
    return f'a yes in "{forms.RESOLVE.label(_FIELD_OF_SETTING[name])}"' if name in _FIELD_OF_SETTING else name


def _forecast(edit: Edit, request: Request) -> Done:
    bet, note = edit.ledger.need(Prediction, request.required("bet", _bet_id)), request.optional("note", str)
    if request.required("forecast", str).lower().rstrip(".") in ("withdraw", "withdrawn"):
        forecasts.withdraw(edit, forecasts.Withdraw(bet.id, note))
        return Done(bet.id, f"Withdraw a forecast on {bet.id}")
    value = _value(edit, request, bet)
    forecasts.forecast(edit, forecasts.Forecast(bet.id, value, note))
    return Done(bet.id, f"Forecast on {bet.id}" if bet.asks else f"Forecast {percent(value)} on {bet.id}")


def _value(edit: Edit, request: Request, bet: Prediction) -> Any:
    question = edit.ledger.question(bet)
    return request.optional("forecast", lambda text: question.understand(text, edit.desk.notify))


def _new(edit: Edit, request: Request) -> Done:
    asked = bets.NewBet(
        statement=request.required("statement", str),
        criteria=request.optional("criteria", _items) or (),
        resolve_by=request.required("resolve_by", typed.deadline),
        asks=request.optional("asks", read_asks),
        given=request.optional("given", str),
        closes=request.optional("closes", typed.deadline),
    )
    bet = bets.new(edit, asked)
    edit.require_readable()
    if (value := _value(edit, request, bet)) is not None:
        forecasts.forecast(edit, forecasts.Forecast(bet.id, value))
    return Done(bet.id, f"Bet on {bet.id}")


def _verdict(edit: Edit, request: Request) -> tuple[str, verdicts.Said]:
    bet = edit.ledger.need(Prediction, request.required("bet", _bet_id))
    return bet.id, request.required("outcome", lambda text: verdicts.read(edit.ledger, bet, text))


def _grade(edit: Edit, request: Request) -> Done:
    id, said = _verdict(edit, request)
    note, known_on = request.optional("note", str), request.optional("known_on", typed.day)
    grading.grade(edit, grading.GradeBet(id, said.outcome, said.answer, note, known_on=known_on))
    return Done(id, f"Grade {id} as {said.outcome}")


def _resolve(edit: Edit, request: Request, offline: bool) -> Done:
    id, said = _verdict(edit, request)
    asked = resolving.Resolve(
        bet=id,
        outcome=said.outcome,
        answer=said.answer,
        note=request.required("note", str),
        sources=_cited(request, offline),
        criterion=request.optional("criterion", _ordinal),
        known_on=request.optional("known_on", typed.day),
        correct=bool(request.optional("correct", _yes)),
    )
    resolving.resolve(edit, asked)
    return Done(asked.bet, f"{'Correct' if asked.correct else 'Resolve'} {asked.bet} as {asked.outcome}")


def _cited(request: Request, offline: bool) -> tuple[Cite, ...]:
    kind = request.optional("kind", lambda text: typed.shaped("-".join(text.lower().split()), Slug))
    url, quote = request.optional("url", _address), request.optional("quote", str)
    if kind == SEARCH:
        return (Cite(url or "", quote or "", SEARCH),)
    if not url and not quote:
        return ()
    unchecked = offline or bool(request.optional("unchecked", _yes))
    url, quote = request.required("url", _address), request.required("quote", str)
    return (Cite(url, quote, kind or DEFAULT_KIND, offline=unchecked),)


def _address(text: str) -> str:
    return typed.shaped(text.removeprefix("<").removesuffix(">"), Url)


def _bet_id(text: str) -> str:
    """A phone gives it a capital, and a reader may paste the address of its page."""
    in_address = re.search(r"/predictions/([^/?#.]+)", text)
    return typed.shaped((in_address[1] if in_address else text.strip("`")).lower(), Id)


def _yes(text: str) -> bool:
    if text.lower() not in (*_YES, *_NO):
        raise ValueError(f"`{text[:80]}` is neither yes nor no")
    return text.lower() in _YES


def _ordinal(text: str) -> int:
    if not re.fullmatch("[0-9]{1,5}", text):
        raise ValueError(f"`{text[:80]}` is not a criterion's number, such as 1")
    return int(text)


def _items(text: str) -> tuple[str, ...]:
    lines = (re.sub(r"^([-*•]|[0-9]{1,2}[.)]) +", "", line.strip()) for line in text.split("\n"))
    return tuple(filter(None, lines))
