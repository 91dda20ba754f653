"""A rule is declared once, with its name, reason and fix. `explain`, the reference and the site read that."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar, get_args

from onrecord.records.problems import Problems

Severity = Literal["error", "warning"]
Check = TypeVar("Check", bound=Callable[..., Problems])


@dataclass(frozen=True)
class Rule:
    name: str
    reason: str
    fix: str
    severity: Severity
    topic: str


RULES: dict[str, Rule] = {}
CHECKS: dict[type, list[tuple[Rule, Callable[..., Problems]]]] = {}
"""By what each judges: a kind of record (then it also gets the ledger), a Ledger, a Change or a Chain."""


def declare(name: str, reason: str, fix: str, *, topic: str, severity: Severity = "error") -> Rule:
    """For a rule whose problems are found elsewhere, such as while a file is read."""
    if name in RULES:
        raise ValueError(f"the rule {name} is declared twice")
    RULES[name] = Rule(name, " ".join(reason.split()), fix, severity, topic)
    return RULES[name]


def rule(name: str, *, fix: str, severity: Severity = "error") -> Callable[[Check], Check]:
    """The function's docstring is the reason, and its first parameter's type is what it judges."""

    def register(check: Check) -> Check:
        topic = check.__module__.rpartition(".")[2]
        declare(name, check.__doc__ or "", fix, topic=topic, severity=severity)
        return also(name)(check)

    return register


def also(name: str) -> Callable[[Check], Check]:
    """Applies a declared rule to one more subject."""

    def register(check: Check) -> Check:
        subject = next(iter(inspect.signature(check).parameters.values())).annotation
        for each in get_args(subject) or [subject]:
            CHECKS.setdefault(each, []).append((RULES[name], check))
        return check

    return register


def all_rules() -> list[Rule]:
    return sorted(RULES.values(), key=lambda each: (each.topic, each.name))


declare(
    "rule-crashed",
    "A rule that could not finish has shown nothing, so the check does not pass.",
    "This is a fault in onrecord. Report it with the record that caused it.",
    topic="shape",
)
