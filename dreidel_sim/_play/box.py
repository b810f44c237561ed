"""What a game hands to the play page. evening.js describes the same things from the other side."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from .._core.game import Game
from .._core.strategies import Strategies
from .._output.errors import InputError
from .._output.page import Card
from .._playtest.seating import table_sizes


class Unshippable(InputError):
    """No page can hold this game, whoever the bots are. The message is the reason."""

    def __init__(self, reason: str, score_sheet: Card) -> None:
        super().__init__(reason)
        self.score_sheet = score_sheet


class Bot(NamedTuple):
    label: str  # as the log names it
    about: str = ""  # follows "It"
    brain: Any = None  # what the game's script needs to play it
    seat: int | None = None  # the only one that it can take


class Seating(NamedTuple):
    """The game at one size of table."""

    game: Game
    players: int
    rules: Any  # for the game's script
    bots: Sequence[Bot]


class Box(NamedTuple):
    script: Path  # the module that starts the page
    columns: Sequence[str]  # the game's own in the log
    seatings: Sequence[Seating]
    first_seats: Sequence[str]  # as the page first opens: each seat's bot, or "" for a person
    shared: Any = None  # by the rules of all the seatings
    text_columns: Sequence[str] = ()  # those of its columns that a spreadsheet must not read as numbers
    roles: Sequence[str] = ()  # the seats' names, if they differ in more than their order


@runtime_checkable
class Playable(Protocol):
    def play_box(self, strategies: Strategies) -> Box: ...


def other_tables(game: Game) -> list[Game]:
    """The game with each other number of players that its rules allow, fewest first."""
    tables = []
    for players in table_sizes(game):
        if players != game.seats:
            with suppress(InputError):
                tables.append(game.with_rules(players=players))
    return tables
