"""Models that forecast: several at once, on every kind of question, and week by week."""

import datetime as dt
import json
import subprocess
import threading

import pytest

import onrecord
from hosted import Live
from kit import BETS, COMMAND, NOW
from onrecord.remote import models
from servers import Model, Web, small_model

FORTY = '{"reasoning": "Perhaps.", "percent": 40}'
TWO = ("--model", "lab/large", "--model", "lab/small")


def terms_in(request):
    return next(
        x for x in map(json.loads, request["messages"][1]["content"].splitlines()) if "statement" in x
    )


def asked(model):
    """Each question so far, as its model and its bet."""
    return [(request["model"], terms_in(request)["statement"].split()[1]) for request in model.requests]


def ask(repo, url, *words, **options):
    return repo.run("forecast", *words, "--agent", "--endpoint", f"{url}/v1", "--operator", "lab", **options)


def written(repo):
    return sorted(f"{path.parent.name}/{path.stem}" for path in repo.root.glob("data/forecasts/*/*"))


def completion(**choice):
    return 200, {"choices": [{"message": {"content": None}, **choice}]}


def test_each_of_several_models_forecasts_each_bet_that_takes_forecasts(repo, serve):
    repo.patch("predictions/tram", closes="2027-05-01")
    repo.merge()
    model = Model(lambda request: json.dumps({"percent": 80 if request["model"] == "lab/large" else 30}))
    url = serve(model)
    assert "+++ data/forecasts/ferry/small.yaml" in ask(repo, url, *TWO, "--dry-run").stdout
    assert written(repo) == []
    ask(repo, url, *TWO)
    assert written(repo) == [
        f"{bet}/{who}" for bet in ("clock", "ferry", "otter") for who in ("large", "small")
    ]
    assert [repo.read(f"forecasts/ferry/{x}")["forecasts"][0]["p"] for x in ("large", "small")] == [0.8, 0.3]
    assert repo.judged("lab") == set() and model.requests[0]["response_format"]["json_schema"]["strict"]
    assert "nearly ready" not in str(model.requests)

    model.requests.clear()
    assert "Keeping 6 forecasts" in ask(repo, url, *TWO).stderr and not model.requests
    assert "takes no more" in ask(repo, url, "tram", *TWO, code=1).stderr and not model.requests
    ask(repo, url, "ferry", *TWO, "--again")
    ask(repo, url, *TWO, now="2027-06-02T12:00:00Z")
    assert len(model.requests) == 2 + 6


def test_flags_that_suit_one_model_only(repo, serve):
    url = serve(Model(FORTY))
    ask(repo, url, *TWO, "--forecaster", "one", code=2)
    ask(repo, url, *TWO, "--served-model", "one", code=2)
    for flags in (TWO, ["--research"]):
        assert "--agent" in repo.run("forecast", "ferry", "70%", *flags, "--operator", "lab", code=2).stderr
    assert written(repo) == []


