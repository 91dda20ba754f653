"""`score --compare`."""

import datetime as dt
import random

import numpy
import pytest

import onrecord
from kit import AFTER
from onrecord.records.ledger import Ledger
from onrecord.records.working import WorkingFolder
from onrecord.scoring.comparing import leagues
from onrecord.scoring.counting import scored_bets


def enter(repo, *ids, operator="lab"):
    for id in ids:
        repo.write(f"forecasters/{id}", name=id, kind="agent", operator=operator, model=id)


def settle(repo, *ids):
    repo.now = AFTER
    for id in ids:
        repo.resolve(id)


def test_only_the_bets_that_all_forecast_count_whatever_their_kind(repo):
    enter(repo, "large", "small")
    repo.patch("predictions/otter", asks={"kind": "number", "low": 0, "high": 10})
    for who, p, quantiles in (("large", 0.9, [2, 3, 5]), ("small", 0.6, [4, 4, 4])):
        repo.forecast("ferry", who, p=0.01)
        repo.forecast("ferry", who, p=p, served_model="large")
        repo.write(f"forecasts/otter/{who}", forecasts=[{"at": repo.now, "quantiles": quantiles}])
        repo.forecast("clock", who)
    repo.forecast("tram", "small", p=1)
    settle(repo, "ferry", "tram")
    repo.resolve("otter", "answered", answer="4")
    compared = repo.json("score", "--compare", "small", "large")
    large, small = compared["forecasters"]
    assert (compared["n"], large["id"], large["left_out"], small["left_out"]) == (2, "large", 0, 1)
    assert (large["loss"], small["loss"]) == pytest.approx(((0.01 + 0.053333) / 2, 0.16 / 2), abs=1e-6)
    assert (large["substituted"], small["substituted"]) == (0, 1)
    (pair,) = compared["pairs"]
    assert pair["difference"] == pytest.approx(small["loss"] - large["loss"])
    assert (pair["wins"], pair["losses"], pair["interval"], pair["too_close"]) == (1, 1, None, True)
    assert repo.json("score", "--compare") == repo.json("score", "--compare", "large,small") == compared
    assert "too close to call" in repo.run("score", "--compare").stdout
    assert onrecord.open(repo.root, now=dt.date(2028, 1, 5)).compare("large", "small").n == 2


def test_a_paired_interval_finds_a_small_steady_lead_that_separate_ones_miss(repo):
    enter(repo, "large", "small", "twin")
    chance, ids = random.Random(1), [f"bet-{n}" for n in range(40)]
    for id in ids:
        repo.bet(id, run="first")
        p = chance.uniform(0.1, 0.9)
        for who, said in (("large", p + 0.03), ("small", p), ("twin", p + chance.uniform(-0.1, 0.1))):
            repo.forecast(id, who, p=round(said, 3))
    settle(repo, *ids)
    compared = repo.json("score", "--compare")
    rows = {row["id"]: row for row in compared["forecasters"]}
    pairs = {frozenset((x["a"], x["b"])): x for x in compared["pairs"]}
    steady = pairs[frozenset(("large", "small"))]
    assert rows["large"]["interval"][1] > rows["small"]["interval"][0]
    assert (steady["a"], steady["too_close"]) == ("large", False) and pairs[frozenset(("small", "twin"))][
        "too_close"
    ]
    gaps = numpy.array([bet["losses"]["small"] - bet["losses"]["large"] for bet in compared["bets"]])
    half = 1.96 * gaps.std() / len(gaps) ** 0.5
    assert steady["interval"] == pytest.approx([gaps.mean() - half, gaps.mean() + half], abs=0.2 * half)


def test_a_shut_seal_loses_and_nothing_shared_is_unknown(repo):
    enter(repo, "large", "small")
    enter(repo, "rival", operator="other-lab")
    repo.forecast("ferry", "large", seal="a" * 64)
    repo.forecast("ferry", "small", p=0.1)
    repo.forecast("otter", "rival")
    settle(repo, "ferry", "otter")
    rows = repo.json("score", "--compare", "large", "small")["forecasters"]
    assert [(x["id"], round(x["loss"], 2), x["sealed"]) for x in rows] == [
        ("small", 0.81, 0),
        ("large", 1, 1),
    ]
    apart = repo.json("score", "--compare", "large", "rival")
    assert (apart["n"], apart["pairs"], {x["loss"] for x in apart["forecasters"]}) == (0, [], {None})
    assert "nothing to compare" in repo.run("score", "--compare", "large", "rival").stdout
    assert "Did you mean `large`" in repo.run("score", "--compare", "larg", "small", code=2).stderr
    for words in (["--compare", "large", "large"], ["large"], ["--compare", "--forecaster", "large"]):
        repo.run("score", *words, code=2)
    ledger = Ledger(WorkingFolder(repo.root), dt.date(2028, 1, 5))
    assert leagues(ledger, scored_bets(ledger)) == [
        (None, ["large", "rival", "small"]),
        ("lab", ["large", "small"]),
    ]
