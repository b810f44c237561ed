"""Every study takes a designer's push-your-luck game, and tune searches its table options."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

import pytest

import dreidel_sim as ds
from dreidel_sim._luck.turn.explorer import TurnRules

GAMES = """\
from typing import NamedTuple
import dreidel_sim as ds
from helper import SIDES

class Turn(NamedTuple):
    winnings: int = 0

def pity(table, result):
    scores = list(table.scores)
    scores[result.player] += result.lost // 2
    return table._replace(scores=tuple(scores))

@ds.push_your_luck(players=2, target=12, after_turn=pity)
def kind_pig(turn: Turn, dice):
    roll = dice.roll(SIDES)
    return ds.Bust() if roll == 1 else Turn(turn.winnings + roll)

def careful(turn):
    return turn.winnings >= SIDES + turn.lead
"""


class Points(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=2, target=16)
def pig(turn: Points, dice, sides=6):
    roll = dice.roll(sides)
    return ds.Bust() if roll == 1 else Points(turn.winnings + roll)


def test_a_sweep_of_many_strategies_explores_the_turn_once(monkeypatch):
    explored, explore = [], TurnRules._explore
    monkeypatch.setattr(TurnRules, "_explore", lambda *given: explored.append(1) or explore(*given))
    table = ds.sweep(pig(sides=7, target=101).turn(), "wavering:1..50,threshold:1..50", metrics="banked")
    assert len(table) == 100 and len(explored) == 1


def test_tune_finds_that_a_race_needs_equal_turns():
    table = ds.tune(pig, "threshold:8", across="players=2,3", require="seat_gap<=0.01", top=1, n=100_000, seed=1)
    assert table.meets.all() and table.equal_turns.all() and set(table.changes) == {1}


def test_tune_lets_a_length_differ_by_table_only_if_it_must(tmp_path):
    def tuned(minutes):
        require = ["seat_gap<=0.03", f"minutes={minutes}"]
        settings = {"top": 1, "n": 40_000, "seed": 1, "method": "simulated", "save": tmp_path / "v2.toml"}
        table = ds.tune("dreidel", "wavering:8/6/3", across="players=2,5", require=require, **settings)
        assert table.meets.all()
        return table.drop_duplicates("players")[list(ds.Dreidel().rules)].nunique()

    assert list(tuned("3..20").loc[lambda counts: counts > 1].index) == ["players"]
    assert len(tuned("10..15").loc[lambda counts: counts > 1]) == 2
    for players in (2, 5):
        game = ds.load(tmp_path / "v2.toml").with_rules(players=players)
        result = ds.simulate(game, "wavering:8/6/3", n=100_000, seed=2, metrics=["seat_gap", "minutes"])
        assert result.estimate("seat_gap").high < 0.03 and 10 < result.estimate("minutes").value < 15


def test_the_search_keeps_what_the_user_has_set_though_it_is_not_legal_alone():
    settings = {"top": 1, "n": 5000, "seed": 1, "method": "simulated"}
    table = ds.tune("dreidel", rules={"players": 2, "refill": "turn"}, require="turns=6..6", **settings)
    assert table[["players", "refill", "laps"]].drop_duplicates().values.tolist() == [[2, "turn", 3]]


def test_a_tournament_and_a_comparison_agree_with_solve():
    table = ds.tournament(pig, "wavering:4,12")
    seatings = [(["wavering:12", "wavering:4"], 1), (["wavering:4", "wavering:12"], 2)]
    share = sum(ds.solve(pig, line_up).estimate("win_share", seat).value for line_up, seat in seatings) / 2
    assert table.query("metric == 'win_share' and strategies == 'wavering:12'").value.item() == pytest.approx(share)

    before, after = (ds.solve(game).estimate("rolls").value for game in (pig, pig(sides=4)))
    assert ds.compare(pig, pig(sides=4), metrics="rolls").difference.iloc[1] == pytest.approx(after - before)


def test_its_functions_travel_to_workers_and_an_edit_is_measured_again(tmp_path):
    (tmp_path / "games.py").write_text(GAMES)
    (tmp_path / "helper.py").write_text("SIDES = 4\n")

    def sweep(**settings):
        names = [f"{tmp_path / 'games.py'}:{name}" for name in ("kind_pig", "careful")]
        return ds.sweep(*names, rules={"target": [8, 10]}, n=300, seed=1, method="simulated", **settings)

    first = sweep(out=tmp_path)
    (tmp_path / "helper.py").write_text("SIDES = 5\n")
    edited = sweep(out=tmp_path)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert sweep(executor=executor).equals(edited)
    assert not edited.value.equals(first.value)


def test_tune_fits_a_head_start_to_each_table_and_saves_them(tmp_path):
    settings = {"across": "players=2,3", "top": 1, "n": 20_000, "seed": 1, "save": tmp_path / "v2.toml"}
    rules = {"equal_turns": False, "order": "around", "refill": "turn", "laps": None}
    table = ds.tune("dreidel", "wavering:8/6/3", rules=rules, require=["seat_gap<=0.04", "minutes=7..12"], **settings)
    assert table.meets.all() and set(table.head_start) == {"0/3", "0/2/4"}
    saved = ds.load(tmp_path / "v2.toml").with_rules(players=3)
    assert saved.rules["head_start"] == "0/2/4"
    plain = saved.with_rules(head_start=None)
    assert ds.simulate(plain, "wavering:8/6/3", n=20_000, seed=1).estimate("seat_gap").low > 0.04
