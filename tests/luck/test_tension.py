"""The metrics of whether a game is worth playing, and the chances that they stand on."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from luck.random_games import lineups, random_tables
from support import run

import dreidel_sim as ds
from dreidel_sim._api.games import find_game
from dreidel_sim._core.measure import estimate_apart
from dreidel_sim._core.playouts import shares_of
from dreidel_sim._core.streams import new_stream
from dreidel_sim._core.tension import DEAD_ENDING_RATE, TENSION_METRICS, settled_by_stage
from dreidel_sim._luck import chances
from dreidel_sim._luck.kernels.games import GameSimulator
from dreidel_sim._luck.kernels.lockstep import play_in_lockstep
from dreidel_sim._luck.kernels.turn_simulators import turn_simulator
from dreidel_sim._luck.mindless import MINDLESS_RATIO
from dreidel_sim._luck.turn.function import Ending

HERE = Path(__file__).parent
CASES = json.loads((HERE / "tension_reference.json").read_text())
TENSION = [metric.name for metric in TENSION_METRICS]
load = cache(lambda name: find_game(name, HERE))


class Points(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=2, laps=1, head_start="1/0")
def long_shot(turn: Points, dice, sides=20):
    """One roll each. The highest face scores 2."""
    return ds.Bank(2) if dice.roll(sides) == sides else ds.Bust()


@ds.push_your_luck(players=2, laps=1)
def no_risk(turn: Points, dice):
    """A roll sets the winnings, so a player who never banks goes on for ever."""
    return Points(dice.roll(3))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['game']} {case['rules']} {min(case['expect'])}")
def test_solve_and_simulate_match_the_reference(case):
    game, names = load(case["game"]).with_rules(**case["rules"]), list(case["expect"])
    exact = ds.solve(game, case["strategies"], metrics=names)
    simulated = ds.simulate(game, case["strategies"], metrics=names, n=2500, seed=1)
    for name, expected in case["expect"].items():
        assert exact.estimate(name).value == pytest.approx(expected, abs=1e-8), name
        assert abs(simulated.estimate(name).value - expected) <= 3 * simulated.estimate(name).stderr, name
        assert simulated.estimate(name).margin <= 0.04, name


def test_a_table_too_large_to_solve_is_known_within_two_points():
    game, names = ds.Dreidel(players=6, laps=3, refill="turn", order="leader-first"), [*TENSION, "mindless_ratio"]
    with pytest.raises(ds.InputError, match="too large"):
        ds.solve(game, "wavering:8/6/3", metrics="dead_ending_rate")
    result = ds.simulate(game, "wavering:8/6/3", metrics=names, n=10_000, seed=1)
    assert all(0 < result.estimate(name).margin <= 0.02 for name in names)


@pytest.mark.parametrize("metric", [*TENSION_METRICS, MINDLESS_RATIO], ids=lambda metric: metric.name)
def test_intervals_cover_the_exact_value_as_often_as_they_claim(metric):
    """True cover of 95% would give more than 7 misses in 60 about once in a hundred tries."""
    match = ds.Dreidel(players=2, pot=8, refill="turn", target=16).bind("wavering:5")
    exact = metric.method.solve(match)
    estimates = [estimate_apart(match, metric, seed, threads=1, margin=0.08) for seed in range(60)]
    assert sum(not each.low <= exact <= each.high for each in estimates) <= 7
    assert max(each.margin for each in estimates) <= 0.08
    assert abs(np.mean([each.value for each in estimates]) - exact) < 0.015


def test_a_chance_on_the_bound_counts_as_on_it_and_leaves_a_simulation_in_doubt():
    """Seat 1 has 0.95 before the last turn if it missed, and 1 if it hit. Seat 2 opens the game with 0.0475."""
    exact = ds.solve(long_shot, metrics=TENSION)
    assert [exact.estimate(name).value for name in TENSION] == pytest.approx([0.05 / 2, 1, 1], abs=1e-12)
    estimates = [estimate_apart(long_shot.bind(), DEAD_ENDING_RATE, seed, 1, margin=0.1) for seed in range(20)]
    assert sum(each.high < 1 for each in estimates) <= 1
    assert "too near its bound" in str(ds.simulate(long_shot, metrics="dead_ending_rate", n=400, seed=1))

    just_short = long_shot.with_rules(sides=18)
    assert ds.solve(just_short, metrics=TENSION).estimate("dead_ending_rate").value == pytest.approx(1 / 18)
    simulated = estimate_apart(just_short.bind(), DEAD_ENDING_RATE, 1, 1)
    assert simulated.low <= 1 / 18 <= simulated.high <= 1 / 18 + 0.03


@settings(max_examples=8)
@given(st.data())
def test_any_game_simulates_to_what_it_solves(data):
    game = data.draw(random_tables())
    strategies = data.draw(lineups(game))
    exact = ds.solve(game, strategies, metrics=TENSION)
    simulated = ds.simulate(game, strategies, metrics=TENSION, n=1000, seed=1)
    for name in TENSION:
        assert abs(simulated.estimate(name).value - exact.estimate(name).value) <= 3 * simulated.estimate(name).stderr


@settings(max_examples=12)
@given(st.data())
def test_games_that_meet_at_a_table_in_lockstep_each_keep_their_own_winner(data):
    game = data.draw(random_tables())
    lineup, seen = game.bind(data.draw(lineups(game))).lineup, []
    simulator, stream, halt = GameSimulator(lineup), new_stream(np.random.SeedSequence(1)), np.zeros(1, np.int64)
    simulator.play_out(game.referee.opening.batch().repeat(3, axis=0), stream, halt, lambda now, _: seen.append(now))
    tables, repeats = np.concatenate(seen)[:12], 2000
    starts, winners = np.tile(tables, (repeats, 1)), np.zeros(repeats * len(tables), np.int32)
    assert play_in_lockstep(lineup, turn_simulator(lineup), starts, winners, stream, halt)
    played = shares_of(winners, game.seats).reshape(repeats, len(tables), -1).mean(axis=0)
    assert played == pytest.approx(chances.chances_at(lineup, tables, seed=1).values, abs=0.05)


def test_drawing_lots_is_no_turn():
    game = ds.Dreidel(players=2, ante=2, rounds=3, starter="random")
    exact, simulated = ds.solve(game, metrics=TENSION), ds.simulate(game, metrics=TENSION, n=10_000, seed=1)
    for name in TENSION:
        assert simulated.estimate(name).low <= exact.estimate(name).value <= simulated.estimate(name).high


def test_asking_for_one_changes_no_other_figure_and_neither_do_the_threads():
    def figures(names, threads=1):
        result = ds.simulate(ds.Dreidel(players=3), metrics=names, n=2000, seed=4, threads=threads)
        return result._measurement.estimates

    usual, apart = ["win_share", "turns", "bust_rate"], [*TENSION, "mindless_ratio"]
    everything = figures(usual + apart, threads=3)
    for names in usual, *apart:
        assert figures(names).items() <= everything.items()
    assert not set(apart) & set(ds.simulate("dreidel", n=100).metrics["metric"])


def test_precision_narrows_one_of_them_and_leaves_the_run_alone():
    result = ds.simulate(ds.Dreidel(players=2, ante=2), precision={"dead_ending_rate": 0.008}, seed=1)
    assert result.estimate("dead_ending_rate").margin <= 0.008
    assert (result.trials, result.details["precision_reached"]) == (1_000_000, True)


def test_a_mindless_player_who_never_ends_the_game_is_left_out():
    """best-ev waits for a 3, and so ties one time in three with a player who stops at once."""
    assert ds.solve(no_risk, metrics="mindless_ratio").estimate("mindless_ratio").value == pytest.approx(1 / 3)
    simulated = ds.simulate(no_risk, metrics="mindless_ratio", n=2500, seed=1).estimate("mindless_ratio")
    assert simulated.low <= 1 / 3 <= simulated.high


def test_tune_can_require_them(capsys):
    search = "tune dreidel --rule players=2 --rule pot=12 --rule refill=turn --strategy wavering:8/6/3 --seed 1"
    status, out, _ = run(capsys, *search.split(), "--rule", "target=12,24,36", "--require", "dead_ending_rate<=0.2")
    assert status == 0 and "target=12" in out and "dead_ending_rate" in out


def test_the_stages_run_from_the_opening_to_the_dead_endings():
    match = ds.Dreidel(players=2, laps=8, refill="turn", order="leader-first").bind("wavering:8/6/3")
    stages = settled_by_stage(match, seed=1, threads=1)
    assert stages[0].value == 0 and stages[0.5].high < stages[0.8].low
    assert stages[1].low <= 0.6991612125 <= stages[1].high


def test_chances_are_solved_or_played_out_at_tables_that_the_strategies_never_reach(monkeypatch):
    game = ds.Dreidel(players=3)
    lineup, tables = game.bind("threshold:5").lineup, [game.referee.opening]
    for amount in (1, 2, 4, 8):  # threshold:5 would bank none of the first three
        tables.append(game.referee.after(tables[-1], Ending(amount)))
    batch = np.concatenate([table.batch() for table in tables])

    exact = chances.chances_at(lineup, batch, seed=1)
    assert not exact.errors.any() and exact.values[-1].tolist() == [1, 0, 0]
    assert exact.values[0] == pytest.approx(ds.solve(game, metrics="win_share").metrics["value"].tolist())
    monkeypatch.setattr(chances, "_CHEAP", 0)
    played = chances.chances_at(lineup, batch, seed=1)
    assert played.errors[:-1].min() > 0 and played.errors.max() <= 0.01 / 1.96
    assert (abs(played.values - exact.values) <= 4 * played.errors).all()
