"""A user's function as a player: its answers about every choice become a plan, in each situation that arises."""

from abc import ABC, abstractmethod
from numbers import Real
from typing import Any

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..turn.explorer import TurnRules
from ..turn.graph import NO_FLOOR, Graph, kept_with_graph
from ..turn.positions import Position
from .asking import Asker, Question, WrongAnswer
from .player import Situation, Turns
from .plays import plan_from_chances


class AskedPlayer(ABC):
    """One whose plans come from asking. It is asked once for each graph and each value of what it reads."""

    def __init__(self) -> None:
        self._plans: dict[tuple[Graph, bytes], Array] = {}  # by the answers
        self._plan_for: dict[tuple[Any, ...], Array] = {}  # by the graph, and what it reads of a situation

    @property
    @abstractmethod
    def reads(self) -> set[str]: ...

    @abstractmethod
    def _answers(self, graph: Graph, situation: Situation) -> Array: ...

    @abstractmethod
    def _plan_from(self, graph: Graph, answers: Array) -> Array: ...

    def _seen(self, graph: Graph, situation: Situation) -> tuple[Any, ...]:
        return graph, *((name, getattr(situation, name)) for name in sorted(self.reads))

    def plan(self, graph: Graph, situation: Situation) -> Array:
        plan = self._plan_for.get(self._seen(graph, situation))
        if plan is None:
            answers = self._answers(graph, situation)
            key = graph, answers.tobytes()
            if key not in self._plans:
                self._plans[key] = self._plan_from(graph, answers)
            plan = self._plan_for[self._seen(graph, situation)] = self._plans[key]  # it may now have read more
        return plan

    def floor(self, graph: Graph, situation: Situation) -> int:
        return NO_FLOOR


def _read_chance(answer: Any, _question: Question) -> float:
    if answer is True or answer is False:
        return answer
    if isinstance(answer, Real | np.bool_) and 0 <= float(answer) <= 1:
        return float(answer)
    raise WrongAnswer("It must return True to bank, False to go on, or a chance of banking from 0 to 1.")


@kept_with_graph
def _asked_about(graph: Graph) -> tuple[Turns, Array]:
    """Each `Turn` that a choice asks about, once, and its place among them for each choice that has one."""
    asked = [position for position in graph.asked if position is not None]
    distinct = {id(position): position for position in asked}
    places = {identity: place for place, identity in enumerate(distinct)}
    return Turns(list(distinct.values()), graph.opening), np.array([places[id(each)] for each in asked], np.int32)


class OwnPlayer(AskedPlayer):
    def __init__(self, strategy: Strategy, turn: TurnRules) -> None:
        super().__init__()
        assert strategy.function
        self.strategy = strategy
        self._asker = Asker(f"The strategy {strategy.label}", strategy.function, turn, _read_chance, may_waver=True)

    @property
    def reads(self) -> set[str]:
        return self._asker.reads

    def chances(self, turns: Turns, situation: Situation) -> Array:
        return self._asker.answers(turns, lambda: [(each, None) for each in turns.asked], turns.opening, situation)

    def chance(self, position: Position, opening: Position, situation: Situation) -> float:
        return self._asker.answer((position, None), opening, situation)

    def _answers(self, graph: Graph, situation: Situation) -> Array:
        return self.chances(_asked_about(graph)[0], situation)

    def _plan_from(self, graph: Graph, answers: Array) -> Array:
        chances = np.zeros(len(graph.winnings))
        chances[graph.is_open] = answers[_asked_about(graph)[1]]
        return plan_from_chances(graph, chances)
