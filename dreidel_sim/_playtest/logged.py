"""Games as they were written down, before any rule is applied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

Move = TypeVar("Move", covariant=True)


class Problem(NamedTuple):
    row: int
    message: str
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Entry(Generic[Move]):
    """One turn, roll or guess. `move` is what the game's own check made of it."""

    row: int
    player: str
    move: Move
    bot: str = ""  # its strategy, or any word; empty for a person
    seat: int | None = None  # from 0, if the log says
    on_screen: bool = False  # whether the play page threw the dice
    time: float | None = None
    seconds: float | None = None
    round: int | None = None  # from 0, for a cell of a score sheet
    is_blank: bool = False  # on a score sheet that is a bust, or a turn that never came

    def problem(self, message: str, hint: str = "") -> Problem:
        """A row of a score sheet holds several turns, so the round is named too."""
        return Problem(self.row, message if self.round is None else f"In round {self.round + 1}, {message}", hint)


class Opinion(NamedTuple):
    """What a person said of a game. The player is empty for the table as a whole."""

    player: str
    fun: int | None
    note: str


class Total(NamedTuple):
    """A player's total on a score sheet."""

    row: int
    amount: int


@dataclass(frozen=True)
class Logged(Generic[Move]):
    """One game. The entries of a score sheet are in the order of its rounds, which may not be that of play."""

    name: str
    file: str
    entries: Sequence[Entry[Move]]
    players: int | None = None  # if the rules or the log say
    id: str = ""
    rules: str = ""  # as `rules_cell` wrote them
    opinions: Sequence[Opinion] = ()
    totals: Mapping[str, Total] = field(default_factory=dict)

    @property
    def names(self) -> int:
        return len({entry.player for entry in self.entries})

    @property
    def is_sheet(self) -> bool:
        return self.entries[0].round is not None
