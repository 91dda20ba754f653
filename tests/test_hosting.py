"""`github setup`, and the copy of onrecord that a ledger pins."""

import copy
import hashlib
import re
import zipfile

import pytest

from hosted import Live
from kit import ROOT, Repo
from onrecord.assets import INSTALL

INIT = ("init", ".", "--name", "NEW", "--operator", "owner")
OWN_RULESET = {
    "name": "Mine",
    "enforcement": "active",
    "conditions": {"ref_name": {"include": ["~ALL"], "exclude": []}},
}


def state(hub):
    environments = {name: (x.settings, x.branch_policies, x.secrets) for name, x in hub.environments.items()}
    return copy.deepcopy(
        (hub.settings, hub.workflow_permissions, hub.pages, hub.keys, hub.rulesets, environments)
    )


def test_setup_applies_everything_once_and_prints_no_secret(repo, hub):
    live = Live(repo, hub).pushed()
    before = state(hub)
    planned = live.setup("--dry-run").stdout
    assert state(hub) == before and "To do: Forbid rebase merging." in planned
    done = live.setup()
    assert done.stdout == planned.replace("To do", "Done")
    secret = hub.environment("onrecord").secrets["ONRECORD_DEPLOY_KEY"]
    assert not any(line in done.output for line in secret.splitlines())
    assert (hub.settings["allow_rebase_merge"], hub.pages["build_type"], len(hub.keys)) == (
        False,
        "workflow",
        1,
    )
    assert [each["name"] for each in hub.environment("onrecord").branch_policies] == ["main"]
    assert hub.events[-1].name == "workflow_dispatch"
    after = state(hub)
    assert live.setup().stdout == "" and state(hub) == after


def test_setup_keeps_the_owners_settings_and_mends_its_own(repo, hub):
    live = Live(repo, hub).pushed()
    hub.call("PUT", "/environments/onrecord", {"wait_timer": 5})
    hub.call("POST", "/rulesets", OWN_RULESET | {"rules": [{"type": "pull_request"}]})
    hub.call("PATCH", "", {"allow_merge_commit": False, "allow_squash_merge": False, "description": "Mine"})
    assert 'Your ruleset "Mine"' in live.setup().stderr
    review = next(each for each in hub.rulesets.values() if "judge" in each["name"])
    review["rules"][0]["parameters"] |= {
        "required_approving_review_count": 2,
        "require_code_owner_review": False,
    }
    review["rules"][1]["parameters"]["required_status_checks"] = [{"context": "tests"}]
    hub.keys.clear()
    assert len(live.setup().stdout.splitlines()) == 2 and live.setup().stdout == ""
    asked, checks = (rule["parameters"] for rule in hub.rulesets[review["id"]]["rules"])
    assert (asked["required_approving_review_count"], asked["require_code_owner_review"]) == (2, True)
    assert [each["context"] for each in checks["required_status_checks"]] == ["tests", "judge"]
    assert hub.environment("onrecord").settings["wait_timer"] == 5 and len(hub.rulesets) == 3
    assert hub.settings["allow_squash_merge"] and hub.settings["description"] == "Mine"


def test_setup_takes_its_token_from_gh_and_needs_an_admin(repo, hub, tmp_path, monkeypatch):
    live = Live(repo, hub).pushed()
    assert "not an admin" in live.setup(login="reader", code=2).stderr
    (tmp_path / "gh").write_text(f"#!/bin/sh\n[ \"$*\" = 'auth token' ] && echo {hub.token()}\n")
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert "is set up" in live.setup(GH_TOKEN=None).stderr


@pytest.mark.parametrize("secret", [None, "ONRECORD_TOKEN"])
def test_a_ledger_with_no_deploy_key_still_lands_forecasts(repo, hub, secret):
    live = Live(repo, hub)
    live.set_up() if secret else live.pushed()
    hub.environment("onrecord").secrets = {secret: hub.token()} if secret else {}
    live.ask("reader", "forecast", bet="ferry", forecast="70%")
    hub.events.clear()
    live.attend()
    assert live.entries("ferry/reader") and "Publish" in [
        run.name for each in hub.events for run in each.runs
    ]


def test_init_from_a_local_copy_carries_the_validator(tmp_path):
    repo = Repo(tmp_path / "new")
    said = repo.run(*INIT, "--commit").stderr
    assert said.index("gh repo create") < said.index("onrecord github setup") and "git add" not in said
    assert repo.git("status", "--porcelain") == "" and repo.read("ledger")["policy"] == {
        "rules": 2,
        "auto_land": True,
    }
    path, digest = re.search(
        r"(?m)^file:(\S+)#sha256=(\w+)$", (repo.root / ".github/validator.txt").read_text()
    ).groups()
    assert hashlib.sha256((repo.root / path).read_bytes()).hexdigest() == digest
    with zipfile.ZipFile(repo.root / path) as wheel:
        assert {"onrecord/cli/github.py", "onrecord/bundled/site/templates/forms.html"} <= set(
            wheel.namelist()
        )
        assert not any(str(ROOT).encode() + b"/" in wheel.read(name) for name in wheel.namelist())
    for page in (repo.root / "README.md", *repo.root.glob("briefs/*"), repo.build() / "index.html"):
        assert INSTALL in page.read_text().replace("&amp;", "&")
    assert (
        "gh repo fork"
        in repo.run(
            "new",
            "--statement",
            "A.",
            "--criterion",
            "B.",
            "--resolve-by",
            "2029-01-01",
            "--operator",
            "reader",
        ).stderr
    )


def test_refresh_moves_the_pin_with_the_workflows_and_changes_no_setting(repo):
    pin, settings, source = (
        repo.root / ".github/validator.txt",
        repo.path("ledger").read_bytes(),
        f"git+https://example.org/x@{'b' * 40}",
    )
    pin.parent.mkdir()
    pin.write_text(f"{source}\n")
    said = repo.run("refresh").stderr
    assert "auto_land: true" in said and "rules: 2" in said and repo.path("ledger").read_bytes() == settings
    assert "file:" in pin.read_text() and (repo.root / ".github/ISSUE_TEMPLATE/forecast.yml").exists()
    repo.run("refresh", "--validator", source)
    assert "Nothing to write" in repo.run("refresh").stdout
    assert source in pin.read_text() and not list(repo.root.glob(".github/validator/*"))
