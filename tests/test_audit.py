"""What a maintainer pushes past the check is found all the same."""

FERRY = "predictions/ferry"


def violations(repo, *flags):
    return [
        (each["rule"], each["commit"])
        for each in repo.findings("audit", *flags)
        if each["severity"] == "error"
    ]


def test_a_deadline_moved_and_moved_back(repo):
    repo.patch(FERRY, resolve_by="2029-01-01")
    moved = repo.merge()
    repo.patch(FERRY, resolve_by="2027-12-31")
    back = repo.merge()
    assert repo.errors("check") == set()
    assert violations(repo) == [("frozen", moved), ("frozen", back)]
    assert violations(repo, "--since", moved) == [("frozen", back)]
    assert violations(repo, "--since", back) == []
    assert moved[:12] in (repo.build() / "trust/index.html").read_text()


def test_breaking_a_file_launders_nothing(repo):
    repo.patch(FERRY, resolve_by="2029-01-01", oops=1)
    broken = repo.merge()
    repo.patch(FERRY, oops=None)
    assert [("unknown-key", broken), ("frozen", repo.merge())] == violations(repo)


def test_deleting_the_ledger_and_starting_again(repo):
    settings = repo.read("ledger")
    repo.path("ledger").unlink()
    gone = repo.merge()
    repo.write("ledger", **settings)
    repo.path(FERRY).unlink()
    assert [("deleted", gone), ("deleted", repo.merge())] == violations(repo)


def test_drafts_behind_a_merge_commit_and_commit_dates_do_not_matter(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
    repo.resolve(note="A draft.")
    repo.commit()
    repo.patch(FERRY, resolution={**repo.read(FERRY)["resolution"], "note": "Final."})
    (repo.root / "schemas").mkdir()
    (repo.root / "schemas" / "run.json").write_text("{}")
    repo.commit()
    repo.git("switch", "main")
    repo.commit()
    repo.git("merge", "--no-ff", "--no-edit", "work")
    assert repo.errors("audit", now="2035-01-01") == set()


def test_an_acknowledged_violation_stays_public_and_stops_failing(repo):
    repo.resolve()
    repo.merge()
    repo.path("sources/src-ferry-checker").unlink()
    commit = repo.merge()
    assert {rule for rule, _ in violations(repo)} == {"deleted", "reference"}
    flags = ("acknowledge", commit[:10], "--reason", "It held personal data.", "--operator")
    assert "not-maintainer" in repo.run(*flags, "checker", code=1).stderr
    repo.run(*flags, "owner")
    assert repo.judged("owner") == set()
    repo.merge()
    assert violations(repo) == [] and repo.errors("check") == set()
    assert "It held personal data." in (repo.build() / "trust/index.html").read_text()

    repo.resolve(by="third", evidence=["src-invented"])
    assert repo.judged("third") == {"reference"}, "it excuses nothing new"
    assert violations(repo) == [] and [("reference", repo.merge())] == violations(repo)
    repo.patch("ledger", acknowledged=None)
    assert "frozen" in repo.judged("owner")


def test_a_merge_that_leaves_the_old_main_behind(repo):
    repo.resolve()
    old = repo.merge()
    repo.git("switch", "--detach", "HEAD^")
    repo.git("merge", "--no-ff", "--strategy=ours", "--no-edit", old)
    merge = repo.git("rev-parse", "HEAD")
    assert (
        set(violations(repo))
        == set(violations(repo, "--since", old))
        == {("deleted", merge), ("frozen", merge)}
    )


def test_a_runs_own_date_shows_that_work_came_late(repo):
    repo.now = "2028-01-05"
    repo.resolve(outcome="withdrawn", date="2027-12-01")
    repo.deprecate("otter", date="2027-12-01")
    commit = repo.merge()
    assert violations(repo) == [("withdrawn-late", commit), ("not-open", commit)]


def test_any_past_commit_can_be_acknowledged(repo):
    repo.patch("ledger", format=2)
    (repo.root / "data" / "bad\udcff.yaml").write_text("")
    commit = repo.merge()
    repo.git("revert", "--no-edit", "--quiet", "HEAD")
    repo.merge()
    assert violations(repo) == [("file", commit), ("schema", commit)]
    repo.run("acknowledge", commit, "--reason", "A slip.", "--operator", "owner")
    assert violations(repo) == []
