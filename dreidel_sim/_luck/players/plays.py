"""A *play* is how one turn will be played: a graph and a plan, with what the scores change about that plan."""

from functools import cached_property

import numpy as np

from ..._core.jit import Array, lean
from ..chain import Chain
from ..turn.graph import NO_CEILING, NO_FLOOR, NOT_ASKED, Graph
from ..turn.solver import best_ev, best_ways_on


def plan_from_chances(graph: Graph, chances: Array) -> Array:
    """The plan of a strategy that banks with these chances. Banking takes the most that a choice offers."""
    chances = np.where(graph.is_open, chances, 1.0)
    plan = np.zeros(graph.options_at[-1])
    plan[graph.options_at[:-1]] = chances
    plan[graph.options_at[:-1] + best_ways_on(graph)] += 1 - chances
    unasked = graph.winnings == NOT_ASKED
    if unasked.any():
        _take(graph, plan, unasked, best_ev(graph).picks)
    return plan


def _take(graph: Graph, plan: Array, choices: Array, picks: Array) -> None:
    """Change the plan so that at the chosen choices it always takes these picks."""
    plan[np.repeat(choices, graph.option_counts)] = 0
    plan[(graph.options_at[:-1] + picks)[choices]] = 1


def most_risked(graph: Graph, plan: Array) -> int:
    """The most winnings with which the plan may do anything but bank them. No ceiling above that changes it."""
    if not len(graph.winnings):
        return NOT_ASKED
    others = np.add.reduceat(plan, graph.options_at[:-1]) - plan[graph.options_at[:-1]]
    return int(graph.winnings[others > 0].max(initial=NOT_ASKED))


@lean
def _mark_reached(chain: Chain, weights: Array, reached: Array, waiting: Array) -> None:
    reached[0], waiting[0], count = True, 0, 1
    while count:
        count -= 1
        node = waiting[count]
        for move in range(chain.first[node + 1] - chain.first[node]):
            target = chain.targets[chain.first[node] + move]
            if weights[chain.weights_at[node] + move] > 0 and not reached[target]:
                reached[target], waiting[count] = True, target
                count += 1


class Play:
    """It never banks less than `floor`, and always banks `ceiling` or more. Between them it follows its plan."""

    def __init__(self, graph: Graph, plan: Array, floor: int = NO_FLOOR, ceiling: int = NO_CEILING) -> None:
        self.graph, self.plan, self.floor, self.ceiling = graph, plan, floor, ceiling

    def weights(self) -> Array:
        """The chance of every move in the graph. They are made afresh, since a large game has thousands of plays."""
        graph = self.graph
        weights = graph.weights(self.plan)
        plan = weights[len(graph.chances) :]
        if self.floor > NO_FLOOR:
            _take(graph, plan, graph.is_open & (graph.winnings < self.floor), best_ways_on(graph))
        if self.ceiling < NO_CEILING:
            _take(graph, plan, graph.winnings >= self.ceiling, np.zeros_like(graph.winnings))
        return weights

    def reached(self) -> Array:
        """Whether it can come to each node."""
        reached = np.zeros(self.graph.size, bool)
        _mark_reached(self.graph.chain, self.weights(), reached, np.empty(self.graph.size, np.int32))
        return reached

    @cached_property
    def endings(self) -> Array:
        """The numbers of the graph's endings that it can come to."""
        numbers: Array = self.reached()[self.graph.ending_nodes].nonzero()[0]
        return numbers
