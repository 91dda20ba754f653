"""Finding bets and forecasters on the site, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect

from kit import Repo, shared
from servers import serving_folder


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
    expect(page.locator("#count")).to_have_text("0 of 21 bets")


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
        page.click("text=The tram will come.")
        page.wait_for_url("**/tram/")
        page.go_back()
        expect(page.locator("#bets tbody tr")).to_have_count(214)
        expect(page.get_by_text("The tram will come.")).to_be_in_viewport()


def test_search_reads_every_word_however_it_is_typed(repo, page):
    repo.patch("predictions/ferry", criteria=["The player's Café opens."])
    repo.patch("predictions/otter", thesis="A city-builder is the rover’s idea.")
    repo.patch("predictions/tram", excludes=["A builder in the city."])
    expected = {
        "player’s": ["ferry"],
        "cafe": ["ferry"],
        "CAFÉ": ["ferry"],
        "rover's": ["otter"],
        '"city builder"': ["otter"],
        "“city builder” come": ["otter"],
        "city builder": ["otter", "tram"],
        '"city bu': ["otter"],
        "zebra": [],
    }
    with serving_folder(repo.build()) as top:
        page.goto(f"{top}/predictions/")
        for query, ids in expected.items():
            page.get_by_label("Search").fill(query)
            expect(page.locator("#bets tbody a")).to_have_text([f"The {id} will come." for id in ids])


def test_search_finds_every_real_bet_that_has_the_word(tmp_path, page):
    repo = Repo(shutil.copytree(shared("simgrammar"), tmp_path / "ledger"))
    page.set_viewport_size({"width": 320, "height": 568})
    with serving_folder(repo.build()) as top:
        page.goto(f"{top}/predictions/?q=Steam")
        expect(page.locator("#count")).to_have_text("39 of 42 bets")
        expect(page.locator("#bets tbody a").first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("lost", ["bets.json", "bets.js"])
def test_a_failed_load_says_that_nothing_is_filtered(page, address, lost):
    page.route(f"**/{lost}", lambda route: route.abort())
    page.goto(f"{address}predictions/?q=marrow", wait_until="networkidle")
    expect(page.get_by_text("this list is not filtered")).to_be_visible()
    page.unroute(f"**/{lost}")
    page.reload()
    expect(page.locator("#count")).to_contain_text("1 of")


def test_one_forecaster_among_hundreds_is_found_and_nothing_is_clipped(repo, page):
    repo.run("import", "csv", shared("replication") / "surveys.csv", "--operator", "owner")
    page.set_viewport_size({"width": 390, "height": 800})
    rows = page.locator(".standings tbody tr:visible")
    with serving_folder(repo.build()) as top:
        page.goto(f"{top}/scores/")
        expect(rows).to_have_count(15)
        page.click("text=Show all 348")
        page.reload()
        expect(rows).to_have_count(348)
        clipped = (
            "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.textContent)"
        )
        assert page.locator(".scroll, td").evaluate_all(clipped) == []
        page.get_by_label("Find a forecaster").fill("TTPQB")
        expect(rows).to_have_count(1)
        rows.get_by_role("link").click()
        page.wait_for_url("**/ttpqb/")
        page.go_back()
        expect(rows).to_have_count(1)
        expect(rows).to_contain_text("+20.2")
