"""Pig, for you to change. Try it with:

dreidel-sim rules examples/pig.py:pig --card
dreidel-sim solve examples/pig.py:pig
dreidel-sim advise examples/pig.py:pig
dreidel-sim report examples/pig.py:pig
"""

from typing import NamedTuple

import dreidel_sim as ds


class Turn(NamedTuple):
    """How a turn stands between two rolls. Add any field that your rules need, with its value as a turn begins."""

    winnings: int = 0


# The decorator sets the table's defaults, such as equal_turns=True. The function's keyword
# arguments are options too, and its docstring becomes the rules card.
@ds.push_your_luck(players=2, target=100)
def pig(turn: Turn, dice, sides=6):
    """Roll a die, and add it to your winnings. Then bank them, or roll again. A 1 loses them and ends your turn.

    sides: faces of the die
    """
    roll = dice.roll(sides)  # one call is one roll
    if roll == 1:
        return ds.Bust()  # to keep half: ds.Bust(keep=turn.winnings // 2)
    return turn._replace(winnings=turn.winnings + roll)  # the player banks, or rolls again


# House rules that look beyond one turn take a few lines more. Say each one in the docstring too.
#
# A 1 on the first roll costs half your score
#   in Turn:           score: int = 0
#   to bust:           return ds.Bust(keep=0 if turn.winnings else -(turn.score // 2))
#
# A token, to roll a 1 again once in a game
#   in Turn:           token: bool = True
#   in the decorator:  player_keeps=("token",)
#   to bust:           return [ds.Bust(), ds.Again(turn._replace(token=False))] if turn.token else ds.Bust()
