"""Exact answers for one turn: how it ends, how long it takes, and how best to play it.

Best play is an optimal stopping problem. With worth[e] for ending at e, the value V of each node is

    V(ending) = worth,    V(position) = Σ chance × V(next),    V(choice) = the most V of any option.

Components are solved from the last to the first, and one that loops by policy iteration (Howard, 1960).
`values` is [node, 2]: the second goal only breaks ties in the first, and a tie in both banks.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, inner, lean, signed, unsigned
from ..._output.errors import Unsolvable
from ..chain import Room, evaluate, new_room, spans, visits
from .graph import BANKED, NO_CEILING, NOT_ONE, Graph, TurnArrays, kept_with_graph

TOLERANCE = 1e-10  # values this close are equal
_TIE_BREAKING_ROUNDS = 100  # of policy iteration; ties within the tolerance could chase each other for ever
_STILL_GOING = -1  # after all the rows that there was room for
_UNSETTLED = "The best play of this turn could not be found: its values do not settle."


class SolvedTurn(NamedTuple):
    chances: Array  # [ending]
    draws: float  # on average

    @property
    def ends(self) -> bool:
        """False if the turn may go on for ever, or so long that its chances cannot be worked out."""
        return bool(abs(self.chances.sum() - 1) < 1e-9)


def outcomes(graph: Graph, weights: Array) -> SolvedTurn:
    """The visits to an ending are its chance, and each visit to a position is one draw."""
    reached = visits(graph.chain, weights)
    chances = reached[graph.ending_nodes]
    reached[graph.ending_nodes] = reached[graph.choice_nodes] = 0
    return SolvedTurn(chances, float(reached.sum()))


@lean
def _fill_lengths(turn: TurnArrays, weights: Array, columns: Array, chances: Array, mass: Array, done: int) -> int:
    """Follow `mass[draws % 2]` through the turn, draw by draw. Returns the rows used, or _STILL_GOING."""
    chain = turn.chain
    for row in range(len(chances)):
        now, later = mass[(done + row) % 2], mass[(done + row + 1) % 2]
        going = 0.0
        for choosing in (True, False):  # a choice takes no draw, so its mass moves on first
            for node in range(len(now)):
                if now[node] == 0 or (turn.choice_of[node] != NOT_ONE) != choosing:
                    continue
                here, now[node] = now[node], 0
                if turn.ending_of[node] != NOT_ONE:
                    chances[row, columns[turn.ending_of[node]]] += here
                elif here > 1e-30:
                    into = now if choosing else later
                    going += 0 if choosing else here
                    for move in range(chain.first[node + 1] - chain.first[node]):
                        target = chain.targets[unsigned(chain.first[node] + move)]
                        into[unsigned(target)] += here * weights[unsigned(chain.weights_at[node] + move)]
        if going < 1e-17:
            return row + 1
    return _STILL_GOING


def lengths(graph: Graph, weights: Array, columns: Array, longest: int) -> Array:
    """The chance of each `[draws, column]`, where ending e counts in `columns[e]`. It has at most `longest` rows."""
    mass = np.zeros((2, graph.size))
    mass[0, 0] = 1
    parts: list[Array] = []
    done, width = 0, int(columns.max()) + 1
    while done < longest:
        part = np.zeros((min(longest - done, max(128, done)), width))
        used = _fill_lengths(graph.arrays, weights, columns, part, mass, done)
        if used != _STILL_GOING:
            parts.append(part[:used])
            break
        parts.append(part)
        done += len(part)
    return np.concatenate(parts)


class Workspace(NamedTuple):
    """What `play_best` fills, and the room that it works in."""

    weights: Array  # with the best plan in it
    picks: Array  # [choice]: the option taken
    values: Array  # [node, goal]; the caller fills in the endings
    no_rewards: Array
    room: Room
    tolerance: float


def new_workspace(turn: TurnArrays, weights: Array, tolerance: float = TOLERANCE) -> Workspace:
    nodes = len(turn.choice_of)
    picks = np.zeros(len(turn.winnings), np.int32)
    return Workspace(weights, picks, np.zeros((nodes, 2)), np.zeros((nodes, 2)), new_room(turn.chain), tolerance)


@inner
def is_better(values: Array, node: int, other: int, tolerance: float = TOLERANCE, breaks_ties: bool = True) -> bool:
    """Whether `node` beats `other` on the first goal, or ties on that and beats it on the second."""
    gain = values[unsigned(node), 0] - values[unsigned(other), 0]
    tolerance += 1e-14 * abs(values[unsigned(other), 0])  # the rounding of a large value
    if breaks_ties and abs(gain) <= tolerance:
        return bool(values[unsigned(node), 1] - values[unsigned(other), 1] > TOLERANCE)
    return bool(gain > tolerance)


@lean
def play_best(turn: TurnArrays, start: int, stop: int, ceiling: int, work: Workspace) -> None:
    """Solve the components from `start` up to `stop`. Winnings of `ceiling` or more are banked without asking."""
    chain, weights, picks, values = turn.chain, work.weights, work.picks, work.values
    for component in range(stop - 1, start - 1, -1):
        low, high = signed(chain.bounds[unsigned(component)]), signed(chain.bounds[unsigned(component + 1)])
        if turn.ending_of[unsigned(low)] != NOT_ONE:
            continue
        loops = chain.loops[unsigned(component)]
        for node in range(low, high):  # begin by banking everywhere
            first, weight_at = chain.first[unsigned(node)], chain.weights_at[unsigned(node)]
            moves, choice = chain.first[unsigned(node + 1)] - first, turn.choice_of[unsigned(node)]
            goal, tie_break = 0.0, 0.0
            if choice != NOT_ONE:
                picks[unsigned(choice)] = 0
                for move in range(moves):
                    weights[unsigned(weight_at + move)] = move == 0
            elif not loops:
                for move in range(moves):
                    target, chance = (
                        unsigned(chain.targets[unsigned(first + move)]),
                        weights[unsigned(weight_at + move)],
                    )
                    goal += chance * values[target, 0]
                    tie_break += chance * values[target, 1]
            values[unsigned(node), 0], values[unsigned(node), 1] = goal, tie_break
        for rounds in range(10 * (_TIE_BREAKING_ROUNDS + high - low)):
            if loops:
                evaluate(chain, weights, low, high, work.no_rewards, values, work.room)
            improved = False
            for node in range(low, high):
                choice = turn.choice_of[unsigned(node)]
                if choice == NOT_ONE:
                    continue
                first, weight_at = chain.first[unsigned(node)], chain.weights_at[unsigned(node)]
                before = best = signed(picks[unsigned(choice)])
                if turn.winnings[unsigned(choice)] < ceiling:
                    for move in range(chain.first[unsigned(node + 1)] - first):
                        option, rival = chain.targets[unsigned(first + move)], chain.targets[unsigned(first + best)]
                        if is_better(values, option, rival, work.tolerance, rounds < _TIE_BREAKING_ROUNDS):
                            best = move
                weights[unsigned(weight_at + before)], weights[unsigned(weight_at + best)] = 0, 1
                picks[unsigned(choice)] = best
                improved |= best != before
                if not loops:
                    target = unsigned(chain.targets[unsigned(first + best)])
                    values[unsigned(node), 0], values[unsigned(node), 1] = values[target, 0], values[target, 1]
            if not (loops and improved):
                break
        else:
            raise Unsolvable(_UNSETTLED)


class BestTurn(NamedTuple):
    picks: Array  # [choice]
    values: Array  # [node]: for a position, what going on from it is worth
    tie_breaks: Array  # [node]: likewise, by the second goal


def best_turn(graph: Graph, worth: Array, ceiling: int = NO_CEILING) -> BestTurn:
    """The best play, given the `worth[ending, goal]` of each way to end."""
    work = new_workspace(graph.arrays, graph.weights(np.zeros(graph.options_at[-1])))
    work.values[graph.ending_nodes, : worth.shape[1]] = worth
    play_best(graph.arrays, 0, len(graph.chain.loops), ceiling, work)
    return BestTurn(work.picks, work.values[:, 0].copy(), work.values[:, 1].copy())


@kept_with_graph
def best_ev(graph: Graph) -> BestTurn:
    """The play that banks the most, on average, in this turn."""
    return best_turn(graph, graph.endings[:, [BANKED]])


@kept_with_graph
def best_ways_on(graph: Graph) -> Array:
    """At each choice, the option from which going on is worth most to `best-ev`, and the first among equals."""
    starts, counts = graph.options_at[:-1], graph.option_counts
    if not len(starts):
        return starts
    options = np.arange(graph.options_at[-1]) - np.repeat(starts, counts)
    nodes = graph.chain.targets[spans(graph.chain.first[graph.choice_nodes], counts)]
    goes_on = graph.arrays.ending_of[nodes] == NOT_ONE
    has_picks = np.add.reduceat(goes_on, starts).max() > 1
    worth = np.where(goes_on, best_ev(graph).values[nodes] if has_picks else 0, -np.inf)
    is_best = worth >= np.repeat(np.maximum.reduceat(worth, starts), counts) - TOLERANCE
    picks: Array = np.minimum.reduceat(np.where(is_best, options, len(options)), starts)
    return picks
