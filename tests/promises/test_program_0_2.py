"""The first promise, in Python: a program that uses every public name and keyword that release 0.2.0 added."""

import json
import runpy
from pathlib import Path
from typing import NamedTuple

import pytest

import dreidel_sim as ds

TABLE = {"laps": None, "order": "around", "target": None, "equal_turns": False, "refill": "never"}
OTHER_TABLE = {"laps": 3, "order": "snake", "target": 9, "equal_turns": True, "refill": "turn", "pot": 6, "limit": 4}


@pytest.fixture
def release():
    return "0.2.0"


@pytest.fixture
def mine():
    return runpy.run_path("mine.py")


def test_the_names():
    assert {"Again", "Bank", "Bust", "advise", "load", "push_your_luck", "report"} <= set(ds.__all__)


def test_the_dreidel_has_the_tables_options():
    plain, changed = ds.Dreidel(), ds.Dreidel(**OTHER_TABLE)

    assert {name: getattr(plain, name) for name in TABLE} == TABLE
    assert (plain.rules["pot"], plain.rules["limit"]) == ("auto", "auto")
    assert {name: getattr(changed, name) for name in OTHER_TABLE} == OTHER_TABLE
    assert ds.Dreidel(rounds="players", starter="loser").rules["rounds"] == "players"


def test_what_a_turn_returns():
    class Turn(NamedTuple):
        winnings: int = 0

    @ds.push_your_luck(laps=1, words=("beans", "flips"), after_turn=None)
    def flip(turn: Turn, dice):
        if turn.winnings:
            return [ds.Bank(amount=4), ds.Bank(2)]
        return {"H": ds.Again(turn=Turn(1)), "T": ds.Bust(keep=1)}[dice.roll(faces="HT", weights=None)]

    assert ds.solve(flip.turn()).estimate("banked").value == pytest.approx(2.5)
    assert ds.solve(flip).estimate("beans", 1).value == pytest.approx(2.5)
    assert ds.solve(flip).estimate("flips").value == pytest.approx(6)
    assert (ds.Again(Turn(1)).turn, ds.Bank(3).amount, ds.Bust().keep, ds.Bust(2).keep) == (Turn(1), 3, 0, 2)
    assert ds.Bank(3) == ds.Bank(3) != ds.Bank(4)
    assert len({ds.Bust(), ds.Bust(0)}) == 1


def test_a_push_your_luck_game(mine):
    pig = mine["pig"]
    short = pig(target=6, sides=4)

    assert short == pig.with_rules(target=6, sides=4) == pig(**short.rules)
    assert pig.turn(limit=9).rules["limit"] == 9
    assert pig.__wrapped__.__name__ == "pig"
    assert ds.solve(short, [mine["watchful"], mine["unsure"]]).strategies == ("watchful", "unsure")
    assert {"game", "round", "lap", "turn", "seat", "face", "winnings", "outcome", "banked", "scores", "over"} <= set(
        ds.trace(short, n=2, seed=1)
    )
    assert {"pot", "warned"} <= set(ds.trace(mine["grab"], seed=1))


def test_figures_on_request(mine):
    solved = ds.solve(mine["pig"], metrics=["rolls", "minutes", "minutes_p90", "rolls_median"], pace=30)
    played = ds.simulate(mine["pig"], n=200, seed=1, metrics=["lead_changes", "comeback_rate"], pace=None)

    assert solved.estimate("minutes").value == pytest.approx(solved.estimate("rolls").value / 2)
    assert json.loads(solved.to_json())["pace_seconds"] == 30
    assert list(played.metrics.metric) == ["lead_changes", "comeback_rate"]


def test_a_variant():
    game = ds.load(path=Path("../examples/second_draft.toml"))

    assert isinstance(game, ds.Dreidel)
    assert [game.with_rules(players=players).laps for players in range(2, 7)] == [8, 5, 4, 3, 3]
    assert game.with_rules(laps=2).with_rules(players=2).laps == 2
    assert ds.load("quicker.toml").with_rules(players=2).rules.items() >= {"markers": 3, "die": 8}.items()
    assert ds.load("mine.py:pig").rules["target"] == 12


def test_advice():
    advice = ds.advise(game="dreidel", strategies=None, winnings=4, aside=2, pot=3, scores=(0, 3), seat=1)

    assert advice.details["advice"] == "spin"
    assert advice.details["choices"] == json.loads(advice.to_json())["choices"]
    assert "win_share" in advice.table
    assert advice.to_csv().startswith("game,players,")
    assert "<p>" in advice._repr_html_()
    assert "bank_at" in ds.advise("mine.py:pig").table
    assert len(ds.advise(ds.Hells(length=3, layers=4), "minimax", answers=["112=1,0"], seed=1).table) > 1


def test_the_studies_new_keywords(mine):
    picked = {"metrics": ["seat_gap", "minutes"], "pace": 30}
    tables = {"across": {"players": "2..3"}, **picked}
    swept = ds.sweep(mine["pig"], "threshold:8", **tables)
    compared = ds.compare(mine["pig"], mine["pig"](target=6), "threshold:8", **tables)
    ranked = ds.tournament(mine["pig"], ["threshold:4", "threshold:8"], **picked)
    tuned = ds.tune(
        "mine.py:pig",
        "threshold:8",
        rules={"target": [8, 16], "equal_turns": True},
        require={"seat_gap": "<=0.3", "minutes": (3, 5.5)},
        vary=["target"],
        save="v2.toml",
        **tables,
    )

    assert set(swept.players) == set(compared.players) == {2, 3}
    assert set(swept.pace_seconds) == {30}
    assert {"difference", "verdict"} <= set(compared)
    assert "minutes" in set(ranked.metric)
    assert tuned.query("rank == 1").meets.all() and "changes" in tuned
    assert [ds.load("v2.toml").with_rules(players=players).rules["target"] for players in (2, 3)] == [16, 8]
    assert set(ds.run("../experiments/two_games.toml", **picked).metric) == {"seat_gap", "minutes"}


def test_a_report_and_a_handout():
    game = ds.Traps(players=2, markers=1, die=6)
    settings = {"n": 200, "seed": 1, "threads": 1, "pace": 4}
    report = ds.report(game=[game], strategies=None, **settings)
    handout = ds.report(game, against=game.with_rules(die=8), out="handout", **settings)

    assert report.seed == 1
    assert report.save(folder="OUT")[0] == Path("OUT/index.html")
    assert report.to_html() == Path("OUT/index.html").read_text("utf-8")
    assert handout.to_html() == Path("handout/index.html").read_text("utf-8")
    assert "Trips and Traps" in repr(report)
    assert "<table" in report._repr_html_()


def test_a_log_of_ones_own_game(mine):
    evening = ds.playtest(mine["pig"](target=30), "pig.csv", "threshold:15")

    assert evening.problems.empty
    assert "points_given_up" in evening.players
    assert Path("OUT/index.html") in evening.save("OUT", overwrite=True)
