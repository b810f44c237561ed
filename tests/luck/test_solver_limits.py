"""What the solvers do at their edges: slow loops, scores with no bound, and games that are too large."""

from typing import NamedTuple

import numpy as np
import pytest
from support import assert_agree, assert_distributions_agree

import dreidel_sim as ds
from dreidel_sim._luck import chain
from dreidel_sim._luck.solvers import best_win, lengths, limits


class Points(NamedTuple):
    winnings: int = 0


def pig(turn: Points, dice, fine=0):
    roll = dice.roll(6)
    return ds.Bust(keep=-fine) if roll == 1 else Points(turn.winnings + roll)


def test_a_large_loop_that_play_seldom_leaves_is_exact():
    class Ring(NamedTuple):
        winnings: int = 0
        place: int = 0

    @ds.push_your_luck(laps=1)
    def game(turn: Ring, dice):
        if turn.place == 0 and dice.roll([True, False], [1, 10**9]):
            return ds.Bank(7)
        return Ring(1, (turn.place + 1) % 200)

    result = ds.solve(game.turn(), "best-ev", metrics=["banked", "rolls"])
    assert result.estimate("banked").value == pytest.approx(7)
    assert result.estimate("rolls").value == pytest.approx(200 * 10**9)


def test_a_loop_that_is_too_large_and_too_slow_is_refused():
    size = 100
    first = chain.offsets([2] * size + [0])
    targets = np.column_stack([(np.arange(size) + 1) % size, np.full(size, size)]).ravel().astype(np.int32)
    ring = chain.sort_chain(first, targets, np.zeros(size + 1, np.int32))[0]
    weights, mass = np.array([1 - 1e-12, 1e-12]), np.eye(size + 1)[0]
    assert chain.visits(ring, weights)[-1] == pytest.approx(1)
    small_room = chain.new_room(ring)._replace(matrix=np.empty((chain.SMALL, chain.SMALL + 1)))
    with pytest.raises(ds.InputError, match="too seldom"):
        chain.flow(ring, weights, 0, len(ring.loops), mass, small_room)


@pytest.mark.parametrize("strategy", ["threshold:8", "best-win"])
def test_a_race_whose_scores_can_fall_for_ever_is_solved(strategy):
    game = ds.push_your_luck(players=2, target=10)(pig)(fine=1)
    exact, simulated = (
        ds.solve(game, [strategy, "threshold:6"]),
        ds.simulate(game, [strategy, "threshold:6"], n=50_000, seed=1),
    )
    assert_agree(simulated, exact)
    assert_distributions_agree(simulated, exact)


def test_scores_that_drift_down_meet_the_limit_that_is_named(monkeypatch):
    monkeypatch.setattr(limits, "SHORT_TRY", limits.SHORT_TRY._replace(tables=20_000))
    with pytest.raises(ds.InputError, match=r"at least [\d,]+ tables here, and its limit is 20,000 where"):
        ds.solve(ds.push_your_luck(players=2, target=100)(pig)(fine=20), "threshold:20")


def test_a_kept_count_with_no_bound_is_named(monkeypatch):
    monkeypatch.setattr(limits, "SHORT_TRY", limits.SHORT_TRY._replace(depth=100))

    class Counted(NamedTuple):
        winnings: int = 0
        busts: int = 0

    @ds.push_your_luck(players=2, target=3, player_keeps=("busts",))
    def game(turn: Counted, dice):
        return ds.Bust(busts=turn.busts + 1) if dice.roll(10) > 1 else turn._replace(winnings=turn.winnings + 1)

    with pytest.raises(ds.InputError, match="What multiplies them is busts"):
        ds.solve(game, "greedy")


def test_after_turn_is_limited_by_its_questions_and_not_by_moves(monkeypatch):
    """This Pig has 50,000 moves for best-win, but a rule that reads no amount has under 5,000 questions."""
    monkeypatch.setattr(best_win, "_LIMITS", limits.LIMITS._replace(questions=5000))
    games = [
        ds.push_your_luck(players=2, target=30, after_turn=rule)(pig)
        for rule in (None, lambda table, result: table, lambda table, result: table._replace(over=result.banked < 0))
    ]
    plain, asking = (ds.solve(game, "best-win", metrics="win_share").estimate("win_share", 1) for game in games[:2])
    assert asking.value == pytest.approx(plain.value)
    with pytest.raises(ds.InputError, match="calls of after_turn here, and its limit is 5,000"):
        ds.solve(games[2], "best-win")


def test_a_distribution_is_whole_or_left_out(monkeypatch):
    monkeypatch.setattr(lengths, "_STEPS", 2_000_000)
    result = ds.solve(ds.push_your_luck(players=2, target=50)(pig), "threshold:10")
    assert "no exact distribution of rolls" in result.notes[-1]
    assert result.distributions.groupby("metric")["probability"].sum().to_dict() == {"turns": pytest.approx(1)}


class Seeing(NamedTuple):
    winnings: int = 0
    score: int = 0
    lead: int = 0


def test_too_many_openings_are_foreseen_from_a_few():
    @ds.push_your_luck(players=2, target=200)
    def game(turn: Seeing, dice):
        return ds.Bust() if dice.roll(3) == 1 else turn._replace(winnings=turn.winnings + 1)

    with pytest.raises(ds.InputError, match=r"What multiplies them is (score|lead) \(200 values or more\) and"):
        ds.solve(game, "threshold:1")


def test_many_amounts_are_not_taken_for_many_openings():
    class Scored(NamedTuple):
        winnings: int = 0
        score: int = 0

    @ds.push_your_luck(players=2, laps=1)
    def game(turn: Scored, dice):
        return ds.Bank(dice.roll(5000))

    assert ds.simulate(game, n=100, seed=1).estimate("turns").value == 2
