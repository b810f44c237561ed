"""A *player* is a strategy seated at one game: it makes a plan for any graph, in any situation."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..turn.graph import Graph
from ..turn.positions import Position


class Situation(NamedTuple):
    """What a player may see of the table. The defaults are those of a turn played alone."""

    score: int = 0
    lead: int = 0
    round: int = 1
    lap: int = 1
    # Only built-in players read these:
    waiting: int = 0  # how many have yet to play in this lap
    closing: bool = False  # whether the last turns of `last_turn` have begun


class Turns:
    """Some `Turn`s that a strategy is asked about. It has these fields in common with a Graph."""

    def __init__(self, asked: Sequence[Position], opening: Position) -> None:
        self.asked, self.opening, self.pot = asked, opening, int(getattr(opening, "pot", 0))
        self.winnings = np.array([position.winnings for position in asked], np.int32)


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


class Banker(Player, Protocol):
    """A player that can also say how likely it is to bank any `Turn`."""

    def chances(self, turns: Turns, situation: Situation) -> Array: ...

    def chance(self, position: Position, opening: Position, situation: Situation) -> float:
        """For one that comes up in play. Nothing is remembered of it."""
