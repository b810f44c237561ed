"""A score sheet: players by rounds, in either direction, with an amount in each cell and perhaps totals."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import Generic, NamedTuple

from ..._output.errors import InputError
from ..findings import Note
from ..logged import Entry, Logged, Move, Total
from .cells import label, tidy
from .header import SEARCHED, Layout, LogFile, heading_word
from .log import Spellings, letters, read_cell, some_rows
from .sheets import Sheet, SheetRow

_ROUND = re.compile(r"(?:round|rnd|rd|r|turn|t|lap|hand)?(\d+)(?:st|nd|rd|th)?(?:round|turn|lap|hand)?")
_ROUND_HEADINGS = ("round", "rounds", "rnd", "rd", "turn", "turns", "lap", "laps", "hand", "hands")
_CORNERS = ("player", "players", "name", "names", "no", "")  # the last is what is left of #
_TOTAL_HEADINGS = ("total", "totals", "grandtotal", "totalscore", "sum", "final", "finalscore", "score")
_OTHER_HEADINGS = ("note", "notes", "comment", "comments", "date", "time", "fun", "winner", "rank", "place")
_BLANK = re.compile(r"[-–—/xX✗×]*")
_AMOUNT = re.compile(r"\W*\d.*|bust.*", re.IGNORECASE)
_NAME = re.compile(r"\w[\w.'-]*(?: \w[\w.'-]*)?")  # anything else, in a row with no scores, is a remark
_SURE_TO_BE_RUNNING = 8  # scores that rise from one round to the next, while none falls
_MAY_BE_RUNNING = 3


class SheetCells(NamedTuple, Generic[Move]):
    """How a game reads a score sheet. An amount of None is a blank or a bust."""

    amount: Callable[[str], int | None]
    move: Callable[[int | None], Move]


class _Cell(NamedTuple):
    row: int
    place: int
    text: str


class _Line(NamedTuple):
    """One player's part of a game."""

    name: str
    rounds: list[_Cell]
    total: _Cell | None


class _Grid(NamedTuple):
    header: SheetRow
    rows: list[SheetRow]
    labels: int | None  # the column that names each row's player or round
    scores: list[int]  # the columns that hold amounts
    by_player: bool  # whether a row is a player, or else a round

    @property
    def size(self) -> tuple[int, ...]:
        return (len(self.scores),)

    def headed(self, headings: Sequence[str]) -> int | None:
        return next((place for place, cell in enumerate(self.header.cells) if heading_word(cell) in headings), None)

    def label(self, row: SheetRow) -> str:
        return "" if self.labels is None else label(tidy(row.cell(self.labels)))

    def is_total(self, row: SheetRow) -> bool:
        first = next(filter(None, map(tidy, row.cells)), "")
        return heading_word(self.label(row) or first) in _TOTAL_HEADINGS


