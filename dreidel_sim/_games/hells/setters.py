"""The setters. Each names the secrets from which it draws, uniformly."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Role, Strategy
from ..._output.errors import InputError
from .board import scoring_rules
from .functions import ask_setter, is_setter
from .options import HellsRules
from .rules import all_codes, rank_of, read_code


class Setter(Strategy, ABC):
    @abstractmethod
    def secrets(self, game: HellsRules) -> Array:
        """The ranks of the codes that it picks among, ascending."""


class Uniform(Setter):
    name = "uniform"
    help = "any code, uniformly"
    wording = "hides any code"

    def secrets(self, game: HellsRules) -> Array:
        return np.arange(game.code_count, dtype=np.int64)


class Pattern(Setter):
    name = "pattern"
    parameter = "AABC"
    example = "AABC"
    help = "any code with those repeats, in any order, uniformly"

    @property
    def letters(self) -> str:
        return str(self.argument).upper()

    @property
    def wording(self) -> str:
        return f"hides a code of the pattern {self.letters}, in any order"

    def secrets(self, game: HellsRules) -> Array:
        example = _example_pattern(game)
        different = len(set(self.letters))
        if not re.fullmatch("[A-Z]+", self.letters) or len(self.letters) != game.length:
            raise InputError(
                f"{self.label} needs a letter for each place, and length is {game.length}: "
                f"write it as in pattern:{example}."
            )
        if different > game.layers:
            raise InputError(
                f"No code fits {self.label}: it has {different} different letters, and layers is "
                f"{game.layers}. Use fewer letters, or raise layers."
            )
        if different < game.length and not game.repeats:
            raise InputError(f"No code fits {self.label} when repeats is false. Use pattern:{example}.")
        return _codes_by_repeats(scoring_rules(game))[_repeats(self.letters)]


def _example_pattern(game: HellsRules) -> str:
    """One that some code fits: with a pair if repeats are allowed, or more if the layers are few."""
    different = min(game.length - 1, game.layers) if game.repeats else game.length
    return "ABCDEF"[:different].rjust(game.length, "A")


def _repeats(places: Iterable[object]) -> tuple[int, ...]:
    return tuple(sorted(Counter(places).values()))


@lru_cache(maxsize=16)
def _codes_by_repeats(game: HellsRules) -> dict[tuple[int, ...], Array]:
    ranks = defaultdict(list)
    for rank, code in enumerate(all_codes(game)):
        ranks[_repeats(code)].append(rank)
    return {repeats: np.array(each, np.int64) for repeats, each in ranks.items()}


class Secret(Setter):
    name = "secret"
    parameter = "1123"
    example = "1123"
    help = "always that code"

    @property
    def wording(self) -> str:
        return f"always hides {self.argument}"

    def secrets(self, game: HellsRules) -> Array:
        code = read_code(game, str(self.argument))
        return np.array([rank_of(game, code)], np.int64)


def setter_role(game: HellsRules) -> Role:
    return Role("setter", Uniform.name, (Uniform, Pattern, Secret), claims=partial(is_setter, game))


def secrets_of(game: HellsRules, strategy: Strategy) -> Array:
    if strategy.function is not None:
        return ask_setter(game, strategy.label, strategy.function)
    assert isinstance(strategy, Setter)
    return strategy.secrets(game)
