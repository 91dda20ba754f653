"""Tries a request that is still being put together, so that a door can check each answer as it is given."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeVar

from onrecord.editing.desk import Desk
from onrecord.editing.edit import Edit
from onrecord.engine.findings import Finding, errors_in
from onrecord.errors import AtFault

Request = TypeVar("Request")


def objections(
    desk: Desk, operation: Callable[[Edit, Request], object], request: Request, rules: Collection[str]
) -> list[Finding]:
    """What some of the rules would say. Nothing is written."""
    trial = Edit(replace(desk, notify=str))
    operation(trial, request)
    return [finding for finding in errors_in(trial.judge()) if finding.rule in rules]


def require(
    desk: Desk, operation: Callable[[Edit, Request], object], request: Request, rules: Collection[str]
) -> None:
    for finding in objections(desk, operation, request, rules):
        raise AtFault(f"{finding.message[0].upper()}{finding.message[1:]}. {finding.fix}")
