"""The owner's own pages."""

import pytest

from sites import broken_links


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
