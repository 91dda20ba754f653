"""Which changes need no judgement, and so may reach main with no reviewer."""

from onrecord.engine.findings import Finding, errors_in
from onrecord.records.change import Change
from onrecord.records.fields import Record
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.rules.forecasts import forecast_delayed


def lands_by_itself(change: Change, findings: list[Finding]) -> bool:
    """Forecasts and reveals do, with the forecaster that a first forecast brings, and no other file."""
    if not change.target.settings.policy.auto_land or errors_in(findings):
        return False
    if any(finding.rule == forecast_delayed.name for finding in findings):
        return False
    speaking = {file.forecaster for _, file in change.of(Forecasts)}
    plain = {new.path for old, new in change.records if new and _needs_no_judgement(old, new, speaking)}
    return bool(plain) and plain == change.paths


def _needs_no_judgement(old: Record | None, new: Record, speaking: set[str]) -> bool:
    if isinstance(new, Forecasts):
        return not any(entry.run for entry in new.forecasts)
    return old is None and isinstance(new, Forecaster) and new.id in speaking
