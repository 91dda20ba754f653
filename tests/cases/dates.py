"""Deadlines."""

from cases.base import FERRY, case
from kit import AFTER


@case("refuted-early", at="predictions/ferry: resolution.date")
def refuted_on_the_last_day(repo, cheat):
    repo.now = "2027-12-31T23:59:59Z" if cheat else "2028-01-01T00:00:00Z"
    repo.resolve(outcome="refuted")


@case("future-date", at="predictions/ferry: resolution.date")
def refuted_where_the_day_has_not_ended(repo, cheat):
    repo.patch("ledger", timezone="America/Los_Angeles" if cheat else "Asia/Tokyo")
    repo.merge()
    repo.now = "2028-01-01T03:00:00Z"
    repo.resolve(outcome="refuted")


@case("withdrawn-late", None, "2027-12-29", at="predictions/ferry: resolution.date")
def withdrawn_on_the_last_day(repo, cheat, dated):
    repo.now = "2027-12-31T00:00:00Z" if cheat else "2027-12-30T23:59:59Z"
    repo.resolve(outcome="withdrawn", evidence=None, date=dated or repo.today)


@case("withdrawn-late", at="predictions/ferry: resolution.date")
def loss_corrected_to_withdrawal(repo, cheat):
    repo.now = AFTER
    repo.resolve(outcome="refuted")
    repo.merge()
    repo.resolve(outcome="withdrawn" if cheat else "confirmed", by="third")
    return "third"


@case(
    "date-order",
    ("date", "2026-12-31", "2027-01-01"),
    ("known_on", "2027-06-02", "2027-06-01"),
    ("known_on", "2026-12-31", "2027-01-01"),
    at=[
        "predictions/ferry: resolution.date",
        "predictions/ferry: resolution.known_on",
        "predictions/ferry: resolution.known_on",
    ],
)
def out_of_order(repo, cheat, name, wrong, right):
    repo.resolve(**{name: wrong if cheat else right})


@case("future-date", at="runs/by-checker: date")
def future_run(repo, cheat):
    repo.work(date="2027-06-02" if cheat else "2027-06-01")


@case("future-date", at="predictions/ferry: resolution.date")
def future_resolution(repo, cheat):
    repo.resolve(date="2027-06-02" if cheat else "2027-06-01")


@case("overdue", at="predictions/ferry: resolve_by")
def unresolved(repo, cheat):
    repo.now = "2028-01-01" if cheat else "2027-12-31T23:59:59Z"
    repo.patch(FERRY, title="Ferry")


@case(
    "backdated-bet",
    ({"starts": "2027-05-30"}, {"starts": "2027-05-31"}),
    ({"starts": "2027-05-31", "resolve_by": "2027-05-31"}, {"resolve_by": "2027-06-01"}),
    at=["predictions/new: starts", "predictions/new: resolve_by"],
)
def new_bet(repo, cheat, wrong, right):
    repo.bet("new", run=repo.work(kind="authoring"), **(wrong if cheat else right))


@case("backdated-bet", at="predictions/new: run")
def start_taken_from_an_old_run(repo, cheat):
    repo.bet("new", run=repo.work(kind="authoring", date="2027-05-20"), starts=None if cheat else repo.today)
