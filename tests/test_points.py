"""Points and places, one vote for each operator, and the ways in which people have tried to game them."""

import datetime as dt
import json
import math
import random
import sys
from collections import defaultdict
from statistics import fmean

import pytest

from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger
from onrecord.records.trees import Memory
from onrecord.reports import scores as report
from onrecord.scoring import points
from onrecord.scoring.scoreboard import scoreboard

START = dt.datetime(2027, 3, 1, tzinfo=dt.UTC)
SHUT, WITHDRAWN = {"seal": "0" * 64}, {"withdrawn": True}


def day(number):
    return (START + dt.timedelta(days=number)).date().isoformat()


class Game:
    """A ledger in memory. Its bets run for ten days, and times are in days from their start."""

    def __init__(self, **settings):
        self.records = {
            "ledger": {"format": 1, "name": "GAME", "title": "A game", "epoch": day(-60), "maintainers": ["owner"], **settings},
            "runs/written": {"date": day(0), "kind": "authoring", "operator": "author"},
            "runs/judged": {"date": day(17), "kind": "verification", "operator": "checker"},
            "runs/import": {"date": day(20), "kind": "import", "operator": "importer"},
        }  # fmt: skip

    def bet(self, id="ferry", outcome="refuted", known_on=None, **fields):
        resolution = {"outcome": outcome, "date": day(17), "run": "judged"}
        if known_on:
            resolution["known_on"] = known_on
        terms = {"statement": "It will come.", "resolve_by": day(9), "run": "written", **fields}
        self.records[f"predictions/{id}"] = {**terms, "resolution": resolution} if outcome else terms
        return self

    def say(self, who, when, what, bet="ferry", operator=None, imported=False):
        origin = {"run": "import"} if imported else {}
        owner = {"operator": operator or who} if operator or not imported else {}
        self.records.setdefault(f"forecasters/{who}", {"name": who, "kind": "person", **owner, **origin})
        at = START + dt.timedelta(seconds=round(when * 86_400))
        entry = {"at": at.isoformat(), **(what if isinstance(what, dict) else {"p": what}), **origin}
        self.records.setdefault(f"forecasts/{bet}/{who}", {"forecasts": []})["forecasts"].append(entry)
        return self

    def ledger(self):
        files = {f"data/{name}.yaml": json.dumps(record).encode() for name, record in self.records.items()}
        ledger = Ledger(Memory(files), START + dt.timedelta(days=30))
        assert [path for path in files if ledger.reading(path).faults] == []
        return ledger

    def board(self):
        return scoreboard(self.ledger())

    def rows(self):
        return {row.id: row for row in self.board().forecasters}

    def figure(self, name):
        return {id: getattr(row, name) for id, row in self.rows().items()}


def example():
    return Game().bet().say("a", 0, 0.2).say("b", 0, 0.5).say("b", 6, 0.1).say("c", 9, 0)


def test_the_manuals_example():
    game = example()
    assert game.figure("points") == pytest.approx({"a": 11.35, "b": -11.6, "c": 0.25})
    assert game.figure("place") == {"a": 1, "c": 2, "b": 3}
    ledger = game.ledger()
    gains = points.earned_on(ledger, ledger.need(Prediction, "ferry"))
    assert gains == game.figure("points") and list(gains) == ["a", "c", "b"]


@pytest.mark.parametrize(
    ("terms", "earned"),
    [
        ({}, 20),
        ({"closes": day(4)}, 15),
        ({"closes": day(2)}, 25 / 3),
        ({"closes": day(1)}, None),
        ({"starts": day(5)}, 25),
        ({"known_on": day(7)}, 10),  # four days of the scheduled ten, up to a day before the news
        ({"known_on": day(3)}, None),
        ({"starts": day(5), "known_on": day(5)}, None),
        ({"outcome": "confirmed"}, -60),
        ({"outcome": "ambiguous"}, None),
        ({"outcome": None}, None),
        ({"run": "import", "starts": day(0)}, None),
        ({"deprecated": {"date": day(5), "run": "judged", "reason": "Vague."}}, None),
    ],
)
def test_the_window(terms, earned):
    row = Game().bet(**terms).say("early", 0, 0.5).say("sure", 2, 0).rows()["sure"]
    assert row.points == pytest.approx(earned)
    assert (row.points_n, row.place is None) == ((0, True) if earned is None else (1, False))


