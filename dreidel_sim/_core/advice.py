"""What a game is asked at the table, and the shape of its answer."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from .._output.errors import InputError, unknown
from .._output.page import Table
from .._output.tables import Row, aligned, csv_text, data_frame, html_table, json_text
from .game import Game
from .strategies import Strategies

if TYPE_CHECKING:
    import pandas as pd


class Question(NamedTuple):
    position: Mapping[str, Any]  # how play stands, in the game's own terms; values may be typed text
    strategies: Strategies
    rules: Mapping[str, Any]  # yet to be applied, since the position may settle others, such as the players

    def allow(self, game: Game, names: Sequence[str]) -> None:
        """Refuse any part of the position that is not among `names`."""
        for name in self.position:
            if name in names:
                continue
            if name in game.options():
                raise InputError(f"{name} is a rule of {game.name}, not part of a position. Set it as a rule.")
            raise unknown(f"part of a position in {game.name}:", name, names)


class Advice:
    """What to do next. `details` has the JSON's keys, and `table` the CSV's rows."""

    def __init__(
        self, game: Game, details: dict[str, Any], rows: Sequence[Row], paragraphs: Sequence[str | Table]
    ) -> None:
        self.game = game
        self.details = {"game": game.name, "rules": game.rules, **details}
        self._rows = [{"game": game.name, **game.rules, **row} for row in rows]
        self._paragraphs = paragraphs

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each choice, each line of a stop card, or each candidate."""
        return data_frame(self._rows)

    def to_csv(self) -> str:
        """The text that the command line prints as CSV."""
        return csv_text(self._rows)

    def to_json(self) -> str:
        """The text that the command line prints as JSON."""
        return json_text(self.details)

    def __repr__(self) -> str:
        texts = [aligned(each.header, each.rows) if isinstance(each, Table) else each for each in self._paragraphs]
        return "\n\n".join(texts)

    def _repr_html_(self) -> str:
        elements = []
        for each in self._paragraphs:
            if isinstance(each, Table):
                elements.append(html_table(each.header, each.rows))
            else:
                lines = map(html.escape, each.splitlines())
                elements.append(f"<p>{'<br>'.join(lines)}</p>")
        return "".join(elements)


@runtime_checkable
class Advising(Protocol):
    """A game whose players have choices."""

    def advise(self, question: Question) -> Advice: ...


def ask(game: Game, question: Question) -> Advice:
    if not isinstance(game, Advising):
        raise InputError(
            f"{game.name} leaves no choice to advise on. "
            "There is advice for dreidel, hells, and any game marked @ds.push_your_luck."
        )
    return game.advise(question)
