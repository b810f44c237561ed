"""The one page model: verdicts on the first screen, a contents list, sections, and folded small print.

A page is data. It becomes a file that works offline, a notebook's output, or text for a terminal.
All its text is plain text, which the template escapes, so users' names are safe anywhere.
"""

import base64
import math
import re
import struct
import textwrap
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any, Literal

from .tables import aligned

_TERMINAL_WIDTH = 100
_PHONE_WIDTH = 52  # characters of a table that fit across a phone
_CARD_LINES = 47  # lines that fit on a sheet, A4 or Letter, in type of the full size
_CARD_WIDTH = 88  # and characters across it
_SMALL_TYPE = 0.75  # of the full size
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"  # Hebrew, Arabic and their neighbours
_showings = count(1)

Tone = Literal["good", "warn", "bad", "plain"]


@dataclass(frozen=True)
class Picture:
    """A chart. `files` are the names of files beside the page, and are folded under it with `small_print`."""

    png: bytes
    alt: str
    caption: str = ""
    files: Sequence[str] = ()
    small_print: Sequence[str] = ()

    @property
    def source(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"

    @property
    def size(self) -> tuple[int, ...]:
        return struct.unpack(">II", self.png[16:24])


@dataclass(frozen=True)
class Table:
    """Rows of ready-made text. On a phone, one that is too wide shows each row as a short list."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""

    @property
    def cells(self) -> list[list[str]]:
        return [["" if cell is None else str(cell) for cell in row] for row in self.rows]

    @property
    def width(self) -> int:
        """The fewest characters that it needs across, when every cell wraps between words."""
        width = 0
        for column in zip(self.header, *self.cells, strict=True):
            words = " ".join(column).split(" ")
            width += max(map(len, words)) + 2
        return width

    @property
    def unwrapped_width(self) -> int:
        """The characters that it needs across, when only its headings wrap."""
        width = 0
        for heading, *cells in zip(self.header, *self.cells, strict=True):
            width += max(map(len, [*heading.split(" "), *cells])) + 2
        return width

    def parts(self, number: int) -> list["Table"]:
        """The same rows, as several shorter tables."""
        size = max(1, math.ceil(len(self.rows) / number))
        return [replace(self, rows=self.rows[start : start + size]) for start in range(0, len(self.rows), size)]

    @property
    def fits_a_phone(self) -> bool:
        return self.width <= _PHONE_WIDTH


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    """Something to type."""

    text: str


@dataclass(frozen=True)
class Remark:
    """A paragraph set apart: a caveat, or why a question has no answer."""

    text: str


@dataclass(frozen=True)
class Section:
    """A heading over its blocks. Plain text is a paragraph, and sections nest."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Folded:
    """Small print, hidden until its title is clicked."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Card:
    """Something to put on the table. It prints on a sheet of its own, in type small enough to fit.

    `file` names a file beside the page that holds `card.html()`, and is linked under the card.
    """

    title: str
    subtitle: str
    blocks: Sequence["Block"]
    file: str = ""

    @property
    def columns(self) -> int:
        """A table too long for the sheet is cut into this many parts, side by side."""
        if self._scale_with(1) >= _SMALL_TYPE:
            return 1
        return max(range(1, 9), key=self._scale_with)

    @property
    def scale(self) -> float:
        """The size of its type in print, as a share of the full size."""
        return self._scale_with(self.columns)

    def _scale_with(self, columns: int) -> float:
        lines, width = 5.0, 1
        for block in self.blocks:
            if isinstance(block, Table):
                lines += 3 + 1.2 * math.ceil(len(block.rows) / columns)
                width = max(width, columns * (block.unwrapped_width + 2))
            else:
                lines += _printed_lines(block)
        return round(min(1, _CARD_LINES / lines, _CARD_WIDTH / width), 2)

    def text(self) -> str:
        """The card for a terminal."""
        paragraphs = [text for block in self.blocks for text in _texts(block)]
        return "\n\n".join([f"{self.title}\n{_wrapped(self.subtitle)}".strip(), *paragraphs])

    def html(self) -> bytes:
        """A file with this card alone."""
        return str(_template().document(self.title, "card", None, self)).encode(errors="replace")


Block = str | Picture | Table | Bullets | Code | Remark | Section | Folded | Card


@dataclass(frozen=True)
class Line:
    """One line of a verdict, such as `Line("Fair", "No", "Seat 1 wins 61% of games.", "bad")`.

    `section` holds the titles that lead to its detail, outermost first.
    """

    topic: str
    word: str
    text: str
    tone: Tone = "plain"
    section: Sequence[str] = ()


@dataclass(frozen=True)
class Verdict:
    """What a reader needs in a minute. `subtitle` says what was played and by whom, and `blocks` follow the lines."""

    title: str
    subtitle: str
    lines: Sequence[Line]
    blocks: Sequence[Block] = ()

    def text(self) -> str:
        topics = max((len(line.topic) for line in self.lines), default=0)
        parts = [_wrapped(self.title), _wrapped(self.subtitle)]
        for line in self.lines:
            start = f"  {line.topic:<{topics}}  "
            sentence = f"{line.word}. {line.text}" if line.word else line.text
            parts.append(_wrapped(sentence, start))
        for block in self.blocks:
            parts.extend(textwrap.indent(f"\n{text}", "  ") for text in _texts(block))
        return "\n".join(part for part in parts if part)


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str = ""
    verdicts: Sequence[Verdict] = ()
    sections: Sequence[Section] = ()
    small_print: Sequence[Block] = ()  # flags, seeds and file names
    kind: str = "report"  # in the file's head, as <meta name="generator" content="dreidel-sim report">

    def html(self) -> bytes:
        """A whole file."""
        return str(_template().document(self.title, self.kind, self, None)).encode(errors="replace")

    def notebook_html(self) -> str:
        """The page as a cell's output. Its style touches nothing else, and it links to no files."""
        markup = str(_template().fragment(self))
        # Ids must differ from those of every other output, be it the same page again or one from an earlier kernel.
        prefix = f"ds{next(_showings)}-{zlib.crc32(markup.encode(errors='replace')):x}-"
        return markup.replace('<section id="', f'<section id="{prefix}').replace('href="#', f'href="#{prefix}')

    def verdict_text(self) -> str:
        """The first screen, for a terminal."""
        return "\n\n".join(verdict.text() for verdict in self.verdicts)

    def text(self, wrap: bool = True) -> str:
        """All but the pictures and the small print, for a terminal. Unwrapped, it can be searched for a sentence."""
        parts = [f"{self.title}\n{self.subtitle}".strip(), self.verdict_text()]
        for section in self.sections:
            parts.extend(_texts(section, wrap))
        return "\n\n".join(part for part in parts if part)


def _wrapped(text: str, start: str = "") -> str:
    indent = " " * len(start)
    return textwrap.fill(text, _TERMINAL_WIDTH, initial_indent=start, subsequent_indent=indent, break_on_hyphens=False)


def _texts(block: Block, wrap: bool = True) -> Iterator[str]:
    """A block's paragraphs, for a terminal."""
    if isinstance(block, str):
        yield _wrapped(block) if wrap else block
    elif isinstance(block, Remark):
        yield _wrapped(block.text)
    elif isinstance(block, Code):
        yield block.text
    elif isinstance(block, Bullets):
        yield "\n".join(_wrapped(item, "- ") for item in block.items)
    elif isinstance(block, Table):
        caption = f"{_wrapped(block.caption)}\n" if block.caption else ""
        yield caption + aligned(block.header, block.rows)
    elif isinstance(block, Section | Card):
        yield f"{block.title}\n{'-' * len(block.title)}"
        for inner in block.blocks:
            yield from _texts(inner, wrap)


def _printed_lines(block: Block) -> float:
    """About how many lines a block takes on a card, with the space around it."""
    if isinstance(block, Bullets):
        return sum(_printed_lines(item) for item in block.items)
    if isinstance(block, Section):
        return 2 + sum(_printed_lines(inner) for inner in block.blocks)
    return sum(1.5 + len(text) // _CARD_WIDTH for text in _texts(block))


def _anchor(titles: Sequence[str]) -> str:
    """A section's id, from its title and those of the sections around it."""
    return "-".join(re.findall(r"\w+", " ".join(titles).lower()))


def _by_direction(text: str) -> list[str]:
    """The text in pieces, of which every second one runs right to left. A note in Hebrew is one such piece."""
    if re.search(_RIGHT_TO_LEFT, text) and not re.search("[A-Za-z]", text):
        return ["", text]
    return re.split(f"({_RIGHT_TO_LEFT}(?:[ '\"-]{_RIGHT_TO_LEFT})*)", text)


@cache
def _template() -> Any:
    """The template's macros."""
    import jinja2  # here, so that printing a verdict or a card does not wait for it

    folder = files(__package__)
    engine = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    engine.filters |= {"anchor": _anchor, "by_direction": _by_direction, "kind": lambda block: type(block).__name__}
    source = folder.joinpath("page.html.jinja").read_text("utf-8")
    return engine.from_string(source, {"css": folder.joinpath("page.css").read_text("utf-8")}).module
