"""The Python door. `onrecord` offers these names, and docs/python.md describes them."""

from onrecord.engine.findings import Finding, Refused
from onrecord.errors import Stop as Error
from onrecord.library.edit import Edit
from onrecord.library.ledger import Bet, Ledger, init, open, research_claim
from onrecord.operations.importing import Imported
from onrecord.proofs.research import Research
from onrecord.scoring.comparing import Comparison
from onrecord.scoring.figures import Scoreboard

__all__ = [
    "Bet",
    "Comparison",
    "Edit",
    "Error",
    "Finding",
    "Imported",
    "Ledger",
    "Refused",
    "Research",
    "Scoreboard",
    "init",
    "open",
    "research_claim",
]
