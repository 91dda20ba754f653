"""An author's own verdicts: always in the open, and never a resolution."""

import pytest

from kit import AFTER, BETS
from terminal import typed_at

AUTHOR, CHECKER = ("--operator", "author"), ("--operator", "checker")
SEARCHED = ("--kind", "search", "--note", "No notice.", *CHECKER)


@pytest.fixture
def ended(repo):
    for id in BETS:
        repo.forecast(id, by="author", p=0.8)
    repo.merge()
    repo.now = AFTER
    return repo


def author(repo):
    return next(row for row in repo.json("score")["forecasters"] if row["id"] == "author")


def counts(figures):
    return {name: value for name, value in figures.items() if name not in ("calibration", "kinds")}


def test_a_grade_enters_no_other_figure(ended):
    repo = ended
    repo.forecast("ferry", at="2027-07-01T00:00:00Z", p=0.1)
    repo.merge()
    before = repo.json("score")
    assert author(repo)["self_graded"] is None
    for id in BETS:
        repo.run("grade", id, "--outcome", "refuted", *AUTHOR)
    assert repo.judged("author") == set()
    after = repo.json("score")
    assert after.pop("self_graded") == {"refuted": 4} and before.pop("self_graded") == {}
    assert after["forecasters"][0]["self_graded"]["brier"] == pytest.approx(0.64)
    after["forecasters"][0]["self_graded"] = None
    assert after == before
    assert [each["path"] for each in repo.findings("check")] == ["data/predictions/ferry.yaml"]


def test_voided_and_missing_grades_are_counted(ended):
    repo = ended
    repo.run("grade", "ferry", "--outcome", "refuted", *AUTHOR)
    repo.run("grade", "ferry", "--outcome", "confirmed", "--note", "I had missed it.", *AUTHOR)
    repo.run("grade", "otter", "--outcome", "ambiguous", *AUTHOR)
    repo.run("grade", "tram", "--outcome", "refuted", "--known-on", "2027-02-01", *AUTHOR)
    assert counts(author(repo)["self_graded"]) == pytest.approx(
        {"n": 1, "brier": 0.04, "graded": 3, "voided": 2, "ungraded": 1, "upheld": 0, "contradicted": 0}
    )
    shown = repo.run("score").stdout
    assert "Self-graded" in shown and "2 voided" in shown and "1 overdue with no grade" in shown
    assert "self-graded refuted by author, later graded again" in repo.run("show", "ferry").stdout


def test_others_agree_or_disagree_and_the_resolution_stands(ended):
    repo = ended
    repo.run("grade", "ferry", "--outcome", "refuted", "--known-on", "2027-02-01", *AUTHOR)
    repo.run("grade", "otter", "--outcome", "confirmed", *AUTHOR)
    repo.merge()
    assert (
        "not-independent" in repo.run("resolve", "ferry", "--agree", *SEARCHED[:-1], "author", code=1).stderr
    )
    assert "evidence-kind" in repo.run("resolve", "otter", "--agree", *SEARCHED, code=1).stderr
    assert "no grade to agree with" in repo.run("resolve", "tram", "--agree", *SEARCHED, code=1).stderr
    repo.run("resolve", "ferry", "--agree", *SEARCHED)
    repo.run("resolve", "otter", "--outcome", "refuted", *SEARCHED)
    assert "known_on" not in repo.read("predictions/ferry")["resolution"]
    repo.merge()
    assert counts(author(repo)["self_graded"]) == pytest.approx(
        {"n": 2, "brier": 0.64, "graded": 0, "voided": 0, "ungraded": 2, "upheld": 1, "contradicted": 1}
    )
    assert "graded-late" in repo.run("grade", "otter", "--outcome", "refuted", *AUTHOR, code=1).stderr
    assert repo.errors("audit") == set()


def test_the_walk_takes_one_key_for_each(ended):
    repo = ended
    repo.patch("predictions/clock", asks={"kind": "number", "low": 0, "high": 10})
    repo.patch("predictions/ferry", asks={"kind": "choice", "options": ["Red", "Green"]})
    repo.patch("predictions/tram", given="The budget passes.")
    for id in ("clock", "ferry"):
        repo.path(f"forecasts/{id}/author").unlink()
    repo.merge()
    shown = typed_at(repo, ["grade", *AUTHOR], ["four", "4", "x2nbyc"])
    assert "not a number" in shown and "[2] Green" in shown
    grades = {id: repo.read(f"predictions/{id}")["grades"] for id in BETS}
    assert {id: (each["outcome"], each.get("answer")) for id, (each,) in grades.items()} == {
        "clock": ("answered", "4"),
        "ferry": ("answered", "Green"),
        "otter": ("confirmed", None),
        "tram": ("annulled", None),
    }
    assert "No bet that author wrote is waiting" in repo.run("grade", *AUTHOR).stderr


def test_quitting_keeps_the_grades_so_far(ended):
    typed_at(ended, ["grade", *AUTHOR], ["ysq"])
    assert [id for id in BETS if "grades" in ended.read(f"predictions/{id}")] == ["clock"]
    assert "ferry, otter, tram" in ended.run("grade", *AUTHOR, code=2).stderr


def test_a_grade_that_drops_a_losing_forecast_is_warned_of_and_marked(repo):
    repo.forecast(by="author", at="2027-01-02T12:00:00Z", p=0.1)
    repo.forecast(by="author", p=0.95)
    repo.merge()
    repo.now = AFTER
    graded = repo.run("grade", "ferry", "--outcome", "refuted", "--known-on", "2027-05-01", *AUTHOR)
    words = "known by 2027-05-01, 1 of the bet"
    assert "forecasts-cut-off" in graded.stderr and words in graded.stderr
    assert words in (repo.build() / "predictions/ferry/index.html").read_text()


def test_a_word_that_is_typed_in_full_answers_only_one_bet(ended):
    typed_at(ended, ["grade", *AUTHOR], ["yes", "ambiguous", "skip", "no"])
    grades = {id: [x["outcome"] for x in ended.read(f"predictions/{id}").get("grades", [])] for id in BETS}
    assert grades == {"clock": ["confirmed"], "ferry": ["ambiguous"], "otter": [], "tram": ["refuted"]}
