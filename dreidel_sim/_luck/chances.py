"""Each seat's chance to win from a table of a push-your-luck game: solved where that is cheap, or played out."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from .._core.intervals import Z95
from .._core.jit import Array, lean, signed
from .._core.playouts import Playouts, Watch, distinct, shares_of
from .._core.tension import Counts, Tension, count_turns
from .._output.errors import Unsolvable
from .arrays import NOT_FOUND
from .chain import Chain, Room, evaluate, new_room
from .kernels.games import GameSimulator
from .solvers.exact import GameSolver
from .solvers.limits import LIMITS
from .table.graph import OVER, TableGraph
from .table.keys import forget
from .table.lineup import Lineup
from .table.rules import records

_CHEAP = 300_000_000  # steps of arithmetic
_MOST_MOVES = 5_000_000  # that are listed for the chances at some given tables, before the rest are played out
_LEAST_MOVES = 100_000  # that one listing counts as, however small it is


@lean
def _back_up(chain: Chain, weights: Array, no_rewards: Array, values: Array, room: Room) -> None:
    """Fill in the values of all nodes from those of the nodes that have no moves."""
    for component in range(len(chain.loops) - 1, -1, -1):
        low, high = signed(chain.bounds[component]), signed(chain.bounds[component + 1])
        if chain.first[high] > chain.first[low]:
            evaluate(chain, weights, low, high, no_rewards, values, room)


def _solve_chances(lineup: Lineup, graph: TableGraph, weights: Array) -> Array:
    """[node, seat]"""
    players, ends = len(lineup.seats), np.flatnonzero(graph.seats == OVER)
    chances = np.zeros((len(graph.seats), players))
    chances[ends] = shares_of(lineup.referee.judge(graph.tables_at(ends))[0], players)
    no_rewards = np.zeros((np.diff(graph.chain.bounds).max(), players))
    _back_up(graph.chain, weights, no_rewards, chances, new_room(graph.chain))
    return chances


@lean
def _chance_to_end(chain: Chain, weights: Array, is_over: Array, ending: Array) -> None:
    for node in range(len(ending)):
        for move in range(chain.first[node], chain.first[node + 1]):
            if is_over[chain.targets[move]]:
                ending[node] += weights[chain.weights_at[node] + move - chain.first[node]]


class TableTension(Tension):
    def __init__(self, simulator: GameSimulator, solver: GameSolver) -> None:
        self._simulator, self._solver, self._lineup = simulator, solver, simulator.lineup
        self.players, self.compiled = len(self._lineup.seats), not simulator.referee.after_turn

    @property
    def opening(self) -> Array:
        return self._lineup.referee.opening.batch()

    def movers(self, tables: Array) -> Array:
        return records(tables)["seat"]

    def play_out(self, tables: Array, stream: Array, halt: Array, watch: Watch | None = None) -> Array:
        return self._simulator.play_out(tables, stream, halt, watch)

    def exact_cost(self) -> int:
        return self._solver.cost

    def solve(self) -> Counts:
        graph = self._solver.graph
        weights, ending = self._solver.solved_plays().chances, np.zeros(len(graph.seats))
        _chance_to_end(graph.chain, weights, graph.seats == OVER, ending)
        turns = graph.turns()
        counts = count_turns(_solve_chances(self._lineup, graph, weights)[turns], graph.seats[turns], ending[turns])
        return Counts(*(self._solver.visits[turns] @ counts).tolist())


class Chances(NamedTuple):
    values: Array  # [table, seat]
    errors: Array  # [table, seat]: standard errors, which are 0 where the chance is exact


def chances_at(lineup: Lineup, tables: Array, seed: int, margin: float = 0.01) -> Chances:
    """Each seat's chance at each table, exact or within the margin. It is quickest with the earliest tables first."""
    players, is_over = len(lineup.seats), records(tables)["over"]
    chances = Chances(np.full((len(tables), players), np.nan), np.zeros((len(tables), players)))
    chances.values[is_over] = shares_of(lineup.referee.judge(tables[is_over])[0], players)
    solver = GameSolver(lineup)
    with suppress(Unsolvable):
        if solver.cost <= _CHEAP:
            _solve_some(solver, tables, chances.values)
    left = np.isnan(chances.values[:, 0])
    if left.any():
        chances.values[left], chances.errors[left] = _play_out(solver, tables[left], seed, margin)
    return chances


def _solve_some(solver: GameSolver, tables: Array, values: Array) -> None:
    """Solve the game from the first table that has no values, which answers for all that can follow it, and repeat.

    One listing from the opening would not do, since people come to tables that the strategies never would.
    """
    lineup, moves_left = solver.lineup, _MOST_MOVES
    while moves_left > 0 and len(left := np.flatnonzero(np.isnan(values[:, 0]))):
        start = lineup.referee.state(tables[left[:1]])
        graph = next(solver.graphs(limits=LIMITS._replace(moves=moves_left), start=start))
        solved = np.empty((len(graph.seats), values.shape[1]))
        solved[graph.order] = _solve_chances(lineup, graph, solver.solved_plays().chances)
        solved[solved.sum(axis=1) < 1 - 1e-9] = np.nan  # play may go on past the tables that were listed
        wanted = tables[left]
        forget(lineup.referee.rules, graph.detail, wanted)
        found = graph.tables.find(wanted)
        values[left[found != NOT_FOUND]] = solved[found[found != NOT_FOUND]]
        moves_left -= max(len(graph.chain.targets), _LEAST_MOVES)


def _play_out(solver: GameSolver, tables: Array, seed: int, margin: float) -> Chances:
    different, numbers = distinct(tables)
    tension = TableTension(GameSimulator(solver.lineup), solver)
    playouts = Playouts(tension, different, np.random.SeedSequence(seed), threads=1)

    def variances() -> Array:
        """Of one play-out. A seat that has always won, or always lost, may yet do otherwise."""
        variance: Array = playouts.chances * (1 - playouts.chances) + 1 / playouts.counts[:, None]
        return variance

    playouts.add(np.full(len(different), math.ceil(4 / margin)))  # enough to tell how many more are needed
    playouts.add(np.ceil(variances().max(axis=1) * (Z95 / margin) ** 2).astype(np.int64))
    return Chances(playouts.chances[numbers], np.sqrt(variances() / playouts.counts[:, None])[numbers])
