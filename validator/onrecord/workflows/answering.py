"""Answers every open issue that holds a request.

Each run looks at all of them, oldest first, and each step finds out whether it was taken before. So a run
that was cancelled, failed or repeated costs nothing: the next one records whatever is left, exactly once.
"""

import datetime as dt
from dataclasses import dataclass

from onrecord.editing.edit import editing
from onrecord.engine.findings import Refused
from onrecord.engine.landing import lands_by_itself
from onrecord.errors import AtFault, Stop
from onrecord.intake.events import EDITED
from onrecord.intake.requests import Request, carry_out, request_in
from onrecord.records import layout
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Forecasts
from onrecord.remote import issues, pulls
from onrecord.remote.fetching import Unreachable
from onrecord.remote.github import BOT
from onrecord.remote.issues import Issue
from onrecord.reports import replies
from onrecord.reports.summary import summary
from onrecord.workflows import timing
from onrecord.workflows.runner import MAIN, Runner

MOST_PER_DAY = 200
"""Issues by one account, in the 24 hours up to a request."""
_DAY = dt.timedelta(days=1)


@dataclass(frozen=True)
class Recorded:
    subject: str
    bet: str | None


@dataclass(frozen=True)
class Proposed:
    subject: str
    commit: str
    summary: str


@dataclass(frozen=True)
class Declined:
    causes: list[str]


Answer = Recorded | Proposed | Declined


def answer_all(runner: Runner, failures: list[Unreachable]) -> None:
    waiting = []
    for issue in issues.open_issues(runner.github):
        if not issue.login or not (
            request := request_in(issue.url, issue.login, issue.created_at, issue.body)
        ):
            continue
        if (reply := _our_comment(runner, issue.number)) is None:
            waiting.append((issue, request))
        elif not issue.was_away:  # one that a person has reopened is theirs to close
            issues.close(runner.github, issue.number, done=not replies.is_refusal(reply))
    if not waiting:
        return
    excess = _excess(runner, [issue for issue, _ in waiting])

    def record() -> list[Answer]:
        return [_record(runner, issue, request, issue.number in excess) for issue, request in waiting]

    for (issue, request), answer in zip(waiting, runner.land(record), strict=True):
        try:
            reply = _reply(runner, issue, request, answer)
            issues.comment(runner.github, issue.number, reply)
            issues.close(runner.github, issue.number, done=not replies.is_refusal(reply))
            runner.notify(f"Answered #{issue.number}: {type(answer).__name__.lower()}.")
        except Unreachable as error:
            failures.append(error)


def _our_comment(runner: Runner, number: int) -> str | None:
    ours = (x.body for x in issues.comments(runner.github, number) if x.user and x.user.login == BOT)
    return next((body for body in ours if body and body.startswith(replies.MARK)), None)


def _excess(runner: Runner, waiting: list[Issue]) -> set[int]:
    """The numbers of those that came after their account's limit."""
    opened: dict[str, dict[int, dt.datetime]] = {}
    excess = set()
    for issue in waiting:
        login, since = issue.login or "", issue.created_at - _DAY
        if login not in opened:
            opened[login] = issues.opened_by(runner.github, login, since)
        if (
            sum(time > since for number, time in opened[login].items() if number < issue.number)
            >= MOST_PER_DAY
        ):
            excess.add(issue.number)
    return excess


def _record(runner: Runner, issue: Issue, request: Request, is_excess: bool) -> Answer:
    """Leaves the checkout with one more commit if the request lands by itself, and otherwise as it was."""
    if paths := runner.ledger().recorded_from(request.via):
        return Recorded(request.form.name, _bet_among(paths))
    if issue.last_edited_at:
        return Declined([EDITED])
    if issue.was_away:
        return Declined(
            ["The issue has been closed or moved since it was opened, so its time no longer holds."]
        )
    if is_excess:
        return Declined([f"One account may send {MOST_PER_DAY} requests in a day. Send this one tomorrow."])
    start = runner.git.commit("HEAD")
    try:
        with editing(request.desk(runner.root)) as edit:
            done = carry_out(edit, request, offline=False)
            change = edit.unmerged()
            if change.records and (runner.now() - request.opened) / _DAY > timing.days_held(change):
                raise AtFault(
                    f"It could not be recorded within {timing.days_held(change)} days of being sent."
                )
    except Refused as refusal:
        return Declined([replies.cause(finding) for finding in refusal.findings])
    except Stop as error:
        return Declined([str(error)])
    except OSError:
        raise
    except Exception as error:  # no request may keep the others from being answered
        return Declined([f"onrecord failed on this request, which is a fault of its own: {error!r}"])
    lands, report = lands_by_itself(change, edit.warnings), summary("This may merge", edit.warnings, change)
    runner.commit(f"{done.subject}\n\nAsked for by {request.author} in {request.via}")
    if lands:
        return Recorded(done.subject, done.bet)
    proposed = Proposed(done.subject, runner.git.commit("HEAD"), report)
    runner.move_to(start)
    return proposed


def _bet_among(paths: list[str]) -> str | None:
    for kind, id in filter(None, map(layout.identify, paths)):
        if kind is Forecasts:
            return id.partition("/")[0]
    return None


def _reply(runner: Runner, issue: Issue, request: Request, answer: Answer) -> str:
    if isinstance(answer, Declined):
        return replies.declined(answer.causes, request.form.address(runner.home, request.values))
    if isinstance(answer, Proposed):
        return replies.proposed(answer.subject, _propose(runner, issue, request, answer).html_url)
    if answer.bet and runner.site:
        return replies.recorded(answer.subject, f"{runner.site.rstrip('/')}/predictions/{answer.bet}/")
    folder = f"{Forecasts.folder}/{answer.bet}" if answer.bet else Prediction.folder
    return replies.recorded(answer.subject, f"{runner.home}/tree/{MAIN}/{folder}")


def _propose(runner: Runner, issue: Issue, request: Request, answer: Proposed) -> pulls.Pull:
    branch = f"onrecord/request-{issue.number}"
    if not (pull := pulls.from_branch(runner.github, branch)):
        runner.push(branch, answer.commit)
        body = f"{request.author} asked for this in #{issue.number}."
        pull = pulls.create(runner.github, branch, MAIN, answer.subject, body)
    if _our_comment(runner, pull.number) is None:
        issues.comment(runner.github, pull.number, replies.for_reviewer(answer.summary))
    return pull
