"""Putting a game's box, its scripts and its cards into one file."""

import base64
import gzip
import hashlib
import html
import json
import re
from pathlib import Path
from typing import Any

import jinja2

from .._core.card import rules_card
from .._core.game import Game, file_stem
from .._output.files import PathLike, write_files
from .._output.page import Page, Verdict
from .._output.words import listing
from .._playtest.rules_cell import rules_cell
from .box import Box

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)
_AFTER_THE_MOVE = ("bot", "time", "seconds", "fun", "notes", "game_id", "rules")  # the log's last columns
_TEXT_COLUMNS = ("player", "bot", "notes")


class PlayPage:
    """One file on which people play a game. A notebook shows it, ready to play."""

    def __init__(self, game: Game, box: Box, against: Game | None = None, handout: str | None = None) -> None:
        self._title, self._box = game.title, box
        sheets = {f"rules-{each.players}": _card(each.game, against) for each in box.seatings}
        data = json.dumps(page_data(game, box), separators=(",", ":")).encode()
        template = jinja2.Template(_read(_HERE / "page.html.jinja"), autoescape=True, trim_blocks=True)
        self._html: str = template.render(
            title=game.title,
            css=_read(_HERE / "page.css"),
            sheets=sheets | ({"handout": handout} if handout else {}),
            # An evening is stored under this, so it is found again by any page that plays the same game.
            digest=hashlib.sha256(data).hexdigest()[:16],
            box=base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode(),
            script=joined_script(box.script),
        )

    def to_html(self) -> str:
        """The page as one file, which needs no other and no network."""
        return self._html

    def save(self, path: PathLike) -> Path:
        """Write the page, and give its path.

        Args:
            path: the file to write. A file of yours that is in the way is kept under another name.

        Example:
            >>> ds.play("traps").save("game.html").name
            'game.html'
        """
        file = Path(path)
        return write_files(file.parent, {file.name: self._html.encode(errors="replace")})[0]

    def __repr__(self) -> str:
        seatings = self._box.seatings
        sizes: dict[str, list[int]] = {}  # at which each bot can play
        for each in seatings:
            for bot in each.bots:
                sizes.setdefault(bot.label if bot.about else "", []).append(each.players)
        labels = [
            label if len(players) == len(seatings) else f"{label} (with {_in_words(players)} players)"
            for label, players in sizes.items()
            if label
        ]
        players, bots = _in_words([each.players for each in seatings]), f" Bots: {listing(labels)}." if labels else ""
        return f"{self._title}, for {players} players, as a page of {len(self._html) / 1000:,.0f} kB.{bots}"

    def _repr_html_(self) -> str:
        style = "width: 100%; max-width: 26rem; height: 44rem; border: 1px solid #8888; border-radius: 1rem"
        return (
            f'<iframe title="{html.escape(self._title)}" style="{style}" srcdoc="{html.escape(self._html)}"></iframe>'
        )


def page_data(game: Game, box: Box) -> dict[str, Any]:
    """The `Box` of evening.js."""
    seatings = [
        {
            "players": each.players,
            "rules": each.rules,
            "rulesCell": rules_cell(each.game),
            "bots": [bot._asdict() for bot in each.bots],
        }
        for each in box.seatings
    ]
    return {
        "title": game.title,
        "stem": file_stem(game),
        "roles": box.roles,
        "columns": ["game", "player", *box.columns, *_AFTER_THE_MOVE],
        "textColumns": [*_TEXT_COLUMNS, *box.text_columns],
        "seatings": seatings,
        "firstSeats": box.first_seats,
        "shared": box.shared,
    }


def joined_script(module: Path) -> str:
    """A module after all that it imports, less the lines that import them. So no two may declare the same name."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = _read(path)
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _IMPORT.sub("", source)

    add(module.resolve())
    return "\n".join(sources.values())


def _in_words(sizes: list[int]) -> str:
    in_a_row = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    return f"{sizes[0]} to {sizes[-1]}" if in_a_row else listing(map(str, sizes), "or")


def _card(game: Game, against: Game | None) -> str:
    card = rules_card(game, against).printable()
    return Page(card.title, card.subtitle, [Verdict("", "", [], card.blocks)]).notebook_html()


def _read(path: Path) -> str:
    return path.read_text("utf-8")
