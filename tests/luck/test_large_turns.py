"""Large turns: stored once they are explored, and played draw by draw if they cannot be."""

import pytest
from luck.next_games import leftovers, shield_pig, streak_pig, thrifty
from support import assert_agree

import dreidel_sim as ds
from dreidel_sim._luck.turn.search import Search

SOURCE = """
from enum import Enum
from typing import NamedTuple
import dreidel_sim as ds

SIDES = 6
Mood = Enum("Mood", "CALM WILD")

class Turn(NamedTuple):
    winnings: int = 0
    mood: Mood = Mood.CALM
    last: tuple = ()

@ds.push_your_luck(players=2, laps=2, limit=25, table_keeps=("mood",))
def game(turn: Turn, dice):
    low, high = dice.pool(2, SIDES)
    if low == 1:
        return ds.Bust(mood=Mood.WILD)
    return [Turn(turn.winnings + face + (turn.mood is Mood.WILD), Mood.CALM, (face % 3,)) for face in (low, high)]

player = ds.Player("threshold:9", lambda turn, picks: picks[turn.mood is Mood.CALM])
"""


@pytest.fixture
def solve(tmp_path, monkeypatch):
    """Solve the file, and say how many turns that explored. Only the disk is left from one call to the next."""
    monkeypatch.setenv("DREIDEL_SIM_CACHE", str(tmp_path / "cache"))
    explored, explore = [], Search.explore
    monkeypatch.setattr(Search, "explore", lambda *arguments: explored.append(1) or explore(*arguments))

    def solve(source=SOURCE, strategy="best-ev", **rules):
        monkeypatch.setattr("dreidel_sim._luck.designed._explored_before", {})
        explored.clear()
        (tmp_path / "mine.py").write_text(source)
        result = ds.solve(ds.load(f"{tmp_path}/mine.py:game")(**rules), strategy.replace("mine", f"{tmp_path}/mine"))
        return result.metrics["value"].tolist(), len(explored)

    return solve


@pytest.mark.parametrize("strategy", ["best-ev", "mine.py:player"])
def test_an_unchanged_game_is_not_explored_again(solve, strategy):
    figures, explored = solve(strategy=strategy)
    assert explored == 2
    assert solve(strategy=strategy) == (figures, 0)
    assert solve(strategy=strategy, laps=1)[1] == 0


def test_any_change_is_explored_afresh(solve, tmp_path):
    figures, _ = solve()
    for changed in (solve(SOURCE.replace("SIDES = 6", "SIDES = 7")), solve(limit=9)):
        assert changed[0] != figures and changed[1] == 2
    reads_a_file = SOURCE.replace("    if low == 1:", "    if low == 1 or (not high and open('rules.txt')):")
    assert solve(reads_a_file) == solve(reads_a_file) == (figures, 2)


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-9], lambda old: old[:-300] + bytes(300)])
def test_a_damaged_file_costs_only_a_new_exploration(solve, damage, tmp_path):
    first = solve()
    for path in (tmp_path / "cache" / "turns").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert solve() == first
    assert solve()[1] == 0


def test_a_wide_turn_is_refused_long_before_its_positions_are_all_found(monkeypatch):
    calls = []

    @ds.push_your_luck(laps=1)
    def wide(turn: shield_pig.position_type, dice):
        calls.append(turn)
        held = () if turn.shield is True else turn.shield
        card = dice.roll(40)
        return ds.Bank(1) if card in held or len(held) == 6 else turn._replace(shield=tuple(sorted((*held, card))))

    with pytest.raises(ds.InputError, match=r"has more than .*\n.*\nbest-ev must see the whole turn"):
        ds.solve(wide.turn())
    assert len(calls) < 60_000


@pytest.mark.parametrize(
    ("game", "strategies", "n"),
    [
        (shield_pig.turn(), "wavering:12", 3000),
        (shield_pig, [thrifty, ds.Player("chaser:6", lambda turn, picks: picks[turn.lead < 0])], 1000),
        (streak_pig, lambda turn: turn.winnings > 5 + turn.lap, 500),
        (leftovers(players=2, rounds=2, purse=4, starter="random", head_start="0/1"), "share:0.5", 500),
    ],
    ids=["one turn", "picks", "losses", "forfeits"],
)
def test_a_turn_that_is_too_large_is_simulated_all_the_same(game, strategies, n, monkeypatch):
    exact = ds.solve(game, strategies)
    monkeypatch.setattr("dreidel_sim._luck.designed._explored_before", {})
    monkeypatch.setattr("dreidel_sim._luck.turn.size.MAX_POSITIONS", 3)
    simulated = ds.simulate(game, strategies, n=n, seed=1)

    assert "too large to explore" in simulated.notes[0]
    assert_agree(simulated, exact)
    assert ds.trace(game, strategies, n=2, seed=1)["over"].sum() == 2
    with pytest.raises(ds.InputError, match=r"(?s)more than 3 positions.*Simulate it instead"):
        ds.solve(game, strategies)
