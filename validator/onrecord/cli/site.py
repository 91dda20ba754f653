"""build and serve."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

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
from onrecord.cli.serving import PreviewServer
from onrecord.engine.findings import errors_in
from onrecord.environment import repository_page
from onrecord.errors import CannotRun
from onrecord.proofs.checkpoints import Chain
from onrecord.publishing import building
from onrecord.publishing.assembly import Site
from onrecord.publishing.pages.press import Press
from onrecord.publishing.preview import Preview
from onrecord.publishing.scratch import scratch_in
from onrecord.records.wording import plural


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """So that all is cleared away before the command exits, and not a moment after."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _render(now: Now, show_faults: bool) -> Site:
    ledger = readable_ledger(now) if show_faults else sound_ledger(now)
    site = building.render(ledger_root(), Press(Chain(ledger), repository_page(ledger)), progress)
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
    say(f"Wrote {plural(len(site.pages), 'page')} to {out}")


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="By default 8000; 0 takes any free one."
)
@click.option("--now", type=MOMENT, help=NOW_HELP)
def serve(port: int, now: Now | None) -> None:
    """Preview the site on this machine. Each page shows the files as they are when you load it."""
    root = ledger_root()
    with suppress(KeyboardInterrupt), _sigterm_as_ctrl_c(), scratch_in(Path(gettempdir())) as scratch:
        preview = Preview(root, scratch, lambda: now or clock(), repository_page)
        with PreviewServer(port, preview) as server:
            server.run()
