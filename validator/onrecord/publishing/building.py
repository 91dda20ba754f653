"""Makes the whole site, and puts it in place."""

import os
import tempfile
from functools import partial
from pathlib import Path

from onrecord.engine.checking import Progress
from onrecord.errors import CannotRun
from onrecord.publishing import groundwork, theming
from onrecord.publishing.assembly import Site, assemble
from onrecord.publishing.background import in_background
from onrecord.publishing.pages import bets
from onrecord.publishing.pages.press import Press
from onrecord.publishing.rendering import day
from onrecord.publishing.scratch import Scratch, write_files

MANIFEST = ".onrecord-built"


def render(root: Path, press: Press, progress: Progress, with_bets: bool = True) -> Site:
    """The audit runs, and the downloads are made, on another core meanwhile."""
    with in_background(partial(groundwork.of_folder, root, press.chain, press.scores)) as await_groundwork:
        for bet in progress(press.bets if with_bets else []):
            bets.page(press, bet)
        return assemble(press, await_groundwork)


def _frame(site: Site) -> theming.Frame:
    made = site.provenance
    source = f"commit {made.commit}" if made.commit else "a folder with no commit"
    if made.commit and made.uncommitted:
        source += ", with uncommitted changes"
    colophon = f"Built with onrecord from {source}. Statuses are as of {day(site.ledger.today)}."
    return theming.Frame(site.ledger.settings, site.sections, colophon, list(site.pages))


def _sources(site: Site) -> dict[str, bytes]:
    """The project from which MkDocs, or Zensical, makes the whole site."""
    files = {f"pages/{path}": content for path, content in site.files.items()}
    return theming.project(_frame(site), site.pages.values()) | files


def _write_site(folder: Path, site: Site, scratch: Scratch) -> None:
    with theming.rendered(_frame(site), scratch) as await_theme:
        write_files(folder, site.files.items())  # on this core, while MkDocs takes another
        theme = await_theme()
    write_files(folder, theme.files.items())
    write_files(folder, ((f"{page.address}index.html", theme.around(page)) for page in site.pages.values()))


def _contents(folder: Path) -> set[str]:
    found: set[str] = set()
    for top, folders, files in os.walk(folder):
        below = f"{top}/".removeprefix(f"{folder}").replace(os.sep, "/")[
            1:
        ]  # pathlib would cost more than the walk
        found.update(below + name for name in folders + files)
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
        new = Path(work, "new")
        if sources:
            write_files(new, _sources(site).items())
        else:
            _write_site(new, site, scratch)
        (new / MANIFEST).write_text("\n".join(sorted(_contents(new))), encoding="utf-8")
        require_replaceable(out)  # again, since a build can take minutes
        if out.exists():
            out.rename(Path(work, "old"))
        new.rename(out)