def test_a_killed_run_goes_on_without_asking_again(repo, serve):
    fourth, model = threading.Event(), Model(FORTY)

    def until_the_fourth(request):
        if len(model.requests) < 3:
            return model(request)
        fourth.set()
        process.wait()
        return ""

    flags = ("--agent", "--endpoint", f"{serve(until_the_fourth)}/v1", "--operator", "lab", "--now", NOW)
    with subprocess.Popen([*COMMAND, "forecast", *TWO, *flags], cwd=repo.root) as process:
        assert fourth.wait(120)
        process.kill()
    ask(repo, serve(model), *TWO)
    assert sorted(asked(model)) == sorted((name, bet) for name in TWO[1::2] for bet in BETS)
    assert len(written(repo)) == 8 and repo.judged("lab") == set()


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        (completion(message={"refusal": "I will not."}), "refused to answer", 1),
        (completion(finish_reason="content_filter"), "refused to answer", 1),
        ((403, {"error": {"code": 403, "message": "Flagged by moderation"}}), "Flagged by moderation", 1),
        ((200, {"error": {"code": 402, "message": "Top up key-1234"}}), 'out of credit: "Top up ***"', 1),
        ((200, {"error": {"code": 502, "message": "Upstream is down"}}), 'error 502: "Upstream is down"', 3),
        (completion(error={"message": "Provider left"}, finish_reason="error"), "Provider left", 3),
        ((401, {"error": {"message": "Wrong key: key-12**"}}), "does not accept the key", 1),
        ((404, {"error": "No model large"}), "No model large", 1),
        ((200, "<html>Welcome</html>"), "not a chat completion", 1),
        (completion(message={"content": '{"reasoning": "It'}, finish_reason="length"), "cut off", 3),
        (completion(), "was empty", 3),
        ("I cannot tell the future.", "holds no JSON", 3),
    ],
)
def test_a_failure_on_the_first_bet_is_named_and_skipped(repo, serve, monkeypatch, reply, cause, tries):
    pauses = []
    monkeypatch.setattr(models, "sleep", pauses.append)
    model = Model(lambda request: reply if "clock" in terms_in(request)["statement"] else FORTY)
    said = ask(repo, serve(model), "--model", "m", env={"ONRECORD_MODEL_KEY": "key-1234"}).stderr
    assert cause in said and "No forecast on clock" in said and "key-12" not in said
    assert asked(model)[0] == ("m", "clock") and len(model.requests) == 3 + tries
    assert written(repo) == ["ferry/m", "otter/m", "tram/m"]
    assert [x for x in pauses if x] == ([1, 2] if tries == 3 and "reported" in said else [])


def test_a_model_that_is_down_is_given_up_and_one_that_refuses_is_not(repo, serve):
    refusal = completion(finish_reason="content_filter")
    model = Model(lambda request: (401, "") if request["model"] == "lab/large" else refusal)
    spare = Model(FORTY)
    result = ask(repo, serve(model), *TWO, code=2, env={"ONRECORD_FALLBACK_URL": f"{serve(spare)}/v1"})
    assert [name for name, _ in asked(model)].count("lab/large") == 3 and len(model.requests) == 3 + 4
    assert "asked no more" in result.stderr and not spare.requests and repo.git("status", "--porcelain") == ""


KINDS = {
    "ferry": (
        {"kind": "choice", "options": ["Red", "Green"]},
        {"Red": 0.25, "Green": 0.75},
        "ps",
        [0.25, 0.75],
    ),
    "otter": ({"kind": "number", "low": 0, "high": 10, "unit": "km"}, [2, 3, 5], "quantiles", [2, 3, 5]),
    "tram": (
        {"kind": "date"},
        ["2027-07-01", "2027-09-01", "2028-05-01"],
        "dates",
        [dt.date(2027, 7, 1), dt.date(2027, 9, 1), dt.date(2028, 5, 1)],
    ),
}


def test_every_kind_of_question(repo, serve):
    for id, (asks, *_) in KINDS.items():
        repo.patch(f"predictions/{id}", asks=asks, given="The budget passes.")
    repo.merge()

    def answer(request):
        id = terms_in(request)["statement"].split()[1]
        if id == "otter" and "your_last_answer" not in str(request):
            return '{"forecast": [7.25, 3, 2]}'
        return json.dumps({"forecast": KINDS[id][1]}) if id in KINDS else FORTY

    model = Model(answer)
    ask(repo, serve(model), "--model", "m")
    for id, (_, _, field, stored) in KINDS.items():
        assert repo.read(f"forecasts/{id}/m")["forecasts"][0][field] == stored
    assert terms_in(model.requests[-1])["given"] == "The budget passes." and repo.judged("lab") == set()
    assert not any(
        "Green" in x["messages"][0]["content"] or "km" in x["messages"][0]["content"] for x in model.requests
    )

    falling = serve(Model('{"forecast": [7.25, 3, 2]}'))
    assert "fall from 7.25" in ask(repo, falling, "otter", "--model", "m", code=2).stderr
    assert "7.25" not in ask(repo, falling, "otter", "--model", "m", "--sealed", code=2).output


