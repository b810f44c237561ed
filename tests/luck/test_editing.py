"""A designer edits and runs again. Nothing may be stale, and nothing is explored twice without need."""

import pytest
from luck.random_games import Points

import dreidel_sim as ds

CELL = """
from typing import NamedTuple
import dreidel_sim as ds

PRIZE, GIFT, ENOUGH = 2, 0, 1

class Turn(NamedTuple):
    winnings: int = 0

def gift(table, result):
    return table._replace(scores=(table.scores[0] + GIFT, table.scores[1]))

def player(turn):
    return turn.winnings >= ENOUGH + turn.lap - 1
"""
GAME = """
@ds.push_your_luck(players=2, laps=1, limit=6, after_turn=gift)
def coin(turn: Turn, dice):
    return Turn(turn.winnings + PRIZE) if dice.roll(2) == 1 else ds.Bust()
"""


@pytest.fixture
def notebook():
    names = {"__name__": "__main__"}
    exec(CELL + GAME, names)
    return names


def first_seats_net(notebook):
    return ds.solve(notebook["coin"], notebook["player"], metrics="net").estimate("net", 1).value


@pytest.mark.parametrize(("name", "value", "net"), [("PRIZE", 4, 2), ("GIFT", 1, 3), ("ENOUGH", 5, 0.75)])
def test_a_changed_global_is_seen(notebook, name, value, net):
    assert first_seats_net(notebook) == pytest.approx(1)
    notebook[name] = value
    assert first_seats_net(notebook) == pytest.approx(net)


def test_a_cell_can_be_run_again(notebook):
    before = ds.trace(notebook["coin"], n=5, seed=1)
    exec(CELL + GAME, notebook)
    assert ds.trace(notebook["coin"], n=5, seed=1).equals(before)


def test_an_older_game_plays_as_it_did_beside_a_newer_one(notebook):
    older = notebook["coin"]
    exec(CELL.replace("= 2, 0, 1", "= 4, 1, 1") + GAME.replace("Turn(turn.winnings + PRIZE)", "Turn(PRIZE)"), notebook)

    assert first_seats_net(notebook) == pytest.approx(4)
    assert first_seats_net(notebook | {"coin": older}) == pytest.approx(1)
    assert len(ds.trace(older, n=3, seed=1))


def test_a_class_defined_anew_without_its_game_is_named(notebook):
    exec(CELL, notebook)
    with pytest.raises(ds.InputError, match="Turn has been defined anew"):
        ds.trace(notebook["coin"], n=20, seed=1)


def test_annotations_may_be_text_and_the_class_local():
    names = {"__name__": "__main__"}
    source = """
from __future__ import annotations
import typing, dreidel_sim as ds

def make():
    class Local(typing.NamedTuple):
        winnings: int = 0

    @ds.push_your_luck(laps=1)
    def mine(turn: Local, dice: NeverImported) -> Local:
        return turn._replace(winnings=dice.roll(3))

    return mine
"""
    exec(source, names)
    assert ds.solve(names["make"]().turn(), "threshold:1").estimate("banked").value == pytest.approx(2)


@pytest.mark.parametrize("whole", [False, True])
def test_a_sweep_of_strategies_explores_once(whole):
    calls = []

    @ds.push_your_luck(players=2, target=12)
    def counted(turn: Points, dice):
        calls.append(print(end=""))
        return ds.Bust() if dice.roll(3) == 1 else Points(turn.winnings + 1)

    game = counted if whole else counted.turn()
    ds.solve(game, "threshold:1")
    once = len(calls)
    assert ds.sweep(game, "threshold:1..100", n=100, seed=1)["strategies"].nunique() == 100
    assert len(calls) <= 2 * once


def test_saved_cells_follow_the_graph(tmp_path):
    def fingerprint(line):
        header = CELL + "@ds.push_your_luck(target=6)\ndef coin(turn: Turn, dice):\n    "
        (tmp_path / "coin.py").write_text(header + line)
        games = (ds.load(f"{tmp_path / 'coin.py'}:{name}") for name in ("coin", "coin.turn"))
        return [game.bind("threshold:4").fingerprint for game in games]

    first = fingerprint("return Turn(turn.winnings + 2) if dice.roll(2) == 1 else ds.Bust()")
    assert None not in first
    assert fingerprint("return [Turn(PRIZE + turn.winnings), ds.Bust()][dice.roll(2) - 1]  # the same") == first
    for other in ("Turn(turn.winnings + 2) if dice.roll(3) == 1", "Turn(turn.winnings + 3) if dice.roll(2) == 1"):
        assert not set(fingerprint(f"return {other} else ds.Bust()")) & set(first)


def test_old_graphs_are_let_go(monkeypatch):
    rules = ds.DreidelTurn(faces="5/1/2/1").turn_rules
    monkeypatch.setattr(rules, "max_nodes", 1000)
    held = rules.graph(rules.opening(30))
    for pot in range(31, 60):
        rules.graph(rules.opening(pot))
    assert rules.graph(rules.opening(30)) is held
    assert len(rules._graphs) < 5
