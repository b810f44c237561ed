"""The options of a turn of Dreidel-to-Go, which the whole game and one turn alone share."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..._core.game import DeclaredGame
from ..._core.options import Choice, Number, Parts, Whole, option
from ..._luck.base import LuckRules
from ..._luck.turn.explorer import TurnRules
from ..._output.errors import InputError
from ..._output.words import listing
from .rules import FACES, GIMEL, HEY, RECLAIMS, Turn
from .turn import WORDS, dreidel_rules

_RECLAIMS = {
    "empty": "the aside pile paying once the pot is empty",
    "one": "the aside pile paying 1 gelt a spin once the pot is empty",
    "shortfall": "the aside pile paying whatever the pot cannot",
    "never": "the aside pile never paying",
}
_FACES = {...: f"a dreidel that lands on {listing(FACES)} in the proportions {{}}", (1.0,) * 4: "a fair dreidel"}


@dataclass(frozen=True, kw_only=True)
class Spinning(DeclaredGame, LuckRules):
    draws = WORDS.draws

    set_size: int = option(3, Whole(1, 6), "sets of {spin}")
    bust_at: int = option(3, Whole(1, 6), "a bust at {} gelt aside")
    reclaim: str = option("empty", Choice(*RECLAIMS), _RECLAIMS, unsettled=True)
    faces: str | Sequence[float] = option((1, 1, 1, 1), Parts(Number(0), 4), _FACES)

    words = WORDS

    def _check(self) -> None:
        if not (self.faces[GIMEL] or self.faces[HEY]):
            raise InputError(
                f"With faces={self.rules['faces']} the dreidel never pays, so play cannot end. "
                "Give Gimel or Hey, the second and third weights, more than 0."
            )

    @property
    def fair(self) -> bool:
        return len(set(self.faces)) == 1

    @property
    def equipment(self) -> list[str]:
        return ["a dreidel" if self.fair else self.rule_wording("faces")]

    @property
    def turn_fields(self) -> tuple[str, ...]:
        return Turn._fields

    def _turn_rules(self, limit: int | None) -> TurnRules:
        return dreidel_rules(self.set_size, self.bust_at, RECLAIMS.index(self.reclaim), self.faces, limit)
