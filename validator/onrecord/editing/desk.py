"""What a door knows before any job starts: which ledger, who is at work, and what time it is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from onrecord.engine.checking import Progress
from onrecord.records.ledger import Ledger
from onrecord.records.submission import Now, Submission, Way
from onrecord.records.trees import Tree
from onrecord.records.working import WorkingFolder


@dataclass(frozen=True)
class Desk:
    root: Path
    operator: str
    clock: Callable[[], Now]
    """Read once the lock is held, so that entries are dated in the order in which they are written."""
    model: str | None = None
    served_model: str | None = None
    way: Way = "command"
    via: str | None = None
    """The issue that asks for the work."""
    against: Tree | None = None
    """For a trial alone: what to build on, in place of the folder."""
    dry_run: bool = False
    notify: Callable[[str], object] = str
    """Takes what the user should hear while a job is under way."""
    progress: Progress = iter

    def submission(self) -> Submission:
        return Submission(self.operator, self.clock(), self.way, self.via)

    def read(self) -> Ledger:
        """The ledger as it stands, with no lock: for asking questions before an edit begins."""
        return Ledger(WorkingFolder(self.root), self.clock()).require_known_format()
