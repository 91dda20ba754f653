"""The slow parts of a site that need no template. A second process does them, so this imports little."""

from dataclasses import dataclass
from pathlib import Path

from onrecord.engine.audit import Audit, audit
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.declarations import all_declarations
from onrecord.publishing.downloads import downloads
from onrecord.records.change import KEPT
from onrecord.records.git import Repository
from onrecord.records.layout import PAGES
from onrecord.records.settings import SETTINGS_PATH
from onrecord.records.working import is_litter
from onrecord.scoring.figures import Scoreboard

INPUTS = (*KEPT, PAGES)
"""The folders that a site is made from."""


@dataclass(frozen=True)
class Provenance:
    commit: str | None
    uncommitted: bool
    audit: Audit | None


@dataclass(frozen=True)
class Groundwork:
    provenance: Provenance
    downloads: dict[str, bytes]
    declared: dict[str, str]
    """The file that makes each declaration, by its hash."""


def of_ledger(chain: Chain, scores: Scoreboard, provenance: Provenance) -> Groundwork:
    said = list(all_declarations(chain.ledger))
    return Groundwork(provenance, downloads(chain, scores, said), {each.sha256: each.path for each in said})


def of_folder(root: Path, chain: Chain, scores: Scoreboard) -> Groundwork:
    return of_ledger(chain, scores, _provenance(root, chain))


def origin(repository: Repository) -> tuple[str | None, bool]:
    """The commit that holds the ledger, if one does, and whether the folder has moved on from it."""
    if repository.ask("cat-file", "-e", f"HEAD:./{SETTINGS_PATH}") is None:
        return None, True
    status = repository.run("status", "--porcelain", "-z", "--untracked-files=all", "--", *INPUTS)
    lines = status.split("\0")[:-1]
    only_litter = all(line.startswith("??") and is_litter(line) for line in lines)
    return repository.commit("HEAD"), not only_litter


def _provenance(root: Path, chain: Chain) -> Provenance:
    repository = Repository(root)
    commit, uncommitted = origin(repository)
    if not commit or not repository.has_full_history():
        return Provenance(commit, uncommitted, audit=None)
    return Provenance(commit, uncommitted, audit(repository, chain))