def read_score_sheet(
    file: LogFile,
    layout: Layout,
    reading: SheetCells[Move],
    spellings: Spellings,
) -> list[Logged[Move]]:
    """The games on the file's score sheet, or none if it holds no such sheet."""
    grid = file.find(lambda sheet: _find_grid(sheet, layout))
    if grid is None:
        return []
    direction = "each player" if grid.by_player else "each round"
    file.notes.append(
        Note(f"Read as a score sheet with a row for {direction}: a cell is one turn, and a blank is a bust.")
    )

    def amount(cell: _Cell | None) -> int | None:
        if cell is None or _BLANK.fullmatch(tidy(cell.text)):
            return None
        try:
            return read_cell(cell.text, reading.amount)
        except InputError as error:
            raise InputError(f"{file.name}, row {cell.row}, column {letters(cell.place)}: {error}") from None

    games = []
    for name, rows in _games(grid, file.notes):
        lines = _lines(grid, rows)
        amounts = [list(map(amount, line.rounds)) for line in lines]
        totals = [amount(line.total) for line in lines]
        if not grid.by_player and not grid.label(rows[-1]) and _end_in_their_sums(amounts):
            lines = [_Line(line.name, line.rounds[:-1], line.rounds[-1]) for line in lines]
            amounts, totals = [line[:-1] for line in amounts], [line[-1] for line in amounts]
        if _are_running_totals(amounts, totals):
            amounts = list(map(_gains, amounts))
            file.notes.append(Note(f"The scores of game {name} were taken for running totals."))
        elif None in totals and _rises(amounts) >= _MAY_BE_RUNNING:
            doubt = f"No score of game {name} ever falls, but each was taken for what one turn banked."
            file.notes.append(Note(doubt, "If they are running totals, add each player's last as a Total."))
        players = [spellings.usual(line.name) for line in lines]
        if len(set(players)) < len(players):
            raise InputError(f"{file.name}, row {rows[0].number}: two players of this game have one name. Rename one.")
        entries = []
        for round, cells in enumerate(zip(*(line.rounds for line in lines), strict=True)):
            for seat, cell in enumerate(cells):
                is_blank = bool(_BLANK.fullmatch(tidy(cell.text)))
                written = reading.move(amounts[seat][round])
                entries.append(Entry(cell.row, players[seat], written, seat=seat, round=round, is_blank=is_blank))
        summed = {
            player: Total(line.total.row, total)
            for player, line, total in zip(players, lines, totals, strict=True)
            if line.total and total is not None
        }
        if not all(entry.is_blank for entry in entries):
            games.append(Logged(name, file.name, entries, len(players), totals=summed))
    if not games:
        raise InputError(f"{file.name} is a score sheet with no scores on it. Fill it in first.")
    return games


def _find_grid(sheet: Sheet, layout: Layout) -> _Grid | None:
    """A header of rounds, or else one of names that has amounts under it."""
    top = list(islice(sheet.rows(), SEARCHED))
    log_headings = {word for column, others in layout.headings.items() for word in (column, *others.split())}
    for header, first in pairwise(top):
        words = {place: heading_word(header.cell(place)) for place in range(max(len(header.cells), len(first.cells)))}
        words = {
            place: word for place, word in words.items() if word not in ("game", *_TOTAL_HEADINGS, *_OTHER_HEADINGS)
        }
        under = {place: tidy(first.cell(place)) for place in words}
        are_worded = [place for place, cell in under.items() if not (_AMOUNT.fullmatch(cell) or _BLANK.fullmatch(cell))]
        corners = [place for place, word in words.items() if word in _CORNERS and under[place]]

        rounds = {int(found[1]): place for place, word in words.items() if (found := _ROUND.fullmatch(word))}
        named = [place for place in corners if words[place]] or [
            place for place in are_worded if place not in rounds.values()
        ]
        if len(rounds) > 1 and sorted(rounds) == list(range(1, len(rounds) + 1)):
            if named:
                return _Grid(header, sheet.under(header), named[0], [rounds[each] for each in sorted(rounds)], True)
            continue

        # The rounds are named under a heading such as Round, or in a corner that heads the players beside it.
        labels = next((place for place, word in words.items() if word in _ROUND_HEADINGS), next(iter(corners), None))
        headed = [place for place in words if tidy(header.cell(place)) and place != labels]
        # A word in the first round does not make a player's column one of remarks.
        below = [row for row in top if row.number > header.number]
        scored = [place for place in headed if any(tidy(row.cell(place)).isdecimal() for row in below)]
        names = [place for place in headed if place not in are_worded or (labels is not None and place in scored)]
        is_header = not any(words[place] in log_headings or words[place].isdecimal() for place in headed)
        has_rounds = any(under[place] for place in names) if labels is None else _names_a_round(under[labels])
        if (
            len(names) > 1
            and is_header
            and has_rounds
            and all(place > names[-1] for place in headed if place not in names)
        ):
            return _Grid(header, sheet.under(header), labels, names, by_player=False)
    return None


