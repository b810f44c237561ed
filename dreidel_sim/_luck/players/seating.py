"""Making a player of any strategy."""

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..turn.explorer import TurnRules
from ..turn.graph import NO_FLOOR, Graph
from .own_strategy import OwnPlayer
from .player import Player, Situation
from .strategies import Banking


class BuiltInPlayer:
    def __init__(self, strategy: Banking) -> None:
        self.strategy, self.reads = strategy, set(strategy.reads)
        self._plans: dict[Graph, Array] = {}

    def plan(self, graph: Graph, situation: Situation) -> Array:
        if graph not in self._plans:
            self._plans[graph] = self.strategy.plan(graph)
        return self._plans[graph]

    def floor(self, graph: Graph, situation: Situation) -> int:
        floor = self.strategy.floor(situation)
        # All the floors that are out of reach play alike.
        return floor if floor == NO_FLOOR else min(floor, graph.most_winnings + 1)


def new_player(strategy: Strategy, turn: TurnRules) -> Player:
    if isinstance(strategy, Banking):
        return BuiltInPlayer(strategy)
    return OwnPlayer(strategy, turn)
