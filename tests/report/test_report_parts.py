"""The report's own arithmetic: traces, searches, budgets and wording."""

import math
from pathlib import Path

import numpy as np
import pytest

import dreidel_sim as ds
from dreidel_sim._core.measure import simulate_match, solve_game
from dreidel_sim._core.measurement import Run
from dreidel_sim._core.statistics import Estimate
from dreidel_sim._core.tension import settled_by_stage
from dreidel_sim._games.hells.bets import patterns
from dreidel_sim._games.traps.stories import story, winners
from dreidel_sim._luck.chapter.amounts import best_amount, by_amount
from dreidel_sim._output.page import Line
from dreidel_sim._report import words
from dreidel_sim._report.bounds import FAIR, Judgement
from dreidel_sim._report.chapter import Checked, ask
from dreidel_sim._report.check import check
from dreidel_sim._report.facts import Fact
from dreidel_sim._report.runs import Runs
from dreidel_sim._report.tension import PIG, PIG_BY_STAGE
from dreidel_sim._studies.cell import Settings


def runs_of(game):
    return Runs(game, [], Settings(None, 1, 2, 6), game.chapter().setup)


def a_fact(estimate):
    return Fact(Run(ds.Traps(), ()), "rate", None, estimate)


def test_the_story_of_the_designers_example():
    rolls = ds.Traps().bind().play(np.random.default_rng(0), "22 20 56 12 63 72 83 43 10 99 32 43 48 3 12 14 48 48")
    told = story(ds.Traps(), list(rolls))
    assert (told.wait, told.refunds) == (5, [True, False])
    assert told.winners == {"survivor": 2, "trap-holder": 2, "lowest-trip": 1}


def test_traced_winners_agree_with_the_solver():
    other = ds.Traps(winner="trap-holder")
    differ = winners(runs_of(ds.Traps())).differ[other].estimate
    assert abs(differ.value - ds.solve(other).estimate("no_winner_rate").value) < 4 * differ.stderr


def test_a_sample_of_thresholds_closes_in_on_the_best():
    turn = ds.DreidelTurn(pot=60)
    gelt = [ds.solve(turn, f"threshold:{amount}").estimate("banked").value for amount in range(1, 61)]
    assert gelt[best_amount(by_amount(runs_of(turn))) - 1] == pytest.approx(max(gelt))


def test_the_figures_for_pig_are_those_of_the_example():
    pig = ds.load(f"{Path(__file__).parents[2] / 'examples/pig.py'}:pig")()
    exact = ds.solve(pig, "wavering:20", metrics=list(PIG))
    assert {name: exact.estimate(name).value for name in PIG} == pytest.approx(PIG, abs=5e-5)
    by_stage = settled_by_stage(pig.bind("wavering:20"), seed=2, threads=1)
    for share, estimate in zip(PIG_BY_STAGE, by_stage.values(), strict=True):
        assert estimate.low - 0.01 <= share <= estimate.high + 0.01


def test_the_default_run_is_ten_million_turns_and_a_long_game_gets_fewer():
    assert runs_of(ds.DreidelTurn()).simulated.trials == 10_000_000
    marathon = ds.Dreidel(players=10, rounds=100)
    assert runs_of(ds.Dreidel()).measure(marathon).trials < 10_000


def test_an_endless_variant_is_left_out_and_the_rest_goes_on():
    def question(runs):
        with runs.attempt("greedy"):
            runs.measure(runs.game.with_rules(players=10, ante=20, faces="1/0/1/1"), "greedy")
        yield "Still here."

    first, remark = ask(question, runs_of(ds.Dreidel())).blocks
    assert first == "Still here." and "Not shown, greedy" in remark.text and "million draws" in remark.text


def test_the_check_notices_a_wrong_answer():
    turn = ds.DreidelTurn()
    simulated = simulate_match(turn.bind("threshold:5"), 100_000, 1, 1)
    for strategy, alarms in (("threshold:5", 0), ("threshold:6", 1)):
        parts = check([Checked(simulated, solve_game(turn, strategy), "")])
        assert sum(isinstance(part, Line) for part in parts) == alarms


def test_the_patterns_of_a_secret():
    assert list(patterns(4, 4, 9)) == [(1, 1, 1, 1), (2, 1, 1), (2, 2), (3, 1), (4,)]
    assert list(patterns(4, 4, 2)) == [(2, 2), (3, 1), (4,)]


@pytest.mark.parametrize(
    ("estimate", "word"),
    [
        (Estimate.exact(0.03), "Yes"),
        (Estimate.exact(0.031), "Slightly unfair"),
        (Estimate(0.2, 0.01, 0.18, 0.22), "Unfair"),
        (Estimate(0.02, 0.01, 0, 0.04), "Too close to call"),
        (Estimate(0.1, 0.01, 0.08, 0.12), "Slightly unfair, or worse"),
    ],
)
def test_a_word_is_given_only_if_the_whole_interval_earns_it(estimate, word):
    assert Judgement(FAIR, a_fact(estimate), "").line().word == word


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate.exact(0.3582), "35.8%"),
        (Estimate.exact(0.99996), "99.996%"),
        (Estimate.exact(0.00002), "0.002%"),
        (Estimate(0.5, 0.001, 0.4979, 0.5021), "50.0% (±0.3)"),
        (Estimate(0.5, 0.0001, 0.4998, 0.5002), "50.0%"),
        (Estimate(1, 0, 0.9999, 1), "100.0% (±0.1)"),
        (Estimate(1, 0, 0.963, 1), "100.0% (96.3 to 100.0)"),
        (Estimate(0.5, math.nan, 0, math.inf), "50.0% (too few trials to bound)"),
    ],
)
def test_rounding_hides_neither_a_rare_thing_nor_the_doubt(estimate, text):
    assert words.percent(a_fact(estimate)) == text
