"""Single questions of the report, on games of every kind. Nothing is drawn, so these are quick."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

import dreidel_sim as ds
from dreidel_sim._output.errors import InputError
from dreidel_sim._output.page import Card, Line
from dreidel_sim._report.bounds import Judgement
from dreidel_sim._report.runs import Runs
from dreidel_sim._studies.cell import Settings

ROOT = Path(__file__).parents[2]
FAIR, TENSION, FEEL = "Is it fair?", "Does it stay tense?", "How does it feel?"
SKILL, STOP = "Does skill matter?", "When should I stop?"


class TwoPlayers(Runs):
    table_sizes = (2,)


def next_game(name):
    return ds.load(f"{ROOT / 'tests/luck/next_games.py'}:{name}")()


def answers(game, *titles, n=20_000):
    """The verdict's lines by topic, and all else that these questions yield."""
    chapter = game.chapter()
    runs = TwoPlayers(game, [], Settings(n, 1, 1), chapter.setup)
    parts = [part for title in titles for part in chapter.questions[title](runs)]
    parts = [part.line() if isinstance(part, Judgement) else part for part in parts]
    return {part.topic: part for part in parts if isinstance(part, Line)}, parts


def percentages(line):
    return [float(each) / 100 for each in re.findall(r"([\d.]+)%", line.text)]


@pytest.mark.parametrize("players", [2, 4])
def test_the_second_draft_is_fair_but_dull(players):
    game = ds.load(ROOT / "examples/second_draft.toml").with_rules(players=players)
    lines, _ = answers(game, FAIR, TENSION, n=100_000)
    assert (lines["Fair"].word, lines["Tension"].word) == ("Yes", "Dull")


def test_hopeless_turns_count_as_being_left_out():
    game = ds.Dreidel(players=2, pot=8, refill="turn", laps=8, head_start="0/14")
    line = answers(game, FEEL)[0]["Left out"]
    exact = ds.solve(
        game, TwoPlayers(game, [], Settings(1, 1, 1), game.chapter().setup).strategies, metrics="hopeless_rate"
    )
    assert line.word == "Often" and percentages(line) == [round(exact.estimate("hopeless_rate").value, 2)]


def test_skill_sets_three_players_side_by_side():
    game = ds.Dreidel(players=2, pot=6, refill="turn", laps=2)
    mindless, ordinary, sharp, even = percentages(answers(game, SKILL)[0]["Skill"])

    def share(strategy):
        first, second = ds.solve(game, [strategy, "best-ev"]), ds.solve(game, ["best-ev", strategy])
        return (first.estimate("win_share", 1).value + second.estimate("win_share", 2).value) / 2

    ratio = ds.solve(game, metrics="mindless_ratio").estimate("mindless_ratio").value
    assert (mindless, ordinary) == pytest.approx((ratio / 2, share("wavering:4/3/2")), abs=0.0005)
    assert even < sharp <= share("best-win") + 0.0005


def test_a_game_in_which_never_banking_does_as_well_as_any_play_has_little_skill():
    lines, _ = answers(next_game("streak_pig"), SKILL, STOP)  # its busts cost points
    assert lines["Skill"].word == "Counts little" and lines["Stop"].text.startswith(
        "In a game's first turn, bank at 16"
    )


def test_the_stop_line_of_a_turn_that_sees_the_table_holds_for_the_opening_that_it_names():
    game = next_game("underdog")
    text = answers(game, STOP)[0]["Stop"].text
    [(amount, shins)] = re.findall(r"at (\d) if shins is (\d)", text)
    card = ds.advise(game).table.query("pot == 6").dropna(subset="bank_at")
    assert text.startswith("In a game's first turn") and "and otherwise roll on" in text
    assert list(zip(card.bank_at, card.shins, strict=True)) == [(int(amount), int(shins))]


class Hand(NamedTuple):
    winnings: int = 0
    seen: tuple = ()


def test_a_game_of_picks_alone_has_no_mindless_player_and_no_stop_card():
    @ds.push_your_luck(players=2, laps=2)
    def bold_or_safe(turn: Hand, dice):
        if turn.seen:
            return ds.Bank(dice.roll([0, 5]))
        return [ds.Bank(2), ds.Again(Hand(0, (1,)))]

    lines, parts = answers(bold_or_safe(), SKILL, STOP)
    assert "mindless" not in lines["Skill"].text and "a sharp one" in lines["Skill"].text
    assert "Stop" not in lines and not any(isinstance(part, Card) for part in parts)


def test_a_turn_too_large_to_explore_gets_what_can_be_simulated(monkeypatch):
    monkeypatch.setattr("dreidel_sim._luck.turn.size.MAX_POSITIONS", 200)

    @ds.push_your_luck(players=2, laps=1, limit=12)
    def remembering_pig(turn: Hand, dice):
        roll = dice.roll(4)
        return ds.Bust() if roll == 1 else Hand(turn.winnings + 1, (*turn.seen, roll))

    game = remembering_pig()
    lines, _ = answers(game, SKILL, STOP, n=500_000)
    assert list(answers(game, FAIR, FEEL, n=200)[0]) == ["Fair", "Left out", "Busts"]
    assert not game.can_be_explored and "sharp" not in lines["Skill"].text
    assert re.match(r"Bank at about [2-5] points", lines["Stop"].text)  # 3 and 4 both earn most
    with pytest.raises(InputError, match="too large to explore"):
        answers(game, TENSION)
