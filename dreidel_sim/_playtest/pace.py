"""How fast did people play? From how long each turn took, or from the time of day beside some of them."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from .._core.intervals import student
from .._core.settings import DEFAULT_PACE
from .._output.charts import Span
from .._output.words import many
from .findings import FEWEST, Part
from .misplays import Replayed
from .reading.cells import HALF_A_DAY

_BREAK = 10  # a stretch that is this many times slower than is usual held a break
_SHORTEST_BREAK = 120  # seconds
_SLOWEST = 600  # seconds for a draw; beyond that the times must mean something else


class _Stretch(NamedTuple):
    """Some turns in a row that were timed together."""

    seconds: float
    first: int
    end: int  # one past the last
    is_rounded: bool = False  # to whole minutes


def _stretches(replayed: Replayed) -> Iterator[_Stretch]:
    entries = replayed.logged.entries
    if any(entry.seconds is not None for entry in entries):
        for index, entry in enumerate(entries):
            if entry.seconds is not None:
                yield _Stretch(entry.seconds, index, index + 1)
        return
    # A time marks the end of its turn. But where only some turns have one, the first turn's is the game's start.
    marks = [(index + 1, entry.time) for index, entry in enumerate(entries) if entry.time is not None]
    if marks and marks[0][0] == 1 and len(marks) < len(entries):
        marks[0] = (0, marks[0][1])
    for (first, before), (end, after) in pairwise(marks):
        yield _Stretch((after - before) % HALF_A_DAY, first, end, is_rounded=before % 60 == after % 60 == 0)


def minutes(replayed: Replayed) -> float | None:
    """How long a game took, if all but a turn of it was timed. A bot's turn takes no time."""
    stretches = list(_stretches(replayed))
    timed = {index for each in stretches for index in range(each.first, each.end)}
    untimed = [index for index, entry in enumerate(replayed.logged.entries) if index not in timed and not entry.bot]
    return sum(each.seconds for each in stretches) / 60 if stretches and len(untimed) <= 1 else None


class _Timing(NamedTuple):
    seconds: float
    draws: int
    is_rounded: bool
    on_screen: bool


def _timings(replayed: Replayed) -> Iterator[_Timing]:
    """Of people, where their draws can be counted."""
    for seconds, first, end, is_rounded in _stretches(replayed):
        entries, draws = replayed.logged.entries[first:end], replayed.draws[first:end]
        if draws and all(draws) and not any(entry.bot for entry in entries):
            yield _Timing(seconds, sum(filter(None, draws)), is_rounded, entries[0].on_screen)


def pace_part(replays: Sequence[Replayed], draw: str, draws: str) -> tuple[Part | None, Span | None]:
    """The part, unless nobody was timed, and the seconds for each draw, if they can be told."""
    people = (entry for each in replays for entry in each.logged.entries if not entry.bot)
    if all(entry.time is None and entry.seconds is None for entry in people):
        return None, None
    timings = [timing for each in replays for timing in _timings(each)]
    usual = median([timing.seconds / timing.draws for timing in timings if timing.seconds] or [0])
    kept = [each for each in timings if each.seconds <= max(_SHORTEST_BREAK, _BREAK * usual * each.draws)]
    seconds, count = sum(each.seconds for each in kept), sum(each.draws for each in kept)
    question, topic = "How fast did people play?", "Pace"
    if count < FEWEST or not 0.01 <= seconds / count <= _SLOWEST:
        answer = (
            f"There is no telling. It takes at least {FEWEST} {draws} by people, written out, with the seconds of "
            "each turn or the time of day on a game's first and last rows."
        )
        return Part(question=question, topic=topic, answer=answer), None

    pace = _with_interval(kept, seconds / count)
    took = f"about {seconds / 60:,.0f} minutes" if seconds >= 90 else f"{seconds:.0f} seconds"
    answer = (
        f"A {draw} took about {as_typed(pace.value)} seconds ({as_typed(pace.low)} to {as_typed(pace.high)}), "
        f"with all the thinking and talk: {count:,} {draws} in {took}. Reports assume {DEFAULT_PACE} unless told."
    )
    details = []
    if len(kept) < 3:
        details.append("So few timings show only how the clock was rounded, and not how much the pace varies.")
    if len(kept) < len(timings):
        details.append(f"Left out for holding a break: {many(len(timings) - len(kept), 'timing')}.")
    on_screen = sum(each.draws for each in kept if each.on_screen)
    if on_screen:
        share = "All of" if on_screen == count else f"{on_screen:,} of"
        details.append(f"{share} these {draws} were made on the screen. Real ones may well take longer.")
    return Part(question=question, topic=topic, answer=answer, details=details), pace


def _with_interval(timings: Sequence[_Timing], pace: float) -> Span:
    """A 95% interval for a ratio of sums, by the delta method. One or two timings give only the clock's rounding."""
    n, draws = len(timings), sum(each.draws for each in timings)
    if n < 3:
        margin = sum(60 if each.is_rounded else 1 for each in timings) / draws
    else:
        squares = sum((each.seconds - pace * each.draws) ** 2 for each in timings)
        margin = student(n) * math.sqrt(squares * n / (n - 1)) / draws
    return Span(pace, max(0, pace - margin), pace + margin)


def as_typed(seconds: float) -> str:
    """To two digits, which is as well as a pace is ever known."""
    return f"{float(f'{seconds:.2g}'):g}"
