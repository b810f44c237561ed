"""Does thinking pay? One seat plays without thought, and all the others play `best-ev`."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar, cast

import numpy as np

from .._core.game import Game, Match
from .._core.intervals import Z95
from .._core.metrics import Metric
from .._core.runner import run_blocks
from .._core.statistics import Estimate, Mean
from .._output.errors import Endless

MINDLESS = ("greedy", "threshold:1")  # never stop, and stop at once
_LIKELY_MOST = 1.25  # the highest ratio for which the first run is sure to be long enough

Figure = TypeVar("Figure")


def _in_each_seat(game: Game, strategy: str) -> Iterator[tuple[int, Match]]:
    seats = range(1, game.seats + 1)
    for seat in seats:
        yield seat, game.bind([strategy if each == seat else "best-ev" for each in seats])


def _of_those_that_end(measure: Callable[[str], Figure]) -> list[Figure]:
    figures = []
    for strategy in MINDLESS:
        with suppress(Endless):
            figures.append(measure(strategy))
    if not figures:
        raise Endless(
            f"There is no mindless_ratio here, since the game never ends when a seat plays {' or '.join(MINDLESS)} "
            "against best-ev. Set a limit, or laps."
        )
    return figures


def _solve(game: Game, strategy: str) -> float:
    return sum(match.solve(False).values["win_share", seat] for seat, match in _in_each_seat(game, strategy))


def _simulate(game: Game, margin: float, seeds: np.random.SeedSequence, threads: int, strategy: str) -> Estimate:
    for share in (min(0.5, _LIKELY_MOST / game.seats), 0.5):  # a win share of a half takes the most games
        n = math.ceil(1.1 * game.seats * share * (1 - share) * (Z95 / margin) ** 2)
        seed, total, squares = int(seeds.spawn(1)[0].generate_state(1, np.uint64)[0]), 0.0, 0.0
        for seat, match in _in_each_seat(game, strategy):
            tally, _ = run_blocks(match, n, seed, seat, threads)
            wins = cast(Mean, match.evidence(tally, n)["win_share", seat])
            total, squares = total + wins.total, squares + wins.squares
        ratio = Mean(n * game.seats, total, squares, 0, 1).estimate().scaled(game.seats)
        if ratio.margin <= margin:
            break
    return ratio


class _MindlessRatio:
    def exact_cost(self, match: Match) -> int:
        game = match.game
        return game.seats * sum(_of_those_that_end(lambda strategy: game.bind([strategy, "best-ev"]).exact_cost()))

    def solve(self, match: Match) -> float:
        return float(max(_of_those_that_end(partial(_solve, match.game))))

    def simulate(self, match: Match, margin: float, seeds: np.random.SeedSequence, threads: int) -> Estimate:
        ratios = _of_those_that_end(partial(_simulate, match.game, margin, seeds, threads))
        # The better one is picked after the fact, so each end of the interval is the higher of theirs.
        return max(ratios)._replace(low=max(each.low for each in ratios), high=max(each.high for each in ratios))


MINDLESS_RATIO = Metric(
    "mindless_ratio",
    "wins of a seat that never stops, or stops at once, against best-ev, over an even share; 1 means no skill",
    unit="even shares",
    title="wins of a mindless player",
    on_request=True,
    method=_MindlessRatio(),
)
