"""How does it feel? Busts, empty hands, lead changes and comebacks."""

from typing import Any

from ..._output.charts import Bars, Point
from ..._output.page import Table
from ..._output.words import capital
from ..._report.bounds import Grade, Judgement, Scale
from ..._report.chapter import Parts
from ..._report.facts import average, by_seat, fact, highest
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import as_declared, number, percent

_BUSTS = Scale(
    "Busts",
    "the share of turns that bust",
    "%",
    (Grade("Rare", "warn", 0.10), Grade("Moderate", "good", 0.40), Grade("Frequent", "warn")),
)
_LEFT_OUT = Scale(
    "Left out",
    "the share of players who bank nothing in a whole game",
    "%",
    (Grade("Rarely", "good", 0.05), Grade("Sometimes", "warn", 0.20), Grade("Often", "bad")),
)


def _judge_busts(runs: Runs[Any]) -> Judgement:
    rate = fact(runs.as_played, "bust_rate")
    return Judgement(_BUSTS, rate, f"{percent(rate)} of turns end in a bust.")


def busts(runs: Runs[Any]) -> Parts:
    """For one turn alone."""
    yield _judge_busts(runs)
    result = runs.as_played
    rows = [(capital(metric.words), as_declared(fact(result, metric.name), metric)) for metric in result.metrics]
    yield Table(("Figure", "Average"), rows)


def feel(runs: Runs[Any]) -> Parts:
    result = runs.as_played
    yield _judge_busts(runs)
    empty, idle = by_seat(result, "shutout_rate"), by_seat(result, "no_turn_rate")
    text = f"{percent(average(empty))} of players bank nothing all game"
    unluckiest = highest(idle)
    if unluckiest.value >= 0.001:
        text += f", and seat {unluckiest.seat} never gets a turn in {percent(unluckiest)} of games"
    yield Judgement(_LEFT_OUT, average(empty), f"{text}.")

    events = {
        "A turn busts": fact(result, "bust_rate"),
        "A player banks nothing all game": average(empty),
        "A player never gets a turn": average(idle),
        "First place is tied": fact(result, "tie_rate"),
    }
    drama = runs.measure(runs.game, requested=("comeback_rate", "lead_changes"), among=4)
    comebacks = fact(drama, "comeback_rate")
    events["The winner comes from behind"] = comebacks
    yield (
        f"The lead changes hands {number(fact(drama, 'lead_changes'))} times a game. {percent(comebacks)} of games "
        "are comebacks, won by someone who once trailed by a third of their final score or more."
    )
    columns = {"Banks nothing": empty}
    if unluckiest.value:
        columns["Never gets a turn"] = idle
    forfeits = by_seat(result, "forfeit_rate")
    if any(each.value for each in forfeits):
        columns["Forfeits"] = forfeits
        events["A player forfeits"] = average(forfeits)
    bars = [Point(name, each) for name, each in events.items() if each.value]
    if bars:
        yield Plot(
            "feel", Bars("How often each thing happens", "", "Share of turns, players or games", bars, percent=True)
        )
    rows = [(seat, *map(percent, row)) for seat, row in enumerate(zip(*columns.values(), strict=True), 1)]
    yield Table(("Seat", *columns), rows, "Share of games, by seat")
