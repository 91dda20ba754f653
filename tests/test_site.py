"""The site, as files and in a real browser."""

import gzip
import hashlib
import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from urllib.parse import unquote, urlsplit

import feedparser
import pytest
import requests
import vobject
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from kit import AFTER, COMMAND, NOW, ROOT, Repo, program
from onrecord.cli.site import _state
from servers import serving_folder

HOSTILE = "<img src=x onerror=\"alert(1)\"> </title></textarea> **b** [l](/x){: id=p } {{ 7*7 }} &amp; `c` \\ a;b,c 'q' 🚢"
LINES = f"{HOSTILE}\n\n# Heading\n\t```\n</div>\nEND:VEVENT"
KINDS = (
    "",
    "predictions/",
    "predictions/footbridge/",
    "predictions/salmon/",
    "predictions/cycle-lane/",
    "rounds/",
    "rounds/1/",
    "rounds/4/",
    "scores/",
    "forecasters/fictional-model/",
    "trust/",
    "data/",
    "pages/about/",
)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    said = Repo(folder).run("demo", "town").stdout
    assert said.index("error[frozen]") < said.index("This may not merge") < said.index("This may merge")
    return Repo(folder / "town")


@pytest.fixture(scope="module")
def address(demo):
    """Under a sub-path."""
    with serving_folder(demo.root) as top:
        yield f"{top}/build/site/"


def files_of(site):
    return {
        path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()
    }


def broken_links(site):
    for path in site.rglob("index.html"):
        for tag in BeautifulSoup(path.read_text(), "html.parser").select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag["src"])
            target = (path.parent / unquote(link.path)).resolve()
            if link.netloc and (tag.name == "a" or tag.get("rel") == ["canonical"]):
                continue
            if (
                link.netloc
                or not target.is_relative_to(site)
                or not (target.is_file() or (target / "index.html").is_file())
            ):
                yield path, tag


def test_the_demo_is_a_sound_ledger_with_a_whole_site(demo):
    site = demo.root / "build/site"
    assert demo.errors("audit") == set() and demo.git("status", "--porcelain") == ""
    assert list(broken_links(site)) == []
    assert demo.git("rev-parse", "HEAD") in (site / "index.html").read_text()
    for path in (
        "rounds/1/preimage.txt",
        "api/records.jsonl",
        "badge.svg",
        "exports/csv.zip",
        "exports/ledger.sqlite",
    ):
        assert (site / path).stat().st_size
    api = {
        name: json.loads((site / f"api/{name}.json").read_text())
        for name in ("predictions", "round", "record", "scores")
    }
    assert api["scores"] == demo.json("score") and api["round"] == api["record"][-1]
    assert (api["round"]["verdict"], api["round"]["result"], api["round"]["votes"]) == ("open", None, None)
    assert len(api["predictions"]) == 16 and "untrusted" in (site / "llms.txt").read_text()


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


def test_an_empty_ledger_and_an_open_one_say_so(repo):
    assert "4 bets on record, all still open." in (repo.build() / "index.html").read_text()
    shutil.rmtree(repo.root / "data/predictions")
    site = repo.build()
    assert "No bet is on record yet." in (site / "index.html").read_text() and list(broken_links(site)) == []
    assert json.loads((site / "api/round.json").read_text()) is None


def words(site, address):
    return " ".join(
        BeautifulSoup((site / address / "index.html").read_text(), "html.parser")
        .article.get_text(" ")
        .split()
    )


def test_the_pages_lead_with_points_and_name_each_operator(repo):
    repo.forecast(by="oracle", operator="a-lab", p=0.9, at="2027-01-01T00:00:00Z")
    repo.forecast(by="spare", operator="a-lab", p=1, at="2027-01-02T00:00:00Z")
    repo.forecast(by="doubter", p=0.5, at="2027-01-01T00:00:00Z")
    repo.now = AFTER
    repo.resolve()
    site = repo.build()
    board, bet = words(site, "scores"), words(site, "predictions/ferry")
    assert "oracle operated by a-lab leads with 24.0 points, but the order is too close to call." in board
    assert "– spare operated by a-lab +24.9" in board and "a-lab as oracle , spare 2 +69" in board
    assert "The mean of 3 forecasters is 72%" in bet and "oracle operated by a-lab +24.00" in bet
    assert "The ferry will come. confirmed 90% +24.00" in words(site, "forecasters/oracle")
    assert "Only an operator's first forecaster" in words(site, "forecasters/spare")


