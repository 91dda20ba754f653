"""What makes large ledgers quick never changes a verdict, and a small change reads little."""

import datetime as dt
import os
import subprocess
from collections import Counter

import pytest

from kit import AFTER, COMMAND, NOW
from onrecord.engine.audit import audit
from onrecord.engine.checking import FEWEST_SHARED
from onrecord.engine.cores import on_two_cores
from onrecord.proofs.checkpoints import Chain
from onrecord.records import ledger
from onrecord.records.git import Repository
from onrecord.records.reading import read
from onrecord.records.trees import Folder


@pytest.fixture
def parsed(monkeypatch):
    """How often each file has been parsed."""
    counts = Counter()

    def counting(tree, path):
        reading = read(tree, path)
        counts[path] += bool(reading.record)
        return reading

    monkeypatch.setattr(ledger, "read", counting)
    return counts


def settle_and_rename(repo):
    repo.round()
    repo.forecast()
    repo.merge()
    repo.now = AFTER
    repo.settle()
    repo.patch("forecasters/seer", name="The Oracle")


def test_a_settled_round_and_a_new_name_leave_the_bets_unread(repo, parsed):
    settle_and_rename(repo)
    assert repo.errors("check", "--base", "main") == set()
    assert parsed["data/rounds/12.yaml"] == 2 and not parsed["data/predictions/otter.yaml"]


def test_an_audit_parses_each_version_of_a_file_once(repo, parsed):
    settle_and_rename(repo)
    repo.merge()
    assert repo.errors("audit") == set()
    assert (parsed["data/rounds/12.yaml"], parsed["data/predictions/otter.yaml"]) == (2, 1)


def test_an_audit_judges_the_commits_and_not_the_folder(repo):
    repo.patch("predictions/ferry", resolve_by="2029-01-01")
    assert repo.errors("audit") == set()
    repo.merge()
    repo.patch("predictions/ferry", resolve_by="2027-12-31")
    assert repo.errors("audit") == {"frozen"}


def test_two_cores_find_what_one_does(repo, monkeypatch):
    text = repo.path("predictions/ferry").read_text()
    faults = {7: "titel: A\n", 8: "reviewed: [nobody]\n", 9: "[\n"}
    for number in range(FEWEST_SHARED):
        repo.path(f"predictions/b{number}").write_text(text + faults.get(number % 100, ""))
    arguments = ("check", "--format", "json")
    shared = subprocess.run(
        [*COMMAND, *arguments, "--now", NOW], cwd=repo.root, capture_output=True, text=True
    )
    monkeypatch.setattr("onrecord.engine.cores.can_share", lambda: False)
    assert shared.stdout == repo.run(*arguments, code=1).stdout and shared.stdout.count('"error"') == 60


@pytest.mark.filterwarnings("ignore:.*fork")
def test_work_that_the_second_process_drops_is_not_lost():
    here = os.getpid()
    assert [pid == here for pid in on_two_cores(lambda _: os.getpid(), "abc").values()] == [True, True, False]
    assert on_two_cores(lambda x: x * 2 if os.getpid() == here else os._exit(9), "ab") == {
        "a": "aa",
        "b": "bb",
    }
    with pytest.raises(ZeroDivisionError):
        on_two_cores(lambda number: 1 / number, [1, 0])


def test_an_audit_shows_progress_within_a_commit_and_over_the_stamps(repo, authority):
    repo.run("checkpoint")
    repo.merge()
    lengths = []

    def progress(items):
        lengths.append(len(items))
        return items

    today = ledger.Ledger(Folder(repo.root), dt.date(2027, 6, 1))
    audit(Repository(repo.root), Chain(today), progress=progress)
    commits, files, stamped = 3, 6, len(Chain(today).first_stamped)
    assert lengths[:3] == [commits, files, files] and lengths[-1] == stamped