def test_the_window_is_in_the_ledgers_zone():
    game = Game(timezone="Asia/Tokyo").bet().say("early", -1, 0.5).say("sure", 0, 0)
    assert game.figure("points")["sure"] == pytest.approx(25 * (240 - 9) / 240)


def test_an_entry_after_the_close_counts_for_nothing():
    game = Game().bet(closes=day(4)).say("a", 0, 0.5).say("a", 5, 0).say("b", 4.999, 0.2)
    assert game.figure("brier") == pytest.approx({"a": 0.25, "b": 0.04})


def test_a_withdrawal_stops_points_and_changes_no_other_figure():
    def game():
        return Game().bet().say("a", 0, 0).say("b", 0, 0.5)

    stayed, left = game().board(), game().say("b", 4, WITHDRAWN).board()
    assert [row.points for row in left.forecasters] == pytest.approx([10, -10])
    assert left.crowd == stayed.crowd and left.market_standings == stayed.market_standings
    for name in ("n", "brier", "log", "peer", "sealed", "time_weighted", "market", "calibration"):
        assert getattr(left.forecasters[1], name) == getattr(stayed.forecasters[1], name)
    assert game().say("b", 4, WITHDRAWN).say("b", 8, 0.5).figure("points")["b"] == pytest.approx(-15)
    only = game().say("c", 1, WITHDRAWN).rows()["c"]
    assert (only.n, only.points, only.sealed) == (0, None, 0)


def test_a_loser_cannot_deny_the_winner_by_keeping_a_seal_shut():
    assert Game().bet().say("a", 0, 0.2).say("b", 0, SHUT).figure("points") == pytest.approx(
        {"a": 96, "b": -96}
    )
    revealed = {**SHUT, "reveal": {"p": 0.7, "salt": "a" * 32}}
    assert Game().bet().say("a", 0, 0.2).say("b", 0, revealed).figure("points")["b"] == pytest.approx(-45)


def test_nobody_earns_from_their_own_forecasters():
    game = Game().bet().say("a", 0, 0).say("junk", 0, 1, operator="A")
    assert game.figure("points") == game.figure("place") == {"a": None, "junk": None}


@pytest.mark.parametrize("seed", range(25))
def test_points_against_a_sum_over_every_day(seed):
    chance, game, said = random.Random(seed), Game().bet(), defaultdict(dict)
    operators = {f"f{number}": f"login-{chance.randrange(4)}" for number in range(7)}
    for who, operator in operators.items():
        for when in sorted(chance.choices(range(-1, 12), k=chance.randint(1, 4))):
            what = chance.choice([SHUT, WITHDRAWN, *(chance.randrange(101) / 100 for _ in range(4))])
            game.say(who, when, what, operator=operator)
            said[who][when] = None if what is WITHDRAWN else 1 if what is SHUT else what**2
    expected = dict.fromkeys(operators)
    for today in range(10):
        latest = {
            who: own[max(x for x in own if x <= today)] for who, own in said.items() if min(own) <= today
        }
        losses = {who: loss for who, loss in latest.items() if loss is not None}
        for who, loss in losses.items():
            others = {operators[each] for each in losses} - {operators[who]}
            means = [fmean(losses[each] for each in losses if operators[each] == other) for other in others]
            if means:
                expected[who] = (expected[who] or 0) + 10 * (fmean(means) - loss)
    assert game.figure("points") == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("operators", [2, 3_000])
