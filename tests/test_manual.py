"""The manual is true: its commands run and print what it shows, and its links lead somewhere."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from kit import ROOT, Repo, program
from servers import Model
from terminal import typed_at

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
README = PAGES[0].read_text()


def bash(script, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    env = {**os.environ, "PATH": path, **variables}
    return subprocess.run([program("bash"), "-c", script], cwd=folder, env=env, **options).stdout


def test_the_tutorial_prints_what_it_shows(tmp_path):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    printed = bash("\necho ====\n".join(command for command, _ in steps), tmp_path).split("====\n")
    assert len(steps) > 20
    for (command, shown), real in zip(steps, printed, strict=True):
        assert doctest.OutputChecker().check_output(shown, real, doctest.ELLIPSIS), f"{command}\n{real}"


def follow(heading, folder, now, replaced=("", ""), block=0):
    """Runs the commands under one of the README's headings, on a day of our choosing."""
    section = README.partition(f"## {heading}\n")[2]
    script = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)[block].replace(*replaced)
    timed = f'onrecord() {{ command onrecord "$@" --now {now}; }}'
    printed = bash(f"set -e\n{timed}\n{script}\necho finished", folder)
    assert printed.endswith("finished\n"), printed
    return printed


@pytest.fixture
def listed(tmp_path):
    (tmp_path / "predictions.md").write_text(re.search(r"```markdown\n(.*?)```", README, re.DOTALL)[1])
    follow("One person with a list", tmp_path, "2030-01-01")
    return Repo(tmp_path / "my-ledger")


def test_one_person_goes_from_a_list_to_a_calibration_page(listed):
    assert (listed.root / "build/site/predictions/the-pond-freezes/index.html").is_file()
    listed.commit()
    listed.now = "2031-01-02"
    assert "Next, commit it" in typed_at(listed, ["grade"], ["41", "later", "y2"])
    listed.commit()
    page = (listed.build() / "forecasters/your-login/index.html").read_text()
    (row,) = listed.json("score")["forecasters"]
    assert row["self_graded"]["brier"] == pytest.approx(0.09) and "self-graded" in page.lower()
    assert [kind["n"] for kind in row["self_graded"]["kinds"].values()] == [1, 1, 1]
    assert listed.findings("check") == listed.findings("audit") == []


def test_a_lab_compares_its_models(listed, serve):
    endpoint = "https://api.example.org", serve(Model('{"percent": 62}'))
    follow("A lab with models", listed.root, "2030-01-02", replaced=endpoint)
    forecasts = listed.root / "data/forecasts/the-pond-freezes"
    assert {path.stem for path in forecasts.iterdir()} == {"your-login", "large", "small"}
    assert "Wait for some resolutions" in listed.run("score", "--compare", now="2030-01-02", code=2).stderr
    listed.commit()
    printed = follow("A lab with models", listed.root, "2030-02-01", block=1)
    assert "On the 1 scored bet" in printed and "too close to call" in printed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link
