"""Where the dreidel's decisions lie. Any split of a pot among winnings, aside pile and pot can be asked about."""

from collections.abc import Sequence
from typing import Any

from ..._core.options import Whole
from ..._luck.advice.decisions import Decisions, Place, cannot_arise
from ..._luck.base import TableGameRules
from ..._luck.table.options import POT
from ..._luck.turn.function import Position
from .options import Spinning
from .rules import BANKS, NUN, RECLAIMS, Turn, spin

MAX_CARD = 500  # a card for a larger pot shows that pot alone
_HARDLY_EVER = 1e-100


class DreidelDecisions(Decisions):
    fields = ("aside",)
    game: Spinning

    def __init__(self, game: Spinning) -> None:
        # A face that never comes up would leave positions out of the graph. One that hardly ever does keeps them
        # in, and changes no figure.
        weights = [float(weight) for weight in game.faces]
        if 0 in weights:
            game = game.with_rules(faces=[weight / max(weights) or _HARDLY_EVER for weight in weights])
        super().__init__(game)

    def pots(self) -> list[int]:
        if isinstance(self.game, TableGameRules) and self.game.table.refill == "turn":
            return super().pots()
        return self.pots_up_to(self.game.full_pot)

    def pots_up_to(self, largest: int) -> list[int]:
        return super().pots_up_to(largest) if largest <= MAX_CARD else [largest]

    def locate(self, fields: dict[str, Any], pots: Sequence[int] | None) -> list[Place]:
        game = self.game
        aside = Whole(0, game.bust_at - 1).check(f"aside (a pile of {game.bust_at} has bust)", fields.get("aside", 0))
        spun = Whole(0, game.set_size - 1).check("spun", fields.get("spun", 0))
        position = Turn(fields["pot"], fields["winnings"], aside, spun)
        began_with = POT.check("winnings + aside + pot", position.winnings + aside + position.pot)
        graph = game.turn_rules.graph(Turn(began_with))
        place = Place(graph, position, graph.node_of.get(position), may_bank=spun == 0)
        if (place.node is None and not place.may_bank) or (pots and began_with not in pots):
            raise cannot_arise(game, fields)
        return [place]

    def forced_banks(self, pot: int) -> list[Position]:
        game = self.game
        emptied = [Turn(0, pot - aside, aside) for aside in range(min(game.bust_at, pot + 1))]
        # A set of one Nun changes nothing, so its verdict is that of the position itself.
        return [each for each in emptied if spin(each, NUN, 1, game.bust_at, RECLAIMS.index(game.reclaim))[1] == BANKS]
