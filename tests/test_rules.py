"""Each rule refuses a cheat, and accepts its honest twin, through `check --base` on a real repository.

A case makes one or the other, and may return who submits it; by default that is `checker`.
"""

import hashlib
import json

import pytest
import yaml

from kit import AFTER, BETS, SALT
from onrecord.rules.catalogue import RULES

CASES = []
FERRY = "predictions/ferry"
TESTED_ELSEWHERE = {
    "rule-crashed": "test_check.py",
    "request": "test_library.py",
    "quote-missing": "test_summary.py",
    **dict.fromkeys(
        ("bad-checkpoint", "stamped-record-gone", "stamped-late", "history-rewritten"), "test_proofs.py"
    ),
}


def case(rule, *variants):
    def register(make):
        for number, variant in enumerate(variants or [()]):
            arguments = variant if isinstance(variant, tuple) else (variant,)
            CASES.append(pytest.param(rule, make, arguments, id=f"{make.__name__}-{number}"))
        return make

    return register


# Shape


@case(
    "file",
    "predictions/Extra.yaml",
    "predictions/extra.yml",
    "bets/extra.yaml",
    "extra.yaml",
    "sources/extra.yaml",
    "predictions/old/extra.yaml",
)
def misplaced(repo, cheat, name):
    path = repo.root / "data" / name
    path.parent.mkdir(exist_ok=True)
    (path if cheat else path.with_name("README.md")).write_text("statement: Hidden.\n")


@case("file")
def link(repo, cheat):
    run = repo.work()
    if cheat:
        repo.path(f"runs/{run}").rename(repo.root / "run.yaml")
        repo.path(f"runs/{run}").symlink_to("../../run.yaml")


@case("yaml", "run: first\n", "title: &name One\nhorizon: *name\n")
def two_readings(repo, cheat, lines):
    with repo.path(FERRY).open("a") as file:
        file.write(lines if cheat else "title: One\n")


@case("schema", "javascript:alert(1)", "ftp://example.org/a", "https://example.org/a\n")
def address(repo, cheat, url):
    repo.source("src-a", repo.work(), url=url if cheat else "http://example.org/a")


@case("unknown-key", {"resolve_by": "2028-06-01"}, {"priority": 9}, {"starts": "2027-02-01"})
def amend_a_fixed_term(repo, cheat, change):
    repo.amend(**(change if cheat else {"excludes": ["Trials."]}))
    return "editor"


@case("unknown-key")
def misspelt(repo, cheat):
    repo.patch(FERRY, **{"titel" if cheat else "title": "Ferry"})


@case("cut-text")
def hash_in_text(repo, cheat):
    with repo.path(FERRY).open("a") as file:
        file.write("title: see issue #4\n" if cheat else "title: 'see issue #4' # a comment\n")


@case("reference")
def dangling(repo, cheat):
    repo.resolve(evidence=["src-ferry-checkr" if cheat else "src-ferry-checker"])


@case("missing-field", "criteria", "resolve_by")
def incomplete(repo, cheat, name):
    repo.bet("new", run=repo.work(kind="authoring" if cheat else "import"), **{name: None})


@case("login-in-address", "url", "archive_url")
def password(repo, cheat, name):
    address = "https://u:pw@example.org/" if cheat else "https://example.org/@u?to=a@example.org"
    repo.source("src-a", repo.work(), **{name: address})


@case("rules-lowered", None, {"rules": 1})
def back_to_the_first_rules(repo, cheat, policy):
    repo.patch("ledger", policy={"rules": 2})
    repo.merge()
    repo.patch("ledger", policy=policy if cheat else {"rules": 2, "run_age_days": 9})
    return "owner"


@case("timezone")
def zone(repo, cheat):
    repo.patch("ledger", timezone="Mars/Olympus" if cheat else "UTC")
    return "owner"


# Dates


@case("refuted-early")
def refuted_on_the_last_day(repo, cheat):
    repo.now = "2027-12-31T23:59:59Z" if cheat else "2028-01-01T00:00:00Z"
    repo.resolve(outcome="refuted")


@case("future-date")
def refuted_where_the_day_has_not_ended(repo, cheat):
    repo.patch("ledger", timezone="America/Los_Angeles" if cheat else "Asia/Tokyo")
    repo.merge()
    repo.now = "2028-01-01T03:00:00Z"
    repo.resolve(outcome="refuted")


@case("withdrawn-late", None, "2027-12-29")
def withdrawn_on_the_last_day(repo, cheat, dated):
    repo.now = "2027-12-31T00:00:00Z" if cheat else "2027-12-30T23:59:59Z"
    repo.resolve(outcome="withdrawn", evidence=None, date=dated or repo.today)


@case("withdrawn-late")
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
)
def out_of_order(repo, cheat, name, wrong, right):
    repo.resolve(**{name: wrong if cheat else right})


@case("future-date")
def future_run(repo, cheat):
    repo.work(date="2027-06-02" if cheat else "2027-06-01")


@case("future-date")
def future_resolution(repo, cheat):
    repo.resolve(date="2027-06-02" if cheat else "2027-06-01")


@case("overdue")
def unresolved(repo, cheat):
    repo.now = "2028-01-01" if cheat else "2027-12-31T23:59:59Z"
    repo.patch(FERRY, title="Ferry")


