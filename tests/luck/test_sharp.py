"""`sharp`. A small game is simply solved for it, so most of these make it learn. The benchmark has the large ones."""

from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from luck.random_games import lineups, random_tables
from support import assert_agree

import dreidel_sim as ds
from dreidel_sim._api.games import find_game
from dreidel_sim._luck.sharp import learning, seating

HERE = Path(__file__).parent
LAPS = ds.Dreidel(players=3, pot=8, refill="turn", laps=3, order="leader-first")
load = cache(lambda name: find_game(f"next_games.py:{name}", HERE))


@pytest.fixture
def learns(monkeypatch):
    """sharp learns even a small game, and with a third of its usual turns."""
    monkeypatch.setattr(seating, "_solved", lambda lineup: None)
    monkeypatch.setattr(seating, "FULL", learning.FULL._replace(rounds=3, turns=4e5, examples=30_000))


def among_best_ev(game, strategy, seat):
    return [strategy if each == seat else "best-ev" for each in range(1, game.seats + 1)]


def share(game, strategy, seat):
    result = ds.solve(game, among_best_ev(game, strategy, seat), metrics="win_share")
    return result.estimate("win_share", seat).value


def test_a_small_game_is_played_as_well_as_best_win_plays_it():
    assert sum(share(LAPS, "sharp", seat) for seat in (1, 2, 3)) / 3 == pytest.approx(0.3713, abs=5e-5)


def test_it_learns_most_of_the_gain_of_three_laps(learns):
    game = LAPS.with_rules(ante=4)  # which changes no play, but is a game that no other test has prepared
    assert 0.362 <= sum(share(game, "sharp", seat) for seat in (1, 2, 3)) / 3 < 0.3712


@pytest.mark.parametrize(
    ("game", "rules"),
    [("dreidel", {"players": 2, "rounds": 3, "starter": "random"}), ("shield_pig", {"target": 40})],
    ids=["a draining pot", "a race with a token"],
)
def test_it_learns_most_of_the_gain_of_best_win(learns, game, rules):
    game = (ds.Dreidel() if game == "dreidel" else load(game)).with_rules(**rules)
    sharp, best = ((share(game, each, 1) + share(game, each, 2)) / 2 for each in ("sharp", "best-win"))
    assert 0.75 < (sharp - 0.5) / (best - 0.5) < 1 - 1e-6


def test_it_saves_a_token_that_best_ev_spends():
    def spends_it_on_two_points(strategy):
        """Whether it would, in the first turn of the game."""
        game = load("shield_pig").with_rules(target=60)
        return not ds.trace(game, strategy, n=300, seed=1).query("turn == 1 and winnings == 2 and not shield").empty

    assert spends_it_on_two_points("best-ev") and not spends_it_on_two_points("sharp:quick")


def test_a_quick_one_gains_at_a_table_that_best_win_cannot_solve():
    game = ds.Dreidel(players=4, pot=12, refill="turn", laps=4, order="leader-first")
    results = [
        ds.simulate(game, among_best_ev(game, "sharp:quick", seat), n=100_000, seed=seat) for seat in range(1, 5)
    ]
    assert sum(result.estimate("win_share", seat).value for seat, result in enumerate(results, 1)) / 4 > 0.266
    assert "strong, but not proven best" in str(results[0])


def test_the_same_rules_give_the_same_player_and_it_is_then_fixed():
    """The ante changes no play, but makes a second game, which remembers nothing of the first."""
    games = [load("leftovers").with_rules(pot=9, ante=ante, stakes="seeded") for ante in (1, 2)]
    assert games[0].referee is not games[1].referee
    simulated = ds.simulate(games[0], "sharp:quick", n=50_000, seed=3, threads=2)
    exact = [ds.solve(game, "sharp:quick") for game in games]
    assert exact[0].metrics.equals(exact[1].metrics)
    assert_agree(simulated, exact[0])


@settings(max_examples=6)
@given(st.data())
def test_it_learns_any_game_beside_any_rivals(data):
    game = data.draw(random_tables())
    strategies = data.draw(lineups(game, ["sharp", "sharp", "wavering:3", "chaser:2"]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(seating, "_solved", lambda lineup: None)
        patch.setattr(seating, "FULL", learning.QUICK._replace(turns=20_000))
        assert_agree(ds.simulate(game, strategies, n=20_000, seed=1), ds.solve(game, strategies))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ds.solve(LAPS, ["sharp", "best-win"]), "sharp cannot sit beside best-win"),
        (lambda: ds.simulate(LAPS, ["best-win", "sharp:quick"]), "sharp cannot sit beside best-win"),
        (lambda: ds.solve("dreidel-turn", "sharp"), "sharp needs rivals"),
        (lambda: ds.solve(LAPS, "sharp:fast"), "no sharp:fast"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ds.InputError, match=message):
        call()
