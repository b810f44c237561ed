"""Reading a tally of faces, or a record of them. They come in many layouts, so columns are told by what they hold."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from ..._output.errors import InputError
from ..findings import Note
from .cells import label, tidy, whole
from .header import SEARCHED, Layout, LogFile, heading_word
from .log import TOTALS, Log, Spellings, letters, some_rows
from .sheets import Sheet, SheetRow

_COUNT_HEADINGS = "count counts tally times frequency freq observed spins rolls"
# Columns that hold neither faces, nor counts, nor the name of a die.
_OTHER_HEADINGS = (
    "game player who banked note notes comment comments remark remarks date day time night session round trial "
    "total totals totalspins sum expected percent percentage share"
)
_SAMPLE = 2000  # rows by which a column is judged
_MAX_COUNT = 10**12
_MONTH_OR_DAY = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*+"
_NUMBER_OR_DATE = re.compile(rf"(?=.*\d)(?:[\d\W]|{_MONTH_OR_DAY}|[ap]m|st|nd|rd|th|[tz])+")
_NUMBER = re.compile(r"(?!\d\d?\.\d\d?\.\d{2,4}$|20\d\d[01]\d[0-3]\d$)\+?\d[\d,.' ]*")  # but not 26.12.24
_UNSPLIT = re.compile(r"\d+[,;\t|]\d")  # a row that another separator would split
_NUMBERED_DRAW = re.compile(r"(?:spin|roll|throw|set)s?\d+")


class Faces(NamedTuple):
    """How the faces of one kind of die are written."""

    die: str  # the word for one, which may head a column of their names
    die_headings: str
    face_headings: str  # the likeliest first
    read: Callable[[str], Sequence[str]]  # the faces in a cell
    are_numbers: bool  # as counts are, so that only a heading can tell the two apart

    def seen_in(self, text: str) -> Sequence[str]:
        """The faces, if the cell can be recognised as holding some."""
        try:
            return self.read(text) if not self.are_numbers or _NUMBER.fullmatch(text) else ()
        except InputError:
            return ()

    def is_heading(self, cell: str) -> bool:
        return heading_word(cell) in self.face_headings.split()


class Count(NamedTuple):
    die: str  # empty if it has no name
    face: str
    times: int
    is_tallied: bool = True  # or else it is one draw in a record of them


@dataclass(frozen=True)
class _Column:
    place: int
    heading: str
    texts: Sequence[str]  # of the first rows of data

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    def is_headed(self, headings: str) -> bool:
        return heading_word(self.heading) in headings.split()

    def mostly(self, holds: Callable[[str], object]) -> bool:
        """A cell that does not fit is refused later, with its row."""
        return 2 * sum(bool(holds(text)) for text in self.filled) >= len(self.filled) > 0

    @property
    def is_beside_the_point(self) -> bool:
        return self.is_headed(_OTHER_HEADINGS) or "%" in self.heading

    @property
    def holds_words(self) -> bool:
        return not all(_NUMBER_OR_DATE.fullmatch(text.casefold()) for text in self.filled)

    @property
    def numbers_the_rows(self) -> bool:
        if len(self.filled) < 2 or not all(text.isdecimal() and len(text) < 16 for text in self.filled):
            return False
        numbers = list(map(int, self.filled))
        if len(numbers) <= 4 and numbers[0] != 1:
            return False
        return all(after in (before + 1, 1) for before, after in pairwise(numbers)) and numbers[1] == numbers[0] + 1


@dataclass
class _Tally:
    """Which columns to read. Exactly one of `draws`, `counts` and `across` is filled."""

    sheet: Sheet
    header: SheetRow | None
    first_row: int  # of data
    names: _Column | None = None  # names each row's die
    draws: list[_Column] = field(default_factory=list)  # hold the faces as they came up
    counts: list[_Column] = field(default_factory=list)  # hold how often each row's `face` came up
    face: _Column | None = None
    across: dict[str, _Column] = field(default_factory=dict)  # each holds how often its own face came up
    one_for_each: bool = False  # whether each of `draws` or `counts` is a die, which its heading names
    notes: list[Note] = field(default_factory=list)

    @property
    def columns(self) -> list[_Column]:
        return list(filter(None, [self.names, self.face, *self.draws, *self.counts, *self.across.values()]))

    @property
    def size(self) -> tuple[int, ...]:
        return len(self.columns), len(self.header.cells) if self.header else 0

    def key(self, column: _Column | None) -> str:
        """A column's name in messages. No two are alike."""
        if column is None:
            return ""
        is_unique = [each.heading for each in self.columns].count(column.heading) == 1
        return column.heading if is_unique and column.heading not in ("", "game") else f"column {letters(column.place)}"


