"""The step summary: all that a reviewer needs, without opening the YAML."""

from onrecord.engine.findings import Finding
from onrecord.records.change import Change
from onrecord.reports.contents import contents
from onrecord.reports.findings import tally
from onrecord.reports.safety import in_markdown as text

LARGEST_SUMMARY = 900_000
"""Bytes. GitHub drops a summary of over 1 MiB whole."""
MOST_FINDINGS = 100


def summary(verdict: str, findings: list[Finding], change: Change | None) -> str:
    blocks = [f"## {verdict}", f"{tally(findings)}."]
    if findings:
        rows = [
            f"| {each.severity} | `{each.rule}` | {text(each.path)}:{each.span.line} {each.commit or ''} "
            f"| {text(each.message)} | {text(each.acknowledged or each.fix)} |"
            for each in sorted(findings, key=lambda each: each.severity)[:MOST_FINDINGS]
        ]
        blocks.append("\n".join(["| | rule | place | what is wrong | fix |", "|---|---|---|---|---|", *rows]))
    if change and not change.founds_ledger:
        blocks += contents(change)
    return fitted(blocks)


def fitted(blocks: list[str], largest: int = LARGEST_SUMMARY) -> str:
    size = 0
    for index, block in enumerate(blocks):
        if (size := size + len(block.encode()) + 2) > largest:
            blocks = [*blocks[:index], "**The rest does not fit here. Read the log and the diff.**"]
            break
    return "\n\n".join(blocks) + "\n\n"
