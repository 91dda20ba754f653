"""Seeded property tests, and fuzzing of the readers. `--hypothesis-profile long` searches further."""

import datetime as dt
import html
import json
import random

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import settings as profile
from hypothesis import strategies as st

from kit import BETS, ROOT
from onrecord.editing import dumping, splicing
from onrecord.engine.checking import check, check_change
from onrecord.engine.findings import errors_in
from onrecord.errors import Stop
from onrecord.proofs import ballots, keys, receipts
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.verifying import Verdict, verify
from onrecord.publishing.assembly import assemble
from onrecord.publishing.groundwork import Provenance, of_ledger
from onrecord.publishing.pages.bets import page as bet_page
from onrecord.publishing.pages.press import Press
from onrecord.records import layout, parsing
from onrecord.records.bets import Prediction
from onrecord.records.change import Change
from onrecord.records.ledger import Ledger
from onrecord.records.rounds import Round
from onrecord.records.settings import Settings
from onrecord.records.trees import Folder, Memory
from onrecord.remote import issues
from onrecord.reports.findings import as_text

STORED = ROOT / "tests" / "format-1"
FILES = {path: Folder(STORED).read(path) for path in sorted(Folder(STORED).files("data"))}
KINDS = Folder(ROOT / "tests" / "format-1-kinds")
FILES_OF_KINDS = {path: KINDS.read(path) for path in sorted(KINDS.files("data"))}
BOTH = pytest.mark.parametrize("files", [FILES, FILES_OF_KINDS], ids=["format-1", "kinds"])
RECEIPTS = [path.read_bytes() for path in sorted((STORED / "receipts").iterdir())]
TODAY = dt.date(2028, 6, 1)
PIECES = [
    *(x.encode() for x in "[]{}:,;\"'-&*!|>#%\n\r\t\0 \u2028é"),
    b"\xff",
    b"---\n",
    b"null",
    b"1e999",
    b"9999-99-99",
    b"\\ud800",
    b"? ",
]
FREE = {"title", "tags", "horizon", "name"}


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 0, 1, 3, 20]))
        content = content[:start] + draw(st.sampled_from(PIECES) | st.binary(max_size=3)) + content[end:]
    return content


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key), value, child
        yield from places(child, (*path, key))


def altered(value):
    if isinstance(value, dt.date):
        return value + dt.timedelta(days=1)
    return (
        not value if isinstance(value, bool) else value + 1 if isinstance(value, int | float) else f"{value}x"
    )


def change_of(contents, files=FILES):
    before = Ledger(Memory(files), TODAY)
    return Change(before, before.changed(Memory(contents), contents), frozenset(contents), before)


@BOTH
def test_any_change_to_a_frozen_field_is_caught(files):
    """Every value of every stored record is altered, and then dropped."""
    tried = 0
    for path in files.keys() - {"data/ledger.yaml"}:
        for index, (at, _, _) in enumerate(places(yaml.safe_load(files[path]))):
            if at[0] in FREE and not path.startswith("data/sources"):
                continue
            for drop in (False, True):
                data = yaml.safe_load(files[path])
                _, parent, value = list(places(data))[index]
                parent.pop(at[-1]) if drop else parent.__setitem__(at[-1], altered(value))
                change = change_of({path: yaml.safe_dump(data).encode()}, files)
                rules = {each.rule for each in errors_in(check_change(change))}
                assert rules and "rule-crashed" not in rules, (path, at, drop)
                tried += 1
    assert tried > 400