def read_tally(file: LogFile, faces: Faces) -> Iterator[Count]:
    tally = file.find(_Finder(file.name, faces).find)
    if tally is None:
        raise file.why_no_log(Layout({"face": faces.face_headings}, [("face",)]))
    rows = [row for row in tally.sheet.rows() if row.number >= tally.first_row]
    totals = [row.number for row in rows if _is_total(row)]
    file.notes += [*tally.notes, *([Note(f"Left out as totals: {some_rows(totals)}.")] if totals else [])]
    places = {tally.key(column): column.place for column in tally.columns}
    header = tally.header.cells if tally.header else ()
    log = Log(file.name, header, places, [row for row in rows if not _is_total(row)], file.notes)
    named = die_names(log, tally.key(tally.names), faces.die)

    def dice(column: _Column) -> list[str]:
        return [tally.key(column)] * len(named) if tally.one_for_each else named

    def counts(column: _Column) -> list[int]:
        advice = "Write how often the face came up, 0 if never."
        return log.required(tally.key(column), lambda text: whole(text, 0, _MAX_COUNT), advice)

    def one_face(text: str) -> str:
        face, *others = set(faces.read(text))
        if others:
            raise InputError("a count is of one face, and this cell has several.")
        return face

    for column in tally.draws:
        for die, drawn in zip(dice(column), log.optional(tally.key(column), faces.read), strict=True):
            yield from (Count(die, face, 1, is_tallied=False) for face in drawn or ())
    for face, column in tally.across.items():
        yield from map(Count, named, [face] * len(named), counts(column))
    for column in tally.counts:
        counted = log.required(tally.key(tally.face), one_face, "Write the face that was counted.")
        yield from map(Count, dice(column), counted, counts(column))


def die_names(log: Log, column: str, die: str) -> list[str]:
    """Each row's die. An empty cell goes on with the one above, and `wood` is `Wood`."""
    written, spellings = log.optional(column, label), Spellings()
    if any(written) and not written[0]:
        raise log.refuse(0, column, f"the cell is empty. Write which {die} it was.")
    names = [""]
    for name in written:
        names.append(spellings.usual(name) if name else names[-1])
    return names[1:]


def _is_total(row: SheetRow) -> bool:
    first_word = next((tidy(cell) for cell in row.cells if cell.strip() and not cell.strip()[0].isdigit()), "")
    return first_word.casefold().rstrip(":") in (*TOTALS, "sum")


def _columns(header: SheetRow | None, rows: Sequence[SheetRow]) -> list[_Column]:
    if header:
        rows = [row for row in rows if row.cells != header.cells]
    places = sorted({place for row in (header, *rows) if row for place, cell in enumerate(row.cells) if cell.strip()})
    return [
        _Column(place, tidy(header.cell(place)) if header else "", [tidy(row.cell(place)) for row in rows])
        for place in places
    ]


