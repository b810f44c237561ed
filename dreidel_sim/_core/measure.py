"""The two ways to measure a match: simulate it, or solve it."""

import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from .._output.errors import Unsolvable
from .._output.progress import note
from .game import Array, Game, Match, Tally
from .measurement import Measurement
from .metrics import Key, Metric, MetricKey
from .requests import find_metrics, on_request
from .runner import run_blocks
from .statistics import ROUNDING, Estimate, Evidence, Histogram, Mean
from .strategies import Strategies, assign

PRECISION_CAP = 1000  # times the default number of trials
TAIL = 1e-12  # an exact distribution ends once less than this is left
USUAL_MARGIN, LEAST_MARGIN = 0.02, 0.002  # of a metric that is measured apart
_UNKNOWN = Estimate(math.nan, math.nan, -math.inf, math.inf)


def _metrics_of(match: Match, asked: Sequence[Metric]) -> list[Metric]:
    """What a result holds: the game's metrics, less those that nobody requested, and then the derived ones."""
    requested = match.requested | {metric.name for metric in asked if metric.method}
    declared = [metric for metric in match.game.metrics() if not metric.on_request or metric.name in requested]
    return declared + [metric for metric in asked if metric.derivation]


def _figures(
    metrics: Sequence[Metric], means: Mapping[Key, Estimate], histograms: Mapping[Key, Histogram]
) -> dict[Key, Estimate]:
    """Each metric's figures, the table's first and then seat by seat, from what the game measured."""
    figures = {}
    in_seat_order = sorted(means, key=lambda key: key[1] or 0)
    for metric in metrics:
        source = metric.source.name
        for name, seat in in_seat_order:
            if name == source:
                figures[metric.name, seat] = _figure(metric, means[name, seat], histograms.get((name, seat)))
    return figures


def _figure(metric: Metric, mean: Estimate, histogram: Histogram | None) -> Estimate:
    derivation = metric.derivation
    if derivation is None:
        return _as_share(mean) if metric.share else mean
    if derivation.percent is None:
        return mean.scaled(derivation.factor)
    if histogram is None:  # the outcomes were too many to keep
        return _UNKNOWN
    return histogram.percentile(derivation.percent).scaled(derivation.factor)


def _as_share(estimate: Estimate) -> Estimate:
    """Kept within 0 and 1, which rounding or a symmetric interval could pass."""
    if not -ROUNDING <= estimate.value <= 1 + ROUNDING:
        return estimate
    value, low, high = (min(1.0, max(0.0, each)) for each in (estimate.value, estimate.low, estimate.high))
    return Estimate(value, estimate.stderr, low, high)


def _histograms(evidence: Mapping[Key, Evidence]) -> dict[Key, Histogram]:
    return {key: each for key, each in evidence.items() if isinstance(each, Histogram)}


def _estimates(metrics: Sequence[Metric], evidence: Mapping[Key, Evidence]) -> dict[Key, Estimate]:
    sources = {metric.source.name for metric in metrics}
    means = {key: each.estimate() for key, each in evidence.items() if key[0] in sources}
    return _figures(metrics, means, _histograms(evidence))


def _open_ended_means(metrics: Sequence[Metric], evidence: Mapping[Key, Evidence]) -> list[tuple[Metric, Mean]]:
    """The means that have no near bound, which alone can be thrown by a rare trial. A metric has one for each seat."""
    found = []
    for metric in metrics:
        if metric.share or metric.percent:
            continue
        for (name, _), each in evidence.items():
            if name == metric.source.name:
                mean = each.as_mean() if isinstance(each, Histogram) else each
                if isinstance(mean, Mean) and mean.open_ended:
                    found.append((metric, mean))
    return found


def _heavy_tail_notes(game: Game, metrics: Sequence[Metric], evidence: Mapping[Key, Evidence]) -> list[str]:
    names = dict.fromkeys(metric.name for metric, mean in _open_ended_means(metrics, evidence) if mean.heavy_tailed)
    return [
        f"A few {game.unit} carry much of the variance of {name}, so the interval of its mean cannot be trusted. "
        f"More {game.unit} may settle it."
        for name in names
    ]


