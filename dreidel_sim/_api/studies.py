"""The studies as Python functions. Each returns one tidy table."""

from __future__ import annotations

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from .._core.game import Game
from .._core.requests import Names
from .._core.settings import Count, Goals
from .._core.strategies import StrategyLike
from .._core.user_code import is_reference, load
from .._core.variant_file import is_variant_file
from .._games import BUILT_IN
from .._output.errors import InputError
from .._output.files import PathLike
from .._output.progress import note
from .._studies.comparing import Comparison
from .._studies.experiments import run_experiment
from .._studies.grid import Question
from .._studies.study import Study
from .._studies.sweeping import Sweep
from .._studies.tournaments import Tournament
from .._studies.tuning import Tuning
from .games import GameLike, find_game
from .interrupts import interruptible

if TYPE_CHECKING:
    import pandas as pd

Alternatives = StrategyLike | Iterable[StrategyLike | Iterable[StrategyLike]] | None


@interruptible
def sweep(
    game: GameLike,
    strategies: Alternatives = None,
    *,
    rules: Goals | None = None,
    across: Goals | None = None,
    metrics: Names | None = None,
    pace: float | None = None,
    n: Count | None = None,
    seed: int | None = None,
    method: str = "auto",
    precision: Goals | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Measure every combination of rules and strategies, and give a DataFrame with a row for each figure.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        strategies: seat by seat. "threshold:1..12", or a list within the list, holds one seat's alternatives.
        rules: each rule's value or alternatives, as `{"players": 3, "ante": [1, 5], "rounds": "1..4"}`.
        across: more alternatives, which the plot runs along, as `{"players": "2..6"}`.
        metrics: the figures to give. It may name those that come on request, such as "minutes" or "spins_p90".
        pace: the seconds that a spin or roll takes, for "minutes". The default is 6.
        n: how many games in each cell that is simulated. The default is a million, or fewer for a slow game.
        seed: the same seed gives the same table. The default is drawn, and shown.
        method: "exact", "simulated", or "auto", which solves a cell where that is cheap.
        precision: as `{"win_share": 0.001}`. Each cell is simulated until those intervals are that narrow.
        threads: how many to use. The default is all cores.
        out: a folder for the CSV file and a plot. A run that is interrupted then goes on from where it stopped.
        executor: a `concurrent.futures.Executor` that measures the cells, such as a Dask cluster's.

    Example:
        >>> table = ds.sweep("dreidel-turn", "threshold:4..6", rules={"pot": [10, 20]}, metrics="banked")
        >>> len(table)
        6
    """
    study = Sweep(Question(find_game(game), strategies, rules, across, metrics, pace))
    study.conduct(n=n, seed=seed, method=method, precision=precision, threads=threads, out=out, executor=executor)
    return _table(study)


@interruptible
def compare(
    game: GameLike,
    *others: GameLike | Alternatives,
    strategies: Alternatives = None,
    against: Goals | None = None,
    rules: Goals | None = None,
    across: Goals | None = None,
    metrics: Names | None = None,
    pace: float | None = None,
    n: Count | None = None,
    seed: int | None = None,
    method: str = "auto",
    precision: Goals | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Give a DataFrame of how a change of rules, or a second game, moves each metric, and whether that is real.

    With neither a second game nor `against`, each rule that the designers left open (◆) is flipped in turn.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        *others: a second game, or the strategies, or both in that order.
        strategies: a name such as "threshold:5", or a function; or a list of them, seat by seat.
        against: the changes, as `{"reclaim": "never"}`.
        rules: those that both sides play by, as `{"players": 3}`.
        across: the values at each of which to compare, as `{"players": "2..6"}`.
        metrics, pace: the figures to give, and the seconds that a spin or roll takes.
        n, seed, method, precision, threads, out, executor: how the cells are measured and saved, as in `sweep`.

    Example:
        >>> table = ds.compare("dreidel-turn", "best-ev", against={"bust_at": 2}, metrics="banked")
        >>> table.verdict.iloc[-1]
        'real'
    """
    given: list[Any] = list(others)
    other = find_game(given.pop(0)) if given and _is_a_game(given[0]) else None
    if len(given) > 1 or (given and strategies is not None):
        raise InputError("compare takes one game or two, and then the strategies, in one list.")
    question = Question(find_game(game), given[0] if given else strategies, rules, across, metrics, pace)
    study = Comparison(question, against, other)
    study.conduct(n=n, seed=seed, method=method, precision=precision, threads=threads, out=out, executor=executor)
    return _table(study)


def _is_a_game(given: object) -> bool:
    """The argument after compare's first game is either a second game or the strategies."""
    if isinstance(given, type):
        return issubclass(given, Game)
    if not isinstance(given, str):
        return isinstance(given, Game | os.PathLike)
    if is_reference(given):
        found = load(given)
        return isinstance(getattr(found, "__self__", found), Game)  # pig.turn is a method that gives a game
    return given.lower() in BUILT_IN or is_variant_file(given)


@interruptible
def tournament(
    game: GameLike,
    entrants: Alternatives,
    *,
    rules: Goals | None = None,
    metrics: Names | None = None,
    pace: float | None = None,
    n: Count | None = None,
    seed: int | None = None,
    method: str = "auto",
    precision: Goals | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Rank strategies over every seating, and give a DataFrame.

    Rows with a `rank` are the ranking. The metrics head_to_head, skill_gap, by_seat and seat_gap follow it.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        entrants: a list of names or functions. "threshold:3,5,8" stands for three of them.
        rules: those to play by, as `{"players": 3}`.
        metrics, pace: the figures to give, and the seconds that a spin or roll takes.
        n, seed, method, precision, threads, out, executor: how the cells are measured and saved, as in `sweep`.

    Example:
        >>> table = ds.tournament(ds.Dreidel(players=2), ["threshold:1", "best-ev"])
        >>> table.query("rank == 1").strategies.iloc[0]
        'best-ev'
    """
    study = Tournament(Question(find_game(game), entrants, rules, metrics=metrics, pace=pace))
    study.conduct(n=n, seed=seed, method=method, precision=precision, threads=threads, out=out, executor=executor)
    return _table(study)


@interruptible
def tune(
    game: GameLike,
    strategies: Alternatives = None,
    *,
    rules: Goals | None = None,
    targets: Goals | None = None,
    require: Goals | None = None,
    across: Goals | None = None,
    vary: Iterable[str] | str | None = None,
    save: PathLike | None = None,
    top: int = 5,
    metrics: Names | None = None,
    pace: float | None = None,
    n: Count | None = None,
    seed: int | None = None,
    method: str = "auto",
    precision: Goals | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Find the rule sets that meet some requirements, or come nearest to some targets, and give a DataFrame of them.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        strategies: a name such as "threshold:5", or a function; or a list of them, seat by seat.
        rules: the alternatives to search, as `{"laps": "1..9"}`. With none, the game's table options are searched.
        targets: values to come near, as `{"win_share:1": 0.25}`.
        require: bounds to meet, as `["seat_gap<=0.03", "minutes=10..15"]`.
        across: what is not yours to choose, as `{"players": "2..6"}`. A rule set is judged at its worst value.
        vary: the rules that may differ between the values of `across`.
        save: a variant file to write the best to, if it meets everything.
        top: how many rule sets to rank.
        metrics, pace: the figures to give, and the seconds that a spin or roll takes.
        n, seed, method, precision, threads, out, executor: how the cells are measured and saved, as in `sweep`.

    Example:
        >>> table = ds.tune("dreidel-turn", "threshold:5", rules={"bust_at": "1..3"}, require="bust_rate<=0.5", top=1)
        >>> int(table.bust_at.iloc[0])
        3
    """
    question = Question(find_game(game), strategies, rules, across, metrics, pace)
    study = Tuning(question, targets, require, vary, top, save)
    study.conduct(n=n, seed=seed, method=method, precision=precision, threads=threads, out=out, executor=executor)
    return _table(study)


@interruptible
def run(
    path: PathLike,
    *,
    metrics: Names | None = None,
    pace: float | None = None,
    n: Count | None = None,
    seed: int | None = None,
    method: str | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Run an experiment file, and give its DataFrame. It raises ExpectationError if a figure has drifted.

    Args:
        path: the experiment, a TOML file.
        metrics, pace, n, seed, method, threads, out, executor: as in `sweep`. One given here overrides the file's.

    Example:
        >>> table = ds.run("experiments/stop_thresholds.toml")
        >>> set(table.method)
        {'exact'}
    """
    settings = {"n": n, "seed": seed, "method": method, "threads": threads, "out": out, "executor": executor}
    return _table(run_experiment(path, find_game, metrics=metrics, pace=pace, **settings))


def _table(study: Study) -> pd.DataFrame:
    """A DataFrame does not show its notes, so those that must be heard are said here."""
    for text in study.warnings():
        note(text)
    return study.to_frame()
