"""A stamp is held to every date rule. The authority tells the real time, so days count from that."""

import datetime as dt

import pytest

from kit import Repo

FERRY = "predictions/ferry"


def day(offset):
    return (dt.datetime.now(dt.UTC) + dt.timedelta(days=offset)).date().isoformat()


@pytest.fixture
def old(repo, authority):
    """Its bets were written long ago."""
    repo.patch("ledger", epoch=day(-500))
    repo.patch("runs/first", date=day(-400))
    repo.now = f"{day(0)}T23:59:59Z"
    return repo


def late(repo: Repo, name):
    repo.merge()
    repo.run("checkpoint")
    repo.merge()
    found = repo.findings("audit")
    return [x["message"] for x in found if x["rule"] == "stamped-late" and x["path"] == f"data/{name}.yaml"]


@pytest.mark.parametrize("ends", [-20, 20])
@pytest.mark.parametrize(
    ("kind", "act"),
    [
        ("resolution", lambda repo: repo.resolve(outcome="withdrawn")),
        ("deprecation", lambda repo: repo.deprecate()),
        ("amendment", lambda repo: repo.amend(statement="The ferry will not come.")),
    ],
)
def test_an_act_that_was_back_dated_to_before_the_deadline(old, kind, act, ends):
    old.patch(FERRY, resolve_by=day(ends))
    old.now, now = f"{day(-22)}T12:00:00Z", old.now
    act(old)
    old.now = now
    assert any(f"this {kind} " in message for message in late(old, FERRY)) == (ends < 0)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        (lambda: {"starts": day(-420), "resolve_by": day(-400)}, "the day after the bet started"),
        (lambda: {"starts": day(-1), "resolve_by": day(-1)}, "when the bet ended"),
        (lambda: {"starts": day(-9), "resolve_by": day(9)}, "the day after the bet started"),
        (lambda: {"resolve_by": day(9)}, None),
    ],
)
def test_a_bet_on_what_had_already_happened(old, terms, cause):
    old.patch("ledger", policy={"rules": 2})
    old.bet("new", run=old.work(kind="authoring"), **terms())
    assert [message.rpartition(", ")[2] for message in late(old, "predictions/new")] == [cause] * bool(cause)


@pytest.mark.parametrize(("then", "now", "is_late"), [(30, 400, True), (400, 30, False)])
def test_a_stamp_is_judged_by_the_policy_of_its_time(old, then, now, is_late):
    old.patch("ledger", policy={"run_age_days": then})
    old.merge()
    old.source("src-a", old.work(date=day(-90)))
    old.merge()
    old.patch("ledger", policy={"run_age_days": now})
    old.merge()
    old.source("src-b", "by-checker")
    assert bool(late(old, "sources/src-a")) == is_late != bool(late(old, "sources/src-b"))
