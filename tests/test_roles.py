"""A field that is added to the source with a role is frozen and stamped by that role, and by nothing else."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from kit import NOW, ROOT

FERRY = "predictions/ferry"
ADDED = """
    venue: Fixed[Line | None] = None
    scope: Amendable[Text | None] = None
    remarks: AppendOnly[tuple[Line, ...]] = ()
    epitaph: Once[Line | None] = None
    colour: Free[Line | None] = None
"""
FIRST = {"venue": "The quay", "scope": "Any boat.", "remarks": ["One"], "epitaph": "Sunk", "colour": "Red"}


def grown(folder, fields):
    """A command whose bets have these fields too."""
    shutil.copytree(ROOT / "validator", folder)
    module, line = folder / "onrecord/records/bets.py", "    horizon: Free[Line | None] = None\n"
    assert line in module.read_text()
    module.write_text(module.read_text().replace(line, line + fields))

    def run(repo, *words):
        command = [sys.executable, "-m", "onrecord", *words, "--now", NOW]
        environment = {**os.environ, "PYTHONPATH": str(folder)}
        return subprocess.run(command, cwd=repo.root, env=environment, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return grown(tmp_path_factory.mktemp("grown") / "source", ADDED)


def broken(run, repo):
    found = json.loads(run(repo, "check", "--base", "main", "--author", "editor", "--format", "json").stdout)
    return {each["rule"] for each in found["findings"]}


@pytest.mark.parametrize(
    ("edit", "rules"),
    [
        ({"venue": "The pier"}, {"frozen"}),
        ({"scope": "Big boats."}, {"frozen"}),
        ({"remarks": ["Two", "One"]}, {"frozen"}),
        ({"remarks": ["One", "Two"]}, set()),
        ({"epitaph": "Afloat"}, {"frozen"}),
        ({"colour": "Blue"}, {"relabelled"}),  # a warning, since a stranger changes it
    ],
    ids=str,
)
def test_each_role_is_frozen_accordingly(run, repo, edit, rules):
    repo.patch(FERRY, **FIRST)
    repo.merge()
    repo.patch(FERRY, **edit)
    assert broken(run, repo) == rules


def test_each_role_is_stamped_accordingly(run, repo):
    def payload(*words):
        return json.loads(run(repo, "receipt", *words).stdout)["payload"]

    assert run(repo, "receipt", "ferry").stdout == repo.run("receipt", "ferry").stdout
    repo.patch(FERRY, **{**FIRST, "epitaph": None})
    repo.merge()
    repo.amend(scope="Big boats.")
    repo.patch(FERRY, epitaph="Sunk")
    assert broken(run, repo) == set()
    first, second = (payload("ferry", "--number", number) for number in "12")
    assert {name: first[name] for name in FIRST if name in first} == {
        "venue": "The quay",
        "scope": "Any boat.",
    }
    assert second["scope"] == "Big boats."
    assert payload("remarks:ferry")["remarks"] == "One" and payload("epitaph:ferry")["epitaph"] == "Sunk"


def test_a_field_with_no_role_stops_the_program(repo, tmp_path):
    done = grown(tmp_path / "source", "    venue: Line | None = None\n")(repo, "check")
    assert done.returncode and "Prediction.venue declares no role" in done.stderr