def test_a_close_and_a_withdrawal_are_shown_and_exported(repo):
    repo.patch("predictions/ferry", closes="2027-05-01")
    repo.forecast()
    entries = [{"at": "2027-02-01T00:00:00Z", "p": 0.2}, {"at": "2027-03-01T00:00:00Z", "withdrawn": True}]
    repo.write("forecasts/ferry/seer", forecasts=entries)
    repo.forecast(by="rival", p=0.6, at="2027-04-01T00:00:00Z")
    site = repo.build()
    bet = words(site, "predictions/ferry")
    assert "Last day for forecasts 1 May 2027" in bet and "onrecord forecast" not in bet
    assert "The mean of 1 forecaster is 60%" in bet and "2 forecasts and 1 withdrawal" in bet
    assert "1 Mar 2027 withdrawn" in bet and "sealed" not in bet
    assert "forecast withdrawn 20%" in words(site, "forecasters/seer")
    assert "onrecord forecast otter" in words(site, "predictions/otter")
    repo.now = AFTER
    repo.resolve()
    site = repo.build()
    assert "too late" not in words(site, "predictions/ferry")
    with closing(sqlite3.connect(site / "exports/ledger.sqlite")) as tables:
        assert tables.execute("SELECT closes FROM predictions WHERE id = 'ferry'").fetchall() == [
            ("2027-05-01",)
        ]
        assert tables.execute("SELECT p, withdrawn FROM entries").fetchall() == [
            (0.6, 0),
            (0.2, 0),
            (None, 1),
        ]
        assert tables.execute("SELECT probability FROM forecasts").fetchall() == [(0.6,), (0.2,)]


@pytest.mark.parametrize(("served", "share"), [("model-one-2027-01-06", 0), ("model-two", 1)])
def test_a_dated_name_is_not_another_model(repo, served, share):
    repo.patch("runs/first", served_model=served)
    repo.forecast(served_model=served)
    repo.patch("forecasters/seer", kind="agent", model="model-one")
    site = repo.build()
    assert (
        json.loads((site / "api/scores.json").read_text())["forecasters"][0]["substituted"]["share"] == share
    )
    bet = words(site, "predictions/ferry")
    assert (bet.count("served by"), bet.count("by another model")) == (2 * share, share)


@pytest.fixture
def hostile(repo):
    repo.patch("ledger", title=HOSTILE, url="https://example.org/ledger/")
    for id in ("ferry", "otter"):
        repo.patch(
            f"predictions/{id}",
            title=HOSTILE,
            statement=LINES,
            criteria=[LINES],
            thesis=LINES,
            tags=[HOSTILE],
        )
    repo.forecast(at="2027-02-01T00:00:00Z", note=LINES)
    repo.patch("forecasters/seer", name=HOSTILE)
    repo.resolve(note=LINES)
    repo.patch("sources/src-ferry-checker", title=HOSTILE, quote=LINES, url='https://example.org/"><img>')
    repo.round(question=HOSTILE, option_a=HOSTILE)
    (repo.root / "pages").mkdir()
    (repo.root / "pages/own.md").write_text("# {{ ledger.title }}\n\n{{ bets[1].statement }}\n")
    return repo.build()


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_record_text_shows_as_typed_and_is_never_live(repo, hostile, page, builder):
    if builder == "zensical":
        repo.run("build", "--sources", "--out", hostile)
        subprocess.run([program("zensical"), "build"], cwd=hostile, check=True)
        hostile /= "out"
    with serving_folder(hostile) as top:
        for kind in (
            "",
            "predictions/",
            "predictions/ferry/",
            "rounds/",
            "rounds/12/",
            "scores/",
            "forecasters/seer/",
            "pages/own/",
        ):
            page.goto(f"{top}/{kind}", wait_until="networkidle")
            assert page.locator("img, #p, [onerror], a[href='/x']").count() == 0, kind
            assert HOSTILE in page.text_content("article") and HOSTILE in page.title()
        assert LINES in page.text_content("article")
        page.goto(f"{top}/predictions/ferry/")
        assert page.inner_text("h1") == page.inner_text("blockquote") == LINES
        assert page.get_attribute("[property='og:title']", "content") == HOSTILE


