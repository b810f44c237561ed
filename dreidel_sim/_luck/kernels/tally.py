"""From finished games to the counts that a block hands back, and from those to evidence."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, inner, signed, trailing_zeros, unsigned
from ..._core.metrics import Key
from ..._core.statistics import FEW, Evidence, Histogram, Mean, Rate, Ratio, win_shares
from ..table.referee import Referee
from ..table.rules import LOWEST, NEVER, Rules, paid
from ..turn.graph import BANKED
from .lanes import Lane, lane_at, seat_at

# Sums over games: of what was banked and the net, of games without a gain or a turn, and of busts and turns.
BANKED_SUM, BANKED_SQUARED, NET, NET_SQUARED, NO_GAIN, NO_TURN = range(6)
BUSTS, TURNS, BUSTS_SQUARED, TURNS_SQUARED, BUSTS_BY_TURNS = range(6, 11)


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
        sums=np.zeros((players + 1, BUSTS_BY_TURNS + 1)),
        forfeits=np.zeros(players, np.int64),
        wins=np.zeros(1 << players, np.int64),
        turns=np.zeros(room, np.int64),
        draws=np.zeros(room, np.int64),
        lead_changes=np.zeros(room, np.int64),
        comebacks=np.zeros(2, np.int64),
        highest=np.full((2, players, FEW), LOWEST, np.int32),
    )


@inner
def _keep_if_high(highest: Array, amount: int) -> None:
    """Insert the amount into this rising list, if it belongs there."""
    place = 0
    while place < len(highest) and highest[place] < amount:
        highest[max(place - 1, 0)] = highest[place]
        place += 1
    if place:
        highest[place - 1] = amount


# Whole numbers add up exactly as floats, in any order, and `fastmath` lets the compiler vectorise the sums.
@partial(inner, fastmath=True)
def _add_seat(rules: Rules, lanes: Lane, count: int, seat: int, tally: GameTally) -> None:
    head_start, highest_banked, highest_net = rules.head_start[seat], tally.highest[0, seat], tally.highest[1, seat]
    banked = banked_squared = net = net_squared = 0.0
    no_gain = no_turn = forfeits = 0
    is_any_high, least_banked, least_net = False, highest_banked[0], highest_net[0]
    for index in range(count):
        lane = lane_at(lanes, index)
        own = seat_at(lane, seat)
        lane.amount = own.points - head_start - own.granted
        lane.score = own.points - head_start - paid(rules, lane.round, own.out_from)
        banked += lane.amount
        net += lane.score
        banked_squared += float(lane.amount) * lane.amount
        net_squared += float(lane.score) * lane.score
        is_any_high |= (lane.amount > least_banked) | (lane.score > least_net)
        no_gain += lane.gained & 1 << seat == 0
        no_turn += own.turns == 0
        forfeits += own.out_from != 0
    sums = tally.sums[seat]
    sums[BANKED_SUM] += banked
    sums[BANKED_SQUARED] += banked_squared
    sums[NET] += net
    sums[NET_SQUARED] += net_squared
    sums[NO_GAIN] += no_gain
    sums[NO_TURN] += no_turn
    tally.forfeits[seat] += forfeits
    if is_any_high:
        for index in range(count):
            _keep_if_high(highest_banked, lane_at(lanes, index).amount)
            _keep_if_high(highest_net, lane_at(lanes, index).score)


@partial(inner, fastmath=True)
def _add_busts(lanes: Lane, count: int, seat: int, sums: Array) -> None:
    busts = turns = busts_squared = turns_squared = products = 0.0
    for index in range(count):
        lane = lane_at(lanes, index)
        own = seat_at(lane, seat)
        busts += own.busts
        turns += own.turns
        busts_squared += float(own.busts) * own.busts
        turns_squared += float(own.turns) * own.turns
        products += float(own.busts) * own.turns
    sums[BUSTS] += busts
    sums[TURNS] += turns
    sums[BUSTS_SQUARED] += busts_squared
    sums[TURNS_SQUARED] += turns_squared
    sums[BUSTS_BY_TURNS] += products


@inner
def add_games(rules: Rules, lanes: Lane, count: int, follows_lead: bool, tally: GameTally) -> None:
    """Add the finished games in these lanes, none of which may be too long for the tally."""
    first_seat = signed(0)
    for seat in range(rules.players):
        _add_seat(rules, lanes, count, seat, tally)
        _add_busts(lanes, count, seat, tally.sums[seat])
        if seat != first_seat:  # whose counts, once added, become those of the table
            for index in range(count):
                lane = lane_at(lanes, index)
                seat_at(lane, first_seat).turns += seat_at(lane, seat).turns
                seat_at(lane, first_seat).busts += seat_at(lane, seat).busts
    _add_busts(lanes, count, first_seat, tally.sums[rules.players])
    for index in range(count):
        lane = lane_at(lanes, index)
        tally.draws[unsigned(lane.draws)] += 1
        tally.turns[unsigned(seat_at(lane, first_seat).turns)] += 1  # every turn has a draw, so the turns fit too
        tally.wins[unsigned(lane.winners)] += 1
        if follows_lead:
            winner, is_sole = (
                seat_at(lane, trailing_zeros(signed(lane.winners))),
                lane.winners & (lane.winners - 1) == 0,
            )
            tally.comebacks[signed(is_sole & (winner.worst_gap > 0) & (3 * winner.worst_gap >= winner.points))] += 1
            tally.lead_changes[unsigned(lane.lead_changes)] += 1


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
