"""The pages about the ledger as a whole: home and data."""

import datetime as dt

from onrecord.engine.audit import Audit
from onrecord.engine.findings import errors_in
from onrecord.publishing import editions, views
from onrecord.publishing.downloads import DOWNLOADS
from onrecord.publishing.pages.press import Press
from onrecord.records.bets import Prediction
from onrecord.records.settings import Settings

ON_HOME_PAGE = 5
DUE_IN_RESERVE = 25
"""Each of these takes its place on the home page as an earlier deadline passes."""


def _settled_on(bet: Prediction) -> dt.date:
    return bet.resolution.date if bet.resolution and bet.resolution.date else dt.date.min


def home(press: Press, audit: Audit | None) -> None:
    ledger = press.ledger
    unresolved = [bet for bet in press.bets if not (bet.resolution or bet.deprecated or bet.grades)]
    graded = [bet for bet in press.bets if bet.is_only_graded]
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
        graded=sorted(graded, key=lambda bet: bet.grades[-1].date, reverse=True),
        how_grades_fared=views.self_graded(press.scores.self_graded),
        listed=ON_HOME_PAGE,
        settled=settled[:ON_HOME_PAGE],
    )


def _webcal(settings: Settings) -> str | None:
    """The address that makes a calendar program subscribe, where a plain link would give it one copy."""
    return f"webcal://{settings.address('deadlines.ics').partition('://')[2]}" if settings.url else None


def data(press: Press) -> None:
    archives = editions.stored(press.ledger)
    press.files |= editions.files_of(archives)
    text = views.badge(press.scores.predictions, press.scores.self_graded)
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
