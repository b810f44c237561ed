"""Advice in push-your-luck games: stop cards, positions, and playing for the win."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from support import run

import dreidel_sim as ds
from dreidel_sim._luck.advice.stop_card import stop_card

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG = f"{EXAMPLES / 'pig.py'}:pig"
HOUSE_RULE = f"{EXAMPLES / 'house_rule.py'}:house_rule"
SHORT = {"pot": 4, "refill": "turn", "laps": 2}


class Bag(NamedTuple):
    winnings: int = 0
    seen_faces: tuple[str, ...] = ()


@ds.push_your_luck(players=2, laps=2)
def no_repeats(turn: Bag, dice):
    face = dice.roll(["a", "b", "c"])
    if face in turn.seen_faces:
        return ds.Bust()
    return Bag(turn.winnings + 3, tuple(sorted((*turn.seen_faces, face))))


class Leak(NamedTuple):
    pot: int
    winnings: int = 0


@ds.push_your_luck(players=2, ante=2)
def leaky(turn: Leak, dice):
    """The pot leaks, so a position does not tell what it began with."""
    roll = dice.roll(3)
    if roll == 1 or turn.pot == 0:
        return ds.Bust()
    return Leak(turn.pot - 1, turn.winnings + roll - 2)


def figures(advice, name):
    return {choice["choice"]: choice[name] for choice in advice.details["choices"]}


def pig_values(target):
    """The chance to win by rolling, at [mine, theirs, winnings], by plain value iteration."""
    best, rolling = np.zeros((target, target, target + 6)), np.zeros((target, target, target))
    mine, _, winnings = np.indices(best.shape)
    won = mine + winnings >= target
    for _ in range(300):
        best[won] = 1
        passing = 1 - rolling[:, :, 0].T  # by [mine, theirs]
        rolling = (passing[:, :, None] + sum(best[:, :, roll : roll + target] for roll in range(2, 7))) / 6
        for score in range(target):
            holding = passing[score:].T
            best[score, :, : target - score] = np.maximum(rolling[score, :, : target - score], holding)
    return rolling


def test_pigs_card_is_to_hold_at_twenty():
    assert ds.advise(PIG).details["stop_card"] == [{"bank_at": 20, "banks": "20+"}]
    assert figures(ds.advise(PIG, winnings=19), "expected_points") == pytest.approx({"bank": 19, "roll": 115 / 6})


def test_a_turn_must_begin_with_a_roll():
    advice = ds.advise(PIG, winnings=0).details

    assert (advice["advice"], advice["forced"]) == ("roll", True)


@pytest.mark.parametrize(("mine", "theirs", "winnings"), [(0, 0, 0), (2, 11, 6), (9, 3, 2)])
def test_advice_for_the_win_agrees_with_value_iteration(mine, theirs, winnings):
    rolling = pig_values(12)
    advice = ds.advise(ds.load(PIG)(target=12), winnings=winnings, scores=(theirs, mine), seat=2)
    expected = {"bank": 1 - rolling[theirs, mine + winnings, 0]} if winnings else {}
    expected["roll"] = rolling[mine, theirs, winnings]

    assert figures(advice, "win_share") == pytest.approx(expected, abs=1e-8)
    assert advice.details["advice"] == max(expected, key=expected.get)


@pytest.mark.parametrize("winnings", [3, 11])
def test_winnings_that_reach_the_target_are_banked(winnings):
    advice = ds.advise(ds.load(PIG)(target=12), winnings=winnings, scores="9/11")

    assert (figures(advice, "win_share"), advice.details["forced"]) == ({"bank": 1}, True)


@pytest.mark.parametrize(
    "rules",
    [SHORT, SHORT | {"order": "snake", "players": 3}, {"ante": 2, "rounds": 2, "starter": "loser", "purse": 3}],
)
def test_the_opening_is_worth_what_solve_says(rules):
    game = ds.Dreidel(**{"players": 2} | rules)
    advice = ds.advise(game, "threshold:2", winnings=0, pot=4, scores=[0] * game.players)
    solved = ds.solve(game, ["best-win", "threshold:2"]).estimate("win_share", 1).value

    assert figures(advice, "win_share")["spin"] == pytest.approx(solved, abs=1e-9)


@pytest.mark.parametrize(
    ("rules", "last_turn", "earlier"),
    [
        (SHORT, {"seat": 2, "lap": 2}, {"seat": 2, "lap": 1}),
        (SHORT | {"order": "snake"}, {"seat": 1, "lap": 2}, {"seat": 2, "lap": 2}),
        (SHORT | {"order": "leader-first"}, {"lap": 2, "waiting": "none"}, {"lap": 2, "waiting": [2]}),
        (SHORT | {"rounds": 2, "starter": "rotate"}, {"round": 2, "lap": 2}, {"round": 1, "lap": 2, "seat": 2}),
        (
            SHORT | {"rounds": 2, "starter": "random"},
            {"round": 2, "lap": 2, "opener": 2},
            {"round": 2, "lap": 2, "opener": 1},
        ),
    ],
)
def test_banking_the_lead_wins_only_on_the_last_turn(rules, last_turn, earlier):
    def banking(when):
        return figures(ds.advise(ds.Dreidel(**rules), winnings=1, pot=3, scores="1/1", **when), "win_share")["bank"]

    assert banking(last_turn) == 1
    assert 0 < banking(earlier) < 1


def test_a_designers_dreidel_gets_the_built_in_advice():
    position = {"winnings": 4, "aside": 2, "pot": 3, "scores": "0/3"}
    own, built_in = ds.advise(ds.load(HOUSE_RULE)(mercy=False), **position), ds.advise("dreidel", **position)

    for name in ("expected_gelt", "win_share"):
        assert figures(own, name) == pytest.approx(figures(built_in, name), abs=1e-9)


def test_the_card_has_every_pot_that_a_turn_can_begin_with():
    def pots(game):
        return sorted(set(ds.advise(game).table["pot"]))

    assert pots(ds.Dreidel(players=6)) == list(range(1, 31))
    assert pots(ds.Dreidel(**SHORT)) == [4]
    assert pots(ds.load(HOUSE_RULE)(players=2)) == list(range(1, 11))


def test_the_card_to_print_needs_no_key():
    text = stop_card(ds.Dreidel(pot=7, refill="turn", laps=1)).printable().text()

    assert "Dreidel-to-Go" in text
    assert text.splitlines()[-1].split() == "7 7 or more 6 or more 3 or more".split()  # noqa: SIM905


def test_a_face_that_never_comes_up_leaves_no_position_out():
    advice = ds.advise(ds.Dreidel(faces="0/1/0/0"), winnings=3, aside=1, pot=2)

    assert figures(advice, "expected_gelt") == pytest.approx({"bank": 3, "spin": 6})


def test_any_field_of_the_turn_is_a_flag(capsys):
    words = ("advise", f"{__file__}:no_repeats", "--winnings", 6, "--format", "json")
    advice = json.loads(run(capsys, *words, "--seen-faces", "a,c")[1])

    assert advice["choices"] == ds.advise(no_repeats, winnings=6, seen_faces=("a", "c")).details["choices"]
    assert (advice["advice"], advice["choices"][1]["expected_points"]) == ("bank", pytest.approx(3))
    assert {"seen_faces": "a/c", "bank_at": 6, "banks": "6+"} in ds.advise(no_repeats).details["stop_card"]


def test_a_pot_that_does_not_follow_from_the_rest_is_asked_for():
    position = {"winnings": 1, "pot": 1, "scores": "0/0"}

    assert "pot_left" in ds.advise(leaky).table
    with pytest.raises(ds.InputError, match="start_pot="):
        ds.advise(leaky, **position)
    assert ds.advise(leaky, start_pot=2, **position).details["goal"] == "win_share"


@pytest.mark.parametrize(
    ("game", "words", "message"),
    [
        (PIG, "--winnings 1", "cannot arise"),
        (PIG, "--winnings 100", "banked without asking"),
        (PIG, "--winings 3", "Did you mean 'winnings'"),
        (PIG, "--pot 3", "Choose from: winnings"),
        (PIG, "--winnings 3 --scores 100/0", "game is over"),
        (PIG, "--winnings 3 --lap 2", "needs --scores"),
        (PIG, "--scores 3/0", "needs --winnings"),
        (f"{PIG}.turn", "--winnings 3 --scores 0/0", "need rivals"),
        ("dreidel", "--winnings 3 --pot 1 --scores 0/0 --rule players=3", "each of the 3 players"),
        ("dreidel", "--winnings 3 --pot 1 --scores 0/0 --round 2", "from 1 to 1"),
        ("dreidel", "--winnings 3 --pot 1 --scores 0/0 --lap 2 --rule order=leader-first", "--waiting"),
    ],
)
def test_a_position_that_makes_no_sense_is_refused(game, words, message, capsys):
    status, _, errors = run(capsys, "advise", game, *words.split())

    assert status == 2
    assert message in errors


NEXT = Path(__file__).parents[1] / "luck" / "next_games.py"


def test_the_picks_of_a_roll_are_listed_best_first(capsys):
    words = "advise", f"{NEXT}:farkle", "--rule", "limit=600", "--rule", "to_open=0", "--format", "json"
    advice = json.loads(run(capsys, *words, "--draws", "1 1 5 2 3 4")[1])
    game = ds.load(f"{NEXT}:farkle")(limit=600, to_open=0)

    picks = [(each["winnings_after"], each["dice_left_after"]) for each in advice["choices"]]
    assert sorted(picks) == [(100, 5), (200, 4), (250, 3)]
    alone = [
        ds.advise(game, winnings=winnings, dice_left=left).table["expected_points"].max() for winnings, left in picks
    ]
    assert [each["expected_points"] for each in advice["choices"]] == pytest.approx(alone)
    assert alone == sorted(alone, reverse=True) and advice["pick"] == advice["choices"][0]["pick"]
    assert ds.advise(game, winnings=250, dice_left=3, draws=(2, 3, 4)).details["advice"] == "bust"
    assert 'draws="' in ds.advise(game).details["notes"][-2]
    for draws, message in (("1 1 5", "needs more dice"), ("1 1 5 2 3 4 6", "1 more than"), ("1 1 5 2 3 7", "'7'")):
        with pytest.raises(ds.InputError, match=message):
            ds.advise(game, draws=draws)


def test_a_token_is_spent_for_the_turn_but_may_be_saved_for_the_win():
    game, position = ds.load(f"{NEXT}:shield_pig")(target=15), {"winnings": 2, "draws": "1"}
    for_the_turn = ds.advise(game, **position).details
    for_the_win = ds.advise(game, scores=(0, 0), **position).details
    spent = ds.advise(game, winnings=2, shield="false", scores=(0, 0))
    rival_to_play = ds.advise(game, winnings=0, scores=(0, 0), seat=2)

    assert [each["pick"] for each in for_the_turn["choices"]] == [2, 1]
    assert {each["pick"]: each["win_share"] for each in for_the_win["choices"]} == pytest.approx(
        {1: 1 - figures(rival_to_play, "win_share")["roll"], 2: max(figures(spent, "win_share").values())}
    )
    assert figures(rival_to_play, "win_share")["roll"] == pytest.approx(0.7714239464)
    assert figures(ds.advise(game, winnings=0, scores=(0, 0), rivals_shield=False), "win_share")["roll"] > 0.78


def test_advice_takes_what_the_turn_sees_and_began_with(capsys):
    two_dice, streak = ds.load(f"{NEXT}:two_dice_pig"), ds.load(f"{NEXT}:streak_pig")

    def rolling(game, **position):
        return figures(ds.advise(game, **position), "expected_points")["roll"]

    assert rolling(two_dice, winnings=40, score=36) == pytest.approx((40 + 8) * 25 / 36 - 1)
    assert rolling(two_dice(target=24), winnings=8, scores=(5, 0)) == rolling(two_dice(target=24), winnings=8, score=5)
    assert rolling(streak, winnings=15) - rolling(streak, winnings=15, start_busts=1) == pytest.approx(5 / 6)
    assert "score=60" in str(ds.advise(two_dice, score=60))
    assert ds.advise(two_dice, score=60).table["bank_at"][0] < ds.advise(two_dice).table["bank_at"][0]
    assert run(capsys, "advise", f"{NEXT}:streak_pig", "--winnings", 8, "--scores", "-5/3", "--lap", 3)[0] == 0


class Running(NamedTuple):
    score: int
    winnings: int = 0


def test_a_turn_that_changes_its_own_score_has_advice():
    @ds.push_your_luck(players=2, target=12)
    def avoid_seven(turn: Running, dice):
        roll = dice.roll(4)
        return ds.Bust() if roll == 1 or turn.score + roll == 7 else Running(turn.score + roll, turn.winnings + roll)

    assert ds.advise(avoid_seven, winnings=4, scores=(2, 3)).details["score"] == 6
    assert ds.advise(avoid_seven, winnings=4, score=4, start_score=0).details["advice"] == "bank"
    with pytest.raises(ds.InputError, match="start_score="):
        ds.advise(avoid_seven, winnings=4, score=4)


def test_a_face_that_has_run_out_cannot_be_typed():
    @ds.push_your_luck(players=2, laps=1)
    def no_twos(turn: Running, dice):
        return ds.Bank(dice.roll([1, 2, 3, 3], [1, 0, 0, 1]))

    assert ds.advise(no_twos, draws="3").details["choices"][0]["expected_points"] == 3
    with pytest.raises(ds.InputError, match="2 has no chance of coming up"):
        ds.advise(no_twos, draws="2")


def test_a_last_turn_must_pass_the_leader():
    advice = ds.advise(ds.load(PIG)(target=12, last_turn=True), winnings=5, scores=(9, 14))

    assert figures(advice, "win_share") == pytest.approx({"bank": 0.5, "roll": 5 / 6})


def test_the_card_names_the_target_and_the_table():
    assert "the target of 100" in str(ds.advise(PIG))
    assert "2 players" in stop_card(ds.load(PIG)).printable().text()


def test_a_pot_that_after_turn_feeds_has_advice_and_a_line():
    def bust_feeds_pot(table, result):
        return table._replace(pot=min(12, table.pot + 3)) if result.bust else table

    @ds.push_your_luck(players=2, ante=2, laps=3, after_turn=bust_feeds_pot)
    def growing(turn: Leak, dice):
        if dice.roll(3) == 1:
            return ds.Bust()
        return Leak(turn.pot - 1, turn.winnings + 1) if turn.pot > 1 else ds.Bank(turn.winnings + 1)

    assert figures(ds.advise(growing, winnings=1, pot=6), "expected_points") == pytest.approx(
        {"bank": 1, "roll": 4 / 3}
    )
    assert ds.advise(growing).table["pot"].tolist() == list(range(2, 13))
