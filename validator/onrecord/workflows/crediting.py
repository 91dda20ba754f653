"""Confirms that a pull request holds what an issue asked for, so that it counts as that issue's author's."""

from dataclasses import replace

from msgspec import structs

from onrecord.editing.edit import Edit
from onrecord.errors import AtFault
from onrecord.intake.events import EDITED
from onrecord.intake.requests import Request, carry_out, request_in
from onrecord.records.bets import Source
from onrecord.records.change import Change
from onrecord.records.fields import Record
from onrecord.records.requests import number_of, repository_of, same_repository
from onrecord.remote import issues
from onrecord.remote.github import BOT
from onrecord.remote.pulls import Pull
from onrecord.workflows.runner import Runner


def confirmed_request(runner: Runner, pull: Pull, change: Change) -> Request:
    """Raises AtFault, with the cause, where it cannot be confirmed."""
    via, *others = {address for _, _, address in change.vias}
    if pull.user.login != BOT:
        raise AtFault(
            f"{pull.user.login} opened this pull request, and only the workflow can speak for an issue"
        )
    if others or not same_repository(repository_of(via), runner.github.name):
        raise AtFault(f"the change must name one issue, of {runner.github.name}")
    issue = issues.issue(runner.github, number_of(via))
    if issue and issue.last_edited_at:
        raise AtFault(EDITED)
    request = issue and issue.login and request_in(issue.url, issue.login, issue.created_at, issue.body)
    if not request:
        raise AtFault("there is no such request")
    trial = Edit(replace(request.desk(runner.root), against=change.before.tree))
    carry_out(trial, request, offline=True)
    for path in sorted(change.paths | set(trial.contents)):
        asked, held = (_as_typed(each.reading(path).record) for each in (trial.ledger, change.after))
        if path not in trial.contents or asked != held:
            raise AtFault(f"{path} is not as the issue's fields asked")
    return request


def _as_typed(record: Record | None) -> Record | None:
    """Without what the workflow read off the page. The check looks for the quote again, for the reviewer."""
    if isinstance(record, Source):
        return structs.replace(record, title="", publisher=None, published=None, checked=None)
    return record
