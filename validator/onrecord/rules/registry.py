"""A rule is declared once, with its name, reason and fix. `explain`, the reference and the site read that."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar, get_args

from onrecord.records.problems import Problems

Severity = Literal["error", "warning"]
Judge = Callable[..., Problems]
J = TypeVar("J", bound=Judge)


class Check(NamedTuple):
    subject: type
    """A kind of record (then the judge also gets the ledger), a Ledger or a Change."""
    judge: Judge
    edition: int
    """The `policy.rules` from which `audit` applies it. Only a check of a Change has a later one than 1."""


@dataclass(frozen=True)
class Rule:
    """One with no checks has its problems found elsewhere, such as while a file is read."""

    name: str
    reason: str
    fix: str
    severity: Severity = "error"
    is_chosen: bool = True
    """Whether it concerns something that a submitter chose. Only such a warning can be made an error."""
    checks: list[Check] = field(default_factory=list, compare=False, repr=False)

    def also(self, *, edition: int = 1) -> Callable[[J], J]:
        """Adds a check, which stands in the rule's own module. Its first parameter's type is its subject."""

        def add(judge: J) -> J:
            subjects = next(iter(inspect.signature(judge).parameters.values())).annotation
            self.checks.extend(Check(each, judge, edition) for each in get_args(subjects) or [subjects])
            return judge

        return add


def rule(
    name: str, *, fix: str, severity: Severity = "error", is_chosen: bool = True, edition: int = 1
) -> Callable[[Judge], Rule]:
    """Makes a rule of its first check, whose docstring is the reason."""

    def make(judge: Judge) -> Rule:
        made = Rule(name, " ".join((judge.__doc__ or "").split()), fix, severity, is_chosen)
        made.also(edition=edition)(judge)
        return made

    return make
