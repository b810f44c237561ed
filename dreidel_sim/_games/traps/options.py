"""The options and metrics of Trips and Traps."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..._core.game import DeclaredGame
from ..._core.metrics import SEAT_GAP, Metric
from ..._core.options import Choice, Flag, Whole, option
from ..._core.tension import TENSION_METRICS

_REFUNDS = {
    True: "the trap's holder, if down to one marker, getting one back when another player loses one",
    False: "no markers given back",
}
_ON_TRAP = {"safe": "a roll equal to the trap being safe", "trapped": "a roll equal to the trap costing a marker"}
_WINNERS = {
    "survivor": "the last player left winning",
    "trap-holder": "the last player left winning only if they hold the trap",
    "lowest-trip": "whoever set the last trip winning",
}


@dataclass(frozen=True, kw_only=True)
class TrapsRules(DeclaredGame):
    """The rules as chosen. The engines stand on this class, and `Traps` joins them to it."""

    name = "traps"
    title = "Trips and Traps"
    about = "Low rolls close the gap between the trip and the trap. A roll above the trap costs a marker."
    draws = "rolls"
    assumptions = (
        "A roll equal to the trip does nothing.",
        "The holder gets a marker back every time that the refund applies, not once only.",
    )

    players: int = option(3, Whole(2, 10), "{player}")
    markers: int = option(3, Whole(1, 10), "{marker} each")
    die: int = option(100, Whole(3, 1000), "a die of {} sides")
    refund: bool = option(True, Flag(), _REFUNDS)
    on_trap: str = option("safe", Choice(*_ON_TRAP), _ON_TRAP, unsettled=True)
    winner: str = option("survivor", Choice(*_WINNERS), _WINNERS, unsettled=True)

    @property
    def seats(self) -> int:
        return self.players

    def metrics(self) -> Sequence[Metric]:
        return (
            Metric("win_share", "share of games won", by_seat=True, share=True, title="share of wins"),
            SEAT_GAP,
            Metric(
                "no_winner_rate", "share of games that nobody wins", share=True, title="share of games with no winner"
            ),
            Metric("rolls", "rolls in a game", distribution=True, unit="rolls", title="length of a game"),
            *TENSION_METRICS,
        )
