import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_agree, assert_distributions_agree, run

import dreidel_sim as ds
from dreidel_sim._luck.solvers.exact import GameSolver
from dreidel_sim._luck.table.lineup import Lineup

turn_rules = st.fixed_dictionaries(
    {
        "set_size": st.integers(1, 4),
        "bust_at": st.integers(1, 5),
        "reclaim": st.sampled_from(["empty", "one", "shortfall", "never"]),
        "faces": st.tuples(st.integers(0, 4), st.integers(1, 3), st.integers(1, 3), st.integers(0, 2))
        | st.just("1/1/1/1"),
    }
)
BLIND = ["threshold:0", "threshold:3", "threshold:7/4/1", "share:0.4", "greedy", "best-ev"]


def wary(turn):
    return turn.winnings >= (2 if turn.lead > 0 else 5 - turn.aside)


@settings(max_examples=30)
@given(turn_rules, st.integers(1, 60), st.sampled_from([*BLIND, wary]))
def test_a_turn_solves_to_what_it_simulates(rules, pot, strategy):
    game = ds.DreidelTurn(pot=pot, **rules)
    simulated, exact = ds.simulate(game, strategy, n=50_000, seed=pot), ds.solve(game, strategy)
    assert_agree(simulated, exact)
    assert_distributions_agree(simulated, exact)


@settings(max_examples=25)
@given(turn_rules, st.data())
def test_a_game_solves_to_what_it_simulates(rules, data):
    players, rounds = data.draw(st.sampled_from([(2, 1), (3, 1), (4, 1), (2, 4), (3, 2)]))
    game = ds.Dreidel(
        players=players,
        rounds=rounds,
        ante=data.draw(st.integers(1, 3)),
        stakes=data.draw(st.sampled_from(["ante", "seeded"])),
        starter=data.draw(st.sampled_from(["same", "rotate", "random"])),
        head_start=data.draw(st.lists(st.integers(0, 3), min_size=players, max_size=players)),
        **rules,
    )
    names = [*BLIND, "wavering:4/2", "chaser:2", wary, "best-win"]
    strategies = data.draw(st.lists(st.sampled_from(names), min_size=1, max_size=players))
    simulated = ds.simulate(game, strategies, n=40_000, seed=data.draw(st.integers(0, 999)))
    exact = ds.solve(game, strategies)
    assert_agree(simulated, exact)
    assert_distributions_agree(simulated, exact)


@given(turn_rules, st.integers(1, 80), st.lists(st.integers(0, 30), min_size=1, max_size=3))
def test_no_threshold_beats_best_ev(rules, pot, amounts):
    game = ds.DreidelTurn(pot=pot, **rules)
    threshold, best = (ds.solve(game, each) for each in ("threshold:" + "/".join(map(str, amounts)), "best-ev"))
    assert threshold.estimate("banked").value <= best.estimate("banked").value + 1e-9


@settings(max_examples=12)
@given(turn_rules, st.lists(st.sampled_from([*BLIND, "chaser:3"]), min_size=2, max_size=3), st.data())
def test_no_built_in_beats_best_win_in_its_seat(rules, table, data):
    game, seat = ds.Dreidel(players=len(table), ante=3, **rules), data.draw(st.integers(1, len(table)))

    def share(strategy):
        result = ds.solve(game, [*table[: seat - 1], strategy, *table[seat:]], metrics="win_share")
        return result.estimate("win_share", seat).value

    assert max(map(share, [*BLIND, "chaser:1", "chaser:3"])) <= share("best-win") + 1e-9


def deviating_share(match, seat, rival):
    """What this seat wins by playing as the rival does, while the others keep their best-win plans."""
    seats = list(match.lineup.seats)
    seats[seat] = rival
    return GameSolver(Lineup(match.referee, seats, match.lineup.best)).solve(False).values["win_share", seat + 1]


def test_an_equilibrium_reports_what_deviating_could_gain():
    result = ds.solve(ds.Dreidel(players=3), "best-win")
    gain = json.loads(result.to_json())["deviation_gain"]
    assert 0 <= gain < 1e-3 and "deviated" in result.notes[0]
    match = ds.Dreidel(players=3).bind("best-win")
    for seat, rival in enumerate(ds.Dreidel(players=3).bind(["chaser:3", "best-ev", "share:0.5"]).lineup.seats):
        assert deviating_share(match, seat, rival) <= result.estimate("win_share", seat + 1).value + gain


def test_a_tail_too_long_to_hold_is_stated():
    result = ds.solve(ds.Dreidel(players=2, ante=15, faces="1/0/1/1"), "greedy")
    spins = result.distributions.query("metric == 'spins'")
    assert result.details["spins_tail_mass"] == pytest.approx(1 - spins["probability"].sum())
    assert 0.01 < result.details["spins_tail_mass"] < 1 and "tail" in result.notes[-1]
    # Nearly every turn busts, so the length is nearly exponential.
    assert result.details["spins_tail_mass"] == pytest.approx(
        np.exp(-spins["outcome"].max() / result.estimate("spins").value), rel=0.01
    )


@pytest.mark.parametrize("rules", [{"players": 10}, {"rounds": 100}, {"players": 8, "rounds": 9, "purse": 20}])
def test_past_its_limits_it_offers_a_command_that_works(rules, capsys):
    typed = [word for rule, value in rules.items() for word in ("--rule", f"{rule}={value}")]
    command = run(capsys, "solve", "dreidel", *typed, "--strategy", "chaser:3")[2].splitlines()[-1].split()
    assert command[:2] == ["dreidel-sim", "simulate"]
    status, out, _ = run(capsys, *command[1:], "-n", 10, "--format", "json")
    assert status == 0 and json.loads(out)["rules"].items() >= rules.items()


def test_a_strategy_that_cannot_be_simulated_either_is_named_first():
    with pytest.raises(ds.InputError, match="best-win would need"):
        ds.solve(ds.Dreidel(players=10), "best-win")


def advise(capsys, *words):
    status, out, err = run(capsys, "advise", "dreidel", *words, "--format", "json")
    assert status == 0, err
    return json.loads(out)


def test_advice_for_gelt(capsys):
    start = advise(capsys, "--winnings", 0, "--aside", 0, "--pot", 20)
    assert start["advice"] == "spin" and start["choices"][1]["expected_gelt"] == pytest.approx(5.6768301063)
    assert advise(capsys, "--winnings", 4, "--aside", 2, "--pot", 4)["advice"] == "bank"
    assert advise(capsys, "--winnings", 4, "--pot", 0)["forced"]


def test_advice_for_the_win(capsys):
    start = advise(capsys, "--winnings", 0, "--pot", 10, "--scores", "0/0")
    assert start["choices"][1]["win_share"] == pytest.approx(0.6528307771)
    position = ("--winnings", 4, "--aside", 2, "--pot", 0)
    behind = advise(capsys, *position, "--scores", "0/5")  # banking 4 leaves the rival 2 to take
    assert (behind["advice"], advise(capsys, *position)["advice"]) == ("spin", "bank")
    assert advise(capsys, *position, "--scores", "5/0", "--seat", 2)["choices"] == behind["choices"]


def test_the_stop_card_is_best_ev(capsys):
    card = [entry for entry in advise(capsys)["stop_card"] if entry["pot"] == 10]
    assert [entry["bank_at"] for entry in card] == [10, 8, 3]
