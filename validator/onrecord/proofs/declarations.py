"""All that a ledger has ever said, as the payloads that receipts hold and checkpoints stamp.

An honest change only adds statements, so one that was stamped and can no longer be derived is a rewrite.
Stored receipts depend on every key here: a payload may never change for a record that has not.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from onrecord.proofs.seals import canonical, sealed_statement, sha256
from onrecord.records.bets import Prediction, Source
from onrecord.records.fields import Data, Record
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.rounds import Round
from onrecord.records.settings import Settings

HOMES: dict[str, type[Record]] = {
    **dict.fromkeys(("prediction", "resolution", "thesis", "amendment", "deprecation", "lead"), Prediction),
    "round": Round,
    "forecast": Forecasts,
    "source": Source,
    "season": Settings,
    "acknowledgement": Settings,
}
"""The kind of record that makes each kind of statement."""


@dataclass(frozen=True)
class Declaration:
    payload: Data
    path: str
    due: dt.datetime | None = None
    """The latest time at which the rules let it be submitted."""
    sealed: "Declaration | None" = None
    """For a reveal, what was said before it."""

    @cached_property
    def sha256(self) -> str:
        return sha256(canonical(self.payload))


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
            yield speaker.says("source", 1, {"source": _plain(record)}, record.run)
        case Settings():
            for number, season in enumerate(record.all_seasons, start=1):
                figures = _pick(season, "starts", "min_votes", "tolerance", "settle_days")
                yield speaker.says("season", number, {"season": season.id, **figures})
            for number, each in enumerate(record.acknowledged, start=1):
                yield speaker.says("acknowledgement", number, _plain(each))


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
        due: dt.datetime | None = None,
        sealed: Declaration | None = None,
    ) -> Declaration:
        settings = self.ledger.settings
        payload = {**body, "ledger": settings.name, "kind": kind, "id": self.record.id, "number": number}
        if run := self.ledger.run(run_id):
            payload["by"] = _plain(run)
            if not due and not sealed and run.kind != "import":
                due = self.ledger.end_of(run.date) + dt.timedelta(
                    days=min(settings.policy.run_age_days, 36_500)
                )
        return Declaration(payload, self.record.path, due, sealed)


def _plain(value: object) -> Any:
    """Fields left at their default are left out, so a field added to the format changes no payload."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _pick(part: object, *names: str) -> Data:
    values = ((name, getattr(part, name)) for name in names)
    return {name: _plain(x.astimezone(dt.UTC) if isinstance(x, dt.datetime) else x) for name, x in values}


def _of_bet(bet: Prediction, ledger: Ledger, speaker: _Speaker) -> Iterator[Declaration]:
    fixed = {"starts": _plain(ledger.starts(bet)), "timezone": ledger.settings.timezone}
    wordings = theses = 0
    terms: Data = {}
    for version, amendment in zip(bet.versions(), (None, *bet.amendments), strict=True):
        run = amendment.run if amendment else bet.run
        if amendment is None or amendment.sharpens:
            names = ("statement", "criteria", "excludes", "resolve_by", "evidence_kinds", "priority", "run")
            terms = _pick(version, *names) | fixed
            yield speaker.says("prediction", wordings := wordings + 1, terms, run)
        if version.thesis and (amendment is None or "thesis" in amendment.was.values):
            yield speaker.says("thesis", theses := theses + 1, {"thesis": version.thesis}, run)
    for number, each in enumerate(bet.amendments, start=1):
        yield speaker.says("amendment", number, _plain(each), each.run)
    for number, lead in enumerate(bet.leads, start=1):
        yield speaker.says("lead", number, _plain(lead), lead.run)
    for number, (_, resolution) in enumerate(bet.resolutions(), start=1):
        sources = [_plain(ledger.get(Source, id)) for id in resolution.evidence]
        yield speaker.says(
            "resolution", number, {**_plain(resolution), "terms": terms, "sources": sources}, resolution.run
        )
    if bet.deprecated:
        yield speaker.says("deprecation", 1, _plain(bet.deprecated), bet.deprecated.run)


def _of_round(round: Round, speaker: _Speaker) -> Iterator[Declaration]:
    body = _pick(round, "question", "option_a", "option_b", "dial", "opens", "closes", "seal")
    yield (sealed := speaker.says("round", 1, body, round.run, round.opens))
    if round.result:
        yield speaker.says("round", 1, {**body, "result": _plain(round.result)}, round.run, sealed=sealed)


def _of_forecasts(file: Forecasts, ledger: Ledger, speaker: _Speaker) -> Iterator[Declaration]:
    who, bet = ledger.get(Forecaster, file.forecaster), ledger.get(Prediction, file.prediction)
    owner = {
        "prediction": file.prediction,
        "forecaster": file.forecaster,
        "operator": who.operator if who else None,
    }
    grace = dt.timedelta(hours=ledger.settings.policy.grace_hours)
    for number, entry in enumerate(file.forecasts, start=1):
        body = owner | _pick(entry, "at", "date", "p", "note", "served_model", "seal")
        due = entry.at + grace if entry.at and not entry.run else None
        yield (sealed := speaker.says("forecast", number, body, entry.run, due))
        if entry.reveal and bet:
            statement = sealed_statement(ledger.settings.name, bet, file.forecaster, entry)
            reveal = {**_plain(entry.reveal), "statement": statement}
            yield speaker.says("forecast", number, {**body, "reveal": reveal}, entry.run, sealed=sealed)
