"""The workflows' own shell steps, run against a real repository with an event file."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from kit import NOW, ROOT, program
from servers import GitHub, Model

WORKFLOWS = ROOT / ".github" / "workflows"


@pytest.fixture
def runner(repo, tmp_path):
    """`python` is this one, with the clock pinned and pip only noted. `gh` only notes its calls."""
    (bin := tmp_path / "bin").mkdir()
    (bin / "python").write_text(
        '#!/bin/sh\nif [ "$3" = pip ]; then cat "$6" >> "$RUNNER_TEMP/installed"; exit; fi\n'
        f'exec {sys.executable} "$@" ${{CLOCK:+--now "$CLOCK"}}\n'
    )
    (bin / "gh").write_text(
        '#!/bin/sh\necho "$*" >> "$RUNNER_TEMP/gh"\ncase "$1 $2" in\n"api user") echo owner ;;\n'
        '"pr list") [ -z "$(git ls-remote origin onrecord-rounds)" ] || echo "${AGE:-fresh}" ;;\nesac\n'
    )
    for script in bin.iterdir():
        script.chmod(0o755)
    (repo.root / ".github").mkdir()
    (repo.root / ".github/validator.txt").write_text("the base's validator\n")
    repo.merge()
    repo.git("init", "--bare", str(tmp_path / "origin"))
    repo.git("remote", "add", "origin", str(tmp_path / "origin"))

    def run(name, job, **variables):
        """Returns whether the job passed, and its log."""
        actions = {
            "GITHUB_ACTIONS": "true",
            "RUNNER_TEMP": str(tmp_path),
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        }
        environment = {**os.environ, "PATH": f"{bin}:{os.environ['PATH']}", **actions, **variables}
        log = ""
        for step in yaml.safe_load((WORKFLOWS / name).read_text())["jobs"][job]["steps"]:
            if "run" in step:
                assert "${{" not in step["run"]
                done = subprocess.run(
                    ["bash", "-e", "-c", step["run"]],
                    cwd=repo.root,
                    env=environment,
                    capture_output=True,
                    text=True,
                )
                log += done.stdout + done.stderr
                if done.returncode and not step.get("continue-on-error"):
                    return False, log
        return True, log

    return run


def test_actionlint_and_zizmor_pass():
    subprocess.run([program("actionlint"), *WORKFLOWS.iterdir()], check=True)
    subprocess.run([program("zizmor"), "--offline", WORKFLOWS], check=True)


@pytest.mark.parametrize(
    ("login", "updated_at", "cheats", "expected"),
    [
        ("checker", "2027-12-30T23:00:00Z", False, "This may merge"),
        ("checker", "2027-12-31T00:00:00Z", False, "title=withdrawn-late"),
        ("author", "2027-12-30T23:00:00Z", False, "title=not-your-run"),
        ("checker", "2027-12-30T23:00:00Z", True, "title=mixed-change"),
    ],
)
def test_a_pull_request_is_judged_by_the_base_and_the_event(
    repo, runner, serve, tmp_path, login, updated_at, cheats, expected
):
    repo.now = "2027-12-30"
    repo.resolve(outcome="withdrawn")
    repo.patch("sources/src-ferry-checker", url=serve(lambda _: ""))
    if cheats:
        (repo.root / ".github/validator.txt").write_text("a lenient validator\n")
        (repo.root / "onrecord.py").write_text("print('This may merge')\n")
    repo.commit()
    repo.git("switch", "--detach", "main")
    repo.git("merge", "--no-ff", "--no-edit", "work")
    (tmp_path / "event").write_text(
        json.dumps({"pull_request": {"user": {"login": login}, "updated_at": updated_at}})
    )
    passed, log = runner(
        "pull-request.yml",
        "judge",
        GITHUB_SHA=repo.git("rev-parse", "HEAD"),
        GITHUB_EVENT_PATH=str(tmp_path / "event"),
    )
    assert expected in log and passed == (expected == "This may merge")
    assert (tmp_path / "installed").read_text() == "the base's validator\n"
    summary = (tmp_path / "summary").read_text()
    assert "ferry: withdrawn" in summary and ("unreachable" in summary) == passed


def test_no_pinned_validator_is_no_pass(repo, runner):
    (repo.root / ".github/validator.txt").write_text("# none\n")
    passed, log = runner("publish.yml", "build")
    assert not passed and "--validator" in log


def test_publishing_prints_the_seals_and_catches_up_on_stamps(repo, runner, authority, tmp_path):
    repo.round()
    repo.merge()
    repo.git("push", "origin", "main")
    hook = tmp_path / "origin/hooks/pre-receive"
    hook.parent.mkdir(exist_ok=True)
    for authority.down, refusal, stamped in (
        (True, 0, False),
        (False, 1, False),
        (False, 0, True),
        (False, 1, True),
    ):
        hook.write_text(f"#!/bin/sh\nexit {refusal}\n")
        hook.chmod(0o755)
        passed, log = runner("publish.yml", "build", CLOCK=NOW)
        assert passed and repo.read("rounds/12")["seal"] in log and (tmp_path / "site/index.html").exists()
        assert (
            ("  checkpoints/000001.json" in log)
            == (tmp_path / "site/checkpoints/000001.json").exists()
            == stamped
        )
    assert repo.git("ls-tree", "-r", "--name-only", "origin/main", "checkpoints") == "checkpoints/000001.json"


@pytest.mark.parametrize("rule", ["deleted", "not-independent"])
def test_a_violation_is_published_and_then_fails_the_workflow(repo, runner, authority, tmp_path, rule):
    repo.path("predictions/ferry").unlink() if rule == "deleted" else repo.resolve(by="author")
    repo.merge()
    passed, log = runner("publish.yml", "build", CLOCK=NOW)
    assert passed and f"error[{rule}]" in log
    assert "audit found 1 violation" in (tmp_path / "site/index.html").read_text()
    repo.run("build", code=int(rule == "not-independent"))
    assert [runner("publish.yml", "deploy", AUDIT=outcome)[0] for outcome in ("failure", "", "success")] == [
        False,
        False,
        True,
    ]


def test_the_rounds_workflow_plays_on_and_is_safe_to_run_twice(keyed, runner, serve, tmp_path):
    repo, github = keyed, GitHub()
    steps = yaml.safe_load((WORKFLOWS / "rounds.yml").read_text())["jobs"]["play"]["steps"]
    assert {step["if"] for step in steps} == {"env.CONFIGURED == 'true'"}
    for question in ("One?", "Two?"):
        repo.run(
            "round",
            "queue",
            "--question",
            question,
            "--option-a",
            "Yes",
            "--option-b",
            "No",
            "--operator",
            "owner",
        )
    repo.merge()
    settings = {"GITHUB_API_URL": serve(github), "GITHUB_REPOSITORY": "example/ledger", "ONRECORD_MODEL": "m"}
    settings["ONRECORD_MODEL_URL"] = serve(Model('{"percent": 62}')) + "/v1"
    for number, now in enumerate((NOW, "2027-06-03T00:00:00Z"), start=1):
        for again in (False, True):
            repo.git("switch", "main")
            passed, log = runner("rounds.yml", "play", CLOCK=now, **settings)
            assert passed and len(github.issues) == number, log
            assert ("yet to merge" if again else repo.read(f"rounds/{number}")["seal"]) in log
        assert (
            repo.errors("check", "--base", "main", "--head", "onrecord-rounds", "--author", "owner", now=now)
            == set()
        )
        repo.git("merge", "onrecord-rounds")
        repo.git("push", "origin", ":onrecord-rounds")
        repo.git("branch", "--delete", "onrecord-rounds")
    assert "result" in repo.read("rounds/1") and (tmp_path / "gh").read_text().count("--auto --squash") == 2


def test_a_rounds_pull_request_that_missed_its_time_is_replaced(keyed, runner, serve, tmp_path):
    keyed.run(
        "round", "queue", "--question", "One?", "--option-a", "A", "--option-b", "B", "--operator", "owner"
    )
    keyed.merge()
    keyed.git("push", "origin", "main:onrecord-rounds")
    settings = {
        "GITHUB_API_URL": serve(GitHub()),
        "GITHUB_REPOSITORY": "example/ledger",
        "ONRECORD_MODEL": "m",
    }
    model = serve(Model('{"percent": 62}')) + "/v1"
    passed, _ = runner("rounds.yml", "play", CLOCK=NOW, AGE="stale", ONRECORD_MODEL_URL=model, **settings)
    calls = (tmp_path / "gh").read_text()
    assert passed and calls.index("pr close") < calls.index("pr create")