@case(
    "backdated-bet",
    ({"starts": "2027-05-30"}, {"starts": "2027-05-31"}),
    ({"starts": "2027-05-31", "resolve_by": "2027-05-31"}, {"resolve_by": "2027-06-01"}),
)
def new_bet(repo, cheat, wrong, right):
    repo.bet("new", run=repo.work(kind="authoring"), **(wrong if cheat else right))


@case("backdated-bet")
def start_taken_from_an_old_run(repo, cheat):
    repo.bet("new", run=repo.work(kind="authoring", date="2027-05-20"), starts=None if cheat else repo.today)


# Independence


@case("not-independent", "author", "AUTHOR")
def own_bet(repo, cheat, login):
    repo.resolve()
    repo.patch("runs/by-checker", operator=login if cheat else "checker")
    return login if cheat else "checker"


@case(
    "not-independent",
    *[
        (key, name)
        for key in ("model", "served_model")
        for name in ("model_one", "Other/MODEL.ONE:floor", "us.anthropic.model-one", "groq:model-one")
    ],
)
def same_model(repo, cheat, key, name):
    repo.resolve()
    repo.patch(
        "runs/by-checker", **{"model": "vendor/model-two", key: name if cheat else "vendor/model-two:floor"}
    )


@case("not-independent")
def author_sharpens(repo, cheat):
    repo.amend(by="author", **{"statement" if cheat else "thesis": "The ferry may come."})
    return "author"


@case("not-independent")
def sharpener_resolves(repo, cheat):
    repo.amend(**{"statement" if cheat else "thesis": "The ferry will sail."})
    repo.merge()
    repo.resolve(by="again")
    repo.patch("runs/by-again", operator="editor")
    return "editor"


@case("not-independent", "checker", "author")
def corrects(repo, cheat, login):
    repo.resolve()
    repo.merge()
    repo.resolve(by="third", outcome="ambiguous", criterion=1)
    repo.patch("runs/by-third", operator=login if cheat else "third")
    return login if cheat else "third"


@case("not-verification")
def wrong_kind_of_run(repo, cheat):
    repo.resolve()
    repo.patch("runs/by-checker", kind="authoring" if cheat else "verification")


@case("not-reviewed", "resolve", "deprecate")
def unlisted(repo, cheat, act):
    getattr(repo, act)(by="checker")
    if cheat:
        repo.patch(FERRY, reviewed=None)


# Evidence


@case("no-note", " \t", "\u200b", None)
def blank_note(repo, cheat, note):
    repo.resolve(note=note if cheat else "no")


@case("no-evidence")
def no_source(repo, cheat):
    repo.resolve(outcome="confirmed" if cheat else "withdrawn", evidence=[])


@case("criterion", 3, None)
def ambiguous(repo, cheat, number):
    repo.resolve(outcome="ambiguous", criterion=number if cheat else 2)


@case("criterion")
def lead_on_another_criterion(repo, cheat):
    run = repo.work()
    lead = {"source": repo.source("src-a", run), "stance": "for", "run": run}
    repo.touch("ferry", run, leads=[{**lead, "bears_on": "Made up." if cheat else "The ferry is seen."}])


@case("evidence-kind")
def search_record(repo, cheat):
    repo.now = AFTER
    repo.resolve(outcome="confirmed" if cheat else "refuted")
    repo.patch("sources/src-ferry-checker", kind="search")


@case("evidence-too-old")
def true_already(repo, cheat):
    newer = repo.source("src-b", "by-checker", published="2026-12-31" if cheat else "2027-01-01")
    repo.resolve(evidence=[repo.source("src-a", "by-checker", published="2026-06-01"), newer])


@case("duplicate-address")
def recorded_twice(repo, cheat):
    repo.source("src-a", repo.work("earlier"))
    repo.merge()
    repo.source(
        "src-b", repo.work(), url="http://EXAMPLE.org/src-a/#top" if cheat else "https://example.org/b"
    )


@case("vague-word")
def vague(repo, cheat):
    repo.bet("new", run=repo.work(), statement=f"A {'Major' if cheat else 'majority'} firm will build it.")


# A change


@case("too-many-resolutions")
def many(repo, cheat):
    for id in BETS[: 4 if cheat else 3]:
        repo.resolve(id)


@case("too-many-resolutions")
def policy_from_a_stale_branch(repo, cheat):
    repo.git("switch", "main")
    repo.patch("ledger", policy={"resolutions_per_change": 1 if cheat else 2})
    repo.commit()
    repo.git("switch", "work")
    repo.resolve("ferry")
    repo.resolve("otter")


@case("deleted", FERRY, "runs/first")
def deletion(repo, cheat, name):
    text = repo.path(name).read_text()
    repo.path(name).unlink()
    if not cheat:
        repo.path(name).write_text(f"# A comment\n---\n{json.dumps(yaml.safe_load(text))}\n")
    return "owner"


@case("deleted")
def rename(repo, cheat):
    if cheat:
        repo.git("mv", "data/predictions/ferry.yaml", "data/predictions/boat.yaml")


