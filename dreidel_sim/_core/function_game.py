"""What the games that designers write as functions have in common."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from inspect import ismethod
from pathlib import Path
from typing import Any, ClassVar, Self

from .._output.errors import InputError
from . import user_code
from .game import Game
from .options import Option
from .redefinition import as_defined


@dataclass(frozen=True, repr=False)
class FunctionGame(Game):
    """Call it with rule keywords to get the same game under other rules."""

    arguments: ClassVar[str]  # those that the function takes before its options

    __wrapped__: Any  # the function
    name: str
    title: str = field(compare=False)
    about: str = field(compare=False)
    _options: Mapping[str, Option] = field(compare=False)
    _values: tuple[tuple[str, Any], ...]

    def __call__(self, /, *unnamed: object, **changes: Any) -> Self:
        if unnamed:
            name = self.__wrapped__.__name__
            raise InputError(
                f"{name} is a game now, and takes only rules, by name. Pass it to ds.simulate, or call its "
                f"function once with {name}.__wrapped__({self.arguments})."
            )
        return self.with_rules(**changes)

    def options(self) -> Mapping[str, Option]:
        return dict(self._options)

    def afresh(self) -> Self:
        function = as_defined(self.__wrapped__)
        return self if function is self.__wrapped__ else replace(self, __wrapped__=function)

    def named(self, reference: str) -> Self:
        return replace(self, name=reference)

    def _value(self, option: str) -> Any:
        return dict(self._values)[option]

    def _replace(self, changes: Mapping[str, Any]) -> Self:
        checked = {name: self._options[name].kind.check(name, value) for name, value in changes.items()}
        return replace(self, _values=tuple((dict(self._values) | checked).items()))


def load_game(reference: str, folder: Path) -> Game:
    """The game that `FILE.py:NAME` names. NAME may be a game's method that gives another, as in `pig.turn`."""
    found = user_code.load(reference, folder)
    if ismethod(found) and isinstance(found.__self__, Game):
        with suppress(TypeError):  # a method that needs arguments gives no game
            found = found()
    if not isinstance(found, Game):
        raise InputError(
            f"{reference} is not a game. Put 'import dreidel_sim as ds' at the top of the file, "
            "and '@ds.game' or '@ds.push_your_luck()' on the line above the function."
        )
    return found.named(reference)
