"""A user's own strategies and game, as written for release 0.1.0."""

from typing import NamedTuple

import dreidel_sim as ds


def careful(turn):
    return turn.winnings >= 8 - 3 * turn.aside


def half(turn):
    return turn.winnings >= turn.pot


def trailing(turn):
    return turn.winnings >= (2 if turn.lead > 0 else 3 - turn.lead)


def scout(view):
    if not view.history:
        return (1, 2, 3)
    _guess, (devils, _demons) = view.history[-1]
    return view.candidates[-1] if devils else view.candidates[0]


def lucky(view):
    return view.candidates[view.rng.integers(len(view.candidates))]


class Outcome(NamedTuple):
    """
    rolls: rolls in a game
    """

    rolls: int
    lucky: bool
    prize: float
    wins: tuple[bool, ...]


@ds.game
def until_six(rng, sides=6, bonus=0.5, mercy=True, mode="up", prizes=(1, 5), limit: int | None = None) -> Outcome:
    """Two players roll until one has a six.

    sides: sides of the die
    """
    rolls = 1
    while rng.integers(1, sides + 1) != 6:
        rolls += 1
    return Outcome(rolls, rolls == 1, bonus * prizes[0], (rolls % 2 == 1, rolls % 2 == 0))
