"""Replays main's first-parent history through the rules that judge a pull request.

Anyone can set a commit's date and author, so the replay uses neither.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec

from onrecord.engine.checking import Progress, apply, check_change, excused
from onrecord.engine.findings import Finding, Found, errors_in, placed
from onrecord.engine.stamps import check_stamps
from onrecord.errors import AtFault, CannotRun
from onrecord.proofs import receipts
from onrecord.proofs.checkpoints import Chain, Checkpoint
from onrecord.proofs.seals import sha256
from onrecord.proofs.verifying import Receipt, Verdict, verify
from onrecord.records.bets import Prediction
from onrecord.records.change import KEPT, Change
from onrecord.records.git import Blobs, Commit, Entries, Repository, has_blob
from onrecord.records.layout import CHECKPOINTS
from onrecord.records.ledger import Ledger
from onrecord.records.moves import Home, home_at, homes
from onrecord.records.problems import Problem
from onrecord.records.settings import SETTINGS_PATH, Excused
from onrecord.records.trees import is_in
from onrecord.records.wording import printable
from onrecord.rules.checkpoints import REWRITTEN, STAMPED_GONE


class Relabelling(NamedTuple):
    """A commit that changed a bet's title, tags or horizon. History cannot say who submitted it."""

    commit: str
    fields: list[str]


@dataclass(frozen=True)
class Audit:
    commits: int
    checkpoints: int
    findings: list[Finding]
    relabellings: dict[str, list[Relabelling]]
    """By the bet's id."""


def audit(
    repository: Repository,
    chain: Chain,
    since: str | None = None,
    kept: Mapping[str, bytes] | None = None,
    progress: Progress = iter,
) -> Audit:
    """The chain's ledger is today's: it gives the clock, and the acknowledgements."""
    ledger = chain.ledger
    repository.require_history()
    lineage = homes(repository, repository.commit("HEAD"))
    commits, findings, relabellings = _replay(lineage, ledger, since, progress)
    findings += placed(check_stamps(chain, lineage, progress), ledger.tree)
    findings = [excused(finding, ledger) for finding in findings]
    for name, content in (kept or {}).items():
        findings += placed(_check_kept(chain, name, content), ledger.tree)
    return Audit(commits, len(chain.stored), findings, relabellings)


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
    lineage: list[Home], ledger: Ledger, since: str | None, progress: Progress
) -> tuple[int, list[Finding], dict[str, list[Relabelling]]]:
    steps = _steps(lineage, since)
    tree = Blobs(
        lineage[-1].repository, _state_at(lineage, f"{steps[0].commit}^1") if since and steps else {}
    )
    past, findings, relabellings = Ledger(tree, ledger.now), [], defaultdict(list)
    for repository, commit, entries, parents in progress(steps):
        change = _as_change(past, repository, entries, ledger, progress)
        found = (
            errors_in(check_change(change, progress, warnings=False))
            if change.paths and _holds_ledger(change)
            else []
        )
        for old, bet in change.edited(Prediction):
            if fields := bet.labels_changed_from(old):
                relabellings[bet.id].append(Relabelling(commit, fields))
        _advance(past, tree, change, entries)
        for side in parents[1:]:
            found += _dropped(repository, commit, parents[0], side, past)
        findings += [replace(finding, commit=commit) for finding in found]
    return len(steps), findings, dict(relabellings)


class _Step(NamedTuple):
    repository: Repository
    commit: str
    entries: Entries
    parents: list[str]
    """Given only for a merge."""


def _steps(lineage: list[Home], since: str | None) -> list[_Step]:
    repository, _, head = lineage[-1]
    left_out = []
    if since:
        left_out = [start := repository.commit(since)]
        if repository.ask("merge-base", start, head) != start:
            raise AtFault(
                f"{since} is not in the history of HEAD. If it once was, the history was rewritten."
            )
    steps = []
    for repository, after, until in lineage:
        span = [until, *(f"^{commit}" for commit in (*left_out, after) if commit)]
        merges = repository.merges(*span)
        for number, (commit, entries) in enumerate(repository.history(*span)):
            if number == 0 and after and repository.commit(f"{commit}^1") == after:
                # The move itself: whatever did not come along is deleted.
                gone = dict.fromkeys(_state_at(lineage, after), (0, ""))
                entries = gone | _state_at(lineage, commit)
            kept = {path: entry for path, entry in entries.items() if path.partition("/")[0] in KEPT}
            steps.append(_Step(repository, commit, kept, merges.get(commit, [])))
    return steps


def _state_at(lineage: list[Home], commit: str) -> Entries:
    repository = home_at(lineage, commit)
    return {path: entry for folder in KEPT for path, entry in repository.listing(commit, folder).items()}


def _as_change(
    past: Ledger, repository: Repository, entries: Entries, today: Ledger, progress: Progress
) -> Change:
    written = Ledger(Blobs(repository, entries), past.now)
    # Most files are today as a commit left them, and need be neither fetched from git nor parsed twice.
    records = progress([path for path in entries if is_in("data", path)])
    same = (path for path in records if has_blob(today.tree, path, *entries[path]))
    written.remember({path: today.reading(path) for path in same})
    return Change(past, past.changed(written, entries), frozenset(entries), past)


def _holds_ledger(change: Change) -> bool:
    return change.before.exists(SETTINGS_PATH) or change.after.exists(SETTINGS_PATH)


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


def _advance(past: Ledger, tree: Blobs, change: Change, entries: Entries) -> None:
    after = change.after
    # The last readable state of a record stays, or breaking a file would launder the edit that mends it.
    sound = {
        path: entry
        for path, entry in entries.items()
        if not is_in("data", path) or after.reading(path).record or not (entry[0] or path == SETTINGS_PATH)
    }
    readings = {path: after.reading(path) for path in sound if is_in("data", path)}
    tree.apply(sound)
    past.forget(sound)
    past.remember(readings)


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