def test_research_gives_every_model_the_same_evidence(repo, serve):
    words = "The harbour office announced that the ferry will come in June."
    web, model = Web(serve, {"/notice": f"<p>{words}</p>"}), Model(FORTY)
    flags = ("ferry", *TWO, "--research", "--allow-private", "--again")
    ask(repo, serve(model), *flags, env=web.env())
    one, other = (request["messages"] for request in model.requests)
    assert one == other and one[1]["content"].count(words) == 1 and web.fetched == ["/notice"]
    assert f"{web.site}/notice" in repo.read("forecasts/ferry/small")["forecasts"][0]["note"]

    half = serve(lambda request: (400, "") if "denied" in request.path else {"results": []})
    assert (
        "A search failed"
        in ask(repo, serve(model), *flags, env={"ONRECORD_SEARXNG_URL": half}, code=2).stderr
    )
    assert len(model.requests) == 2


def test_from_python(repo, serve):
    with onrecord.open(repo.root, operator="lab", now=dt.date(2027, 6, 1)).edit() as edit:
        assert edit.ask_model("ferry", endpoint=f"{serve(Model(FORTY))}/v1", models=["a", "b"]) == ["ferry"]
    assert written(repo) == ["ferry/a", "ferry/b"]


def test_the_real_small_model_forecasts_a_number(repo):
    repo.patch("predictions/otter", asks={"kind": "number", "low": 0, "high": 10, "levels": [0.5]})
    repo.merge()
    with small_model() as url:
        ask(repo, url.removesuffix("/v1"), "otter", "--model", "small", "--timeout", 600)
    (entry,) = repo.read("forecasts/otter/small")["forecasts"]
    assert len(entry["quantiles"]) == 1 and entry["served_model"] == "smollm2" and repo.judged("lab") == set()


def test_the_weekly_job_seals_reveals_and_survives_a_moving_main(keyed, hub, serve, tmp_path, monkeypatch):
    down = []
    model = Model(lambda request: (401, "") if request["model"] in down else FORTY)
    live = Live(keyed, hub).set_up()
    league = {"ONRECORD_LEAGUE": "lab/large, lab/small", "ONRECORD_MODEL_URL": f"{serve(model)}/v1"}
    assert "not `seald`" in live.setup("--league", **league, ONRECORD_LEAGUE_OPTIONS="seald", code=2).stderr
    live.setup("--league", **league, ONRECORD_LEAGUE_OPTIONS="sealed", ONRECORD_KEY=None, code=2)
    stored = live.setup("--league", **league, ONRECORD_LEAGUE_OPTIONS="sealed").stdout
    assert "ONRECORD_KEY" in stored and "ONRECORD_LEAGUE_OPTIONS" in stored

    def week(code=0):
        for name, value in (league | {"ONRECORD_LEAGUE_OPTIONS": "sealed"}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("ONRECORD_SECRETS", str(tmp_path / f"runner-{len(model.requests)}"))
        return live.job("league.yml", "forecast", "github", "league", code=code)

    hub.before_push(lambda: live.push(lambda repo: repo.deprecate("tram")))
    assert "40" not in week().stderr and len(model.requests) == 8
    assert [set(x) >= {"seal", "locked"} for x in live.entries("ferry/large")] == [True]
    assert live.entries("tram/large") == []

    hub.wait(days=7)
    live.push(lambda repo: repo.resolve("ferry"))
    down.append("lab/small")
    assert "Some forecasts are missing" in week(code=2).stderr
    assert [x["reveal"]["p"] for x in live.entries("ferry/small")] == [0.4]
    assert ["reveal" in x for x in live.entries("otter/large")] == [False, False]
    assert len(live.entries("otter/small")) == 1 and live.sound()


def test_the_whole_workflow_is_idle_until_it_is_set_up(repo, hub, authority, serve, tmp_path):
    live = Live(repo, hub).set_up().with_act(tmp_path / "bin")

    def week():
        hub.events.clear()
        hub.schedule("league.yml")
        live.clock.write_text(hub.now)
        return hub.execute(hub.events[-1].runs[0]).conclusion

    assert week() == "success" and live.entries("ferry/large") == []
    live.setup("--league", ONRECORD_LEAGUE="lab/large", ONRECORD_MODEL_URL=f"{serve(Model(FORTY))}/v1")
    assert week() == "success" and [x["p"] for x in live.entries("ferry/large")] == [0.4]
