"""Users' files and functions: loaded afresh, never stale, sent to workers, and blamed by their own lines."""

import pickle
import shutil
import sys
from collections import namedtuple
from functools import partial

import pytest
from IPython.core.interactiveshell import InteractiveShell

import dreidel_sim as ds
from dreidel_sim._core.fingerprint import fingerprint
from dreidel_sim._core.shipping import pack
from dreidel_sim._core.user_code import failure, is_own_file, load

# Each is the file `mine.py`, and the neighbour in which LIMIT is set.
IMPORTS = {
    "at the top": ("import limits\ndef limit(): return limits.LIMIT", "limits.py"),
    "inside": ("def limit():\n import limits\n return limits.LIMIT", "limits.py"),
    "nested": ("def limit():\n def f():\n  from limits import LIMIT\n  return LIMIT\n return f()", "limits.py"),
    "handed on": ("import limits\ndef of(m): return m.LIMIT\ndef limit(): return of(limits)", "limits.py"),
    "second hand": ("def limit():\n import middle\n return middle.limit()", "limits.py"),
    "bare folder": ("def limit():\n import data.limits\n return data.limits.LIMIT", "data/limits.py"),
    "package": ("def limit():\n from kit import limit\n return limit()", "kit/limits.py"),
    "importlib": ("import importlib\nM = importlib.import_module('limits')\ndef limit(): return M.LIMIT", "limits.py"),
    "added folder": (
        "import sys\nsys.path.insert(0, __file__[:-7] + 'lib')\ndef limit():\n import limits\n return limits.LIMIT",
        "lib/limits.py",
    ),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")


def load_with(folder, way, limit):
    source, neighbour = IMPORTS[way]
    files = {
        "mine.py": source,
        neighbour: f"LIMIT = {limit}",
        "middle.py": IMPORTS["inside"][0],
        "kit/__init__.py": "def limit():\n from . import limits\n return limits.LIMIT",
    }
    write(folder, files)
    return load("mine.py:limit", folder)


@pytest.mark.parametrize("way", IMPORTS)
def test_each_file_has_its_own_neighbours_as_they_are_now(tmp_path, way):
    path = list(sys.path)
    careful, bold = load_with(tmp_path / "a", way, 1), load_with(tmp_path / "b", way, 7)
    assert [careful(), bold(), careful()] == [1, 7, 1]
    edited, same = load_with(tmp_path / "a", way, 2), load_with(tmp_path / "c", way, 1)
    assert edited() == 2
    assert None is not fingerprint(careful) == fingerprint(same) != fingerprint(edited)
    assert "limits" not in sys.modules and sys.path == path


@pytest.mark.parametrize("way", IMPORTS)
def test_a_function_travels_with_its_neighbours(tmp_path, way):
    function = load_with(tmp_path / "a", way, 7)
    packed = pack(function)
    shutil.rmtree(tmp_path / "a")
    copy = pickle.loads(packed)
    assert copy() == 7
    assert fingerprint(copy) == fingerprint(function)


def test_two_strategies_with_neighbours_of_one_name_are_told_apart(tmp_path):
    values = []
    for name, enough in (("careful", 1), ("bold", 12)):
        player = "def banks(turn):\n import limits\n return turn.winnings >= limits.ENOUGH"
        write(tmp_path / name, {"player.py": player, "limits.py": f"ENOUGH = {enough}"})
        values.append(ds.solve("dreidel-turn", f"{tmp_path / name}/player.py:banks").estimate("banked").value)
    assert values == pytest.approx([1.604, 5.227], abs=5e-4)


NOTEBOOK = """
import enum, functools, numpy as np
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple
class Turn(NamedTuple):
    winnings: int = 0
@dataclass
class Player:
    purse: int = 1
    def worth(self): return self.purse
class Face(enum.Enum):
    NUN = 0
@functools.cache
def bonus(): return BONUS
BONUS, TABLE, ODDS, BAG, ME = 1, np.zeros(3), {"a": [Fraction(1, 3)]}, Counter("aab"), Player()
@functools.singledispatch
def points(face): return 0
def mine(turn): return Turn(), ME.worth(), Face.NUN, bonus(), TABLE, ODDS, BAG, points(1)
"""


@pytest.mark.parametrize(
    "edit",
    [
        "BONUS = 2",
        "BONUS = 1.0",
        "def bonus(): return -BONUS",
        "TABLE[1] = 1",
        "ODDS['a'][0] /= 2",
        "BAG['a'] += 1",
        "ME.purse = 2",
        "Player.worth = lambda self: 0",
        "class Face(enum.Enum): NUN = 1",
        "Face.NUN.points = 9",
        "points.register(int, lambda face: 9)",
        "Player._bonus_ = 9",
        "class Turn(NamedTuple): winnings: int = 1",
    ],
)
def test_the_fingerprint_follows_a_notebook(edit):
    cells, again = {"__name__": "__main__"}, {"__name__": "__main__"}
    exec(NOTEBOOK, cells)
    exec(NOTEBOOK + "unrelated = open", again)
    before = fingerprint(cells["mine"])
    exec(edit, cells)
    assert None is not before == fingerprint(again["mine"]) != fingerprint(cells["mine"]) is not None


@pytest.mark.parametrize(
    "source",
    [
        "def mine(): return open('prize.txt').read()",
        "import os\ndef mine(): return os.environ['PRIZE']",
        "from time import time\ndef mine(): return time()",
        "import numpy as np\ndef mine(): return np.loadtxt('prizes.txt')",
        "from pathlib import Path\nFILE = Path('a')\ndef mine(): return FILE.read_text()",
        "import numpy as np\nPOINTS = np.frompyfunc(abs, 1, 1)\ndef mine(): return POINTS(1)",
        "def mine():\n import json",
        "def mine():\n import missing",
        "import threading\nLOCK = threading.Lock()\ndef mine(): return LOCK",
    ],
)
def test_what_reaches_outside_is_not_vouched_for(tmp_path, source):
    write(tmp_path, {"mine.py": source})
    assert fingerprint(load("mine.py:mine", tmp_path)) is None


def test_a_library_in_the_users_site_folder_is_a_library():
    assert not is_own_file("/home/me/.local/lib/python3.11/site-packages/dice/roll.py")
    assert is_own_file("/home/me/games/roll.py")


@pytest.mark.parametrize(
    ("function", "hint"),
    [
        (lambda turn: turn.winings, "Did you mean 'winnings'?"),
        (lambda turn: trun.winnings, "Did you mean 'turn'?"),  # noqa: F821
        (lambda turn: turn.gelt, "It has: winnings, aside."),
    ],
)
def test_a_typo_is_shown_with_the_nearest_name(function, hint):
    with pytest.raises(Exception) as raised:
        function(namedtuple("Turn", "winnings aside")(0, 0))
    *_, line, last = str(failure("It", raised.value)).splitlines()
    assert "test_user_code.py, line" in line and last == hint


def test_a_notebook_shows_the_message_and_none_of_our_lines(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell puts in its own
    cell = "import dreidel_sim as ds\ndef mine(turn):\n    return turn.winings > 4\nds.solve('dreidel-turn', mine)"
    InteractiveShell().run_cell(cell)
    shown = capsys.readouterr().out.splitlines()
    assert shown[1:] == ["  in your cell, line 3: return turn.winings > 4", "Did you mean 'winnings'?"]


def test_a_partial_is_named_with_its_arguments():
    def bank_at(turn, limit):
        return turn.winnings >= limit

    assert ds.solve(ds.DreidelTurn(), partial(bank_at, limit=3)).strategies == ("bank_at(limit=3)",)


@pytest.mark.parametrize("points", [{1: 0, 2: 5}, {0, 5}])
def test_a_rule_by_seat_must_be_in_order(points):
    with pytest.raises(ds.InputError, match="head_start"):
        ds.Dreidel(players=2, head_start=points)
