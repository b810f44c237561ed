"""Guessing how large a game's graph of tables is, so that one that is too large is refused before it is listed."""

import math
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from ..players.player import Situation
from ..players.plays import Play
from ..players.strategies import BestWin
from ..turn.graph import BANKED, Graph
from .keys import ALL_LAPS, GAPS, Detail
from .lineup import Lineup
from .openings import count_kept
from .rules import EVERY_TURN, LEADER_FIRST, LOSER, NEVER, RANDOM

USUAL_LAPS = 32  # of a game that tells its laps apart, and has no last one
_MOST_GROWTH = 5  # a kept field that later turns give more times its first values may have no bound


class Size(NamedTuple):
    tables: float
    moves: float
    depth: float  # the turns that it takes to come to the furthest table
    positions: float  # the choices that best-win has to make, at all its tables
    questions: float  # to after_turn


def undecided_seats(lineup: Lineup) -> list[int]:
    """The best-win seats, until their play has been worked out."""
    if lineup.best:
        return []
    return [seat for seat, player in enumerate(lineup.seats) if isinstance(player.strategy, BestWin)]


def estimate_size(lineup: Lineup, detail: Detail, laps: int = USUAL_LAPS, later_endings: Array | None = None) -> Size:
    """About how large the graph is, from the rules and the first turns. It is infinite where nothing bounds the scores.

    It errs on the high side, but knows nothing of `after_turn`, nor of kept values that only `later_endings` reveal.
    """
    rules, graphs = lineup.referee.rules, lineup.referee.graphs
    players, fullest = rules.players, graphs[-1]
    reached = _endings_reached(lineup, fullest)
    laps = rules.laps or (laps if detail.laps == ALL_LAPS else max(1, detail.laps))

    orders = float(players)  # who is to play, and who follows
    if rules.order == LEADER_FIRST:
        orders *= players
    if detail.laps and rules.rounds > 1 and rules.starter in (RANDOM, LOSER):
        orders *= players
    kept = count_kept(np.concatenate(reached))
    if later_endings is not None:
        kept = np.clip(count_kept(later_endings), kept, _MOST_GROWTH * kept)
    player_kept, table_kept = kept.tolist()
    tables = orders * float(player_kept) ** players * table_kept * _standings(lineup, detail, laps, reached)

    usual = fullest
    if rules.has_pot and rules.refill == NEVER:  # most tables have little left in the pot
        usual = graphs[len(graphs) // (players + 1 if rules.rounds == 1 else 2)]
        reached = _endings_reached(lineup, usual)
    results = sum(map(len, reached)) / len(reached)
    if rules.target:  # near the target, a turn has few ways to end
        results = min(results, 1 + len(usual.endings) // 2)
    choices = len(usual.winnings) * len(undecided_seats(lineup)) / players
    return Size(tables, tables * results, depth=0, positions=tables * choices if choices else 0, questions=0)


def _endings_reached(lineup: Lineup, graph: Graph) -> list[Array]:
    """For each player. One that watches the table may come to any."""
    return [
        graph.endings if player.reads else graph.endings[Play(graph, player.plan(graph, Situation())).endings]
        for player in lineup.players
    ]


def _standings(lineup: Lineup, detail: Detail, laps: int, reached: list[Array]) -> float:
    """The ways for the scores, the pot, the lap and the round to stand: the least of the bounds that the rules give."""
    rules, graphs = lineup.referee.rules, lineup.referee.graphs
    players, pot = rules.players, graphs[-1].pot
    amounts = np.concatenate(reached)[:, BANKED]
    possible = amounts if len(graphs) == 1 else np.concatenate([graph.endings[:, BANKED] for graph in graphs])
    unit, only_gains = int(np.gcd.reduce(possible)) or 1, possible.min() >= 0
    most = (int(amounts.max(initial=0)) - int(amounts.min(initial=0))) // unit  # by which a turn can change a score
    pots = len(graphs) if rules.refill != EVERY_TURN else 1
    all_laps = laps * rules.rounds

    bounds = [math.inf]
    if rules.has_pot and rules.refill == NEVER and only_gains:
        beyond_pot = max(int(graph.endings[:, BANKED].max()) - graph.pot for graph in graphs)
        total = rules.rounds * (pot + max(0, beyond_pot)) // unit
        hidden = all_laps * pots / 2 if rules.laps and rules.rounds > 1 else laps
        bounds.append(math.comb(total + players, players) * float(hidden))
    if rules.laps:
        spans = np.arange(1, all_laps + 1, dtype=float) * most
        if detail.scores == GAPS:  # (span + 1) ** players less span ** players, without that subtraction's rounding
            ways = sum((spans + 1) ** power * spans ** (players - 1 - power) for power in range(players))
        else:
            ways = (spans + 1) ** players
        bounds.append(float(np.sum(ways)) * pots)
    if rules.target and only_gains:
        span = rules.target / unit + (most / 2 if rules.equal_turns or rules.last_turn else 0)
        bounds.append(max(1, span) ** players * pots * all_laps)
    return min(bounds)