class _Finder(NamedTuple):
    file: str
    faces: Faces

    def find(self, sheet: Sheet) -> _Tally | None:
        rows = [row for row in islice(sheet.rows(), _SAMPLE) if not _is_total(row)]
        if self.faces.are_numbers and any(len(cells) == 1 and _UNSPLIT.match(cells[0]) for _, cells in rows):
            return None
        headed = None  # the last row so far that names a column of faces
        for index, row in enumerate(rows[:SEARCHED]):
            below = rows[index + 1 :]
            across = self._across(sheet, row, below)
            if across:
                return across
            if any(map(self.faces.is_heading, row.cells)):
                headed = index
            elif self._starts_the_data(row, below):
                if headed is None and index and sum(map(bool, map(tidy, rows[index - 1].cells))) > 1:
                    headed = index - 1
                break
        else:
            if headed is None:
                return None
        if headed is not None:
            tally = _Tally(sheet, rows[headed], rows[headed].number + 1)
            return self._down(tally, _columns(rows[headed], rows[headed + 1 :]))
        titles = [
            Note(f"Row {row.number} ('{tidy(' '.join(row.cells))}') was taken for a title.") for row in rows[:index]
        ]
        return self._down(_Tally(sheet, None, rows[index].number, notes=titles), _columns(None, rows[index:]))

    def _starts_the_data(self, row: SheetRow, below: Sequence[SheetRow]) -> bool:
        """Whether faces begin in this row. A heading such as `n` is a face too, but no faces stand under it."""
        seen_in = self.faces.seen_in
        if not any(seen_in(tidy(cell)) for cell in row.cells):
            return False
        tops = [
            column.texts[0] for column in _columns(None, [row, *below]) if column.mostly(seen_in) and column.texts[0]
        ]
        return bool(tops) and 2 * sum(bool(seen_in(text)) for text in tops) >= len(tops)

    def _face_heading(self, cell: str) -> str | None:
        """The face that heads a column, as `Nun`, `Nuns`, `Nun count`, `Nun (נ)` or `6s`."""
        word = heading_word(cell).removesuffix("count")
        for spelling in () if "%" in cell else (word, word.removesuffix("s"), tidy(cell)):
            faces = set(self.faces.seen_in(spelling))
            if len(faces) == 1:
                return faces.pop()
        return None

    def _across(self, sheet: Sheet, header: SheetRow, below: Sequence[SheetRow]) -> _Tally | None:
        """The layout in which the faces are the headings, with their counts below."""
        headings = list(filter(None, map(self._face_heading, header.cells)))
        if len(set(headings)) < 3:
            return None
        columns = _columns(header, below)
        headed = [each for each in columns if self._face_heading(each.heading)]
        if self.faces.are_numbers:
            is_header = headings in ([str(first + face) for face in range(len(headings))] for first in (0, 1))
        else:
            is_header = not any(each.mostly(self.faces.seen_in) for each in headed) if below else len(headed) <= 4
        if not is_header:
            return None
        tally = _Tally(sheet, header, header.number + 1)
        for face in headings:
            rivals = [each for each in headed if self._face_heading(each.heading) == face]
            # Beside a column headed Nun, one headed n counts all the spins.
            rivals = [each for each in rivals if len(each.heading) > 1] or rivals
            rivals = [each for each in rivals if each.filled] or rivals[:1]
            if len(rivals) > 1:
                raise InputError(
                    f"{self.file}, row {header.number}: columns {letters(rivals[0].place)} and "
                    f"{letters(rivals[1].place)} are both headed {face}. "
                    f"Give each {self.faces.die} a row, and each face one column."
                )
            tally.across[face] = rivals[0]
        others = [each for each in columns if each not in headed]
        worded = [each for each in others if each.holds_words and not each.is_beside_the_point]
        tally.names = self._headed_names(others) or next(iter(worded), None)
        if not tally.names and len(below) > 1:
            tally.notes.append(self._pooled("rows"))
        return tally

    def _down(self, tally: _Tally, columns: Sequence[_Column]) -> _Tally | None:
        """The layouts in which the faces stand in columns: as they came up, or each once beside its count."""
        drawn = self._numbered_faces(tally, columns) if self.faces.are_numbers else self._named_faces(columns)
        if not drawn:
            return None
        others = [each for each in columns if each not in drawn]
        tally.names = self._headed_names(others) or self._unheaded_names(others, tally.notes)
        repeats = self._repeats_a_face(drawn[0], tally.names)
        counts = self._counts(tally, drawn[0], [each for each in others if each != tally.names], repeats)
        if counts and len(drawn) > 1:
            raise InputError(
                f"{self.file}, row {tally.first_row}: several tallies stand side by side. "
                f"Put them under each other, in the columns '{self.faces.die}, face, count'."
            )
        if counts:
            tally.face, tally.counts, tally.one_for_each = drawn[0], counts, len(counts) > 1
            if len(counts) == 1 and not tally.names and repeats:
                tally.notes.append(self._pooled("rows"))
            return tally
        tally.draws = drawn
        named = [each for each in drawn if each.heading and not _NUMBERED_DRAW.fullmatch(heading_word(each.heading))]
        if len(drawn) == 1:
            tally.one_for_each = bool(named) and not self.faces.is_heading(named[0].heading) and not tally.names
        elif not tally.names:
            tally.one_for_each = len(named) > 1
            if not tally.one_for_each:
                tally.notes.append(self._pooled("columns"))
        return tally

    def _named_faces(self, columns: Sequence[_Column]) -> list[_Column]:
        drawn = [each for each in columns if each.mostly(self.faces.seen_in) and not each.is_beside_the_point]
        headed = [each for each in columns if self.faces.is_heading(each.heading) and each.holds_words]
        return [each for each in drawn if each in headed] or headed[:1] or drawn

    def _numbered_faces(self, tally: _Tally, columns: Sequence[_Column]) -> list[_Column]:
        """Beside other numbers, a column of 1, 2, 3 may be the faces of a tally, or may number a record of rolls."""
        numeric = [each for each in columns if each.mostly(_NUMBER.fullmatch) and not each.is_beside_the_point]
        uncounted = [each for each in numeric if not each.is_headed(_COUNT_HEADINGS)] or numeric
        headed = [
            [each for each in columns if each.is_headed(word) and each.filled]
            for word in self.faces.face_headings.split()
        ]
        named = [] if any(headed) else self._words_beside(tally, columns, numeric)
        if named:
            return named
        drawn = next(filter(None, headed), uncounted if uncounted == numeric else uncounted[:1])
        is_plain = uncounted != numeric or any(each.is_headed("face faces side") for each in drawn)
        if len(numeric) > 1 and not is_plain and any(each.numbers_the_rows for each in drawn):
            raise InputError(
                f"{self.file}, row {tally.first_row}: this could be a tally of faces, or a numbered list of rolls. "
                "Head a tally's columns 'face' and 'count', or remove the column that numbers the rolls."
            )
        return drawn

    def _words_beside(self, tally: _Tally, columns: Sequence[_Column], numeric: Sequence[_Column]) -> list[_Column]:
        """The column that names the faces in words, as `Ones` or `skull`, if the numbers are their counts."""
        worded = [each for each in columns if each.holds_words and each not in numeric and not each.is_beside_the_point]
        if not numeric or not worded:
            return []
        if all(each.is_headed(_COUNT_HEADINGS) and not each.is_headed("spins rolls") for each in numeric):
            return worded[-1:]
        for column in worded:
            if 1 < len(column.texts) == len(set(column.filled)) and not column.is_headed(self.faces.die_headings):
                raise InputError(
                    f"{self.file}, row {tally.first_row}, column {letters(column.place)}: these could be faces with "
                    "their counts, or remarks beside rolls. Head a tally's columns 'face' and 'count', "
                    "or remove this column."
                )
        return []

    def _pooled(self, what: str) -> Note:
        die = self.faces.die
        return Note(
            f"All {what} were taken to be of one {die}.",
            f"To test several apart, name them in a column headed '{die}'.",
        )

    def _headed_names(self, columns: Sequence[_Column]) -> _Column | None:
        return next((each for each in columns if each.is_headed(self.faces.die_headings) and each.filled), None)

    def _unheaded_names(self, columns: Sequence[_Column], notes: list[Note]) -> _Column | None:
        """A column under some other heading that sorts the rows into a few named groups."""
        for column in columns:
            names = {text.casefold() for text in column.filled}
            rows_each = len(column.texts) // max(1, len(column.filled))
            is_regular = all(bool(text) == (index % rows_each == 0) for index, text in enumerate(column.texts))
            if (
                1 < len(names) <= len(column.texts) / 2
                and is_regular
                and column.holds_words
                and not column.is_beside_the_point
            ):
                notes.append(Note(f"Column {letters(column.place)} was taken to name each {self.faces.die}."))
                return column
        return None

    def _repeats_a_face(self, faces: _Column, names: _Column | None) -> bool:
        """Whether some die shows one face more than once, as in a record of draws and unlike a tally."""
        seen, name = [], ""
        for index, text in enumerate(faces.texts):
            name = (names.texts[index] or name) if names else ""
            seen += [(name, face) for face in self.faces.seen_in(text) or filter(None, [text])]
        return len(set(seen)) < len(seen)

    def _counts(self, tally: _Tally, faces: _Column, others: Sequence[_Column], repeats: bool) -> list[_Column]:
        """The columns that say how often each row's face came up."""
        headed = [each for each in others if each.is_headed(_COUNT_HEADINGS) and "%" not in each.heading]
        headed = [each for each in headed if not (repeats and each.numbers_the_rows)]
        if headed:  # several are one for each die, if they differ only in brackets, as in `count (wood)`
            best = min(headed, key=lambda each: _COUNT_HEADINGS.split().index(heading_word(each.heading)))
            return [each for each in headed if heading_word(each.heading) == heading_word(best.heading)]
        numeric = [each for each in others if each.mostly(_NUMBER.fullmatch)]
        if not tally.header:
            follows = [each for each in numeric if each.place > faces.place and not (repeats and each.numbers_the_rows)]
            numeric = follows or [each for each in numeric if not repeats and not each.numbers_the_rows]
        elif repeats:
            return []
        else:
            totals = [each for each in numeric if each.is_headed("total totals totalspins")]
            numeric = [each for each in numeric if not each.is_beside_the_point and not each.numbers_the_rows]
            if not numeric:
                return totals[:1]
        if (len(numeric) == 1 and numeric[0].heading) or (len(numeric) > 1 and tally.names):
            raise InputError(
                f"{self.file}, row {tally.first_row}, column {letters(numeric[0].place)}: these look like counts. "
                "If they are, head the column 'count'; if not, remove it."
            )
        return numeric
