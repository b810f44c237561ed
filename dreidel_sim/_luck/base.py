"""What every push-your-luck game can say about itself. Chapters, cards, advice and log checks stand on this."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Self

from .._core.game import Game
from .._core.strategies import Strategy
from .table.options import TableOptions
from .table.referee import Referee
from .turn.explorer import TurnRules
from .turn.function import Words
from .turn.graph import Graph
from .turn.size import TurnTooLarge

_LARGE_TURN = 20_000  # moves; Pig has 800, and Farkle over 200,000


class LuckRules(Game):
    """A whole game, or one turn of it alone."""

    words: Words

    @property
    @abstractmethod
    def turn_rules(self) -> TurnRules:
        """The turn function with its options set, and its graph from each opening."""

    @property
    @abstractmethod
    def turn_fields(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def full_pot(self) -> int:
        """It is 0 where the turn has no pot."""

    @abstractmethod
    def turn(self, **changes: Any) -> "LuckRules":
        """One turn alone, from the full pot and with the game's limit."""

    @property
    def equipment(self) -> list[str]:
        """What a turn is played with, for the rules card."""
        return []

    def turn_sentences(self) -> list[str]:
        """How a turn is played, for the rules card. A designer's function speaks through its docstring."""
        own = [name for name in self.options() if not self.options()[name].wording]
        return [self.about, *self._option_sentences(own)]

    def for_players(self, strategies: Sequence[Strategy]) -> Self:
        """The game with the graphs that these strategies need. Only a player who picks needs any but the usual."""
        return self

    @property
    def first_graph(self) -> Graph:
        """The turn as it is played alone: from the full pot, and with every other field at its default."""
        return self.turn_rules.graph(self.turn_rules.opening(self.full_pot))

    @property
    def can_be_explored(self) -> bool:
        try:
            return self.first_graph is not None
        except TurnTooLarge:
            return False

    @property
    def has_large_turn(self) -> bool:
        """Whether it takes seconds to explore the turn, or to make a plan for every score."""
        return not self.can_be_explored or len(self.first_graph.chain.targets) > _LARGE_TURN

    @property
    def has_pot(self) -> bool:
        return "pot" in self.turn_fields


_kept_referee = lru_cache(maxsize=16)(Referee)


class TableGameRules(LuckRules):
    """A whole game."""

    @property
    @abstractmethod
    def table(self) -> TableOptions: ...

    @property
    def after_turn(self) -> Callable[..., Any] | None:
        return None

    @property
    def referee(self) -> Referee:
        return _kept_referee(self.turn_rules, self.table)

    @property
    def full_pot(self) -> int:
        return self.table.full_pot if self.has_pot else 0

    @property
    def seats(self) -> int:
        return self.table.players
