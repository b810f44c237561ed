"""Asking for figures by name: a game's own metrics, `minutes`, and percentiles such as `spins_median`.

A typed name is read here and nowhere else. Everything downstream gets a `Metric`.
"""

import re
from collections.abc import Iterable

from .._output.errors import InputError, unknown
from .._output.words import ordinal
from .game import Game
from .metrics import Derivation, Metric, MetricKey
from .options import Kind, Number, Whole
from .settings import DEFAULT_PACE, Goals, one_or_many, read_pairs

MINUTES = "minutes"
_PERCENTILE = re.compile(r"(?P<base>.+)_(?:median|p(?P<percent>[0-9][0-9.]*))")

Names = Iterable[str] | str


def find_metric(game: Game, name: str, pace: float = DEFAULT_PACE) -> Metric:
    """The metric that a name stands for. One that the game declares wins over one that is derived."""
    metrics = {metric.name: metric for metric in game.metrics()}
    if game.draws and MINUTES not in metrics:
        metrics[MINUTES] = _minutes(metrics[game.draws], pace)
    if name in metrics:
        return metrics[name]

    percentile = _PERCENTILE.fullmatch(name)
    base = percentile["base"] if percentile else name
    if percentile and base in metrics:
        if not metrics[base].distribution:
            counted = [metric.name for metric in metrics.values() if metric.distribution]
            others = f"These have one: {', '.join(counted)}." if counted else "Only whole numbers have one."
            raise InputError(f"There is no {name}, since {base} has no distribution. {others}")
        percent = Whole(1, 99).check(f"The percentile in '{name}'", percentile["percent"] or 50)
        return _percentile(name, metrics[base], percent)
    if base == MINUTES:
        raise InputError(
            f"{game.name} has no {name}, since it does not say which of its metrics takes time at the table. "
            "Have the game return a field called minutes."
        )
    examples = [f"{each.name}_{end}" for each in metrics.values() if each.distribution for end in ("median", "p90")]
    raise unknown(f"metric of {game.name}", name, [*metrics, *examples])


def _minutes(draws: Metric, pace: float) -> Metric:
    return Metric(
        MINUTES,
        f"minutes of play, with {draws.name} at {pace:g} s each",
        by_seat=draws.by_seat,
        distribution=draws.distribution,
        unit="minutes",
        title="minutes of play",
        derivation=Derivation(draws, pace=pace),
    )


def _percentile(name: str, base: Metric, percent: int) -> Metric:
    which = "median" if percent == 50 else f"{ordinal(percent)} percentile"
    derivation = base.derivation or Derivation(base)
    return Metric(
        name,
        f"{which} of {base.help or base.words}",
        by_seat=base.by_seat,
        unit=base.unit,
        title=f"{base.words} ({which})",
        derivation=derivation._replace(percent=percent),
    )


def read_figure(game: Game, text: object) -> MetricKey:
    """`NAME` or `NAME:SEAT`, checked against the game."""
    name, colon, seat = str(text).strip().partition(":")
    metric = find_metric(game, name)
    if not colon:
        return MetricKey(name)
    if not metric.by_seat:
        raise InputError(f"{name} is one figure for the whole table: leave out ':{seat}'.")
    return MetricKey(name, Whole(1, game.seats).check(f"The seat in '{text}'", seat))


def read_figures(game: Game, names: Names | None) -> list[MetricKey]:
    """What `--metric` or `metrics=` names, in order and once each. A text may hold several, parted by commas."""
    keys = [read_figure(game, part) for text in one_or_many(names) for part in str(text).split(",")]
    return list(dict.fromkeys(keys))


def read_goals(game: Game, what: str, goals: Goals | None, kind: Kind) -> dict[MetricKey, float]:
    """`METRIC=VALUE` pairs, checked against the game's metrics."""
    return {
        read_figure(game, name): kind.check(f"The {what} for {name}", value)
        for name, value in read_pairs(what, goals).items()
    }


def read_precision(game: Game, precision: Goals | None) -> dict[MetricKey, float]:
    """The margin to reach on each figure named."""
    return read_goals(game, "precision", precision, Number(0, above=True))


def find_metrics(game: Game, keys: Iterable[MetricKey], pace: float = DEFAULT_PACE) -> tuple[Metric, ...]:
    """The metric of each key, once each: what `simulate_match` and `solve_match` take as `asked`."""
    names = dict.fromkeys(key.metric for key in keys)
    return tuple(find_metric(game, name, pace) for name in names)


def on_request(asked: Iterable[Metric]) -> list[str]:
    """What `Game.bind` must be told to measure, so that these metrics can be given."""
    return sorted({metric.source.name for metric in asked if metric.source.on_request and not metric.method})
