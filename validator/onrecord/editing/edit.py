"""An edit is a set of new file contents. The validator's own rules judge it before it is written."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import unified_diff
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Literal

from slugify import slugify

from onrecord.editing import splicing
from onrecord.editing.branch import Branch, current_branch
from onrecord.editing.dumping import block, fields_of
from onrecord.engine.checking import check_change
from onrecord.engine.findings import Finding, errors_in
from onrecord.errors import CannotRun
from onrecord.records.bets import Run
from onrecord.records.change import Change, from_git
from onrecord.records.fields import KeyPath, Record
from onrecord.records.ledger import Ledger
from onrecord.records.parsing import Malformed, decode, parse
from onrecord.records.submission import Submission
from onrecord.records.trees import Memory

RunKind = Literal["authoring", "verification", "import"]
LONGEST_NEW_ID = 60


def slug(text: str, longest: int = LONGEST_NEW_ID) -> str:
    return slugify(text[:500], max_length=longest, word_boundary=True, save_order=True)


class Edit:
    def __init__(self, root: Path, ledger: Ledger, operator: str) -> None:
        self.root, self.ledger, self.operator = root, ledger, operator
        self.model: str | None = None
        self.served_model: str | None = None
        self.contents: dict[str, bytes | None] = {}
        self.before_writing: list[Callable[[], None]] = []
        """Steps outside the ledger, such as keeping a secret, that only an accepted edit may take."""
        self.results: list[str] = []
        """What to print once it is written."""
        self.summary: list[str] = []
        """What to print once it is accepted, written or not."""
        self._runs: dict[str, Run] = {}

    @cached_property
    def branch(self) -> Branch:
        return current_branch(self.root)

    def free_id(self, kind: type[Record], wanted: str) -> str:
        ids = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        return next(id for id in ids if not self.has(kind.path_of(id)))

    def has(self, path: str) -> bool:
        return path in self.contents or self.ledger.exists(path)

    def is_draft(self, record: Record) -> bool:
        return bool(self._so_far and not self._so_far.before.exists(record.path))

    def create(self, record: Record) -> None:
        if self.has(record.path):
            raise CannotRun(f"{record.path} exists already. Choose another id.")
        self.contents[record.path] = block(fields_of(record)).encode()

    def put(self, record: Record, at: KeyPath, value: object) -> None:
        self._store(record.path, splicing.put(self._text(record.path), at, value))

    def append(self, record: Record, at: KeyPath, *items: object) -> None:
        self._store(record.path, splicing.append(self._text(record.path), at, *items))

    def _text(self, path: str) -> str:
        return decode(self.contents.get(path) or self.ledger.tree.read(path) or b"")

    def _store(self, path: str, text: str) -> None:
        try:
            parse(text, {})
        except Malformed as error:
            raise CannotRun(f"{path} could not be edited: {error.cause}. Nothing was written.") from None
        marked = (self.ledger.tree.read(path) or b"").startswith(codecs.BOM_UTF8)
        self.contents[path] = text.encode("utf-8-sig" if marked else "utf-8")

    def run(self, kind: RunKind, job: str, *, any_kind: bool = False) -> str:
        """The id of this operator's run on this branch, which is added if there is none yet."""
        kinds = ("authoring", "verification") if any_kind else (kind,)
        agent = self.model, self.served_model
        for run in (*self._runs.values(), *self._unmerged_runs):
            if run.is_by(self.operator) and run.kind in kinds and (run.model, run.served_model) == agent:
                break
        else:
            id = self.free_id(
                Run, f"{self.ledger.today}-{slug(job, 40)}-{slug(self.operator, 20)}".strip("-")
            )
            run = Run(id, self.ledger.today, kind, self.operator, *agent)
            self.create(run)
        self._runs[run.id] = run
        return run.id

    @cached_property
    def _so_far(self) -> Change | None:
        """What the branch holds before this edit. Its author and timing are for the pull request to judge."""
        if self.branch.base is None:
            return None
        change = from_git(self.root, self.branch.base, None, self.ledger.now)
        return None if change.founds_ledger else change

    @cached_property
    def _unmerged_runs(self) -> list[Run]:
        runs = self._so_far.added(Run) if self._so_far else self.ledger.all(Run)
        oldest = self.ledger.settings.policy.run_age_days if self._so_far else 0
        return [run for run in runs if 0 <= (self.ledger.today - run.date).days <= oldest]

    def judge(self) -> list[Finding]:
        """The step alone, as this operator's; then the branch as it would stand."""
        paths, ledger = frozenset(self.contents), self.ledger
        after = ledger.changed(Memory(self.contents), paths)
        findings = check_change(
            Change(
                ledger,
                after,
                paths,
                ledger,
                Submission(self.operator, ledger.now),
                open_runs=frozenset(self._runs),
            )
        )
        if (branch := self._so_far) and not errors_in(findings):
            everything = branch.paths | paths
            whole = replace(branch, after=branch.before.changed(after, everything), paths=everything)
            if errors := errors_in(check_change(whole)):
                standing = {finding.key for finding in check_change(branch)}
                findings += [finding for finding in errors if finding.key not in standing]
        return findings

    def diff(self) -> Iterator[str]:
        for path, content in self.contents.items():
            old = self.ledger.tree.read(path)
            lines = ((each or b"").decode("utf-8-sig", "replace").splitlines() for each in (old, content))
            names = (path if each is not None else "/dev/null" for each in (old, content))
            yield from unified_diff(next(lines), next(lines), next(names), next(names), lineterm="")
