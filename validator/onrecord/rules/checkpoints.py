"""Checkpoints only accumulate. `audit` checks what they say, since that needs cryptography."""

from onrecord.records.change import Change
from onrecord.records.layout import CHECKPOINTS
from onrecord.records.problems import Problem, Problems
from onrecord.records.trees import Unreadable, is_in
from onrecord.rules.registry import Rule, rule

BAD_CHECKPOINT = Rule(
    "bad-checkpoint",
    "Each checkpoint names the one before it, and has a genuine token from a pinned authority.",
    "Restore the checkpoint from git's history.",
)
STAMPED_GONE = Rule(
    "stamped-record-gone",
    "All that a checkpoint stamped can still be read in the ledger.",
    "Restore the record as it was stamped.",
)
STAMPED_LATE = Rule(
    "stamped-late",
    "A record first stamped later than its own dates allow has only the ledger's word for those dates. "
    "A slow review, or an authority that was down, looks the same as back-dating.",
    "Nothing can mend this. Merge promptly, and make a checkpoint on each merge.",
    severity="warning",
)
REWRITTEN = Rule(
    "history-rewritten",
    "A checkpoint or receipt that a reader kept still fits the ledger.",
    "Pull the latest main. If it still does not fit, the history was replaced: publish what you kept.",
)


@rule("checkpoint-changed", fix="Leave checkpoints/ to `onrecord checkpoint`, run by a maintainer.")
def checkpoint_changed(change: Change) -> Problems:
    """Only a maintainer adds a checkpoint, and nobody changes or deletes one."""
    for path in sorted(path for path in change.paths if is_in(CHECKPOINTS, path)):
        try:
            old, new = (ledger.tree.read(path) for ledger in (change.before, change.after))
        except Unreadable as error:
            yield Problem(error.cause, path=path)
            continue
        if old is not None and old.split() != (new or b"").split():
            yield Problem("a merged checkpoint was changed or deleted", path=path)
        elif old is None and change.submitter and not change.target.settings.is_maintainer(change.submitter):
            yield Problem(f"{change.submitter} is not a maintainer on the base", path=path)
