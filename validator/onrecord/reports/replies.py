"""What the workflow writes on GitHub. A user's text in it mentions nobody, and is never Markdown."""

import re

from onrecord.engine.findings import Finding
from onrecord.records.wording import one_line

MARK = "<!-- onrecord -->"
LONGEST_COMMENT = 60_000
"""GitHub takes 65,536 characters."""
MOST_CAUSES = 10
_NOT_RECORDED = f"{MARK}\n**This was not recorded.**"
_IN_A_FORM = {
    "no-evidence": "Give the address of a page, and a quote from it. If you looked and found that it did not "
    "happen, write search as the kind of source.",
    "backdated-bet": "Choose a last day that is still to come.",
    "question": "Correct the kind of answer.",
    "answer": "Correct the outcome.",
    "not-your-bet": "Only its author grades a bet. Use the form for resolving it.",
    "date-order": "Correct the day.",
    "criterion": "Give the number of the criterion that cannot be decided, counting from 1.",
    "forecast-entry": "A later forecast of yours is on record. Send this one again if it still holds.",
}
"""Where a rule's own fix speaks of YAML or of commands."""


def cause(finding: Finding) -> str:
    fix = _IN_A_FORM.get(finding.rule, finding.fix)
    return f"{finding.message[:1].upper()}{finding.message[1:]}. {fix} [{finding.rule}]"


def recorded(subject: str, address: str) -> str:
    return f"{MARK}\n**Recorded:** {subject}. [See it here]({address}), in a few minutes."


def proposed(subject: str, pull: str) -> str:
    return (
        f"{MARK}\n**Sent for review:** {subject}. It passes the rules, and goes on record when a maintainer "
        f"merges {pull}. Do not edit this issue meanwhile, or it will be refused."
    )


def declined(causes: list[str], again: str) -> str:
    # GitHub reads no mention, reference or markup in an indented block, and no line of it can end the block.
    block = "\n".join(f"    {one_line(each)[:600]}" for each in causes[:MOST_CAUSES])
    return f"{_NOT_RECORDED}\n\n{block}\n\n[Try again]({again}), with your answers filled in."


def is_refusal(reply: str) -> bool:
    return reply.startswith(_NOT_RECORDED)


def for_reviewer(summary: str) -> str:
    """GitHub finds mentions and references even in escaped text, so a word joiner follows each @ and #."""
    pieces = re.split(r'(href="[^"]*")', summary)
    pieces[::2] = [re.sub(r"&#(64|35);", r"\g<0>&#8288;", piece) for piece in pieces[::2]]
    text = "".join(pieces)
    if len(text) > LONGEST_COMMENT:
        text = "The summary is too long for a comment. The check `judge` links to it."
    return f"{MARK}\n{text}"
