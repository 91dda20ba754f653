"""Whose a pull request was taken to be, and as of when."""

import shlex

from onrecord.records.submission import Submission


def how_judged(submission: Submission, reason: str, number: int | None, base: str) -> str:
    who, when = submission.operator or "", submission.time.isoformat()
    head = "FETCH_HEAD" if number else "YOUR-BRANCH"
    steps = [f"git fetch origin main && git fetch origin pull/{number}/head"] if number else []
    steps.append(f"onrecord check --base {base} --head {head} --author {shlex.quote(who)} --now {when}")
    return "\n  ".join(
        [f"Judged as submitted by {who} at {when}: {reason}.\nTo repeat this in a clone:", *steps]
    )
