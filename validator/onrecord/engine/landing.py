"""Which changes need no judgement, and so may reach main with no reviewer."""

from msgspec import structs

from onrecord.engine.findings import Finding, errors_in
from onrecord.records.bets import Grade, Prediction, Run
from onrecord.records.change import Change
from onrecord.records.fields import Record
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.rules.forecasts import forecast_delayed


def lands_by_itself(change: Change, findings: list[Finding]) -> bool:
    """Forecasts, reveals and grades do, with the forecaster or run that each brings, and nothing else."""
    if not change.target.settings.policy.auto_land or errors_in(findings):
        return False
    if any(finding.rule == forecast_delayed.name for finding in findings):
        return False
    brought = {Forecaster.path_of(file.forecaster) for _, file in change.of(Forecasts)}
    brought |= {Run.path_of(act.run) for _, _, act in change.acts if isinstance(act, Grade)}
    plain = {new.path for old, new in change.records if new and _needs_no_judgement(old, new, brought)}
    return bool(plain) and plain == change.paths


def _needs_no_judgement(old: Record | None, new: Record, brought: set[str]) -> bool:
    if isinstance(new, Forecasts):
        return not any(entry.run for entry in new.forecasts)
    if isinstance(old, Prediction) and isinstance(new, Prediction):
        graders = {grade.run for grade in new.grades[len(old.grades) :]}
        as_it_was = structs.replace(new, grades=old.grades, reviewed=old.reviewed) == old
        return bool(graders) and as_it_was and set(new.reviewed) - set(old.reviewed) <= graders
    return old is None and new.path in brought
