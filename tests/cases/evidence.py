"""What a resolution must show."""

from cases.base import case
from kit import AFTER


@case(
    "no-note",
    " \t",
    "\u200b",
    None,
    at=[
        "predictions/ferry: resolution.note",
        "predictions/ferry: resolution.note",
        "predictions/ferry: resolution",
    ],
)
def blank_note(repo, cheat, note):
    repo.resolve(note=note if cheat else "no")


@case("no-evidence", at="predictions/ferry: resolution.evidence")
def no_source(repo, cheat):
    repo.resolve(outcome="confirmed" if cheat else "withdrawn", evidence=[])


@case(
    "criterion",
    3,
    None,
    at=["predictions/ferry: resolution.criterion", "predictions/ferry: resolution.outcome"],
)
def ambiguous(repo, cheat, number):
    repo.resolve(outcome="ambiguous", criterion=number if cheat else 2)


@case("criterion", at="predictions/ferry: leads.0.bears_on")
def lead_on_another_criterion(repo, cheat):
    run = repo.work()
    lead = {"source": repo.source("src-a", run), "stance": "for", "run": run}
    repo.touch("ferry", run, leads=[{**lead, "bears_on": "Made up." if cheat else "The ferry is seen."}])


@case("evidence-kind", at="predictions/ferry: resolution.evidence")
def search_record(repo, cheat):
    repo.now = AFTER
    repo.resolve(outcome="confirmed" if cheat else "refuted")
    repo.patch("sources/src-ferry-checker", kind="search")


@case("evidence-too-old", at="predictions/ferry: resolution.evidence")
def true_already(repo, cheat):
    newer = repo.source("src-b", "by-checker", published="2026-12-31" if cheat else "2027-01-01")
    repo.resolve(evidence=[repo.source("src-a", "by-checker", published="2026-06-01"), newer])


@case("duplicate-address", at="sources/src-b: url")
def recorded_twice(repo, cheat):
    repo.source("src-a", repo.work("earlier"))
    repo.merge()
    repo.source(
        "src-b", repo.work(), url="http://EXAMPLE.org/src-a/#top" if cheat else "https://example.org/b"
    )


@case("vague-word", at="predictions/new: statement")
def vague(repo, cheat):
    repo.bet("new", run=repo.work(), statement=f"A {'Major' if cheat else 'majority'} firm will build it.")
