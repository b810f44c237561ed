"""Exploring one turn: calling its function on every position that can arise, along every path of draws."""

import gc
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..._core.state import State, asking
from ..._core.watchdog import Watchdog
from ..._output.errors import InputError
from ..._output.progress import progress
from ..chain import offsets
from . import size
from .dice import MAX_OUTCOMES, Dice
from .faults import remembers
from .function import Again, Bank, Bust, Ending, Offer, TurnFunction
from .graph import CHOICE, ENDING, NOT_ASKED, POSITION, Explored
from .paths import EveryPath
from .positions import FLAT, Position, exact

_SPOT_CHECK = 32  # where nothing is in doubt, one position in this many is asked about again
# A turn that has taken this many calls is sized up, in a way that costs a small part of that.
_SIZINGS = {3000: size.scout, 30_000: size.take_census}


def _key(item: Any) -> Hashable:
    """As `exact`, but quicker for what a turn function returns."""
    kind: Any = type(item)
    if kind is list:
        return tuple(map(_key, item))
    if kind is Again:
        return kind, exact(item.turn)
    if kind is Bust:
        return kind, item.keep, item.kept and exact(item.kept)
    if kind is Bank:
        return kind, item.amount, item.kept and exact(item.kept)
    return exact(item)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Exploring keeps so many small objects that collecting garbage as usual would take a tenth of its time."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Search:
    """A breadth-first search, which numbers each node when it first meets it."""

    def __init__(self, function: TurnFunction, opening: Position, state: State) -> None:
        self.function, self.opening, self.state = function, opening, state
        self.calls, self._is_first_asking = 0, True
        self._dice, self._calling_at = EveryPath(), opening
        self._kinds: list[int] = []  # [node]
        self._positions: list[Position | None] = []  # [node]: for a choice, the `Turn` that is asked about
        self._moves: list[list[int]] = []  # [node]: for a position, the node that each of its paths leads to
        self._numbers: list[dict[Any, int]] = [{}, {}, {}]  # by kind
        self._lists: dict[int, Offer] = {}  # by choice
        self._leads_to: dict[Hashable, int] = {}  # by what was returned, where that means the same at any position
        self._sizings: list[int] = []  # a digest of what each saw

    @_seldom_collecting()
    def explore(self, paths_asked_twice: int) -> Explored:
        """A turn of no more paths than this is all asked twice, and so is any whose state is in doubt."""
        watchdog = Watchdog(lambda: f"a call of {self.function.function.__name__} at {self._calling_at!r:.200}")
        with (
            asking,
            watchdog.watch() as watched,
            progress("Exploring the turn", None, "positions", logged=True) as step,
        ):
            self._watched = watched.data  # a memoryview, which is quicker to write to than the array
            self._number(POSITION, exact(self.opening), self.opening)
            chances: dict[int, dict[int, float]] = {}
            paths = 0
            for node, kind in enumerate(self._kinds):  # the list grows as the loop runs
                if kind == POSITION:
                    self._moves[node], chances[node] = self._follow_paths(self._positions[node])
                    paths += len(self._moves[node])
                    size.check(self.function, self._positions[node], len(self._numbers[POSITION]), paths)
                    step(1)
            self._ask_again(chances, paths, paths_asked_twice)
        return self._as_arrays(chances)

    def _run(self, position: Position, dice: Dice) -> Any:
        self._watched[0] = self.calls = self.calls + 1
        self._calling_at = position
        if self._is_first_asking:
            returned = self.function.run(position, dice, self.opening)
        else:
            returned = self.state.again(self.function.run, position, dice, self.opening)
        if changed := self.state.changed_by_call(self._is_first_asking):
            raise remembers(self.function.function, changed)
        return returned

    def _call(self, position: Position, dice: Dice) -> Offer:
        return self.function.read(self._run(position, dice), position, dice, self.opening)

    def _follow_paths(self, position: Position) -> tuple[list[int], dict[int, float]]:
        """The node that each path leads to, and the chance of each such node."""
        dice, leads_to_here = self._dice, dict[Hashable, int]()
        targets: list[int] = []
        chances: dict[int, float] = {}
        for _ in range(MAX_OUTCOMES):
            returned = self._run(position, dice)
            try:
                key, is_same_anywhere = self._key_of(returned)
                leads_to = self._leads_to if is_same_anywhere else leads_to_here
                target = leads_to.get(key)
            except TypeError:  # it cannot be hashed, which `read` will explain
                key, leads_to, target = object(), leads_to_here, None
            if target is None:
                target = leads_to[key] = self._node_of(self.function.read(returned, position, dice, self.opening), key)
            targets.append(target)
            chances[target] = chances.get(target, 0.0) + dice.chance
            if self.calls in _SIZINGS and self._is_first_asking:
                self._size_up()
            if not dice.next_path():
                return targets, chances
        raise size.too_many_in_a_call(self.function, position)

    def _key_of(self, returned: Any) -> tuple[Hashable, bool]:
        """Its key, and whether it leads to the same node from any position. The usual cases come first, for speed."""
        kind, position_type = type(returned), self.function.position_type
        if kind is position_type:
            return exact(returned), True
        if kind is not list:
            return _key(returned), kind is Again
        other_kinds, place = [], 0  # of the values that are not whole numbers, each with its place
        for item in returned:
            if type(item) is not position_type:
                return _key(returned), False
            for value in item:
                place += 1
                if type(value) is not int:
                    if type(value) not in FLAT:
                        return _key(returned), False
                    other_kinds += [place, type(value)]
        return (*other_kinds, *returned), not self.function.keeps_lists

    def _size_up(self) -> None:
        calls = self.calls
        self._sizings.append(_SIZINGS[calls](self.function, self.opening, self._call))
        self.calls = calls

    def _number(self, kind: int, key: Hashable, position: Position | None = None) -> int:
        number = self._numbers[kind].setdefault(key, len(self._kinds))
        if number == len(self._kinds):
            self._kinds.append(kind)
            self._positions.append(position)
            self._moves.append([])
        return number

    def _node_of(self, offer: Offer, returned: Hashable) -> int:
        options = [self._number(ENDING, ending) for ending in offer.endings]
        asked = None
        for position in offer.ways_on:
            options.append(self._number(POSITION, exact(position), position))
            if position is offer.asked:
                asked = options[-1]
        if len(options) == 1:
            return options[0]
        as_listed = offer.picks and (exact(offer.before), returned)
        choice = len(self._numbers[CHOICE])
        node = self._number(CHOICE, (*options, asked, as_listed), None if asked is None else self._positions[asked])
        if not self._moves[node]:
            self._moves[node] = options
            if offer.picks:
                self._lists[choice] = offer
        return node

    def _ask_again(self, chances: dict[int, dict[int, float]], paths: int, paths_asked_twice: int) -> None:
        """Asking again backwards exposes chance, and memory of earlier calls that could not be seen.

        A very small turn is asked more often, or a coin could match itself by luck.
        """
        self._check_state()
        self._is_first_asking = False
        step = _SPOT_CHECK if self.state.is_sure and paths > paths_asked_twice else 1
        for node in list(chances)[::-step] * (1 + min(256, paths_asked_twice) // paths):
            position = self._positions[node]
            if self._follow_paths(position) != (self._moves[node], chances[node]):
                raise self._two_ways(f" (at {position!r:.200})")
        done = list(_SIZINGS.values())[: len(self._sizings)]
        if not self.state.is_sure and self._sizings != [each(self.function, self.opening, self._call) for each in done]:
            raise self._two_ways("")
        self._check_state()

    def _check_state(self) -> None:
        if changed := self.state.changed(self._is_first_asking):
            raise remembers(self.function.function, changed)

    def _two_ways(self, place: str) -> InputError:
        if self.state.grown:
            return remembers(self.function.function, self.state.grown)
        return self.function.refusal(
            f"answered one path two ways{place}. It must depend on the turn and the dice alone: "
            "draw from dice, not from random, and keep what it must remember in a field of the turn."
        )

    def _as_arrays(self, chances: dict[int, dict[int, float]]) -> Explored:
        moves = [chances.get(node, options) for node, options in enumerate(self._moves)]
        asked = [self._positions[node] for node in self._numbers[CHOICE].values()]
        return Explored(
            kinds=np.array(self._kinds, np.int8),
            first=offsets(list(map(len, moves))),
            targets=np.array([target for each in moves for target in each], np.int32),
            chances=np.array([chance for each in chances.values() for chance in each.values()]),
            winnings=np.array([NOT_ASKED if each is None else each.winnings for each in asked], np.int32),
            endings=np.array(list(self._numbers[ENDING]), np.int32).reshape(-1, len(Ending._fields)),
            position_at=self._positions.__getitem__,
            lists={choice: (offer.before, offer.picks) for choice, offer in self._lists.items()},
        )
