"""A ledger that moves to another folder of its repository is the same ledger, and keeps its history."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from onrecord.records.bets import Prediction, Run
from onrecord.records.git import Commit, Repository
from onrecord.records.reading import read
from onrecord.records.settings import SETTINGS_PATH, Settings
from onrecord.records.trees import Tree

_FIRST_PARENTS = ("--first-parent", "--diff-merges=first-parent", "--no-renames", "--no-show-signature")


class Home(NamedTuple):
    """A folder that has held the ledger, and the stretch of history in which it did."""

    repository: Repository
    after: str | None
    """The last commit of the home before it."""
    until: str


def former_home(repository: Repository, before: str, ledger: Tree, head: str | None) -> Repository | None:
    """Where a ledger that appears after the commit `before` used to be, if it is no new one.

    Two of three signs make it the same: it has the same name, it has a run or a bet of the same id, and the
    other is gone by `head`. So neither renaming it nor leaving a copy behind makes a fresh start."""
    for folder, commit in _ledgers_up_to(repository, before):
        other = repository.elsewhere(folder)
        old = Commit(other, commit)
        is_gone = not (Commit(other, head).files(SETTINGS_PATH) if head else _lies_in(repository, folder))
        shared = any(set(old.files(x.folder)) & set(ledger.files(x.folder)) for x in (Run, Prediction))
        if is_gone + shared + (_name_of(old) == _name_of(ledger)) >= 2:
            return other
    return None


def homes(repository: Repository, head: str) -> list[Home]:
    """Oldest first. The last is the repository's own."""
    found, until = [], head
    while True:
        added = repository.run(
            "log", *_FIRST_PARENTS, "-s", "--format=%H", until, "--", SETTINGS_PATH
        ).split()
        before = repository.find(f"{added[-1]}^1") if added else None
        former = before and former_home(repository, before, Commit(repository, added[-1]), head)
        found.append(Home(repository, before if former else None, until))
        if not former or not before:
            return found[::-1]
        repository, until = former, before


def home_at(lineage: list[Home], commit: str) -> Repository:
    for repository, _, until in lineage[:-1]:
        if repository.ask("merge-base", "--is-ancestor", commit, until) is not None:
            return repository
    return lineage[-1].repository


def _ledgers_up_to(repository: Repository, commit: str) -> Iterator[tuple[str, str]]:
    """Each other folder that has held a ledger, with the last commit that wrote its settings."""
    options = ("-z", "--name-only", "--no-relative", "--diff-filter=d", "--format=%x00%H")
    log = repository.run("log", *_FIRST_PARENTS, *options, commit, "--", f":(top,glob)**/{SETTINGS_PATH}")
    seen, writer = {repository.folder_within()}, commit
    for word in filter(None, (each.lstrip("\n") for each in log.split("\0"))):
        if not word.endswith(SETTINGS_PATH):
            writer = word
        elif (folder := word.removesuffix(SETTINGS_PATH)) not in seen:
            seen.add(folder)
            yield folder, _last_holding(repository, folder, writer, commit)


def _last_holding(repository: Repository, folder: str, since: str, until: str) -> str:
    place = f":(top,literal){folder}{SETTINGS_PATH}"
    options = ("-s", "--diff-filter=D", "--format=%H", "--no-relative")
    deleted = repository.run("log", *_FIRST_PARENTS, *options, f"{since}..{until}", "--", place).split()
    return f"{deleted[-1]}^1" if deleted else until


def _lies_in(repository: Repository, folder: str) -> bool:
    return Path(repository.run("rev-parse", "--show-toplevel"), folder, SETTINGS_PATH).exists()


def _name_of(tree: Tree) -> str | None:
    settings = read(tree, SETTINGS_PATH).record
    return settings.name.lower() if isinstance(settings, Settings) else None
