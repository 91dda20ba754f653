"""The step summary: all that a reviewer needs, without opening the YAML."""

from collections.abc import Iterator
from urllib.parse import quote

from onrecord.engine.findings import Finding
from onrecord.records.bets import Amendment, Deprecation, Prediction, Resolution, Source
from onrecord.records.change import Change
from onrecord.records.ledger import Ledger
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
        blocks += _contents(change)
    return fitted(blocks)


def fitted(blocks: list[str]) -> str:
    size = 0
    for index, block in enumerate(blocks):
        if (size := size + len(block.encode()) + 2) > LARGEST_SUMMARY:
            blocks = [*blocks[:index], "**The rest does not fit here. Read the log and the diff.**"]
            break
    return "\n\n".join(blocks) + "\n\n"


def _contents(change: Change) -> Iterator[str]:
    ledger = change.after
    for bet, _, act in change.acts:
        if ledger.is_import(act.run):
            continue
        rows = [("Statement", text(bet.statement)), ("Written by", _run(ledger, bet.run))]
        if isinstance(act, Resolution):
            yield _table(f"{bet.id}: {act.outcome}", rows + list(_resolution(ledger, bet, act)))
        elif isinstance(act, Amendment):
            rows += [("Amended by", _run(ledger, act.run)), ("Reason", text(act.reason))]
            for name, old, new in bet.differences(bet.amendments.index(act)):
                rows += [(f"{name}, before", text(old)), (f"{name}, after", text(new))]
            yield _table(f"{bet.id}: amended", rows)
        elif isinstance(act, Deprecation):
            rows += [("Deprecated by", _run(ledger, act.run)), ("Reason", text(act.reason))]
            yield _table(f"{bet.id}: deprecated", rows)
    for old_bet, bet in change.of(Prediction):
        if old_bet is None and not ledger.is_import(bet.run):
            rows = [("Statement", text(bet.statement)), ("Written by", _run(ledger, bet.run))]
            yield _table(f"{bet.id}: new", rows + list(_terms(ledger, bet)))
        elif old_bet and old_bet.title != bet.title:
            yield _table(
                f"{bet.id}: retitled",
                [("Before", text(old_bet.title or "")), ("After", text(bet.title or ""))],
            )


def _table(heading: str, rows: list[tuple[str, str]]) -> str:
    # In raw HTML, GitHub reads no Markdown.
    cells = "".join(f'<tr><th align="left">{name}</th><td>{value}</td></tr>\n' for name, value in rows)
    return f"### {heading}\n\n<table>\n{cells}</table>"


def _run(ledger: Ledger, id: str) -> str:
    run = ledger.run(id)
    return text(f"{run.byline}; {run.kind} run {run.id} of {run.date}" if run else f"missing run {id}")


def _terms(ledger: Ledger, bet: Prediction) -> Iterator[tuple[str, str]]:
    yield from ((f"Criterion {number}", text(each)) for number, each in enumerate(bet.criteria, start=1))
    yield from (("Does not count", text(each)) for each in bet.excludes)
    yield "Window", f"{ledger.starts(bet) or 'unknown'} to {bet.resolve_by or 'unknown'}"
    if bet.evidence_kinds:
        yield "Can be confirmed by", ", ".join(bet.evidence_kinds)


def _resolution(ledger: Ledger, bet: Prediction, resolution: Resolution) -> Iterator[tuple[str, str]]:
    yield "Resolved by", _run(ledger, resolution.run)
    if bet.overturned:
        yield "Overturns", f"{bet.overturned[-1].outcome}, by {_run(ledger, bet.overturned[-1].run)}"
    yield from _terms(ledger, bet)
    details = [f"checked on {resolution.date}"]
    details += [f"known on {resolution.known_on}"] if resolution.known_on else []
    details += [f"criterion {resolution.criterion}"] if resolution.criterion else []
    yield "Outcome", f"<b>{resolution.outcome}</b> ({', '.join(details)})"
    yield "Note", text(resolution.note or "")
    for source in filter(None, (ledger.get(Source, id) for id in resolution.evidence)):
        link = f'<a href="{text(quote(source.url, safe=":/?#[]@!$&()*+,;=%~"))}">{text(source.title)}</a>'
        checked = "the submitter found the quote on the page" if source.checked else "quote unchecked"
        published = source.published or "on an unknown day"
        facts = f"{text(source.url)}; {source.kind}; published {published}; {checked}"
        yield "Evidence", f"<blockquote>{text(source.quote)}</blockquote>{link} ({facts})"
