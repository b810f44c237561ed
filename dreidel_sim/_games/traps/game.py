"""Trips and Traps, joined to its engines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from ..._core.game import Match, with_options_in_help
from ..._core.options import Whole
from ..._core.strategies import Strategies, Strategy
from .card import sentences
from .match import TrapsMatch
from .options import TrapsRules

if TYPE_CHECKING:
    from ..._play.box import Box
    from ..._playtest.check import LogCheck
    from ..._report.chapter import Chapter


@with_options_in_help
@dataclass(frozen=True, kw_only=True)
class Traps(TrapsRules):
    """A game of Trips and Traps, a dice game in which players are put out one by one.

    Example:
        >>> game = ds.Traps(players=2, die=20)
        >>> ds.solve(game).method
        'exact'
    """

    def card(self) -> list[str]:
        return sentences(self)

    def fixes(self) -> Sequence[Mapping[str, Sequence[Any]]]:
        markers = cast(Whole, self.options()["markers"].kind)
        return [{"markers": range(markers.low, markers.high + 1), "refund": (True, False)}]

    def chapter(self) -> "Chapter":
        from .chapter import CHAPTER  # late, as only `report` needs it

        return CHAPTER

    def play_box(self, strategies: Strategies) -> "Box":
        from .page import traps_box  # late, as only `play` needs it

        return traps_box(self, strategies)

    def log_check(self) -> "LogCheck":
        from .log import TrapsLog  # late, as only `playtest` needs it

        return TrapsLog(self)

    def _bind(self, strategies: Sequence[Strategy]) -> Match:
        return TrapsMatch(self, strategies)
