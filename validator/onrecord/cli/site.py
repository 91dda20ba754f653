"""build and serve."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import gettempdir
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
from onrecord.engine.findings import errors_in
from onrecord.environment import repository_page
from onrecord.errors import CannotRun, Stop
from onrecord.publishing import building
from onrecord.publishing.assembly import Site
from onrecord.publishing.scratch import scratch_in
from onrecord.records.wording import plural
from onrecord.records.working import WorkingFolder

POLL_SECONDS = 0.5


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """So that all is cleared away before the command exits, and not a moment after."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _render(now: Now, show_faults: bool = False) -> Site:
    ledger = readable_ledger(now) if show_faults else sound_ledger(now)
    site = building.render(ledger_root(), ledger, progress, repository_page(ledger))
    audit = site.provenance.audit
    if show_faults and (site.provenance.uncommitted or not audit):
        raise CannotRun(
            "--show-faults shows what the audit finds, so it needs a full clone with all committed."
        )
    if audit and (violations := errors_in(audit.findings)):
        tell(f"The site shows {plural(len(violations), 'violation')} that `onrecord audit` found.")
    return site


@click.command()
@out_option("build/site")
@click.option("--sources", is_flag=True, help="Write the MkDocs project instead, for another builder.")
@click.option(
    "--show-faults", is_flag=True, help="Build a ledger that breaks the rules, and show the violations."
)
@now_option
def build(out: Path, sources: bool, show_faults: bool, now: Now) -> None:
    """Write the site."""
    folder = out.resolve()
    building.require_replaceable(folder)
    with _sigterm_as_ctrl_c():
        site = _render(now, show_faults)
        with scratch_in(folder.parent) as scratch:
            building.publish(site, folder, scratch, sources)
    say(f"Wrote {plural(site.page_count, 'page')} to {out}")


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


def _state(root: Path) -> dict[str, tuple[int, int]]:
    state = {}
    for folder in building.INPUTS:
        with suppress(FileNotFoundError):  # it is changing, so the next look will differ
            for path in WorkingFolder(root).files(folder):
                status = (root / path).lstat()
                state[path] = status.st_mtime_ns, status.st_size
    return state


def _changes(root: Path, seen: dict[str, tuple[int, int]]) -> Iterator[None]:
    while True:
        time.sleep(POLL_SECONDS)
        state = _state(root)
        if state != seen:
            seen = state
            yield


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="By default 8000; 0 takes any free one."
)
@click.option("--now", type=MOMENT, help=NOW_HELP)
def serve(port: int, now: Now | None) -> None:
    """Preview the site on this machine, and rebuild it when a record changes."""
    root = ledger_root()
    with suppress(KeyboardInterrupt), _sigterm_as_ctrl_c(), scratch_in(Path(gettempdir())) as scratch:
        out = scratch.folder / "site"
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Quiet, directory=str(out)))
        changes = _changes(root, _state(root))
        building.publish(_render(now or clock()), out, scratch)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        say(f"Serving at http://127.0.0.1:{server.server_port}/ until Ctrl-C")
        for _ in changes:
            try:
                site = _render(now or clock())
                building.publish(site, out, scratch)
            except (Stop, OSError) as error:
                tell(f"error: {error} The last good site is still served.")
            else:
                tell(f"Rebuilt {plural(site.page_count, 'page')}.")
