"""The distributions of a game's turns and draws.

Weighing each result of a turn by chance × z ** length, in place of its chance, makes the mass that reaches the
game's end G(z) = Σ P(length = k) × z ** k. Its values round a circle give the chances by an inverse FFT
(Abate and Whitt, 1992). `by_length[length, result]` is the chance that a turn is so long and ends so.
"""

from collections.abc import Callable

import numpy as np

from ..._core.jit import Array, lean, signed
from ..chain import Chain, flow, new_matrix
from ..table.graph import TableGraph
from ..table.lineup import Lineup
from ..table.rules import NOBODY
from ..turn.solver import lengths

MAX_LENGTH = 60_000
_STEPS = 4_000_000_000  # the budget for one distribution
_STEPS_A_CALL, _CELLS_A_CALL = 50_000_000, 4_000_000  # short calls, so that Ctrl-C is heard and memory stays small
_MAX_CELLS = 20_000_000  # of `by_length`
_NOISE = 2e-15  # what rounding leaves at a length that cannot happen
_DAMPING = 1e-10  # what is left of a tail that wraps round the smaller circle


def _invert(generating: Callable[[Array], Array], mean: float, guess: float, longest: int) -> Array:
    """Values at `size` points of a circle give the distribution wrapped round that many lengths."""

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


@lean
def _mass_at_the_end(chain: Chain, weights: Array, ends: Array, mass: Array, matrix: Array, totals: Array) -> None:
    for point in range(len(weights)):
        for node in range(len(chain.weights_at)):
            mass[node] = node == 0
        flow(chain, weights[point], signed(0), len(chain.loops), mass, matrix)
        for end in range(len(ends)):
            totals[point] += mass[ends[end]]


def _turn_lengths(lineup: Lineup, count: int, results: int) -> tuple[Array, int]:
    """`by_length` for the first `count` plays, and the longest game for which it is complete."""
    plays = lineup.plays[:count]
    room = max(16, min(MAX_LENGTH, _MAX_CELLS // max(results, sum(play.graph.size for play in plays) // 100)))
    parts = []
    for play in plays:
        columns = np.zeros(len(play.graph.endings), np.int64)
        columns[play.endings] = np.arange(len(play.endings))
        parts.append(lengths(play.graph, play.weights(), columns, room))
    by_length = np.zeros((max(map(len, parts)), results))
    for part, start in zip(parts, lineup.results_at.array, strict=False):
        by_length[: len(part), start : start + part.shape[1]] = part
    return by_length, MAX_LENGTH if len(by_length) < room else room


def game_lengths(lineup: Lineup, graph: TableGraph, chances: Array, means: dict[str, float]) -> dict[str, Array]:
    """Each is complete but for a tail of about 1e-11, or else cut at the length that the budget allows."""
    chain, rules, results_at = graph.chain, lineup.referee.rules, lineup.results_at.array
    count = int(np.searchsorted(results_at, len(chances)))
    ends = np.flatnonzero(graph.seats < 0)
    mass, matrix = np.zeros(2 * len(graph.seats), complex), new_matrix(complex)
    steps = len(chain.targets) + 8 * len(graph.seats)

    def distribution(by_length: Array, mean: float, longest: int) -> Array:
        steps_a_point = steps + by_length.size // 4 + 20 * len(by_length)
        points_a_call = max(1, min(_STEPS_A_CALL // steps_a_point, _CELLS_A_CALL // max(by_length.shape)))

        def generating(circle: Array) -> Array:
            totals = np.zeros(len(circle), complex)
            for start in range(0, len(circle), points_a_call):
                points = slice(start, start + points_a_call)
                powers = np.vander(circle[points], len(by_length), increasing=True)
                weights = np.empty((len(powers), by_length.shape[1]), complex)
                weights.real, weights.imag = powers.real.copy() @ by_length, powers.imag.copy() @ by_length
                _mass_at_the_end(chain, weights, ends, mass, matrix, totals[points])
            return totals

        guess = mean * (2 + 8 / rules.rounds**0.5 if not (rules.laps or rules.target) else 5)
        return _invert(generating, mean, guess, max(16, min(longest, _STEPS // steps_a_point // 2)))

    is_turn = np.ones(len(chances))
    for play in np.unique(graph.plays[graph.seats == NOBODY]):  # drawing lots is no turn
        is_turn[results_at[play] : results_at[play + 1]] = 0
    draws = lineup.referee.turn.words.draws
    by_length, complete_to = _turn_lengths(lineup, count, len(chances))
    return {
        "turns": distribution(np.array([chances * (1 - is_turn), chances * is_turn]), means["turns"], MAX_LENGTH),
        draws: distribution(by_length, means[draws], complete_to),
    }
