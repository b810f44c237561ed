"""Keeping a search's guesses on disk. A file that is missing, damaged or unwritable only costs a new search."""

import hashlib
import json
from contextlib import suppress

from ..._output.files import cache_path, write_cache
from ..._output.progress import note
from ..._version import VERSION
from .options import HellsRules


def _name(game: HellsRules) -> str:
    rules = f"{game.length}x{game.layers}-{game.demons}-{game.feedback}"
    if not game.repeats:
        rules += "-distinct"
    return f"hells-search-{VERSION}-{rules}.json"


def _document(game: HellsRules, guesses: object) -> dict[str, object]:
    return {"digest": hashlib.sha256(f"{_name(game)} {guesses}".encode()).hexdigest(), "guesses": guesses}


def load(game: HellsRules) -> list[int] | None:
    """The guesses, in the order in which `grow` asks for them."""
    with suppress(OSError, ValueError, TypeError, KeyError, OverflowError):
        document = json.loads(cache_path(_name(game)).read_bytes())
        guesses = [int(guess) for guess in document["guesses"]]
        if document == _document(game, guesses) and all(0 <= guess < game.code_count for guess in guesses):
            return guesses
    return None


def save(game: HellsRules, guesses: list[int]) -> None:
    if not write_cache(_name(game), json.dumps(_document(game, guesses)).encode()):
        note(f"the search could not be kept in {cache_path('')}. Set DREIDEL_SIM_CACHE to a folder for it.")
