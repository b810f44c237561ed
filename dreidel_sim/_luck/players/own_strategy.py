"""Turning a user's function into plans, by asking it about every choice in each situation that arises."""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..._core.user_code import USER_ERRORS, failure
from ..._core.watchdog import Watchdog
from ..._output.errors import InputError
from ..turn.explorer import TurnRules
from ..turn.graph import NO_FLOOR, Graph
from ..turn.positions import SEEN_FIELDS
from .player import Situation
from .plays import plan_from_chances

MAX_ANSWERS = 20_000_000
_CHECKED_ANSWERS = 500_000  # each of these is asked for twice
_SPOT_CHECK = 16  # after them, only one in this many is


class _Questions(NamedTuple):
    """One graph's choices, as the function sees them."""

    chances: Array  # of banking, as first answered
    choices: list[int]  # those whose answer read the table
    views: list[Any]


class OwnPlayer:
    def __init__(self, strategy: Strategy, turn: TurnRules) -> None:
        assert strategy.function
        label, position_type = strategy.label, turn.function.position_type
        self.strategy, self.label, self.function = strategy, label, strategy.function
        self.reads: set[str] = set()  # the fields of a Situation that it has been seen to read
        self._situation, self._has_read, self._answers = Situation(), False, 0
        self._questions: dict[Graph, _Questions] = {}
        self._plans: dict[tuple[Graph, bytes], Array] = {}
        self._plan_for: dict[tuple[Any, ...], Array] = {}  # by the graph, and by what it reads of a situation
        self._watchdog = Watchdog(lambda: f"a call of the strategy {label}")
        fields = {name: property(self._reader(name)) for name in SEEN_FIELDS}
        self._view_type: Any = type(position_type.__name__, (position_type,), {"__slots__": (), **fields})

    def _reader(self, name: str) -> Callable[[Any], int]:
        index = Situation._fields.index(name)

        def read(_view: Any) -> int:
            self._has_read = True
            self.reads.add(name)
            return self._situation[index]

        return read

    def plan(self, graph: Graph, situation: Situation) -> Array:
        """Equal plans are one and the same array."""
        seen = (graph, *(getattr(situation, name) for name in sorted(self.reads)))
        if seen in self._plan_for:
            return self._plan_for[seen]
        self._situation, reads_before = situation, len(self.reads)
        if graph in self._questions:
            known = self._questions[graph]
            chances = known.chances.copy()
            chances[known.choices] = self._ask_twice(known.views)[0]
        else:
            chances = self._ask_everything(graph)
        key = (graph, chances.tobytes())
        if key not in self._plans:
            self._plans[key] = plan_from_chances(graph, chances)
        if len(self.reads) == reads_before:
            self._plan_for[seen] = self._plans[key]
        else:
            self._plan_for.clear()
        return self._plans[key]

    def floor(self, graph: Graph, situation: Situation) -> int:
        return NO_FLOOR

    def _ask_everything(self, graph: Graph) -> Array:
        choices = np.flatnonzero(graph.is_open).tolist()
        views = [self._view_type._make(graph.asked[choice]) for choice in choices]
        # A small turn is asked more often, or a coin could match itself by luck.
        answers, reading = self._ask_twice(views, repeats=1 + 64 // max(1, len(views)))
        chances = np.zeros(len(graph.winnings))
        chances[choices] = answers
        self._questions[graph] = _Questions(chances, [choices[i] for i in reading], [views[i] for i in reading])
        return chances

    def _ask_twice(self, views: list[Any], repeats: int = 1) -> tuple[list[float], list[int]]:
        """The answers, and which of them read the table. Asking again backwards exposes chance, and memory."""
        self._answers += len(views)
        if self._answers > MAX_ANSWERS:
            raise InputError(
                f"The strategy {self.label} reads {' and '.join(sorted(self.reads))}, so it has more than "
                f"{MAX_ANSWERS:,} positions to answer. Lower rounds, laps, the pot or the target, or have it read less."
            )
        answers, reading = [], []
        with self._watchdog.watch() as call:
            for index, view in enumerate(views):
                call[0], self._has_read = index, False
                answers.append(self._ask(view))
                if self._has_read:
                    reading.append(index)
            step = 1 if self._answers <= _CHECKED_ANSWERS else _SPOT_CHECK
            for index in list(range(len(views) - 1, -1, -step)) * repeats:
                call[0] = index
                if self._ask(views[index]) != answers[index]:
                    raise self._two_ways(views[index])
        return answers, reading

    def _two_ways(self, view: Any) -> InputError:
        return InputError(
            f"The strategy {self.label} answered one position two ways ({self._describe(view)}). It must "
            "depend on the position alone, not on random or on earlier calls. To waver, return a chance."
        )

    def _ask(self, view: Any) -> float:
        try:
            answer = self.function(view)
        except USER_ERRORS as error:
            raise failure(f"The strategy {self.label}", error, f"at {self._describe(view)}") from None
        if answer is True or answer is False:
            return answer
        if isinstance(answer, Real | np.bool_) and 0 <= float(answer) <= 1:
            return float(answer)
        raise InputError(
            f"The strategy {self.label} returned {answer!r:.60} at {self._describe(view)}. "
            "It must return True to bank, False to go on, or a chance of banking from 0 to 1."
        )

    def _describe(self, view: Any) -> str:
        seen = {name: value for name, value in self._situation._asdict().items() if name in self.reads}
        return ", ".join(f"{name}={value!r}" for name, value in (view._asdict() | seen).items())