def _is_precise(estimates: Mapping[Key, Estimate], precision: Mapping[MetricKey, float]) -> bool:
    """Whether every interval is within its goal. A goal that names no seat holds for all of them."""
    return all(
        estimate.margin <= margin
        for goal, margin in precision.items()
        for key, estimate in estimates.items()
        if goal.covers(key)
    )


def estimate_apart(
    match: Match, metric: Metric, seed: int, threads: int, margin: float = USUAL_MARGIN, stream: int = 0
) -> Estimate:
    """Simulate a metric that has a `method`, on random numbers that nothing else draws."""
    assert metric.method
    seeds = np.random.SeedSequence(seed, spawn_key=(stream, zlib.crc32(metric.name.encode()), 0))
    return metric.method.simulate(match, max(margin, LEAST_MARGIN), seeds, threads)


def _margin_apart(metric: Metric, n: int | None, precision: Mapping[MetricKey, float], usual: float) -> float:
    """A short run is asked for to get a rough answer soon, so it loosens the margin."""
    return max(precision.get(MetricKey(metric.name), usual), 2 / math.sqrt(n) if n else 0)


def _wide_notes(apart: Mapping[Key, Estimate], margins: Mapping[str, float]) -> list[str]:
    return [
        f"{name} is known only to ±{estimate.margin:.3f}, since some chances lie too near its bound for play to "
        "tell on which side. The exact solver can."
        for (name, _), estimate in apart.items()
        if estimate.margin > 1.1 * max(margins[name], LEAST_MARGIN)
    ]


def simulate_match(
    match: Match,
    n: int | None,
    seed: int,
    threads: int,
    precision: Mapping[MetricKey, float] | None = None,
    stream: int = 0,
    asked: Sequence[Metric] = (),
    usual_margin: float = USUAL_MARGIN,
) -> Measurement:
    """Simulate `n` trials; with `precision`, `n` is the cap. Each `stream` of a seed is independent.

    The result holds the game's metrics, and those `asked` for. The match must be bound with `on_request(asked)`.
    """
    precision = precision or {}
    named = {metric.name for metric in asked}
    asked = (*asked, *find_metrics(match.game, [goal for goal in precision if goal.metric not in named]))
    margins = {metric.name: _margin_apart(metric, n, precision, usual_margin) for metric in asked if metric.method}
    watched = [
        metric for metric in asked if not metric.method and any(goal.metric == metric.name for goal in precision)
    ]
    n = n or match.default_trials * (PRECISION_CAP if watched else 1)

    def is_enough(tally: Tally, done: int) -> bool:
        evidence = match.evidence(tally, done)
        estimates = _estimates(watched, evidence)
        if not _is_precise(estimates, precision):
            return False
        # A narrow interval proves little early on, if a rare and large value could still be unseen.
        never_varied = any(each.stderr == 0 for each in estimates.values())
        return done >= match.default_trials or not (never_varied or _open_ended_means(watched, evidence))

    tally, trials = run_blocks(match, n, seed, stream, threads, is_enough if watched else None)
    evidence = match.evidence(tally, trials)
    metrics = _metrics_of(match, asked)
    apart: dict[Key, Estimate] = {
        (metric.name, None): estimate_apart(match, metric, seed, threads, margins[metric.name], stream)
        for metric in metrics
        if metric.method
    }
    estimates = _estimates(metrics, evidence) | apart
    histograms = _histograms(evidence)
    details = dict(match.details)
    if precision:
        details["precision_reached"] = _is_precise(estimates, precision)
        if not _is_precise(_estimates(watched, evidence), precision):
            note(f"the precision was not reached at the cap of {n:,} {match.game.unit}. A larger n raises the cap.")
        elif not details["precision_reached"]:
            note(f"the precision was not reached. The finest is ±{LEAST_MARGIN}, or ±2 ÷ √n if n is given.")
    return Measurement(
        game=match.game,
        strategies=match.strategies,
        trials=trials,
        seed=seed,
        notes=(*match.notes, *_heavy_tail_notes(match.game, metrics, evidence), *_wide_notes(apart, margins)),
        details=details,
        estimates=estimates,
        outcomes={key: histograms[key].counts for key in estimates if key in histograms},
        asked=asked,
    )


