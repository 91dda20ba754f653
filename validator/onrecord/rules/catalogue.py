"""Every rule, gathered from the modules that are named here."""

from collections import defaultdict
from types import ModuleType
from typing import NamedTuple

from onrecord.rules import (
    cautions,
    checkpoints,
    dates,
    evidence,
    forecasts,
    frozen,
    grades,
    imports,
    independence,
    names,
    questions,
    requests,
    revisions,
    rounds,
    seals,
    settings,
    shape,
    stakes,
    submission,
)
from onrecord.rules.registry import Check, Rule, Severity

MODULES = (
    cautions,
    checkpoints,
    dates,
    evidence,
    forecasts,
    frozen,
    grades,
    imports,
    independence,
    names,
    questions,
    requests,
    revisions,
    rounds,
    seals,
    settings,
    shape,
    stakes,
    submission,
)


class Listed(NamedTuple):
    """A rule as the reference gives it."""

    topic: str
    name: str
    severity: Severity
    reason: str
    fix: str


def rules_in(module: ModuleType) -> list[Rule]:
    return [each for each in vars(module).values() if isinstance(each, Rule)]


def all_rules() -> list[Listed]:
    return sorted(
        Listed(module.__name__.rpartition(".")[2], rule.name, rule.severity, rule.reason, rule.fix)
        for module in MODULES
        for rule in rules_in(module)
    )


def _by_subject() -> dict[type, list[tuple[Rule, Check]]]:
    checks = defaultdict(list)
    for rule in RULES.values():
        for check in rule.checks:
            checks[check.subject].append((rule, check))
    return dict(checks)


RULES = {rule.name: rule for module in MODULES for rule in rules_in(module)}
CHECKS = _by_subject()
