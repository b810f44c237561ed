"""What a turn function may return, and calling one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from inspect import unwrap
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..._core.user_code import USER_ERRORS, failure, source_line
from ..._output.errors import InputError
from ..._output.words import listing
from .dice import Dice, Refused
from .positions import SEEN_FIELDS, Keeps, exact
from .positions import Position as Position

MAX_AMOUNT = 10_000_000


@dataclass(frozen=True, slots=True)
class Again:
    """The player must go on from this turn, with no choice.

    turn: the position that the function is next called with.

        return ds.Again(turn._replace(spun=turn.spun + 1))
    """

    turn: Position


@dataclass(frozen=True, slots=True, init=False)
class Bank:
    """The turn ends, and banks this amount.

    amount: a whole number. One below 0 comes off the score.
    kept: new values for fields that are named in `player_keeps` or `table_keeps`.

        return ds.Bank(turn.winnings, aside=0)
    """

    amount: int
    kept: tuple[tuple[str, Any], ...] = field(init=False)

    def __init__(self, /, amount: int, **kept: Any) -> None:
        object.__setattr__(self, "amount", amount)
        object.__setattr__(self, "kept", tuple(kept.items()))

    def __repr__(self) -> str:
        return _as_written("Bank", ("amount", self.amount), *self.kept)


@dataclass(frozen=True, slots=True, init=False)
class Bust:
    """The turn ends in a bust, and banks what it keeps.

    keep: a whole number. One below 0 comes off the score.
    kept: new values for fields that are named in `player_keeps` or `table_keeps`.

        return ds.Bust(keep=turn.winnings // 2, aside=0)
    """

    keep: int
    kept: tuple[tuple[str, Any], ...] = field(init=False)

    def __init__(self, /, keep: int = 0, **kept: Any) -> None:
        object.__setattr__(self, "keep", keep)
        object.__setattr__(self, "kept", tuple(kept.items()))

    def __repr__(self) -> str:
        return _as_written("Bust", ("keep", self.keep), *self.kept)


def _as_written(name: str, *keywords: tuple[str, Any]) -> str:
    return f"{name}({', '.join(f'{keyword}={value!r}' for keyword, value in keywords)})"


class Ending(NamedTuple):
    """One way for a turn to end."""

    banked: int
    bust: bool = False
    lost: int = 0  # counted only for `after_turn`, so that other games have fewer endings to tell apart
    player_kept: int = 0  # what it leaves, as a number in the turn's `player_keeps`
    table_kept: int = 0  # likewise in its `table_keeps`


class Offer(NamedTuple):
    """What one call leaves the player to choose among. Its options are the endings, and then the ways on."""

    endings: tuple[Ending, ...]  # the largest first
    ways_on: tuple[Position, ...]
    asked: Position | None = None  # what a strategy is asked about: the `Turn` with the most winnings

    @property
    def is_choice(self) -> bool:
        return len(self.endings) + len(self.ways_on) > 1


class Words(NamedTuple):
    """What a game calls its score and its draws."""

    score: str = "points"
    draws: str = "rolls"

    @property
    def draw(self) -> str:
        """In the singular. It also serves as the verb."""
        if self.draws.endswith(("sses", "shes", "ches", "xes")):
            return self.draws.removesuffix("es")
        if self.draws.endswith("tries"):
            return self.draws.removesuffix("ies") + "y"
        return self.draws.removesuffix("s")


class _WrongReturn(Exception):
    pass


@dataclass(frozen=True, eq=False)
class TurnFunction:
    """A turn function, with its options set."""

    function: Callable[..., Any]
    position_type: Any
    options: Mapping[str, Any]
    limit: int | None
    counts_lost: bool
    player_fields: tuple[str, ...] = ()  # those named in `player_keeps`
    table_fields: tuple[str, ...] = ()  # and in `table_keeps`
    takes_start: bool = False

    @cached_property
    def keeps(self) -> tuple[Keeps, Keeps]:
        """The player's, and the table's."""
        return Keeps(self.position_type, self.player_fields), Keeps(self.position_type, self.table_fields)

    @property
    def fields(self) -> tuple[str, ...]:
        fields: tuple[str, ...] = self.position_type._fields
        return fields

    def opening(
        self,
        pot: int = 0,
        score: int = 0,
        lead: int = 0,
        round: int = 1,
        lap: int = 1,
        player_kept: int = 0,
        table_kept: int = 0,
    ) -> Position:
        """Where a turn begins. What the position has no field for is left out."""
        seen = zip(("pot", *SEEN_FIELDS), (pot, score, lead, round, lap), strict=True)
        kept = self.keeps[0].fields(player_kept) | self.keeps[1].fields(table_kept)
        return self.position_type(**{name: int(value) for name, value in seen if name in self.fields}, **kept)

    def banking(self, position: Position) -> Ending:
        """How a turn ends if this position is banked."""
        player, table = self.keeps
        return Ending(position.winnings, False, 0, player.left_by(position), table.left_by(position))

    def call(self, position: Position, dice: Dice, opening: Position) -> Offer:
        """One spin or roll from this position, in the turn that began at `opening`."""
        dice.begin_call()
        start = (opening,) if self.takes_start else ()
        try:
            returned = self.function(position, dice, *start, **self.options)
        except Refused as refused:
            raise refused.args[0] from None
        except USER_ERRORS as error:
            raise failure(self.function.__name__, error, where(position, dice)) from None
        try:
            return self._offer(position, returned)
        except _WrongReturn as advice:
            raise self.refusal(f"returned {returned!r:.200} {where(position, dice)}. {advice}") from None

    def refusal(self, fault: str) -> InputError:
        return refusal(self.function, fault)

    def _offer(self, before: Position, returned: Any) -> Offer:
        endings: list[Ending] = []
        ways_on: list[Position] = []
        asked = None
        for pick in returned if isinstance(returned, list) else (returned,):
            if isinstance(pick, self.position_type):
                position = self._checked(pick)
                endings.append(self.banking(position))
                ways_on.append(position)
                if asked is None or position.winnings > asked.winnings:
                    asked = position
            elif isinstance(pick, Again):
                ways_on.append(self._checked(pick.turn))
            elif isinstance(pick, Bank):
                endings.append(Ending(_amount("What is banked", pick.amount), False, 0, *self._left(before, pick)))
            elif isinstance(pick, Bust):
                keep = _amount("What a bust keeps", pick.keep)
                lost = max(0, before.winnings - max(0, keep)) if self.counts_lost else 0
                endings.append(Ending(keep, True, lost, *self._left(before, pick)))
            elif type(pick).__name__ == self.position_type.__name__:
                raise _WrongReturn(
                    f"{type(pick).__name__} has been defined anew since the game was. Run the game's definition again."
                )
            elif pick is Bust:
                raise _WrongReturn("Write ds.Bust(), with the brackets.")
            else:
                raise _WrongReturn(
                    f"Every path must return a {self.position_type.__name__}, ds.Again(turn), ds.Bank(amount), "
                    "ds.Bust() or a list of those."
                )
        if not endings and not ways_on:
            raise _WrongReturn("A list must not be empty. If there is nothing to pick, return ds.Bust().")
        if len(endings) > 1:
            endings = sorted(dict.fromkeys(endings), key=lambda ending: (-ending.banked, ending.bust))
        if asked is not None and self.limit is not None and asked.winnings >= self.limit:
            return Offer((endings[0],), (), asked)
        if len(ways_on) > 1:
            ways_on = list({exact(position): position for position in ways_on}.values())
        return Offer(tuple(endings), tuple(ways_on), asked)

    def _left(self, before: Position, ending: Bank | Bust) -> tuple[int, int]:
        """The numbers of the kept fields that this ending leaves."""
        names = (*self.player_fields, *self.table_fields)
        for name, _ in ending.kept:
            if name not in names:
                known = f"The kept fields are {listing(names)}." if names else "This game keeps none."
                raise _WrongReturn(f"{name} is not a field that is named in player_keeps or table_keeps. {known}")
        position = self._checked(before._replace(**dict(ending.kept))) if ending.kept else before
        return self.keeps[0].left_by(position), self.keeps[1].left_by(position)

    def _checked(self, position: Any) -> Position:
        if not isinstance(position, self.position_type):
            raise _WrongReturn(f"ds.Again takes a {self.position_type.__name__}.")
        if type(position.winnings) is not int or abs(position.winnings) > MAX_AMOUNT:
            position = position._replace(winnings=_amount("The winnings", position.winnings))
        try:
            hash(position)
        except TypeError:
            raise _WrongReturn("Every field must be hashable: use a tuple in place of a list.") from None
        return position


def _amount(what: str, amount: Any) -> int:
    if type(amount) is int and abs(amount) <= MAX_AMOUNT:
        return amount
    number: Any = amount
    if isinstance(amount, Real) and number > MAX_AMOUNT:
        raise _WrongReturn(f"{what} must be at most {MAX_AMOUNT:,}. Give the game a limit, as in limit=1000.")
    if isinstance(amount, Real) and number < -MAX_AMOUNT:
        raise _WrongReturn(f"{what} must be at least {-MAX_AMOUNT:,}. End the turn once they have fallen far enough.")
    if not isinstance(amount, Real | np.bool_) or number % 1 != 0:
        raise _WrongReturn(f"{what} must be a whole number. To halve and round down, write // 2.")
    return int(number)


def name_of(function: Callable[..., Any]) -> str:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__name__", type(function).__name__)


def refusal(function: Callable[..., Any], fault: str) -> InputError:
    """A fault of a designer's function, with the place where it is defined."""
    code = getattr(unwrap(function), "__code__", None)
    place = f"\n  in {source_line(code.co_filename, code.co_firstlineno)}" if code else ""
    return InputError(f"{name_of(function)} {fault}{place}")


def where(position: Position, dice: Dice) -> str:
    drawn = f", after drawing {listing(map(repr, dice.drawn[:12]))}" if dice.drawn else ""
    return f"at {position!r}{drawn}"