def exact_cost(match: Match, asked: Sequence[Metric] = ()) -> int:
    """Steps of arithmetic that `solve_match` needs. Raises Unsolvable past the solvers' limits."""
    # The methods of one kind share their work.
    methods = {type(metric.method): metric.method for metric in asked if metric.method}
    return match.exact_cost() + sum(method.exact_cost(match) for method in methods.values())


def solve_match(match: Match, distributions: bool = True, asked: Sequence[Metric] = ()) -> Measurement:
    """The exact figures. A percentile that is `asked` for is worked out with or without `distributions`."""
    percentiles = [metric for metric in asked if metric.percent]
    with offering_a_way_out(match.game, match.strategies, asked):
        exact_cost(match, asked)
        solution = match.solve(distributions or bool(percentiles))
        histograms: dict[Key, Histogram] = {
            (name, None): _exact_histogram(chances, solution.lowest.get(name, 0))
            for name, chances in solution.distributions.items()
        }
        for metric in percentiles:
            if metric.by_seat or (metric.source.name, None) not in histograms:
                raise Unsolvable(f"The solver does not give the distribution that {metric.name} needs.")
        means = {key: Estimate.exact(float(value)) for key, value in solution.values.items()}
        means |= {(each.name, None): Estimate.exact(each.method.solve(match)) for each in asked if each.method}
        estimates = _figures(_metrics_of(match, asked), means, histograms)

    outcomes = {key: histograms[key].counts for key in estimates if distributions and key in histograms}
    notes, details = [*match.notes, *solution.notes], dict(match.details)
    for (name, _), chances in outcomes.items():
        tail = max(0.0, 1 - math.fsum(chances.values()))
        details[f"{name}_tail_mass"] = tail
        if tail > ROUNDING:
            notes.append(
                f"The distribution of {name} stops at {len(solution.distributions[name]) - 1:,}, "
                f"leaving out a tail of {tail:.3g}. The mean includes that tail."
            )
    return Measurement(
        game=match.game,
        strategies=match.strategies,
        trials=None,
        seed=None,
        notes=tuple(notes),
        details=details,
        estimates=estimates,
        outcomes=outcomes,
        asked=tuple(asked),
    )


def _exact_histogram(chances: Array, lowest: int) -> Histogram:
    """From the chances of the outcomes from `lowest` up, less the tail that is too thin to matter."""
    from_here_on = np.cumsum(chances[::-1])[::-1]
    kept = np.flatnonzero((chances > 0) & (from_here_on >= TAIL))
    return Histogram(dict(zip((kept + lowest).tolist(), chances[kept].tolist(), strict=True)), lowest, exact=True)


def solve_if_cheap(
    match: Match, budget: float, distributions: bool, asked: Sequence[Metric] = ()
) -> Measurement | None:
    """None if there is no exact answer to all that is asked, or if its `exact_cost` is over the budget."""
    try:
        match.game.check_solvable()
        return solve_match(match, distributions, asked) if exact_cost(match, asked) <= budget else None
    except Unsolvable:
        return None


def solve_game(
    game: Game, strategies: Strategies, asked: Sequence[Metric] = (), distributions: bool = True
) -> Measurement:
    """Rules that cannot be solved are refused before any strategy is prepared, which may take long."""
    chosen = assign(game.name, game.roles(), strategies)
    game.check_strategies(chosen)
    with offering_a_way_out(game, tuple(strategy.label for strategy in chosen), asked):
        game.check_solvable()
    return solve_match(game.bind(chosen, on_request(asked)), distributions, asked)


@contextmanager
def offering_a_way_out(game: Game, strategies: tuple[str, ...], asked: Sequence[Metric] = ()) -> Iterator[None]:
    """End a solver's refusal with a command that would work."""
    try:
        yield
    except Unsolvable as refusal:
        if not refusal.can_be_simulated:
            raise
        shown = strategies[:1] if len(set(strategies)) == 1 else strategies
        message = f"{refusal} Simulate it instead:\n  {game.command('simulate', shown, asked)}"
        if refusal.instead:
            message += f"\nor solve a strategy that can be:\n  {game.command('solve', refusal.instead, asked)}"
        raise Unsolvable(message) from None
