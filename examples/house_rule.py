"""One round of Dreidel-to-Go with a house rule: copy this file, and put your own rule in its place.

dreidel-sim compare examples/house_rule.py:house_rule --against mercy=false
"""

from typing import NamedTuple

import dreidel_sim as ds

NUN, GIMEL, HEY, SHIN = range(4)
SET_SIZE = 3
BUST_AT = 3


class Outcome(NamedTuple):
    """
    win_share: share of games won, with ties split
    gelt: gelt banked
    shutout_rate: share of games with nothing banked
    turns: turns in a game
    spins: spins in a game
    tie_rate: share of games tied for first place
    """

    win_share: list[float]
    gelt: list[int]
    shutout_rate: list[bool]
    turns: int
    spins: int
    tie_rate: bool


def spin(face, pot, winnings, aside):
    """The pot, winnings and aside pile after one face."""
    if face == SHIN and winnings > 0:
        return pot, winnings - 1, aside + 1
    if face == SHIN and pot > 0:
        return pot - 1, winnings, aside + 1
    if face in (NUN, SHIN):
        return pot, winnings, aside
    due = 1 if face == HEY else max(1, winnings)
    if pot > 0:
        paid = min(due, pot)
        return pot - paid, winnings + paid, aside
    paid = min(due, aside)
    return pot, winnings + paid, aside - paid


def take_turn(rng, pot, threshold, mercy):
    """The gelt that one turn keeps, and its spins."""
    winnings = aside = spins = 0
    while True:
        for _ in range(SET_SIZE):
            pot, winnings, aside = spin(rng.integers(4), pot, winnings, aside)
            spins += 1
            if aside == BUST_AT:
                return (winnings + 1) // 2 if mercy else 0, spins  # THE HOUSE RULE
        if winnings >= threshold or pot + aside == 0:
            return winnings, spins


@ds.game
def house_rule(rng, players=4, ante=5, threshold=5, mercy=True) -> Outcome:
    """One round of Dreidel-to-Go in which a bust need not lose everything.

    players: people at the table
    ante: gelt in the pot for each player
    threshold: everyone banks once their winnings reach this
    mercy: the house rule, by which a player who busts keeps half their winnings, rounded up
    """
    if players < 2 or ante < 1:
        raise ValueError("it takes at least 2 players, and an ante of at least 1")
    gelt = [0] * players
    pot = ante * players
    turns = spins = 0
    while pot > 0:
        kept, spun = take_turn(rng, pot, threshold, mercy)
        gelt[turns % players] += kept
        pot -= kept
        turns += 1
        spins += spun
    best = max(gelt)
    winners = gelt.count(best)
    shares = [1 / winners if score == best else 0.0 for score in gelt]
    return Outcome(shares, gelt, [score == 0 for score in gelt], turns, spins, winners > 1)
