"""A function that remembers things outside the turn is refused. One that only keeps a memo or a tally is not."""

import pytest

import dreidel_sim as ds

HEAD = """
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple
import numpy as np
import dreidel_sim as ds

class Turn(NamedTuple):
    winnings: int = 0

class Box:
    shared = 0
    def __init__(self):
        self.count, self.items = 0, []
    def bump(self):
        self.count += 1

class Slotted:
    __slots__ = ("count",)

def counter():
    count = 0
    def step():
        nonlocal count
        count += 1
        return count
    return step

def with_default(seen=[0]):
    seen[0] += 1
    return seen[0]

@cache
def doubled(number):
    return 2 * number

BOX, SLOTTED, SPACE, STEP, ARRAY = Box(), Slotted(), SimpleNamespace(count=0), counter(), np.zeros(1)
SLOTTED.count, COUNT, LAST, LAZY, DECK = 0, 0, [0], None, [1, 2, 3]
SEEN, LOG, MEMO, NESTED = set(), [], {}, {"a": [[0]]}
"""
# Each sets `late`, which would change the game only after far more calls than anyone makes, or just once.
REMEMBERING = {
    "a global": "COUNT += 1; late = COUNT > 1e9",
    "a list": "late = not DECK or DECK.pop() == 0",
    "a history": "LOG.append(1); late = len(LOG) > 1e9",
    "a set": "late = 'x' not in SEEN; SEEN.add('x')",
    "a mark": "late = 'x' in MEMO; MEMO['x'] = True",
    "a flag that was None": "late = bool(LAZY); LAZY = True",
    "a dict": "MEMO['n'] = MEMO.get('n', 0) + 1; late = MEMO['n'] > 1e9",
    "a flag that is set back": "late = LAST[0] == 9; LAST[0] = 1 - LAST[0]",
    "something nested": "NESTED['a'][0][0] += 1; late = NESTED['a'][0][0] > 1e9",
    "an attribute": "BOX.bump(); late = BOX.count > 1e9",
    "a class attribute": "Box.shared += 1; late = Box.shared > 1e9",
    "a slot": "SLOTTED.count += 1; late = SLOTTED.count > 1e9",
    "a namespace": "SPACE.count += 1; late = SPACE.count > 1e9",
    "a function's attribute": "counter.n = getattr(counter, 'n', 0) + 1; late = counter.n > 1e9",
    "a closure": "late = STEP() > 1e9",
    "a default": "late = with_default() > 1e9",
    "an array": "ARRAY[0] += 1; late = ARRAY[0] > 1e9",
}
HARMLESS = {
    "a cache": "late = doubled(2) == 5",
    "a memo": "late = MEMO.setdefault(key, key) is None",
    "something made when first needed": "LAZY = LAZY or [1]; late = not LAZY",
    "a count of calls": "COUNT += 1; LAST[0] += 1; BOX.bump(); late = False",
    "a log": "LOG.append(key); SEEN.add(key); BOX.items.append(key); late = False",
}
FUNCTIONS = {
    "the turn": """
@ds.push_your_luck(players=2, laps=2, limit=4)
def game(turn: Turn, dice):
    global COUNT, LAZY
    key = turn.winnings
    {}
    return ds.Bust() if dice.roll(3) == 1 or late else Turn(turn.winnings + 1)
player = "threshold:2"
""",
    "after_turn": """
def rule(table, result):
    global COUNT, LAZY
    key = table.scores
    {}
    return table._replace(over=bool(late))

@ds.push_your_luck(players=2, laps=2, limit=4, after_turn=rule)
def game(turn: Turn, dice):
    return ds.Bust() if dice.roll(3) == 1 else Turn(turn.winnings + 1)
player = "threshold:2"
""",
    "a strategy": """
@ds.push_your_luck(players=2, laps=2, limit=4)
def game(turn: Turn, dice):
    return ds.Bust() if dice.roll(3) == 1 else Turn(turn.winnings + 1)

def player(turn):
    global COUNT, LAZY
    key = turn.winnings
    {}
    return bool((turn.winnings >= 2) != late)
""",
}
each_function = pytest.mark.parametrize("source", FUNCTIONS.values(), ids=FUNCTIONS)


def points(source):
    names = {"__name__": "__main__"}
    exec(HEAD + source, names)
    return ds.solve(names["game"], names["player"], metrics="points").estimate("points", 1).value


@each_function
@pytest.mark.parametrize("line", REMEMBERING.values(), ids=REMEMBERING)
def test_a_function_that_remembers_is_refused(source, line):
    with pytest.raises(ds.InputError, match=r"changes .* from one call to the next|two ways"):
        points(source.format(line))


@each_function
@pytest.mark.parametrize("line", HARMLESS.values(), ids=HARMLESS)
def test_a_memo_or_a_tally_is_let_through(source, line):
    assert points(source.format(line)) == pytest.approx(2 * 2 * (2 / 3) ** 2)


def test_the_refusal_names_the_variable_and_points_to_a_field():
    with pytest.raises(ds.InputError, match=r"game changes DECK .* a field of the turn.* player_keeps"):
        points(FUNCTIONS["the turn"].format(REMEMBERING["a list"]))


@pytest.mark.parametrize(
    ("writes", "reads"),
    [
        ("LAST[0] = int(result.bust)", "LAST[0]"),
        ("COUNT = result.banked", "COUNT"),
        ("LOG.append(result.bust)", "len(LOG)"),
        ("MEMO['bust'] = 1", "MEMO.get('bust', 0)"),
        ("BOX.bump()", "BOX.count"),
        ("DECK and DECK.pop()", "len(DECK) % 2"),
    ],
)
def test_after_turn_cannot_leave_word_for_the_turn(writes, reads):
    source = (
        FUNCTIONS["after_turn"].format(f"{writes}; late = False").replace("roll(3) == 1", f"roll(3) <= 1 + {reads}")
    )
    with pytest.raises(ds.InputError, match=r"rule changes .*player_keeps or table_keeps"):
        points(source)


def test_the_turn_cannot_leave_word_for_a_strategy():
    source = FUNCTIONS["the turn"].format("LOG.append(key); late = False") + "player = lambda turn: LOG[-1] > 1"
    with pytest.raises(ds.InputError, match="game changes LOG, which <lambda> reads"):
        points(source)
