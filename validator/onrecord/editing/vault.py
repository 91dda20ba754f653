"""What opens a sealed forecast: a file outside the ledger and, given the ledger's key, `locked` too."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from onrecord.errors import CannotRun
from onrecord.records.forecasts import Entry, Forecasts, Reveal

if TYPE_CHECKING:  # a pull request's check loads this module, and installs no cryptography
    from onrecord.proofs.keys import LedgerKey


@dataclass(frozen=True)
class Vault:
    folder: Path
    key: "LedgerKey | None"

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
        if self.key and entry.locked:
            return msgspec.convert(self.key.unlock(file.path, entry.locked), Reveal)
        return None
