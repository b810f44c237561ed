"""Dreidel-to-Go with a token to spend, and mercy for whoever trails. Try it with:

dreidel-sim simulate examples/second_chance.py:second_chance --strategy examples/second_chance.py:thrifty
dreidel-sim compare examples/second_chance.py:second_chance --against catch_up=false
dreidel-sim advise examples/second_chance.py:second_chance --winnings 4 --aside 2 --pot 6 --spun 2 --draws Shin
"""

from typing import NamedTuple

import dreidel_sim as ds


class Turn(NamedTuple):
    """token: whether you still hold your token"""

    pot: int
    winnings: int = 0
    aside: int = 0
    spun: int = 0  # spins so far in this set
    token: bool = True  # it lasts from turn to turn, since the decorator names it in player_keeps
    lead: int = 0  # the table fills this in: your score, less that of your best rival


@ds.push_your_luck(players=3, pot=12, refill="turn", target=24, words=("gelt", "spins"), player_keeps=("token",))
def second_chance(turn: Turn, dice, catch_up=True):
    """Spin in sets of three. Nun does nothing, Hey wins 1 gelt from the pot, and Gimel wins as much as your winnings
    hold, or 1 if they hold none. Once the pot is empty, they win from the aside pile. Shin moves 1 gelt aside, from
    your winnings or else from the pot. With 3 aside you bust. After each set, bank your winnings or spin another.
    Everyone begins with a token, and may give it up once to ignore a Shin that would bust them.

    catch_up: a player who began the turn behind the leader keeps half their winnings in a bust, rounded down
    """
    pot, winnings, aside = turn.pot, turn.winnings, turn.aside
    face = dice.roll(["Nun", "Gimel", "Hey", "Shin"])
    due = {"Gimel": max(winnings, 1), "Hey": 1}.get(face, 0)
    if face == "Shin" and winnings > 0:
        winnings, aside = winnings - 1, aside + 1
    elif face == "Shin" and pot > 0:
        pot, aside = pot - 1, aside + 1
    elif pot > 0:
        pot, winnings = pot - min(due, pot), winnings + min(due, pot)
    else:
        aside, winnings = aside - min(due, aside), winnings + min(due, aside)

    if aside < 3:
        return after_the_spin(turn._replace(pot=pot, winnings=winnings, aside=aside))
    bust = ds.Bust(keep=winnings // 2 if catch_up and turn.lead < 0 else 0)  # the catch-up rule
    return [bust, after_the_spin(turn._replace(token=False))] if turn.token else bust  # the token


def after_the_spin(turn):
    if turn.spun < 2:
        return ds.Again(turn._replace(spun=turn.spun + 1))
    if turn.pot + turn.aside == 0:
        return ds.Bank(turn.winnings, token=turn.token)
    return turn._replace(spun=0)


def saves_five(turn, picks):
    """Spend the token only on winnings that are worth it."""
    bust, spend = picks
    return spend if turn.winnings >= 5 else bust


thrifty = ds.Player(bank="wavering:8/6/3", pick=saves_five)