def _names_a_round(cell: str) -> bool:
    return bool(_ROUND.fullmatch(heading_word(label(tidy(cell))))) or heading_word(cell) in (*_TOTAL_HEADINGS, "")


def _games(grid: _Grid, notes: list[Note]) -> Iterator[tuple[str, list[SheetRow]]]:
    """A new game has a new number in the game column. With no such column, its rounds or its players begin again."""
    column = grid.headed(["game"])
    heading = [tidy(cell).casefold() for cell in grid.header.cells]
    name, number, seen = "", 1, set[str]()
    named, remarks = [], []
    for row in grid.rows:
        own = grid.label(row).casefold()
        if [tidy(cell).casefold() for cell in row.cells] == heading or (grid.by_player and grid.is_total(row)):
            continue
        has_scores = not all(_BLANK.fullmatch(tidy(row.cell(place))) for place in grid.scores)
        is_round = bool(_ROUND.fullmatch(heading_word(own))) or (not own and (has_scores or grid.labels is None))
        is_player = bool(own) and (has_scores or bool(_NAME.fullmatch(own)))
        if not (is_player if grid.by_player else is_round or grid.is_total(row)):
            remarks.append(row.number)
            continue
        if own in seen:
            number, seen = number + 1, set()
        if own:
            seen.add(own)
        name = str(number) if column is None else label(tidy(row.cell(column))) or name or "1"
        named.append((name, row))
    if remarks:
        notes.append(Note(f"Left out as remarks: {some_rows(remarks)}."))
    for name, rows in groupby(named, key=lambda pair: pair[0]):
        yield name, [row for _, row in rows]


def _lines(grid: _Grid, rows: Sequence[SheetRow]) -> list[_Line]:
    def cell(row: SheetRow | None, place: int | None) -> _Cell | None:
        return None if row is None or place is None else _Cell(row.number, place, row.cell(place))

    def cells(rows: Sequence[SheetRow], places: Sequence[int]) -> list[_Cell]:
        return [_Cell(row.number, place, row.cell(place)) for row in rows for place in places]

    if grid.by_player:
        totals = grid.headed(_TOTAL_HEADINGS)
        return [_Line(grid.label(row), cells([row], grid.scores), cell(row, totals)) for row in rows]
    total = next(filter(grid.is_total, rows), None)
    rounds = [row for row in rows if not grid.is_total(row)]
    # On a sheet of several games, one with nothing at all in a game did not play it.
    playing = [place for place in grid.scores if rows == grid.rows or any(tidy(row.cell(place)) for row in rows)]
    return [_Line(tidy(grid.header.cells[place]), cells(rounds, [place]), cell(total, place)) for place in playing]


def _end_in_their_sums(amounts: Sequence[Sequence[int | None]]) -> bool:
    """Whether the last row holds the totals, though nothing says so."""
    parts = [list(filter(None, line[:-1])) for line in amounts]
    return any(len(line) > 1 for line in parts) and list(map(sum, parts)) == [line[-1] or 0 for line in amounts]


def _are_running_totals(amounts: Sequence[Sequence[int | None]], totals: Sequence[int | None]) -> bool:
    """Whether each cell holds a player's score so far, and not what that turn banked."""
    written = [[amount for amount in line if amount is not None] for line in amounts]
    if None not in totals:
        return [sum(line) for line in written] != totals and [[0, *line][-1] for line in written] == totals
    return _rises(amounts) >= _SURE_TO_BE_RUNNING


def _rises(amounts: Sequence[Sequence[int | None]]) -> int:
    """How many scores are above the player's one before, or 0 if any is below it."""
    written = [[amount for amount in line if amount is not None] for line in amounts]
    steps = [after - before for line in written for before, after in pairwise(line)]
    return sum(step > 0 for step in steps) if min(steps, default=0) >= 0 else 0


def _gains(running: Sequence[int | None]) -> list[int | None]:
    gains, score = [], 0
    for total in running:
        gains.append(None if total is None else total - score)
        score = score if total is None else total
    return gains
