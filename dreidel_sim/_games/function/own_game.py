"""`@ds.game`: a function as a game like any other."""

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self

from ..._core.declaration import read_options, summary
from ..._core.function_game import FunctionGame
from ..._core.game import Match
from ..._core.metrics import Metric
from ..._core.redefinition import note_globals
from ..._core.settings import one_or_many
from ..._core.strategies import Strategies, Strategy
from ..._output.errors import InputError
from .match import OwnMatch
from .outcome import Shape, declared_shape, draws_field, metrics_of
from .plain import Plain, no_exact_answer
from .plan import plan_for

if TYPE_CHECKING:
    from ..._report.chapter import Chapter


@dataclass(frozen=True, repr=False)
class OwnGame(FunctionGame):
    arguments = "rng"

    # Only the copy in a result remembers its shape: until then, a notebook may change what it depends on.
    _shape: Shape | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        rules = ", ".join(f"{name}={value!r}" for name, value in self._values)
        return f"{self.__wrapped__.__name__}({rules})"

    def _replace(self, changes: Mapping[str, Any]) -> Self:
        return replace(super()._replace(changes), _shape=None)

    def _plain(self) -> Plain:
        return Plain(self.__wrapped__, dict(self._values), self.changed_rules())

    def _played_shape(self) -> Shape:
        return self._shape or self._plain().first_games(most=1).shape

    def _fields(self) -> Shape:
        """From the annotations if they tell enough, so that listing the rules plays no game."""
        return self._shape or declared_shape(self.__wrapped__) or self._played_shape()

    def metrics(self) -> Sequence[Metric]:
        return metrics_of(self._fields())

    @property
    def draws(self) -> str | None:  # type: ignore[override]
        found = draws_field(self._fields())
        return found.name if found else None

    @property
    def seats(self) -> int:
        if not any(each.seats for each in self._fields()):
            return 1
        return max(each.seats or 1 for each in self._played_shape())

    def chapter(self) -> "Chapter":
        from .chapter import chapter_for  # late, as only `report` needs it

        return chapter_for(self)

    def check_solvable(self) -> None:
        raise no_exact_answer(self.__wrapped__.__name__)

    def bind(self, strategies: Strategies = None, requested: Iterable[str] = ()) -> Match:
        match = self._bind(one_or_many(strategies))
        match.requested = frozenset(requested)
        return match

    def _bind(self, strategies: Sequence[Strategy]) -> Match:
        if strategies:
            raise InputError(
                f"{self.name} takes no strategy, since its function makes every choice itself. "
                "Make the choice one of its options, and set that as a rule."
            )
        plain = self._plain()
        plan = plan_for(plain)
        game = copy.copy(self)  # a copy keeps its variant
        vars(game).update(_shape=plan.shape)
        return OwnMatch(game, plain, plan)


def game(function: Callable[..., Any]) -> OwnGame:
    """Make a game of a function that plays it once.

    Args:
        function: its first argument is a `numpy.random.Generator`. The others become rule options, typed by their
            defaults. It returns a NamedTuple, whose fields become metrics; a tuple gives one figure for each seat.

    Example:
        >>> from typing import NamedTuple
        >>> class Outcome(NamedTuple):
        ...     six: bool
        >>> @ds.game
        ... def one_roll(rng, sides=6):
        ...     return Outcome(rng.integers(1, sides + 1) == 6)
        >>> round(ds.simulate(one_roll(sides=10), n=10_000, seed=1).estimate("six").value, 1)
        0.1
    """
    if not isinstance(function, FunctionType) or inspect.iscoroutinefunction(function):
        raise InputError(f"@ds.game goes directly above a plain function (def), which {function!r} is not.")
    note_globals(function)
    options = read_options(function)
    declared_shape(function)  # a field with a column's name is refused at once
    name, values = function.__name__, tuple((name, option.default) for name, option in options.items())
    title = name.replace("_", " ").strip().capitalize()
    return OwnGame(function, name, title, summary(function) or "A game of your own.", options, values)
