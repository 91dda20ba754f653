"""One bet, with all that has happened to it, as plain text."""

from collections.abc import Iterator
from textwrap import indent

from onrecord.records.bets import Prediction, Resolution, Source
from onrecord.records.ledger import Ledger


def terms(ledger: Ledger, bet: Prediction) -> Iterator[str]:
    yield f"{bet.id} ({ledger.status(bet)})" + (f": {bet.title}" if bet.title else "")
    yield f"\n{bet.statement}\n"
    first, last = (day or "an unknown day" for day in (ledger.starts(bet), bet.resolve_by))
    yield f"Counts events from {first} through {last}."
    yield f"Written by {_by(ledger, bet.run)}."
    yield from (f"Does not count: {text}" for text in bet.excludes)
    if bet.evidence_kinds:
        yield f"Can be confirmed by: {', '.join(bet.evidence_kinds)}"


def criteria(bet: Prediction) -> list[str]:
    return [f"Criterion {n} of {len(bet.criteria)}: {text}" for n, text in enumerate(bet.criteria, start=1)]


def story(ledger: Ledger, bet: Prediction) -> str:
    lines = [*terms(ledger, bet), *criteria(bet)]
    if bet.thesis:
        lines.append(f"\nThesis: {bet.thesis}")
    for index, amendment in enumerate(bet.amendments):
        lines.append(f"\n{amendment.date}: amended by {_by(ledger, amendment.run)}. {amendment.reason}")
        for name, old, new in bet.differences(index):
            lines += [f"  {name}", indent(old or "(absent)", "  - "), indent(new or "(absent)", "  + ")]
    for _, resolution in bet.resolutions():
        lines += _resolution(ledger, resolution, overturned=resolution is not bet.resolution)
    if end := bet.deprecated:
        successor = f" Superseded by {end.superseded_by}." if end.superseded_by else ""
        lines.append(f"\n{end.date}: deprecated by {_by(ledger, end.run)}. {end.reason}{successor}")
    if files := ledger.forecasts_on(bet):
        lines.append("\nLatest forecasts:")
        for file in files:
            p = ledger.latest(file).known_p
            lines.append(f"  {file.forecaster}: {'sealed' if p is None else f'{100 * p:.4g}%'}")
    return "\n".join(lines)


def _by(ledger: Ledger, run_id: str) -> str:
    run = ledger.run(run_id)
    return f"{'an import by ' if run.kind == 'import' else ''}{run.byline}" if run else "a missing run"


def _resolution(ledger: Ledger, resolution: Resolution, overturned: bool) -> Iterator[str]:
    fate = ", later overturned" if overturned else ""
    yield f"\n{resolution.date or 'Undated'}: {resolution.outcome} by {_by(ledger, resolution.run)}{fate}."
    if resolution.note:
        yield indent(resolution.note, "  ")
    for source in filter(None, (ledger.get(Source, id) for id in resolution.evidence)):
        yield f"  {source.id}: {source.url} (quote {'found on the page' if source.checked else 'unchecked'})"
        yield indent(source.quote, "    > ")
