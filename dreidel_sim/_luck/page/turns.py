"""Writing a turn's graph out for the play page. game.js describes the same things from the other side.

A graph forgets the faces that lead along each of its moves, so the turn function is called once more on every path.
"""

import json
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from ..._output.progress import Advance
from ..._output.words import as_text
from ..turn.explorer import TurnRules
from ..turn.function import Ending, Offer, Pick
from ..turn.paths import Draw, EveryPath
from ..turn.positions import SEEN_FIELDS, Position, exact

_NO_DIE = {"faces": [], "chances": [], "count": 0}  # for a call that draws nothing

Falls = tuple[tuple[int, str], ...]  # a path: for each draw, the number of its die and those of the faces


class Shelf:
    """Things for the page, each stored once and known by its number."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._numbers: dict[str, int] = {}

    def add(self, item: Any) -> int:
        number = self._numbers.setdefault(json.dumps(item), len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


class Written(NamedTuple):
    """One turn, as it stands on the shelf."""

    number: int
    choices: list[tuple[Position, Any]]  # for each, a position and what the function returned there


def own_fields(turn: TurnRules) -> list[str]:
    """Those that the page shows by name. Leaving out the table's makes the turns of many tables one and the same."""
    return [name for name in turn.function.fields if name not in ("winnings", "pot", *SEEN_FIELDS)]


def in_words(value: Any) -> str:
    """A field's value."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if type(value) is tuple or isinstance(value, frozenset):
        words = list(map(in_words, value))
        return " ".join(words if isinstance(value, tuple) else sorted(words)) or "none"
    return as_text(value)


class TurnShelves:
    """With `lists_apart`, a list is a choice of its own at each position, as a player who picks needs."""

    def __init__(self, lists_apart: bool) -> None:
        self.lists_apart = lists_apart
        self.dice, self.draws, self.turns = Shelf(), Shelf(), Shelf()
        self.every_path = EveryPath()
        self._written: dict[tuple[TurnRules, Hashable], Written] = {}
        self._falls: dict[Hashable, tuple[Falls, list[Draw]]] = {}
        self._draws: dict[tuple[tuple[Falls, int], ...], int] = {}

    def write(self, turn: TurnRules, opening: Position, advance: Advance = lambda _positions: None) -> Written:
        key = turn, exact(opening)
        if key not in self._written:
            self._written[key] = _TurnWriter(self, turn, opening).write(advance)
        return self._written[key]

    def last_path(self) -> Falls:
        draws, given = self.every_path.draws, self.every_path.given
        key = repr(given), *map(id, draws)
        if key not in self._falls:
            falls = tuple(self._fall(*each) for each in zip(draws, given, strict=True) if each[0].dice != 0)
            self._falls[key] = falls or ((self.dice.add(_NO_DIE), ""),), draws  # they are kept, and so are their ids
        return self._falls[key][0]

    def _fall(self, draw: Draw, given: Any) -> tuple[int, str]:
        """Faces that are alike become one."""
        names: dict[str, str] = {}
        chances: dict[str, float] = {}
        for face, chance in zip(draw.faces, draw.chances, strict=True):
            if chance:
                names[repr(face)] = str(face)
                chances[repr(face)] = chances.get(repr(face), 0) + chance
        shown = [given] if draw.dice is None else given
        die = {"faces": list(names.values()), "chances": list(chances.values()), "count": len(shown)}
        return self.dice.add(die), ",".join(map(str, sorted(list(names).index(repr(face)) for face in shown)))

    def draw_number(self, paths: tuple[tuple[Falls, int], ...]) -> int:
        """Of the tree that leads along each of these paths to its number."""
        if paths not in self._draws:
            first: dict[str, Any] = {}
            for falls, number in paths:
                draw = first
                for depth, (die, faces) in enumerate(falls, 1):
                    draw["die"] = die
                    draw = draw.setdefault("next", {}).setdefault(faces, number if depth == len(falls) else {})
            self._draws[paths] = self.draws.add(first)
        return self._draws[paths]


class _TurnWriter:
    def __init__(self, shelves: TurnShelves, turn: TurnRules, opening: Position) -> None:
        self.shelves, self.function, self.opening = shelves, turn.function, opening
        self.fields, self.dice = own_fields(turn), shelves.every_path
        self.positions, self.position_numbers = [opening], {exact(opening): 0}
        self.endings: dict[Ending, int] = {}
        self.offers: list[dict[str, Any]] = []
        self.offer_numbers: dict[Hashable, int] = {}
        self.choices: list[tuple[Position, Any]] = []

    def write(self, advance: Advance) -> Written:
        positions = []
        for position in self.positions:  # the list grows as the loop runs
            positions.append(self._position(position))
            advance(1)
        turn = {"positions": positions, "offers": self.offers, "endings": [each._asdict() for each in self.endings]}
        return Written(self.shelves.turns.add(turn), self.choices)

    def _position(self, position: Position) -> dict[str, Any]:
        """Its draws lead to places in a list of its offers, so positions that differ only in amounts share them."""
        ending = self.function.banking(position)
        kept = ending.player_kept, ending.table_kept  # which a bust leaves as they are
        before_a_list = exact(position) if self.shelves.lists_apart else kept
        paths, places = [], dict[int, int]()
        while True:
            returned = self.function.run(position, self.dice, self.opening)
            key = (before_a_list, *map(exact, returned)) if isinstance(returned, list) else (kept, exact(returned))
            offer = self.offer_numbers.get(key)
            if offer is None:
                offer = self.offer_numbers[key] = self._new_offer(position, returned)
            paths.append((self.shelves.last_path(), places.setdefault(offer, len(places))))
            if not self.dice.next_path():
                break
        return {
            "winnings": position.winnings,
            "pot": int(getattr(position, "pot", 0)),
            "fields": [in_words(getattr(position, name)) for name in self.fields],
            "draw": self.shelves.draw_number(tuple(paths)),
            "offers": list(places),
        }

    def _new_offer(self, position: Position, returned: Any) -> int:
        offer, picks = self.function.listed(position, self.dice, self.opening)
        written: dict[str, Any] = {
            "endings": [self.endings.setdefault(ending, len(self.endings)) for ending in offer.endings],
            "waysOn": list(map(self._number, offer.ways_on)),
            "most": None if offer.asked is None else offer.asked.winnings,
        }
        if len(picks) > 1:
            written["picks"] = _places_in_the_list(offer, picks)
        if offer.is_choice:
            written["choice"] = len(self.choices)
            self.choices.append((position, returned))
        self.offers.append(written)
        return len(self.offers) - 1

    def _number(self, position: Position) -> int:
        number = self.position_numbers.setdefault(exact(position), len(self.positions))
        if number == len(self.positions):
            self.positions.append(position)
        return number


def _places_in_the_list(offer: Offer, picks: list[Pick]) -> list[int]:
    """For each option, the first item that gives it, counted from 1 as a log does."""
    places = {option: place for place, pick in reversed(list(enumerate(picks, 1))) for option in pick[1:]}
    return [places[option] for option in range(len(offer.endings) + len(offer.ways_on))]
