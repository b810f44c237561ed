"""The report's chapter on an `@ds.game`, of which only the metrics are known."""

from ..._core.game import Game
from ..._core.measurement import Measurement
from ..._core.metrics import SEAT_GAP, Metric
from ..._core.requests import MINUTES
from ..._output.charts import Bars, Point
from ..._output.page import Line, Table
from ..._output.words import capital
from ..._report.bounds import LENGTH, Judgement
from ..._report.chapter import Chapter, Parts, question
from ..._report.facts import by_seat, fact, highest, lowest, percentile_of
from ..._report.plots import Plot, histogram
from ..._report.runs import Runs
from ..._report.seats import WIN_METRICS, judge_seats
from ..._report.words import as_declared, number

_MOST_LINES = 6  # of the verdict; the chapter has every metric


def _tell_results(result: Measurement) -> Parts:
    metrics = {metric.name: metric for metric in result.metrics}
    judged = list(_judgements(result, metrics))
    yield from (judgement for _, judgement in judged)
    told = {name for names, _ in judged for name in names}
    others = [metric for metric in metrics.values() if metric.name not in told]
    for metric in others[: _MOST_LINES - len(judged)]:
        yield Line(capital(metric.words), "", _summary(result, metric))

    rows = [
        (capital(metrics[name].words), seat, as_declared(fact(result, name, seat), metrics[name]))
        for name, seat in result.estimates
    ]
    yield Table(("Figure", "Seat", "Average"), rows)
    for index, metric in enumerate(metrics.values(), 1):
        # The number keeps `Rolls` and `rolls` apart on disks that ignore case.
        yield from _chart(result, metric, f"{index}_{metric.name}")


def _judgements(result: Measurement, metrics: dict[str, Metric]) -> list[tuple[set[str], Judgement]]:
    """The lines that a game earns by naming its metrics as ours are, each with the metrics that it tells of."""
    judged = []
    wins = [name for name in WIN_METRICS if name in metrics and metrics[name].by_seat]
    if wins and (SEAT_GAP.name, None) in result.estimates:
        judged.append(({wins[0], SEAT_GAP.name}, judge_seats(result, wins[0])))
    if (MINUTES, None) in result.estimates:
        time = fact(result, MINUTES)
        judged.append(({MINUTES}, Judgement(LENGTH, time, f"A game takes {number(time, 1)} minutes on average.")))
    return judged


def _summary(result: Measurement, metric: Metric) -> str:
    facts = by_seat(result, metric.name)
    if metric.by_seat:
        top, bottom = highest(facts), lowest(facts)
        doubt = "" if top.exceeds(bottom) else ", which is too close to tell apart"
        return (
            f"From {as_declared(bottom, metric)} in seat {bottom.seat} "
            f"to {as_declared(top, metric)} in seat {top.seat}{doubt}."
        )
    mean = as_declared(facts[0], metric)
    if metric.share or not result.outcomes.get((metric.name, None)):
        return f"{mean} on average."
    most = percentile_of(result.run, metric.name, result.histogram(metric.name), 90)
    return f"{mean} on average, and no more than {number(most, 0)} in 9 games of 10."


def _chart(result: Measurement, metric: Metric, name: str) -> Parts:
    """A metric that is one number and has no spread needs no chart."""
    words = metric.words
    if metric.by_seat:
        bars = [Point(f"Seat {each.seat}", each) for each in by_seat(result, metric.name)]
        yield Plot(
            name, Bars(f"Average {words}, by seat", "", f"{capital(words)}, in a game", bars, percent=metric.share)
        )
    elif result.outcomes.get((metric.name, None)):
        title, xlabel = f"How “{words}” varies from game to game", f"{capital(words)}, in one game"
        yield histogram(name, title, xlabel, result.run, metric.name, result.histogram(metric.name))


def _tell_by_players(results: dict[int, Measurement]) -> Parts:
    metrics = [metric for metric in next(iter(results.values())).metrics if not metric.by_seat]
    rows = [
        (players, *(as_declared(fact(result, metric.name), metric) for metric in metrics))
        for players, result in results.items()
    ]
    yield Table(("Players", *(capital(metric.words) for metric in metrics)), rows, "The average at each size of table")


def chapter_for(game: Game) -> Chapter:
    questions = {"What happens in a game?": question(lambda runs: runs.simulated, _tell_results)}
    if type(game.rules.get("players")) is int and any(not metric.by_seat for metric in game.metrics()):
        questions["What does the number of players change?"] = question(Runs.by_players, _tell_by_players)
    return Chapter(questions)
