"""All that a ledger has ever said, as the payloads that receipts hold and checkpoints stamp.

An honest change only adds declarations, so one that was stamped and can no longer be derived is a rewrite.
Stored receipts depend on every key here: a payload may never change for a record that has not. So a field
at its default is left out, and a field that is added to the format changes no stored hash.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import msgspec
from msgspec import Struct

from onrecord.proofs.seals import canonical, sealed_statement, sha256
from onrecord.records.bets import Prediction, Run, Source
from onrecord.records.fields import Data, Record
from onrecord.records.forecasts import Entry, Forecaster, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.roles import Role, defaults_of, fields_with, roles_of
from onrecord.records.rounds import Round
from onrecord.records.settings import Settings

# The first release chose its payloads by hand. These tables hold where it differs from what the roles give,
# and a new field is in none of them.
_EVEN_IF_ABSENT: dict[type, tuple[str, ...]] = {
    Prediction: ("criteria", "excludes", "resolve_by", "evidence_kinds", "priority"),
    Round: ("dial",),
    Entry: ("at", "date", "p", "note", "served_model", "seal"),
    Forecaster: ("operator",),
}
_LEFT_OUT: dict[type, tuple[str, ...]] = {
    Prediction: ("thesis", "url"),
    Round: ("run", "locked", "vote_url", "result"),
    Entry: ("run", "locked"),
    Forecaster: ("kind", "model", "run"),
    Settings: ("format", "name", "epoch", "timezone", "authorities"),
}
_KIND_OF_ITEM = {
    "amendments": "amendment",
    "leads": "lead",
    "grades": "grade",
    "deprecated": "deprecation",
    "acknowledged": "acknowledgement",
}


@cache
def _stamped(kind: type[Struct], *roles: Role) -> list[str]:
    return [name for name in fields_with(kind, *roles) if name not in _LEFT_OUT.get(kind, ())]


HOMES: dict[str, type[Record]] = {
    **dict.fromkeys(("prediction", "resolution", "thesis"), Prediction),
    "round": Round,
    "forecast": Forecasts,
    "source": Source,
    **dict.fromkeys(("settings", "season"), Settings),
    **{
        _KIND_OF_ITEM.get(name, name): home
        for home in (Prediction, Round, Source, Settings, Run, Forecaster)
        for name in _stamped(home, Role.APPEND_ONLY, Role.ONCE)
    },
}
"""The kind of record that makes each kind of declaration."""


@dataclass(frozen=True)
class Declaration:
    payload: Data
    path: str
    sealed: "Declaration | None" = None
    """For a reveal, what was said before it."""

    @cached_property
    def text(self) -> str:
        """The payload in the form that is hashed."""
        return canonical(self.payload)

    @cached_property
    def sha256(self) -> str:
        return sha256(self.text)


def all_declarations(ledger: Ledger) -> Iterator[Declaration]:
    for kind in dict.fromkeys(HOMES.values()):
        for record in [ledger.settings] if kind is Settings else ledger.all(kind):
            yield from declarations_of(record, ledger)


def declarations_of(record: Record, ledger: Ledger) -> Iterator[Declaration]:
    """Within each kind, oldest first."""
    speaker = _Speaker(record, ledger)
    match record:
        case Prediction():
            yield from _of_bet(record, ledger, speaker)
        case Round():
            yield from _of_round(record, speaker)
        case Forecasts():
            yield from _of_forecasts(record, ledger, speaker)
        case Source():
            yield speaker.says("source", 1, {"source": _named_terms(record)}, record.run)
        case Settings():
            yield from _of_settings(record, speaker)
    yield from _of_additions(record, speaker)


@dataclass(frozen=True)
class _Speaker:
    record: Record
    ledger: Ledger

    def says(
        self,
        kind: str,
        number: int,
        body: Data,
        run_id: str | None = None,
        sealed: Declaration | None = None,
    ) -> Declaration:
        settings = self.ledger.settings
        payload = {**body, "ledger": settings.name, "kind": kind, "id": self.record.id, "number": number}
        if run := self.ledger.run(run_id):
            payload["by"] = _named_terms(run)
        return Declaration(payload, self.record.path, sealed)


def _plain(value: object) -> Any:
    if type(value) is str:
        return value
    if isinstance(value, dt.datetime):
        value = value.astimezone(dt.UTC)
    return msgspec.json.decode(msgspec.json.encode(value))


def _terms(part: Struct) -> Data:
    """The fixed and amendable fields."""
    kind, terms = type(part), {}
    defaults, always = defaults_of(kind), _EVEN_IF_ABSENT.get(kind, ())
    for name in _stamped(kind, Role.FIXED, Role.AMENDABLE):
        value = getattr(part, name)
        if name not in defaults or name in always or value != defaults[name]:
            terms[name] = _plain(value)
    return terms


def _named_terms(record: Record | None) -> Data | None:
    return {"id": record.id, **_terms(record)} if record else None


def _of_additions(record: Record, speaker: _Speaker) -> Iterator[Declaration]:
    """Each item of an append-only field, and each field that has been filled in."""
    for name in _stamped(type(record), Role.APPEND_ONLY, Role.ONCE):
        items = getattr(record, name)
        if roles_of(type(record))[name] is Role.ONCE:
            items = [] if items is None else [items]
        for number, item in enumerate(items, start=1):
            body = _plain(item) if name in _KIND_OF_ITEM else {name: _plain(item)}
            yield speaker.says(_KIND_OF_ITEM.get(name, name), number, body, getattr(item, "run", None))


def _of_bet(bet: Prediction, ledger: Ledger, speaker: _Speaker) -> Iterator[Declaration]:
    window = {"starts": _plain(ledger.starts(bet)), "timezone": ledger.settings.timezone}
    wordings = theses = 0
    terms: Data = {}
    for version, amendment in zip(bet.versions(), (None, *bet.amendments), strict=True):
        run = amendment.run if amendment else bet.run
        if amendment is None or amendment.sharpens:
            wordings += 1
            terms = _terms(version) | window
            yield speaker.says("prediction", wordings, terms, run)
        if version.thesis and (amendment is None or "thesis" in amendment.was.values):
            theses += 1
            yield speaker.says("thesis", theses, {"thesis": version.thesis}, run)
    for number, (_, resolution) in enumerate(bet.resolutions(), start=1):
        sources = [_named_terms(ledger.get(Source, id)) for id in resolution.evidence]
        body = {**_plain(resolution), "terms": terms, "sources": sources}
        yield speaker.says("resolution", number, body, resolution.run)


def _of_round(round: Round, speaker: _Speaker) -> Iterator[Declaration]:
    body = _terms(round)
    sealed = speaker.says("round", 1, body, round.run)
    yield sealed
    if round.result:
        yield speaker.says("round", 1, {**body, "result": _plain(round.result)}, round.run, sealed=sealed)


def _of_forecasts(file: Forecasts, ledger: Ledger, speaker: _Speaker) -> Iterator[Declaration]:
    who, bet = ledger.get(Forecaster, file.forecaster), ledger.get(Prediction, file.prediction)
    owner: Data = {"prediction": file.prediction, "forecaster": file.forecaster}
    owner |= _terms(who) if who else {"operator": None}
    for number, entry in enumerate(file.forecasts, start=1):
        body = owner | _terms(entry)
        sealed = speaker.says("forecast", number, body, entry.run)
        yield sealed
        if entry.reveal and bet:
            statement = sealed_statement(ledger.settings.name, bet, file.forecaster, entry)
            reveal = {**_plain(entry.reveal), "statement": statement}
            yield speaker.says("forecast", number, {**body, "reveal": reveal}, entry.run, sealed=sealed)


def _of_settings(settings: Settings, speaker: _Speaker) -> Iterator[Declaration]:
    if terms := _terms(settings):
        yield speaker.says("settings", 1, terms)
    for number, season in enumerate(settings.all_seasons, start=1):
        figures = _plain(msgspec.structs.asdict(season))
        yield speaker.says("season", number, {"season": figures.pop("id"), **figures})
