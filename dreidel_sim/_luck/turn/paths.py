"""Dice for exploring. A *path* is one way for all the draws of a call to fall.

Faces that are alike make one path, and so do the orders in which the dice of a pool can fall.
"""

import math
import random
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from .dice import MAX_OUTCOMES, Dice, face_keys, pool_order, read_count, read_die
from .positions import exact

_KEPT_DRAWS = 20_000
_USUAL = {int, range, str, tuple, list, type(None)}


class Draw(NamedTuple):
    """One roll or pool, and the ways in which it can fall."""

    dice: int | None  # in a pool
    faces: Sequence[Any]  # as the function gave them
    chances: Sequence[float]  # [face]
    outcomes: Sequence[Any]  # for a roll, places among the faces; for a pool, the pools
    odds: Sequence[float]  # [outcome], each above 0


def _distinct(faces: Sequence[Any], chances: Sequence[float], places: Sequence[int]) -> dict[int, float]:
    """The first place of each face that can come up, and the chance of it or one like it."""
    keys = face_keys(faces)
    first_place: dict[Hashable, int] = {}
    found: dict[int, float] = {}
    for place in places:
        if chances[place]:
            first = first_place.setdefault(keys[place], place)
            found[first] = found.get(first, 0.0) + chances[place]
    return found


def _new_roll(faces: Sequence[Any], chances: Sequence[float]) -> Draw:
    found = _distinct(faces, chances, range(len(faces)))
    return Draw(None, faces, chances, list(found), list(found.values()))


def _new_pool(count: int, faces: Sequence[Any], chances: Sequence[float]) -> Draw:
    """Every pool, and its multinomial chance. That is worked out in logarithms, as its factors can overflow."""
    found = _distinct(faces, chances, pool_order(faces))
    if math.comb(count + len(found) - 1, count) > MAX_OUTCOMES:
        raise ValueError(f"{count} dice of {len(found)} sides can fall in more than {MAX_OUTCOMES:,} ways")
    pools, odds = [], []
    for places in combinations_with_replacement(found, count):
        logs = [times * math.log(found[place]) - math.lgamma(times + 1) for place, times in Counter(places).items()]
        if chance := math.exp(math.lgamma(count + 1) + sum(logs)):
            pools.append(tuple(faces[place] for place in places))
            odds.append(chance)
    total = math.fsum(odds)
    return Draw(count, faces, chances, pools, [chance / total for chance in odds])


def _key(count: int | None, faces: Any, weights: Any) -> Hashable:
    """What a draw is remembered by, or None if it cannot be."""
    if type(faces) not in _USUAL or type(weights) not in _USUAL:
        return None
    listed = exact(tuple(faces) if type(faces) is list else faces)
    key = count, listed, tuple(weights) if type(weights) is list else weights
    try:
        hash(key)
    except TypeError:
        return None
    return key


class EveryPath(Dice):
    """Plays one path for each call, and moves from path to path like an odometer.

    A draw is read only when a path first comes to it, since a function that gets the same dice does the same.
    """

    def __init__(self) -> None:
        super().__init__()
        self.chance = 1.0  # of the path
        self.draws: list[Draw] = []  # on the path. `given` has how each fell
        self._numbers: list[int] = []  # [draw]: which of its outcomes the path takes
        self._outcomes: list[Any] = []  # [draw]: that outcome
        self._chances: list[float] = []  # [draw]: of the path up to it
        self._known: dict[Hashable, Draw] = {}

    def roll(self, faces: Any, weights: Any = None) -> Any:
        depth = len(self.given)
        if depth == len(self.draws):
            self._add(None, faces, weights)
        place = self._outcomes[depth]
        # The function may go on to use its own list, so the face must be the very one in that.
        is_listed = (type(faces) is list or type(faces) is tuple) and place < len(faces)
        face = faces[place] if is_listed else self.draws[depth].faces[place]
        self.given.append(face)
        return face

    def pool(self, count: int, sides: Any, weights: Any = None) -> tuple[Any, ...]:
        depth = len(self.given)
        if depth == len(self.draws):
            self._add(read_count("the number of dice", count, 0), sides, weights)
        pool: tuple[Any, ...] = self._outcomes[depth]
        self.given.append(pool)
        return pool

    def _add(self, count: int | None, faces: Any, weights: Any) -> None:
        """Lengthen the path by a draw."""
        self._check_draws()
        key = _key(count, faces, weights)
        draw = self._known.get(key)
        if draw is None:
            die = read_die(faces, weights)
            draw = _new_roll(*die) if count is None else _new_pool(count, *die)
            if key is not None and len(self._known) < _KEPT_DRAWS:
                self._known[key] = draw
        number = self._first_outcome(draw)
        self.draws.append(draw)
        self._numbers.append(number)
        self._outcomes.append(draw.outcomes[number])
        self._chances.append(self.chance)
        self.chance *= draw.odds[number]

    def _first_outcome(self, draw: Draw) -> int:
        return 0

    def next_path(self) -> bool:
        """Move on after a call. False means that every path has been played, and the first is next again."""
        while self.draws:
            draw, number = self.draws[-1], self._numbers[-1] + 1
            if number < len(draw.odds):
                self._numbers[-1], self._outcomes[-1] = number, draw.outcomes[number]
                self.chance = self._chances[-1] * draw.odds[number]
                return True
            del self.draws[-1], self._numbers[-1], self._outcomes[-1], self._chances[-1]
        self.chance = 1.0
        return False


class AnyPath(EveryPath):
    """Takes one path at random, with every outcome of a draw as likely as any other."""

    def __init__(self) -> None:
        super().__init__()
        self.rng = random.Random(0)

    @property
    def paths(self) -> int:
        """On average, this is the number of paths that the call has (Knuth, 1975)."""
        return math.prod([len(draw.odds) for draw in self.draws])

    def begin_call(self) -> None:
        self.given, self.draws, self._numbers, self._outcomes, self._chances = [], [], [], [], []

    def _first_outcome(self, draw: Draw) -> int:
        return int(self.rng.random() * len(draw.odds))
