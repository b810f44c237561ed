"""A user's own push-your-luck games and strategies, as written for release 0.2.0."""

from typing import NamedTuple

import dreidel_sim as ds


class Turn(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=2, target=12)
def pig(turn: Turn, dice, sides=6):
    """Roll a die, and add it to your winnings. A 1 loses them.

    sides: faces of the die
    """
    roll = dice.roll(sides)
    return ds.Bust() if roll == 1 else Turn(turn.winnings + roll)


class Grab(NamedTuple):
    pot: int
    winnings: int = 0
    warned: bool = False


@ds.push_your_luck(players=2, ante=3, words=("coins", "draws"))
def grab(turn: Grab, dice, mercy=True):
    """Draw coins from the pot until the second alarm."""
    card = dice.roll(["coin", "alarm", "exit"], weights=[3, 2, 1])
    if card == "exit" or turn.pot == 0:
        return ds.Bank(turn.winnings)
    if card == "coin":
        return turn._replace(pot=turn.pot - 1, winnings=turn.winnings + 1)
    if turn.warned:
        return ds.Bust(keep=turn.winnings // 2 if mercy else 0)
    return ds.Again(turn._replace(warned=True))


@ds.push_your_luck(players=2, laps=2, limit=40)
def picky(turn: Turn, dice):
    """Roll two dice. Take the lower and choose again, or the higher and stop. A double loses everything."""
    low, high = dice.pool(2, 4)
    if low == high or turn.winnings > 8:
        return ds.Bust()
    return [Turn(turn.winnings + low), ds.Bank(turn.winnings + high)]


def bust_pays_the_next(table, result):
    scores = list(table.scores)
    scores[(result.player + 1) % len(scores)] += min(result.lost, 2) if result.bust else 0
    return table._replace(scores=tuple(scores), over=table.lap == 2 and result.banked >= 6)


@ds.push_your_luck(players=2, laps=2, limit=6, after_turn=bust_pays_the_next)
def harsh(turn: Turn, dice, start=0, last_turn=False):
    """Its options have names that the toolkit may come to use."""
    roll = dice.roll(4)
    return ds.Bust(keep=start) if roll == 1 else Turn(turn.winnings + roll + last_turn)


def watchful(turn):
    return turn.winnings >= 4 - turn.lead + turn.lap - turn.round or turn.score >= 9


def unsure(turn):
    return min(1, turn.winnings / 8)
