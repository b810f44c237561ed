"""The `dice` that a turn function is handed in play: random ones, and typed ones."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, KeysView, Mapping, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..._output.errors import InputError
from .positions import exact

MAX_OUTCOMES = 1_000_000  # of one draw, and of all the draws in one call
MAX_DRAWS_IN_A_CALL = 200


class OutOfDraws(BaseException):
    """The typed draws have run out. It is not an Exception, so that a user's `except Exception` lets it through."""


class Refused(BaseException):
    """The dice stop a call, past any `except Exception`. Its argument is the error to show."""


def read_count(what: str, value: Any, least: int) -> int:
    if type(value) is int and least <= value <= MAX_OUTCOMES:  # the usual case, and far quicker to tell
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= MAX_OUTCOMES:
        raise ValueError(f"{what} must be a whole number from {least} to {MAX_OUTCOMES:,}, not {value!r}")
    return int(value)


@lru_cache(maxsize=8192)
def chances_from(weights: tuple[Any, ...]) -> tuple[float, ...]:
    are_numbers = all(issubclass(kind, Real) for kind in set(map(type, weights)))
    if not (are_numbers and all(0 <= weight < math.inf for weight in weights) and any(weights)):
        raise ValueError(f"weights must be finite numbers, none below 0 and one above, not {weights!r}")
    largest = float(max(weights))
    scaled = [float(weight) / largest for weight in weights]  # so that the sum cannot overflow
    total = sum(scaled)
    return tuple(weight / total for weight in scaled)


@lru_cache(maxsize=256)
def _even_chances(count: int) -> tuple[float, ...]:
    return (1 / count,) * count


def _in_order(what: str, values: Any) -> tuple[Any, ...]:
    if type(values) not in (list, tuple):
        # A set's order changes from run to run, and a dict would silently give its keys.
        unordered = isinstance(values, Set | Mapping) and not isinstance(values, KeysView)
        if unordered or not isinstance(values, Iterable):
            raise ValueError(f"the {what} must be a list or a tuple, not {values!r:.60}")
    return tuple(values)


def read_die(faces: Any, weights: Any) -> tuple[Sequence[Any], tuple[float, ...]]:
    """A die's faces, and the chance of each."""
    if type(faces) not in (list, tuple) and isinstance(faces, int | Real):
        faces = range(1, read_count("the number of sides", faces, 1) + 1)
    elif type(faces) is not range:
        faces = _in_order("faces", faces)
    count = read_count("the number of faces", len(faces), 1)
    chances = _even_chances(count) if weights is None else chances_from(_in_order("weights", weights))
    if len(chances) != count:
        raise ValueError(f"there are {count} faces but {len(chances)} weights")
    return faces, chances


def face_keys(faces: Sequence[Any]) -> Sequence[Hashable]:
    """A key for each face, which faces that are alike share if they can be hashed."""
    try:
        keys = tuple(map(exact, faces))
        hash(keys)
    except TypeError:
        return range(len(faces))
    return keys


def pool_order(faces: Sequence[Any]) -> list[int]:
    """The places of the faces as a pool lists them: sorted if they can be compared, and with like faces together."""
    keys, first_place = face_keys(faces), dict[Hashable, int]()
    for place, key in enumerate(keys):
        first_place.setdefault(key, place)
    places = sorted(range(len(faces)), key=lambda place: first_place[keys[place]])
    with suppress(TypeError):
        return sorted(places, key=faces.__getitem__)
    return places


def in_pool_order(fell: Iterable[Any], faces: Sequence[Any]) -> tuple[Any, ...]:
    """Some dice, each of which shows one of these faces, as a pool."""
    if isinstance(faces, range):
        return tuple(sorted(fell))
    ranks = {id(faces[place]): rank for rank, place in enumerate(pool_order(faces))}
    return tuple(sorted(fell, key=lambda face: ranks[id(face)]))


