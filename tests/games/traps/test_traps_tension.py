"""The tension of Trips and Traps, where a roll counts as a turn."""

import numpy as np
import pytest

import dreidel_sim as ds
from dreidel_sim._games.traps import rules

TENSION = ["hopeless_rate", "settled_rate", "dead_ending_rate"]


def by_brute_force(game):
    """One dense Markov chain over every table that the readable rules can reach."""
    tables, numbers, moves = [rules.new_table(game)], {rules.new_table(game): 0}, []
    for table in tables:
        for roll in [] if table.seats.over else range(1, game.die + 1):
            after = rules.step(game, table, roll)[0]
            if numbers.setdefault(after, len(tables)) == len(tables):
                tables.append(after)
            moves.append((numbers[table], numbers[after]))
    step = np.zeros((len(tables), len(tables)))
    np.add.at(step, tuple(np.transpose(moves)), 1 / game.die)
    over = np.array([table.seats.over for table in tables])
    wins = [
        [each.seats.over and rules.winner(game, each.seats) == seat for seat in range(game.players)] for each in tables
    ]
    reach = np.linalg.inv(np.eye(len(tables)) - step)
    chances, visits = reach @ np.array(wins, float), reach[0] * ~over
    hopeless = chances[np.arange(len(tables)), [table.seats.seat for table in tables]] < 0.1 / game.players - 1e-9
    settled = chances.max(axis=1) >= 0.95 - 1e-9
    return [visits @ hopeless / visits.sum(), visits @ settled / visits.sum(), (visits * settled) @ (step @ over)]


@pytest.mark.parametrize(
    "game",
    [
        ds.Traps(players=2, markers=3, die=6),
        ds.Traps(players=2, markers=2, die=7, winner="trap-holder", on_trap="trapped"),
        ds.Traps(players=3, markers=1, die=5, winner="lowest-trip"),
    ],
    ids=lambda game: game.winner,
)
def test_it_solves_to_what_brute_force_finds(game):
    exact = ds.solve(game, metrics=TENSION)
    assert [exact.estimate(name).value for name in TENSION] == pytest.approx(by_brute_force(game), abs=1e-10)


@pytest.mark.parametrize(
    "game",
    [
        ds.Traps(die=30),
        ds.Traps(players=2, markers=1, die=128, winner="trap-holder"),
        ds.Traps(players=8, markers=1, die=4),
    ],
    ids=["3 players", "a wide die", "8 players"],
)
def test_it_simulates_to_what_it_solves(game):
    exact, simulated = ds.solve(game, metrics=TENSION), ds.simulate(game, metrics=TENSION, n=10_000, seed=1)
    for name in TENSION:
        estimate = simulated.estimate(name)
        assert abs(estimate.value - exact.estimate(name).value) <= 3 * estimate.stderr and estimate.margin <= 0.02


def test_too_many_chances_are_refused_with_a_way_out():
    with pytest.raises(ds.InputError, match=r"(?s)too large to solve.*simulate.*dead_ending_rate"):
        ds.solve(ds.Traps(die=1000), metrics="dead_ending_rate")


def test_a_full_table_whose_last_chances_crowd_the_bound_is_known_within_two_points():
    result = ds.simulate(ds.Traps(players=8), metrics="dead_ending_rate", n=10_000, seed=1)
    assert result.estimate("dead_ending_rate").margin <= 0.02
