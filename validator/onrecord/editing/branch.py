"""Where the work in hand would merge."""

from dataclasses import dataclass
from pathlib import Path

from onrecord.errors import CannotRun
from onrecord.records.git import Repository

TRUNKS = ("main", "master")
OPERATOR_SETTING = "onrecord.operator"


@dataclass(frozen=True)
class Branch:
    name: str | None
    base: str | None
    """None where there is no history to judge against."""

    @property
    def is_trunk(self) -> bool:
        return self.base in (None, "HEAD")


def current_branch(root: Path) -> Branch:
    repository = Repository(root)
    name = repository.ask("branch", "--show-current") or None
    if not repository.find("HEAD") or not repository.has_full_history():
        return Branch(name, None)
    default = repository.ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD")
    trunks = [default.removeprefix("origin/")] if default else TRUNKS
    if name in trunks:
        return Branch(name, "HEAD")
    refs = (f"{remote}{trunk}" for trunk in trunks for remote in ("upstream/", "origin/", ""))
    ahead = {
        ref: count for ref in refs if (count := repository.ask("rev-list", "--count", f"{ref}..HEAD", "--"))
    }
    return Branch(name, min(ahead, key=lambda ref: int(ahead[ref]), default="HEAD"))


def configured_operator(root: Path) -> str | None:
    return Repository(root).ask("config", "--get", OPERATOR_SETTING)


def staged_change(root: Path, base: str | None) -> tuple[str | None, str | None]:
    """The base, and a commit that holds what is staged. Before the first commit there is neither."""
    repository = Repository(root)
    if not (base := base or current_branch(root).base):
        return None, None
    if repository.run("ls-files", "--unmerged"):
        raise CannotRun("The merge still has conflicts. Resolve them, and stage the files with `git add`.")
    return base, repository.commit_tree(repository.run("write-tree"), repository.next_parents(), "Staged")
