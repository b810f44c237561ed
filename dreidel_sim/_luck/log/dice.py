"""The draws of one row of a log, handed to a turn function as its dice."""

import re
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._output.errors import InputError
from ..turn.dice import Refused, TypedDice, in_pool_order

BREAK = " / "  # among a row's words, which hold no spaces: where one throw of several dice ends

Draws = tuple[str, ...]


class Fall(NamedTuple):
    """One die, and how it fell."""

    faces: tuple[str, ...]
    chances: tuple[float, ...]
    face: str


class CannotBeDrawn(InputError):
    """The written draws do not fit the dice that the rules call for."""


class WrittenDice(TypedDice):
    """Faces may be run together, as `345` or by their initials, since it is known only now which can be drawn."""

    def __init__(self, words: Draws) -> None:
        self._left = deque(words)
        self.falls: list[Fall] = []
        self._last_pool = 0  # its number of dice, while it is the latest draw
        super().__init__(iter(self._next_word, None))

    def words_left(self) -> Draws:
        """Once the call is over. Where a row marks its throws, a pool uses one up. That tells which dice were kept."""
        if self._last_pool and BREAK in self._left and self._left[0] != BREAK:
            raise _wrong_size(self._last_pool)
        self._skip_breaks()
        return tuple(self._left)

    def _skip_breaks(self) -> None:
        while self._left and self._left[0] == BREAK:
            self._left.popleft()

    def _next_word(self) -> str | None:
        return self._left.popleft() if self._left else None

    def _pick(self, faces: Sequence[Any], chances: Sequence[float]) -> int:
        self._skip_breaks()
        self._last_pool = 0
        if self._left:
            self._spell_out(faces)
        try:
            place = super()._pick(faces, chances)
        except Refused as no_such_face:
            raise Refused(CannotBeDrawn(str(no_such_face.args[0]))) from None
        self.falls.append(Fall(tuple(map(str, faces)), tuple(chances), str(faces[place])))
        return place

    def _spell_out(self, faces: Sequence[Any]) -> None:
        """If the next word is no face, but each of its parts or letters stands for one, put those in its place."""
        word = self._left[0].casefold()
        names = {"".join(str(face).split()).casefold() for face in faces}
        if word in names:
            return
        spelled: list[str] = []
        parts = re.split(r"(?<=\w)[-.](?=\w)", word)  # a spreadsheet may have made 3.5 of 3,5
        for part in parts if len(parts) > 1 else word:
            fits = [part] if part in names else [name for name in names if name.isalpha() and name[0] == part]
            if len(fits) != 1:
                return
            spelled += fits
        self._left.popleft()
        if len(spelled) > 1:
            self._left.appendleft(BREAK)
        self._left.extendleft(reversed(spelled))

    def _pool(self, count: int, faces: Sequence[Any], chances: Sequence[float]) -> tuple[Any, ...]:
        fell: list[Any] = []
        for _ in range(count):
            if fell and self._left and self._left[0] == BREAK:
                raise Refused(_wrong_size(count))
            fell.append(self._draw(faces, chances))
        self._last_pool = count
        return in_pool_order(fell, faces)


def _wrong_size(count: int) -> CannotBeDrawn:
    return CannotBeDrawn(f"the throw should be of {count} {'die' if count == 1 else 'dice'}.")