@st.composite
def edits(draw, files):
    """A record deleted, copied to a new place, or given another's value for one key."""
    path = draw(st.sampled_from(sorted(files)))
    kind = layout.identify(path)[0]
    twin = draw(st.sampled_from([each for each in files if layout.identify(each)[0] is kind]))
    data, other = yaml.safe_load(files[path]), yaml.safe_load(files[twin])
    key = draw(st.sampled_from(sorted({*data, *other})))
    data.pop(key, None)
    mixed = yaml.safe_dump({**data, **({key: other[key]} if key in other else {})}).encode()
    bets = [each.split("/")[2].removesuffix(".yaml") for each in files if each.startswith("data/predictions")]
    moved = f"data/forecasts/{draw(st.sampled_from(bets))}/{path.rpartition('/')[2]}"
    return draw(st.sampled_from([(path, None), (path, mixed), (path, mixed), (moved, files[path])]))


@BOTH
@given(data=st.data())
def test_the_quick_check_finds_each_error_that_a_full_one_would(files, data):
    change = change_of(dict(data.draw(st.lists(edits(files), min_size=1, max_size=3))), files)
    full = {each.key for each in errors_in(check(change.after)) if change.after.exists(each.path)}
    assert full <= {each.key for each in check_change(change)}
    assert all(rule != "rule-crashed" for rule, _, _ in full)


