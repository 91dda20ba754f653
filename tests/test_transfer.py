"""History in from other tools, and the ledger out."""

import csv
import json
import sqlite3
import zipfile
from contextlib import closing

import frictionless
import pytest

from kit import AFTER, Repo, shared

CLEAN = "question,probability,outcome,resolve_by\nRain,0.7,1,2024-03-25\nSnow,0.155,0,2024-04-03\n"
SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "headers in any case": CLEAN.replace("question,probability", " Question ,PROBABILITY").replace(
        "resolve_by", "Resolve By"
    ),
    "title and empty rows": "My forecasts, 2024\n,,,\n" + CLEAN.replace("\nSnow", "\n\n,,,\nSnow"),
    "per cent": CLEAN.replace("0.7", "70%").replace("0.155", "15.5 %"),
    "bare per cent": CLEAN.replace("0.7", "70").replace("0.155", "15.5"),
    "words": CLEAN.replace(",1,", ",Yes,").replace(",0,", ",FALSE,"),
    "day first": CLEAN.replace("2024-03-25", "25/03/2024").replace("2024-04-03", "03/04/2024"),
    "month first": CLEAN.replace("2024-03-25", "3/25/2024").replace("2024-04-03", "4/3/2024"),
    "weekdays": CLEAN.replace("2024-03-25", "Mon 25. 3. 2024").replace("2024-04-03", "10:30 Wed 03/04/2024"),
    "spelt dates": CLEAN.replace("2024-03-25", "25 Mar 2024").replace("2024-04-03", '"April 3, 2024"'),
}
FATEBOOK = (
    "Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created at,"
    "Question created at,Question resolve by,Resolution,Resolved at,Question shared with,Question shared publicly,Question tags\n"
    "Ship it?,,Planner,0.8,2024-03-05 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,YES,2024-04-02 10:00:0,a@example.org,Yes,work; q1\n"
    "Ship it?,,b@example.org,,2024-03-06 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,YES,2024-04-02 10:00:0,,Yes,work; q1\n"
    "Ship it?,,b@example.org,0.4,2024-05-05 09:07:3,2024-05-05 09:07:3,2024-06-01 00:00:0,AMBIGUOUS,2024-06-02 10:00:0,,Yes,\n"
    "Ask c@example.org?,Red,Planner,0.25,2024-03-05 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,NO,,,Yes,\n"
    "A secret?,,Planner,0.5,2024-03-05 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,,,,No,\n"
)


@pytest.fixture
def take(repo, tmp_path):
    def take(content, *flags, tool="csv", **options):
        (tmp_path / "export").write_bytes(content if isinstance(content, bytes) else content.encode())
        return repo.run("import", tool, tmp_path / "export", *flags, "--operator", "importer", **options)

    return take


def imported(repo):
    return sorted(
        (x["statement"], x["status"], x["resolve_by"])
        for x in repo.json("list")
        if "will come" not in x["statement"]
    )


def briers(repo):
    return {row["id"]: (row["n"], row["brier"]) for row in repo.json("score")["forecasters"] if row["n"]}


@pytest.mark.parametrize("text", [CLEAN, *SAVED.values()], ids=["clean", *SAVED])
def test_a_spreadsheet_as_people_save_it(repo, take, text):
    take(text)
    assert imported(repo) == [("Rain", "confirmed", "2024-03-25"), ("Snow", "refuted", "2024-04-03")]
    assert briers(repo) == {"importer": (2, pytest.approx((0.09 + 0.155**2) / 2))}
    assert repo.judged("importer") == set()


