"""The distributions of a game's turns and spins, by inverting their generating functions with an FFT."""

from collections.abc import Callable

import numpy as np

from ..._core.jit import Array
from .flow import Board, Kinds, flow
from .game import Dreidel
from .turn_solver import layers, lengths

MAX_LENGTH = 60_000
_STEPS, _STEPS_A_CALL, _CELLS_A_CALL = 4_000_000_000, 50_000_000, 6_000_000
_MAX_CELLS = 20_000_000  # of the table of turns' lengths
_NOISE = 2e-15  # what rounding leaves at a length that cannot happen
_DAMPING = 1e-10


def _invert(generating: Callable[[Array], Array], mean: float, guess: float, longest: int) -> Array:
    """Values on a circle give the distribution wrapped round that many points."""

    def wrapped(size: int, radius: float) -> Array:
        circle = radius * np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
        return np.fft.irfft(generating(circle), size)

    size = 2 * int(min(guess, MAX_LENGTH * 4) / 2 + 16)
    while size <= 2 * longest:
        chances = wrapped(size, 1)
        if mean - chances @ np.arange(size) < size * 1e-11:  # whatever wraps lowers the mean by `size`
            return np.where(chances > _NOISE, chances, 0)
        size *= 2
    # The tail is too long to hold. A smaller circle shrinks what wraps, and the first half stays accurate.
    radius = _DAMPING ** (1 / (2 * longest))
    chances = wrapped(2 * longest, radius)[:longest]
    undamped: Array = np.where(chances > _NOISE, chances, 0) / radius ** np.arange(longest)
    return undamped


def _turn_lengths(game: Dreidel, kinds: Kinds) -> tuple[Array, int]:
    """The chance of each `[spins, result]`, and the longest game for which that table is complete."""
    room = min(MAX_LENGTH, _MAX_CELLS // max(len(kinds.amounts), sum(len(banks) for _, banks in kinds.turns) // 10))
    parts = []
    for kind, (pot, banks) in enumerate(kinds.turns):
        amounts = kinds.amounts[kinds.starts[kind] : kinds.starts[kind + 1]]
        columns = np.zeros(pot + 1, np.int64)
        columns[amounts] = np.arange(len(amounts))
        chance = np.zeros((room, len(amounts)))
        parts.append(chance[: lengths(layers(game, pot), banks, columns, chance)].copy())
    used = max(map(len, parts))
    table = np.hstack([np.pad(part, ((0, used - len(part)), (0, 0))) for part in parts])
    return table, MAX_LENGTH if used < room else room


def game_lengths(game: Dreidel, board: Board, kinds: Kinds, means: dict[str, float]) -> dict[str, Array]:
    """Each is complete but for a tail of about 1e-11, or else cut at the length that the budget allows."""
    spins, complete_to = _turn_lengths(game, kinds)
    steps = int(np.diff(kinds.starts)[board.kinds].sum()) + 4 * board.kinds.size
    cells = len(board.standings) * game.players

    def distribution(table: Array, mean: float, longest: int) -> Array:
        each = steps + table.size // 4 + 20 * len(table)
        width = max(1, min(_STEPS_A_CALL // each, _CELLS_A_CALL // max(cells, *table.shape)))

        def generating(circle: Array) -> Array:
            values = []
            for start in range(0, len(circle), width):
                powers = np.ascontiguousarray(np.vander(circle[start : start + width], len(table), increasing=True).T)
                weights = (table.T @ powers.view(float)).view(complex)
                values.append(flow(board, kinds, weights)[len(board.kinds) :].sum(axis=(0, 1)))
            return np.concatenate(values)

        return _invert(generating, mean, mean * (2 + 8 / game.rounds**0.5), max(16, min(longest, _STEPS // each // 2)))

    one_turn = np.array([np.zeros_like(kinds.chances), kinds.chances])
    return {
        "turns": distribution(one_turn, means["turns"], MAX_LENGTH),
        "spins": distribution(spins, means["spins"], complete_to),
    }
