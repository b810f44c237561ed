"""Finding the log in a file: which sheet or separator, which row is the header, and which column is which."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from ..._output.errors import InputError, unknown
from ..._output.interface import flag
from ..findings import Note
from .cells import tidy
from .log import EXPORTED_COLUMNS, Log, letters
from .sheets import Sheet, SheetRow, open_sheets

SEARCHED = 100  # filled rows that may stand above the header
# Any log may have these. They say nothing of the rules, so no log is refused for them.
_SIDE_HEADINGS = {
    "bot": "bots",
    "time": "clock timestamp",
    "seconds": "secs sec duration",
    "fun": "rating",
    "notes": "note comments comment remarks remark",
}


class Layout(NamedTuple):
    """The columns of one kind of log."""

    headings: Mapping[str, str]  # each column's other names, the likeliest first, split by spaces
    forms: Sequence[Sequence[str]]  # a log has every column of one of these


class Found(Protocol):
    """A table in a sheet."""

    @property
    def size(self) -> tuple[int, ...]:
        """Larger for the separator that makes more sense of a text file."""


AnyFound = TypeVar("AnyFound", bound=Found)


class _Header(NamedTuple):
    sheet: Sheet
    row: SheetRow
    places: dict[str, int]
    missing: list[str]

    @property
    def size(self) -> tuple[int, ...]:
        return len(self.places), len(self.row.cells)


class LogFile:
    """A user's file, opened. `notes` gathers what is assumed while it is read."""

    def __init__(self, path: Path, name: str, sheet: str | None, encoding: str | None) -> None:
        self.name = name
        self.sheets, self.notes = open_sheets(path, encoding)
        self.assumed_in_opening = list(self.notes)
        if sheet is not None:
            self.sheets = [self._sheet_named(str(sheet))]

    def find(self, search: Callable[[Sheet], AnyFound | None]) -> AnyFound | None:
        """What `search` finds in the one sheet of a workbook that holds it, or with a text file's best separator."""
        found, refusals = [], []
        for sheet in self.sheets:
            try:
                table = search(sheet)
            except InputError as refusal:  # a wrong separator can make nonsense of quotation marks
                refusals.append(refusal)
            else:
                if table:
                    found.append((sheet.name, table))
        is_workbook = any(sheet.name is not None for sheet in self.sheets)
        if refusals and not found:
            raise refusals[0]
        if is_workbook and len(found) > 1:
            names = ", ".join(f"'{name}'" for name, _ in found)
            raise InputError(f"{self.name} holds a log on each of the sheets {names}. Choose one with {flag('sheet')}.")
        if is_workbook and found and len(self.sheets) > 1:
            self.notes.append(Note(f"Only the sheet '{found[0][0]}' was read: no other holds such a log."))
        return max((table for _, table in found), key=lambda table: table.size, default=None)

    def log(self, layout: Layout) -> Log | None:
        """The table that has the columns of this layout, and rows under them."""

        def search(sheet: Sheet) -> _Header | None:
            header = _best_header(sheet, layout)
            has_rows = header and any(row.number > header.row.number for row in sheet.rows())
            return header if header and has_rows and not header.missing else None

        header = self.find(search)
        if header is None:
            return None
        self._refuse_repeated_headings(header)
        cells, taken = header.row.cells, set(header.places.values())
        side = _places(cells, _SIDE_HEADINGS, taken)
        side |= {cell: place for place, cell in enumerate(map(tidy, cells)) if cell in EXPORTED_COLUMNS}
        return Log(self.name, cells, header.places, header.sheet.under(header.row), self.notes, side)

    def why_no_log(self, layout: Layout) -> InputError:
        wanted = ", or ".join(f"'{', '.join(form)}'" for form in layout.forms)
        near = list(filter(None, (_best_header(sheet, layout) for sheet in self.sheets)))
        header = min(near, key=lambda header: len(header.missing), default=None)
        if header and not header.missing:
            return InputError(f"{self.name} has a header but no rows under it. Fill it in first.")
        if header:
            seen = ", ".join(filter(None, map(tidy, header.row.cells)))[:200]
            return InputError(
                f"{self.name}, row {header.row.number}: the header has no column '{header.missing[0]}', only: {seen}. "
                f"This kind of log needs the columns {wanted}."
            )
        if not any(next(sheet.rows(), None) for sheet in self.sheets):
            return InputError(f"{self.name} is empty. A log needs the columns {wanted}.")
        return InputError(
            f"{self.name} has no header in its first {SEARCHED} rows. Add a row that names the columns {wanted}, "
            "split by commas, semicolons or tabs."
        )

    def _sheet_named(self, name: str) -> Sheet:
        named = {sheet.name: sheet for sheet in self.sheets if sheet.name is not None}
        if not named:
            raise InputError(f"{self.name} is not a workbook, so it has no sheets. Leave out {flag('sheet')}.")
        if name in named:
            return named[name]
        for title, sheet in named.items():
            if title.strip().casefold() == name.strip().casefold():
                return sheet
        raise unknown(f"sheet of {self.name}", name, named)

    def _refuse_repeated_headings(self, header: _Header) -> None:
        plain = [tidy(cell).casefold() for cell in header.row.cells]
        for column, place in header.places.items():
            alike = [other for other, text in enumerate(plain) if text == plain[place]]
            if len(alike) > 1:
                raise InputError(
                    f"{self.name}, row {header.row.number}: columns {letters(alike[0])} and {letters(alike[1])} are "
                    f"both headed '{column}'. Rename the one that is not to be read."
                )


@lru_cache(maxsize=4096)
def heading_word(cell: str) -> str:
    """`Game #`, `game_no.` and `Banked (gelt)` come down to one word."""
    text = unicodedata.normalize("NFKD", tidy(cell[:100])).casefold()
    text = "".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)|\[.*\]", "", text)))
    return re.sub(r"(?<=.{4})(number|num|no|nr|id|name)$", "", text)


def _places(cells: Sequence[str], headings: Mapping[str, str], taken: Iterable[int] = ()) -> dict[str, int]:
    """Where each of these columns stands, if this row is the header."""
    words = list(map(heading_word, cells))
    places: dict[str, int] = {}
    for column, others in headings.items():
        for name in (column, *others.split()):
            fits = [place for place, word in enumerate(words) if word == heading_word(name)]
            fits = [place for place in fits if place not in (*taken, *places.values())]
            if fits:
                exact = [place for place in fits if tidy(cells[place]).casefold() == name]
                places[column] = (exact or fits)[0]
                break
    return places


def _best_header(sheet: Sheet, layout: Layout) -> _Header | None:
    """The row that comes nearest to being the header, if any has a heading at all."""
    headers: list[_Header] = []
    for row in islice(sheet.rows(), SEARCHED):
        places = _places(row.cells, layout.headings)
        missing = min(([name for name in form if name not in places] for form in layout.forms), key=len)
        if missing and headers and not headers[-1].missing:
            break
        if places:
            headers.append(_Header(sheet, row, places, missing))
    # Of two alike, the first is a title.
    return min(headers, key=lambda each: (len(each.missing), -len(each.places), -each.row.number), default=None)
