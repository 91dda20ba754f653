"""Adding, sealing and revealing forecasts."""

from dataclasses import dataclass
from typing import Literal

import msgspec
from msgspec import structs

from onrecord.editing.edit import Edit
from onrecord.editing.naming import slug
from onrecord.editing.vault import Vault
from onrecord.errors import BadRequest, CannotRun, sentence
from onrecord.proofs.seals import forecast_preimage, new_salt, sha256
from onrecord.records.bets import Prediction
from onrecord.records.fields import Data
from onrecord.records.forecasts import Entry, Forecaster, Forecasts, Reveal
from onrecord.records.identity import same_login


@dataclass(frozen=True)
class Persona:
    """Which forecaster speaks. By default it is the operator's own, which is created on first use."""

    id: str | None = None
    name: str | None = None
    bot: bool = False
    model: str | None = None
    """By default the desk's."""


@dataclass(frozen=True)
class Forecast:
    bet: str
    value: object
    """Text as it is typed, or a probability, the options' shares, the quantiles or the dates."""
    note: str | None = None
    persona: Persona = Persona()
    vault: Vault | None = None
    """With one, the entry is sealed."""
    served_model: str | None = None


@dataclass(frozen=True)
class Made:
    bet: str
    forecaster: str
    entry: Entry


def forecast(edit: Edit, request: Forecast) -> Made:
    bet, who = edit.ledger.need(Prediction, request.bet), forecaster_for(edit, request.persona)
    question = edit.ledger.question(bet)
    try:
        # The rules cannot see inside a seal, and one that hid a bad value could never be opened.
        stated = {question.field: question.understand(request.value, edit.desk.notify)}
    except ValueError as error:
        raise BadRequest(f"This is no forecast on {bet.id}: {sentence(error)}") from None
    served = request.served_model or edit.desk.served_model
    entry = Entry(at=edit.ledger.now, note=request.note or None, served_model=served, via=edit.desk.via)
    if request.vault:
        return _add(edit, bet, who, _sealed(edit, request.vault, bet, who, entry, stated))
    return _add(edit, bet, who, structs.replace(entry, **stated))


@dataclass(frozen=True)
class Withdraw:
    bet: str
    note: str | None = None
    persona: Persona = Persona()


def withdraw(edit: Edit, request: Withdraw) -> Made:
    bet, who = edit.ledger.need(Prediction, request.bet), forecaster_for(edit, request.persona)
    file = edit.ledger.get(Forecasts, f"{bet.id}/{who.id}")
    if not file or edit.ledger.latest(file).withdrawn:
        raise BadRequest(f"{who.id} has no standing forecast on {bet.id}, so there is none to withdraw.")
    edit.desk.notify("It stops earning and losing points. Your last forecast still counts in your accuracy.")
    entry = Entry(at=edit.ledger.now, withdrawn=True, note=request.note or None, via=edit.desk.via)
    return _add(edit, bet, who, entry)


def _add(edit: Edit, bet: Prediction, who: Forecaster, entry: Entry) -> Made:
    file = Forecasts(f"{bet.id}/{who.id}", (entry,))
    if edit.ledger.exists(file.path):
        edit.append(edit.ledger.need(Forecasts, file.id), ("forecasts",), entry)
    else:
        edit.create(file)
    return Made(bet.id, who.id, entry)


def forecaster_for(edit: Edit, persona: Persona) -> Forecaster:
    operator, model = edit.desk.operator, persona.model or edit.desk.model
    kind: Literal["person", "agent", "bot"] = "agent" if model else "bot" if persona.bot else "person"
    if persona.id:
        found = edit.ledger.get(Forecaster, persona.id)
    else:
        own = (x for x in edit.ledger.all(Forecaster) if same_login(x.operator, operator))
        found = next((x for x in own if not x.is_imported and (x.kind, x.model) == (kind, model)), None)
    if found:
        return found
    stem = slug(model.rpartition("/")[2] if model else operator) or kind
    who = Forecaster(
        persona.id or edit.free_id(Forecaster, stem), persona.name or model or operator, kind, operator, model
    )
    edit.create(who)
    return who


def _sealed(edit: Edit, vault: Vault, bet: Prediction, who: Forecaster, entry: Entry, stated: Data) -> Entry:
    if vault.folder.resolve().is_relative_to(edit.desk.root.resolve()):
        raise CannotRun(f"A commit could pick up {vault.folder}. Set ONRECORD_SECRETS to a folder elsewhere.")
    try:
        reveal = msgspec.convert({**stated, "salt": new_salt(), "note": entry.note}, Reveal)
    except msgspec.ValidationError as error:
        raise BadRequest(f"This forecast cannot be sealed: {error}.") from None
    seal = sha256(forecast_preimage(edit.ledger.settings.name, bet.id, bet.statement, who.id, reveal))
    path = Forecasts.path_of(f"{bet.id}/{who.id}")
    locked = vault.key.lock(path, msgspec.to_builtins(reveal)) if vault.key else None
    edit.secrets[seal] = reveal
    edit.before_writing.append(lambda: vault.keep(seal, reveal))
    return structs.replace(entry, note=None, seal=seal, locked=locked)


@dataclass(frozen=True)
class RevealSeals:
    vault: Vault
    bet: str | None = None
    """By default every bet that no longer takes forecasts."""


@dataclass(frozen=True)
class Revealed:
    """Each is BET/FORECASTER."""

    opened: list[str]
    lost: list[str]


def reveal(edit: Edit, request: RevealSeals) -> Revealed:
    ledger, result = edit.ledger, Revealed([], [])
    files = (
        ledger.forecasts_on(ledger.need(Prediction, request.bet)) if request.bet else ledger.all(Forecasts)
    )
    for file in files:
        who, bet = ledger.get(Forecaster, file.forecaster), ledger.get(Prediction, file.prediction)
        if not who or not bet or not same_login(who.operator, edit.desk.operator):
            continue
        if not request.bet and ledger.takes_forecasts(bet):
            continue
        for index, entry in enumerate(file.forecasts):
            if not entry.is_shut:
                continue
            if secret := edit.secrets.get(entry.seal or "") or request.vault.find(file, entry):
                edit.put(file, ("forecasts", index, "reveal"), secret)
            (result.opened if secret else result.lost).append(file.id)
    if result.lost:
        lost = ", ".join(result.lost)
        message = (
            f"{request.vault.folder} has nothing to open {lost}. Until it does, each is scored as wrong."
        )
        if not result.opened:
            raise CannotRun(message)
        edit.desk.notify(message)
    return result
