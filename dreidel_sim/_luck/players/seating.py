"""Making a player of any strategy."""

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..turn.explorer import TurnRules
from ..turn.graph import NO_FLOOR, Graph
from ..turn.positions import Position
from .own_strategy import OwnPlayer
from .picking import PickingPlayer, banking_of, picks_for_itself
from .player import Banker, Player, Situation, Turns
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

    def chances(self, turns: Turns, situation: Situation) -> Array:
        chances: Array = self.strategy.chances(turns) * (turns.winnings >= self.strategy.floor(situation))
        return chances

    def chance(self, position: Position, opening: Position, situation: Situation) -> float:
        return float(self.chances(Turns([position], opening), situation)[0])


def new_banker(strategy: Strategy, turn: TurnRules) -> Banker:
    banking = banking_of(strategy)
    return BuiltInPlayer(banking) if isinstance(banking, Banking) else OwnPlayer(banking, turn)


def new_player(strategy: Strategy, turn: TurnRules) -> Player:
    banker = new_banker(strategy, turn)
    return PickingPlayer(strategy, banker, turn) if picks_for_itself(strategy) else banker
