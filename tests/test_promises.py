"""What every later release must keep. tests/format-1 is never regenerated: it stands for users' ledgers."""

import json
import runpy
import shutil

import pytest

from kit import ROOT, Repo

STORED = ROOT / "tests" / "format-1"


@pytest.fixture
def stored(tmp_path):
    repo = Repo(shutil.copytree(STORED, tmp_path / "stored"))
    repo.now = "2028-06-01"
    return repo


def holds(actual, expected):
    """A later release may add keys, and nothing else."""
    if isinstance(expected, dict):
        return all(key in actual and holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == (pytest.approx(expected) if isinstance(expected, float) else expected)


@pytest.mark.parametrize("command", ["list", "seals", "score"])
def test_a_stored_ledger_gives_its_stored_json(stored, command):
    assert holds(stored.json(command), json.loads((STORED / f"expected/{command}.json").read_text()))


def test_a_stored_ledger_passes_and_keeps_its_addresses(stored):
    stored.git("init")
    stored.commit()
    assert stored.errors("check") == stored.errors("audit") == set()
    site = stored.build()
    assert "not yet stamped" not in (site / "trust/index.html").read_text()
    assert [
        each
        for each in (STORED / "expected/addresses.txt").read_text().split()
        if not (site / each).is_file()
    ] == []
    for name in ("predictions", "record"):
        assert holds(
            *(json.loads((x / f"{name}.json").read_text()) for x in (site / "api", STORED / "expected"))
        )


@pytest.mark.parametrize("receipt", sorted((STORED / "receipts").iterdir()), ids=lambda path: path.stem)
def test_a_stored_receipt_still_verifies(stored, receipt):
    assert "says the same" in stored.run("verify", receipt).stdout


def test_what_a_stored_key_locked_still_opens(stored):
    flags = ("round", "settle", "2", "--comments", "expected/comments.json", "--operator", "owner")
    stored.run(*flags, env={"ONRECORD_KEY": (STORED / "fictional-key.txt").read_text()})
    assert holds(stored.read("rounds/2")["result"], json.loads((STORED / "expected/result.json").read_text()))


@pytest.mark.parametrize("script", ["generate.py", "generate_rules.py"])
def test_generated_files_are_current(script):
    for path, text in runpy.run_path(str(ROOT / "docs" / script))["generated"]().items():
        assert (ROOT / path).read_text() == text, f"run `make generated`: {path} is stale"


def test_the_lock_names_no_host():
    assert "://" not in (ROOT / "requirements.lock").read_text()
