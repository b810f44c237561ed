"""What a log check hands back. Sentences are in the table's words, and what to type is kept apart as a `hint`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._core.game import Game
from .._output.charts import Panel
from .._output.page import Tone
from .._output.tables import Row

Shown = Mapping[str, Callable[[Row], object]]  # each heading, and how to get a row's cell


class Note(NamedTuple):
    """Something that was assumed, and the flag that would settle it."""

    text: str
    hint: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.hint}".strip()


class Listing(NamedTuple):
    """A table. Its name is a key of the JSON, an attribute of the result, and the name of a CSV file.

    Programs get `columns`. People get `shown`.
    """

    name: str
    columns: Sequence[str]
    rows: Sequence[Row]
    shown: Shown
    caption: str = ""
    shows: Callable[[Row], bool] | None = None  # which rows people get, if not all


@dataclass(frozen=True, kw_only=True)
class Part:
    """A question, its answer, and the evidence. `topic`, `word` and `tone` are its line of the verdict."""

    question: str
    topic: str
    word: str = ""
    tone: Tone = "plain"
    answer: str
    details: Sequence[str] = ()
    hints: Sequence[str] = ()
    listings: Sequence[Listing] = ()
    panels: Sequence[Panel] = ()


@dataclass(frozen=True, kw_only=True)
class Findings:
    name: str  # of the kind of log, as typed on the command line
    title: str
    game: Game | None = None  # None for a tally, which records no games
    games: int = 0
    totals: dict[str, int]
    parts: Sequence[Part]
    strategies: Sequence[str] = ()  # what the model played most
    readings: Sequence[str] = ()  # the flags for other readings of the rules that make the whole log right
    notes: Sequence[Note] = ()


def first_few(names: Sequence[str], shown: int = 6, joint: str = ", ") -> str:
    """As `a, b, c and 4 more`."""
    text = joint.join(names[:shown])
    return f"{text} and {len(names) - shown:,} more" if len(names) > shown else text
