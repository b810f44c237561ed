"""Users' functions, refusals, replay and advice, as users meet them."""

import json
import random
from itertools import count

import numpy as np
import pytest
from support import cli, run

import dreidel_sim as ds

SMALL = ds.Hells(length=3, layers=4)


def lowest(view):
    return view.candidates[0]


def any_candidate(view):
    return view.rng.choice(view.candidates)


def test_a_function_runs_compiled_like_the_built_in(capsys):
    own, built_in = (ds.simulate(SMALL, each, n=20_000, seed=1) for each in (lowest, "first-consistent"))
    assert own.metrics.equals(built_in.metrics)
    assert capsys.readouterr().err == ""


def test_a_function_that_never_learns_still_ends():
    result = ds.solve(SMALL.with_rules(guess_limit=100), lambda view: [1, 1, 1])
    assert result.estimate("win_rate").value == 1 / 64


def test_a_function_may_change_its_lists():
    assert ds.solve(SMALL, lambda view: view.candidates.pop(0)).metrics.equals(ds.solve(SMALL, lowest).metrics)


def test_a_function_that_draws_runs_in_python_and_says_so(capsys):
    own = ds.simulate(SMALL, any_candidate, n=3000, seed=1)
    assert "plain Python" in capsys.readouterr().err
    assert own.to_json() == ds.simulate(SMALL, any_candidate, n=3000, seed=1, threads=1).to_json()
    built_in = ds.simulate(SMALL, n=500_000, seed=1).estimate("guesses")
    assert abs(own.estimate("guesses").value - built_in.value) <= 4 * own.estimate("guesses").stderr
    assert SMALL.bind(any_candidate).fingerprint is None


def test_drawing_late_in_the_game_is_noticed():
    def late(view):
        return any_candidate(view) if len(view.history) == 3 else lowest(view)

    assert not SMALL.bind(late).compiled


@pytest.mark.parametrize("guesser", ["random-consistent", "forgetful:2", "random", any_candidate])
def test_solve_refuses_chance_and_offers_minimax(guesser):
    with pytest.raises(ds.InputError, match=r'ds.solve.*strategies=\["minimax", "pattern:AAB"\]'):
        ds.solve(SMALL, [guesser, "pattern:AAB"])


def test_a_function_that_answers_two_ways_is_refused():
    own, calls = random.Random(1), count()
    for fickle in (
        lambda view: own.choice(view.candidates),
        lambda view: view.candidates[next(calls) % len(view.candidates)],
    ):
        with pytest.raises(ds.InputError, match="two ways"):
            ds.simulate(SMALL, fickle, n=10)


@pytest.mark.parametrize(
    "nonsense", [None, "123", 123, (1, 2), (0, 1, 2), (1, 2, 5), (1.0, 2, 3), (True, 2, 3), np.ones((3, 3), int)]
)
def test_nonsense_is_refused_with_its_position(nonsense):
    with pytest.raises(ds.InputError, match=r"(?s)returned .*\(after 111=\d,\d\), which is not a code"):
        ds.simulate(SMALL, lambda view: nonsense if view.history else (1, 1, 1), n=10)


