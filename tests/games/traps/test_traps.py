from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import assert_agree

import dreidel_sim as ds
from dreidel_sim._core.jit import lean
from dreidel_sim._core.streams import new_stream
from dreidel_sim._games.traps import kernel, rules
from dreidel_sim._games.traps.play import play_game

WINNERS = ds.Traps.options()["winner"].readings
EXAMPLE = [22, 20, 56, 12, 63, 72, 83, 43, 10, 99, 32, 43, 48, 3, 12, 14, 48, 48]

deal = lean(kernel.deal.py_func)  # compiled, with an entry from Python


def games(players, markers):
    return st.builds(
        ds.Traps,
        players=st.integers(2, players),
        markers=st.integers(1, markers),
        die=st.sampled_from([3, 4, 6, 20, 100, 127, 128, 1000]),
        refund=st.booleans(),
        on_trap=st.sampled_from(["safe", "trapped"]),
        winner=st.sampled_from(WINNERS),
    )


def test_the_designers_example_roll_by_roll():
    rolls = list(play_game(ds.Traps(), iter(EXAMPLE)))
    assert [(roll.seat, roll.trip, roll.trap, roll.markers) for roll in rolls] == [
        (1, 22, None, (3, 3, 3)),
        (2, 20, None, (3, 3, 3)),
        (3, 20, 56, (3, 3, 3)),
        (1, 12, 56, (3, 3, 3)),
        (2, 12, 56, (3, 2, 3)),
        (3, 12, 56, (3, 2, 2)),
        (1, 12, 56, (2, 2, 2)),
        (2, 12, 43, (2, 2, 2)),
        (3, 10, 43, (2, 2, 2)),
        (1, 10, 43, (1, 2, 2)),
        (2, 10, 32, (1, 2, 2)),
        (3, 10, 32, (1, 2, 1)),
        (1, 10, 32, (0, 2, 1)),
        (2, 3, 32, (0, 2, 1)),
        (3, 3, 12, (0, 2, 1)),
        (2, 3, 12, (0, 1, 2)),
        (3, 3, 12, (0, 1, 1)),
        (2, 3, 12, (0, 0, 2)),
    ]
    assert (rolls[12].out, rolls[15].refunded, rolls[-1].holder, rolls[-1].over) == (True, 3, 3, True)
    winners = [list(play_game(ds.Traps(winner=rule), iter(EXAMPLE)))[-1].winner for rule in WINNERS]
    assert winners == [3, 3, 2]


@settings(max_examples=30)
@given(games(10, 10), st.integers(0, 999))
@example(ds.Traps(), 0)
@example(ds.Traps(players=7, markers=10, die=3), 0)  # longer than 8 bits can count
@example(ds.Traps(players=8, markers=2, die=127, on_trap="trapped"), 0)
def test_the_kernel_and_the_rules_agree_on_the_same_rolls(game, seed):
    n, seed = 40, np.random.SeedSequence(seed)
    tally = game.bind().run_block(seed, n, np.zeros(1, np.int64))

    stream = new_stream(seed)
    batch, wide, words = kernel.new_batch(game)
    tables, lengths, step = [rules.new_table(game)] * n, [0] * n, 0
    while not all(table.seats.over for table in tables):
        deal(stream, game.die, batch, wide, words)
        for index, table in enumerate(tables):
            if table.seats.seat == step % game.players and not table.seats.over:
                tables[index], _ = rules.step(game, table, int(batch[kernel.ROLL + index]) + 1)
                lengths[index] += 1
        step += 1

    endings = [rules.Ending(*numbers) for numbers in np.argwhere(tally.endings).tolist()]
    counted = {ending.seats(game.players): tally.endings[ending] for ending in endings}
    assert counted == Counter(table.seats for table in tables)
    assert np.array_equal(tally.lengths, np.bincount(lengths, minlength=len(tally.lengths)))


def test_a_new_winner_rule_reaches_simulate_solve_and_trace(monkeypatch):
    def lower_seat_unless_unhurt(game, seats):
        return seats.markers.index(2) if 2 in seats.markers else min(seats.tripper, seats.holder)

    game = ds.Traps(markers=2, die=6)
    before = ds.solve(game).estimate("win_share", 1).value
    monkeypatch.setattr(rules, "winner", lower_seat_unless_unhurt)
    exact = ds.solve(game)
    share = exact.estimate("win_share", 1).value
    assert abs(share - before) > 0.03
    assert_agree(ds.simulate(game, n=200_000, seed=1), exact)
    winners = ds.trace(game, n=10_000, seed=1)["winner"].dropna()
    assert (winners == 1).mean() == pytest.approx(share, abs=0.02)


@settings(max_examples=25)
@given(games(3, 3), st.integers(0, 999))
def test_it_solves_to_what_it_simulates(game, seed):
    exact = ds.solve(game)
    assert_agree(ds.simulate(game, n=200_000, seed=seed), exact)
    assert exact.distributions["probability"].sum() == pytest.approx(1, abs=1e-10)


def test_the_smallest_game_by_brute_force():
    game, wins = ds.Traps(players=2, markers=2, die=4), [0.0, 0.0]
    tables = {rules.new_table(game): 1.0}
    for _ in range(200):
        before, tables = tables, {}
        for table, chance in before.items():
            for roll in range(1, 5):
                after, _ = rules.step(game, table, roll)
                if after.seats.over:
                    wins[rules.winner(game, after.seats)] += chance / 4
                else:
                    tables[after] = tables.get(after, 0) + chance / 4
    assert [ds.solve(game).estimate("win_share", seat).value for seat in (1, 2)] == pytest.approx(wins, abs=1e-12)


def test_a_large_game_is_refused_with_a_way_out():
    with pytest.raises(ds.InputError, match=r"ds.simulate\(ds.Traps\(players=9"):
        ds.solve(ds.Traps(players=9))
