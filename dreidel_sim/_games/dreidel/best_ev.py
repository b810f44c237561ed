"""The play that banks the most gelt, on average, from one turn."""

import numpy as np

from ..._core.jit import Array
from .game import Spinning
from .turn_solver import best_choices, layers


def _solve(game: Spinning, pot: int) -> tuple[Array, Array]:
    game.check_spinnable()
    worth, banks = np.zeros((pot + 1, 2)), np.empty((pot + 1) * game.bust_at, np.uint8)
    worth[:, 0] = np.arange(pot + 1)
    return banks, best_choices(layers(game, pot), worth, banks)


def best_policy(game: Spinning, pot: int) -> Array:
    """1 to bank, at each position `winnings * bust_at + aside` of a turn that began with `pot`."""
    return _solve(game, pot)[0]


def choice_values(game: Spinning, pot: int) -> tuple[Array, Array]:
    """The expected gelt of banking, and of spinning on and then playing best, by `[winnings, aside]`."""
    winnings, aside = np.indices((pot + 1, game.bust_at))
    return winnings.astype(float), _solve(game, pot)[1][np.maximum(0, pot - winnings - aside), 0, aside, 0]
