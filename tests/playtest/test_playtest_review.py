"""The review of a game, held against chances that can be worked out by hand."""

from typing import NamedTuple

import numpy as np
import pytest

import dreidel_sim as ds
from dreidel_sim._luck import chances as model_chances
from dreidel_sim._luck.log import chances

pytestmark = pytest.mark.usefixtures("few_evenings")
FLIPPED = "game,player,flips,banked,bot / "


class Points(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=2, laps=1, limit=4, words=("points", "flips"))
def coins(turn: Points, dice):
    """Each head is a point, and a tail busts."""
    return Points(turn.winnings + 1) if dice.roll(["Heads", "Tails"]) == "Heads" else ds.Bust()


def test_banking_too_little_on_the_last_turn(check):
    found = check(coins, FLIPPED + "1,Ann,HH,2 / 1,Ben,H,1")
    ben = found.chances.query("player == 'Ben'")
    # Against 2, Ben ties with two heads, or risks a third: 1/8 either way. After one head that is 1/4.
    assert list(ben.chance)[1:] == pytest.approx([1 / 8, 0]) and list(ben.low) == list(ben.high)
    review = found.review.set_index("player")
    assert list(review.score) == [2, 1]
    assert review.choice.Ben == pytest.approx(-1 / 4) and review.others_choice.Ann == pytest.approx(1 / 4)
    parts = review.start + review.luck + review.choice + review.others_choice
    assert list(parts) == pytest.approx([1, 0])
    assert not found.results.dead_ending[0]


def test_a_choice_is_judged_by_how_the_others_play(check):
    # Ben banks at 1. So Ann's 1 wins 3/4, and a second flip 1/2 × 1 + 1/2 × 1/4.
    found = check(coins, FLIPPED + "1,Ann,HH,2 / 1,Ben,T,bust", "threshold:1")
    assert list(found.review.choice) == pytest.approx([-1 / 8, 0])


def test_the_costliest_choice_is_a_persons_and_is_put_in_words(check):
    log = FLIPPED + "1,Ann,HH,2,greedy / 1,Ben,H,1,"
    words = "which Ben began 2 behind. Ben chose to bank 1 point, for a chance of 0%. To flip on would have given 25%."
    assert words in str(check(coins, log))
    assert "No person's choice cost enough" in str(check(coins, FLIPPED + "1,Ann,HH,2,greedy / 1,Ben,T,bust,"))


def test_a_game_that_was_over_before_its_last_turn(check):
    found = check(coins, "player,banked,fun / Ann,4,5 / Ben,bust,1")
    (game,) = found.results.itertuples()
    assert (game.dead_ending, game.settled_turns, game.fun) == (True, 1, 3)
    assert found.review.luck.isna().all() and "Luck cannot be told from choice" in str(found)


def test_the_chances_follow_the_strategies_that_are_given(check):
    lineup = ["threshold:2", "greedy"]
    found = check(coins, FLIPPED + "1,Ann,HH,2 / 1,Ben,T,bust", lineup)
    assert found.chances.chance[0] == pytest.approx(ds.solve(coins, lineup).estimate("win_share", 1).value)


def test_simulated_chances_agree_with_exact_ones(logs, monkeypatch):
    exact = ds.playtest("dreidel", logs / "timed.csv")
    monkeypatch.setattr(model_chances, "_CHEAP", -1)
    monkeypatch.setattr(chances, "EFFORT", 2_000_000)
    simulated = ds.playtest("dreidel", logs / "timed.csv")
    margins = simulated.chances.high - simulated.chances.chance
    assert margins.max() > 0 == (exact.chances.high - exact.chances.low).max()
    assert (abs(simulated.chances.chance - exact.chances.chance) <= 2 * margins + 0.002).all()
    assert np.allclose(simulated.review.luck, exact.review.luck, atol=0.03)


def test_luck_evens_out_and_bad_choices_do_not(check, played):
    game = ds.Dreidel(players=2, ante=4)
    review = check(game, played(game, ["threshold:1", "best-ev"], n=40).to_csv()).review.groupby("seat")
    assert (abs(review.luck.mean()) < 3 * review.luck.sem()).all()
    assert review.choice.mean()[1] < 2 * review.choice.mean()[2] <= 0


def test_each_game_has_its_chart_on_the_page(logs, tmp_path):
    written = {path.name for path in ds.playtest("dreidel", logs / "timed.csv").save(tmp_path)}
    assert written >= {"game_1.png", "review.csv", "chances.csv", "opinions.csv"}
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "Game 1: each player" in page and "long wait" in page
