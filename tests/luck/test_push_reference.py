"""Exact values of games written as turn functions, against those of a separate solver."""

import json
from functools import cache
from pathlib import Path

import pytest
from support import figure

import dreidel_sim as ds
from dreidel_sim._api.games import find_game

HERE = Path(__file__).parent
CASES = [
    case
    for name in ("push_reference.json", "next_reference.json")
    for case in json.loads((HERE / name).read_text())
    if not any(metric in ("dead_ending_rate", "mindless_ratio") for metric in case["expect"])
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c['game']} {c['rules']} {c['strategies']}")


@cache
def load(name):
    return find_game(name, HERE)


@each_case
def test_solve_and_simulate_match_the_reference(case):
    game = load(case["game"]).with_rules(**case["rules"])
    strategies = [f"{HERE}/{each}" if ".py:" in each else each for each in case["strategies"]]
    exact = ds.solve(game, strategies, metrics=list(case["expect"]))
    result = ds.simulate(game, strategies, n=20_000 if getattr(game, "after_turn", None) else 300_000, seed=1)
    for name, expected in case["expect"].items():
        assert figure(exact, name).value == pytest.approx(expected, abs=1e-8), name
        estimate = figure(result, name)
        assert abs(estimate.value - expected) <= 4 * estimate.stderr + 1e-9, name


@pytest.mark.parametrize(
    ("game", "share"),
    [("push_games.py:pig", 0.5305927253), ("next_games.py:two_dice_pig", 0.5195588939)],
)
def test_pig_to_100_between_perfect_players(game, share):
    """Neller and Presser (2004) published 53.06% for one die."""
    result = ds.solve(load(game), "best-win", metrics="win_share")
    assert result.estimate("win_share", 1).value == pytest.approx(share, abs=1e-9)
    assert result.details["deviation_gain"] < 1e-9