def test_the_work_grows_no_faster_than_the_crowd(operators):
    """Counts the lines that run, which unlike time is the same on every run."""

    def lines(size):
        game, count = Game().bet(), 0
        for number in range(size):
            game.say(f"f{number}", 9 * number / size, number % 100 / 100, operator=f"o{number % operators}")
        ledger, before = game.ledger(), sys.gettrace()

        def trace(*_):
            nonlocal count
            count += 1
            return trace

        sys.settrace(trace)
        try:
            scoreboard(ledger)
        finally:
            sys.settrace(before)
        return count

    assert lines(3_000) <= 12 * lines(300)


def test_only_an_operators_first_forecaster_has_a_place():
    game = Game().bet().bet("open", outcome=None).say("rival", 0, 0.5)
    game.say("lucky", 1, 0, operator="Lab").say("oldest", 2, 0.9, operator="lab").say(
        "oldest", 0, 0.5, "open"
    )
    game.say("ancient", -50, 0.5, "old", operator="lab", imported=True).bet("old", run="import")
    assert game.figure("place") == {"rival": 1, "oldest": 2, "lucky": None, "ancient": None}
    text = "\n".join(report.board(game.board()))
    assert text.index("rival") < text.index("oldest") < text.index("lucky") < text.index("first forecaster")


def test_the_id_decides_between_forecasters_that_began_together_and_equals_share_a_place():
    game = Game().bet().say("b", 0, 0.1, operator="lab").say("a", 0, 0.9, operator="lab")
    game.say("one", 0, 0.3).say("two", 0, 0.3)
    assert game.figure("place") == {"one": 1, "two": 1, "a": 3, "b": None}
    assert game.figure("too_close") == {"one": True, "two": True, "a": None, "b": None}


def test_equal_forecasts_earn_exactly_nothing():
    game = Game().bet()
    for number in range(7):
        game.say(f"f{number}", number / 3, 0.3)
    assert {repr(each) for each in game.figure("points").values()} == {"0.0"}


@pytest.mark.parametrize(
    ("wins", "losses", "too_close"), [(4, 0, True), (5, 0, False), (12, 8, True), (16, 4, False)]
)
def test_a_lead_that_luck_could_explain_is_too_close_to_call(wins, losses, too_close):
    game = Game()
    for number in range(wins + losses):
        id = f"b{number}"
        game.bet(id, "confirmed" if number < wins else "refuted").say("a", 0, 0.6, id).say("b", 0, 0.4, id)
    assert game.figure("too_close") == {"a": too_close, "b": None}
    assert ("Too close to call" in "\n".join(report.board(game.board()))) == too_close


def test_an_operators_forecasters_share_one_vote():
    def game(junk):
        made = Game().bet().say("a", 0, 0.4).say("b", 0, 0.2)
        for number in range(junk):
            made.say(f"junk{number}", 0, 0.99, operator="spammer")
        return made

    one, six = game(1), game(6)
    assert one.rows()["a"].peer == pytest.approx(100 * (math.log(0.6) - (math.log(0.8) + math.log(0.01)) / 2))
    for name in ("peer", "points"):
        assert six.figure(name)["a"] == pytest.approx(one.figure(name)["a"])
    assert six.rows()["a"].skill.crowd == pytest.approx(one.rows()["a"].skill.crowd)
    crowd = six.board().crowd
    assert (crowd.mean.brier, crowd.median.brier) == pytest.approx((0.53**2, 0.4**2))


@pytest.mark.parametrize(
    ("operators", "mean", "median"),
    [
        ([[0.1, 0.2, 0.3], [0.8]], 0.5, 0.55),
        ([[0.1, 0.9], [0.5]], 0.5, 0.5),
        ([[0.1] * 10, [0.6] * 7], 0.35, 0.35),
        ([[0.1, 0.2, 0.9], [0.3], [0.8]], 0.5, 0.3),
    ],
)
def test_the_pools(operators, mean, median):
    game = Game().bet()
    for operator, ps in enumerate(operators):
        for number, p in enumerate(ps):
            game.say(f"f{operator}-{number}", 0, p, operator=f"o{operator}")
    crowd = game.board().crowd
    assert (crowd.mean.brier, crowd.median.brier) == pytest.approx((mean**2, median**2))


