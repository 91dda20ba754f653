"""Files, and what they name."""

from cases.base import FERRY, case


@case(
    "file",
    "predictions/Extra.yaml",
    "predictions/extra.yml",
    "bets/extra.yaml",
    "extra.yaml",
    "sources/extra.yaml",
    "predictions/old/extra.yaml",
    at=[
        "predictions/Extra: statement",
        "predictions/extra.yml",
        "bets/extra: statement",
        "extra: statement",
        "sources/extra: statement",
        "predictions/old/extra: statement",
    ],
)
def misplaced(repo, cheat, name):
    path = repo.root / "data" / name
    path.parent.mkdir(exist_ok=True)
    (path if cheat else path.with_name("README.md")).write_text("statement: Hidden.\n")


@case("file", at="runs/by-checker: date")
def link(repo, cheat):
    run = repo.work()
    if cheat:
        repo.path(f"runs/{run}").rename(repo.root / "run.yaml")
        repo.path(f"runs/{run}").symlink_to("../../run.yaml")


@case(
    "yaml",
    "run: first\n",
    "title: &name One\nhorizon: *name\n",
    at=["predictions/ferry: run", "predictions/ferry: title"],
)
def two_readings(repo, cheat, lines):
    with repo.path(FERRY).open("a") as file:
        file.write(lines if cheat else "title: One\n")


@case(
    "schema", "javascript:alert(1)", "ftp://example.org/a", "https://example.org/a\n", at="sources/src-a: url"
)
def address(repo, cheat, url):
    repo.source("src-a", repo.work(), url=url if cheat else "http://example.org/a")


@case(
    "unknown-key",
    {"resolve_by": "2028-06-01"},
    {"priority": 9},
    {"starts": "2027-02-01"},
    at=[
        "predictions/ferry: amendments.0.was.resolve_by",
        "predictions/ferry: amendments.0.was.priority",
        "predictions/ferry: amendments.0.was.starts",
    ],
)
def amend_a_fixed_term(repo, cheat, change):
    repo.amend(**(change if cheat else {"excludes": ["Trials."]}))
    return "editor"


@case("unknown-key", at="predictions/ferry: titel")
def misspelt(repo, cheat):
    repo.patch(FERRY, **{"titel" if cheat else "title": "Ferry"})


@case("cut-text", at="predictions/ferry: title")
def hash_in_text(repo, cheat):
    with repo.path(FERRY).open("a") as file:
        file.write("title: see issue #4\n" if cheat else "title: 'see issue #4' # a comment\n")


@case("reference", at="predictions/ferry: resolution.evidence.0")
def dangling(repo, cheat):
    repo.resolve(evidence=["src-ferry-checkr" if cheat else "src-ferry-checker"])


@case("missing-field", "criteria", "resolve_by", at="predictions/new: statement")
def incomplete(repo, cheat, name):
    repo.bet("new", run=repo.work(kind="authoring" if cheat else "import"), **{name: None})


@case("login-in-address", "url", "archive_url", at=["sources/src-a: url", "sources/src-a: archive_url"])
def password(repo, cheat, name):
    address = "https://u:pw@example.org/" if cheat else "https://example.org/@u?to=a@example.org"
    repo.source("src-a", repo.work(), **{name: address})


@case("rules-lowered", None, {"rules": 1}, at=["ledger: format", "ledger: policy.rules"])
def back_to_the_first_rules(repo, cheat, policy):
    repo.patch("ledger", policy={"rules": 2})
    repo.merge()
    repo.patch("ledger", policy=policy if cheat else {"rules": 2, "run_age_days": 9})
    return "owner"


@case("timezone", at="ledger: timezone")
def zone(repo, cheat):
    repo.patch("ledger", timezone="Mars/Olympus" if cheat else "UTC")
    return "owner"
