import itertools
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_agree

import dreidel_sim as ds
from dreidel_sim._games.dreidel import rules
from dreidel_sim._games.dreidel.faces import read_faces
from dreidel_sim._games.dreidel.rules import EMPTY, GIMEL, HEY, NEVER, NUN, ONE, SHIN, SHORTFALL


def piles_after(winnings, aside, pot, face, reclaim):
    turn, _ = rules.spin(rules.Turn(pot, winnings, aside), face, 3, 3, reclaim)
    return turn.winnings, turn.aside, turn.pot


@pytest.mark.parametrize(
    ("before", "face", "reclaim", "after"),
    [
        ((3, 1, 9), NUN, EMPTY, (3, 1, 9)),
        ((3, 1, 9), HEY, EMPTY, (4, 1, 8)),
        ((3, 1, 9), GIMEL, EMPTY, (6, 1, 6)),
        ((0, 1, 9), GIMEL, EMPTY, (1, 1, 8)),
        ((3, 1, 9), SHIN, EMPTY, (2, 2, 9)),
        ((0, 1, 9), SHIN, EMPTY, (0, 2, 8)),
        ((0, 1, 0), SHIN, EMPTY, (0, 1, 0)),
        ((3, 2, 1), GIMEL, EMPTY, (4, 2, 0)),
        ((3, 2, 1), GIMEL, SHORTFALL, (6, 0, 0)),
        ((3, 2, 0), GIMEL, EMPTY, (5, 0, 0)),
        ((3, 2, 0), GIMEL, ONE, (4, 1, 0)),
        ((3, 2, 1), GIMEL, ONE, (4, 2, 0)),
        ((3, 2, 0), GIMEL, NEVER, (3, 2, 0)),
    ],
)
def test_a_spin(before, face, reclaim, after):
    assert piles_after(*before, face, reclaim) == after


@pytest.mark.parametrize(
    ("turn", "face", "reclaim", "verdict"),
    [
        (rules.Turn(9, 3, 2, spun=0), SHIN, EMPTY, rules.BUSTS),
        (rules.Turn(9, 3, 2, spun=1), HEY, EMPTY, rules.SPINS_AGAIN),
        (rules.Turn(9, 3, 2, spun=2), HEY, EMPTY, rules.MAY_BANK),
        (rules.Turn(1, 3, 0, spun=1), HEY, EMPTY, rules.SPINS_AGAIN),
        (rules.Turn(1, 3, 0, spun=2), HEY, EMPTY, rules.BANKS),
        (rules.Turn(1, 3, 1, spun=2), HEY, EMPTY, rules.MAY_BANK),
        (rules.Turn(1, 3, 1, spun=2), HEY, NEVER, rules.BANKS),
    ],
)
def test_what_follows_a_spin(turn, face, reclaim, verdict):
    assert rules.spin(turn, face, 3, 3, reclaim)[1] == verdict


@given(st.integers(0, 40), st.integers(0, 5), st.integers(0, 40), st.integers(0, 3), st.integers(0, 3))
def test_a_spin_conserves_gelt(winnings, aside, pot, face, reclaim):
    after = piles_after(winnings, aside, pot, face, reclaim)
    assert sum(after) == winnings + aside + pot
    assert min(after) >= 0


@settings(max_examples=25)
@given(st.integers(2, 6), st.integers(1, 6), st.integers(1, 4), st.sampled_from([None, 6, 9]), st.integers(0, 99))
def test_a_game_conserves_gelt(players, ante, rounds, purse, seed):
    result = ds.simulate(ds.Dreidel(players=players, ante=ante, rounds=rounds, purse=purse), n=300, seed=seed)
    totals = result.metrics.groupby("metric")["value"].sum()
    assert totals["net"] == pytest.approx(0, abs=1e-9)
    assert totals["win_share"] == pytest.approx(1)


def test_a_last_player_left_wins_at_once_and_pays_nothing():
    game = ds.Dreidel(players=2, ante=1, purse=1, rounds=5, head_start="0/9")
    last = list(game.bind().play(np.random.default_rng(1), "HHN"))[-1]
    assert (last.over, last.playing, last.winners) == (True, (True, False), (1,))
    sure = ds.solve(game.with_rules(faces="0/0/1/0"))
    assert [sure.estimate("net", seat).value for seat in (1, 2)] == [1, -1]


def test_faces_in_any_spelling():
    assert read_faces("GHN s, Gímmel/נ-pey halb") == [GIMEL, HEY, NUN, SHIN, GIMEL, NUN, SHIN, HEY]
    with pytest.raises(ds.InputError, match="'gxn' is not a face"):
        read_faces("GXN")


def test_a_share_is_an_exact_decimal():
    game = ds.DreidelTurn(pot=100)  # in floats, 0.07 × 100 is above 7
    assert game.bind("share:0.07").fingerprint == game.bind("threshold:7").fingerprint
    assert game.bind("share:0.07").fingerprint != game.bind("threshold:8").fingerprint


def test_a_function_gives_the_same_games_as_the_built_in_that_it_copies():
    def chaser(turn):
        return turn.winnings >= 4 and turn.lead + turn.winnings > 0

    game = ds.Dreidel(players=3, rounds=3, purse=8, head_start="0/2/7")
    own, built_in = (ds.trace(game, each, n=30, seed=1) for each in (chaser, "chaser:4"))
    assert own.equals(built_in)
    assert_agree(ds.simulate(game, chaser, n=20_000, seed=1), ds.solve(game, "chaser:4"))


def test_a_function_sees_what_is_left_in_the_pot():
    seen = set()
    ds.simulate(ds.DreidelTurn(pot=9), lambda t: seen.add((t.winnings + t.aside + t.pot, t.lead)) or True, n=1)
    assert seen == {(9, 0)}


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (lambda turn: random.random() < 0.5, "two ways"),
        (lambda turn: turn.lead > 3 and random.random() < 0.5, "two ways"),
        (lambda turn, calls=itertools.count(): next(calls) % 2 == 0, "two ways"),  # noqa: B008
        (lambda turn: "bank", "returned 'bank'"),
        (lambda turn: None, "returned None"),
        (lambda turn: turn.winnings, "returned 2"),
        (lambda turn: 1 / turn.pot > 0.2, r"ZeroDivisionError(.|\n)*1 / turn.pot"),
        (lambda: True, "TypeError"),
    ],
)
def test_bad_functions_are_refused(strategy, message):
    with pytest.raises(ds.InputError, match=message):
        ds.simulate(ds.Dreidel(head_start="4/0/0/0"), strategy, n=10)  # a function is asked only at leads that arise


def test_too_many_questions_name_the_options_to_lower(monkeypatch):
    monkeypatch.setattr("dreidel_sim._luck.players.asking.MAX_ANSWERS", 20_000)
    with pytest.raises(ds.InputError, match=r"reads lead.*Lower rounds"):
        ds.simulate(ds.Dreidel(rounds=100, ante=20), lambda turn: turn.lead > 0, n=10)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (ds.Dreidel(players=10, faces="1/0/1/1"), "1,000,000 spins"),
        (ds.DreidelTurn(pot=500, faces="1e5/0/1/0"), "1,000,000 spins"),
        (ds.DreidelTurn(faces="1e9/1/1/1"), "less than once in a million spins"),
    ],
)
def test_an_endless_game_stops_the_run(game, message):
    with pytest.raises(ds.InputError, match=message):
        ds.simulate(game, "greedy", n=3, seed=1)
