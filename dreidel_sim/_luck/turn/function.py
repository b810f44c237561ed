"""What a turn function may return, and calling one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..._core.user_code import USER_ERRORS, failure
from ..._output.errors import InputError
from ..._output.words import listing
from .dice import Dice, Refused, SameDice
from .faults import refusal
from .positions import SEEN_FIELDS, Keeps, exact
from .positions import Position as Position

MAX_AMOUNT = 10_000_000
_DICE_METHODS = "roll(faces, weights) and pool(count, sides, weights)"


@dataclass(frozen=True, slots=True)
class Again:
    """The player must go on from this turn, with no choice.

    Args:
        turn: the position that the function is next called with.

    Example:
        >>> def spin(turn, dice):  # a set is three spins, with no choice until its end
        ...     after = turn._replace(spun=(turn.spun + 1) % 3)
        ...     return ds.Again(after) if after.spun else after
    """

    turn: Position


@dataclass(frozen=True, slots=True, init=False)
class Bank:
    """The turn ends, and banks this amount.

    Args:
        amount: a whole number. One below 0 comes off the score.
        **kept: new values for fields that are named in `player_keeps` or `table_keeps`.

    Example:
        >>> ds.Bank(10, token=False)
        Bank(amount=10, token=False)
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

    Args:
        keep: a whole number. One below 0 comes off the score.
        **kept: new values for fields that are named in `player_keeps` or `table_keeps`.

    Example:
        >>> ds.Bust(keep=-500)
        Bust(keep=-500)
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


_banking = lru_cache(maxsize=4096)(Ending)  # quicker than making one


class Pick(NamedTuple):
    """One item of what a call returned, and the options of the offer that it gives."""

    item: Any
    ending: int | None
    way_on: int | None


class Offer(NamedTuple):
    """What one call leaves the player to choose among. Its options are the endings, and then the ways on."""

    endings: tuple[Ending, ...]  # the largest first
    ways_on: tuple[Position, ...]
    asked: Position | None = None  # what a strategy is asked about: the `Turn` with the most winnings
    # Only for players who pick, and only of a list: the position that the function was called with, and the list.
    before: Position | None = None
    picks: tuple[Pick, ...] = ()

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


_Item = tuple[Any, Ending | None, Position | None]  # as it was returned, how it lets the turn end, and go on


def _picks(items: list[_Item], offer: Offer) -> list[Pick]:
    endings: dict[Ending | None, int] = {ending: option for option, ending in enumerate(offer.endings)}
    ways_on = {exact(position): option for option, position in enumerate(offer.ways_on, len(endings))}
    return [Pick(item, endings.get(ending), way_on and ways_on.get(exact(way_on))) for item, ending, way_on in items]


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
    keeps_lists: bool = False  # whether offers differ if their lists do, as a player with a `pick` needs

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
        if not (self.player_fields or self.table_fields):
            return _banking(position.winnings)
        player, table = self.keeps
        return Ending(position.winnings, False, 0, player.left_by(position), table.left_by(position))

    def call(self, position: Position, dice: Dice, opening: Position) -> Offer:
        """One spin or roll from this position, in the turn that began at `opening`."""
        return self.read(self.run(position, dice, opening), position, dice, opening)

    def listed(self, position: Position, dice: Dice, opening: Position) -> tuple[Offer, list[Pick]]:
        """As `call`, with what was returned, item by item."""
        returned = self.run(position, dice, opening)
        offer = self.read(returned, position, dice, opening)
        return offer, _picks(self._items(position, returned), offer)

    def run(self, position: Position, dice: Dice, opening: Position) -> Any:
        """What the function returns, unchecked."""
        dice.begin_call()
        try:
            if self.takes_start:
                return self.function(position, dice, opening, **self.options)
            if self.options:
                return self.function(position, dice, **self.options)
            return self.function(position, dice)  # Python makes such a call far quicker
        except Refused as refused:
            raise refused.args[0] from None
        except USER_ERRORS as error:
            if isinstance(error, AttributeError) and error.obj is dice:
                error.args, error.obj = (f"the dice have no '{error.name}', only {_DICE_METHODS}",), None
            raise failure(self.function.__name__, error, where(position, dice)) from None

    def read(self, returned: Any, position: Position, dice: Dice, opening: Position) -> Offer:
        """The offer that `run` has just returned."""
        try:
            return self._offer(position, returned)
        except _WrongReturn as advice:
            fault = f"returned {returned!r:.200} {where(position, dice)}. {advice}"
            raise refusal(self.function, fault, lambda: self.run(position, SameDice(dice), opening)) from None

    def refusal(self, fault: str) -> InputError:
        return refusal(self.function, fault)

    def _offer(self, before: Position, returned: Any) -> Offer:
        endings: list[Ending] = []
        ways_on: list[Position] = []
        asked = None
        items = self._items(before, returned)
        for _, ending, way_on in items:
            if ending is not None:
                endings.append(ending)
            if way_on is not None:
                ways_on.append(way_on)
                if ending is not None and (asked is None or way_on.winnings > asked.winnings):
                    asked = way_on
        if not endings and not ways_on:
            raise _WrongReturn("A list must not be empty. If there is nothing to pick, return ds.Bust().")
        if len(endings) > 1:
            endings = sorted(dict.fromkeys(endings), key=lambda ending: (-ending.banked, ending.bust))
        if asked is not None and self.limit is not None and asked.winnings >= self.limit:
            return Offer((endings[0],), (), asked)
        if len(ways_on) > 1 and len(set(ways_on)) < len(ways_on):
            different = {exact(position): position for position in ways_on}
            ways_on, asked = list(different.values()), None if asked is None else different[exact(asked)]
        offer = Offer(tuple(endings), tuple(ways_on), asked)
        if self.keeps_lists and len(items) > 1 and offer.is_choice:
            return Offer(*offer[:3], before, tuple(_picks(items, offer)))
        return offer

    def _items(self, before: Position, returned: Any) -> list[_Item]:
        return [self._item(before, item) for item in (returned if isinstance(returned, list) else (returned,))]

    def _item(self, before: Position, item: Any) -> _Item:
        if isinstance(item, self.position_type):
            position = self._checked(item)
            return item, self.banking(position), position
        if isinstance(item, Again):
            return item, None, self._checked(item.turn)
        if isinstance(item, Bank):
            return item, Ending(_amount("What is banked", item.amount), False, 0, *self._left(before, item)), None
        if isinstance(item, Bust):
            keep = _amount("What a bust keeps", item.keep)
            lost = max(0, before.winnings - max(0, keep)) if self.counts_lost else 0
            return item, Ending(keep, True, lost, *self._left(before, item)), None
        if item is Bust:
            raise _WrongReturn("Write ds.Bust(), with the brackets.")
        raise self._not_a_turn(
            item,
            f"Every path must return a {self.position_type.__name__}, ds.Again(turn), ds.Bank(amount), "
            "ds.Bust() or a list of those.",
        )

    def _not_a_turn(self, item: Any, advice: str) -> _WrongReturn:
        name = self.position_type.__name__
        if type(item).__name__ == name:
            return _WrongReturn(f"{name} has been defined anew since the game was. Run the game's definition again.")
        return _WrongReturn(advice)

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
            raise self._not_a_turn(position, f"ds.Again takes a {self.position_type.__name__}.")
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


def where(position: Position, dice: Dice) -> str:
    drawn = f", after drawing {listing(map(repr, dice.given[:12]))}" if dice.given else ""
    return f"at {position!r}{drawn}"
