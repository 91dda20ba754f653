"""What a ledger must pass before a listing, a score or a stamp may rest on it."""

from onrecord.engine.checking import UNREADABLE, Progress, check
from onrecord.engine.findings import refuse
from onrecord.records.ledger import Ledger


def readable(ledger: Ledger, progress: Progress = iter) -> Ledger:
    """For a listing, which a broken file would silently shorten."""
    readings = map(ledger.reading, progress(ledger.tree.files("data")))
    if any(each.faults and not each.record for each in readings):
        refuse([each for each in check(ledger) if each.rule in UNREADABLE], "Some records cannot be read.")
    return ledger


def sound(ledger: Ledger, progress: Progress = iter) -> Ledger:
    """For figures that others will rely on. An earlier clock may look back, so the future is no fault."""
    findings = [each for each in check(ledger, progress, warnings=False) if each.rule != "future-date"]
    refuse(findings, "The ledger does not pass `onrecord check`.")
    return ledger
