"""Turns of any shape: solved, simulated and traced."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from luck.random_games import MOST, Gem, Points, Spot, best_values, follow, random_turns
from support import assert_agree, assert_distributions_agree, assert_mean

import dreidel_sim as ds


def banked(game, strategy):
    return ds.solve(game, strategy, metrics="banked").estimate("banked").value


def assert_three_ways_agree(turn, strategy, seed=1):
    exact, simulated = ds.solve(turn, strategy), ds.simulate(turn, strategy, n=30_000, seed=seed)
    assert_agree(simulated, exact)
    assert_distributions_agree(simulated, exact)
    trace = ds.trace(turn, strategy, n=200, seed=seed)
    ends = trace[trace["over"]]
    assert_mean(ends["banked"].tolist(), exact.estimate("banked").value)
    assert_mean((ends["outcome"] == "bust").astype(int).tolist(), exact.estimate("bust_rate").value)
    assert_mean(trace.groupby("game").size().tolist(), exact.estimate("rolls").value)


limits = st.sampled_from([None, 3, 6])


def last_unless_winning(turn, picks):
    return picks[0 if turn.winnings > 2 or turn.place is True else -1]


@settings(max_examples=10)
@given(
    random_turns,
    st.sampled_from(["threshold:4", "wavering:4", "greedy", "best-ev", ds.Player(pick=last_unless_winning)]),
    limits,
)
def test_solve_simulate_and_a_trace_agree(turn, strategy, limit):
    assert_three_ways_agree(turn.game(laps=1, limit=limit).turn(), strategy)


@settings(max_examples=20)
@given(random_turns, limits, st.integers(0, MOST + 1))
def test_best_ev_is_the_best_that_the_limit_allows(turn, limit, amount):
    game = turn.game(laps=1, limit=limit).turn()
    best = banked(game, "best-ev")
    assert best == pytest.approx(best_values(turn, limit)[repr(Spot())], abs=1e-8)
    assert banked(game, f"threshold:{amount}") <= best + 1e-9


@settings(max_examples=25)
@given(random_turns, st.integers(1, 8), limits, st.sampled_from([None, last_unless_winning]))
def test_picks_and_wavering_are_solved_as_described(turn, aim, limit, pick):
    ended = follow(turn, lambda winnings: min(1, max(0, winnings / aim - 0.5)), limit, pick)
    exact = ds.solve(turn.game(laps=1, limit=limit).turn(), ds.Player(f"wavering:{aim}", pick))
    means = np.array(list(ended.values())) @ np.array(list(ended))
    assert [exact.estimate(name).value for name in ("banked", "bust_rate", "rolls")] == pytest.approx(means, abs=1e-8)


RIVALS = ["threshold:3", "wavering:4", "chaser:2", ds.Player("chaser:2", last_unless_winning)]


@settings(max_examples=8)
@given(random_turns, st.sampled_from(RIVALS), st.sampled_from([{}, {"equal_turns": True}, {"last_turn": True}]))
def test_a_game_of_such_turns_agrees_and_best_win_is_best(turn, rival, ending):
    game = turn.game(players=2, target=5, laps=2, limit=5, **ending)
    best = ds.solve(game, ["best-win", rival])
    assert_agree(ds.simulate(game, ["best-win", rival], n=20_000, seed=1), best)
    for other in ("best-ev", "chaser:1"):
        share = ds.solve(game, [other, rival], metrics="win_share").estimate("win_share", 1).value
        assert share <= best.estimate("win_share", 1).value + 1e-9


class Cup(NamedTuple):
    winnings: int = 0
    shots: int = 0
    cup: tuple = ("green", "green", "red")


@ds.push_your_luck(players=2, target=5)
def zombies(turn: Cup, dice):
    """Draw a die from the cup and roll it. A die that runs goes back, and two shots end the turn."""
    colour = dice.roll(turn.cup)
    face = dice.roll(["brain", "run", "shot"], (3, 2, 1) if colour == "green" else (1, 2, 3))
    if face == "run":
        return ds.Again(turn)
    cup = tuple((Counter(turn.cup) - Counter([colour])).elements()) or Cup().cup
    after = Cup(turn.winnings + (face == "brain"), turn.shots + (face == "shot"), tuple(sorted(cup)))
    return ds.Bust() if after.shots == 2 else after


@pytest.mark.parametrize("strategy", ["best-ev", lambda turn: turn.shots > 0 and "red" in turn.cup])
def test_a_turn_with_words_and_tuples_in_its_fields(strategy):
    assert_three_ways_agree(zombies.turn(), strategy)


@pytest.mark.parametrize("order", [1, -1])
def test_the_strategy_is_asked_about_a_turn_that_a_list_also_offers_as_again(order):
    @ds.push_your_luck(players=2, laps=1)
    def coin(turn: Points, dice):
        if turn.winnings == 4:
            return ds.Bust()
        picks = [ds.Again(Points(turn.winnings + 1)), Points(turn.winnings + 1)]
        return picks[::order] if dice.roll(2) == 2 else ds.Bust()

    assert banked(coin.turn(), "threshold:3") == pytest.approx(3 / 8)


class Ring(NamedTuple):
    winnings: int = 0
    square: int = 0


@ds.push_your_luck(laps=1)
def ring(turn: Ring, dice, squares=300):
    """Walk round a ring on which the squares pay differently, with a small chance of a bust at each step."""
    step = dice.roll([-1, 1, 7, None], [10, 10, 10, 1])
    if step is None:
        return ds.Bust()
    square = (turn.square + step) % squares
    return Ring(square % 23, square)


def test_a_loop_of_hundreds_of_positions():
    squares = np.arange(300)
    going_on = np.zeros(300)
    for _ in range(2000):
        worth = np.maximum(squares % 23, going_on)
        going_on = sum(np.roll(worth, -step) for step in (-1, 1, 7)) * 10 / 31
    assert banked(ring.turn(), "best-ev") == pytest.approx(going_on[0], abs=1e-8)
    assert_three_ways_agree(ring.turn(), "threshold:22")


def test_a_pool_is_sorted_and_falls_as_single_dice_do():
    @ds.push_your_luck(laps=1)
    def spread(turn: Points, dice, pooled=True):
        rolls = dice.pool(4, 5) if pooled else sorted(dice.roll(5) for _ in range(4))
        return ds.Bank(rolls[-1] - rolls[0] + 10 * len(dice.pool(0, 6)))

    pooled, single = (ds.solve(spread.turn(pooled=each)).distributions["probability"] for each in (True, False))
    assert pooled.tolist() == pytest.approx(single.tolist())
    assert_three_ways_agree(spread.turn(), "greedy")


@pytest.mark.parametrize(
    ("faces", "weights", "order"),
    [("cabbc", (1, 2, 3, 0, 1), "abc"), ([None, 2, "x", 2], None, [None, 2, "x"]), (3, (5, 0, 1), [1, 2, 3])],
    ids=["repeated and weighted", "not to be compared", "a weight of 0"],
)
def test_a_pool_takes_faces_and_weights(faces, weights, order):
    @ds.push_your_luck(laps=1)
    def spell(turn: Points, dice, pooled=True):
        fell = dice.pool(3, faces, weights) if pooled else [dice.roll(faces, weights) for _ in range(3)]
        digits = [order.index(face) for face in fell]
        return ds.Bank(int("".join(map(str, digits if pooled else sorted(digits)))))

    pooled, single = (ds.solve(spell.turn(pooled=each)).distributions for each in (True, False))
    assert pooled["outcome"].tolist() == single["outcome"].tolist()
    assert pooled["probability"].tolist() == pytest.approx(single["probability"].tolist())
    assert_three_ways_agree(spell.turn(), "greedy")


@dataclass(frozen=True)
class Card:
    value: object


class Trap(NamedTuple):
    value: int


class Holding(NamedTuple):
    winnings: int = 0
    card: object = None


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (Gem(3), Trap(3)),
        (True, 1),
        (1.0, 1),
        (((Gem(1),),), (((1,),),)),
        (frozenset({0}), frozenset({False})),
        (Card(Card(1)), Card(Card(True))),
        (IntEnum("Suit", "A").A, 1),
    ],
    ids=repr,
)
def test_equal_values_of_different_types_are_different_positions(good, bad):
    @ds.push_your_luck(players=2, laps=1, table_keeps=("card",))
    def cards(turn: Holding, dice):
        if turn.card is None:
            return ds.Bank(0, card=dice.roll([good, bad]))
        return ds.Bank(10) if repr(turn.card) == repr(good) else ds.Bust()

    @ds.push_your_luck(laps=1)
    def draw(turn: Holding, dice):
        if turn.card is None:
            return ds.Again(Holding(0, dice.roll([good, bad])))
        return ds.Bank(10) if repr(turn.card) == repr(good) else ds.Bust()

    assert banked(draw.turn(), "best-ev") == pytest.approx(5)
    assert ds.solve(cards, metrics="points").estimate("points", 2).value == pytest.approx(5)


def test_a_pick_at_the_limit_makes_even_best_play_bank():
    @ds.push_your_luck(players=2, laps=1, limit=10)
    def tempting(turn: Points, dice):
        return ds.Bank(50) if turn.winnings else [Points(10), Points(1)]

    assert banked(tempting.turn(), "best-ev") == 10
    assert ds.solve(tempting, "best-win", metrics="points").estimate("points", 1).value == 10


def test_a_pool_counts_as_one_draw():
    @ds.push_your_luck(laps=1)
    def coins(turn: Points, dice):
        return ds.Bank(dice.pool(300, 2).count(1))

    assert banked(coins.turn(), "greedy") == pytest.approx(150)
    assert len(ds.trace(coins.turn(), seed=1)) == 1


def test_one_long_path_among_short_ones_is_no_reason_to_refuse():
    @ds.push_your_luck(laps=1)
    def streak(turn: Points, dice):
        return ds.Bank(next((length for length in range(40) if dice.roll(2) == 1), 40))

    assert banked(streak.turn(), "greedy") == pytest.approx(1)


def test_a_field_may_be_named_like_a_column_of_the_trace():
    class Odd(NamedTuple):
        winnings: int = 0
        seat: int = 7
        tell: str = "all"

    @ds.push_your_luck(laps=1)
    def odd(turn: Odd, dice):
        return turn._replace(winnings=1)

    first = ds.trace(odd, "threshold:1", seed=1).iloc[0]
    assert (first["seat"], first["turn_seat"], first["turn_tell"]) == (1, 7, "all")
