"""Runs MkDocs on the pages, and puts the site in place."""

import datetime as dt
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import yaml

from onrecord.engine.audit import audit
from onrecord.engine.checking import Progress
from onrecord.errors import AtFault, CannotRun
from onrecord.proofs.checkpoints import Chain
from onrecord.publishing import editions, prose
from onrecord.publishing.assembly import Provenance, Site, assemble
from onrecord.publishing.background import in_background
from onrecord.publishing.rendering import SITE, as_html, day
from onrecord.publishing.scratch import Scratch
from onrecord.records.change import WATCHED
from onrecord.records.git import Repository
from onrecord.records.ledger import Ledger
from onrecord.records.settings import SETTINGS_PATH
from onrecord.records.trees import Folder
from onrecord.records.working import WorkingFolder, is_litter

MANIFEST = ".onrecord-built"
INPUTS = (*WATCHED, prose.FOLDER, editions.FOLDER)
_UNUSED = ("assets/javascripts", "assets/images")


def origin(repository: Repository) -> tuple[str | None, bool]:
    """The commit that holds the ledger, if one does, and whether the folder has moved on from it."""
    if repository.ask("cat-file", "-e", f"HEAD:./{SETTINGS_PATH}") is None:
        return None, True
    status = repository.run("status", "--porcelain", "-z", "--untracked-files=all", "--", *INPUTS)
    lines = status.split("\0")[:-1]
    only_litter = all(line.startswith("??") and is_litter(line) for line in lines)
    return repository.commit("HEAD"), not only_litter


def _provenance(root: Path, now: dt.datetime) -> Provenance:
    repository = Repository(root)
    commit, uncommitted = origin(repository)
    if not commit or not repository.has_full_history():
        return Provenance(commit, uncommitted, audit=None)
    return Provenance(commit, uncommitted, audit(repository, Chain(Ledger(WorkingFolder(root), now))))


def render(root: Path, ledger: Ledger, progress: Progress, repository: str | None) -> Site:
    """The audit runs on another core meanwhile."""
    with in_background(partial(_provenance, root, ledger.now)) as provenance:
        return assemble(Chain(ledger), provenance, progress, repository)


def project(site: Site) -> dict[str, bytes]:
    """All that MkDocs, or Zensical, needs."""
    ledger, made = site.ledger, site.provenance
    source = f"commit {made.commit}" if made.commit else "a folder with no commit"
    if made.commit and made.uncommitted:
        source += ", with uncommitted changes"
    listed = [path.removesuffix("index.md") for path in site.files if path.endswith("index.md")]
    config = yaml.safe_load((SITE / "mkdocs.yml").read_bytes()) | {
        "site_name": ledger.settings.name,
        "extra": {
            "title": str(as_html(ledger.settings.title)),
            "colophon": f"Built with onrecord from {source}. Statuses are as of {day(ledger.today)}.",
            "sections": [{"address": key, "name": str(as_html(name))} for key, name in site.sections.items()],
            "addresses": [ledger.settings.address(each) for each in listed] if ledger.settings.url else [],
        },
    }
    if ledger.settings.url:
        config["site_url"] = ledger.settings.url
    theme = {path: (SITE / path).read_bytes() for path in Folder(SITE).files("theme")}
    files = {f"pages/{path}": content for path, content in site.files.items()}
    return {"mkdocs.yml": yaml.dump(config, Dumper=yaml.CSafeDumper).encode(), **theme, **files}


def write_files(folder: Path, files: Mapping[str, bytes]) -> Path:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def _write_site(folder: Path, site: Site, sources: bool, scratch: Scratch) -> Path:
    """The finished site or, for `sources`, the project from which any builder can make it."""
    write_files(folder, project(site))
    if sources:
        write_files(folder / "pages", site.downloads())
        return folder
    command = [sys.executable, "-P", "-m", "mkdocs", "build", "--strict"]
    mkdocs = partial(subprocess.run, command, cwd=folder, capture_output=True, text=True)
    with in_background(mkdocs, scratch.hold) as finished:
        files = site.downloads()  # on this core, while MkDocs takes another
        done = finished()
    if done.returncode:
        causes = re.findall(r"(?m)^(?:WARNING|ERROR) *- *(.+)", done.stderr) or done.stderr.splitlines()[-1:]
        raise AtFault(f"MkDocs could not build the site. {' '.join(causes)}")
    out = write_files(folder / "out", files)
    for unused in _UNUSED:
        shutil.rmtree(out / unused)
    (out / "sitemap.xml.gz").unlink()  # it carries the day of the build
    if not site.ledger.settings.url:
        (out / "404.html").unlink()  # it links from the host's top, so it needs the site's address
    return out


def _contents(folder: Path) -> set[str]:
    found = set()
    for top, folders, files in os.walk(folder):
        below = Path(top).relative_to(folder)
        found |= {(below / name).as_posix() for name in folders + files}
    return found


def require_replaceable(out: Path) -> None:
    """Only a folder that holds nothing but what a build put there."""
    manifest = out / MANIFEST
    made = {MANIFEST, *manifest.read_text(encoding="utf-8").splitlines()} if manifest.is_file() else set()
    if strangers := sorted(_contents(out) - made):
        raise CannotRun(
            f"{out} holds {strangers[0]}, which no build made, so it is left alone. Choose another folder."
        )


def publish(site: Site, out: Path, scratch: Scratch, sources: bool = False) -> None:
    """The old folder stays until the new one is whole. The scratch folder is on the same file system."""
    with tempfile.TemporaryDirectory(dir=scratch.folder) as work:
        new = _write_site(Path(work, "new"), site, sources, scratch)
        (new / MANIFEST).write_text("\n".join(sorted(_contents(new))), encoding="utf-8")
        require_replaceable(out)  # again, since a build can take minutes
        if out.exists():
            out.rename(Path(work, "old"))
        new.rename(out)
