"""Other tools' exports in small, and ways to look at what an import wrote."""

import csv
import io
import zipfile

import yaml

CLEAN = "question,probability,outcome,resolve_by\nRain,0.7,1,2024-03-25\nSnow,0.155,0,2024-04-03\n"
FATEBOOK_HEADER = (
    "Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created at,"
    "Question created at,Question resolve by,Resolution,Resolved at,Question shared with,Question shared publicly,Question tags\n"
)
FATEBOOK = FATEBOOK_HEADER + (
    "Ship it?,,Planner,0.8,2024-03-05 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,YES,2024-04-02 10:00:0,a@example.org,Yes,work; q1\n"
    "Ship it?,,b@example.org,,2024-03-06 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,YES,2024-04-02 10:00:0,,Yes,work; q1\n"
    "Ship it?,,b@example.org,0.4,2024-05-05 09:07:3,2024-05-05 09:07:3,2024-06-01 00:00:0,AMBIGUOUS,2024-06-02 10:00:0,,Yes,\n"
    "Ask c@example.org?,Red,Planner,0.25,2024-03-05 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,NO,,,Yes,\n"
    "A secret?,,Planner,0.5,2024-03-05 09:07:3,2024-03-05 09:07:3,2024-04-01 00:00:0,,,,No,\n"
)


def csv_of(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def metaculus_zip(questions, forecasts):
    """Each is CSV text, or a list of rows."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, rows in (("question_data.csv", questions), ("forecast_data.csv", forecasts)):
            archive.writestr(zipfile.ZipInfo(name), csv_of(rows) if isinstance(rows, list) else rows)
    return content.getvalue()


METACULUS = metaculus_zip(
    "Question ID,Question URL,Question Title,Question Type,Categories,MC Options (Current),Scheduled Close Time,Resolution,Resolution Known Time,Question Weight\n"
    "1,https://example.org/1,Binary?,binary,['Science'],,2024-02-01 00:00:00+00:00,annulled,2024-02-02 00:00:00+00:00,1.0\n"
    "2,,Which?,multiple_choice,[],\"['Red', 'Blue']\",2024-02-01 00:00:00+00:00,Blue,2024-02-02 00:00:00+00:00,1.0\n"
    "3,,How many?,numeric,[],,2024-02-01 00:00:00+00:00,7,2024-02-02 00:00:00+00:00,1.0\n"
    "4,,Short row?,binary,[],,2030-02-01 00:00:00+00:00,,1.0\n",
    "Question ID,Forecaster ID,Forecaster Username,Is Bot,Start Time,Probability Yes,Probability Yes Per Category\n"
    '2,7,robot,True,2024-01-01 00:00:00+00:00,,"[0.2, 0.8]"\n2,,recency_weighted,,2024-01-01 00:00:00+00:00,,"[0.5, 0.5]"\n'
    "1,7,robot,True,2024-01-01 00:00:00+00:00,0.9,\n3,7,robot,True,2024-01-01 00:00:00+00:00,,\n",
)


def imported(repo):
    rows = ((x["statement"], x["status"], x["resolve_by"]) for x in repo.json("list"))
    return sorted(row for row in rows if "will come" not in row[0])


def briers(repo):
    return {row["id"]: (row["n"], row["brier"]) for row in repo.json("score")["forecasters"] if row["n"]}


def kinds(repo):
    rows = repo.json("score")["forecasters"]
    return {row["id"]: {kind: x for kind, x in row["kinds"].items() if x and x["n"]} for row in rows}


def bets(repo):
    """By statement, each with its dates as text, and with its forecasters' entries under `said`."""
    found = {}
    for path in sorted(repo.root.glob("data/predictions/*.yaml")):
        bet = _read(path)
        files = repo.root.glob(f"data/forecasts/{path.stem}/*.yaml")
        said = {x.stem: [_without_run(entry) for entry in _read(x)["forecasts"]] for x in files}
        if "will come" not in bet["statement"]:
            found[bet["statement"]] = {**bet, "id": path.stem, "said": said}
    return found


def _without_run(entry):
    return {name: value for name, value in entry.items() if name != "run"}


class _Loader(yaml.SafeLoader):
    pass


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_yaml_str)


def _read(path):
    return yaml.load(path.read_bytes(), _Loader)


def is_untouched(repo):
    return repo.git("status", "--porcelain") == ""
