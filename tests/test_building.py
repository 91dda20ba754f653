"""`build`, `serve` and `edition`."""

import gzip
import hashlib
import json
import re
import shutil
import subprocess

import requests
from bs4 import BeautifulSoup

from kit import COMMAND, NOW, ROOT, program
from onrecord.cli.site import _state
from sites import KINDS, broken_links, files_of


def test_a_second_build_is_the_same_byte_for_byte(demo, tmp_path):
    environment = {
        "PATH": "/usr/bin:/bin",
        "PYTHONHASHSEED": "7",
        "SOURCE_DATE_EPOCH": "0",
        "TZ": "Asia/Tokyo",
    }
    subprocess.run(
        [*COMMAND, "build", "--out", tmp_path / "again", "--now", NOW],
        cwd=demo.root,
        env=environment,
        check=True,
    )
    assert files_of(tmp_path / "again") == files_of(demo.root / "build/site")


def test_zensical_builds_the_same_pages(demo, tmp_path):
    demo.run("build", "--sources", "--out", tmp_path / "sources")
    subprocess.run([program("zensical"), "build"], cwd=tmp_path / "sources", check=True)
    assert list(broken_links(tmp_path / "sources/out")) == []
    for kind in KINDS:
        theirs, ours = (
            BeautifulSoup((x / kind / "index.html").read_text(), "html.parser")
            for x in (tmp_path / "sources/out", demo.root / "build/site")
        )
        assert (theirs.title.text, theirs.article.text.split()) == (
            ours.title.text,
            ours.article.text.split(),
        )


def test_build_never_deletes_what_it_did_not_make(repo):
    site = repo.build()
    repo.build()
    (site / "notes.txt").write_text("Mine")
    for out in (site, repo.root, repo.root / "data", repo.root / "data/new", repo.root.parent):
        repo.run("build", "--out", out, code=2)
    assert (site / "notes.txt").exists() and repo.git("status", "--porcelain") == ""


def test_a_plain_mkdocs_build_destroys_nothing(tmp_path):
    for name in ("site", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "mkdocs.yml", tmp_path)
    subprocess.run([program("mkdocs"), "build", "--strict"], cwd=tmp_path, check=True)
    assert files_of(tmp_path / "site") == files_of(ROOT / "site")


def test_an_edition_is_frozen_and_cited(repo):
    citation = repo.run("edition").stdout
    assert repo.run("edition").stdout == citation
    repo.resolve()
    repo.run("edition")
    first, second = json.loads((repo.build() / "editions/index.json").read_text())
    archive = repo.root / "editions" / first["file"]
    assert hashlib.sha256(archive.read_bytes()).hexdigest() == first["sha256"] and first["sha256"] in citation
    assert (
        len(gzip.decompress(archive.read_bytes()).splitlines()) == first["records"] == second["records"] - 2
    )
    archive.write_bytes(b"other")
    assert "checksum" in repo.run("build", code=1).stderr


def test_an_editors_own_files_neither_rebuild_nor_mark_the_site(repo):
    before = _state(repo.root)
    for name in ("data/predictions/.ferry.yaml.swp", "pages/.#about.md", "checkpoints/.DS_Store"):
        (repo.root / name).parent.mkdir(exist_ok=True)
        (repo.root / name).write_bytes(b"\xff")
    assert _state(repo.root) == before
    home = (repo.build() / "index.html").read_text()
    assert "found no violation" in home and "uncommitted" not in home
    repo.bet("new", run="first")
    assert _state(repo.root) != before
    assert "with uncommitted changes" in (repo.build() / "index.html").read_text()


def test_serve_rebuilds_and_outlives_a_broken_record(repo):
    command = [*COMMAND, "serve", "--port", "0", "--now", NOW]
    with subprocess.Popen(
        command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            (repo.root / "data/predictions/.ferry.yaml.swp").write_bytes(b"\xff")
            repo.patch("predictions/ferry", titel="Renamed")
            assert any("last good site" in line for line in server.stderr)
            assert "The ferry will come." in requests.get(url, timeout=10).text
            repo.patch("predictions/ferry", titel=None, title="Renamed")
            assert any("Rebuilt" in line for line in server.stderr)
            assert "Renamed" in requests.get(url, timeout=10).text
        finally:
            server.terminate()
