"""Who submitted a pull request, and when."""

import datetime as dt
from dataclasses import dataclass

from onrecord.errors import AtFault
from onrecord.records.change import from_git
from onrecord.records.submission import Submission
from onrecord.remote import pulls
from onrecord.remote.pulls import Past, Pull
from onrecord.workflows import crediting, timing
from onrecord.workflows.runner import Runner


@dataclass(frozen=True)
class Established:
    submission: Submission
    reason: str
    """Why it counts from that time."""
    past: Past | None = None


def establish(runner: Runner, pull: Pull, base: str, head: str, now: dt.datetime) -> Established:
    """`head` is the pull request, merged into `base`."""
    change, login = from_git(runner.root, base, head, now), pull.user.login
    present = Submission(login, now, "pull request")
    if change.founds_ledger or not change.records:
        return Established(present, "it changes no record, so its time does not matter")
    days = timing.days_held(change)
    expired = f"it has waited more than {days} days, so it counts as sent now"
    if change.vias:
        try:
            request = crediting.confirmed_request(runner, pull, change)
        except AtFault as error:
            unconfirmed = Submission(login, now, "pull request", unconfirmed=str(error))
            return Established(unconfirmed, "the issue that it names was not confirmed")
        fresh = (now - request.opened) / dt.timedelta(days=1) <= days
        credited = Submission(request.author, request.opened if fresh else now, "issue", request.via)
        return Established(credited, f"that is when {request.via} was opened" if fresh else expired)
    if pull.draft:
        return Established(present, "a draft counts as sent now")
    past = pulls.past(runner.github, pull, now)
    seen = timing.first_seen(runner, change, base, pull.head.sha, past)
    if seen and (now - seen) / dt.timedelta(days=1) > days:
        return Established(present, expired, past)
    reason = "that is when GitHub first saw these changes to records, in a pull request that stayed open"
    return Established(Submission(login, seen or now, "pull request"), reason, past)
