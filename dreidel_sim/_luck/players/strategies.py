"""The built-in ways to play a push-your-luck game."""

from decimal import Decimal, InvalidOperation
from fractions import Fraction
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np

from ..._core.jit import Array
from ..._core.options import Parts, Whole
from ..._core.strategies import Strategy
from ..._output.errors import InputError
from ..._output.words import listing
from ..turn.graph import NO_FLOOR, Graph, kept_with_graph
from ..turn.solver import best_ev
from .player import Situation, Turns
from .plays import plan_from_chances

_AMOUNT = Whole(0, 10**9)


class Banking(Strategy):
    """A strategy that has one plan for each graph."""

    needs_field: str | None = None  # of the turn
    needs_rivals = False
    is_solved = False  # whether its play is worked out from the whole turn, picks and all
    reads: tuple[str, ...] = ()  # the fields of a Situation that its floor depends on

    def chances(self, graph: Graph | Turns) -> Array:
        """The chance that it banks at each choice."""
        raise NotImplementedError

    def plan(self, graph: Graph) -> Array:
        return plan_from_chances(graph, self.chances(graph))

    def floor(self, situation: Situation) -> int:
        """It banks no less than this, whatever its plan says."""
        return NO_FLOOR


@kept_with_graph
def _asides(graph: Graph | Turns) -> Array:
    asides = [0 if position is None else position.aside for position in graph.asked]
    for aside in set(asides):
        if not isinstance(aside, Integral) or int(aside) < 0:
            raise InputError(f"A strategy with several amounts needs aside to count from 0, but it can be {aside!r}.")
    return np.array(asides, np.int64)


class _ByAside(Banking):
    """It takes one amount, or one for each size of the aside pile. The last repeats."""

    parameter = "T"

    def __init__(self, argument: str | None = None) -> None:
        super().__init__(argument)
        self.amounts: tuple[int, ...] = Parts(_AMOUNT).check(f"The T of {self.name}:T", argument)
        self.needs_field = "aside" if len(self.amounts) > 1 else None

    def _aims(self, graph: Graph | Turns) -> Array:
        aims = np.array(self.amounts)
        return aims[np.minimum(_asides(graph), len(aims) - 1)] if self.needs_field else aims

    def _aims_in_words(self) -> str:
        if not self.needs_field:
            return f"{self.amounts[0]:,}"
        piles = ["nothing", *map(str, range(1, len(self.amounts)))]
        return listing(f"{amount:,} with {pile} aside" for amount, pile in zip(self.amounts, piles, strict=True))


class Threshold(_ByAside):
    name = "threshold"
    example = "5"
    help = "banks at T winnings or more; threshold:10/8/3 gives T for 0, 1 and 2 aside"

    @property
    def wording(self) -> str:
        return f"banks at {self._aims_in_words()}"

    def chances(self, graph: Graph | Turns) -> Array:
        banks: Array = graph.winnings >= self._aims(graph)
        return banks


def wavering_chance(winnings: Any, aim: Any) -> Array:
    """The chance that a person who aims at this amount banks these winnings. Both may be arrays."""
    return np.where(np.equal(aim, 0), 1.0, np.clip(np.divide(winnings, np.maximum(aim, 1)) - 0.5, 0, 1))


class Wavering(_ByAside):
    name = "wavering"
    example = "6"
    help = "banks like a person who aims at T: never at half of it, always at 1½ times. It takes 8/6/3 too"

    @property
    def wording(self) -> str:
        return f"banks at around {self._aims_in_words()}"

    def chances(self, graph: Graph | Turns) -> Array:
        return wavering_chance(graph.winnings, self._aims(graph))


class Share(Banking):
    name = "share"
    parameter = "F"
    example = "0.5"
    help = "banks at F × the pot that the turn began with, for F from 0 to 1"
    needs_field = "pot"

    def __init__(self, argument: str | None = None) -> None:
        super().__init__(argument)
        try:
            share = Decimal(str(argument))
            if not 0 <= share <= 1:
                raise InvalidOperation
        except InvalidOperation:
            raise InputError(f"The F of share:F must be a decimal from 0 to 1, not '{argument}'.") from None
        # Exact, since in floats 0.07 × 100 is more than 7. Every tiny share means winnings of 1.
        self.share = Fraction(max(share, Decimal("1e-9")) if share else 0)

    @property
    def wording(self) -> str:
        return f"banks at {float(self.share * 100):g}% of the pot"

    def chances(self, graph: Graph | Turns) -> Array:
        return graph.winnings >= ceil(self.share * graph.pot)


class Greedy(Banking):
    name = "greedy"
    help = "banks only when it must"

    @property
    def wording(self) -> str:
        return "never stops by choice"

    def chances(self, graph: Graph | Turns) -> Array:
        return np.zeros(len(graph.winnings))


class BestEv(Banking):
    name = "best-ev"
    help = "banks when going on would not raise what this turn banks on average"
    is_solved = True

    @property
    def wording(self) -> str:
        return "plays each turn for the most that it can earn"

    def plan(self, graph: Graph) -> Array:
        return graph.plan_of(best_ev(graph).picks)


class Chaser(Banking):
    name = "chaser"
    parameter = "T"
    example = "4"
    help = "banks at T winnings or more, but only if that takes the sole lead"
    needs_rivals = True
    reads = ("lead",)

    def __init__(self, argument: str | None = None) -> None:
        super().__init__(argument)
        self.amount: int = _AMOUNT.check("The T of chaser:T", argument)

    @property
    def wording(self) -> str:
        return f"banks at {self.amount:,} only if that takes the lead"

    def chances(self, graph: Graph | Turns) -> Array:
        return graph.winnings >= self.amount

    def floor(self, situation: Situation) -> int:
        to_lead = 1 - situation.lead
        return to_lead if to_lead > self.amount else NO_FLOOR


class BestWin(Banking):
    name = "best-win"
    help = "banks when going on would not raise its win share, given how the other seats play"
    is_solved = True
    needs_rivals = True

    @property
    def wording(self) -> str:
        return "plays perfectly for the win"

    def plan(self, graph: Graph) -> Array:
        """Until its play is worked out, it might take any option."""
        return np.ones(graph.options_at[-1])


class Sharp(Banking):
    name = "sharp"
    parameter = "quick"
    help = "learns to play for the win, at a table of any size; sharp:quick learns less, and only against its like"
    is_solved = True
    needs_rivals = True

    def __init__(self, argument: str | None = None) -> None:
        super().__init__(argument)
        if argument not in (None, "quick"):
            raise InputError(f"There is sharp and sharp:quick, but no sharp:{argument}.")
        self.is_quick = argument == "quick"

    @property
    def wording(self) -> str:
        return "watches the scores and plays for the win"

    def plan(self, graph: Graph) -> Array:
        """It has none until `sharp_lineup` has taught it at a table, which best-win cannot wait for."""
        raise InputError(
            "sharp cannot sit beside best-win, since each is worked out from how the other plays. "
            "Give those seats one of the two, or play one of them against best-ev."
        )


CATALOGUE = (Threshold, Wavering, Share, Greedy, BestEv, Chaser, BestWin, Sharp)
