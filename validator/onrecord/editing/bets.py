"""What can be done to a bet. Whether it may be done is for the rules to say."""

from typing import Literal

from onrecord.editing.edit import Edit, slug
from onrecord.engine.findings import Finding
from onrecord.errors import AtFault, CannotRun
from onrecord.records.bets import Amendment, Deprecation, Lead, Prediction, Resolution, Source, Was
from onrecord.records.fields import Data


def write(edit: Edit, id: str | None, fields: Data) -> Prediction:
    id = id or edit.free_id(Prediction, slug(fields["title"] or fields["statement"]) or "bet")
    fields = {**fields, "starts": fields["starts"] or edit.ledger.today}
    bet = Prediction(id=id, run=edit.run("authoring", f"write {id}"), **fields)
    edit.create(bet)
    return bet


def add_source(edit: Edit, fields: Data, job: str | None = None) -> str:
    """The id of a source with these words from this address, which is recorded unless it is already."""
    for source in edit.ledger.all(Source):
        if (source.url, source.quote, source.kind) == (fields["url"], fields["quote"], fields["kind"]):
            return source.id
    id = edit.free_id(Source, f"src-{slug(fields['title']) or 'page'}")
    run = edit.run("verification", job or id, any_kind=job is None)
    edit.create(Source(id=id, accessed=edit.ledger.today, run=run, **fields))
    return id


def _touch(edit: Edit, bet: Prediction, job: str, *, any_kind: bool = True) -> str:
    if job != "weigh" and edit.is_draft(bet):
        raise AtFault(f"{bet.id} is not merged yet. Until it is, just edit or delete {bet.path}.")
    if job != "amend" and bet.deprecated:
        raise AtFault(f"{bet.id} was deprecated on {bet.deprecated.date}, and that is final.")
    run = edit.run("verification", f"{job} {bet.id}", any_kind=any_kind)
    if run not in (bet.run, *bet.reviewed):
        edit.append(bet, ("reviewed",), run)
    return run


def require_resolvable(bet: Prediction, correct: bool) -> None:
    if bet.resolution and not correct:
        raise AtFault(f"{bet.id} is already {bet.resolution.outcome}. To overturn that, add --correct.")
    if correct and not bet.resolution:
        raise AtFault(f"{bet.id} has no resolution to correct. Leave out --correct.")


def bars_to_resolving(edit: Edit, bet: Prediction) -> list[Finding]:
    """What the rules would say against this operator, asked before they do any typing."""
    trial = Edit(edit.root, edit.ledger, edit.operator)
    trial.model, trial.served_model = edit.model, edit.served_model
    resolve(trial, bet, {"outcome": "confirmed"})
    return [finding for finding in trial.judge() if finding.rule == "not-independent"]


def resolve(edit: Edit, bet: Prediction, fields: Data) -> None:
    run = _touch(edit, bet, "resolve", any_kind=False)
    edit.put(bet, ("resolution",), Resolution(date=edit.ledger.today, run=run, **fields))
    if bet.resolution:
        edit.append(bet, ("overturned",), bet.resolution)


def amend(edit: Edit, bet: Prediction, wording: Data, reason: str) -> None:
    changed = {name: value for name, value in wording.items() if value != getattr(bet, name)}
    if not changed:
        raise CannotRun(
            f"That would change nothing in {bet.id}. Give a new wording or thesis that is not blank."
        )
    run = _touch(edit, bet, "amend")
    for name, value in changed.items():
        edit.put(bet, (name,), value)
    was: Data = {name: None if getattr(bet, name) == () else getattr(bet, name) for name in changed}
    edit.append(bet, ("amendments",), Amendment(edit.ledger.today, run, reason, Was(**was)))


def deprecate(edit: Edit, bet: Prediction, reason: str, superseded_by: str | None) -> None:
    edit.put(
        bet,
        ("deprecated",),
        Deprecation(edit.ledger.today, _touch(edit, bet, "deprecate"), reason, superseded_by),
    )


def attach(
    edit: Edit, bet: Prediction, source: str, stance: Literal["for", "against"], criterion: int
) -> None:
    if not 1 <= criterion <= len(bet.criteria):
        raise CannotRun(f"{bet.id} has no criterion {criterion}. `onrecord show {bet.id}` numbers them.")
    text = bet.criteria[criterion - 1]
    if not any((lead.source, lead.stance, lead.bears_on) == (source, stance, text) for lead in bet.leads):
        edit.append(bet, ("leads",), Lead(source, stance, text, _touch(edit, bet, "weigh")))
