"""Nobody judges their own bet."""

from onrecord.records.bets import Grade, Prediction, Run
from onrecord.records.identity import model_key
from onrecord.records.ledger import Ledger
from onrecord.records.problems import Problem, Problems
from onrecord.rules.registry import rule


def overlap(one: Run | None, other: Run | None) -> str | None:
    """What two runs share, if anything. A missing run is another rule's finding."""
    if not one or not other:
        return None
    if one.is_by(other.operator):
        return f"the operator {one.operator}"
    theirs = {model_key(name) for name in (other.model, other.served_model) if name}
    shared = [name for name in (one.model, one.served_model) if name and model_key(name) in theirs]
    return f"the model {shared[0]}" if shared else None


@rule("not-independent", fix="Ask another operator to do it, with another model if both are agents.")
def not_independent(bet: Prediction, ledger: Ledger) -> Problems:
    """A resolver shares no operator and no model, configured or served, with the bet's author, with anyone
    who sharpened it, or with the resolver that it overturns. Nor does a sharpener with the author."""
    sharpeners = [(index, each) for index, each in enumerate(bet.amendments) if each.sharpens]
    for index, amendment in sharpeners:
        if shared := overlap(ledger.run(amendment.run), ledger.run(bet.run)):
            yield Problem(
                f"the sharpener shares {shared} with the author", ("amendments", index, "run"), ("run",)
            )
    parties = [("the author", bet.run), *(("a sharpener", each.run) for _, each in sharpeners)]
    overturned: list[tuple[str, str]] = []
    for at, resolution in bet.resolutions():
        for party, run in () if ledger.is_import(resolution.run) else parties + overturned:
            if shared := overlap(ledger.run(resolution.run), ledger.run(run)):
                see = ("run",) if run == bet.run else None
                yield Problem(f"the resolver shares {shared} with {party}", (*at, "run"), see)
        overturned = [("the resolver that it overturns", resolution.run)]


@rule("not-verification", fix="Resolve it under a run whose `kind` is verification.")
def not_verification(bet: Prediction, ledger: Ledger) -> Problems:
    """A resolution comes from a run that set out to verify."""
    for at, resolution in ledger.judged_here(bet):
        if (run := ledger.run(resolution.run)) and run.kind != "verification":
            yield Problem(f"the run {run.id} has the kind {run.kind}", (*at, "run"))


@rule("not-reviewed", fix="Add the run to the bet's `reviewed` list.")
def not_reviewed(bet: Prediction, ledger: Ledger) -> Problems:
    """`reviewed` lists every later run that touched a bet, so that one line shows who had a hand in it.
    The author's grades need not be listed."""
    listed = {bet.run, *bet.reviewed}
    for at, act in bet.acts():
        if act.run not in listed and not isinstance(act, Grade) and not ledger.is_import(act.run):
            yield Problem(f"the run {act.run} is not in `reviewed`", (*at, "run"))
