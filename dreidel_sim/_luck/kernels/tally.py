"""From finished games to the counts that a block hands back, and from those to evidence."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, inner, unsigned
from ..._core.metrics import Key
from ..._core.statistics import FEW, Evidence, Histogram, Mean, Rate, Ratio, win_shares
from ..table.referee import Referee
from ..table.rules import LOWEST, NEVER
from ..turn.graph import BANKED

# A seat's turns, its busts and its turns that banked above 0 are counted in one integer, which takes one addition.
_COUNT_BITS = 21  # enough, since every turn has a draw
A_TURN, A_BUST, A_GAIN = 1, 1 << _COUNT_BITS, 1 << 2 * _COUNT_BITS


class Finished(NamedTuple):
    """Games that are over, side by side."""

    banked: Array  # [seat, game]
    net: Array
    counts: Array  # [seat + 1, game], with room for the totals of the table
    draws: Array  # [game]
    winners: Array  # [game]: a bit for each seat


def new_finished(players: int, games: int) -> Finished:
    banked, net = np.zeros((2, players, games), np.int32)
    draws, winners = np.zeros((2, games), np.int32)
    return Finished(banked, net, np.zeros((players + 1, games), np.int64), draws, winners)


# Sums over games: of what was banked and the net, of busts and turns, and of games without a gain or a turn.
BANKED_SUM, BANKED_SQUARED, NET, NET_SQUARED = range(4)
BUSTS, TURNS, BUSTS_SQUARED, TURNS_SQUARED, BUSTS_BY_TURNS, NO_GAIN, NO_TURN = range(4, 11)


class GameTally(NamedTuple):
    sums: Array  # [seat + 1, sum], with the table's last
    forfeits: Array  # [seat]
    wins: Array  # games won by each set of seats
    turns: Array  # games by their length
    draws: Array
    lead_changes: Array  # games by their count, if asked for
    comebacks: Array  # games without one and with one, if asked for
    highest: Any  # [banked or net, seat, FEW], rising: an array while a block is played, and then a Highest


class Highest(NamedTuple):
    """The highest values seen, which tell of a heavy tail. Adding two keeps the highest of both."""

    values: Array

    def __add__(self, other: Any) -> "Highest":
        return Highest(np.sort(np.concatenate([self.values, other.values], axis=-1))[..., FEW:])


def new_tally(players: int, room: int) -> GameTally:
    """`room` is one more than the longest game that it can count."""
    return GameTally(
        sums=np.zeros((players + 1, NO_TURN + 1)),
        forfeits=np.zeros(players, np.int64),
        wins=np.zeros(1 << players, np.int64),
        turns=np.zeros(room, np.int64),
        draws=np.zeros(room, np.int64),
        lead_changes=np.zeros(room, np.int64),
        comebacks=np.zeros(2, np.int64),
        highest=np.full((2, players, FEW), LOWEST, np.int32),
    )


# Whole numbers add up exactly as floats, in any order, and `fastmath` lets the compiler vectorise the sums.
@partial(inner, fastmath=True)
def _add_amounts(amounts: Array, count: int, sums: Array, highest: Array) -> None:
    """Add to their sum and that of their squares, and insert into the rising list `highest` any that belong there."""
    total, squares, any_higher = 0.0, 0.0, False
    for game in range(count):
        total += amounts[game]
        squares += float(amounts[game]) * float(amounts[game])
        any_higher |= amounts[game] > highest[0]
    sums[0] += total
    sums[1] += squares
    if not any_higher:
        return
    for game in range(count):
        place = 0
        while place < len(highest) and highest[place] < amounts[game]:
            highest[max(place - 1, 0)] = highest[place]
            place += 1
        if place:
            highest[place - 1] = amounts[game]


@inner
def _add_counts(counts: Array, count: int, sums: Array) -> None:
    all_busts = all_turns = busts_squared = turns_squared = products = no_gain = no_turn = 0
    for game in range(count):
        turns, busts = counts[game] & (A_BUST - 1), counts[game] >> _COUNT_BITS & (A_BUST - 1)
        all_busts += busts
        all_turns += turns
        busts_squared += busts * busts
        turns_squared += turns * turns
        products += busts * turns
        no_gain += counts[game] < A_GAIN
        no_turn += turns == 0
    for place, total in enumerate((all_busts, all_turns, busts_squared, turns_squared, products, no_gain, no_turn)):
        sums[BUSTS + place] += total


@inner
def add_games(games: Finished, count: int, tally: GameTally) -> bool:
    """False if a game is too long for the tally."""
    players = len(games.banked)
    totals = games.counts[players]
    for seat in range(players):
        counts = games.counts[seat]
        for game in range(count):
            totals[game] += counts[game]
        _add_amounts(games.banked[seat], count, tally.sums[seat, BANKED_SUM:], tally.highest[0, seat])
        _add_amounts(games.net[seat], count, tally.sums[seat, NET:], tally.highest[1, seat])
    for row in range(players + 1):
        _add_counts(games.counts[row], count, tally.sums[row])
    for game in range(count):
        if games.draws[game] >= len(tally.draws):  # every turn has a draw, so the turns fit too
            return False
        tally.draws[unsigned(games.draws[game])] += 1
        tally.turns[unsigned(totals[game] & (A_BUST - 1))] += 1
        tally.wins[unsigned(games.winners[game])] += 1
    return True


def banked_bounds(referee: Referee) -> tuple[float, float]:
    """The least and the most that one seat can bank in a game, as far as the rules alone can tell."""
    rules, graphs = referee.rules, referee.graphs
    if not referee.foresees_all or min(graph.endings[:, BANKED].min() for graph in graphs) < 0:
        return -math.inf, math.inf
    largest = max(int(graph.endings[:, BANKED].max()) for graph in graphs)
    bounds = []
    if rules.has_pot and rules.refill == NEVER:
        beyond_pot = max(int(graph.endings[:, BANKED].max()) - graph.pot for graph in graphs)
        bounds.append(rules.rounds * (graphs[-1].pot + max(0, beyond_pot)))
    if rules.laps:
        bounds.append((rules.rounds * rules.laps + rules.last_turn) * largest)
    if rules.target:
        bounds.append(rules.target - 1 + largest)
    return 0, min(bounds)


def game_evidence(referee: Referee, tally: GameTally, n: int, bounds: tuple[float, float]) -> dict[Key, Evidence]:
    """`bounds` are those of `banked_bounds`."""
    rules, words = referee.rules, referee.turn.words
    least, most = bounds
    net_bounds = least - rules.rounds * rules.fee, most - rules.fee
    sole_wins = sum(int(tally.wins[1 << seat]) for seat in range(rules.players))
    evidence = win_shares(tally.wins, rules.players)
    evidence["tie_rate", None] = Rate(n - sole_wins, n)
    evidence["turns", None] = Histogram.of(tally.turns, 1)
    evidence[words.draws, None] = Histogram.of(tally.draws, 1)
    if tally.comebacks.any():
        evidence["lead_changes", None] = Histogram.of(tally.lead_changes)
        evidence["comeback_rate", None] = Rate(int(tally.comebacks[1]), int(tally.comebacks.sum()))
    for index, seat in enumerate([*range(1, rules.players + 1), None]):
        sums = [int(total) for total in tally.sums[index].tolist()]
        evidence["bust_rate", seat] = Ratio(n, *sums[BUSTS : BUSTS_BY_TURNS + 1])
        if seat:
            top_banked, top_net = (each[each > LOWEST].tolist() for each in tally.highest.values[:, index])
            evidence[words.score, seat] = Mean(
                n, sums[BANKED_SUM], sums[BANKED_SQUARED], least, most, extremes=top_banked
            )
            evidence["net", seat] = Mean(n, sums[NET], sums[NET_SQUARED], *net_bounds, extremes=top_net)
            evidence["shutout_rate", seat] = Rate(sums[NO_GAIN], n)
            evidence["no_turn_rate", seat] = Rate(sums[NO_TURN], n)
            evidence["forfeit_rate", seat] = Rate(int(tally.forfeits[index]), n)
    return evidence
