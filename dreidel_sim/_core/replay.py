"""Games played one move at a time by the readable rules: told in words, or laid out as a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

import numpy as np

from .._output.errors import InputError
from .._output.progress import note, progress
from .._version import VERSION
from .game import Event, Match

if TYPE_CHECKING:
    import pandas as pd

MAX_TRACE_ROWS = 5_000_000
Draw = TypeVar("Draw")


class Script(Iterator[Draw]):
    """Draws typed by the user. A game ends by calling `finish`, so that none is dropped unremarked."""

    def __init__(self, draws: Sequence[Draw]) -> None:
        if not draws:
            raise InputError("The draws are empty. Give some, or leave them out to play from a seed.")
        self._left = iter(draws)

    def __next__(self) -> Draw:
        return next(self._left)

    def finish(self) -> None:
        if unused := list(self._left):
            note(f"the game was over with {len(unused)} of the draws still unused.")


def provenance(match: Match, trials: int, seed: int) -> dict[str, Any]:
    """What was played, so that it can be played again."""
    return {
        "game": match.game.name,
        "rules": match.game.rules,
        "strategies": list(match.strategies),
        "trials": trials,
        "seed": seed,
        "version": VERSION,
    }


def trace(match: Match, n: int, seed: int) -> pd.DataFrame:
    """A row for each move of `n` games."""
    rng = np.random.default_rng(seed)
    numbers: list[int] = []
    events: list[Event] = []
    with progress("Tracing", n, match.game.unit) as advance:
        for number in range(1, n + 1):
            for event in match.play(rng):
                events.append(event)
                numbers.append(number)
            # The first hundred games tell whether the trace is sure to be too long, and spare the wait.
            expected_rows = len(events) / number * n
            if len(events) > MAX_TRACE_ROWS or (number == 100 and expected_rows > 2 * MAX_TRACE_ROWS):
                raise InputError(
                    f"A trace holds at most {MAX_TRACE_ROWS:,} rows, which is about "
                    f"{MAX_TRACE_ROWS * number // len(events):,} of these games. Lower n, or use simulate."
                )
            advance(1)
    import pandas as pd  # slow to load, and replay has no need of it

    frame = pd.DataFrame(events)
    for name, kind in get_type_hints(type(events[0])).items():
        if kind == int | None:  # or the gaps would turn seats and rolls into floats
            frame[name] = frame[name].astype("Int64")
    frame.insert(0, "game", numbers)
    frame.attrs.update(provenance(match, n, seed).items())
    return frame
