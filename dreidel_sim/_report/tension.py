"""Does it stay tense? How much of a game is played with its winner as good as known, with Pig beside it for scale."""

from typing import Any, NamedTuple

from .._core.metrics import Metric
from .._core.tension import DEAD_ENDING_RATE, HOPELESS_RATE, SETTLED, SETTLED_RATE, settled_by_stage
from .._core.turn_shares import games_to_sample
from .._output.charts import Lines, Point, Span
from .._output.page import Table
from .bounds import HOPELESS, TENSION, Judgement, Scale
from .chapter import Highlight, Parts, question
from .facts import Fact, fact
from .plots import Plot
from .runs import Runs
from .words import percent

TENSION_TITLE = "Does it stay tense?"
# Two players of examples/pig.py, who bank at around 20. A test works these out again.
PIG = {DEAD_ENDING_RATE.name: 0.4845, SETTLED_RATE.name: 0.0911, HOPELESS_RATE.name: 0.0405}
PIG_BY_STAGE = (0, 0, 0, 0, 0.01, 0.03, 0.06, 0.10, 0.17, 0.30, 0.48)  # simulated, to ±0.012
_ROUGH, _FINE = 4, 0.25  # runs that share the trials of one
_STAGE_MARGIN = 0.06
_ROWS = {
    DEAD_ENDING_RATE.name: "Games that are settled before their last turn",
    SETTLED_RATE.name: "Turns played once the game is settled",
    HOPELESS_RATE.name: "Turns of a player with under a tenth of an even chance",
}


class Tension(NamedTuple):
    rates: dict[str, Fact]
    by_stage: dict[float, Fact]  # the share of games that are settled, from the first turn at 0 to the last at 1


def tension_rate(runs: Runs[Any], metric: Metric, scale: Scale | None = None) -> Fact:
    """A rough figure is far quicker than a fine one, so it is refined only where it leaves the word in doubt.

    A game that is played in plain Python has no time even for that.
    """
    for among in _ROUGH, _FINE:
        rate = fact(runs.measure(runs.game, requested=(metric.name,), among=among), metric.name)
        if scale is None or scale.can_call(rate) or not runs.is_compiled:
            break
    return rate


def _measure(runs: Runs[Any]) -> Tension:
    scales = {DEAD_ENDING_RATE: TENSION, SETTLED_RATE: None, HOPELESS_RATE: HOPELESS}
    rates = {metric.name: tension_rate(runs, metric, scale) for metric, scale in scales.items()}
    margin = _STAGE_MARGIN if runs.is_compiled and runs.effort >= 1 else 2 * _STAGE_MARGIN
    shares = settled_by_stage(runs.game.bind(runs.strategies), runs.settings.seed, runs.settings.threads, margin)
    run = runs.simulated.run._replace(trials=games_to_sample(margin))
    by_stage = {stage: Fact(run, "settled_share", None, share) for stage, share in shares.items()}
    return Tension(rates, by_stage | {1.0: rates[DEAD_ENDING_RATE.name]})


def _tell(found: Tension) -> Parts:
    dead, in_pig = found.rates[DEAD_ENDING_RATE.name], PIG[DEAD_ENDING_RATE.name]
    text = f"{percent(dead, 0)} of games are as good as decided before the last turn. In Pig it is {in_pig:.0%}."
    yield Judgement(TENSION, dead, text)
    points = [Point(100 * stage, share, "this game") for stage, share in found.by_stage.items()]
    pig = [Point(each.x, Span.at(share), "Pig") for each, share in zip(points, PIG_BY_STAGE, strict=True)]
    xlabel = "From the first turn (0) to the last (100)"
    panel = Lines("When games get settled, as played", xlabel, "Games settled", points, percent=True, guides=pig)
    yield Highlight(Plot("settled", panel))
    yield (
        f"A game is settled while one player's chance to win is {SETTLED:.0%} or more. "
        "Pig, the dice game that two players race to 100, is here for scale."
    )
    rows = [(words, percent(found.rates[name], 0), f"{PIG[name]:.0%}") for name, words in _ROWS.items()]
    yield Table(("", "This game", "Pig"), rows)


tension = question(_measure, _tell)
