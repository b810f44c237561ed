"""A log's rows by column. Whatever cannot be read is refused with its row, column and cause."""

import copy
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from ..._output.errors import InputError
from ..findings import Note, first_few
from .cells import label, refuse_if_converted, tidy
from .sheets import DateCell, LostCell, SheetRow

Value = TypeVar("Value")
_SHOWN = 5  # unreadable cells in one message
_LONGEST_CAUSE = 400
_WHOLE_ROW = re.compile(r"\d* *([,;\t]).+\1")
_GAME_ID = re.compile(r"g[^\W_]{12,}")
TOTALS = ("total", "totals", "grand total")
# These are read only in a log that the play page exported. Elsewhere such a heading may mean anything.
EXPORTED_COLUMNS = ("game_id", "rules", "seat", "picks", "thrown")


def letters(place: int) -> str:
    """A column as a spreadsheet names it."""
    before = letters(place // 26 - 1) if place >= 26 else ""
    return before + chr(ord("A") + place % 26)


def some_rows(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    return f"rows {first_few(list(map(str, numbers)), _SHOWN)}"


def read_cell(cell: str, read: Callable[[str], Value]) -> Value:
    """The value of a cell that is not empty. The error's cause is cut to a length that can be shown."""
    text = tidy(cell)
    if isinstance(cell, LostCell):
        raise InputError(f"'{text}' {cell.cause}.")
    try:
        return read(text)
    except InputError as error:
        refuse_if_converted(text)
        cause = str(error)
        raise InputError(f"{cause[:60]}…{cause[-200:]}" if len(cause) > _LONGEST_CAUSE else cause) from None


class Spellings:
    """Each name as it was first written: `ann` and `Ann.` are `Ann`."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self.merged: dict[str, str] = {}

    def usual(self, name: str) -> str:
        first = self._first.setdefault(tidy(name).casefold().rstrip("."), name)
        if first != name:
            self.merged[name] = first
        return first


class Log:
    """The rows under a header, less repeated headers, totals and remarks.

    `places` says where each column stands. Those in `side` tell of the players, and not of the moves.
    """

    def __init__(
        self,
        file: str,
        header: Sequence[str],
        places: Mapping[str, int],
        rows: Sequence[SheetRow],
        notes: list[Note],
        side: Mapping[str, int] = {},
    ) -> None:
        self.is_exported = "game_id" in side and any(_GAME_ID.fullmatch(row.cell(side["game_id"])) for row in rows[:5])
        side = {name: place for name, place in side.items() if self.is_exported or name not in EXPORTED_COLUMNS}
        self.file, self.places, self.notes = file, {**places, **side}, notes
        self.rows: list[SheetRow] = []
        self._games: list[tuple[str, list[int]]] = []
        self._width = max(len(header), max(places.values()) + 1)
        self._gather(header, places, rows)
        if not self.rows:
            raise InputError(f"{file} has a header but no rows under it. Fill it in first.")
        if header:
            self._note_unheaded(header)

    def _gather(self, header: Sequence[str], places: Mapping[str, int], rows: Sequence[SheetRow]) -> None:
        clean = cache(tidy)
        headings = [clean(SheetRow(0, header).cell(place)).casefold() for place in places.values()]
        left_out: list[int] = []
        game, last_game = "" if "game" in self else "1", None
        announcing = None  # a row that holds only a game's name; it is a remark unless that game's rows follow
        for row in rows:
            texts = {column: clean(row.cell(place)) for column, place in places.items()}
            if any(headings) and [text.casefold() for text in texts.values()] == headings:
                if self.is_exported:  # another export has been pasted below
                    last_game = None
                continue
            is_empty = not (any(texts.values()) or self._cell(row, "fun").strip())
            if is_empty or self._is_remark(list(texts.values())):
                left_out.append(row.number)
                continue
            if texts.get("game"):
                if announcing:
                    left_out.append(announcing)
                game = label(texts.pop("game"))
                if not (any(texts.values()) or self._cell(row, "fun").strip() or self.is_exported):
                    self._refuse_whole_row(row)
                    announcing = row.number
                    continue
            announcing = None
            this_game = self._cell(row, "game_id") or game.casefold()
            if this_game != last_game:
                self._games.append((game, []))
            last_game = this_game
            self._games[-1][1].append(len(self.rows))
            self.rows.append(row)
        if announcing:
            left_out.append(announcing)
        if left_out:
            self.notes.append(Note(f"Left out as remarks or totals: {some_rows(sorted(left_out))}."))

    def _is_remark(self, texts: Sequence[str]) -> bool:
        first = next(filter(None, texts), "").casefold().rstrip(":")
        if first in TOTALS:  # unless it is the name of a game, with a move beside it
            return not ("game" in self and all(texts[:2]))
        return first.startswith("```")

    def _refuse_whole_row(self, row: SheetRow) -> None:
        place = self.places["game"]
        if _WHOLE_ROW.match(row.cells[place]):
            raise InputError(
                f"{self.file}, row {row.number}, column {letters(place)} (game): a whole row stands in this one cell. "
                "Split it as the header is split."
            )

    def _note_unheaded(self, header: Sequence[str]) -> None:
        known = {place for place, cell in enumerate(header) if tidy(cell)} | set(self.places.values())
        unheaded = [
            number
            for number, cells in self.rows
            if len(cells) > len(known) and any(cell.strip() for place, cell in enumerate(cells) if place not in known)
        ]
        if unheaded:
            self.notes.append(Note(f"Cells under no heading were not read, in {some_rows(unheaded)}."))

    def __contains__(self, column: str) -> bool:
        return column in self.places

    def _cell(self, row: SheetRow, column: str) -> str:
        """The play page puts an apostrophe before text that a spreadsheet would take for something else."""
        cell = row.cell(self.places[column]) if column in self else ""
        return cell[1:] if self.is_exported and cell.startswith("'") else cell

    def as_written(self, column: str) -> list[str]:
        """Each row's cell, which is empty if the log has no such column."""
        return [self._cell(row, column) for row in self.rows]

    def only(self, indices: Sequence[int]) -> "Log":
        """Some of the rows, whose columns are to be read."""
        part = copy.copy(self)
        part.rows = [self.rows[index] for index in indices]
        return part

    def refuse(self, index: int, column: str, cause: str) -> InputError:
        return InputError(
            f"{self.file}, row {self.rows[index].number}, column {letters(self.places[column])} ({column}): {cause}"
        )

    def optional(self, column: str, read: Callable[[str], Value]) -> list[Value | None]:
        """Each row's value, or None where the cell is empty or the log has no such column."""
        if column not in self:
            return [None] * len(self.rows)

        @cache
        def value_of(cell: str, kind: type) -> Value | None:
            """The kind of cell is an argument, since a date that is lost equals its own text."""
            return read_cell(cell, read) if tidy(cell) else None

        values: list[Value | None] = []
        faults: list[str] = []
        is_last = self.places[column] + 1 == self._width
        for index, cell in enumerate(self.as_written(column)):
            try:
                values.append(value_of(cell, type(cell)))
                if is_last:
                    _refuse_running_on(cell, self.rows[index].cell(self._width), read)
            except InputError as error:
                faults.append(str(self.refuse(index, column, str(error))))
                if len(faults) == _SHOWN:
                    break
        if faults:
            raise InputError("\n".join(faults))
        return values

    def required(self, column: str, read: Callable[[str], Value], advice: str) -> list[Value]:
        values = self.optional(column, read)
        if None in values:
            raise self.refuse(values.index(None), column, f"the cell is empty. {advice}")
        return [value for value in values if value is not None]

    def if_readable(self, column: str, read: Callable[[str], Value]) -> list[Value | None]:
        """As `optional`, but a cell that cannot be read counts as empty, with a note."""
        values: list[Value | None] = []
        unread, cause = [], ""
        for row, cell in zip(self.rows, self.as_written(column), strict=True):
            text = cell and tidy(cell)
            try:
                values.append(read(text) if text else None)
            except InputError as error:
                values.append(None)
                unread.append(row.number)
                cause = cause or f"For '{text[:40]}', {error}"
        if unread:
            self.notes.append(Note(f"The column '{column}' could not be read in {some_rows(unread)}. {cause}"))
        return values

    def games(self) -> list[tuple[str, list[int]]]:
        """Each game's name, and the indices of its rows."""
        starts: dict[str, int] = {}
        for name, (index, *_) in self._games:
            cell = self._cell(self.rows[index], "game")
            if not name:
                raise self.refuse(index, "game", "the cell is empty. Write the game's number on its first row.")
            if isinstance(cell, LostCell) and not isinstance(cell, DateCell):
                raise self.refuse(index, "game", f"'{name}' {cell.cause}.")
            if re.fullmatch(r'#[A-Z/0]+[!?]|#?N/A|NAN|["〃-]', name.upper()):  # error values, and ditto marks
                cause = f"'{name}' names no game. Write its number, or leave it empty to go on with the last."
                raise self.refuse(index, "game", cause)
            start = starts.setdefault(name.casefold(), index)
            if start != index and not self.is_exported:
                raise self.refuse(
                    index,
                    "game",
                    f"game {name} began at row {self.rows[start].number}, and another has come between, so this "
                    "could be the same game or a new one. Number each game once, and keep its rows together.",
                )
        return self._games


def _refuse_running_on(cell: str, beyond: str, read: Callable[[str], object]) -> None:
    """A cell with commas in it, and no quotation marks, spills over the last heading."""
    try:
        if not tidy(beyond) or read(tidy(beyond)) is None:
            return
    except InputError:
        return
    raise InputError(
        f"'{tidy(cell)}' runs on into '{tidy(beyond)}', under no heading. Put a cell "
        "that holds commas in quotation marks, or give the next column a heading."
    )