@profile(max_examples=profile.default.max_examples // 5)
@BOTH
@given(data=st.data())
def test_a_ledger_that_breaks_the_rules_can_still_be_shown(files, data):
    but_settings = edits(files).filter(lambda edit: edit[0] != "data/ledger.yaml")
    ledger = change_of(dict(data.draw(st.lists(but_settings, min_size=1, max_size=4))), files).after
    press = Press(Chain(ledger), None)
    for bet in press.bets:
        bet_page(press, bet)
    site = assemble(press, lambda: of_ledger(press.chain, press.scores, Provenance(None, False, None)))
    bets = ledger.all(Prediction)
    for bet in bets:
        assert bet.statement in html.unescape(site.pages[f"predictions/{bet.id}/"].html)
    assert sum(json.loads(site.files["api/scores.json"])["predictions"].values()) == len(bets)


@pytest.mark.parametrize("seed", range(6))
def test_any_sequence_of_successful_commands_leaves_a_sound_ledger(repo, seed):
    chance, now, done = random.Random(seed), dt.datetime(2027, 1, 2, 12, tzinfo=dt.UTC), 0
    for step in range(40):
        now += dt.timedelta(days=chance.choice([0, 0, 1, 40]))
        repo.now, id = now.isoformat(), chance.choice([*BETS, "new"])
        source = (
            "--url",
            f"https://example.org/{step}",
            "--quote",
            "Words.",
            "--kind",
            "notice",
            "--offline",
        )
        outcome = (
            "--outcome",
            chance.choice(["confirmed", "refuted", "ambiguous", "withdrawn"]),
            "--criterion",
            1,
            "--note",
            "Seen.",
        )
        command = chance.choice(
            [
                (
                    "new",
                    "new",
                    "--statement",
                    "It comes.",
                    "--criterion",
                    "Seen.",
                    "--resolve-by",
                    "2028-03-01",
                ),
                ("resolve", id, *outcome, *source),
                ("resolve", id, *outcome, *source, "--correct"),
                (
                    "amend",
                    id,
                    chance.choice(["--statement", "--thesis", "--exclude", "--criterion"]),
                    f"Text {step}.",
                    "--reason",
                    "Why.",
                ),
                ("deprecate", id, "--reason", "Why.", "--superseded-by", chance.choice(BETS)),
                ("forecast", id, "60%", *chance.choice([(), ("--sealed",)])),
                ("source", "add", *source[1:], "--bet", id, "--stance", "for", "--criterion", 1),
                ("reveal",),
            ]
        )
        before = repo.snapshot()
        result = repo.run(*command, "--operator", chance.choice(["author", "one", "two", "three"]), code=None)
        assert not result.exit_code or repo.snapshot() == before
        done += not result.exit_code
        if chance.random() < 0.6:
            repo.merge()
    repo.merge()
    assert done >= 10 and repo.errors("check") == repo.errors("audit") == set()


@BOTH
@given(data=st.data())
def test_fuzzed_records_give_findings(files, data):
    path = data.draw(st.sampled_from(sorted(files)))
    content = data.draw(damaged(files[path]))
    ledger = Ledger(Memory({**files, path: content}), TODAY)
    try:
        findings = check(ledger)
    except Stop as error:
        assert "Upgrade" in str(error)
        return
    for each in findings:
        shown = as_text(each)
        assert each.rule != "rule-crashed" and f"--> {each.path}:{each.line}:{each.column}" in shown
    last_line = len(parsing.split_lines(content.decode(errors="replace"))) + 1
    assert all(1 <= each.line <= last_line for each in findings if each.path == path)
    assert ledger.reading(path).record or path in {each.path for each in findings}


@given(
    st.text(min_size=1).map(str.strip).filter(bool),
    st.sampled_from(["a: 1\n", "a: |\n  x\nb: 1 # c\n", "{a: 1}", "b: [1]", "a: 1\n      # c\n"]),
)
def test_any_text_survives_an_edit(text, layout):
    assert parsing.parse(splicing.put(layout, ("a",), text), {})["a"] == text
    assert parsing.parse(
        splicing.append(layout, ("b" if "[" in layout else "c",), {"d": text}), {}
    ).popitem()[1][-1] == {"d": text}
    assert parsing.parse(dumping.block({"a": [text]}), {}) == {"a": [text]}


@given(st.data())
def test_fuzzed_receipts_are_never_verified_with_other_words(data):
    original = data.draw(st.sampled_from(RECEIPTS))
    content = data.draw(damaged(original))
    verdict, _ = verify(content, Ledger(Memory(FILES), TODAY), [])
    assert (
        verdict is Verdict.TAMPERED or receipts.decode(content)["payload"] == json.loads(original)["payload"]
    )


@pytest.fixture(scope="module")
def election():
    key, opens = keys.LedgerKey.generate(), dt.datetime(2027, 1, 1, tzinfo=dt.UTC)
    settings = Settings("ledger", 1, "L", "L", TODAY, ("owner",), public_key=key.public_text)
    closes = opens + dt.timedelta(days=1)
    return (
        settings,
        Round(
            id="1", question="?", option_a="A", option_b="B", opens=opens, closes=closes, run="r", seal="0"
        ),
        key,
    )


@given(st.data())
def test_fuzzed_ballots_never_become_another_vote(election, data):
    settings, round, _ = election
    inside = data.draw(st.just(b'{"choice":"a","consent":1}') | damaged(b'{"choice":"a","consent":1}'))
    sealed = ballots.b64encode(
        keys.encrypt_to(settings, ballots.label_start(settings, round) + "voter", inside)
    ).decode()
    times = dict.fromkeys(("created_at", "updated_at"), round.opens.isoformat())
    page = json.dumps(
        [{"id": 1, "user": {"login": "voter"}, **times, "body": ballots.MARK + sealed}]
    ).encode()
    sent = data.draw(st.just(page) | damaged(page))
    try:
        counts = ballots.tally(issues.postings_in("f", sent), *election)
    except Stop as error:
        assert sent != page and str(error).startswith("f")
        return
    assert counts["votes_a"] + counts["votes_b"] <= 1 and counts["votes_b"] <= (b'"b"' in inside)
    assert counts["votes_a"] == 1 or (sent, inside) != (page, b'{"choice":"a","consent":1}')


@pytest.mark.parametrize(
    ("path", "content"),
    [*FILES.items(), *FILES_OF_KINDS.items()],
    ids=lambda x: x[5:40] if isinstance(x, str) else "",
)
def test_the_published_schemas_accept_the_stored_records(path, content):
    name = next(name for name, kind in layout.KINDS.items() if kind is layout.identify(path)[0])
    schema = json.loads((ROOT / f"schemas/{name}.schema.json").read_text())
    record = json.loads(json.dumps(yaml.safe_load(content), default=lambda day: day.isoformat()))
    jsonschema.validate(record, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**record, "id": "x"}, schema)
