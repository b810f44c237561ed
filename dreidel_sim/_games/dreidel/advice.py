"""Where the dreidel's decisions lie. Any split of a pot among winnings, aside pile and pot can be asked about."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ..._core.options import Whole
from ..._luck.advice.decisions import Decisions, Place, cannot_arise
from ..._luck.base import TableGameRules
from ..._luck.table.options import POT
from ..._luck.turn.function import Position
from ..._output.errors import InputError
from .options import Spinning
from .rules import BANKS, BUSTS, NUN, RECLAIMS, Turn, spin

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
        aside = Whole(0, POT.high).check("aside", fields.get("aside", 0))
        spun = Whole(0, game.set_size - 1).check("spun", fields.get("spun", 0))
        position = Turn(fields["pot"], Whole(0, POT.high).check("winnings", fields["winnings"]), aside, spun)
        if self._verdict(position) == BUSTS:
            raise InputError(f"A turn with {aside} aside has bust, so there is nothing to advise.")
        began_with = POT.check("winnings + aside + pot", position.winnings + aside + position.pot)
        graph = game.turn_rules.graph(Turn(began_with))
        place = Place(graph, position, graph.node_of.get(position), may_bank=spun == 0)
        if (place.node is None and not place.may_bank) or (pots and began_with not in pots):
            raise cannot_arise(game, fields)
        return [place]

    def forced_banks(self, pot: int) -> list[Position]:
        emptied = (Turn(0, pot - aside, aside) for aside in range(pot + 1))
        in_play = takewhile(lambda each: self._verdict(each) != BUSTS, emptied)
        return [each for each in in_play if self._verdict(each) == BANKS]

    def _verdict(self, position: Turn) -> int:
        """What the rules say of a position at the end of a set. A set of one Nun leaves it as it is."""
        return spin(position, NUN, 1, self.game.bust_at, RECLAIMS.index(self.game.reclaim))[1]
