"""The Python door. `onrecord` offers these names, and docs/python.md describes them."""

from onrecord.engine.findings import Finding, Refused
from onrecord.errors import Stop as Error
from onrecord.library.edit import Edit
from onrecord.library.ledger import Bet, Ledger, init, open
from onrecord.operations.importing import Imported
from onrecord.scoring.figures import Scoreboard

__all__ = ["Bet", "Edit", "Error", "Finding", "Imported", "Ledger", "Refused", "Scoreboard", "init", "open"]
