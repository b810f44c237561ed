"""Hells, joined to its engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..._core.advice import Advice, Question
from ..._core.game import Match, with_options_in_help
from ..._core.strategies import Role, Strategies, Strategy
from .advice import advise
from .card import sentences
from .guessers import GUESSER, guesser_of
from .match import HellsMatch
from .options import HellsRules
from .setters import secrets_of, setter_role

if TYPE_CHECKING:
    from ..._play.box import Box
    from ..._playtest.check import LogCheck
    from ..._report.chapter import Chapter


@with_options_in_help
@dataclass(frozen=True, kw_only=True)
class Hells(HellsRules):
    """A game of Hells: a setter fixes a secret code, and a guesser must play it within the limit.

    Example:
        >>> game = ds.Hells(length=3, layers=4)
        >>> ds.solve(game, "minimax").estimate("win_rate").value
        1.0
    """

    def card(self) -> list[str]:
        return sentences(self)

    def advise(self, question: Question) -> Advice:
        return advise(self, question)

    def chapter(self) -> "Chapter":
        from .chapter import CHAPTER  # late, as only `report` needs it

        return CHAPTER

    def play_box(self, strategies: Strategies) -> "Box":
        from .page import hells_box  # late, as only `play` needs it

        return hells_box(self, strategies)

    def log_check(self) -> "LogCheck":
        from .log.check import HellsLog  # late, as only `playtest` needs it

        return HellsLog(self)

    def roles(self) -> Sequence[Role]:
        return GUESSER, setter_role(self)

    def check_strategies(self, strategies: Sequence[Strategy]) -> None:
        guesser, setter = strategies
        guesser_of(self, guesser)
        if setter.function is None:
            secrets_of(self, setter)

    def _bind(self, strategies: Sequence[Strategy]) -> Match:
        return HellsMatch(self, strategies)
