"""What a log check hands back. Sentences are in the table's words, and what to type is kept apart as a `hint`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._core.game import Game
from .._output.charts import Panel, Span
from .._output.page import Tone
from .._output.tables import Row

Shown = Mapping[str, Callable[[Row], object]]  # each heading, and how to get a row's cell
FEWEST = 10  # choices, games or timed draws; with fewer, nothing is said of a player, a seat or the pace


class Request(NamedTuple):
    """What the user asked for, beside the game."""

    strategies: list[Any]  # empty if the model is to play what best fits the players
    typed_rules: frozenset[str]  # the options that were set, even to their defaults
    seed: int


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
    topic: str = ""
    word: str = ""
    tone: Tone = "plain"
    answer: str
    details: Sequence[str] = ()
    hints: Sequence[str] = ()
    listings: Sequence[Listing] = ()
    panels: Sequence[Panel] = ()  # of one chart, whose file takes the name of the first listing
    parts: Sequence["Part"] = ()  # one for each game. Their listings are views of this part's, and are not saved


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
    pace: Span | None = None  # seconds for a draw, with its interval
    flags: str = ""  # that make `report` and `tune` model these people


def first_few(names: Sequence[str], shown: int = 6, joint: str = ", ") -> str:
    """As `a, b, c and 4 more`."""
    text = joint.join(names[:shown])
    return f"{text} and {len(names) - shown:,} more" if len(names) > shown else text