def test_the_feed_and_the_calendar_by_independent_parsers(hostile):
    feed = feedparser.parse((hostile / "feed.xml").read_bytes())
    assert (feed.bozo, feed.version, len(feed.entries), feed.feed.title) == (False, "atom10", 6, HOSTILE)
    [entry] = [each for each in feed.entries if each.title == f"Confirmed: {HOSTILE}"]
    assert (entry.summary, entry.summary_detail.type, entry.link) == (
        LINES,
        "text/plain",
        "https://example.org/ledger/predictions/ferry/",
    )
    events = vobject.readOne((hostile / "deadlines.ics").read_bytes().decode()).vevent_list
    assert [str(each.dtstart.value) for each in events] == ["2027-12-31"] * 3
    assert events[1].summary.value == HOSTILE and events[1].description.value.startswith(LINES)
    assert list(broken_links(hostile)) == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            '{{ claim(counts.open == counts.total, "all predictions are open") }}',
            '"all predictions are open" is no longer true',
        ),
        ("{{ counts.opne }}", "opne"),
        ("{{ claim.__globals__ }}", "unsafe"),
        ('[Gone]({{ link("predictions/gone/") }})', "no `predictions/gone/`"),
        ("{% if %}", "Expected"),
    ],
)
def test_a_stale_page_fails_the_build_with_its_line(repo, line, cause):
    (repo.root / "pages").mkdir()
    (repo.root / "pages/about.md").write_text(
        "# About\n\n{{ claim(counts.open == 4, 'Open') }}: {{ counts.open }}.\n"
    )
    assert "Open: 4." in (repo.build() / "pages/about/index.html").read_text()
    repo.resolve()
    (repo.root / "pages/about.md").write_text(f"# About\n\n{line}\n")
    said = repo.run("build", code=1).stderr
    assert "pages/about.md:3:" in said and cause in said


def test_an_owners_page_links_to_anything_on_the_site(repo):
    targets = ("", "pages/two/", "predictions/ferry/", "predictions/ferry/receipt.json", "api/scores.json")
    (repo.root / "pages").mkdir()
    (repo.root / "pages/one.md").write_text(" ".join(f'[a]({{{{ link("{each}") }}}})' for each in targets))
    (repo.root / "pages/two.md").write_text("# Two")
    site = repo.build()
    assert (site / "pages/one/index.html").read_text().count(">a</a>") == 5 and list(broken_links(site)) == []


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


def test_the_table_filters_with_the_filter_in_the_address(page, address):
    names = page.locator("#bets tbody a")
    page.goto(f"{address}predictions/")
    page.select_option("[name=status]", "refuted")
    page.select_option("[name=tag]", "transport")
    page.select_option("[name=sort]", "latest")
    expect(names).to_have_text(["The footbridge opens", "A tram to the beach"])
    page.fill("[name=q]", "BEACH council")
    expect(page).to_have_url(
        f"{address}predictions/?q=BEACH+council&status=refuted&tag=transport&sort=latest"
    )
    page.reload()
    expect(names).to_have_text(["A tram to the beach"])
    names.click()
    expect(page.locator("h1")).to_contain_text("tram")
    page.goto(f"{address}predictions/?year=2028")
    expect(names).to_have_text(["Trains stop again"])
    page.goto(f"{address}predictions/?status=withdrawn")
    expect(page.locator("#count")).to_have_text("0 of 16 bets")


def test_a_long_table_is_paged_with_and_without_javascript(repo, browser, page):
    for number in range(210):
        repo.bet(f"b{number}", run="first")
    with serving_folder(repo.build()) as top, browser.new_context(java_script_enabled=False) as plain:
        reader = plain.new_page()
        reader.goto(f"{top}/predictions/")
        reader.click("text=Later deadlines")
        expect(reader.locator("#bets tbody tr")).to_have_count(14)
        page.goto(f"{top}/predictions/")
        page.click("text=Show more")
        expect(page.locator("#bets tbody tr")).to_have_count(214)


def test_a_seal_and_a_receipt_in_the_browser(page, address, demo):
    page.goto(f"{address}rounds/1/")
    page.click("#seal button")
    expect(page.locator("#seal output")).to_have_text("It matches the seal.")
    page.fill("[name=preimage]", page.input_value("[name=preimage]").replace("62%", "58%"))
    page.click("#seal button")
    expect(page.locator("#seal output")).to_contain_text("does not match")
    page.goto(f"{address}trust/")
    receipt = (demo.root / "build/site/predictions/footbridge/resolution.json").read_bytes()
    for content, verdict in (
        (receipt, "Intact"),
        (receipt.replace(b"refuted", b"confirmed"), "TAMPERED"),
        (b"{", "not a receipt"),
    ):
        page.set_input_files(
            "[type=file]", {"name": f"{verdict}.json", "mimeType": "application/json", "buffer": content}
        )
        expect(page.locator("#receipt output")).to_contain_text(verdict)


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_kind_of_page_is_accessible_and_loads_only_its_own_files(page, address, scheme, width):
    faults = []
    page.on(
        "request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url)
    )
    page.on(
        "console", lambda message: message.type == "error" and faults.append((message.text, message.location))
    )
    page.on("pageerror", lambda error: faults.append(error))
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    for kind in KINDS:
        page.goto(address + kind)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        found = Axe().run(page, options={"preload": False}).response["violations"]
        faults += [
            (kind, x["id"], x["nodes"][0]["html"]) for x in found if x["impact"] in ("serious", "critical")
        ]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, kind
    assert faults == []
