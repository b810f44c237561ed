"""Games that only the benchmark plays."""

from typing import NamedTuple

import dreidel_sim as ds


class Turn(NamedTuple):
    winnings: int = 0


def cost(table, result):
    scores = list(table.scores)
    scores[result.player] = max(0, scores[result.player] - 2 * result.bust)
    return table._replace(scores=scores)


@ds.push_your_luck(players=2, target=100, after_turn=cost)
def harsh(turn: Turn, dice):
    """Pig, in which a bust also costs two points."""
    roll = dice.roll(6)
    return ds.Bust() if roll == 1 else Turn(turn.winnings + roll)


OUTCOMES = ("brain", "feet", "shot")
SIDES = ((3, 2, 1), (2, 2, 2), (1, 2, 3))  # of each outcome, on a green, a yellow and a red die


class Hunt(NamedTuple):
    winnings: int = 0
    shots: int = 0
    cup: tuple[int, ...] = (6, 4, 3)  # by colour
    runners: tuple[int, ...] = ()  # the colours of the dice that are rolled again


@ds.push_your_luck(players=2, target=13)
def zombie_dice(turn: Hunt, dice):
    """Zombie Dice, by Steve Jackson Games: each roll can fall in hundreds of ways."""
    cup, hand = list(turn.cup), list(turn.runners)
    if sum(cup) + len(hand) < 3:
        return ds.Bank(turn.winnings)
    while len(hand) < 3:
        hand.append(dice.roll(range(3), cup))
        cup[hand[-1]] -= 1
    fell = [dice.roll(OUTCOMES, SIDES[colour]) for colour in hand]
    if turn.shots + fell.count("shot") >= 3:
        return ds.Bust()
    runners = tuple(sorted(colour for colour, face in zip(hand, fell, strict=True) if face == "feet"))
    return Hunt(turn.winnings + fell.count("brain"), turn.shots + fell.count("shot"), tuple(cup), runners)
