"""Dreidel-to-Go as the engine's first game: whole, and one turn alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..._core.game import with_options_in_help
from ..._core.strategies import Strategies
from ..._luck.game import TableGame, TurnGame
from ..._luck.table.options import TABLE_OPTIONS, TURN_OPTIONS, TableOptions
from ..._luck.turn.explorer import TurnRules
from .advice import DreidelDecisions
from .card import sentences
from .options import Spinning

if TYPE_CHECKING:
    from ..._play.box import Box
    from ..._playtest.check import LogCheck
    from ..._report.chapter import Chapter

_FORCED_BANK = "When a set leaves nothing more to be won, the player banks without being asked."


class _Shared(Spinning):
    """What the whole game and one turn alone both offer the toolkit."""

    bust_help = "share of turns that bust on Shin"
    can_be_explored = True  # from any pot that its options allow

    def decisions(self) -> DreidelDecisions:
        return DreidelDecisions(self)

    def turn_sentences(self) -> list[str]:
        return sentences(self)

    def chapter(self) -> "Chapter":
        from .chapter import dreidel_chapter  # late, as only `report` needs it

        return dreidel_chapter(self)


@with_options_in_help
@dataclass(frozen=True, kw_only=True)
class DreidelTurn(_Shared, TurnGame):
    """One turn of Dreidel-to-Go, from a given pot.

    Example:
        >>> turn = ds.DreidelTurn(pot=20)
        >>> round(ds.solve(turn, "threshold:12").estimate("banked").value, 2)
        5.23
    """

    name = role_name = "dreidel-turn"
    title = "Dreidel-to-Go, one turn"
    about = "Spin in sets, then bank your winnings or risk them on another set. A full aside pile busts."
    assumptions = (_FORCED_BANK,)

    pot: int = field(default=TURN_OPTIONS["pot"].default, metadata={"option": TURN_OPTIONS["pot"]})
    limit: int | None = field(default=None, metadata={"option": TURN_OPTIONS["limit"]})

    @property
    def turn_rules(self) -> TurnRules:
        return self._turn_rules(self.limit)

    @property
    def full_pot(self) -> int:
        return self.pot


@with_options_in_help
@dataclass(frozen=True, kw_only=True)
class Dreidel(_Shared, TableOptions, TableGame):
    """A whole game of Dreidel-to-Go.

    Example:
        >>> game = ds.Dreidel(players=3, head_start=(0, 2, 4))
        >>> ds.solve(game, "threshold:5").method
        'exact'
    """

    name = role_name = "dreidel"
    title = "Dreidel-to-Go"
    about = "Players take turns to spin for the pot, and bank or bust."
    assumptions = (_FORCED_BANK, "The highest score wins, and tied players share the win equally.")

    def _check(self) -> None:
        super()._check()
        self.check_table(has_pot=True, has_after_turn=False)

    @property
    def table(self) -> TableOptions:
        return TableOptions(**{name: getattr(self, name) for name in TABLE_OPTIONS})

    @property
    def turn_rules(self) -> TurnRules:
        return self._turn_rules(self.turn_limit)

    def turn(self, **changes: Any) -> DreidelTurn:
        rules = {name: getattr(self, name) for name in Spinning.options()}
        return DreidelTurn(pot=self.full_pot, limit=self.turn_limit, **rules).with_rules(**changes)

    def play_box(self, strategies: Strategies) -> "Box":
        from ..._luck.page import luck_box  # late, as only `play` needs it

        return luck_box(self, strategies, Dreidel._gauges)

    def _gauges(self) -> dict[str, tuple[str, int]]:
        return {"aside": ("aside", self.bust_at), "spun": ("this set", self.set_size)}

    def log_check(self) -> "LogCheck":
        from .log import DreidelLog  # late, as only `playtest` needs it

        return DreidelLog(self)

    def tally_check(self, rules: Mapping[str, Any]) -> "LogCheck":
        from .log import SpinsCheck

        return SpinsCheck(rules)
