"""The rules of a turn of Dreidel-to-Go. The table's rules are the push-your-luck engine's.

They take only whole numbers, so that they can be compiled as they stand: the largest pots have millions of positions.
"""

from typing import NamedTuple

FACES = ("Nun", "Gimel", "Hey", "Shin")
NUN, GIMEL, HEY, SHIN = range(4)
RECLAIMS = ("empty", "one", "shortfall", "never")
EMPTY, ONE, SHORTFALL, NEVER = range(4)
SPINS_AGAIN, MAY_BANK, BANKS, BUSTS = range(4)


class Turn(NamedTuple):
    pot: int
    winnings: int = 0
    aside: int = 0
    spun: int = 0  # in this set


def spin(turn: Turn, face: int, set_size: int, bust_at: int, reclaim: int) -> tuple[Turn, int]:
    """The turn after one spin, and what the player does next."""
    pot, winnings, aside, spun = turn
    if face == SHIN and winnings > 0:
        winnings, aside = winnings - 1, aside + 1
    elif face == SHIN and pot > 0:
        pot, aside = pot - 1, aside + 1
    elif face == GIMEL or face == HEY:  # noqa: SIM109
        due = max(winnings, 1) if face == GIMEL else 1
        from_pot, from_aside = min(due, pot), 0
        if reclaim == SHORTFALL or (pot == 0 and reclaim != NEVER):
            from_aside = min(due - from_pot, min(aside, 1) if reclaim == ONE else aside)
        pot, winnings, aside = pot - from_pot, winnings + from_pot + from_aside, aside - from_aside

    after = Turn(pot, winnings, aside, (spun + 1) % set_size)
    if aside >= bust_at:
        return after, BUSTS
    if after.spun > 0:
        return after, SPINS_AGAIN
    # With nothing more to be won the player banks. Otherwise a pot too small to bust could be spun for ever.
    if pot == 0 and (aside == 0 or reclaim == NEVER):
        return after, BANKS
    return after, MAY_BANK


def kept_in_a_bust(turn: Turn) -> int:
    """What a player banks when the turn busts at this position."""
    return 0
