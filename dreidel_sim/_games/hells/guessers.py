"""The guessers. Each picks a guess at any position, and those that draw nothing also give their whole tree.

The four that weigh parts are those that Barteld Kooi compares in "Yet Another Mastermind Strategy" (2005).
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ..._core.jit import Array
from ..._core.options import Scalar, Whole
from ..._core.strategies import Role, Strategy
from ..._output.errors import InputError
from ..._output.words import many
from . import search
from .board import board_of, everything, narrow
from .functions import GuesserFunction, UsedRandomNumbers, View
from .options import MAX_GUESSES, HellsRules
from .ranking import UNIT, SplitCost, best_guesses
from .rules import all_codes, rank_of, read_code, show_code
from .tree import Played, Tree, follow, grow

MAX_SEARCH_CODES = 6_561

_growing = threading.Lock()  # so that a study's threads do not each grow the same tree


class Guesser(Strategy, ABC):
    """Codes are known by their ranks. Pass `scoring_rules(game)`, so that games share boards and trees."""

    def check(self, game: HellsRules) -> None:
        """Refuse rules under which it cannot play."""

    @abstractmethod
    def choose(self, game: HellsRules, played: Played, candidates: Array, rng: Generator) -> int: ...

    def tree(self, game: HellsRules, limit: int) -> Tree | None:
        """Its guesses to a depth of at least `limit`, or None if it draws at random."""
        return None

    def remarks(self, game: HellsRules) -> tuple[list[str], dict[str, Scalar]]:
        """Notes to show with its results, and the figures in them."""
        return [], {}


class AtRandom(Guesser):
    """Any code that fits the last `memory` answers."""

    memory: int

    def choose(self, game: HellsRules, played: Played, candidates: Array, rng: Generator) -> int:
        pool = candidates
        if self.memory < len(played):
            board = board_of(game)
            pool = everything(board)
            for guess in played[len(played) - self.memory :]:
                pool = narrow(board, pool, guess, candidates[0])
        return int(pool[rng.integers(len(pool))])


class RandomConsistent(AtRandom):
    name = "random-consistent"
    help = "any candidate (a code that fits every answer so far), uniformly"
    wording = "keeps notes, and plays any code that fits"
    memory = MAX_GUESSES


class Forgetful(AtRandom):
    name = "forgetful"
    parameter = "K"
    example = "2"
    help = "any code that fits the last K answers, uniformly: a person without notes"

    def __init__(self, argument: str | None = None) -> None:
        super().__init__(argument)
        self.memory = min(Whole(1, 10**9).check("The K of forgetful:K", argument), MAX_GUESSES)

    @property
    def wording(self) -> str:
        return "remembers only the last " + ("answer" if self.memory == 1 else many(self.memory, "answer"))


class Random(AtRandom):
    name = "random"
    help = "any code, uniformly"
    wording = "ignores the answers, and plays any code"
    memory = 0


class ByRule(Guesser):
    """Plays its opener, if it was given one, and then what a fixed rule makes of the candidates."""

    parameter = "OPENER"
    habit: str  # its wording without an opener

    @abstractmethod
    def pick(self, game: HellsRules, candidates: Array) -> int: ...

    @property
    def wording(self) -> str:
        return f"opens with {self.argument}, then {self.habit}" if self.argument else self.habit

    def check(self, game: HellsRules) -> None:
        if self.argument == "":
            example = show_code(game, all_codes(game)[-1])
            raise InputError(
                f"The strategy '{self.name}' needs a value after the colon, as in {self.name}:{example}, or no colon."
            )
        if self.argument:
            read_code(game, self.argument)

    def choose(self, game: HellsRules, played: Played, candidates: Array, rng: Generator | None = None) -> int:
        if self.argument and not played:
            return rank_of(game, read_code(game, self.argument))
        return self.pick(game, candidates)

    def tree(self, game: HellsRules, limit: int) -> Tree:
        with _growing:
            return _whole_tree(game, self)


@lru_cache(maxsize=64)
def _whole_tree(game: HellsRules, guesser: ByRule) -> Tree:
    return grow(board_of(game), partial(guesser.choose, game), MAX_GUESSES, f"Working out {guesser.name}")


class FirstConsistent(ByRule):
    name = "first-consistent"
    help = "the lowest candidate; it takes an opener, as first-consistent:1234"
    habit = "plays the lowest code that fits"

    def pick(self, game: HellsRules, candidates: Array) -> int:
        return int(candidates[0])


class ByParts(ByRule):
    """The code whose answers split the candidates into the parts of least cost."""

    @staticmethod
    @abstractmethod
    def cost(sizes: Array) -> SplitCost:
        """`sizes` is 0, 1, 2 and so on: every size that a part can have."""

    def pick(self, game: HellsRules, candidates: Array) -> int:
        if len(candidates) <= 2:  # of two, either splits perfectly
            return int(candidates[0])
        shortlist, _ = best_guesses(board_of(game), candidates, _split_cost(type(self), game.code_count), 1, 1)
        return int(shortlist[0])


@lru_cache(maxsize=16)
def _split_cost(guesser: type[ByParts], codes: int) -> SplitCost:
    return guesser.cost(np.arange(codes + 1, dtype=np.int64))


class Minimax(ByParts):
    name = "minimax"
    help = "the code that leaves the smallest largest part; it takes an opener, as minimax:1234"
    habit = "plays the code that leaves the fewest possible secrets at worst"

    @staticmethod
    def cost(sizes: Array) -> SplitCost:
        return SplitCost(sizes, largest=True)


class ExpectedSize(ByParts):
    name = "expected-size"
    help = "the code that leaves the fewest candidates on average; it takes an opener"
    habit = "plays the code that leaves the fewest possible secrets on average"

    @staticmethod
    def cost(sizes: Array) -> SplitCost:
        return SplitCost(sizes)  # summed, these steps rise with the squares of the sizes


class MostParts(ByParts):
    name = "most-parts"
    help = "the code with the most possible answers; it takes an opener"
    habit = "plays the code with the most possible answers"

    @staticmethod
    def cost(sizes: Array) -> SplitCost:
        return SplitCost(np.minimum(sizes, 1))  # only a part's first code is free


class Entropy(ByParts):
    name = "entropy"
    help = "the code whose answer tells the most; it takes an opener"
    habit = "plays the code whose answer tells the most"

    @staticmethod
    def cost(sizes: Array) -> SplitCost:
        """For n candidates, the entropy is log2(n) less the sum of size * log2(size) / n over the parts."""
        totals = np.rint(sizes * np.log2(np.maximum(sizes, 1)) * UNIT).astype(np.int64)
        return SplitCost(np.diff(totals), tolerance=round(1e-9 * UNIT))


class Search(Guesser):
    name = "search"
    help = f"the lowest mean that a search of the whole tree finds, up to {MAX_SEARCH_CODES:,} codes"
    wording = "plans the whole game to take the fewest guesses"

    def check(self, game: HellsRules) -> None:
        if game.code_count > MAX_SEARCH_CODES:
            raise InputError(
                f"search takes up to {MAX_SEARCH_CODES:,} codes, and these rules make {game.code_count:,}. "
                "Lower length or layers, or use entropy."
            )

    def choose(self, game: HellsRules, played: Played, candidates: Array, rng: Generator) -> int:
        # Past the first guess, searching one position is quicker than searching the whole tree.
        tree = search.stored_tree(game) if played else self.tree(game, MAX_GUESSES)
        guess = follow(tree, board_of(game), played, candidates[0]) if tree else None
        return search.search_position(game, candidates) if guess is None else guess

    def tree(self, game: HellsRules, limit: int) -> Tree:
        with _growing:
            return search.search_tree(game)

    def remarks(self, game: HellsRules) -> tuple[list[str], dict[str, Scalar]]:
        note, figures = search.verdict(game, self.tree(game, MAX_GUESSES))
        return [note], figures


class OwnGuesser(Guesser):
    """A user's function. Its tree is never kept, since what the function reads may change."""

    def __init__(self, label: str, function: Callable[[View], Any]) -> None:
        super().__init__()
        self.label = label
        self._function = GuesserFunction(label, function)

    def choose(self, game: HellsRules, played: Played, candidates: Array, rng: Generator) -> int:
        return self._function.choose(game, played, candidates, rng)

    def tree(self, game: HellsRules, limit: int) -> Tree | None:
        try:
            return grow(board_of(game), partial(self._function.choose_without_chance, game), limit)
        except UsedRandomNumbers:
            return None


GUESSER = Role(
    "guesser",
    RandomConsistent.name,
    (RandomConsistent, Forgetful, Random, FirstConsistent, Minimax, ExpectedSize, MostParts, Entropy, Search),
)


def guesser_of(game: HellsRules, strategy: Strategy) -> Guesser:
    """The strategy as a guesser, checked against the rules."""
    if strategy.function is not None:
        return OwnGuesser(strategy.label, strategy.function)
    assert isinstance(strategy, Guesser)
    strategy.check(game)
    return strategy
