"""A designer's turn function as a game like any other: whole, and one turn alone."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any, Self, cast

from .._core.fingerprint import fingerprint
from .._core.function_game import FunctionGame
from .._core.game import Game, Match
from .._core.redefinition import as_defined
from .._core.strategies import Strategies, Strategy, assign
from .._core.user_code import Importer
from .base import LuckRules
from .game import TableGame, TurnGame
from .players.picking import picks_for_itself
from .table.options import TURN_OPTIONS, TableOptions
from .table.referee import Referee
from .turn.explorer import TurnRules
from .turn.faults import check_apart
from .turn.function import TurnFunction, Words
from .turn.size import TurnTooLarge
from .unexplored import UnexploredGame, UnexploredTurn

_KEPT_TURNS = 4
_explored_before: dict[tuple[Any, ...], TurnRules] = {}  # by the fingerprint of the code


class TurnCache(dict[tuple[Any, ...], Any]):
    """The turns and referees of one call of the toolkit, during which the designer's code cannot change."""

    def __reduce__(self) -> tuple[Any, ...]:
        return TurnCache, ()


@dataclass(frozen=True, repr=False)
class _Designed(FunctionGame, LuckRules):
    arguments = "turn, dice"

    words: Words
    position_type: Any
    own_options: tuple[str, ...]  # those that the function takes
    player_keeps: tuple[str, ...]
    table_keeps: tuple[str, ...]
    keeps_lists: bool  # whether it is bound to a player with a `pick`
    _explored: TurnCache = field(compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "draws", self.words.draws)

    def __repr__(self) -> str:
        rules = ", ".join(f"{name}={value!r}" for name, value in self.changed_rules().items())
        return f"{self.name}({rules})"

    def afresh(self) -> Self:
        if self.original and self.variant:
            return self.original.afresh().as_variant(self.variant)  # type: ignore[return-value]
        return replace(self, __wrapped__=as_defined(self.__wrapped__), _explored=TurnCache())

    def bind(self, strategies: Strategies = None, requested: Iterable[str] = ()) -> Match:
        chosen = assign(self.name, self.roles(), strategies)
        functions = (getattr(self, "table_rule", None), *(part for each in chosen for part in each.parts))
        if others := dict.fromkeys(filter(callable, functions)):
            check_apart(self.__wrapped__, *others)
        return Game.bind(self.for_players(chosen), chosen, requested)

    def for_players(self, strategies: Sequence[Strategy]) -> Self:
        if not any(map(picks_for_itself, strategies)):
            return self
        game = copy(self)  # unlike `replace`, this keeps it a variant
        object.__setattr__(game, "keeps_lists", True)
        return game

    @property
    def turn_fields(self) -> tuple[str, ...]:
        return tuple(self.position_type._fields)

    def _turn_rules(self, limit: int | None, counts_lost: bool) -> TurnRules:
        options = {name: self._value(name) for name in self.own_options}
        kept = self.player_keeps, self.table_keeps
        key = (*options.items(), limit, counts_lost, self.words, kept, self.keeps_lists)
        if key not in self._explored:
            code = fingerprint(self.__wrapped__, self.position_type)
            rules = _explored_before.pop((code, *key), None)
            if rules is None or not self._can_share(rules.function):
                settings = limit, counts_lost, *kept, takes_start(self.__wrapped__), self.keeps_lists
                function = TurnFunction(self.__wrapped__, self.position_type, options, *settings)
                rules = TurnRules(function, self.words, code)
            if code is not None:
                _keep(_explored_before, (code, *key), rules, _KEPT_TURNS)
            _keep(self._explored, key, rules, 16 * _KEPT_TURNS)
        rules = self._explored[key]
        assert isinstance(rules, TurnRules)
        return rules

    def _can_share(self, earlier: TurnFunction) -> bool:
        """Whether equal code from before can stand in for this game's.

        A loaded file keeps its own names. A notebook's old function would build positions of the newest class.
        """
        is_same = earlier.function is self.__wrapped__ and earlier.position_type is self.position_type
        return is_same or Importer.of(cast(FunctionType, earlier.function)) is not None


def _keep(kept: dict[Any, Any], key: Any, value: Any, most: int) -> None:
    kept[key] = value
    if len(kept) > most:
        kept.pop(next(iter(kept)), None)


@dataclass(frozen=True, repr=False)
class DesignedTurn(_Designed, TurnGame):
    @property
    def turn_rules(self) -> TurnRules:
        return self._turn_rules(self._value("limit"), counts_lost=False)

    @property
    def full_pot(self) -> int:
        return int(self._value("pot")) if self.has_pot else 0

    def _bind(self, strategies: Sequence[Strategy]) -> Match:
        try:
            return super()._bind(strategies)
        except TurnTooLarge as reason:
            return UnexploredTurn(self, strategies, self.turn_rules, self.full_pot, reason)


@dataclass(frozen=True, repr=False)
class DesignedGame(_Designed, TableGame):
    table_rule: Callable[..., Any] | None
    rule_options: tuple[str, ...]  # those that `after_turn` takes

    def __post_init__(self) -> None:
        super().__post_init__()
        self.table.check_table(self.has_pot, self.table_rule is not None)

    def afresh(self) -> Self:
        game = super().afresh()
        if self.variant or not isinstance(self.table_rule, FunctionType):
            return game
        return replace(game, table_rule=as_defined(self.table_rule))

    @property
    def table(self) -> TableOptions:
        own = (*self.own_options, *self.rule_options)
        return TableOptions(**{name: value for name, value in self._values if name not in own})

    @property
    def after_turn(self) -> Callable[..., Any] | None:
        return self.table_rule

    @property
    def turn_rules(self) -> TurnRules:
        return self._turn_rules(self.table.turn_limit, counts_lost=self.table_rule is not None)

    @property
    def referee(self) -> Referee:
        """A referee remembers what `after_turn` has answered, so it serves one call of the toolkit alone."""
        if self.table_rule is None:
            return super().referee
        key = Referee, self._values, self.keeps_lists
        if key not in self._explored:
            options = {name: self._value(name) for name in self.rule_options}
            referee = Referee(self.turn_rules, self.table, self.table_rule, options)
            for old in [each for each in self._explored if each[0] is Referee][: 1 - _KEPT_TURNS]:
                self._explored.pop(old, None)
            return cast(Referee, self._explored.setdefault(key, referee))
        return cast(Referee, self._explored[key])

    def _bind(self, strategies: Sequence[Strategy]) -> Match:
        try:
            return super()._bind(strategies)
        except TurnTooLarge as reason:
            return UnexploredGame(self, strategies, self.referee, reason)

    def turn(self, **changes: Any) -> DesignedTurn:
        kept: dict[str, int | None] = {"pot": self.full_pot} if self.has_pot else {}
        kept["limit"] = self.table.turn_limit
        options = {name: replace(TURN_OPTIONS[name], default=value) for name, value in kept.items()}
        options |= {name: self._options[name] for name in self.own_options}
        values = kept | {name: self._value(name) for name in self.own_options}
        shared: dict[str, Any] = {each.name: getattr(self, each.name) for each in dataclasses.fields(_Designed)}
        own: dict[str, Any] = {"name": f"{(self.original or self).name}.turn", "title": f"{self.title}, one turn"}
        own |= {"_options": options, "_values": tuple(values.items())}
        return DesignedTurn(**shared | own).with_rules(**changes)


def takes_start(function: FunctionType) -> bool:
    """A third argument called `start` is an option only if it has a default."""
    third = list(inspect.signature(function).parameters.values())[2:3]
    return any(each.name == "start" and each.default is each.empty for each in third)
