"""A receipt is a payload with its hash and, beside them, whatever dates it."""

import json
from collections.abc import Callable
from typing import Any

from onrecord.errors import CannotRun, did_you_mean
from onrecord.proofs.declarations import HOMES, Declaration, declarations_of
from onrecord.proofs.seals import canonical, sha256
from onrecord.records import layout
from onrecord.records.fields import Data
from onrecord.records.ledger import Ledger

LARGEST_RECEIPT = 8 * 2**20
_UNPREFIXED = ("prediction", "round", "forecast", "source")


class NotAReceipt(Exception):
    pass


def unstamped(payload: Data) -> Data:
    return {"payload": payload, "sha256": sha256(canonical(payload))}


def _receipt(declaration: Declaration, timestamp_of: Callable[[str], Data | None]) -> Data:
    """A reveal carries the receipt of its seal too, since it is the seal's date that matters."""
    parts = {"payload": declaration.payload, "sha256": declaration.sha256}
    if timestamp := timestamp_of(declaration.sha256):
        parts["timestamp"] = timestamp
    if declaration.sealed and "timestamp" in (sealed := _receipt(declaration.sealed, timestamp_of)):
        parts["sealed"] = sealed
    return parts


def written(declaration: Declaration, timestamp_of: Callable[[str], Data | None]) -> str:
    """JSON, with the payload in canonical form on the second line, for `sed` and `sha256sum`."""
    members = [f'"payload": {declaration.text}']
    for name, value in _receipt(declaration, timestamp_of).items():
        if name != "payload":
            members.append(
                f'"{name}": {json.dumps(value, indent=1) if name == "timestamp" else canonical(value)}'
            )
    return "{\n" + ",\n".join(members) + "\n}\n"


def decode(content: bytes) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> Data:
        if len(members := dict(pairs)) != len(pairs):
            raise ValueError("a key is written twice")
        return members

    if len(content) > LARGEST_RECEIPT:
        raise CannotRun(f"A receipt is at most {LARGEST_RECEIPT // 2**20} MiB, and this file is larger.")
    try:
        return json.loads(content, object_pairs_hook=unique)
    except (ValueError, RecursionError) as error:
        raise NotAReceipt(f"it is not JSON with one reading ({error})") from None


def declarations_about(ledger: Ledger, kind: str, id: str) -> list[Declaration]:
    known = kind in HOMES and layout.identify(HOMES[kind].path_of(id))
    record = ledger.get(HOMES[kind], id) if known else None
    return (
        [each for each in declarations_of(record, ledger) if each.payload["kind"] == kind] if record else []
    )


def find(ledger: Ledger, name: str, number: int | None = None) -> Declaration:
    """The latest declaration that `ID` or `KIND:ID` names."""
    kind, _, id = name.rpartition(":")
    for each in [kind] if kind else _UNPREFIXED:
        if found := [
            x for x in declarations_about(ledger, each, id) if number in (None, x.payload["number"])
        ]:
            return found[-1]
    ids = [known for each in _UNPREFIXED for known in ledger.ids(HOMES[each]) if known != id]
    raise CannotRun(
        f"This ledger has no receipt for `{name}`.{did_you_mean(id, ids, 3)} "
        "Name a bet, resolution:BET, round:ROUND or BET/FORECASTER."
    )
