"""Stakes, names, and the files around the records."""

from cases.base import FERRY, UNDOINGS, case, import_bet, put_file
from kit import BETS


@case(
    "reference",
    "runs/by-checker",
    "sources/src-ferry-checker",
    at=["predictions/ferry: reviewed.0", "predictions/ferry: resolution.evidence.0"],
)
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


@case("file", at="runs/check.yaml/.gitkeep")
def folder_named_as_a_record(repo, cheat):
    folder = repo.root / "data" / ("runs/check.yaml" if cheat else "rounds")
    folder.mkdir()
    (folder / ".gitkeep").touch()


@case("reference", at="predictions/ferry: run")
def author_hides_behind_a_broken_run(repo, cheat):
    repo.patch("runs/first", **({"oops": 1} if cheat else {}))
    repo.merge()
    repo.resolve(by=(by := "author" if cheat else "checker"))
    return by


@case(
    "has-a-stake",
    *UNDOINGS,
    at=[
        "predictions/ferry: amendments.0.run",
        "predictions/ferry: deprecated.run",
        "predictions/ferry: resolution.run",
    ],
)
def loser_undoes_the_bet(repo, cheat, undo):
    repo.forecast(by="loser")
    repo.forecast(by="second", operator="winner" if cheat else "LOSER")
    repo.merge()
    undo(repo, "loser")
    return "loser"


@case("has-a-stake", at="predictions/ferry: deprecated.run")
def loser_undoes_it_from_an_old_branch(repo, cheat):
    repo.forecast(by="loser")
    repo.merge()
    repo.git("switch", "main")
    repo.forecast("ferry" if cheat else "otter", by="winner")
    repo.commit()
    repo.git("switch", "work")
    repo.deprecate(by="loser")
    return "loser"


@case("too-many-resolutions", 0, 2, at="predictions/tram: deprecated")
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
    at=[
        "forecasters/seer: name",
        "forecasters/seer: name",
        "forecasters/seer: name",
        "forecasters/seer: name",
        "forecasters/seer: name",
        "forecasters/owner: name",
    ],
)
def named_after_another(repo, cheat, id, name):
    id, name = (id, name) if cheat else ("seer", "Not the owner")
    repo.write(f"forecasters/{id}", name=name, kind="person", operator="seer")
    return "seer"


@case("borrowed-name", at="forecasters/seer: name")
def renamed_after_another(repo, cheat):
    repo.forecast(by="seer")
    repo.forecast(by="rival", operator="a_rival")
    repo.merge()
    repo.patch("forecasters/seer", name="A rival" if cheat else "Seer")
    return "seer"


@case(
    "borrowed-name",
    ("elsewhere", "owner"),
    ("owner", None),
    at=["forecasters/elsewhere: operator", "forecasters/owner: name"],
)
def imported_as_another(repo, cheat, id, operator):
    id, operator = (id, operator) if cheat else ("owner-2", "checker")
    repo.write(f"forecasters/{id}", name="owner", operator=operator, run=repo.work(kind="import"))


@case("not-your-forecaster", at="forecasts/old/elsewhere: forecasts")
def appended_to_anothers_import(repo, cheat):
    import_bet(repo)
    repo.write("forecasters/elsewhere", name="Elsewhere", run="by-earlier")
    repo.merge()
    run = repo.work(by := "checker" if cheat else "earlier", "again", kind="import")
    repo.write("forecasts/old/elsewhere", forecasts=[{"p": 1, "run": run}])
    return by


@case(
    "not-independent",
    ("model", "resolve"),
    ("served_model", "resolve"),
    at="predictions/ferry: resolution.run",
)
@case("author-deprecates", ("model", "deprecate"), at="predictions/ferry: deprecated.run")
def one_model_under_two_names(repo, cheat, key, act):
    getattr(repo, act)(by="checker")
    repo.patch("runs/by-checker", **{key: "model-one-2027-03-06" if cheat else "model-one-mini-2027-03-06"})


@case("evidence-too-old", at="predictions/ferry: resolution.evidence")
def evidence_in_halves(repo, cheat):
    repo.resolve(evidence=["src-ferry-checker", "src-new"])
    repo.patch("sources/src-ferry-checker", published="2020-01-01")
    repo.source("src-new", "by-checker", published="2027-05-01", kind="blog" if cheat else "notice")


@case("too-many-tags", ["a" * 201], [str(n) for n in range(51)], at="predictions/ferry: tags")
def swamped_with_tags(repo, cheat, tags):
    repo.patch(FERRY, tags=tags if cheat else [str(n) * 100 for n in range(50)])


@case(
    "not-maintainer",
    ".gitattributes",
    "docs/.GitAttributes",
    "editions/notes.txt",
    "build/site/x",
    at=[".gitattributes", "docs/.GitAttributes", "editions/notes.txt", "build/site/x"],
)
@case("owners-pages", "pages/about.md", at="pages/about.md")
def stranger_stops_the_site(repo, cheat, name):
    put_file(repo, name, "*.yaml text\n")
    return "checker" if cheat else "owner"


@case(
    "edition-changed",
    "index.json",
    "outguess-1.jsonl.gz",
    at=["editions/index.json", "editions/outguess-1.jsonl.gz"],
)
def edition_deleted(repo, cheat, name):
    repo.run("edition")
    repo.merge()
    if cheat:
        (repo.root / "editions" / name).unlink()
    else:
        repo.patch(FERRY, title="Ferry")
        repo.run("edition")
    return "owner"


@case(
    "checkpoint-changed", "notes.txt", "000001.json", at=["checkpoints/notes.txt", "checkpoints/000001.json"]
)
def junk_among_the_checkpoints(repo, cheat, name):
    put_file(repo, f"checkpoints/{name}")
    if not cheat:
        repo.merge()
        (repo.root / "checkpoints" / name).rename(repo.root / "checkpoints/README.md")
    return "owner"


@case(
    "policy",
    "overdue",
    "stamped-late",
    "forecasts-cut-off",
    "frozen",
    "resolver-forcast",
    at="ledger: policy.refuse.0",
)
def refusing_what_nobody_chose(repo, cheat, name):
    repo.patch("ledger", policy={"refuse": [name if cheat else "resolver-forecast"]})
    return "owner"


@case(
    "not-independent",
    ("2027-12-31", "2027-01-04"),
    ("2027-01-20", "2027-01-02"),
    at="predictions/ferry: amendments.0.run",
)
def author_rewords_late(repo, cheat, resolve_by, last_day):
    repo.patch(FERRY, resolve_by=resolve_by)
    repo.merge()
    repo.now = f"{last_day}T23:59:59Z"
    repo.amend(by="author", statement="The ferry will sail.")
    repo.now = f"{last_day}T23:59:59{'-00:01' if cheat else 'Z'}"
    return "author"


@case("not-independent", at="predictions/ferry: amendments.0.run")
def author_rewords_under_a_forecast(repo, cheat):
    repo.now = "2027-01-02T12:00:00Z"
    repo.forecast(operator="seer" if cheat else "author")
    repo.merge()
    repo.amend(by="author", statement="The ferry will not come.")
    return "author"


@case("author-deprecates", "2027-12-31", "2020-01-01", at="predictions/old: deprecated.run")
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
