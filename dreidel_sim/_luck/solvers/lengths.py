"""The distributions of a game's turns and draws.

Weighing each result of a turn by chance × z ** length, in place of its chance, makes the mass that reaches the
game's end G(z) = Σ P(length = k) × z ** k. Its values round a circle give the chances by an inverse FFT
(Abate and Whitt, 1992). `by_length[length, result]` is the chance that a turn is so long and ends so.
"""

import numpy as np

from ..._core.game import Solution
from ..._core.jit import Array
from ..._output.words import listing
from ..chain import flow, new_room
from ..table.graph import OVER, TableGraph
from ..table.lineup import Lineup
from ..table.rules import NOBODY
from ..turn.solver import lengths

MAX_LENGTH = 60_000
_STEPS = 4_000_000_000  # the budget for one distribution
_CELLS_AT_ONCE = 2_000_000  # weights, for several points
_MAX_CELLS = 20_000_000  # of `by_length`
_NOISE = 2e-15  # what rounding leaves at a length that cannot happen
_DAMPING = 1e-10  # what is left of a tail that wraps round the smaller circle


class _Generating:
    """G(z). It counts the steps that it takes."""

    def __init__(self, graph: TableGraph, by_length: Array) -> None:
        self._chain, self._by_length, self._ends = graph.chain, by_length, np.flatnonzero(graph.seats == OVER)
        self._mass, self._room = np.zeros(len(graph.seats), complex), new_room(graph.chain, complex)
        self._least_steps = len(graph.chain.targets) + 8 * len(graph.seats) + by_length.size // 4 + 20 * len(by_length)
        self._loop_steps = self._points = 0

    def __call__(self, points: Array) -> Array:
        chain, by_length, mass = self._chain, self._by_length, self._mass
        totals, at_once = [], max(1, _CELLS_AT_ONCE // max(by_length.shape))
        for start in range(0, len(points), at_once):
            powers = np.vander(points[start : start + at_once], len(by_length), increasing=True)
            weights = np.empty((len(powers), by_length.shape[1]), complex)
            weights.real, weights.imag = powers.real.copy() @ by_length, powers.imag.copy() @ by_length
            for row in weights:
                mass[:], mass[0] = 0, 1
                self._loop_steps += flow(chain, row, 0, len(chain.loops), mass, self._room)
                totals.append(mass[self._ends].sum())
        self._points += len(points)
        return np.array(totals)

    def can_afford(self, points: int) -> bool:
        """Judged by the points so far, since a loop takes as many steps as it needs."""
        return points * (self._least_steps + self._loop_steps / max(1, self._points)) <= _STEPS


def _half_circle(size: int) -> Array:
    """Of `size` points round the unit circle. G has the conjugate values on the other half."""
    return np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)


def _invert(generating: _Generating, mean: float, guess: float) -> Array | None:
    """Values at `size` points of a circle give the distribution wrapped round that many lengths.

    None if that would take too long.
    """
    fewest_points = min(int(mean), MAX_LENGTH)
    if not generating.can_afford(fewest_points):
        return None
    # Twice as many points share half of them, so a small first circle costs nothing, and shows the price of a point.
    size = 2 * int(min(guess, 2 * MAX_LENGTH) / 16 + 2)
    values = generating(_half_circle(size))
    while max(size, mean) <= MAX_LENGTH:
        if not generating.can_afford(max(size, fewest_points)):
            return None
        size *= 2
        values = np.insert(values, range(1, len(values)), generating(_half_circle(size)[1::2]))
        chances = np.fft.irfft(values, size)
        if mean - chances @ np.arange(size) < size * 1e-11:  # whatever wraps lowers the mean by `size`
            return np.where(chances > _NOISE, chances, 0)
    if not generating.can_afford(MAX_LENGTH):
        return None
    # The tail is too long to hold. A smaller circle shrinks what wraps, and the first half stays accurate.
    radius = _DAMPING ** (1 / (2 * MAX_LENGTH))
    chances = np.fft.irfft(generating(radius * _half_circle(2 * MAX_LENGTH)))[:MAX_LENGTH]
    undamped: Array = np.where(chances > _NOISE, chances, 0) / radius ** np.arange(MAX_LENGTH)
    return undamped


def _turn_lengths(lineup: Lineup, results: int) -> Array | None:
    """`by_length` for the plays that have these results. None if it would take too much memory."""
    results_at = lineup.results_at.array
    plays = lineup.plays[: np.searchsorted(results_at, results)]
    room = max(16, min(MAX_LENGTH, _MAX_CELLS // max(results, sum(play.graph.size for play in plays) // 100)))
    parts = []
    for play in plays:
        columns = np.zeros(len(play.graph.endings), np.int64)
        columns[play.endings] = np.arange(len(play.endings))
        parts.append(lengths(play.graph, play.weights(), columns, room))
        if room < MAX_LENGTH and parts[-1].sum() < 1 - 1e-12:
            return None
    by_length = np.zeros((max(map(len, parts)), results))
    for part, start in zip(parts, results_at, strict=False):
        by_length[: len(part), start : start + part.shape[1]] = part
    return by_length


def add_lengths(solution: Solution, lineup: Lineup, graph: TableGraph, chances: Array) -> None:
    """Each is whole but for a tail of about 1e-11, or what passes MAX_LENGTH. One that costs too much is left out."""
    rules, results_at = lineup.referee.rules, lineup.results_at.array
    is_turn = np.ones(len(chances))
    for play in np.unique(graph.plays[graph.seats == NOBODY]):  # drawing lots is no turn
        is_turn[results_at[play] : results_at[play + 1]] = 0
    by_lengths = {
        "turns": np.array([chances * (1 - is_turn), chances * is_turn]),
        lineup.referee.turn.words.draws: _turn_lengths(lineup, len(chances)),
    }
    for name, by_length in by_lengths.items():
        mean = solution.values[name, None]
        guess = mean * (5 if rules.laps or rules.target else 2 + 8 / rules.rounds**0.5)
        if by_length is not None and (found := _invert(_Generating(graph, by_length), mean, guess)) is not None:
            solution.distributions[name] = found
    if left_out := [name for name in by_lengths if name not in solution.distributions]:
        solution.notes.append(
            f"There is no exact distribution of {listing(left_out, 'or')}, as that would take too long to work out. "
            "The means are exact, and a simulation gives the distributions."
        )
