"""Judges every open pull request against main as it is now, and lands those that need no reviewer."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field

from onrecord.engine.checking import check_change
from onrecord.engine.findings import Finding, errors_in
from onrecord.engine.landing import lands_by_itself
from onrecord.errors import Stop
from onrecord.records.change import Change, submitted
from onrecord.records.wording import plural
from onrecord.remote import issues, pulls
from onrecord.remote.fetching import Unreachable
from onrecord.remote.pulls import Pull, State
from onrecord.workflows.runner import MAIN, Runner, identity
from onrecord.workflows.submissions import Established, establish

FIRST_VERDICT_WITHIN = dt.timedelta(hours=1)


@dataclass(frozen=True)
class Verdict:
    pull: Pull
    state: State
    description: str
    findings: list[Finding] = field(default_factory=list)
    change: Change | None = None
    established: Established | None = None
    base: str = ""
    merge: str = ""


def judge(runner: Runner, pull: Pull) -> Verdict:
    """The pull request is read only as git objects, so nothing of it is checked out or run."""
    git, base = runner.git, runner.git.commit("HEAD")
    tree = git.ask("merge-tree", "--write-tree", "--no-messages", base, runner.obtain(pull.head.sha))
    if tree is None:
        return Verdict(pull, "failure", f"This may not merge: it conflicts with {MAIN}.")
    merge = git.commit_tree(tree, [base, pull.head.sha], "Merge")
    try:
        established = establish(runner, pull, base, merge, runner.now())
        change = submitted(runner.root, base, merge, established.submission)
        findings = check_change(change)
    except Unreachable:
        raise
    except Exception as error:  # no pull request may keep the others from being judged
        runner.notify(
            f"#{pull.number} could not be judged: {error if isinstance(error, Stop) else repr(error)}"
        )
        return Verdict(pull, "error", "This could not be judged. The log says why.")
    if errors := errors_in(findings):
        rules = ", ".join(dict.fromkeys(each.rule for each in errors))
        description = f"This may not merge: {rules}"[:140]
    else:
        description = f"This may merge, with {plural(len(findings), 'warning')}."
    return Verdict(
        pull, "failure" if errors else "success", description, findings, change, established, base, merge
    )


def _may_land(runner: Runner, verdict: Verdict) -> bool:
    """Only as it was first sent, and at once. Otherwise one could hold two, and release the winner."""
    pull, past = verdict.pull, verdict.established and verdict.established.past
    if verdict.state != "success" or not verdict.change or not past or past.was_restarted:
        return False
    untouched = all(commit == pull.head.sha for _, commit in past.heads)
    prompt = runner.now() - pull.created_at <= FIRST_VERDICT_WITHIN
    return untouched and prompt and lands_by_itself(verdict.change, verdict.findings)


def _land(runner: Runner, pull: Pull) -> Verdict | None:
    """A push of the very tree that was judged cannot race with another, as GitHub's own merge could."""

    def squash() -> Verdict | None:
        verdict = judge(runner, pull)
        if not _may_land(runner, verdict):
            return None
        runner.git.run("read-tree", "--reset", "-u", verdict.merge)
        author = identity("AUTHOR", pull.user.login, pull.user.id)
        runner.commit(f"Record the work of {pull.user.login}\n\nCloses #{pull.number}", author)
        return verdict

    if landed := runner.land(squash):
        commit = runner.git.commit("HEAD")
        issues.comment(runner.github, pull.number, f"This needs no reviewer, and is on record as {commit}.")
        pulls.close(runner.github, pull)
    return landed


def judge_all(runner: Runner, failures: list[Unreachable]) -> Iterator[Verdict]:
    """Yields each verdict that is new. What GitHub fails to answer waits for the next run."""
    waiting = []
    for pull in pulls.open_pulls(runner.github, MAIN):
        try:
            last = pulls.last_verdict(runner.github, pull)
            if last is None and (landed := _land(runner, pull)):
                yield landed
            else:
                waiting.append((pull, last))
        except Unreachable as error:
            failures.append(error)
    runner.catch_up()
    for pull, last in reversed(waiting):  # the newest first, in case the rate limit is near
        try:
            verdict = judge(runner, pull)
            if not last or (last.state, last.description) != (verdict.state, verdict.description):
                pulls.give_verdict(runner.github, pull, verdict.state, verdict.description, runner.log)
                yield verdict
        except Unreachable as error:
            failures.append(error)