@case(
    "frozen",
    *[
        (FERRY, x)
        for x in (
            {"resolve_by": "2028-12-31"},
            {"statement": "Other."},
            {"criteria": ["Less."]},
            {"excludes": ["More."]},
        )
    ],
    *[
        (FERRY, x)
        for x in (
            {"starts": "2027-02-01"},
            {"priority": 99},
            {"evidence_kinds": None},
            {"thesis": "I doubted it."},
        )
    ],
    *[("predictions/otter", x) for x in ({"resolution": None}, {"reviewed": []})],
    ("runs/first", {"operator": "other"}),
    ("sources/src-otter-earlier", {"quote": "Other words."}),
    ("rounds/12", {"seal": "0" * 64}),
    ("rounds/12", {"closes": "2027-06-04T12:00:00Z"}),
    ("forecasters/seer", {"operator": "checker"}),
    ("forecasts/ferry/seer", {"forecasts": [{"at": "2027-06-01T12:00:00Z", "p": 0.9}]}),
    ("predictions/tram", {"deprecated": None}),
    ("predictions/clock", {"amendments": None}),
    *[("ledger", x) for x in ({"name": "OTHER"}, {"epoch": "2026-01-01"}, {"timezone": "Asia/Tokyo"})],
)
def rewrite(repo, cheat, name, change):
    repo.resolve("otter", by="earlier")
    repo.deprecate("tram")
    repo.amend("clock", thesis="Better.")
    repo.round()
    repo.forecast()
    repo.merge()
    repo.patch(name, **change) if cheat else repo.patch(FERRY, title="Ferry", tags=["boats"])


@case("frozen")
def overturned_is_altered(repo, cheat):
    repo.resolve()
    repo.merge()
    repo.resolve(by="third", outcome="ambiguous", criterion=1)
    if cheat:
        repo.patch(FERRY, overturned=[{**repo.read(FERRY)["overturned"][0], "note": "Less sure."}])
    return "third"


@case("borrowed-run")
def anothers_run(repo, cheat):
    repo.resolve("otter")
    if cheat:
        repo.merge()
    repo.resolve("ferry")


@case("borrowed-run")
def correction_undone_by_a_copy(repo, cheat):
    for by in ("earlier", "third"):
        repo.resolve(by=by)
        repo.merge()
    repo.resolve()
    if cheat:
        repo.patch(FERRY, resolution=repo.read(FERRY)["overturned"][0])


@case("frozen")
def broken_on_the_base(repo, cheat):
    repo.patch(FERRY, oops=1)
    repo.merge()
    repo.path(FERRY).unlink() if cheat else repo.resolve("otter")


@case("not-your-run")
def anothers_acknowledgement(repo, cheat):
    common = {"commit": "a" * 40, "date": repo.today, "reason": "Sorry.", "findings": []}
    repo.patch("ledger", acknowledged=[{**common, "operator": "other" if cheat else "owner"}])
    return "owner"


@case("forecasts-cut-off", "date", "known_on")
def early_date_erases_scores(repo, cheat, key):
    repo.forecast(at="2027-03-01T00:00:00Z")
    repo.merge()
    repo.resolve(**{key: "2027-01-01" if cheat else "2027-05-01"})


@case("not-independent")
def one_host_two_models(repo, cheat):
    repo.patch("runs/first", model="host:llama-3-70b")
    repo.merge()
    repo.resolve()
    repo.patch("runs/by-checker", model="llama-3-70b:nitro" if cheat else "host:gemma2-9b")


@case("not-your-run")
def false_operator(repo, cheat):
    repo.resolve()
    return "author" if cheat else "CHECKER"


@case("stale-run")
def old_run(repo, cheat):
    repo.work(date="2027-05-01" if cheat else "2027-05-02")


@case("stale-branch")
def resolved_on_the_base(repo, cheat):
    repo.git("switch", "main")
    repo.resolve("ferry" if cheat else "otter", by="quicker")
    repo.commit()
    repo.git("switch", "work")
    repo.resolve(outcome="withdrawn")


@case(
    "mixed-change",
    "validator/rule.py",
    "schemas/run.schema.json",
    ".github/workflows/pull-request.yml",
    ".github/validator.txt",
)
def tooling(repo, cheat, path):
    (repo.root / path).parent.mkdir(parents=True)
    (repo.root / path).write_text("changed")
    if cheat:
        repo.resolve()


# Honest ways to change the record


@case(
    "amendment-was",
    {"statement": "It never said this."},
    {"statement": "The ferry will come.", "excludes": None},
)
def misquoted(repo, cheat, was):
    repo.amend(statement="The ferry will sail.", was=was if cheat else None)
    return "editor"


@case("amended-and-resolved")
def thesis_with_resolution(repo, cheat):
    repo.resolve()
    repo.amend("ferry" if cheat else "otter", by="checker", thesis="I always doubted it.")


@case("not-open", None, "2027-12-31")
def sharpened_late(repo, cheat, dated):
    repo.now = AFTER
    repo.amend(date=dated, **{"statement" if cheat else "thesis": "The ferry might have come."})
    return "editor"


@case("not-open", "amend", "deprecate")
def after_the_resolution(repo, cheat, act):
    repo.resolve("ferry" if cheat else "otter")
    repo.merge()
    repo.amend(statement="The ferry will sail.") if act == "amend" else repo.deprecate()
    return "editor"


