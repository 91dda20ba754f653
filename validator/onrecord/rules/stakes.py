"""Nobody with a score at stake changes the terms on which others have forecast."""

from onrecord.records.bets import Act, Amendment, Deprecation, Prediction, Resolution
from onrecord.records.change import Change
from onrecord.records.ledger import Ledger
from onrecord.records.problems import Problem, Problems
from onrecord.rules.registry import rule


def undoing(act: Act) -> str | None:
    """The name of an act that rewrites a bet or takes it out of the scores, and None for any other."""
    if isinstance(act, Amendment) and act.sharpens:
        return "sharpening"
    if isinstance(act, Resolution) and act.outcome == "withdrawn":
        return "withdrawal"
    return "deprecation" if isinstance(act, Deprecation) else None


def _operators_on(change: Change, bet: Prediction) -> set[str]:
    """Those who forecast here, on the branch or on the base as it is now."""
    everyone = (who for ledger in (change.after, change.target) for who in ledger.forecasters_on(bet))
    return {who.operator.lower() for who in everyone if who.operator and not who.is_imported}


@rule("has-a-stake", fix="Ask an operator who has not forecast on the bet to do it.", edition=2)
def has_a_stake(change: Change) -> Problems:
    """Once two operators have forecast on a bet, neither may sharpen, deprecate or withdraw it. Otherwise
    whoever was losing could rewrite the bet, or make it go away."""
    for bet, at, act in change.acts:
        run = change.after.run(act.run)
        if not run or run.kind == "import" or not (name := undoing(act)):
            continue
        operators = _operators_on(change, bet)
        if run.operator.lower() in operators and (others := sorted(operators - {run.operator.lower()})):
            message = f"this {name} is by {run.operator}, who has forecast on the bet against {others[0]}"
            yield Problem(message, (*at, "run"), path=bet.path)


@rule(
    "resolver-forecast",
    fix="Read the evidence with extra care, or find another resolver.",
    severity="warning",
)
def resolver_forecast(bet: Prediction, ledger: Ledger) -> Problems:
    """A resolver who forecast on a bet has a score at stake in its outcome."""
    for who in ledger.interested_resolvers(bet):
        yield Problem(
            f"the resolver, {who.operator}, forecast on this bet as {who.id}", ("resolution", "run")
        )