@pytest.mark.parametrize(
    ("content", "cause", "flags"),
    [
        (CLEAN.replace("2024-03-25", "03/04/2024"), "--day-first", ("--day-first",)),
        (CLEAN.replace("0.7", "70"), "--scale percent", ("--scale", "percent")),
        (CLEAN.replace("Rain", "Pluie é").encode("cp1252"), "--encoding", ("--encoding", "cp1252")),
        (CLEAN.replace("question", "claim"), "--column", ("--column", "question=Claim")),
        (
            CLEAN.replace("Snow", "Rain"),
            "`Rain` has two outcomes",
            ("--column", "id={question} {resolve_by}"),
        ),
        (CLEAN.replace("0.7", "70%").replace("0.155", "1"), "--scale", ("--scale", "fraction")),
        (CLEAN.replace("2024-03-25", "24-03-25"), "year in full", None),
        (CLEAN.replace(",0,", ",perhaps,"), "line 3, column outcome", None),
        (CLEAN.replace("0.7", "0,7"), "line 2 has more cells", None),
        (CLEAN.replace("Snow", '"Snow'), "quotes", None),
    ],
)
def test_doubt_stops_the_import_and_names_the_way_on(repo, take, content, cause, flags):
    assert cause in take(content, code=1).stderr and repo.git("status", "--porcelain") == ""
    if flags:
        take(content, *flags)
        assert len(imported(repo)) == 2


def test_templates_ties_and_no_invented_dates(repo, take):
    take(
        "team1,team2,p,won\nReds,Blues,0.6,0.5\nBlues,Greens,1,tie\nGreens,Reds,0,Annulled\n",
        *(
            "--column",
            "question={team1} beat {team2}",
            "--column",
            "probability=p",
            "--column",
            "outcome=won",
            "--forecaster",
            "Pundit",
        ),
    )
    assert imported(repo) == [
        (text, "ambiguous", None) for text in ("Blues beat Greens", "Greens beat Reds", "Reds beat Blues")
    ]
    records = [x.read_text() for x in repo.root.glob("data/**/*.yaml") if "beat" in str(x)]
    assert len(records) == 6 and not [x for x in records if "date:" in x or "at:" in x or "starts:" in x]


def test_a_deadline_falls_on_the_ledgers_day(repo, take):
    repo.patch("ledger", timezone="America/Los_Angeles")
    repo.merge()
    take("question,probability,resolve_by\nA,1,2024-04-01T03:00:00Z\nB,1,2024-04-01\nC,1,2024-04-01 00:00\n")
    assert [day for _, _, day in imported(repo)] == ["2024-03-31", "2024-04-01", "2024-04-01"]


def test_an_imported_forecast_counts_through_the_day_of_the_resolution(repo, take):
    take(
        "question,probability,outcome,at,resolved_on\nA,1,1,2024-04-02,2024-04-01\nA,0.5,1,2024-04-01T23:00Z,2024-04-01\n"
    )
    assert briers(repo) == {"importer": (1, 0.25)}


def test_again_changes_nothing_and_later_adds_what_is_new(repo, take):
    first = "question,probability,outcome\nRain,0.7,\nSnow,0.2,\n"
    assert "Took 2 questions" in take(first, "--dry-run").stdout and repo.git("status", "--porcelain") == ""
    assert "public" in take(first).stderr
    repo.forecast(next(x["id"] for x in repo.json("list") if x["statement"] == "Snow"))
    repo.merge()
    assert "Took 0 questions" in take(first, now=AFTER).stdout and repo.git("status", "--porcelain") == ""
    said = take("question,probability,outcome\nRain,0.7,yes\nRain,0.9,yes\nSnow,0.2,no\nHail,0.1,\n").stdout
    assert (
        "Took 1 question, 1 resolution, 2 forecasts, 0 forecasters." in said and "forecast made here" in said
    )
    assert repo.judged("importer") == set() and briers(repo) == {"importer": (1, pytest.approx(0.01))}


def test_nothing_is_passed_over_in_silence(repo, take):
    said = take(
        "Question,Forecaster,Probability,Deadline\nRain,Pundit,0.1,soon\nRain,PUNDIT,0.2,soon\n"
    ).stdout
    assert "Columns not used: deadline." in said and "1 forecaster." in said
    assert "new dates or tags" in take("question,probability,resolve_by\nRain,0.1,2024-01-01\n").stdout


def test_dates_order_the_forecasts_beside_an_undated_one(repo, take):
    take("question,probability,outcome,at\nA,1,yes,2024-03-01\nA,0.5,yes,\nA,0,yes,2024-01-01\n")
    assert briers(repo) == {"importer": (1, 0)}


