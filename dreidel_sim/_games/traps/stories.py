"""What the report measures of Trips and Traps alone, most of it by reading traced games."""

from functools import cache
from typing import Any, NamedTuple

from ..._core.measurement import Measurement
from ..._core.statistics import Histogram
from ..._report.facts import Fact, mean_of, percentile_of, rate_of
from ..._report.runs import Runs
from ..._report.seats import minutes
from . import rules
from .options import TrapsRules


class Story(NamedTuple):
    """One traced game."""

    wait: int  # rolls after the first player goes out
    refunds: list[bool]  # for each one, whether it came in time: on the last roll it changes nothing
    winners: dict[str, int | None]  # under each winner rule


class Wait(NamedTuple):
    """How long the first player out waits for the end."""

    minutes: Fact
    rolls: Fact
    most_rolls: Fact  # in 9 games of 10


class Refund(NamedTuple):
    on: Measurement
    off: Measurement
    in_time: Fact | None  # the share of games with one that can matter, if the game is played with it


class Winners(NamedTuple):
    agree: Fact  # the share of games in which every rule names the same player
    differ: dict[TrapsRules, Fact]  # under each other rule, the share that end otherwise than as played


@cache
def _under_each_winner_rule(game: TrapsRules) -> dict[str, TrapsRules]:
    return {rule: game.with_rules(winner=rule) for rule in TrapsRules.options()["winner"].readings}


def story(game: TrapsRules, rolls: list[Any]) -> Story:
    last = rolls[-1]
    tripper = next(roll.seat for roll in reversed(rolls) if roll.effect == rules.Effect.TRIP)
    seats = rules.Seats(last.markers, holder=last.holder - 1, tripper=tripper - 1)
    first_out = next(count for count, roll in enumerate(rolls, 1) if roll.out)
    return Story(
        wait=len(rolls) - first_out,
        refunds=[not roll.over for roll in rolls if roll.refunded],
        winners={rule: rules.winner(each, seats) for rule, each in _under_each_winner_rule(game).items()},
    )


def wait(runs: Runs[TrapsRules]) -> Wait | None:
    """None with two players, when the game ends as one goes out."""
    if runs.game.players == 2:
        return None
    run, stories = runs.trace(story)
    waits = [each.wait for each in stories]
    mean = mean_of(run, "wait", waits)
    return Wait(minutes(mean, runs.settings.pace), mean, percentile_of(run, "wait", Histogram.counted(waits), 90))


def refund(runs: Runs[TrapsRules]) -> Refund | None:
    """None with one marker each, when it can never be paid."""
    if runs.game.markers == 1:
        return None
    on, off = (runs.measure(runs.game.with_rules(refund=is_paid)) for is_paid in (True, False))
    if not runs.game.refund:
        return Refund(on, off, None)
    run, stories = runs.trace(story)
    return Refund(on, off, rate_of(run, "timely_refund_rate", [any(each.refunds) for each in stories]))


def winners(runs: Runs[TrapsRules]) -> Winners:
    run, stories = runs.trace(story)
    named, own = [each.winners for each in stories], runs.game.winner
    differ = {
        game: rate_of(run, "differ", [each[rule] != each[own] for each in named])
        for rule, game in _under_each_winner_rule(runs.game).items()
        if rule != own
    }
    return Winners(rate_of(run, "all_agree", [len(set(each.values())) == 1 for each in named]), differ)
