"""From a file to rows of text, numbered as a spreadsheet numbers them."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..._output.errors import InputError
from ..._output.interface import flag
from ..._output.text import decode
from ..findings import Note
from .cells import AS_DATE

MAX_ROWS = 500_000
MAX_BYTES = 50_000_000
_MAX_UNPACKED = 200_000_000
_LAST_ROW = 1_048_576  # of a spreadsheet, some of which save their empty rows too
_END = "\x00end"
_OTHER_WORKBOOKS = {  # by a file that only they hold
    "content.xml": "an OpenDocument spreadsheet (.ods)",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers spreadsheet",
}
_STRICT_FORMAT = b"purl.oclc.org/ooxml/spreadsheetml"


class SheetRow(NamedTuple):
    number: int
    cells: Sequence[str]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


class LostCell(str):
    """A cell whose typed text the spreadsheet has lost."""

    cause = "is a formula with no saved result. Open the workbook in a spreadsheet and save it again"


class DateCell(LostCell):
    cause = AS_DATE


class Sheet(NamedTuple):
    """A sheet of a workbook, or a text file split by one of the separators that it may have."""

    name: str | None
    rows: Callable[[], Iterator[SheetRow]]  # those that are not empty

    def under(self, header: SheetRow) -> list[SheetRow]:
        return [row for row in self.rows() if row.number > header.number]


def open_sheets(path: Path, encoding: str | None) -> tuple[list[Sheet], list[Note]]:
    """Every table that the file may hold, and what was assumed."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the log {path}: {error.strerror}. Check its name.") from None
    if len(data) > MAX_BYTES:
        raise _too_large(path.name)
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, path.name), []
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path.name} is an old .xls workbook, or has a password. Save it as xlsx or CSV.")
    text, read_as = decode(data, path.name, encoding)
    text = text.rstrip("\x00\x1a")  # padding, and the end-of-file mark of old programs
    notes = []
    if encoding is None and not read_as.startswith("utf") and not text.isascii():
        assumed = f"The file is not Unicode, so the code page {read_as} was assumed."
        notes.append(Note(assumed, f"If letters look wrong, give {flag('encoding')}, or save the file as UTF-8."))
    separators = ",;\t|"
    declared = re.match(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', text)  # Excel obeys this line, and hides it
    if declared:
        text, separators = text[declared.end() :], declared[1]
    return [Sheet(None, partial(_text_rows, text, each, path.name)) for each in separators], notes


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} is too large: a log holds at most {MAX_ROWS:,} rows and {MAX_BYTES // 10**6} MB. "
        "Split it into several files."
    )


def _filled(rows: Iterable[Sequence[str]], name: str) -> Iterator[SheetRow]:
    count = 0
    for number, cells in enumerate(rows, 1):
        if "".join(cells).strip():
            count += 1
            yield SheetRow(number, cells)
        if count > MAX_ROWS + 1 or number > _LAST_ROW + 1:
            raise _too_large(name)


def _text_rows(text: str, separator: str, name: str) -> Iterator[SheetRow]:
    # A quotation mark left open swallows the rows after it. The added last row shows when one has.
    lines = io.StringIO(f"{text}\n{_END}", newline="")
    number = 0
    try:
        for number, cells in _filled(csv.reader(lines, delimiter=separator, skipinitialspace=True), name):
            if cells == [_END]:
                return
            for place, cell in enumerate(cells, 1):
                if ("\n" in cell or "\r" in cell) and _holds_rows(cell, separator, len(cells)):
                    raise InputError(
                        f"{name}, row {number}, column {place}: a quotation mark opens here and takes in "
                        "the rows below. Close it or remove it."
                    )
            yield SheetRow(number, cells)
    except csv.Error:
        raise InputError(
            f"{name}, after row {number}: a cell runs on for over {csv.field_size_limit():,} characters. "
            "Look for a quotation mark that is never closed."
        ) from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a cell of several lines looks like swallowed rows, not like a long remark."""
    row = re.compile(rf"\s*\d*\s*{re.escape(separator)}")
    return cell.endswith(_END) or (
        any(map(row.match, cell.splitlines())) and cell.count(separator) >= max(2, width - 1)
    )


def _not_a_workbook(name: str) -> InputError:
    return InputError(f"{name} is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.")


def _workbook(data: bytes, name: str) -> list[Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _refuse_other_formats(archive, name)
            parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
            if sum(part.file_size for part in parts) > _MAX_UNPACKED:
                raise _too_large(name)
            has_formulas = False
            for content in map(archive.read, parts):  # far quicker than parsing them
                if content.count(b"</c></row>") > MAX_ROWS + 1:
                    raise _too_large(name)
                has_formulas |= bool(re.search(rb"</f>(?:<v ?/>|<v></v>|</c>)", content))
        values = _load(data, data_only=True)
        formulas = _load(data, data_only=False) if has_formulas else {}
    except InputError:
        raise
    except Exception:  # openpyxl has no one error for a damaged file
        raise _not_a_workbook(name) from None
    return [Sheet(title, partial(_sheet_rows, values[title], formulas.get(title), name)) for title in values]


def _refuse_other_formats(archive: zipfile.ZipFile, name: str) -> None:
    parts = archive.namelist()
    for part, kind in _OTHER_WORKBOOKS.items():
        if part in parts:
            raise InputError(f"{name} is {kind}, which cannot be read. Save it as xlsx or CSV.")
    if "xl/workbook.xml" not in parts:
        return
    with archive.open("xl/workbook.xml") as workbook:
        if _STRICT_FORMAT in workbook.read(4096):
            raise InputError(
                f"{name} is a Strict Open XML workbook, which cannot be read. "
                "Save it as an ordinary Excel workbook (xlsx), or as CSV."
            )


def _load(data: bytes, data_only: bool) -> dict[str, Any]:
    from openpyxl import load_workbook  # slow to load, and most logs are text

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        sheets: list[Any] = load_workbook(io.BytesIO(data), read_only=True, data_only=data_only).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong size
    return {sheet.title: sheet for sheet in sheets}


def _sheet_rows(values: Any, formulas: Any, name: str) -> Iterator[SheetRow]:
    if formulas is None:
        rows = (list(map(_as_typed, row)) for row in values.iter_rows(values_only=True))
    else:
        pairs = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
        rows = (list(map(_result, *pair)) for pair in pairs)
    try:
        yield from _filled(rows, name)
    except InputError:
        raise
    except Exception:
        raise _not_a_workbook(name) from None


def _result(cell: Any, formula: object) -> str:
    unsaved = cell.value is None and formula is not None and cell.data_type == "n"
    return LostCell(formula) if unsaved else _as_typed(cell.value)


def _as_typed(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
