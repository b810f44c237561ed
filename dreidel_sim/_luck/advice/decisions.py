"""The positions of a turn at which a player may bank, and finding the one that is asked about."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..._output.errors import InputError
from ..._output.interface import flag
from ..._output.words import rule_text
from ..base import LuckRules, TableGameRules
from ..chain import spans
from ..turn.function import MAX_AMOUNT
from ..turn.graph import BANKED, BUST, NOT_ONE, Graph, kept_with_graph
from ..turn.positions import Position, exact
from .fields import is_typed_as, read_field, shown
from .reach import reachable_openings

_AMOUNTS = 2 * MAX_AMOUNT + 1  # that there can be


@kept_with_graph
def bank_or_go_on(graph: Graph) -> dict[int, Position]:
    """Each position at which the player may either bank its winnings or go on, by its node."""
    counts = graph.option_counts
    choices = np.repeat(np.arange(len(counts), dtype=np.int64), counts)  # like the next two, [option]
    nodes = graph.chain.targets[spans(graph.chain.first[graph.choice_nodes], counts)]
    endings = graph.arrays.ending_of[nodes]
    goes_on = endings == NOT_ONE
    banks = ~goes_on & (graph.endings[endings, BUST] == 0)

    positions: dict[int, Any] = {node: graph.position_at(node) for node in np.unique(nodes[goes_on]).tolist()}
    winnings = np.zeros(graph.size, np.int64)
    winnings[list(positions)] = [position.winnings for position in positions.values()]

    # A way on is a decision if the same choice also offers to bank its winnings. Each such pair is one number.
    offered = choices[banks] * _AMOUNTS + graph.endings[endings[banks], BANKED]
    held = choices * _AMOUNTS + winnings[nodes]
    found = np.unique(nodes[goes_on & np.isin(held, offered)])
    return {node: positions[node] for node in found.tolist()}


class Place(NamedTuple):
    """A position, in the turn that began at one opening."""

    graph: Graph
    position: Position
    node: int | None  # None if the player may not go on
    may_bank: bool


class Decisions:
    """Where a game's decisions lie. Its graphs tell, but a game that knows more can say so in a subclass."""

    fields: tuple[str, ...] | None = None  # those that matter besides the winnings and the pot; None finds them

    def __init__(self, game: LuckRules) -> None:
        self.game = game
        self.start: Mapping[str, Any] = {}  # the fields but the pot that the turn is known to have begun with

    def graph(self, pot: int, fields: Mapping[str, Any] | None = None) -> Graph:
        """The turn that begins with this pot, and with these fields where `start` does not say."""
        rules = self.game.turn_rules
        return rules.graph(rules.opening(pot)._replace(**{**(fields or {}), **self.start}))

    @cached_property
    def _reachable(self) -> list[Position]:
        game = self.game
        if not isinstance(game, TableGameRules) or game.referee.foresees_all:
            return []
        return reachable_openings(game.referee)

    def pots(self) -> list[int]:
        """Those that a turn can begin with, smallest first. A game without a pot has the pot 0."""
        game = self.game
        if not isinstance(game, TableGameRules) or not game.has_pot:
            return [game.full_pot]
        return sorted({each.pot for each in (*game.referee.graphs, *self._reachable)})

    def pots_up_to(self, largest: int) -> list[int]:
        return list(range(1, largest + 1))

    def locate(self, fields: dict[str, Any], pots: Sequence[int] | None) -> list[Place]:
        """The position with these fields, and any others at their defaults, in each turn that can reach it."""
        rules = self.game.turn_rules
        wanted = rules.opening()._asdict() | dict(self.start) | fields
        unsaid = {*rules.kept_names, *rules.sees} - fields.keys()
        but_for_those = {name: value for name, value in wanted.items() if name not in unsaid}
        for began_with in self._beginnings(wanted):
            for sought in (wanted, but_for_those) if unsaid else (wanted,):  # the turn may have had to change them
                graphs = (self.graph(pot, began_with) for pot in pots or self.pots())
                if places := [place for graph in graphs for place in _places_in(graph, sought)]:
                    return places
        self._check_start_is_known(fields)
        raise cannot_arise(self.game, wanted)

    def _check_start_is_known(self, fields: Mapping[str, Any]) -> None:
        """Where a turn changes its own `score` or the like, the present value does not tell how it began."""
        graph = self.graph(self.pots()[-1])
        for name in sorted(self.game.turn_rules.sees & (fields.keys() - self.start.keys())):
            if any(getattr(position, name) != getattr(graph.opening, name) for position in graph.node_of):
                raise InputError(f"This turn changes its {name}. Say what it began as, with {flag(f'start_{name}')}.")

    def _beginnings(self, wanted: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        """How the lasting fields may have stood as the turn began: as now, as a game begins, or as play leaves them."""
        rules = self.game.turn_rules
        first = rules.opening()._asdict()
        seen = {name: read_field(name, wanted[name], first[name]) for name in rules.sees}
        yield seen | {name: read_field(name, wanted[name], first[name]) for name in rules.kept_names}
        if set(rules.kept_names) - self.start.keys():
            yield seen
            for opening in self._reachable:
                yield seen | {name: getattr(opening, name) for name in rules.kept_names}

    def forced_banks(self, pot: int) -> list[Position]:
        """Where the turn function banks unasked. A graph keeps only the amount of such an ending."""
        return []


def _places_in(graph: Graph, wanted: Mapping[str, Any]) -> list[Place]:
    """Where values of several types are typed alike, as 1 and 1.0 are, the one that is given from Python counts."""
    places = [
        Place(graph, position, node, node in bank_or_go_on(graph))
        for position, node in graph.node_of.items()
        if position.winnings == wanted["winnings"]
        and all(is_typed_as(getattr(position, name), typed) for name, typed in wanted.items())
    ]
    return [each for each in places if exact(tuple(each.position)) == exact(tuple(wanted.values()))] or places[:1]


@runtime_checkable
class _KnowsItsDecisions(Protocol):
    def decisions(self) -> Decisions: ...


def decisions_of(game: LuckRules, start: Mapping[str, Any] | None = None) -> Decisions:
    found = game.decisions() if isinstance(game, _KnowsItsDecisions) else Decisions(game)
    found.start = start or {}
    return found


def cannot_arise(game: LuckRules, fields: dict[str, Any]) -> InputError:
    limit = game.turn_rules.function.limit
    if limit is not None and fields["winnings"] >= limit:
        return InputError(f"Winnings of {limit:,} or more are banked without asking, so there is nothing to advise.")
    position = rule_text({name: shown(value) for name, value in fields.items()})
    return InputError(
        f"No turn of {game.name} goes on from {position}: it cannot arise under these rules, or it ends the turn. "
        "Check each field, or leave them all out for the stop card."
    )