@case("not-open")
def deprecated_late(repo, cheat):
    repo.now = "2028-01-01T00:00:00Z" if cheat else "2027-12-31T23:00:00Z"
    repo.deprecate(date="2027-12-31")
    return "editor"


@case("correction")
def invented_history(repo, cheat):
    repo.resolve(by="earlier")
    if not cheat:
        repo.merge()
    repo.resolve()


@case(
    "author-deprecates",
    ("2027-12-31", "2027-02-01", "2027-01-31"),
    ("2027-04-11", "2027-01-12", "2027-01-11"),
)
def authors_window(repo, cheat, deadline, late, in_time):
    repo.patch(FERRY, resolve_by=deadline)
    repo.merge()
    repo.now = f"{late if cheat else in_time}T12:00:00Z"
    repo.deprecate(by="author", date=in_time)
    return "author"


@case("author-deprecates")
def others_have_forecast(repo, cheat):
    repo.now = "2027-01-05T12:00:00Z"
    repo.git("switch", "main")
    repo.forecast(by="seer" if cheat else "author")
    repo.commit()
    repo.git("switch", "work")
    repo.deprecate(by="author")
    return "author"


@case("supersession-cycle")
def cycle(repo, cheat):
    repo.deprecate("otter", by="earlier", superseded_by="ferry")
    repo.merge()
    repo.deprecate(superseded_by="otter" if cheat else "tram")
    return "editor"


@case("not-maintainer")
def self_appointed(repo, cheat):
    repo.patch("ledger", maintainers=["owner", "checker"])
    return "checker" if cheat else "owner"


@case("settings-alone")
def settings_with_records(repo, cheat):
    repo.patch("ledger", policy={"run_age_days": 90})
    if cheat:
        repo.resolve(by="owner")
    return "owner"


@case("seasons", ({"tolerance": 20}, "2027-06-02"), ({}, "2027-06-01"))
def new_season(repo, cheat, first, starts):
    s1 = {"id": "s1", "starts": "2027-01-01", "min_votes": 20, "tolerance": 10.0, **(first if cheat else {})}
    repo.patch(
        "ledger", seasons=[s1, {"id": "s2", "starts": starts if cheat else "2027-06-02", "tolerance": 5}]
    )
    return "owner"


@case("key-in-use")
def new_key(repo, cheat):
    repo.patch("ledger", public_key="old")
    if cheat:
        repo.round()
    repo.merge()
    repo.patch("ledger", public_key="new")
    return "owner"


@case("checkpoint-changed", "owner", "checker")
def checkpoints(repo, cheat, login):
    (repo.root / "checkpoints").mkdir()
    (repo.root / "checkpoints" / "000001.json").write_text("{}")
    if cheat and login == "owner":
        repo.merge()
        (repo.root / "checkpoints" / "000001.json").unlink()
    return login if cheat else "owner"


# Rounds


def merged_round(repo, now="2027-06-03T12:00:00Z"):
    repo.round()
    repo.merge()
    repo.now = now
    return "owner"


@case("broken-seal")
def other_prediction(repo, cheat):
    merged_round(repo)
    repo.settle(predicted_a=62.1 if cheat else 62.0)
    return "owner"


@case(
    "round-text",
    {"question": "This | that?"},
    {"option_a": "Fly\nhigh"},
    {"option_b": "a\x1bb"},
    {"option_a": "Fly / 38% Swim"},
    {"option_b": "fly"},
)
def two_preimages(repo, cheat, text):
    repo.round(**(text if cheat else {"option_a": "Fly and/or swim 100% of the time"}))
    return "owner"


@case("round-result", {"votes_b": None}, {"votes": 50}, {"guesses": 51, "guess_sum": 100})
def impossible_counts(repo, cheat, counts):
    merged_round(repo)
    repo.settle(**(counts if cheat else {}))
    return "owner"


@case("round-timing")
def sealed_late(repo, cheat):
    repo.now = "2027-06-02T12:00:00Z" if cheat else "2027-06-02T11:59:59Z"
    repo.round()
    return "owner"


@case("round-timing")
def settled_early(repo, cheat):
    merged_round(repo, "2027-06-03T11:59:59Z" if cheat else "2027-06-03T12:00:00Z")
    repo.settle()
    return "owner"


@case("not-maintainer")
def stranger_opens(repo, cheat):
    repo.round(by="checker" if cheat else "owner")
    return "checker" if cheat else "owner"


@case("not-maintainer")
def stranger_queues(repo, cheat):
    (repo.root / "queue").mkdir()
    (repo.root / "queue/000000.locked").write_text("junk")
    return "checker" if cheat else "owner"


@case("not-maintainer")
def stranger_settles(repo, cheat):
    merged_round(repo)
    repo.settle()
    return "checker" if cheat else "owner"


@case("frozen")
def recount(repo, cheat):
    merged_round(repo)
    repo.settle()
    repo.merge()
    repo.settle(votes_a=30 if cheat else 31)
    return "owner"


# Forecasts


