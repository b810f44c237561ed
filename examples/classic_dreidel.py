"""dreidel-sim simulate examples/classic_dreidel.py:classic_dreidel --rule gelt=5"""

from typing import NamedTuple

import dreidel_sim as ds

NUN, GIMEL, HEY, SHIN = range(4)
OUT = -1  # in place of a purse


class Outcome(NamedTuple):
    """
    spins: spins in a game
    wins: share of games won
    """

    spins: int
    wins: tuple[bool, ...]


def pay(purses, seat):
    """Take 1 gelt for the pot, and return what was paid. A player who cannot pay is out."""
    purses[seat] = max(OUT, purses[seat] - 1)
    return 0 if purses[seat] == OUT else 1


@ds.game
def classic_dreidel(rng, players=4, gelt=10) -> Outcome:
    """The Hanukkah game, played until one player is left.

    players: people at the table
    gelt: what each one starts with
    """
    if players < 2 or gelt < 1:
        raise ValueError("it takes at least 2 players, with at least 1 gelt each")
    purses = [gelt] * players
    pot = spins = seat = 0
    while purses.count(OUT) < players - 1:
        if pot == 0:
            for payer in range(players):
                pot += pay(purses, payer)
            continue
        if purses[seat] != OUT:
            spins += 1
            face = rng.integers(4)
            if face == SHIN:
                pot += pay(purses, seat)
            elif face != NUN:
                taken = pot if face == GIMEL else (pot + 1) // 2
                purses[seat] += taken
                pot -= taken
        seat = (seat + 1) % players
    return Outcome(spins, tuple([purse != OUT for purse in purses]))
