"""What a maintainer writes into the settings: the key, an authority, an acknowledgement."""

from dataclasses import dataclass

from onrecord.editing.edit import Edit
from onrecord.engine.audit import excuses_for
from onrecord.errors import BadRequest, setting
from onrecord.proofs.keys import LedgerKey
from onrecord.records.git import Repository
from onrecord.records.settings import Acknowledgement, Authority


@dataclass(frozen=True)
class NewKey:
    replace: bool = False


def new_key(edit: Edit, request: NewKey) -> LedgerKey:
    """Publishes the public half. The secret one is stored nowhere, so the caller must keep it."""
    if edit.ledger.settings.public_key and not request.replace:
        raise BadRequest(
            f"This ledger has a key. {setting('replace', True)} makes a new one, "
            "which opens nothing that the old one locked."
        )
    key = LedgerKey.generate()
    edit.put(edit.ledger.settings, ("public_key",), key.public_text)
    return key


def pin_authority(edit: Edit, request: Authority) -> Authority:
    edit.append(edit.ledger.settings, ("authorities",), request)
    return request


@dataclass(frozen=True)
class Acknowledge:
    commit: str
    reason: str


def acknowledge(edit: Edit, request: Acknowledge) -> Acknowledgement:
    desk, repository = edit.desk, Repository(edit.desk.root)
    commit = repository.commit(request.commit)
    if not (excuses := excuses_for(commit, repository, edit.ledger, desk.progress)):
        raise BadRequest(f"`onrecord audit` finds nothing to acknowledge in {commit}.")
    acknowledgement = Acknowledgement(commit, edit.ledger.today, desk.operator, request.reason, excuses)
    edit.append(edit.ledger.settings, ("acknowledged",), acknowledgement)
    return acknowledgement