def test_a_file_that_raises_shows_its_line(tmp_path):
    (tmp_path / "mine.py").write_text("def second(view):\n    return view.candidates[1]\n")
    done = cli("simulate", "hells", "--strategy", "mine.py:second", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "IndexError" in done.stderr
    assert "mine.py, line 2: return view.candidates[1]" in done.stderr


@pytest.mark.parametrize(
    ("rules", "strategies", "cause"),
    [
        ({}, ["minmax"], "Did you mean 'minimax'"),
        ({}, ["forgetful"], "forgetful:2"),
        ({}, ["forgetful:0"], "whole number from 1"),
        ({}, ["random:3"], "takes no value"),
        ({}, ["search:1234"], "takes no value"),
        ({}, ["minimax:"], "needs a value"),
        ({"repeats": False}, ["minimax:1123"], "repeats a layer"),
        ({"length": 5}, ["search"], "up to 6,561 codes"),
        ({}, ["random", "pattern:AAB"], "a letter for each place"),
        ({"layers": 3}, ["random", "pattern:ABCD"], "No code fits"),
        ({"repeats": False}, ["random", "pattern:AABC"], "No code fits"),
        ({}, ["random", "secret:12345"], "5 places"),
        ({"length": 3}, ["minimax:"], "as in minimax:999"),
        ({"layers": 2}, ["random", "pattern:AB"], "as in pattern:AAAB"),
    ],
)
def test_bad_strategies_are_refused(rules, strategies, cause):
    with pytest.raises(ds.InputError, match=cause):
        ds.simulate(ds.Hells(**rules), strategies, n=10)


def test_every_built_in_strategy_has_its_own_wording():
    strategies = [each(each.example or None) for role in SMALL.roles() for each in role.catalogue]
    assert len({strategy.wording for strategy in strategies}) == 12
    assert not any(strategy.label in strategy.wording for strategy in strategies)


def replayed(capsys, *words):
    status, out, _ = run(capsys, "replay", "hells", "--format", "json", *words)
    assert status == 0
    game = json.loads(out)
    return game["finished"], [(move["guess"], move["answer"]) for move in game["moves"]]


def test_replay(capsys):
    typed = "1234 1122, Avernus dis Minauros Phlegethos"
    assert replayed(capsys, "--draws", typed) == (True, [("1122", "1,1"), ("1234", "4,0")])
    assert replayed(capsys, "--draws", "1234 1122") == (False, [("1122", "1,1")])
    assert replayed(capsys, "--draws", typed, "--rule", "guess_limit=1") == (True, [("1122", "1,1")])
    by_guesser = replayed(capsys, "--draws", "2222", "--strategy", "first-consistent")
    assert by_guesser == (True, [("1111", "0,0"), ("2222", "4,0")])


def advised(capsys, *words):
    status, out, _ = run(capsys, "advise", "hells", "--format", "json", *words)
    assert status == 0
    return json.loads(out)


@pytest.mark.parametrize("guesser", ["minimax:1234", "entropy", "first-consistent", "search"])
@pytest.mark.parametrize("feedback", ["counts", "places"])
def test_advice_is_what_the_guesser_plays(capsys, guesser, feedback):
    heard = []
    for move in ds.trace(ds.Hells(layers=5, feedback=feedback), [guesser, "secret:5325"]).itertuples():
        settings = "--rule", "layers=5", "--rule", f"feedback={feedback}", "--strategy", guesser
        assert advised(capsys, *heard, *settings)["next_guess"] == move.guess
        heard.append(f"{move.guess}={move.answer}")
        assert advised(capsys, *heard, *settings)["candidates_left"] == move.candidates
    assert advised(capsys, *heard, *settings)["solved"]


def test_advice_by_place_sets_that_rule(capsys):
    advice = advised(capsys, "1123=devil/none/demon/none")
    assert advice["rules"]["feedback"] == "places"
    assert advice["candidates_left"] == 7 * 7 * 6 - 6 * 6 * 6


def test_advice_as_a_table(capsys):
    status, out, _ = run(capsys, "advise", "hells", "1234=0,0", "5678=0,0")
    assert status == 0
    assert "1 candidate left: 9999\nNext guess: 9999 (Nessus, Nessus, Nessus, Nessus)" in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["1123=0,0", "4456=0,1", "1111=1,0", "7777=0,0"], "contradict each other at guess 3 (1111=1,0)"),
        (["5555=0,0", "1234=3,1"], "contradict the rules at guess 2"),
        (["1234=4,0", "1235=4,0"], "at guess 2"),
        (["1234"], "has no answer"),
        (["1234=1,0", "123=1,0"], "At guess 2"),
        (["1234=x"], "Devils,Demons"),
        (["1234=none/none/none/none", "--rule", "feedback=counts"], "feedback=places"),
    ],
)
def test_bad_answers_are_refused(capsys, words, cause):
    status, out, err = run(capsys, "advise", "hells", *words)
    assert (status, out) == (2, "")
    assert cause in err
