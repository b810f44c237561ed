"""Rows as text: CSV for spreadsheets, JSON for programs, and aligned columns for people."""

import csv
import html
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .words import as_text

if TYPE_CHECKING:
    import pandas as pd


Row = Mapping[str, Any]  # one line of a table, by the names of its columns
_NUMBER = re.compile(r"[+-]?[\d,]*\.?\d+")


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def _cell(value: object) -> str:
    if _is_missing(value):
        return ""
    # A spreadsheet would run such text as a formula; the apostrophe keeps it text.
    if isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return as_text(value)


def _columns(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def csv_text(rows: Iterable[Row], columns: Sequence[str] | None = None) -> str:
    if not columns:
        rows = list(rows)
        columns = _columns(rows)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def csv_bytes(rows: Iterable[Row], columns: Sequence[str] | None = None) -> bytes:
    """A CSV file. Excel reads UTF-8 only after a byte-order mark, so one is added when it matters."""
    text = csv_text(rows, columns)
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def json_text(document: object) -> str:
    """Strict JSON: a figure that does not exist is null."""

    def clean(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: clean(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [clean(each) for each in value]
        return None if _is_missing(value) else value

    return json.dumps(clean(document), indent=1, allow_nan=False) + "\n"


def data_frame(rows: Sequence[Row], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    """Columns of whole numbers stay whole where some rows have none."""
    import pandas as pd  # slow to load, and printing a table has no need of it

    columns = list(columns or _columns(rows))
    whole = {"seat": "Int64", "trials": "Int64", "seed": "UInt64"}
    cells = {name: [row.get(name) for row in rows] for name in columns}
    return pd.DataFrame({name: pd.Series(cells[name], dtype=whole.get(name)) for name in columns})


def aligned(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Plain columns. One that holds only numbers is set to the right."""
    cells = [["" if value is None else as_text(value) for value in row] for row in rows]
    columns = []
    for index, title in enumerate(header):
        column = [row[index] for row in cells]
        width = max(map(len, [title, *column]))
        numeric = all(_NUMBER.fullmatch(cell) for cell in column if cell)
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in (title, *column)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """For a notebook."""

    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (html.escape("" if cell is None else str(cell)) for cell in cells)
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts) + "</tr>"

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"


def rounded(estimate: tuple[float, float, float, float]) -> tuple[str, str]:
    """A figure and its interval, to the digits that the interval supports."""
    value, stderr, low, high = estimate
    if math.isnan(value):
        return "n/a", ""
    if low == high and not stderr:
        is_ordinary = value == 0 or 1e-4 <= abs(value) < 1e12
        return format(value, ".6f" if is_ordinary else ".6g"), "exact"
    margin = (high - low) / 2
    digits = 2
    if 0 < margin < math.inf:  # enough to show two digits of the margin
        digits = min(12, max(0, 1 - math.floor(math.log10(margin))))
    return f"{value:.{digits}f}", f"{low:.{digits}f} to {high:.{digits}f}"


def with_interval(estimate: tuple[float, float, float, float]) -> str:
    """As `0.52 (0.49 to 0.55)`."""
    value, interval = rounded(estimate)
    return f"{value} ({interval})"
