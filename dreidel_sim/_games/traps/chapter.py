"""The report's chapter on Trips and Traps. stories.py has what it measures."""

from ..._output.page import Line, Remark, Table
from ..._output.words import capital
from ..._report.bounds import Grade, Judgement, Scale
from ..._report.change import CHANGE_TITLE, change
from ..._report.chapter import Chapter, Parts, question
from ..._report.facts import fact
from ..._report.readings import READINGS_TITLE, readings
from ..._report.runs import Setup
from ..._report.seats import FAIR_TITLE, LENGTH_TITLE, fairness, length
from ..._report.tension import TENSION_TITLE, tension
from ..._report.words import in_points, number, percent, points, signed
from . import stories

_WAIT = Scale(
    "Left out",
    "how long the first player out waits for the end, on average",
    " minutes",
    (Grade("Briefly", "good", 2), Grade("For a while", "warn", 5), Grade("For long", "bad")),
)


def _tell_wait(wait: stories.Wait | None) -> Parts:
    if wait is None:
        yield Line("Left out", "Never", "With two players the game ends when one goes out.", "good")
        yield "Nobody waits at this table. With more players, the first one out would."
        return
    text = f"The first player out waits {number(wait.minutes, 1)} minutes for the end, on average."
    yield Judgement(_WAIT, wait.minutes, text)
    yield f"The wait averages {number(wait.rolls, 1)} rolls, and 9 in 10 are over within {number(wait.most_rolls, 0)}."


def _tell_refund(refund: stories.Refund | None) -> Parts:
    if refund is None:
        yield "With one marker each, the refund can never be paid, so it changes nothing."
        return
    on, off, in_time = refund
    yield (
        f"It changes a game's length by {signed(fact(on, 'rolls').less(fact(off, 'rolls')))} rolls, and the gap "
        f"between the seats from {in_points(fact(off, 'seat_gap'))} to {points(fact(on, 'seat_gap'))}."
    )
    if in_time:
        yield f"In {percent(in_time, 0)} of games a marker comes back before the last roll, in time to matter."
    else:
        yield Remark("These rules play without the refund. The figures show what adding it would do.")


def _tell_winners(winners: stories.Winners) -> Parts:
    yield f"The three ways to read who wins all name the same player in {percent(winners.agree, 0)} of games."
    rows = [(capital(game.rule_wording("winner")), percent(rate, 0)) for game, rate in winners.differ.items()]
    yield Table(("Other reading", "Games that would end otherwise"), rows)


CHAPTER = Chapter(
    {
        FAIR_TITLE: fairness,
        CHANGE_TITLE: change(),
        LENGTH_TITLE: length(),
        TENSION_TITLE: tension,
        "How long does the first player out wait?": question(stories.wait, _tell_wait),
        "What does the refund do?": question(stories.refund, _tell_refund),
        "Do the winner rules agree?": question(stories.winners, _tell_winners),
        READINGS_TITLE: readings,
    },
    Setup(draw_cost=lambda _game: 3),
    built_in=True,
)
