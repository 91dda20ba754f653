"""receipt, verify, checkpoint and authority."""

from contextlib import suppress
from pathlib import Path

import click

from onrecord.cli.options import (
    FILE,
    Now,
    completing,
    format_option,
    ledger_root,
    now_option,
    open_ledger,
    sound_ledger,
)
from onrecord.cli.output import in_actions, say, say_json, tell
from onrecord.cli.sources import allow_private_option
from onrecord.cli.writing import edits
from onrecord.editing import writer
from onrecord.editing.edit import Edit
from onrecord.errors import CannotRun, Stop
from onrecord.proofs import checkpoints, receipts, timestamps, verifying
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.verifying import Step, Verdict
from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger, NoLedger
from onrecord.records.settings import Authority
from onrecord.records.trees import LARGEST_FILE, read_up_to
from onrecord.records.wording import one_line, plural
from onrecord.remote import fetching
from onrecord.remote.authority import stamp


def _receipt(ledger: Ledger, name: str, number: int | None = None) -> str:
    return receipts.encode(receipts.receipt(receipts.find(ledger, name, number), Chain(ledger).timestamp))


def _certificates(path: Path) -> str:
    pem = read_up_to(path, LARGEST_FILE).decode("ascii", "replace").replace("\r\n", "\n").strip()
    try:
        timestamps.certificates(pem)
    except timestamps.BadToken:
        raise CannotRun(f"{path} holds no PEM certificate.") from None
    return pem


@click.command()
@click.argument("id", shell_complete=completing(Prediction))
@click.option(
    "--number", type=int, help="Which wording, resolution or forecast, from 1; by default the latest."
)
@now_option
def receipt(id: str, number: int | None, now: Now) -> None:
    """Print a receipt. ID is a bet, resolution:BET, round:ROUND or BET/FORECASTER."""
    text = _receipt(open_ledger(now), id, number)
    # The bytes are exact, so that sha256sum can check them; only a runner's log needs an escape.
    click.echo((text.replace("##[", "#\\u0023[") if in_actions() else text).encode(), nl=False)


@click.command()
@click.argument("target", metavar="ID|FILE|URL", shell_complete=completing(Prediction))
@click.option(
    "--trust", type=FILE, multiple=True, help="The PEM root certificate of an authority that you trust."
)
@allow_private_option
@now_option
@format_option("json")
def verify(target: str, trust: tuple[Path, ...], allow_private: bool, now: Now, format: str) -> None:
    """Check a receipt. Exits 0 VERIFIED, 1 TAMPERED, 2 UNREACHABLE or 3 WARN."""
    ledger = None
    try:
        with suppress(NoLedger):
            ledger = open_ledger(now)
        trusted = [each.certificates for each in timestamps.authorities(ledger.settings if ledger else None)]
        trusted += map(_certificates, trust)
        verdict, steps = verifying.verify(_obtain(target, ledger, allow_private), ledger, trusted)
    except (Stop, OSError) as error:
        verdict, steps = Verdict.UNREACHABLE, [Step("not proved", f"anything. {error}")]
    if format == "json":
        say_json({"verdict": verdict.name, "checks": [step._asdict() for step in steps]})
    else:
        say("\n".join([verdict.name, *(f"  {step.label}: {one_line(step.text)}" for step in steps)]))
    raise SystemExit(int(verdict))


def _obtain(target: str, ledger: Ledger | None, allow_private: bool) -> bytes:
    if "://" in target:
        return fetching.fetch(target, fetching.guard(allow_private)).content
    if Path(target).exists() and not Path(target).is_dir():
        return read_up_to(Path(target), receipts.LARGEST_RECEIPT)
    if "." in target or ledger is None:  # no id has a dot
        raise CannotRun(
            f"There is no file {target}" + ("." if ledger else ", and no ledger here to look in.")
        )
    return _receipt(ledger, target).encode()


@click.command()
@now_option
def checkpoint(now: Now) -> None:
    """Have an authority stamp all that is new, and print the checkpoint's hash."""
    root = ledger_root()
    with writer.locked(root):
        chain = Chain(sound_ledger(now))
        if made := chain.extend(stamp):
            writer.write(root, {made.path: checkpoints.encode(made)})
    latest = made or chain.stored[-1]
    say(f"{latest.sha256}  {latest.path}")
    if made:
        tell(
            f"Stamped {plural(len(made.leaves), 'declaration')} at {made.time.isoformat()}. "
            f"Commit {made.path} to main."
        )
    else:
        tell("Nothing is new since this checkpoint.")


@click.command()
@click.argument("url")
@click.argument("certificates", type=FILE)
@edits(agent=False)
def authority(edit: Edit, url: str, certificates: Path) -> str:
    """Stamp with another RFC 3161 authority. CERTIFICATES is PEM: the signer's first, the root last."""
    pem = _certificates(certificates)
    edit.append(edit.ledger.settings, ("authorities",), Authority(url, pem))
    tell(f"Pinning {timestamps.describe(pem)}")
    return "Pin a timestamp authority"