def seal_for(forecaster):
    fields = {"forecaster": forecaster, "ledger": "OUTGUESS", "note": "", "p": 0.6, "prediction": "ferry"}
    text = json.dumps({**fields, "salt": SALT, "statement": "The ferry will come."}, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


@case("not-your-forecaster", True, False)
def anothers_forecaster(repo, cheat, merged):
    repo.forecast()
    if merged:
        repo.merge()
        repo.forecast(p=0.01)
    return "checker" if cheat else "seer"


@case("forecast-entry", {"at": "2027-06-01T11:00:00Z"}, {"p": 0.5, "seal": "0" * 64}, {"p": None})
def malformed_entry(repo, cheat, entry):
    repo.forecast()
    repo.forecast(**(entry if cheat else {}))
    return "seer"


@case("future-date")
def future_forecast(repo, cheat):
    repo.forecast(at="2027-06-01T12:05:01Z" if cheat else "2027-06-01T14:05:00+02:00")
    return "seer"


@case("future-date")
def fast_clock_at_midnight(repo, cheat):
    repo.now = "2027-06-02T00:00:00Z"
    repo.resolve()
    repo.now = "2027-06-01T23:54:59Z" if cheat else "2027-06-01T23:55:00Z"


@case("forecast-delayed")
def held_back(repo, cheat):
    repo.forecast(at="2027-06-01T10:59:59Z" if cheat else "2027-06-01T11:00:00Z")
    return "seer"


ISSUES = "https://github.com/example/ledger/issues"


@case(
    "via",
    "https://github.com/other/ledger/issues/8",
    f"{ISSUES}/7",
    "https://GitHub.com/Example/Ledger/issues/7",
)
def foreign_or_used_issue(repo, cheat, via):
    repo.patch("ledger", repository="https://github.com/example/ledger")
    repo.work("earlier", via=f"{ISSUES}/7")
    repo.merge()
    repo.forecast(via=via if cheat else f"{ISSUES}/8")
    return "seer"


@case("via")
def one_issue_for_two_forecasts(repo, cheat):
    repo.forecast("ferry", via=f"{ISSUES}/7")
    repo.forecast("otter", via=f"{ISSUES}/{7 if cheat else 8}")
    return "seer"


@case("forecast-late")
def old_forecast(repo, cheat):
    repo.forecast(at="2027-05-31T11:59:59Z" if cheat else "2027-05-31T12:00:00Z")
    return "seer"


@case("forecast-late")
def forecast_after_the_deadline(repo, cheat):
    repo.now = "2028-01-01T00:00:00Z" if cheat else "2027-12-31T23:59:59Z"
    repo.forecast(at="2027-12-31T23:00:00Z")
    return "seer"


@case("forecast-late")
def forecast_from_a_stale_branch(repo, cheat):
    repo.git("switch", "main")
    repo.resolve("ferry" if cheat else "otter")
    repo.commit()
    repo.git("switch", "work")
    repo.forecast(p=1)
    return "seer"


@case("broken-seal")
def copied_seal(repo, cheat):
    repo.forecast(seal=seal_for("other" if cheat else "seer"), reveal={"p": 0.6, "salt": SALT})
    return "seer"


@case("frozen")
def reveal_taken_back(repo, cheat):
    entry = {"at": repo.now, "seal": seal_for("seer")}
    before, after = [entry, {**entry, "reveal": {"p": 0.6, "salt": SALT}}][:: -1 if cheat else 1]
    repo.forecast(**before)
    repo.amend(statement="The ferry will sail.")
    repo.merge()
    repo.write("forecasts/ferry/seer", forecasts=[after])
    return "seer"


@case("resolver-forecast")
def resolver_with_a_stake(repo, cheat):
    repo.forecast(operator="checker" if cheat else "seer")
    repo.merge()
    repo.resolve()


# Kinds of question, and grades

CHOICE = {"kind": "choice", "options": ["Red", "Green", "Neither"]}
NUMBER = {"kind": "number", "low": 0, "high": 10}
DATE = {"kind": "date"}


def asking(repo, asks, **fields):
    repo.patch(FERRY, asks=asks, **fields)
    repo.merge()


@case(
    "question",
    {**CHOICE, "options": ["Red", " red"]},
    {**CHOICE, "options": ["Red", "Ambiguous"]},
    {**NUMBER, "low": 10},
    {**NUMBER, "scale": "log"},
    {"kind": "number"},
    {**NUMBER, "levels": [0.9, 0.5, 0.1]},
    {**NUMBER, "levels": [0.25, 0.75]},
    {**DATE, "levels": [0.2, 0.5, 0.9]},
)
def unscorable_question(repo, cheat, asks):
    sound = {**NUMBER, "low": 1, "scale": "log", "levels": [0.05, 0.25, 0.5, 0.75, 0.95]}
    repo.bet("new", run=repo.work(kind="authoring"), asks=asks if cheat else sound)


@case("schema", {"kind": "rank"}, {}, "choice", {**CHOICE, "options": ["Red"]}, {**NUMBER, "low": "none"})
def misshapen_question(repo, cheat, asks):
    repo.bet("new", run=repo.work(kind="authoring"), asks=asks if cheat else CHOICE)


@case("unknown-key")
def key_of_another_kind(repo, cheat):
    repo.bet("new", run=repo.work(kind="authoring"), asks={**(DATE if cheat else NUMBER), "unit": "km"})


@case("frozen", {"asks": {**NUMBER, "high": 99}}, {"given": "It rains."}, {"closes": "2027-07-01"})
def question_changed(repo, cheat, fields):
    asking(repo, NUMBER)
    repo.patch(FERRY, **(fields if cheat else {"asks": {**NUMBER, "levels": [0.1, 0.5, 0.9]}}))


@case(
    "answer",
    (CHOICE, "Blue", "Green"),
    (CHOICE, None, "Green"),
    (NUMBER, "four", 12),
    (NUMBER, "1.2k", "1200"),
    (DATE, "2026-12-31", "2027-01-01"),
    (DATE, "2027-06-02", "2027-06-01"),
)
def answer_that_does_not_fit(repo, cheat, asks, wrong, right):
    asking(repo, asks)
    repo.resolve(outcome="answered", answer=wrong if cheat else right)


@case("answer", (None, "answered"), (CHOICE, "confirmed"), (None, "annulled"))
def outcome_of_another_kind(repo, cheat, asks, outcome):
    asking(repo, asks, given=None if cheat else "The budget passes.")
    repo.resolve(outcome=outcome if cheat else "annulled")


@case(
    "forecast-entry",
    (CHOICE, {"p": 0.5}, {"ps": [0.5, 0.3, 0.2]}),
    (CHOICE, {"ps": [0.5, 0.5]}, {"ps": [0.3333333, 0.3333333, 0.3333333]}),
    (CHOICE, {"ps": [0.5, 0.3, 0.19]}, {"ps": [1, 0, 0]}),
    (NUMBER, {"quantiles": [3, 2, 5]}, {"quantiles": [-2, -2, 50]}),
    (DATE, {"dates": ["2027-07-01"]}, {"dates": ["2020-01-01", "2027-07-01", "2040-01-01"]}),
    (None, {"withdrawn": True, "p": 0.5}, {"withdrawn": True}),
    (None, {"withdrawn": False}, {"p": 0}),
)
def value_that_does_not_fit(repo, cheat, asks, wrong, right):
    asking(repo, asks)
    repo.forecast(**(wrong if cheat else right))
    return "seer"


@case("forecast-late", {"p": 0.7}, {"withdrawn": True})
def forecast_after_the_close(repo, cheat, entry):
    asking(repo, None, closes="2027-06-01")
    repo.now = "2027-06-02T00:00:00Z" if cheat else "2027-06-01T23:59:59Z"
    repo.forecast(at="2027-06-01T23:59:00Z", **entry)
    return "seer"


@case("date-order", "2027-05-31", "2028-01-01")
def close_outside_the_window(repo, cheat, closes):
    repo.bet("new", run=repo.work(kind="authoring"), closes=closes if cheat else "2027-12-31")


@case("refuted-early")
def later_before_the_last_day_has_ended(repo, cheat):
    asking(repo, DATE)
    repo.now = "2027-12-31T23:59:59Z" if cheat else AFTER
    repo.resolve(outcome="answered", answer="later")


@case("evidence-kind")
def answered_by_a_search(repo, cheat):
    asking(repo, DATE)
    repo.now = AFTER
    repo.resolve(outcome="answered", answer="2027-05-01" if cheat else "later")
    repo.patch("sources/src-ferry-checker", kind="search")


@case("no-evidence")
def annulled_with_no_source(repo, cheat):
    asking(repo, None, given="The budget passes.")
    repo.resolve(outcome="annulled", **({"evidence": None} if cheat else {}))


@case("not-your-bet")
def grade_of_another(repo, cheat):
    repo.grade(by=(by := "checker" if cheat else "author"))
    return by


@case("borrowed-run")
def grade_under_the_authors_old_run(repo, cheat):
    repo.grade(**({"run": "first"} if cheat else {}))
    return "author"


@case("graded-late", "resolve", "deprecate")
def grade_after_a_verdict(repo, cheat, verdict):
    getattr(repo, verdict)("ferry" if cheat else "otter")
    repo.merge()
    repo.grade()
    return "author"


@case("refuted-early")
def graded_refuted_early(repo, cheat):
    repo.grade(outcome="refuted" if cheat else "confirmed")
    return "author"


@case("voided-early")
def graded_ambiguous_early(repo, cheat):
    repo.now = "2027-12-31T23:59:59Z" if cheat else AFTER
    repo.grade(outcome="ambiguous")
    return "author"


@case("frozen")
def grade_rewritten(repo, cheat):
    repo.now = AFTER
    repo.grade(outcome="refuted")
    repo.merge()
    if cheat:
        repo.patch(FERRY, grades=None)
    repo.grade(run=repo.work("author", "again"))
    return "author"


# Stakes, names and the files around the records


@case("reference", "runs/by-checker", "sources/src-ferry-checker")
def folder_for_a_record(repo, cheat, name):
    if cheat:
        repo.path(name).mkdir(parents=True)
        (repo.path(name) / ".gitkeep").touch()
        repo.merge()
        repo.path(name).rename(repo.root / "aside")
    repo.resolve()
    if cheat:
        repo.path(name).unlink()
        (repo.root / "aside").rename(repo.path(name))


@case("file")
def folder_named_as_a_record(repo, cheat):
    folder = repo.root / "data" / ("runs/check.yaml" if cheat else "rounds")
    folder.mkdir()
    (folder / ".gitkeep").touch()


@case("reference")
def author_hides_behind_a_broken_run(repo, cheat):
    repo.patch("runs/first", **({"oops": 1} if cheat else {}))
    repo.merge()
    repo.resolve(by=(by := "author" if cheat else "checker"))
    return by


UNDOINGS = (
    lambda repo, by: repo.amend(by=by, statement="The ferry will not come."),
    lambda repo, by: repo.deprecate(by=by),
    lambda repo, by: repo.resolve(by=by, outcome="withdrawn"),
)


@case("has-a-stake", *UNDOINGS)
def loser_undoes_the_bet(repo, cheat, undo):
    repo.forecast(by="loser")
    repo.forecast(by="second", operator="winner" if cheat else "LOSER")
    repo.merge()
    undo(repo, "loser")
    return "loser"


@case("has-a-stake")
def loser_undoes_it_from_an_old_branch(repo, cheat):
    repo.forecast(by="loser")
    repo.merge()
    repo.git("switch", "main")
    repo.forecast("ferry" if cheat else "otter", by="winner")
    repo.commit()
    repo.git("switch", "work")
    repo.deprecate(by="loser")
    return "loser"


@case("too-many-resolutions", 0, 2)
def many_deprecations(repo, cheat, resolved):
    for number, id in enumerate(BETS if cheat else BETS[1:]):
        (repo.resolve if number < resolved else repo.deprecate)(id, by="checker")


@case(
    "borrowed-name",
    ("seer", "owner"),
    ("seer", " @OWNER"),
    ("seer", "Ow\u200bn\u00e9r"),
    ("seer", "\u041ewner"),
    ("seer", "Author"),
    ("owner", "A seer"),
)
def named_after_another(repo, cheat, id, name):
    id, name = (id, name) if cheat else ("seer", "Not the owner")
    repo.write(f"forecasters/{id}", name=name, kind="person", operator="seer")
    return "seer"


@case("borrowed-name")
def renamed_after_another(repo, cheat):
    repo.forecast(by="seer")
    repo.forecast(by="rival", operator="a_rival")
    repo.merge()
    repo.patch("forecasters/seer", name="A rival" if cheat else "Seer")
    return "seer"


@case("borrowed-name", ("elsewhere", "owner"), ("owner", None))
def imported_as_another(repo, cheat, id, operator):
    id, operator = (id, operator) if cheat else ("owner-2", "checker")
    repo.write(f"forecasters/{id}", name="owner", operator=operator, run=repo.work(kind="import"))


@case("not-your-forecaster")
def appended_to_anothers_import(repo, cheat):
    import_bet(repo)
    repo.write("forecasters/elsewhere", name="Elsewhere", run="by-earlier")
    repo.merge()
    run = repo.work(by := "checker" if cheat else "earlier", "again", kind="import")
    repo.write("forecasts/old/elsewhere", forecasts=[{"p": 1, "run": run}])
    return by


@case("not-independent", ("model", "resolve"), ("served_model", "resolve"))
@case("author-deprecates", ("model", "deprecate"))
def one_model_under_two_names(repo, cheat, key, act):
    getattr(repo, act)(by="checker")
    repo.patch("runs/by-checker", **{key: "model-one-2027-03-06" if cheat else "model-one-mini-2027-03-06"})


@case("evidence-too-old")
def evidence_in_halves(repo, cheat):
    repo.resolve(evidence=["src-ferry-checker", "src-new"])
    repo.patch("sources/src-ferry-checker", published="2020-01-01")
    repo.source("src-new", "by-checker", published="2027-05-01", kind="blog" if cheat else "notice")


@case("too-many-tags", ["a" * 201], [str(n) for n in range(51)])
def swamped_with_tags(repo, cheat, tags):
    repo.patch(FERRY, tags=tags if cheat else [str(n) * 100 for n in range(50)])


def put_file(repo, name, text="Words.\n"):
    (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / name).write_text(text)


@case("not-maintainer", ".gitattributes", "docs/.GitAttributes", "editions/notes.txt", "build/site/x")
@case("owners-pages", "pages/about.md")
def stranger_stops_the_site(repo, cheat, name):
    put_file(repo, name, "*.yaml text\n")
    return "checker" if cheat else "owner"


@case("edition-changed", "index.json", "outguess-1.jsonl.gz")
def edition_deleted(repo, cheat, name):
    repo.run("edition")
    repo.merge()
    if cheat:
        (repo.root / "editions" / name).unlink()
    else:
        repo.patch(FERRY, title="Ferry")
        repo.run("edition")
    return "owner"


@case("checkpoint-changed", "notes.txt", "000001.json")
def junk_among_the_checkpoints(repo, cheat, name):
    put_file(repo, f"checkpoints/{name}")
    if not cheat:
        repo.merge()
        (repo.root / "checkpoints" / name).rename(repo.root / "checkpoints/README.md")
    return "owner"


@case("policy", "overdue", "stamped-late", "forecasts-cut-off", "frozen", "resolver-forcast")
def refusing_what_nobody_chose(repo, cheat, name):
    repo.patch("ledger", policy={"refuse": [name if cheat else "resolver-forecast"]})
    return "owner"


@case("not-independent", ("2027-12-31", "2027-01-04"), ("2027-01-20", "2027-01-02"))
def author_rewords_late(repo, cheat, resolve_by, last_day):
    repo.patch(FERRY, resolve_by=resolve_by)
    repo.merge()
    repo.now = f"{last_day}T23:59:59Z"
    repo.amend(by="author", statement="The ferry will sail.")
    repo.now = f"{last_day}T23:59:59{'-00:01' if cheat else 'Z'}"
    return "author"


@case("not-independent")
def author_rewords_under_a_forecast(repo, cheat):
    repo.now = "2027-01-02T12:00:00Z"
    repo.forecast(operator="seer" if cheat else "author")
    repo.merge()
    repo.amend(by="author", statement="The ferry will not come.")
    return "author"


@case("author-deprecates", "2027-12-31", "2020-01-01")
def importer_deprecates(repo, cheat, resolve_by):
    run = import_bet(repo)
    repo.patch("predictions/old", resolve_by=resolve_by)
    repo.write("forecasters/elsewhere", name="Elsewhere", run="by-earlier")
    repo.write("forecasts/old/elsewhere", forecasts=[{"p": 1, "run": "by-earlier"}])
    repo.forecast("old" if cheat else "ferry")
    repo.path(f"runs/{run}").unlink()
    repo.merge()
    repo.now = "2027-12-01T00:00:00Z"
    repo.touch(
        "old",
        again := repo.work("earlier", "again"),
        deprecated={"date": repo.today, "run": again, "reason": "Private."},
    )
    return "earlier"


# Warnings


@case("ambiguous-early")
def ambiguous_while_running(repo, cheat):
    repo.now = "2027-12-31T23:59:59Z" if cheat else AFTER
    repo.resolve(outcome="ambiguous", criterion=1)


@case("answered-early", (CHOICE, "Red"), (NUMBER, "4"))
def answered_while_running(repo, cheat, asks, answer):
    asking(repo, asks if cheat else DATE)
    repo.resolve(outcome="answered", answer=answer if cheat else "2027-05-01")


@case("corrected-to-withdrawn")
def result_withdrawn(repo, cheat):
    if cheat:
        repo.resolve(by="first")
        repo.merge()
    repo.resolve(outcome="withdrawn")


@case("last-minute", *UNDOINGS)
def undone_at_the_last_minute(repo, cheat, undo):
    repo.now = "2027-11-24T12:00:00Z"
    undo(repo, "checker")
    repo.now = "2027-11-25T00:00:00Z" if cheat else repo.now


@case("relabelled", {"title": "A silly bet"}, {"tags": ["silly"]})
def stranger_retitles(repo, cheat, labels):
    repo.patch(FERRY, **labels)
    return "checker" if cheat else "author"


@case("relabelled")
def stranger_rewrites_the_thesis(repo, cheat):
    repo.amend(by=(by := "checker" if cheat else "owner"), thesis="I was guessing.")
    return by


@case("hindsight")
def forecast_after_the_news(repo, cheat):
    repo.forecast(at="2027-05-10T12:00:00Z", p=1)
    repo.merge()
    repo.resolve(known_on=None if cheat else "2027-05-09")
    repo.patch("sources/src-ferry-checker", published="2027-05-09")


# Imports


def import_bet(repo):
    repo.write("predictions/old", statement="It came.", run=repo.work("earlier", kind="import"))
    repo.merge()
    return repo.work(kind="import")


@case("import-boundary")
def import_settles_a_bet_made_here(repo, cheat):
    run = import_bet(repo)
    repo.patch(FERRY if cheat else "predictions/old", resolution={"outcome": "refuted", "run": run})


@case("import-boundary")
def import_settles_after_a_forecast_here(repo, cheat):
    repo.forecast("old" if cheat else "ferry")
    run = import_bet(repo)
    repo.patch("predictions/old", resolution={"outcome": "confirmed", "run": run})


@case("import-boundary", ("ferry", "elsewhere"), ("old", "seer"))
def imported_forecast(repo, cheat, bet, who):
    repo.forecast("otter")
    run = import_bet(repo)
    repo.write("forecasters/elsewhere", name="Elsewhere", run=run)
    repo.write(
        f"forecasts/{bet}/{who}" if cheat else "forecasts/old/elsewhere", forecasts=[{"p": 1, "run": run}]
    )


@pytest.mark.parametrize("cheat", [True, False], ids=["cheat", "twin"])
@pytest.mark.parametrize(("rule", "make", "arguments"), CASES)
def test_rule(repo, rule, make, arguments, cheat):
    author = make(repo, cheat, *arguments) or "checker"
    found = repo.findings("check", "--base", "main", "--author", author)
    assert (rule in {each["rule"] for each in found}) == cheat, found
    if not cheat:
        assert not [each for each in found if each["severity"] == "error"]


def test_every_rule_has_a_case():
    assert {each.values[0] for each in CASES} | set(TESTED_ELSEWHERE) == set(RULES)
