"""The verdict's lines agree with one another, and with the game that they speak of."""

from typing import NamedTuple

import dreidel_sim as ds
from dreidel_sim._luck.chapter.skill import _measure as measure_skill
from dreidel_sim._report.chapter import ask
from dreidel_sim._report.runs import Runs
from dreidel_sim._studies.candidates import combinations_of, with_fix
from dreidel_sim._studies.cell import Settings


class Charmed(NamedTuple):
    winnings: int = 0
    charm: bool = True


@ds.push_your_luck(players=2, target=80, player_keeps=("charm",))
def charmed(turn: Charmed, dice):
    roll = dice.roll(5)
    if roll > 1:
        return turn._replace(winnings=turn.winnings + roll)
    return [ds.Bust(), ds.Bank(turn.winnings, charm=False)] if turn.charm and turn.winnings else ds.Bust()


class OwnTable(Runs):
    table_sizes = property(lambda runs: [runs.game.seats])


def runs_of(game, n=None):
    return OwnTable(game, [], Settings(n, 1, 1), game.chapter().setup)


def line(game, title):
    (found,) = ask(game.chapter().questions[title], runs_of(game, n=200_000)).lines
    return found.text


def test_ordinary_players_do_not_play_every_turn_as_if_they_had_their_token():
    """With it, a first turn is best played to the target. Without it, the best amount is 14."""
    amount = int(runs_of(charmed).strategies[0].label.removeprefix("wavering:"))
    assert 12 <= amount <= 25


def test_the_sharp_player_learns_for_longer_where_a_quick_lesson_gains_nothing():
    game = ds.Dreidel(players=3, rounds=4, purse=12, ante=4, starter="rotate")
    assert measure_skill(runs_of(game)).sharp.low > 0.36


def test_skill_says_when_the_stop_card_loses_to_never_banking():
    race = ds.Dreidel(players=5, pot=15, refill="turn", target=30)
    assert "does not win the most games" in line(race, "Does skill matter?")
    assert "does not win the most games" not in line(ds.Dreidel(players=2), "Does skill matter?")


def test_skill_says_when_ordinary_players_do_worse_than_mindless_ones():
    race = ds.Dreidel(players=3, pot=24, refill="turn", order="snake", target=35)
    assert "would win more by not thinking" in line(race, "Does skill matter?")
    assert "would win more by not thinking" not in line(charmed, "Does skill matter?")


def test_other_pots_are_named_only_where_the_card_has_them():
    assert "other pots" in line(ds.Dreidel(players=2), "When should I stop?")
    assert "other pots" not in line(ds.Dreidel(players=2, refill="turn", laps=3), "When should I stop?")


def test_fairness_tells_of_games_that_nobody_wins():
    assert "Nobody wins" in line(ds.Traps(die=10, markers=1, winner="trap-holder"), "Is it fair?")
    assert "Nobody wins" not in line(ds.Traps(die=10), "Is it fair?")


def test_a_race_keeps_no_rule_of_rounds_that_it_would_never_play():
    game = ds.Dreidel(rounds=4, purse=12, starter="rotate")
    races = [with_fix(game, change) for fix in game.fixes() if "target" in fix for change in combinations_of(fix)]
    assert {(race.rounds, race.starter, race.purse) for race in races} == {(1, "same", None)}
