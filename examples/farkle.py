"""Farkle, whose player picks which dice to keep. Try it with:

dreidel-sim advise examples/farkle.py:farkle --opened true
dreidel-sim advise examples/farkle.py:farkle --draws "1 1 5 2 3 4"
dreidel-sim solve examples/farkle.py:farkle.turn --strategy examples/farkle.py:habit
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import dreidel_sim as ds

SINGLES = {1: 100, 5: 50}


class Hand(NamedTuple):
    """opened: whether you have yet banked anything in this game"""

    winnings: int = 0
    dice_left: int = 6
    opened: bool = False


def keeps(face, count):
    """Each number of these dice that can be kept, with what it scores."""
    triple = 1000 if face == 1 else 100 * face
    step = 1 if face in SINGLES else 3  # other faces score only in threes
    return [(kept, kept // 3 * triple + kept % 3 * SINGLES.get(face, 0)) for kept in range(0, count + 1, step)]


@cache
def best_keeps(roll):
    """The most points for each number of dice kept, from the fewest dice up."""
    best = {}
    for picked in product(*(keeps(face, roll.count(face)) for face in set(roll))):
        kept = sum(count for count, _ in picked)
        points = sum(points for _, points in picked)
        if kept > 0:
            best[kept] = max(points, best.get(kept, 0))
    return sorted(best.items())


@ds.push_your_luck(players=2, target=10_000, last_turn=True, player_keeps=("opened",))
def farkle(turn: Hand, dice, start, to_open=500):
    """Roll six dice, and keep at least one that scores. A 1 is worth 100 and a 5 is worth 50. Three alike are worth
    100 times their face, and three 1s 1,000. Then bank your winnings, or roll the dice that are left: all six, if
    none are. A roll with nothing that scores loses your winnings, and ends your turn.

    to_open: the least that you may bank the first time
    """
    picks = []  # a list lets the player pick
    for kept, points in best_keeps(dice.pool(turn.dice_left, 6)):
        winnings, dice_left = turn.winnings + points, turn.dice_left - kept or 6
        if start.opened or winnings >= to_open:
            picks.append(Hand(winnings, dice_left, opened=True))
        else:
            picks.append(ds.Again(Hand(winnings, dice_left)))
    return picks or ds.Bust(opened=start.opened)


def every_die_that_scores(turn, picks):
    return picks[-1]


habit = ds.Player(bank="threshold:350", pick=every_die_that_scores)
