"""build, serve and edition."""

import threading
import time
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from onrecord.cli.options import (
    MOMENT,
    NOW_HELP,
    Now,
    clock,
    ledger_root,
    now_option,
    out_option,
    readable_ledger,
    sound_ledger,
)
from onrecord.cli.output import progress, say, tell
from onrecord.editing import writer
from onrecord.engine.findings import errors_in
from onrecord.errors import CannotRun, Stop
from onrecord.publishing import building, editions
from onrecord.records.git import Repository
from onrecord.records.trees import Folder
from onrecord.records.wording import plural

POLL_SECONDS = 0.5


def _build(out: Path, now: Now, sources: bool = False, show_faults: bool = False) -> int:
    """Returns the number of pages."""
    building.require_replaceable(out)
    ledger = readable_ledger(now) if show_faults else sound_ledger(now)
    site = building.render(ledger_root(), ledger, progress)
    made = site.provenance
    if show_faults and (made.uncommitted or not made.audit):
        raise CannotRun(
            "--show-faults shows what the audit finds, so it needs a full clone with all committed."
        )
    building.replace(out, lambda folder: building.write_site(folder, site, sources))
    if made.audit and (violations := errors_in(made.audit.findings)):
        tell(f"The site shows {plural(len(violations), 'violation')} that `onrecord audit` found.")
    return site.page_count


@click.command()
@out_option("build/site")
@click.option("--sources", is_flag=True, help="Write the MkDocs project instead, for another builder.")
@click.option(
    "--show-faults", is_flag=True, help="Build a ledger that breaks the rules, and show the violations."
)
@now_option
def build(out: Path, sources: bool, show_faults: bool, now: Now) -> None:
    """Write the site."""
    say(f"Wrote {plural(_build(out, now, sources, show_faults), 'page')} to {out}")


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


def _state(root: Path) -> dict[str, tuple[int, int]]:
    state = {}
    for path in (path for folder in building.INPUTS for path in Folder(root).files(folder)):
        with suppress(FileNotFoundError):  # an editor's swap file may be gone already
            status = (root / path).lstat()
            state[path] = status.st_mtime_ns, status.st_size
    return state


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="By default 8000; 0 takes any free one."
)
@click.option("--now", type=MOMENT, help=NOW_HELP)
def serve(port: int, now: Now | None) -> None:
    """Preview the site on this machine, and rebuild it when a record changes."""
    root = ledger_root()
    with TemporaryDirectory() as scratch, suppress(KeyboardInterrupt):
        out, built = Path(scratch, "site"), _state(root)
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Quiet, directory=str(out)))
        _build(out, now or clock())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        say(f"Serving at http://127.0.0.1:{server.server_port}/ until Ctrl-C")
        while True:
            time.sleep(POLL_SECONDS)
            if built != (built := _state(root)):
                try:
                    tell(f"Rebuilt {plural(_build(out, now or clock()), 'page')}.")
                except Stop as error:
                    tell(f"error: {error} The last good site is still served.")


@click.command()
@now_option
def edition(now: Now) -> None:
    """Freeze a citable snapshot of every record, and print its citation."""
    root = ledger_root()
    with writer.locked(root):
        commit, uncommitted = building.origin(Repository(root))
        made, files = editions.freeze(sound_ledger(now), None if uncommitted else commit)
        writer.write(root, files)
    tell(
        f"Wrote editions/{made.file}. Commit editions/ to publish it."
        if files
        else "No record has changed since:"
    )
    say(made.citation)
