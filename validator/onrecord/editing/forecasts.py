"""Adding, sealing and revealing forecasts."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import structs

from onrecord.editing.edit import Edit, slug
from onrecord.errors import CannotRun
from onrecord.proofs.keys import LedgerKey
from onrecord.proofs.seals import forecast_preimage, new_salt, sha256
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecaster, Forecasts, Reveal
from onrecord.records.identity import same_login

Kind = Literal["person", "agent", "bot"]


@dataclass(frozen=True)
class Vault:
    """What opens a sealed forecast: a file outside the ledger and, given the ledger's key, `locked` too."""

    folder: Path
    key: LedgerKey | None

    def keep(self, seal: str, reveal: Reveal) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(self.folder / f"{seal}.json", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.write(msgspec.json.encode(reveal))

    def find(self, file: Forecasts, entry: Entry) -> Reveal | None:
        path = self.folder / f"{entry.seal}.json"
        if path.exists():
            try:
                return msgspec.json.decode(path.read_bytes(), type=Reveal)
            except (msgspec.MsgspecError, ValueError):
                raise CannotRun(f"{path} is damaged. Restore it from a backup, or move it away.") from None
        return (
            msgspec.convert(self.key.unlock(file.path, entry.locked), Reveal)
            if self.key and entry.locked
            else None
        )


def forecaster_for(edit: Edit, id: str | None, name: str | None, kind: Kind, model: str | None) -> Forecaster:
    """The one named, or this operator's of that kind and model. It is created on first use."""
    if id:
        found = edit.ledger.get(Forecaster, id)
    else:
        own = (x for x in edit.ledger.all(Forecaster) if not x.run and same_login(x.operator, edit.operator))
        found = next((who for who in own if (who.kind, who.model) == (kind, model)), None)
    if found:
        return found
    id = id or edit.free_id(Forecaster, slug(model.rpartition("/")[2] if model else edit.operator) or kind)
    who = Forecaster(id, name or model or edit.operator, kind, edit.operator, model)
    edit.create(who)
    return who


def add(edit: Edit, bet: Prediction, who: Forecaster, entry: Entry, vault: Vault | None) -> Entry:
    """With a vault, the entry is sealed."""
    file = Forecasts(f"{bet.id}/{who.id}", ())
    if vault and entry.p is not None:
        if vault.folder.resolve().is_relative_to(edit.root.resolve()):
            raise CannotRun(
                f"A commit could pick up {vault.folder}. Set ONRECORD_SECRETS to a folder elsewhere."
            )
        reveal = Reveal(entry.p, new_salt(), entry.note)
        seal = sha256(forecast_preimage(edit.ledger.settings.name, bet.id, bet.statement, who.id, reveal))
        locked = vault.key.lock(file.path, msgspec.to_builtins(reveal)) if vault.key else None
        entry = structs.replace(entry, p=None, note=None, seal=seal, locked=locked)
        edit.before_writing.append(lambda: vault.keep(seal, reveal))
    if edit.has(file.path):
        edit.append(edit.ledger.need(Forecasts, file.id), ("forecasts",), entry)
    else:
        edit.create(Forecasts(file.id, (entry,)))
    return entry


def reveal_due(edit: Edit, vault: Vault, only: Prediction | None) -> list[str]:
    """Opens this operator's seals on one bet, or on all that are no longer open. Returns those it cannot."""
    ledger, lost = edit.ledger, []
    for file in ledger.forecasts_on(only) if only else ledger.all(Forecasts):
        who, bet = ledger.get(Forecaster, file.forecaster), ledger.get(Prediction, file.prediction)
        if not (
            who and bet and same_login(who.operator, edit.operator) and (only or ledger.status(bet) != "open")
        ):
            continue
        for index, entry in enumerate(file.forecasts):
            if entry.known_p is not None:
                continue
            if reveal := vault.find(file, entry):
                edit.put(file, ("forecasts", index, "reveal"), reveal)
            else:
                lost.append(file.id)
    return lost
