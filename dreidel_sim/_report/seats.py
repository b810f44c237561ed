"""The questions that every game round a table shares: is it fair, and how long does it take?"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from .._core.measurement import Measurement
from .._core.requests import find_metric
from .._core.statistics import ROUNDING
from .._output.charts import Lines, Point
from .._output.page import Block, Folded, Table
from .._output.words import capital
from .bounds import FAIR, LENGTH, Judgement
from .chapter import Parts, Question, question
from .facts import Fact, by_seat, fact, highest, level, lowest, percentile_of
from .plots import Plot, histogram
from .runs import Runs
from .words import in_points, number, pace_words, percent, points

WIN_METRICS = ("win_share", "wins")  # the names under which a game may give each seat's share of wins
FAIR_TITLE = "Is it fair?"
LENGTH_TITLE = "How long does it take?"


class Tables(NamedTuple):
    """A game as it is played, and at each size of table."""

    as_played: Measurement
    simulated: Measurement  # the same game, with its distributions
    by_players: dict[int, Measurement]
    dropped: list[str]  # the rules that fit only its own number of players
    pace: float


def tables(runs: Runs[Any]) -> Tables:
    results, rules = runs.by_players(), runs.game.rules
    dropped = [name for name in runs.setup.resets if any(each.rules[name] != rules[name] for each in results.values())]
    return Tables(runs.as_played, runs.simulated, results, dropped, runs.settings.pace)


def minutes(draws: Fact, pace: float) -> Fact:
    return draws.scaled(pace / 60, "minutes")


def mean_minutes(result: Measurement, pace: float) -> Fact:
    return minutes(fact(result, str(result.game.draws)), pace)


def judge_seats(result: Measurement, wins: str = "win_share") -> Judgement:
    shares, gap = by_seat(result, wins), fact(result, "seat_gap")
    best, worst = highest(shares), lowest(shares)
    if gap.low > ROUNDING:
        text = f"Seat {best.seat} wins {percent(best)} of games and seat {worst.seat} wins {percent(worst)}"
        return Judgement(FAIR, gap, f"{text}, a gap of {points(gap)}.")
    return Judgement(FAIR, gap, f"No seat was found to win more than another: the gap is {points(gap)}.")


def _tell_fairness(found: Tables) -> Parts:
    seats = judge_seats(found.as_played)
    for rate in by_seat(found.as_played, "no_winner_rate"):
        if rate.low > ROUNDING:
            seats = seats._replace(text=f"{seats.text} Nobody wins {percent(rate)} of games.")
    yield seats
    gaps = {players: fact(result, "seat_gap") for players, result in found.by_players.items()}
    widest = max(gaps, key=lambda players: level(gaps[players]))
    if gaps[widest].low > ROUNDING:
        yield f"The gap between the best and worst seats is widest with {widest} players, at {points(gaps[widest])}."
    for name in found.dropped:
        yield f"This table plays with {found.as_played.game.rule_wording(name)}, which the other sizes of table do not."
    shares = {players: by_seat(result, "win_share") for players, result in found.by_players.items()}
    curves = [Point(seat, each, f"{size} players") for size in shares for seat, each in enumerate(shares[size], 1)]
    panel = Lines("Share of wins by seat", "Seat (1 goes first)", "Share of games won", curves, percent=True)
    yield Plot("seats", panel, "A fair game would be a level line.")
    rows = [(size, percent(each[0]), percent(each[-1]), in_points(gaps[size])) for size, each in shares.items()]
    header = ("Players", "First seat wins", "Last seat wins", "Gap in percentage points")
    yield Folded("The figures", [Table(header, rows)])


def _tell_length(counts: Sequence[str], draws_at_once: int, found: Tables) -> Parts:
    game, pace, simulated = found.as_played.game, found.pace, found.simulated
    trial, draws = game.unit_singular, str(game.draws)

    def summary(metric: str) -> list[Fact]:
        percentiles = [percentile_of(simulated.run, metric, simulated.histogram(metric), at) for at in (50, 90)]
        return [fact(found.as_played, metric), *percentiles]

    times = [number(minutes(each, pace), 1) for each in summary(draws)]
    text = f"A {trial} takes {times[0]} minutes on average, and 9 in 10 are over within {times[-1]}."
    yield Judgement(LENGTH, mean_minutes(found.as_played, pace), text)
    yield f"Times count {pace_words(game, pace)}, talk included. Time your own table, and give the report that pace."
    title, outcomes = f"How long a {trial} takes", simulated.histogram(draws)
    xlabel = f"Minutes, with {pace_words(game, pace)}"
    yield histogram("length", title, xlabel, simulated.run, draws, outcomes, pace / 60, draws_at_once)

    rows = [("Minutes", *times)]
    for metric in (draws, *counts):
        mean, median, most = summary(metric)
        name = capital(find_metric(game, metric).unit or metric)
        rows.append((name, number(mean, 1), number(median, 0), number(most, 0)))
    figures: list[Block] = [Table(("", "Average", "Half are within", "9 in 10 are within"), rows)]
    if found.by_players:
        by_size = [number(mean_minutes(result, pace), 1) for result in found.by_players.values()]
        yield Table(("Players", *map(str, found.by_players)), [("Minutes", *by_size)])
    yield Folded("The figures", figures)


fairness = question(tables, _tell_fairness)


def length(counts: Sequence[str] = (), draws_at_once: int = 1) -> Question:
    """`counts` are further metrics to list beside the draws, which cluster on multiples of `draws_at_once`."""
    return question(tables, partial(_tell_length, counts, draws_at_once))
