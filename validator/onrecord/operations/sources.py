"""Recording evidence, and attaching it to a bet."""

import datetime as dt
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from onrecord.editing.edit import Edit
from onrecord.editing.naming import Models, run_for, slug, unique_id
from onrecord.errors import AtFault, BadRequest, setting
from onrecord.operations.bets import require_undeprecated, review
from onrecord.proofs.research import Stance
from onrecord.records.addresses import holds_login
from onrecord.records.bets import Checked, Lead, Prediction, Source
from onrecord.remote import archive, quotes
from onrecord.remote.fetching import Forbidden

DEFAULT_KIND = "web-page"
SEARCH = "search"


@dataclass(frozen=True)
class Cite:
    """A page, and the words on it that matter. The page itself fills in what is left as None."""

    url: str
    quote: str
    kind: str = DEFAULT_KIND
    title: str | None = None
    publisher: str | None = None
    published: dt.date | None = None
    archive_url: str | None = None
    offline: bool = False
    allow_private: bool = False


@dataclass(frozen=True)
class Citation:
    """A page that has been looked at, if it could be."""

    cite: Cite
    notice: str
    page_sha256: str | None = None
    """Set where the quote was found."""


def search_for(bet: Prediction, cite: Cite) -> Cite:
    """A source needs an address. A search with none gets one at which a reader can make their own."""
    if cite.url:
        return cite
    url = f"https://duckduckgo.com/?{urlencode({'q': bet.statement[:150]})}"
    return replace(
        cite, url=url, title=cite.title or "A search with no address given; this link makes a new one"
    )


def as_kind(source: Source, kind: str) -> Cite:
    """A source never changes, so another kind makes another source. Its page is looked at again."""
    return Cite(
        source.url, source.quote, kind, source.title, source.publisher, source.published, source.archive_url
    )


def _needs_fetching(cite: Cite) -> bool:
    # A search's words are on no page. A login is sent nowhere, as the rules will refuse it.
    return not (cite.offline or cite.kind == SEARCH or holds_login(cite.url))


def look_up(cite: Cite) -> Citation:
    """Fetches the page, so no lock is held meanwhile."""
    unchecked = "The source is recorded unchecked."
    if not _needs_fetching(cite):
        return Citation(cite, unchecked)
    try:
        page = quotes.read(cite.url, cite.allow_private)
    except quotes.Unreachable as error:
        return Citation(cite, f"{cite.url} could not be read: {error}.\n{unchecked}")
    if not page.holds(cite.quote):
        raise AtFault(
            f"The quote is not on {cite.url}. Copy it again, "
            f"or record it unchecked with {setting('offline', True)}."
        )
    described = replace(
        cite,
        title=cite.title or page.title,
        publisher=cite.publisher or page.publisher,
        published=cite.published or page.published,
    )
    return Citation(described, "The quote is on the page.", page.sha256)


def cited(edit: Edit, source: Cite | Citation) -> Citation:
    if isinstance(source, Citation):
        return source
    if _needs_fetching(source):
        with edit.waiting():
            citation = look_up(source)
    else:
        citation = look_up(source)
    edit.desk.notify(citation.notice)
    return citation


def record(
    edit: Edit, citation: Citation, run: str | None = None, models: Models | None = None, name: str = ""
) -> str:
    """The id of a source with these words from this address, which is recorded unless it is already."""
    cite, today = citation.cite, edit.ledger.today
    # What an issue asks for is worked out again to confirm it, so it may depend on neither main nor the page.
    from_issue = edit.desk.via is not None
    for source in () if from_issue else edit.ledger.all(Source):
        same_words = (source.url, source.quote, source.kind) == (cite.url, cite.quote, cite.kind)
        # A source never changes, so one that lacks the archived copy cannot stand in.
        if same_words and cite.archive_url in (None, source.archive_url):
            return source.id
    place = cite.url.partition("://")[2] or cite.url
    title = cite.title or place
    name = name or (place if from_issue else title)
    id = unique_id(edit, Source, f"src-{slug(name) or 'page'}")
    edit.create(
        Source(
            id=id,
            url=cite.url,
            title=title,
            kind=cite.kind,
            quote=cite.quote,
            accessed=today,
            run=run or run_for(edit, "add a source", "verification", "authoring", models=models),
            published=cite.published,
            publisher=cite.publisher,
            archive_url=cite.archive_url,
            checked=Checked(today, citation.page_sha256) if citation.page_sha256 else None,
        )
    )
    return id


def _with_archive(citation: Citation, wayback: str, today: dt.date) -> Citation:
    """With the address of the nearest archived copy, if the quote is in it. It asks the network."""
    cite = citation.cite
    if cite.kind == SEARCH or holds_login(cite.url):
        return replace(citation, notice="No archived copy is recorded, since there is no page to look up.")
    try:
        copy = archive.nearest_copy(wayback, cite.url, today)
        holds = copy and quotes.read(copy, cite.allow_private).holds(cite.quote)
    except (quotes.Unreachable, Forbidden) as error:
        cause = f"the archive could not be read: {str(error).rstrip('.')}"
    else:
        if holds:
            return replace(
                citation, cite=replace(cite, archive_url=copy), notice=f"The quote is also in {copy}"
            )
        cause = f"the quote is not in the nearest one, {copy}" if copy else "the Wayback Machine has none"
    return replace(citation, notice=f"No archived copy is recorded, since {cause}.")


def add(edit: Edit, request: Cite | Citation, wayback: str | None = None) -> str:
    """Returns the source's id. Given the Wayback Machine's address, it looks for an archived copy too."""
    citation = cited(edit, request)
    if wayback:
        if citation.cite.offline or citation.cite.archive_url:
            archive, offline, given = (
                setting("archive", True),
                setting("offline", True),
                setting("archive_url"),
            )
            raise BadRequest(f"{archive} looks a copy up, so it goes with neither {offline} nor {given}.")
        with edit.waiting():
            citation = _with_archive(citation, wayback, edit.ledger.today)
        edit.desk.notify(citation.notice)
    return record(edit, citation)


@dataclass(frozen=True)
class Attach:
    source: str
    bet: str
    stance: Stance
    criterion: int = 1
    models: Models | None = None


def attach(edit: Edit, request: Attach) -> Lead:
    source, bet = edit.ledger.need(Source, request.source), edit.ledger.need(Prediction, request.bet)
    if not 1 <= request.criterion <= len(bet.criteria):
        raise BadRequest(
            f"{bet.id} has no criterion {request.criterion}. `onrecord show {bet.id}` numbers them."
        )
    text = bet.criteria[request.criterion - 1]
    for lead in bet.leads:
        if (lead.source, lead.stance, lead.bears_on) == (source.id, request.stance, text):
            return lead
    require_undeprecated(bet)
    run = review(edit, bet, "weigh", "verification", "authoring", models=request.models)
    lead = Lead(source.id, request.stance, text, run)
    edit.append(bet, ("leads",), lead)
    return lead
