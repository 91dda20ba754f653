"""Writing, amending and deprecating a bet."""

import datetime as dt
from dataclasses import asdict, dataclass

from onrecord.editing import drafts
from onrecord.editing.edit import Edit
from onrecord.editing.naming import Models, RunKind, run_for, slug
from onrecord.errors import AtFault, BadRequest
from onrecord.operations import forecasts
from onrecord.records.bets import Amendment, Deprecation, Prediction, Was
from onrecord.records.fields import Data
from onrecord.records.questions import Asks
from onrecord.records.roles import defaults_of


@dataclass(frozen=True, kw_only=True)
class NewBet:
    id: str | None = None
    statement: str
    criteria: tuple[str, ...] = ()
    """By default the statement."""
    resolve_by: dt.date
    asks: Asks | None = None
    given: str | None = None
    closes: dt.date | None = None
    starts: dt.date | None = None
    excludes: tuple[str, ...] = ()
    evidence_kinds: tuple[str, ...] = ()
    thesis: str | None = None
    title: str | None = None
    priority: float | None = None
    horizon: str | None = None
    tags: tuple[str, ...] = ()
    forecast: object = None
    """The author's own, in any form that a `Forecast` takes."""


def new(edit: Edit, request: NewBet) -> Prediction:
    id = request.id or edit.free_id(Prediction, slug(request.title or request.statement) or "bet")
    terms: Data = vars(request) | {
        "id": id,
        "starts": request.starts or edit.ledger.today,
        "criteria": request.criteria or (request.statement,),
    }
    said = terms.pop("forecast")
    bet = Prediction(run=run_for(edit, f"write {id}", "authoring"), **terms)
    edit.create(bet)
    if said is not None:
        edit.require_readable()
        forecasts.forecast(edit, forecasts.Forecast(id, said))
    return bet


@dataclass(frozen=True)
class Wording:
    """None leaves a field as it is."""

    statement: str | None = None
    criteria: tuple[str, ...] | None = None
    excludes: tuple[str, ...] | None = None
    evidence_kinds: tuple[str, ...] | None = None
    thesis: str | None = None


@dataclass(frozen=True)
class Amend:
    bet: str
    wording: Wording
    reason: str


def amend(edit: Edit, request: Amend) -> Amendment:
    bet = merged_bet(edit, request.bet)
    given = asdict(request.wording).items()
    changed = {name: value for name, value in given if value not in (None, getattr(bet, name))}
    if not changed:
        raise BadRequest(
            f"That would change nothing in {bet.id}. Give a new wording or thesis that is not blank."
        )
    run = review(edit, bet, "amend", "verification", "authoring")
    was = {}
    for name, value in changed.items():
        edit.put(bet, (name,), value)
        old = getattr(bet, name)
        was[name] = None if old == defaults_of(Prediction).get(name) else old
    amendment = Amendment(edit.ledger.today, run, request.reason, Was(**was))
    edit.append(bet, ("amendments",), amendment)
    return amendment


@dataclass(frozen=True)
class Deprecate:
    bet: str
    reason: str
    superseded_by: str | None = None


def deprecate(edit: Edit, request: Deprecate) -> Deprecation:
    """It replaces a verdict that this branch holds, and that is not merged."""
    bet = drafts.take_back(edit, merged_bet(edit, request.bet))
    require_undeprecated(bet)
    run = review(edit, bet, "deprecate", "verification", "authoring")
    deprecation = Deprecation(edit.ledger.today, run, request.reason, request.superseded_by)
    edit.put(bet, ("deprecated",), deprecation)
    return deprecation


def merged_bet(edit: Edit, id: str) -> Prediction:
    bet = edit.ledger.need(Prediction, id)
    if not edit.merged.exists(bet.path):
        raise AtFault(f"{bet.id} is not merged yet. Until it is, just edit or delete {bet.path}.")
    return bet


def require_undeprecated(bet: Prediction) -> None:
    if bet.deprecated:
        raise AtFault(f"{bet.id} was deprecated on {bet.deprecated.date}, and that is final.")


def review(edit: Edit, bet: Prediction, job: str, *kinds: RunKind, models: Models | None = None) -> str:
    """The id of the run that does a job on a bet, which the bet then lists."""
    run = run_for(edit, f"{job} {bet.id}", *kinds, models=models)
    if run not in (bet.run, *bet.reviewed):
        edit.append(bet, ("reviewed",), run)
    return run