class Dice(ABC):
    """What a turn function draws from. A bad argument raises ValueError, which is reported with the user's line."""

    def __init__(self) -> None:
        self.given: list[Any] = []  # what each roll or pool of the current call gave

    def begin_call(self) -> None:
        self.given = []

    @abstractmethod
    def roll(self, faces: Any, weights: Any = None) -> Any:
        """`roll(6)` gives 1 to 6. `roll(faces, weights)` gives one of a sequence; a weight may be 0."""

    @abstractmethod
    def pool(self, count: int, sides: Any, weights: Any = None) -> tuple[Any, ...]:
        """That many dice, as a sorted tuple. `sides` and `weights` are as for `roll`."""

    def _check_draws(self) -> None:
        if len(self.given) >= MAX_DRAWS_IN_A_CALL:
            raise ValueError(
                f"one call drew {MAX_DRAWS_IN_A_CALL} times. One call is one roll: "
                "to roll on, return ds.Again(turn) in place of a loop"
            )


class ThrownDice(Dice):
    """Dice that fall one at a time, as they do in play."""

    def __init__(self) -> None:
        super().__init__()
        self.drawn: list[Any] = []  # each die of the current call, in the order in which they fell

    def begin_call(self) -> None:
        self.given, self.drawn = [], []

    def roll(self, faces: Any, weights: Any = None) -> Any:
        self._check_draws()
        face = self._draw(*read_die(faces, weights))
        self.given.append(face)
        return face

    def pool(self, count: int, sides: Any, weights: Any = None) -> tuple[Any, ...]:
        self._check_draws()
        pool = self._pool(read_count("the number of dice", count, 0), *read_die(sides, weights))
        self.given.append(pool)
        return pool

    def _pool(self, count: int, faces: Sequence[Any], chances: Sequence[float]) -> tuple[Any, ...]:
        return in_pool_order([self._draw(faces, chances) for _ in range(count)], faces)

    def _draw(self, faces: Sequence[Any], chances: Sequence[float]) -> Any:
        face = faces[self._pick(faces, chances)]
        self.drawn.append(face)
        return face

    @abstractmethod
    def _pick(self, faces: Sequence[Any], chances: Sequence[float]) -> int: ...


class RandomDice(ThrownDice):
    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__()
        self._rng = rng

    def _pick(self, faces: Sequence[Any], chances: Sequence[float]) -> int:
        return pick_at_random(chances, self._rng)


def pick_at_random(chances: Sequence[float], rng: np.random.Generator) -> int:
    running = list(accumulate(chances))
    return bisect_right(running, rng.random() * running[-1])


class TypedDice(ThrownDice):
    """Draws as a person wrote them down, one word for each die."""

    def __init__(self, words: Iterator[str]) -> None:
        super().__init__()
        self._words = words

    def _pick(self, faces: Sequence[Any], chances: Sequence[float]) -> int:
        word = next(self._words, None)
        if word is None:
            raise OutOfDraws
        names = ["".join(str(face).split()) for face in faces]
        for spelling in (str, str.casefold):
            places = [place for place, name in enumerate(names) if spelling(name) == spelling(word)]
            for place in places:
                if chances[place]:
                    return place
            if places:
                raise Refused(InputError(f"{faces[places[0]]} has no chance of coming up."))
        shown = list(dict.fromkeys(names))
        if len(shown) > 12:
            shown = [*shown[:3], "...", shown[-1]]
        raise Refused(InputError(f"'{word}' cannot be drawn here. Write one of: {', '.join(shown)}."))


class SameDice(Dice):
    """They give again what other dice gave in their last call."""

    def __init__(self, earlier: Dice) -> None:
        super().__init__()
        self._left = iter(earlier.given)

    def roll(self, faces: Any, weights: Any = None) -> Any:
        return next(self._left)

    def pool(self, count: int, sides: Any, weights: Any = None) -> tuple[Any, ...]:
        return tuple(next(self._left))