def test_an_export_gives_the_same_scores_in_another_time_zone(repo, take, tmp_path):
    repo.patch("ledger", timezone="America/Los_Angeles")
    repo.merge()
    take("id,question,probability,outcome,at,resolved_on\n007,12:30,0.5,yes,2024-03-05 18:00,2024-03-05\n")
    repo.run("export")
    assert "'007,'12:30," in (repo.root / "build/export/forecasts.csv").read_text()
    other = Repo(tmp_path / "other")
    other.run("init", ".", "--name", "OTHER", "--operator", "owner", "--timezone", "Pacific/Kiritimati")
    other.run("import", "csv", repo.root / "build/export/forecasts.csv")
    assert briers(other) == briers(repo) == {"importer": (1, 0.25)} and imported(other) == imported(repo)


def test_two_spreadsheets_with_the_same_ids_stay_apart(repo, take):
    for question in ("Rain", "Snow", "Rain", "Snow"):
        take(f"id,question,probability\n1,{question},0.5\nferry,{question} at sea,0.5\n")
    assert len(imported(repo)) == 4


def test_fatebook(repo, take):
    said = take(FATEBOOK, tool="fatebook").stdout
    assert "private questions (--include-private takes them): 1" in said and "no probability: 1" in said
    assert imported(repo) == [
        ("Ask [address removed]?: Red", "refuted", "2024-04-01"),
        ("Ship it?", "ambiguous", "2024-06-01"),
        ("Ship it?", "confirmed", "2024-04-01"),
    ]
    everything = repr(repo.snapshot())
    assert "example" not in everything and "2024-03-05T09:07:03Z" in everything
    assert briers(repo) == {"planner": (2, pytest.approx((0.04 + 0.0625) / 2))}
    assert "Took 1 question," in take(FATEBOOK, "--include-private", tool="fatebook").stdout


def test_predictionbook(repo, take):
    responses = [
        {"confidence": n, "created_at": "2020-01-02T00:00:00.000Z", "user_label": "guesser"}
        for n in (None, 1)
    ]
    common = {
        "deadline": "2020-02-01T12:00:00.000Z",
        "created_at": "2020-01-01T00:00:00.000Z",
        "responses": responses,
    }
    states = {"A": (False, False), "B": (None, False), "C": (True, True)}
    predictions = [{"description": k, "outcome": a, "withdrawn": b, **common} for k, (a, b) in states.items()]
    take(json.dumps({"user": {"email": "a@example.org"}, "predictions": predictions}), tool="predictionbook")
    assert [status for _, status, _ in imported(repo)] == ["refuted", "overdue", "withdrawn"]
    assert briers(repo) == {"guesser": (1, pytest.approx(0.0001))}


def metaculus_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "question_data.csv",
            "Question ID,Question URL,Question Title,Question Type,Categories,MC Options (Current),Scheduled Close Time,Resolution,Resolution Known Time,Question Weight\n"
            "1,https://example.org/1,Binary?,binary,['Science'],,2024-02-01 00:00:00+00:00,annulled,2024-02-02 00:00:00+00:00,1.0\n"
            "2,,Which?,multiple_choice,[],\"['Red', 'Blue']\",2024-02-01 00:00:00+00:00,Blue,2024-02-02 00:00:00+00:00,1.0\n"
            "3,,How many?,numeric,[],,2024-02-01 00:00:00+00:00,7,2024-02-02 00:00:00+00:00,1.0\n"
            "4,,Short row?,binary,[],,2030-02-01 00:00:00+00:00,,1.0\n",
        )
        archive.writestr(
            "forecast_data.csv",
            "Question ID,Forecaster ID,Forecaster Username,Is Bot,Start Time,Probability Yes,Probability Yes Per Category\n"
            '2,7,robot,True,2024-01-01 00:00:00+00:00,,"[0.2, 0.8]"\n2,,recency_weighted,,2024-01-01 00:00:00+00:00,,"[0.5, 0.5]"\n'
            "1,7,robot,True,2024-01-01 00:00:00+00:00,0.9,\n3,7,robot,True,2024-01-01 00:00:00+00:00,,\n",
        )
    return path.read_bytes()


