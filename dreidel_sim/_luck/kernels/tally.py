"""From finished games to the counts that a block hands back, and from those to evidence."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, inner, signed, trailing_zeros, unsigned, where
from ..._core.metrics import Key
from ..._core.statistics import FEW, Evidence, Histogram, Mean, Rate, Ratio, win_shares
from ..table.referee import Referee
from ..table.rules import LOWEST, NEVER, Rules, paid
from ..turn.graph import BANKED
from .lanes import Lanes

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


@partial(inner, fastmath=True)
def _add_busts(busts: Array, turns: Array, count: int, sums: Array) -> None:
    all_busts = all_turns = busts_squared = turns_squared = products = 0.0
    for game in range(count):
        bust_count, turn_count = float(busts[game]), float(turns[game])
        all_busts += bust_count
        all_turns += turn_count
        busts_squared += bust_count * bust_count
        turns_squared += turn_count * turn_count
        products += bust_count * turn_count
    for place, total in enumerate((all_busts, all_turns, busts_squared, turns_squared, products)):
        sums[BUSTS + place] += total


@inner
def add_games(rules: Rules, games: Lanes, count: int, follows_lead: bool, tally: GameTally) -> None:
    """Add games whose winners are in `best_seats`. None may be too long for the tally."""
    banked, net, all_busts, all_turns = games.amount, games.score, games.bust, games.best  # rows to spare
    for seat in range(rules.players):
        no_gain = no_turn = forfeits = 0
        head_start = rules.head_start[seat]
        for game in range(count):
            gained = games.scores[seat, game] - head_start
            banked[game] = gained - games.granted[seat, game]
            net[game] = gained - paid(rules, games.round[game], games.out_from[seat, game])
            all_turns[game] = where(seat, all_turns[game], 0) + games.turns[seat, game]
            all_busts[game] = where(seat, all_busts[game], 0) + games.busts[seat, game]
            no_turn += games.turns[seat, game] == 0
            no_gain += games.gained[game] & 1 << seat == 0
            forfeits += games.out_from[seat, game] != 0
        tally.sums[seat, NO_GAIN] += no_gain
        tally.sums[seat, NO_TURN] += no_turn
        tally.forfeits[seat] += forfeits
        _add_amounts(banked[:], count, tally.sums[seat, BANKED_SUM:], tally.highest[0, seat])
        _add_amounts(net[:], count, tally.sums[seat, NET:], tally.highest[1, seat])
        _add_busts(games.busts[seat, :], games.turns[seat, :], count, tally.sums[seat])
    _add_busts(all_busts[:], all_turns[:], count, tally.sums[rules.players])
    for game in range(count):
        tally.draws[unsigned(games.draws[game])] += 1
        tally.turns[unsigned(all_turns[game])] += 1  # every turn has a draw, so the turns fit too
        tally.wins[unsigned(games.best_seats[game])] += 1
    if follows_lead:
        for game in range(count):
            winning = signed(games.best_seats[game])
            gap, score = games.worst_gaps[trailing_zeros(winning), game], games.scores[trailing_zeros(winning), game]
            tally.comebacks[signed((winning & (winning - 1) == 0) & (gap > 0) & (3 * gap >= score))] += 1
            tally.lead_changes[unsigned(games.lead_changes[game])] += 1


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
