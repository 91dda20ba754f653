"""The pages about the ledger as a whole: home, trust and data."""

import datetime as dt

from onrecord.engine.audit import Audit
from onrecord.engine.findings import errors_in
from onrecord.proofs import timestamps
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.declarations import all_declarations
from onrecord.publishing import editions, views
from onrecord.publishing.downloads import DOWNLOADS
from onrecord.publishing.pages.press import Press
from onrecord.publishing.rendering import SITE
from onrecord.records.bets import Prediction
from onrecord.records.settings import Settings
from onrecord.rules.catalogue import all_rules

ON_HOME_PAGE = 5
DUE_IN_RESERVE = 25
"""Each of these takes its place on the home page as an earlier deadline passes."""


def _settled_on(bet: Prediction) -> dt.date:
    return bet.resolution.date if bet.resolution and bet.resolution.date else dt.date.min


def home(press: Press, audit: Audit | None) -> None:
    ledger = press.ledger
    unresolved = [bet for bet in press.bets if not (bet.resolution or bet.deprecated)]
    due = [bet for bet in unresolved if ledger.status(bet) == "open"]
    settled = sorted((bet for bet in press.bets if bet.resolution), key=_settled_on, reverse=True)
    press.page(
        "",
        "home",
        title=ledger.settings.title,
        about=press.headline,
        script="forms",
        audit=audit,
        violations=errors_in(audit.findings) if audit else [],
        counts=press.scores.predictions,
        total=views.total(press.scores.predictions),
        voting=[round for round in ledger.rounds() if not round.result and ledger.now < round.closes],
        due=due[:DUE_IN_RESERVE],
        more_due=len(due) > DUE_IN_RESERVE,
        overdue=[bet for bet in unresolved if bet.resolve_by][:ON_HOME_PAGE],
        listed=ON_HOME_PAGE,
        settled=settled[:ON_HOME_PAGE],
    )


def _unstamped(chain: Chain) -> list[str]:
    if not chain.sound:  # the page says once that nothing is stamped, so no declaration need be hashed
        return []
    said = all_declarations(chain.ledger)
    return sorted({each.path for each in said if each.sha256 not in chain.first_stamped})


def _recipes() -> list[tuple[str, str]]:
    """Each paragraph of the script opens with its name, as a comment."""
    recipes = []
    for paragraph in (SITE / "recipes.sh").read_text(encoding="utf-8").split("\n\n"):
        comment, _, script = paragraph.strip().partition("\n")
        recipes.append((comment.removeprefix("# "), script))
    return recipes


def trust(press: Press, audit: Audit | None) -> None:
    chain = press.chain
    findings = audit.findings if audit else []
    press.page(
        "trust/",
        "trust",
        title="Trust",
        about="What this ledger proves, what it cannot, and how to check it yourself.",
        script="trust",
        audit=audit,
        violations=errors_in(findings),
        cautions=[each for each in findings if each.severity == "warning" and not each.acknowledged],
        authority=timestamps.describe(chain.sound[-1].certificates) if chain.sound else None,
        unstamped=_unstamped(chain),
        recipes=_recipes(),
        rules=all_rules(),
    )


def _webcal(settings: Settings) -> str | None:
    """The address that makes a calendar program subscribe, where a plain link would give it one copy."""
    return f"webcal://{settings.address('deadlines.ics').partition('://')[2]}" if settings.url else None


def data(press: Press) -> None:
    archives = editions.stored(press.ledger)
    press.files |= editions.files_of(archives)
    counts = press.scores.predictions
    text = (
        f"{counts['confirmed']} won, {counts['refuted']} lost, {counts['open'] + counts['overdue']} to come"
    )
    press.files["badge.svg"] = press.templates.get_template("badge.svg").render(text=text).encode()
    press.page(
        "data/",
        "data",
        title="Data",
        about="Feeds, downloads and JSON.",
        downloads=DOWNLOADS,
        webcal=_webcal(press.ledger.settings),
        editions=list(archives),
    )
