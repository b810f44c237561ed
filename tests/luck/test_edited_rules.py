"""A rule that is edited in its one readable place is followed by solve, simulate and trace alike."""

import json
import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from statistics import fmean

import pytest

import dreidel_sim as ds

# The last is a new rule, for games of three laps, that reads the scores without telling `scores_needed`.
EDITS = {
    "else int(table.scores[seat])\n": "else int(table.scores[seat]) * (table.scores[seat] <= 8)\n",
    "if standing(table, seat) == best:": "if standing(table, seat) == best and not seats:",
    "    lap_ends = table.waiting == 0\n": "    lap_ends = table.waiting == 0\n"
    "    table.over |= rules.laps == 3 and table.scores[table.seat] >= 7\n",
}
PROGRAM = """
import json
from typing import NamedTuple
import dreidel_sim as ds

class Turn(NamedTuple):
    winnings: int = 0

@ds.push_your_luck(players=2, laps=2)
def game(turn: Turn, dice):
    return ds.Bank(dice.roll(6))

def figures(result):
    return [result.estimate("win_share", 1).value, result.estimate("turns").value]

found = {}
for laps in (2, 3):
    rows = ds.trace(game(laps=laps), n=1000, seed=1)
    ends = rows[rows["over"]]
    found[laps] = {
        "solve": figures(ds.solve(game(laps=laps), "greedy", metrics=["win_share", "turns"])),
        "simulate": figures(ds.simulate(game(laps=laps), "greedy", n=100_000, seed=1)),
        "trace": [sum(each == (1,) for each in ends["winners"]) / 1000, len(rows) / 1000],
    }
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def found(pytestconfig):
    """The edited copy stays in pytest's cache, so that its kernels are compiled again only when they change."""
    folder, package = pytestconfig.cache.mkdir("edited"), Path(ds.__file__).parent
    copy = shutil.copytree(
        package, folder / package.name, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
    )
    rules = copy / "_luck/table/rules.py"
    text = rules.read_text(encoding="utf-8")
    for old, new in EDITS.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    rules.write_text(text, encoding="utf-8")
    shutil.copystat(package / "_luck/table/rules.py", rules)
    (folder / "program.py").write_text(PROGRAM, encoding="utf-8")
    env = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
    done = subprocess.run([sys.executable, folder / "program.py"], env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def by_hand(rolls, laps):
    """Whether the first seat wins, and the turns."""
    scores, turns = [0, 0], 0
    while turns < len(rolls) and not (laps == 3 and max(scores) >= 7):
        scores[turns % 2] += rolls[turns]
        turns += 1
    first, second = (0 if score > 8 else score for score in scores)
    return first >= second, turns


# The game kernel restates `move_on`, so the new rule is left to the test that feeds both the same draws.
@pytest.mark.parametrize(("command", "laps"), [("solve", 2), ("simulate", 2), ("trace", 2), ("solve", 3), ("trace", 3)])
def test_the_edits_are_followed(found, command, laps):
    margin = {"solve": 1e-9, "simulate": 0.008, "trace": 0.07}[command]
    games = [by_hand(rolls, laps) for rolls in product(range(1, 7), repeat=2 * laps)]
    wins, turns = map(fmean, zip(*games, strict=True))
    assert found[str(laps)][command] == [pytest.approx(wins, abs=margin), pytest.approx(turns, abs=2 * margin)]