def test_metaculus(repo, take, tmp_path):
    said = take(metaculus_zip(tmp_path / "m.zip"), tool="metaculus").stdout
    assert "numeric" in said and "community aggregates: 1" in said
    assert [row[:2] for row in imported(repo)] == [
        ("Binary?", "ambiguous"),
        ("Short row?", "open"),
        ("Which?: Blue", "confirmed"),
        ("Which?: Red", "refuted"),
    ]
    assert briers(repo) == {"robot": (2, pytest.approx(0.04))} and "robot (bot)" in repo.run("score").stdout


def test_an_archive_that_unpacks_past_the_limit(take, tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("question_data.csv", b"0" * (65 * 2**20))
    assert "64 MiB" in take((tmp_path / "big.zip").read_bytes(), tool="metaculus", code=1).stderr


def test_an_export_is_valid_safe_and_gives_the_same_scores(repo, tmp_path):
    repo.patch("predictions/ferry", statement='=HYPERLINK("x"), ünï')
    for id, p in (("ferry", 0.3), ("otter", 1e-5), ("tram", 0.5)):
        repo.forecast(id, p=p)
    repo.forecast(p=1, at="2027-12-30T00:00:00Z")
    repo.forecast("otter", "shut", seal="0" * 64)
    repo.deprecate("tram")
    repo.round()
    repo.now = AFTER
    repo.resolve(known_on="2027-12-01")
    repo.resolve("otter", "refuted")
    repo.run("export", "--out", out := tmp_path / "out")

    report = frictionless.Package(str(out / "datapackage.json")).validate()
    assert report.valid, report
    with (out / "predictions.csv").open(encoding="utf-8-sig") as file:
        assert [x["statement"] for x in csv.DictReader(file) if x["id"] == "ferry"] == [
            '\'=HYPERLINK("x"), ünï'
        ]
    with closing(sqlite3.connect(out / "ledger.sqlite")) as database:
        assert database.execute("SELECT count(*), count(p) FROM entries").fetchone() == (5, 4)
    assert len((out / "records.jsonl").read_text().splitlines()) == len(
        list(repo.root.glob("data/**/*.yaml"))
    )

    other = Repo(tmp_path / "other")
    other.run("init", ".", "--name", "OTHER", "--operator", "owner")
    other.run("import", "csv", out / "forecasts.csv")
    assert briers(other) == briers(repo) and len(briers(repo)) == 2
    assert '=HYPERLINK("x"), ünï' in [each["statement"] for each in other.json("list")]


def replication(tmp_path, name):
    repo = Repo(tmp_path)
    repo.run("init", ".", "--name", "REPLICATION", "--operator", "owner")
    repo.run("import", "csv", shared(f"replication/{name}.csv"))
    return repo.json("score")


def test_the_replication_surveys(tmp_path):
    board = replication(tmp_path, "surveys")
    assert board["crowd"]["mean"] == {"n": 103, "brier": pytest.approx(0.205289, abs=5e-7), "correct": 68}
    assert board["crowd"]["median"] == {"n": 103, "brier": pytest.approx(0.207966, abs=5e-7), "correct": 64}
    assert (len(board["forecasters"]), board["predictions"]["confirmed"]) == (348, 50)
    [row] = [each for each in board["forecasters"] if each["id"] == "ttpqb"]
    assert (row["n"], round(row["brier"], 6), round(row["log"], 6), round(row["peer"], 4)) == (
        22,
        0.199073,
        -0.576061,
        20.1873,
    )


def test_the_replication_markets(tmp_path):
    board = replication(tmp_path, "trades")
    assert board["crowd"]["market"] == {"n": 103, "brier": pytest.approx(0.192355, abs=5e-7), "correct": 75}
    assert len(board["forecasters"]) == 347


def test_three_commands_show_a_person_their_calibration(tmp_path):
    repo = Repo(tmp_path)
    (tmp_path / "mine.csv").write_text(CLEAN)
    repo.run("init", ".", "--name", "MINE", "--operator", "me")
    repo.run("import", "csv", "mine.csv")
    assert "Calibration of me" in (said := repo.run("score").stdout) and "70% to 80%" in said
