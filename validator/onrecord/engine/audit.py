"""Replays main's first-parent history through the rules that judge a pull request.

Anyone can set a commit's date and author, so the replay uses neither.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC

import msgspec

from onrecord.engine.checking import Progress, apply, check_change, excused
from onrecord.engine.findings import Finding, Found, errors_in, placed
from onrecord.errors import AtFault, CannotRun
from onrecord.proofs import receipts
from onrecord.proofs.checkpoints import Chain, Checkpoint
from onrecord.proofs.declarations import all_declarations
from onrecord.proofs.seals import sha256
from onrecord.proofs.verifying import Receipt, Verdict, verify
from onrecord.records.change import WATCHED, Change
from onrecord.records.git import Blobs, Commit, Entries, Repository
from onrecord.records.layout import CHECKPOINTS
from onrecord.records.ledger import Ledger
from onrecord.records.problems import Problem
from onrecord.records.settings import SETTINGS_PATH, Excused
from onrecord.records.trees import is_in
from onrecord.records.wording import printable
from onrecord.rules.checkpoints import BAD_CHECKPOINT, REWRITTEN, STAMPED_GONE, STAMPED_LATE


@dataclass(frozen=True)
class Audit:
    commits: int
    checkpoints: int
    findings: list[Finding]


def audit(
    repository: Repository,
    chain: Chain,
    since: str | None = None,
    kept: Mapping[str, bytes] | None = None,
    progress: Progress = iter,
) -> Audit:
    """The chain's ledger is today's: it gives the clock, and the acknowledgements."""
    ledger = chain.ledger
    commits, findings = _replay(repository, ledger, since, progress)
    findings += placed(_check_stamps(chain), ledger.tree)
    findings = [excused(finding, ledger) for finding in findings]
    for name, content in (kept or {}).items():
        findings += placed(_check_kept(chain, name, content), ledger.tree)
    return Audit(commits, len(chain.stored), findings)


def excuses_for(
    commit: str, repository: Repository, ledger: Ledger, progress: Progress
) -> tuple[Excused, ...]:
    """What a commit broke, and the stamped records that went missing by it."""
    errors = errors_in(audit(repository, Chain(ledger), progress=progress).findings)
    own = [each for each in errors if each.commit == commit]
    # A resolution's declaration holds its sources and runs, so it goes missing when one of those changes.
    gone = [each for each in errors if own and each.rule == STAMPED_GONE.name]
    return tuple(dict.fromkeys(Excused(each.rule, printable(each.path)) for each in own + gone))


def _replay(
    repository: Repository, ledger: Ledger, since: str | None, progress: Progress
) -> tuple[int, list[Finding]]:
    repository.require_history()
    head = repository.commit("HEAD")
    known: Entries = {}
    span = head
    if since:
        start = repository.commit(since)
        if repository.ask("merge-base", start, head) != start:
            raise AtFault(
                f"{since} is not in the history of HEAD. If it once was, the history was rewritten."
            )
        span = f"{start}..{head}"
    history = dict(repository.history(span))
    if since and history:
        for folder in WATCHED:
            known |= repository.listing(f"{next(iter(history))}^1", folder)
    tree = Blobs(repository, known)
    past = Ledger(tree, ledger.now)
    merges, findings = repository.merges(span), []
    for commit in progress(list(history)):
        found = list(_step(past, tree, history[commit]))
        first, *others = merges.get(commit, [commit])
        for side in others:
            found += _dropped(repository, commit, first, side, past)
        findings += [replace(finding, commit=commit) for finding in found]
    return len(history), findings


def _dropped(repository: Repository, merge: str, first: str, side: str, past: Ledger) -> list[Finding]:
    """A push with no force can make the old main a merge's second parent, and so leave it out of the line."""
    lost = {path: entry for path, entry in repository.diff(side, merge).items() if is_in("data", path)}
    if lost and (fork := repository.ask("merge-base", first, side)):
        own = repository.diff(fork, side)
        lost = {path: entry for path, entry in lost.items() if path in own}
    before = Ledger(Commit(repository, side), past.now) if lost and past.exists(SETTINGS_PATH) else None
    if before is None:
        return []
    change = Change(before, before.changed(Blobs(repository, lost), lost), frozenset(lost), before)
    found = (each for each in apply(change, SETTINGS_PATH) if each[0].name in ("deleted", "frozen"))
    return placed(found, change.after.tree)


def _step(past: Ledger, tree: Blobs, changed: Entries) -> Iterator[Finding]:
    entries = {path: entry for path, entry in changed.items() if any(is_in(x, path) for x in WATCHED)}
    after = past.changed(Blobs(tree.repository, entries), entries)
    if entries and (past.exists(SETTINGS_PATH) or after.exists(SETTINGS_PATH)):
        yield from errors_in(check_change(Change(past, after, frozenset(entries), past)))
    # The last readable state of a record stays, or breaking a file would launder the edit that mends it.
    sound = {
        path: entry
        for path, entry in entries.items()
        if not is_in("data", path) or after.reading(path).record or not (entry[0] or path == SETTINGS_PATH)
    }
    tree.apply(sound)
    past.forget(sound)


def _check_stamps(chain: Chain) -> Iterator[Found]:
    yield from ((BAD_CHECKPOINT, path, Problem(fault)) for path, fault in chain.faults.items())
    said = {each.sha256: each for each in all_declarations(chain.ledger)} if chain.sound else {}
    for hash, (checkpoint, index) in chain.first_stamped.items():
        if not (declaration := said.get(hash)):
            message = f"checkpoint {checkpoint.number} stamped a part of this record that is gone or altered"
            yield STAMPED_GONE, checkpoint.leaves[index][65:], Problem(message)
        elif declaration.due and checkpoint.time > declaration.due:
            stamped, due = (f"{x.astimezone(UTC):%Y-%m-%d %H:%M}" for x in (checkpoint.time, declaration.due))
            times = f"{stamped} UTC, and was due by {due}"
            yield (
                STAMPED_LATE,
                declaration.path,
                Problem(f"this {declaration.payload['kind']} was first stamped at {times}"),
            )


def _check_kept(chain: Chain, name: str, content: bytes) -> Iterator[Found]:
    try:
        kept_hash = msgspec.json.decode(content, type=Checkpoint).sha256
    except (msgspec.MsgspecError, ValueError, RecursionError):
        if verify(content, None, ())[0] is Verdict.TAMPERED:
            raise CannotRun(f"{name} is neither a checkpoint nor an intact receipt.") from None
        receipt = msgspec.convert(receipts.decode(content), Receipt)
        if (
            verify(content, chain.ledger, ())[0] is Verdict.TAMPERED
            or receipt.payload["ledger"] != chain.ledger.settings.name
        ):
            what = f"{receipt.payload['kind']} {receipt.payload['id']}"
            yield REWRITTEN, SETTINGS_PATH, Problem(f"the ledger no longer holds the {what} as {name} has it")
        if not receipt.timestamp:
            return
        kept_hash = sha256(receipt.timestamp.checkpoint)
    if kept_hash not in {each.sha256 for each in chain.sound}:
        yield (
            REWRITTEN,
            CHECKPOINTS,
            Problem(f"the checkpoint {kept_hash}, kept in {name}, is not in the chain"),
        )
