"""The questions that every game round a table shares: is it fair, and how long does it take?"""

from collections.abc import Sequence
from typing import Any

from .._core.measurement import Measurement
from .._core.requests import find_metric
from .._output.charts import Lines, Point
from .._output.page import Table
from .._output.words import capital
from .bounds import FAIR, LENGTH, Judgement
from .chapter import Parts
from .facts import Fact, by_seat, fact, highest, lowest, percentile_of
from .plots import Plot, histogram
from .runs import Runs
from .words import in_points, number, pace_words, percent, points

WIN_METRICS = ("win_share", "wins")  # the names under which a game may give each seat's share of wins
FAIR_TITLE = "Is it fair?"
LENGTH_TITLE = "How long does it take?"


def judge_seats(result: Measurement, wins: str = "win_share") -> Judgement:
    shares, gap = by_seat(result, wins), fact(result, "seat_gap")
    best, worst = highest(shares), lowest(shares)
    if gap.estimate.low > 1e-9:
        text = f"Seat {best.seat} wins {percent(best)} of games and seat {worst.seat} wins {percent(worst)}"
        return Judgement(FAIR, gap, f"{text}, a gap of {points(gap)}.")
    return Judgement(FAIR, gap, f"No seat was found to win more than another: the gap is {points(gap)}.")


def fairness(runs: Runs[Any]) -> Parts:
    yield judge_seats(runs.as_played)
    results = runs.by_players()
    gaps = {players: fact(result, "seat_gap") for players, result in results.items()}
    widest = max(gaps, key=lambda players: round(gaps[players].value, 10))
    if gaps[widest].estimate.low > 1e-9:
        yield f"The gap between the best and worst seats is widest with {widest} players, at {points(gaps[widest])}."
    for name in runs.setup.resets:
        if any(result.rules[name] != runs.game.rules[name] for result in results.values()):
            yield f"This table plays with {runs.game.rule_wording(name)}, which the other sizes of table do not."
    shares = [
        Point(seat, share, f"{players} players")
        for players, result in results.items()
        for seat, share in enumerate(by_seat(result, "win_share"), 1)
    ]
    yield Plot(
        "seats",
        Lines(
            "Share of wins by seat, for each size of table",
            "Seat (1 goes first)",
            "Share of games won",
            shares,
            percent=True,
        ),
        "A fair game would be a level line.",
    )
    rows = []
    for players, result in results.items():
        first, last = fact(result, "win_share", 1), fact(result, "win_share", players)
        rows.append((players, percent(first), percent(last), in_points(gaps[players])))
    yield Table(("Players", "First seat wins", "Last seat wins", "Best seat less worst, in percentage points"), rows)


def minutes(draws: Fact, pace: float) -> Fact:
    return draws.scaled(pace / 60, "minutes")


def mean_minutes(result: Measurement, pace: float) -> Fact:
    return minutes(fact(result, str(result.game.draws)), pace)


def length(runs: Runs[Any], counts: Sequence[str] = (), draws_at_once: int = 1) -> Parts:
    """`counts` are further metrics to list beside the draws, which cluster on multiples of `draws_at_once`."""
    game, pace, simulated = runs.game, runs.settings.pace, runs.simulated
    trial = game.unit_singular

    def summary(metric: str) -> list[Fact]:
        outcomes = simulated.histogram(metric)
        percentiles = [percentile_of(simulated.run, metric, outcomes, percent) for percent in (50, 90)]
        return [fact(runs.as_played, metric), *percentiles]

    times = [minutes(draws, pace) for draws in summary(game.draws)]
    mean, _, most = times
    yield Judgement(
        LENGTH,
        mean,
        f"A {trial} takes {number(mean, 1)} minutes on average, and 9 in 10 are over within {number(most, 1)}.",
    )
    yield (
        f"Times count {pace_words(game, pace)}, with the talk between them. That is a guess: time a few minutes "
        "of your own table's play, and give the report that pace."
    )
    rows = [("Minutes", *(number(each, 1) for each in times))]
    for metric in (game.draws, *counts):
        mean, median, most = summary(metric)
        rows.append(
            (capital(find_metric(game, metric).unit or metric), number(mean, 1), number(median, 0), number(most, 0))
        )
    yield Table(("", "Average", "Half are within", "9 in 10 are within"), rows)
    title, xlabel = f"How long a {trial} takes", f"Minutes, with {pace_words(game, pace)}"
    yield histogram(
        "length", title, xlabel, simulated.run, game.draws, simulated.histogram(game.draws), pace / 60, draws_at_once
    )
    results = runs.by_players()
    if results:
        rows = [
            (str(players), number(mean_minutes(result, pace), 1), number(fact(result, game.draws), 1))
            for players, result in results.items()
        ]
        yield Table(("Players", "Minutes", capital(game.draws)), rows, "The average at each size of table")
