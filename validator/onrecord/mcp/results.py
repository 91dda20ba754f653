"""What a tool returns: the server's own words, and then all else marked as data."""

from collections.abc import Sequence

from mcp.types import CallToolResult, TextContent

from onrecord.engine.findings import Finding
from onrecord.reports.briefs import as_data
from onrecord.reports.findings import refusal


def result(
    said: str, data: str = "", *, findings: Sequence[Finding] = (), failed: bool = False, **facts: object
) -> CallToolResult:
    """`facts` are for programs. They hold ids and figures, and no text of a record."""
    worst_first = sorted(findings, key=lambda each: each.severity)
    if findings:
        data = f"{data}\n\n{refusal(worst_first)}".strip()
        facts["findings"] = [{"rule": each.rule, "severity": each.severity} for each in worst_first]
    text = f"{said}\n\n{as_data(data)}" if data else said
    # Some clients show the model only the structured part, where there is one.
    return CallToolResult(
        content=[TextContent(type="text", text=text)],
        structured_content={"text": text, **facts},
        is_error=failed,
    )
