"""Games in files: the example, and the command line."""

import json
import math
import pickle
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import bicgstab
from support import COMMAND, run

import dreidel_sim as ds
from dreidel_sim._api.games import find_game
from dreidel_sim._core.shipping import pack

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[2] / "examples"
HEAD = """from __future__ import annotations
from typing import NamedTuple
import dreidel_sim as ds

class Outcome(NamedTuple):
    x: int

@ds.game
def mine(rng, bonus=0) -> Outcome:
"""


@pytest.fixture
def write(tmp_path):
    def write(body):
        (tmp_path / "mine.py").write_text(f"{HEAD}    {body}\n")
        return f"{tmp_path / 'mine.py'}:mine"

    return write


def exact_classic_spins(players, gelt):
    """The mean length, from a Markov chain. A state lists the purses still in, the spinner's first."""

    def anted(purses, pot):
        paid = tuple(purse - 1 for purse in purses if purse)
        return (purses, pot) if pot else (paid, len(paid))

    states = [anted((gelt,) * players, 0)]
    numbers, edges = {states[0]: 0}, []
    for number, ((own, *rest), pot) in enumerate(states):
        for gain in (0, pot, (pot + 1) // 2, -1):
            after = anted((*rest, own + gain), pot - gain) if own + gain >= 0 else (tuple(rest), pot)
            if len(after[0]) > 1:
                if after not in numbers:
                    numbers[after] = len(states)
                    states.append(after)
                edges.append((number, numbers[after]))
    size = len(states)
    steps = sparse.csr_matrix((np.full(len(edges), 0.25), tuple(np.transpose(edges))), (size, size))
    return bicgstab(sparse.identity(size, format="csr") - steps, np.ones(size))[0][0]


def test_classic_dreidel_is_as_long_as_it_should_be():
    game = find_game("classic_dreidel.py:classic_dreidel", EXAMPLES)
    assert game.bind().compiled
    spins, exact = ds.simulate(game, seed=1).estimate("spins"), exact_classic_spins(4, 10)
    assert exact == pytest.approx(855.97, abs=0.02)
    assert abs(spins.value - exact) < 4 * spins.stderr
    assert abs(spins.value - 851) < 3 * math.hypot(3, spins.stderr)  # a separate simulation gave 851 ± 3


@pytest.mark.parametrize(("players", "ante", "threshold"), [(4, 5, 5), (2, 1, 3), (3, 8, 9)])
def test_dreidel_to_go_as_a_function_is_the_built_in_game(players, ante, threshold):
    game = ds.load(f"{HERE / 'one_round.py'}:one_round")(players=players, ante=ante, threshold=threshold)
    assert game.bind().compiled
    exact = ds.solve(ds.Dreidel(players=players, ante=ante), f"threshold:{threshold}")
    for row in json.loads(ds.simulate(game, n=200_000, seed=1).to_json())["metrics"]:
        truth = exact.estimate(row["metric"], row["seat"]).value
        assert math.isclose(row["value"], truth, abs_tol=4 * row["stderr"]), row


def test_a_saved_cell_is_not_reused_once_a_neighbour_is_edited(write, tmp_path, capsys):
    reference = write("return Outcome(prize(settings))\nimport settings\ndef prize(module): return module.PRIZE")
    seen = []
    for prize in (1, 100, 100):
        (tmp_path / "settings.py").write_text(f"PRIZE = {prize}")
        table = ds.sweep(reference, rules={"bonus": [0]}, n=9, seed=1, out=tmp_path / "out")
        seen.append((table["value"].item(), "reused" in capsys.readouterr().err))
    assert seen == [(1, False), (100, False), (100, True)]


def test_editing_the_file_takes_effect(write, capsys):
    for value in (1, 2):
        reference = write(f"return Outcome({value} + bonus)")
        status, out, err = run(capsys, "simulate", reference, "--rule", "bonus=10", "-n", 9, "--format", "json")
        assert (status, err) == (0, "")
        assert (json.loads(out)["game"], json.loads(out)["metrics"][0]["value"]) == (reference, value + 10)


def test_a_game_from_a_file_travels_without_its_file(write, tmp_path):
    game = find_game(write("return Outcome(rng.integers(6))"))
    packed = pack(game)
    (tmp_path / "mine.py").unlink()
    copy = pickle.loads(packed)
    assert ds.simulate(copy, n=99, seed=1).to_json() == ds.simulate(game, n=99, seed=1).to_json()
    assert copy.bind().fingerprint == game.bind().fingerprint is not None


def test_refusals_exit_2_with_one_message(write, capsys):
    reference = write("return Outcome(1 // bonus)")
    for words, message in (
        (("simulate", reference), "mine.py, line 10: return Outcome(1 // bonus)"),
        (("solve", reference, "--rule", "bonus=2"), f"{reference} --rule bonus=2"),
        (("simulate", reference.replace(":mine", ":Outcome")), "@ds.game"),
    ):
        status, out, err = run(capsys, *words)
        assert (status, out) == (2, "") and message in err and "Traceback" not in err


def test_rules_explains_an_annotated_game_without_playing_it(write, capsys):
    status, out, _ = run(capsys, "rules", write("raise ValueError"))
    assert status == 0 and "bonus" in out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a child Ctrl-C")
def test_a_compiled_game_that_never_ends_is_named_and_ctrl_c_ends_it(write):
    body = "if rng.random() < 1e-5:\n        while bonus == 0: rng.random()"
    impatient = "import dreidel_sim._core.watchdog as watchdog\nwatchdog.PATIENCE = 0.5"
    reference = write(f"{body}\n    return Outcome(1)\n{impatient}")
    command = [*COMMAND, "simulate", reference, "--seed", "1", "--threads", "1"]
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a test run in the background ignores it
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c) as process:
        try:
            assert process.stderr.readline().startswith("Note: a game of mine with bonus=0 has not ended")
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()
