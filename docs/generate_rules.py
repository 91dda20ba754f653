"""The rules' reference. Its examples are the tests' own cases, played on a real repository."""

import os
import re
import shutil
import sys
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill
from unittest import mock

from onrecord.rules.catalogue import all_rules

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from cases import CASES
from kit import ROOT, Repo

TOPICS = {
    "shape": "Files and names",
    "questions": "Questions and answers",
    "dates": "Dates",
    "independence": "Independence",
    "stakes": "Stakes",
    "evidence": "Evidence",
    "grades": "Grades",
    "revisions": "Amendments, corrections and deprecations",
    "cautions": "Acts that get a warning and a mark",
    "frozen": "What never changes",
    "forecasts": "Forecasts",
    "names": "Forecasters",
    "seals": "Seals",
    "rounds": "Rounds",
    "imports": "Imported history",
    "submission": "Pull requests",
    "requests": "Requests from the site",
    "settings": "Settings",
    "checkpoints": "Checkpoints and editions",
}
GENERATED = "`make generated` writes this page from the rules and their tests."
BASE = (
    "Each example starts from a ledger whose maintainer is `owner`. In it, `author` has written four bets "
    "(`ferry`, `otter`, `tram` and `clock`) that run from 2027-01-01 through 2027-12-31."
)
LONGEST_LINE = 110
MOST_LINES = 45


def _diff(repo, *commits):
    lines = []
    for line in repo.git("diff", "--unified=1", "--no-renames", "--no-prefix", *commits).splitlines():
        if line.startswith("diff --git"):
            lines.append(f"# {line.split()[-1]}")
        elif line[:1] in "+- " and not line.startswith(("+++ ", "--- ")):
            line = re.sub("[0-9a-f]{40,64}", "<a hash>", line)  # a commit's differs from run to run
            lines.append(line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}...")
    shown = lines if len(lines) <= MOST_LINES else [*lines[:MOST_LINES], "# ... and more"]
    return "\n".join(["```diff", *shown, "```"]) if lines else ""


def _example(template, case, cheat):
    with TemporaryDirectory() as folder:
        repo = Repo(shutil.copytree(template.root, Path(folder, "ledger"), symlinks=True))
        author, found = case.play(repo, cheat)
        repo.git("add", "--all", "--force")
        if before := _diff(repo, template.git("rev-parse", "main"), "main"):
            yield f"The main branch already holds this:\n\n{before}"
        fork = repo.git("merge-base", "main", "HEAD")
        yield f"`{author}` submits this at {repo.now}:\n\n{_diff(repo, '--cached', fork)}"
    if cheat:
        finding = next(each for each in found if each["rule"] == case.rule)
        heading = f"{finding['severity']}[{case.rule}]: {finding['message']}"
        yield f"```\n{heading}\n  --> {finding['path']}:{finding['line']}:{finding['column']}\n```"


def _section(rule, template):
    yield f"## {rule.name}"
    yield fill(
        f"This is {'an error' if rule.severity == 'error' else 'a warning'}. {rule.reason}", LONGEST_LINE
    )
    yield fill(f"**Fix:** {rule.fix}", LONGEST_LINE)
    case = next((each for each in CASES if each.rule == rule.name), None)
    if case is None:
        yield "No change to the records shows this in `check --base`, so it has no example."
        return
    failing = "that fails" if rule.severity == "error" else "that gets the warning"
    for cheat, words in ((True, failing), (False, "that passes")):
        yield f"<details><summary>A change {words}</summary>"
        yield from _example(template, case, cheat)
        yield "</details>"


def _pages(template):
    index = ["# Rules", f"{GENERATED} `onrecord explain RULE` prints one rule."]
    index.append("An error stops a change from merging. A warning asks its reviewer to look closer.")
    by_topic = {topic: list(rules) for topic, rules in groupby(all_rules(), key=lambda rule: rule.topic)}
    for topic in sorted(by_topic, key=list(TOPICS).index):
        rules = by_topic[topic]
        sections = (block for rule in rules for block in _section(rule, template))
        yield f"docs/rules/{topic}.md", [f"# {TOPICS[topic]}", GENERATED, fill(BASE, LONGEST_LINE), *sections]
        rows = [
            f"| [`{rule.name}`](rules/{topic}.md#{rule.name}) | {rule.severity} | "
            f"{rule.reason.partition('. ')[0].rstrip('.').replace('|', '&#124;')}. |"
            for rule in rules
        ]
        index += [f"## {TOPICS[topic]}", "\n".join(["| rule | gives | why |", "|---|---|---|", *rows])]
    yield "docs/rules.md", index


def generated():
    """Nothing of the user's git settings, or of a workflow that runs this, reaches the examples."""
    plain = {x: y for x, y in os.environ.items() if not x.startswith(("ONRECORD_", "GITHUB_", "GH_", "GIT_"))}
    plain |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    plain |= {
        f"GIT_{role}_{part}": "nobody" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }
    with TemporaryDirectory() as folder, mock.patch.dict(os.environ, plain, clear=True):
        return {path: "\n\n".join(blocks) + "\n" for path, blocks in _pages(Repo.started(folder))}


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).write_text(text, encoding="utf-8")
