"""The site's forms, in a real browser at a phone's width."""

import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from kit import NOW, Repo
from servers import serving_folder
from sites import fault, sent, serious_faults


@pytest.fixture(scope="module")
def site(template, tmp_path_factory):
    """Its repository is on the same server, so that no form leads anywhere else."""
    folder = tmp_path_factory.mktemp("forms")
    repo = Repo(shutil.copytree(template, folder / "ledger"))
    with serving_folder(folder) as top:
        repo.patch("ledger", repository=f"{top}/example/ledger")
        repo.resolve("otter")
        repo.deprecate("tram")
        repo.build()
        yield f"{top}/site"


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.clock.set_fixed_time(NOW)
    return page


def test_a_forecast_is_checked_and_survives_back(phone, site):
    phone.goto(f"{site}/predictions/ferry/")
    for typed, cause in (("", "fill"), ("170", "0 to 100"), ("likely", "0 to 100"), ("0.7", "write 70")):
        phone.get_by_label("How likely").fill(typed)
        assert cause in fault(phone, phone.get_by_label("How likely"), "Forecast on GitHub")
    phone.get_by_label("How likely").fill("62,5")
    phone.get_by_label("Your reasons").fill("é" * 1000)
    phone.get_by_role("button", name="Forecast on GitHub").click()
    expect(phone.get_by_text("too long for a link")).to_be_visible()
    phone.get_by_label("Your reasons").fill("A & B\n#4")
    expected = {
        "template": "forecast.yml",
        "title": "Forecast: ferry",
        "bet": "ferry",
        "forecast": "62.5%",
        "note": "A & B\n#4",
    }
    assert sent(phone, "Forecast on GitHub") == expected
    phone.go_back()
    expect(phone.get_by_label("How likely")).to_have_value("62,5")
    assert sent(phone, "Forecast on GitHub") == expected


def test_a_resolution_is_checked_by_the_readers_clock(phone, site):
    phone.goto(f"{site}/predictions/ferry/")
    phone.get_by_text("Do you know how it came out?").click()
    outcome = phone.get_by_label("How did it come out?").first
    outcome.select_option("ambiguous")
    assert fault(phone, phone.get_by_label("Which criterion"), "Resolve on GitHub")
    assert serious_faults(phone) == []
    phone.get_by_label("What is your evidence?").select_option("search")
    for choice, cause in (("confirmed", "cannot confirm"), ("refuted", "only after 2027-12-31")):
        outcome.select_option(choice)
        assert cause in fault(phone, phone.get_by_label("How did it come out?").first, "Resolve on GitHub")
    phone.clock.set_fixed_time("2028-01-01T00:00:01Z")
    phone.get_by_label("How did you check?").fill("No notice.")
    query = sent(phone, "Resolve on GitHub")
    assert (
        query.keys() == {"template", "title", "bet", "outcome", "kind", "note"}
        and query["outcome"] == "refuted"
    )


def test_a_new_bet(phone, site):
    phone.goto(f"{site}/")
    phone.get_by_label("What do you predict").fill("A boat comes.")
    phone.get_by_label("By when?").fill("2027-05-31")
    assert "has passed" in fault(phone, phone.get_by_label("By when?"), "Bet on GitHub")
    phone.get_by_label("By when?").fill("2029-12-31")
    assert sent(phone, "Bet on GitHub") == {
        "template": "bet.yml",
        "title": "New bet",
        "statement": "A boat comes.",
        "resolve_by": "2029-12-31",
    }


def test_with_scripts_off_a_plain_link_does_the_same(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site}/predictions/otter/")
        page.get_by_text("Dispute this resolution").click()
        address = page.get_by_role("link", name="Dispute this bet").get_attribute("href")
        assert (
            dict(parse_qsl(urlsplit(address).query)).items()
            >= {"template": "resolve.yml", "bet": "otter", "correct": "yes"}.items()
        )
        expect(page.get_by_role("button")).to_have_count(0)
        page.goto(f"{site}/predictions/tram/")
        assert "issues/new" not in page.content()
