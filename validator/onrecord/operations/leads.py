"""Recording what research found on a bet."""

from dataclasses import dataclass

from onrecord.editing.edit import Edit
from onrecord.errors import BadRequest
from onrecord.operations import sources
from onrecord.operations.bets import require_undeprecated
from onrecord.operations.research import require_pages
from onrecord.operations.sources import SEARCH, Attach, Citation, Cite
from onrecord.proofs.research import Passage, Research
from onrecord.records.bets import Prediction
from onrecord.records.fields import LONGEST_TEXT
from onrecord.reports.offers import title_of_search
from onrecord.reports.research import record_of_search

UNLABELLED_KEPT = 3
"""For each criterion."""


@dataclass(frozen=True)
class Attached:
    """The ids of sources."""

    sources: list[str]
    search: str
    """The record of the search, which a refutation can cite."""


def attach(edit: Edit, research: Research) -> Attached:
    """A passage with a stance becomes a source and a lead. One that nobody labelled becomes only a source."""
    if research.ledger != edit.ledger.settings.name:
        raise BadRequest("Only research on one of this ledger's bets can be attached.")
    bet = edit.ledger.need(Prediction, research.id)
    require_undeprecated(bet)
    if research.parts != (list(bet.criteria) or [bet.statement]):
        raise BadRequest(f"{bet.id} was amended since this research. Run it again.")
    require_pages(research)
    recorded = []
    for passage in _worth_keeping(research):
        # The run says who gave the stance, and that is how the site knows to name the model.
        models = (research.model, research.served_model) if passage.labelled_by == "model" else None
        id = sources.record(edit, _citation_of(passage), models=models)
        if passage.stance and bet.criteria:
            sources.attach(edit, Attach(id, bet.id, passage.stance, passage.part, models))
        recorded.append(id)
    cite = Cite("", record_of_search(research)[:LONGEST_TEXT], SEARCH, title_of_search(bet))
    models = (research.model, research.served_model) if research.model else None
    search = sources.record(
        edit, Citation(sources.search_for(bet, cite), ""), models=models, name=f"search {bet.id}"
    )
    return Attached(list(dict.fromkeys(recorded)), search)


def _worth_keeping(research: Research) -> list[Passage]:
    """One for each domain and stance, since `weigh` could not tell a copy from a second source."""
    kept: list[Passage] = []
    for part in range(1, len(research.parts) + 1):
        best: dict[tuple[str, str | None], Passage] = {}
        for _, passage in research.on(part):
            if passage.stance:
                best.setdefault((passage.domain, passage.stance), passage)
            elif not passage.labelled_by:
                best.setdefault((passage.url, None), passage)
        kept += [each for each in best.values() if each.stance]
        kept += [each for each in best.values() if not each.stance][:UNLABELLED_KEPT]
    return kept


def _citation_of(passage: Passage) -> Citation:
    cite = Cite(
        passage.url,
        passage.quote,
        title=passage.title,
        publisher=passage.publisher,
        published=passage.published,
    )
    return Citation(cite, "", passage.page_sha256)
