"""The report's chapter on Trips and Traps."""

from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from ..._core.statistics import Histogram
from ..._output.charts import Bars, Lines, Point
from ..._output.page import Line, Remark, Table
from ..._output.words import capital, listing
from ..._report.bounds import Grade, Judgement, Scale
from ..._report.change import CHANGE_TITLE, recommend
from ..._report.chapter import Chapter, Parts
from ..._report.facts import by_seat, fact, mean_of, percentile_of, rate_of
from ..._report.plots import Plot, histogram
from ..._report.readings import READINGS_TITLE, readings
from ..._report.runs import Runs, Setup
from ..._report.seats import FAIR_TITLE, LENGTH_TITLE, fairness, length, minutes
from ..._report.words import number, percent, points, signed
from . import rules
from .options import TrapsRules

_WINNER_RULES = TrapsRules.options()["winner"].readings
_WAIT = Scale(
    "Left out",
    "how long the first player out waits for the end, on average",
    " minutes",
    (Grade("Briefly", "good", 2), Grade("For a while", "warn", 5), Grade("For long", "bad")),
)


class Story(NamedTuple):
    """What the report needs from one traced game."""

    gaps: list[int]  # the trap less the trip, after each roll; 0 while there is no trap
    wait: int  # rolls after the first player goes out
    refunds: list[bool]  # for each one, whether it came in time: on the last roll it changes nothing
    winners: dict[str, int | None]  # under each winner rule


def story(game: TrapsRules, rolls: list[Any]) -> Story:
    last = rolls[-1]
    tripper = next(roll.seat for roll in reversed(rolls) if roll.effect == rules.Effect.TRIP)
    seats = rules.Seats(last.markers, holder=last.holder - 1, tripper=tripper - 1)
    first_out = next(count for count, roll in enumerate(rolls, 1) if roll.out)
    return Story(
        gaps=[roll.trap - roll.trip if roll.trap else 0 for roll in rolls],
        wait=len(rolls) - first_out,
        refunds=[not roll.over for roll in rolls if roll.refunded],
        winners={rule: rules.winner(each, seats) for rule, each in _under_each_winner_rule(game).items()},
    )


@cache
def _under_each_winner_rule(game: TrapsRules) -> dict[str, TrapsRules]:
    return {rule: game.with_rules(winner=rule) for rule in _WINNER_RULES}


def _wait(runs: Runs[TrapsRules]) -> Parts:
    if runs.game.players == 2:
        yield Line("Left out", "Never", "With two players the game ends when one goes out.", "good")
        yield "Nobody waits at this table. With more players, the first one out would."
        return
    run, stories = runs.trace(story)
    waits = [each.wait for each in stories]
    mean, outcomes = mean_of(run, "wait", waits), Histogram.counted(waits)
    time = minutes(mean, runs.settings.pace)
    yield Judgement(_WAIT, time, f"The first player out waits {number(time, 1)} minutes for the end, on average.")
    most = percentile_of(run, "wait", outcomes, 90)
    yield f"The wait averages {number(mean, 1)} rolls, and in 9 games of 10 it is no more than {number(most, 0)}."
    yield histogram("wait", "How long the first player out waits", "Rolls until the game ends", run, "wait", outcomes)


def _gap(runs: Runs[TrapsRules]) -> Parts:
    run, stories = runs.trace(story)
    # Past the median length, the games still going are a shrinking and unusual few.
    median = Histogram.counted(len(each.gaps) for each in stories).percentile(50).value
    gaps = []
    for roll in range(int(median)):
        widths = [each.gaps[roll] for each in stories if len(each.gaps) > roll and each.gaps[roll]]
        if widths:
            gaps.append((roll + 1, mean_of(run, "gap", widths)))
    moments = dict((gaps[0], gaps[len(gaps) // 2], gaps[-1]))
    stages = listing(f"{number(gap, 1)} after roll {roll}" for roll, gap in moments.items())
    yield f"The gap between trip and trap averages {stages}."
    yield Plot(
        "gap",
        Lines(
            "How the gap between trip and trap closes",
            "Rolls so far",
            "Trap less trip (sides of the die)",
            [Point(*each) for each in gaps],
        ),
        "The average over games that have a trap and are still going, up to the median length.",
    )


def _refund(runs: Runs[TrapsRules]) -> Parts:
    if runs.game.markers == 1:
        yield "With one marker each, the refund can never be paid, so it changes nothing."
        return
    on, off = (runs.measure(runs.game.with_rules(refund=refund)) for refund in (True, False))
    longer = fact(on, "rolls").less(fact(off, "rolls"))
    yield (
        f"The refund changes a game's length by {signed(longer)} rolls, and the gap between the best and worst "
        f"seats from {points(fact(off, 'seat_gap'))} to {points(fact(on, 'seat_gap'))}."
    )
    if runs.game.refund:
        run, stories = runs.trace(story)
        in_time = rate_of(run, "timely_refund_rate", [any(each.refunds) for each in stories])
        mean = mean_of(run, "refunds", (len(each.refunds) for each in stories))
        yield (
            f"A marker is given back {number(mean)} times a game. In {percent(in_time)} of games that happens "
            "before the last roll, in time to matter."
        )
    else:
        yield Remark("These rules play without the refund. The figures show what adding it would do.")
    bars = [
        Point(f"Seat {share.seat}", share, label)
        for label, result in (("with the refund", on), ("without", off))
        for share in by_seat(result, "win_share")
    ]
    title = "Share of wins by seat, with and without the refund"
    yield Plot("refund", Bars(title, "", "Share of games won", bars, percent=True))


def _winner(runs: Runs[TrapsRules]) -> Parts:
    run, stories = runs.trace(story)
    winners = [each.winners for each in stories]
    agree = rate_of(run, "all_agree", [len(set(each.values())) == 1 for each in winners])
    yield f"There are three ways to read who wins, and all name the same player in {percent(agree)} of games."
    letters = dict(zip(_WINNER_RULES, "ABC", strict=True))
    games = _under_each_winner_rule(runs.game)
    yield Table(("Rule", "Who wins"), [(letters[rule], capital(games[rule].rule_wording("winner"))) for rule in games])
    bars = [Point("All three name the same player", agree)]
    for rule in _WINNER_RULES:
        nobody = rate_of(run, "no_winner_rate", [each[rule] is None for each in winners])
        if nobody.value:
            bars.append(Point(f"{letters[rule]} names nobody", nobody))
    for a, b in combinations(_WINNER_RULES, 2):
        differ = rate_of(run, "differ", [each[a] != each[b] and None not in (each[a], each[b]) for each in winners])
        if differ.value:
            bars.append(Point(f"{letters[a]} and {letters[b]} name different players", differ))
    yield Plot("winner_rules", Bars("The same games under each rule", "", "Share of games", bars, percent=True))


CHAPTER = Chapter(
    {
        FAIR_TITLE: fairness,
        CHANGE_TITLE: recommend,
        LENGTH_TITLE: length,
        "How long does the first player out wait?": _wait,
        "How does the gap close?": _gap,
        "What does the refund do?": _refund,
        "Do the winner rules agree?": _winner,
        READINGS_TITLE: readings,
    },
    Setup(draw_cost=lambda _game: 3),
    built_in=True,
)