def test_rows_imported_after_the_outcome_move_nobody_here():
    def game():
        return Game().bet(run="import").say("a", 2, 0.8).say("b", 3, 0.3)

    before = game().board()
    after = game().say("x", 1, 1, imported=True).say("y", 1, 0.9, imported=True)
    rows = after.rows()
    for row in before.forecasters:
        assert (rows[row.id].peer, rows[row.id].skill) == (row.peer, row.skill)
    assert rows["y"].peer == pytest.approx(100 * math.log(0.1 / 0.001))
    assert after.board().market_standings[:2] == before.market_standings


@pytest.mark.parametrize("outcome", ["confirmed", "refuted"])
def test_two_forecasters_of_one_operator_cannot_pump_the_market(outcome):
    game = Game().bet(outcome=outcome)
    for number in range(20):
        game.say("up", number / 4, 1, operator="pump").say("down", number / 4 + 0.1, 0, operator="Pump")
    game.say("up", 6, 0.5)
    assert max(each.earned for each in game.figure("market").values()) > 10_000
    [standing] = game.board().market_standings
    assert (standing.operator.lower(), standing.forecasters, standing.n) == ("pump", ("down", "up"), 41)
    assert standing.earned == pytest.approx(0, abs=1e-9)


def tournament(seed, bets=300):
    """Each bet has a true chance, which the players see through more or less noise."""
    chance, game = random.Random(seed), Game()

    def view(odds, noise, boldness=1):
        return round(1 / (1 + math.exp(-boldness * (odds + chance.gauss(0, noise)))), 3)

    for number in range(bets):
        id, odds = f"b{number}", chance.gauss(0, 1.5)
        happened = chance.random() < 1 / (1 + math.exp(-odds))
        game.bet(id, "confirmed" if happened else "refuted")
        game.say("skilled", chance.random(), view(odds, 0.2), id)
        game.say("noisy", chance.random(), view(odds, 1.5), id)
        game.say("overconfident", chance.random(), view(odds, 0.5, boldness=5), id)
        game.say("last-minute", 10 - 1 / 24, int(happened), id)
        if abs(odds) > 2:
            game.say("cherry-picker", chance.random(), view(odds, 0.2), id)
        for each in range(6):
            game.say(f"many-{each}", chance.random(), view(odds, 1.5), id, operator="many")
    return game.rows()


@pytest.mark.parametrize("seed", range(5))
def test_skill_wins(seed):
    rows = tournament(seed)
    skilled, sniper = rows["skilled"], rows["last-minute"]
    assert skilled.place == 1 and skilled.points == max(row.points for row in rows.values())
    assert sniper.brier == 0 and sniper.rank == 1 and sniper.points < skilled.points / 10
    assert rows["cherry-picker"].brier < skilled.brier
    assert sum(row.place is not None for row in rows.values() if row.operator == "many") == 1


def test_the_command_leads_with_points_and_shows_what_each_bet_earned(repo):
    for id in ("ferry", "otter"):
        repo.forecast(id, "oracle", operator="a-lab", p=0.9, at="2027-01-01T00:00:00Z")
        repo.forecast(id, "doubter", p=0.5, at="2027-01-01T00:00:00Z")
    repo.now = "2028-01-04T12:00:00Z"
    repo.resolve("ferry")
    repo.resolve("otter", "refuted", criterion=1)
    [row] = repo.json("score", "--forecaster", "oracle")["forecasters"]
    assert (row["operator"], row["place"], row["points"], row["points_n"]) == (
        "a-lab",
        2,
        pytest.approx(-32),
        2,
    )
    assert row["by_bet"] == [
        {"id": "ferry", "points": pytest.approx(24)},
        {"id": "otter", "points": pytest.approx(-56)},
    ]
    first_table = repo.run("score").stdout.split("\n\n")[1]
    assert "2 oracle a-lab -32.0 2" in " ".join(first_table.split()) and "Too close to call" in first_table
    own = " ".join(repo.run("score", "--forecaster", "oracle").stdout.split())
    assert "operated by a-lab Place 2" in own and "ferry +24.00 otter -56.00" in own
