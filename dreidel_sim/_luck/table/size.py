"""Guessing how large a game's graph of tables is, so that one that is too large is refused before it is listed."""

import math
from typing import NamedTuple

import numpy as np

from ..turn.graph import BANKED, PLAYER_KEPT, TABLE_KEPT
from .keys import GAPS, NO_SCORES
from .lineup import Lineup
from .rules import EVERY_TURN, LEADER_FIRST, LOSER, NEVER, RANDOM


class Size(NamedTuple):
    tables: float
    moves: float


def estimate_size(lineup: Lineup, scores: int, lap_horizon: int) -> Size:
    """About how large the graph can be, from the rules alone. It errs on the high side, but for what
    only later turns reveal, such as more values of a kept field. It is infinite where nothing bounds the scores.
    """
    rules, graphs = lineup.referee.rules, lineup.referee.graphs
    detail = lineup.detail(scores, lap_horizon)
    players, pot = rules.players, graphs[-1].pot
    amounts = np.unique(np.concatenate([graph.endings[:, BANKED] for graph in graphs]))
    unit = int(np.gcd.reduce(amounts)) or 1
    most = int(amounts[-1] - amounts.min(initial=0)) // unit  # by which one turn can change a score
    only_gains = amounts[0] >= 0
    drains = rules.has_pot and rules.refill == NEVER
    pots = len(graphs) if rules.refill != EVERY_TURN else 1
    laps = max(1, detail.laps) * rules.rounds

    bounds = []  # on the ways for the scores, the pot, the lap and the round to stand
    if detail.scores == NO_SCORES:
        bounds.append(float(pots * laps))
    if drains and only_gains:
        beyond_pot = max(int(graph.endings[:, BANKED].max()) - graph.pot for graph in graphs)
        total = rules.rounds * (pot + max(0, beyond_pot)) // unit
        hidden = laps * pots / 2 if rules.laps and rules.rounds > 1 else max(1, detail.laps)
        bounds.append(math.comb(total + players, players) * float(hidden))
    if rules.laps:
        spans = np.arange(1, laps + 1, dtype=float) * most
        ways = (spans + 1) ** players - (spans**players if detail.scores == GAPS else 0)
        bounds.append(float(ways.sum()) * pots)
    if rules.target and only_gains:
        span = rules.target / unit + (most / 2 if rules.equal_turns or rules.last_turn else 0)
        bounds.append(span**players * pots * laps)

    orders = float(players)  # who is to play, and who follows
    if rules.order == LEADER_FIRST:
        orders *= players
    if detail.laps and rules.rounds > 1 and rules.starter in (RANDOM, LOSER):
        orders *= players
    player_kept, table_kept = (len(np.unique(graphs[-1].endings[:, column])) for column in (PLAYER_KEPT, TABLE_KEPT))
    tables = orders * float(player_kept) ** players * table_kept * min(bounds, default=math.inf)
    results = len(graphs[-1].endings)
    if drains:  # most tables have little left in the pot
        results = min(results, 1 + pot // unit // (players + 1 if rules.rounds == 1 else 2))
    elif rules.target:
        results = 1 + results // 2
    return Size(tables, tables * results)
