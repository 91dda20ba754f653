"""GitHub's pull requests, their statuses, and the times at which GitHub saw each of their heads."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from onrecord.records.fields import CommitId, Login, Time
from onrecord.remote.github import BOT, GitHub, decoded
from onrecord.remote.issues import User

CONTEXT = "judge"
"""The name of the required check. A commit status of that name satisfies it too."""
State = Literal["success", "failure", "error"]
_RESTARTS = ("reopened", "ready_for_review", "base_ref_changed")


class Submitter(Struct):
    login: Login
    id: int = 0


class _Repository(Struct):
    full_name: str


class Head(Struct):
    ref: str
    sha: CommitId
    repo: _Repository | None


class Pull(Struct):
    number: int
    html_url: str
    user: Submitter
    head: Head
    created_at: Time
    state: str = "open"
    draft: bool = False


class Status(Struct):
    state: str
    context: str
    description: str | None
    creator: User | None


class _Event(Struct):
    event: str
    created_at: Time
    commit_id: CommitId | None = None


class _Run(Struct):
    head_sha: CommitId
    created_at: Time
    head_repository: _Repository | None


class _Runs(Struct):
    workflow_runs: list[_Run]


@dataclass(frozen=True)
class Past:
    """All of it comes from GitHub's clock, which no contributor can set."""

    since: dt.datetime
    """When it was last opened, made ready for review, or aimed at this base."""
    heads: list[tuple[dt.datetime, str]]
    """Each commit that GitHub saw at its head, oldest first."""
    was_restarted: bool


def past(github: GitHub, pull: Pull, until: dt.datetime) -> Past:
    events = [x for x in github.every(f"/issues/{pull.number}/events", _Event) if x.created_at <= until]
    heads = [
        (x.created_at, x.commit_id) for x in events if x.event == "head_ref_force_pushed" and x.commit_id
    ]
    for page in github.pages("/actions/runs", _Runs, event="pull_request", branch=pull.head.ref):
        own = [run for run in page.workflow_runs if run.head_repository == pull.head.repo]
        heads += [(run.created_at, run.head_sha) for run in own if pull.created_at <= run.created_at <= until]
        if not page.workflow_runs or page.workflow_runs[-1].created_at < pull.created_at:
            break
    restarts = [event.created_at for event in events if event.event in _RESTARTS]
    return Past(max([pull.created_at, *restarts]), sorted(heads), bool(restarts))


def open_pulls(github: GitHub, base: str) -> list[Pull]:
    """Oldest first."""
    return sorted(github.every("/pulls", Pull, state="open", base=base), key=lambda pull: pull.number)


def from_branch(github: GitHub, branch: str) -> Pull | None:
    """The one that a workflow opened from a branch of the repository itself, open or not."""
    found = github.every("/pulls", Pull, state="all", head=f"{github.name.partition('/')[0]}:{branch}")
    return next((pull for pull in found if pull.user.login == BOT), None)


def create(github: GitHub, branch: str, base: str, title: str, body: str) -> Pull:
    fields = {"head": branch, "base": base, "title": title, "body": body}
    return decoded(github.send("POST", "/pulls", fields), Pull, "The pull request")


def close(github: GitHub, pull: Pull) -> None:
    github.send("PATCH", f"/pulls/{pull.number}", {"state": "closed"})


def last_verdict(github: GitHub, pull: Pull) -> Status | None:
    statuses = github.every(f"/commits/{pull.head.sha}/statuses", Status)  # newest first
    return next((x for x in statuses if x.context == CONTEXT and x.creator and x.creator.login == BOT), None)


def give_verdict(github: GitHub, pull: Pull, state: State, description: str, details: str) -> None:
    status = {"state": state, "context": CONTEXT, "description": description, "target_url": details}
    github.send("POST", f"/statuses/{pull.head.sha}", status)
