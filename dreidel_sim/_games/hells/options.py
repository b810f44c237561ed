"""The options and metrics of Hells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..._core.game import DeclaredGame
from ..._core.metrics import Metric
from ..._core.options import Choice, Flag, Number, Whole, option
from ..._output.errors import InputError

MAX_CODES = 60_000
MAX_GUESSES = 100

_REPEATS = {True: "repeated layers allowed", False: "no layer twice in a code"}
_DEMONS = {"matched": "each place of the secret counted once", "present": "a Demon for every misplaced layer"}
_FEEDBACK = {"counts": "answers given as two totals", "places": "answers given place by place"}


@dataclass(frozen=True, kw_only=True)
class HellsRules(DeclaredGame):
    """The rules as chosen. The engines stand on this class, and `Hells` joins them to it."""

    name = "hells"
    title = "Hells"
    about = (
        "Mastermind with the nine layers of hell. Each guess at the setter's secret is answered with Devils "
        "(right layer, right place) and Demons (right layer, wrong place)."
    )
    score = "win_rate"
    draws = "guesses"

    length: int = option(4, Whole(1, 6), "codes of {place}")
    layers: int = option(9, Whole(2, 12), "{layer}", note=f"at most {MAX_CODES:,} codes in all")
    guess_limit: int = option(9, Whole(1, MAX_GUESSES), "{guess}")
    repeats: bool = option(True, Flag(), _REPEATS)
    demons: str = option("matched", Choice(*_DEMONS), _DEMONS, unsettled=True)
    feedback: str = option("counts", Choice(*_FEEDBACK), _FEEDBACK, unsettled=True)
    stake: float = option(1.0, Number(0, above=True), "a bet of {} to 1", note="the guesser's against the setter's")

    @property
    def code_count(self) -> int:
        """How many legal codes there are."""
        return int(self.layers**self.length) if self.repeats else math.perm(self.layers, self.length)

    def _check(self) -> None:
        if not self.repeats and self.length > self.layers:
            raise InputError(
                f"With repeats=false, a code of length {self.length} needs at least {self.length} layers, "
                f"not {self.layers}. Raise layers, lower length, or allow repeats."
            )
        if self.code_count > MAX_CODES:
            raise InputError(
                f"length={self.length} with layers={self.layers} makes {self.code_count:,} codes, "
                f"and the limit is {MAX_CODES:,}. Lower length or layers."
            )

    def metrics(self) -> Sequence[Metric]:
        return (
            Metric(
                "win_rate",
                "how often the guesser plays the secret within the limit",
                share=True,
                title="guesser's win rate",
            ),
            Metric(
                "guesses",
                "guesses played; a lost game counts the limit",
                distribution=True,
                unit="guesses",
                title="length of a game",
            ),
            Metric(
                "net", "the guesser's winnings: +1 for a win, less the stake for a loss", title="guesser's net winnings"
            ),
        )
