"""A *player* is a strategy seated at one game: it makes a plan for any graph, in any situation."""

from typing import NamedTuple, Protocol

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..turn.graph import Graph


class Situation(NamedTuple):
    """What a player may see of the table. The defaults are those of a turn played alone."""

    score: int = 0
    lead: int = 0
    round: int = 1
    lap: int = 1
    # Only built-in players read these:
    waiting: int = 0  # how many have yet to play in this lap
    closing: bool = False  # whether the last turns of `last_turn` have begun


class Player(Protocol):
    @property
    def strategy(self) -> Strategy: ...

    @property
    def reads(self) -> set[str]:
        """The fields of a Situation that it has been seen to read. Any call of `plan` may add to them."""

    def plan(self, graph: Graph, situation: Situation) -> Array:
        """Equal plans are one and the same array."""

    def floor(self, graph: Graph, situation: Situation) -> int:
        """It banks no less than this, whatever its plan says. Most players have NO_FLOOR."""
