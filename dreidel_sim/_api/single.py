"""Measuring one game under one set of strategies."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .._core import replay
from .._core.game import Game
from .._core.measure import simulate_match, solve_game
from .._core.metrics import Metric, MetricKey, pace_of
from .._core.requests import MINUTES, Names, find_metrics, on_request, read_figures, read_precision
from .._core.result import Result
from .._core.settings import Count, Goals, read_pace, read_seed, read_threads, read_trials
from .._core.strategies import Strategies
from .._output.progress import note
from .games import GameLike, find_game
from .interrupts import interruptible

if TYPE_CHECKING:
    import pandas as pd


@interruptible
def simulate(
    game: GameLike,
    strategies: Strategies = None,
    *,
    n: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    precision: Goals | None = None,
    metrics: Names | None = None,
    pace: float | None = None,
) -> Result:
    """Play many games, and give a `Result` that estimates every metric with its 95% interval.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        strategies: a name such as "threshold:5", or a function; or a list of them, seat by seat.
        n: how many games, as 100_000 or "10M". The default is a million, or fewer for a slow game.
        seed: the same seed gives the same result, on any number of threads. The default is drawn, and shown.
        threads: how many to use. The default is all cores.
        precision: as `{"win_share": 0.001}`. The run ends once those intervals are that narrow, or at `n`.
        metrics: the figures to give. It may name those that come on request, such as "minutes" or "spins_p90".
        pace: the seconds that a spin or roll takes, for "minutes". The default is 6.

    Example:
        >>> result = ds.simulate(ds.Dreidel(players=3), "threshold:5", n=100_000, seed=1)
        >>> round(result.estimate("win_share", seat=1).value, 1)
        0.5
    """
    game = find_game(game)
    trials = None if n is None else read_trials(n)
    goals = read_precision(game, precision)
    picked = read_figures(game, metrics)
    asked = _asked(game, picked, goals, pace)
    seed, threads = read_seed(seed), read_threads(threads)
    match = game.bind(strategies, on_request(asked))
    if match.caution:
        note(match.caution)
    measurement = simulate_match(match, trials, seed, threads, goals, asked=asked)
    return Result(measurement.only(picked) if picked else measurement)


@interruptible
def solve(
    game: GameLike, strategies: Strategies = None, *, metrics: Names | None = None, pace: float | None = None
) -> Result:
    """Give a `Result` with the exact value of every metric. A game too large for that is refused at once.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        strategies: a name such as "threshold:5", or a function; or a list of them, seat by seat.
        metrics: the figures to give. It may name those that come on request, such as "minutes" or "spins_p90".
        pace: the seconds that a spin or roll takes, for "minutes". The default is 6.

    Example:
        >>> result = ds.solve(ds.DreidelTurn(pot=20), "best-ev")
        >>> round(result.estimate("banked").value, 2)
        5.68
    """
    game = find_game(game)
    picked = read_figures(game, metrics)
    asked = _asked(game, picked, (), pace)
    if not picked:
        return Result(solve_game(game, strategies, asked))
    distributions = any(metric.source.distribution for metric in asked)  # they are most of the work
    return Result(solve_game(game, strategies, asked, distributions).only(picked))


def _asked(game: Game, picked: list[MetricKey], goals: Iterable[MetricKey], pace: float | None) -> tuple[Metric, ...]:
    """The metrics that were named. A pace with none picked asks for the minutes, beside the usual figures."""
    keys = [*picked, *goals]
    if pace is not None and not picked:
        keys.append(MetricKey(MINUTES))
    asked = find_metrics(game, keys, read_pace(pace))
    if pace is not None and pace_of(asked) is None:
        note("the pace changes nothing here, since none of these figures is worked out from it.")
    return asked


@interruptible
def trace(game: GameLike, strategies: Strategies = None, *, n: Count = 1, seed: int | None = None) -> pd.DataFrame:
    """Play games move by move, and give a DataFrame with a row for each spin, roll or guess.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        strategies: a name such as "threshold:5", or a function; or a list of them, seat by seat.
        n: how many games.
        seed: the same seed gives the same games. The default is drawn, and kept in the frame's `attrs`.

    Example:
        >>> moves = ds.trace("traps", n=3, seed=1)
        >>> len(moves[moves.over])
        3
    """
    trials, seed = read_trials(n), read_seed(seed)
    return replay.trace(find_game(game).bind(strategies), trials, seed)
