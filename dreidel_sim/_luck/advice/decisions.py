"""The positions of a turn at which a player may bank, and how their fields are written."""

import re
from collections.abc import Sequence, Set
from enum import Enum
from numbers import Real
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..._core.options import Scalar
from ..._output.errors import InputError
from ..._output.words import as_text, rule_text
from ..base import LuckRules, TableGameRules
from ..turn.function import MAX_AMOUNT, Position
from ..turn.graph import BANKED, BUST, Graph, kept_with_graph


@kept_with_graph
def bank_or_go_on(graph: Graph) -> dict[Position, int]:
    """Each position at which the player may either bank its winnings or go on, and its node."""
    counts = graph.option_counts
    choices = np.repeat(np.arange(len(counts), dtype=np.int64), counts)  # like the next two, [option]
    moves = graph.chain.first[graph.choice_nodes][choices] + np.arange(len(choices)) - graph.options_at[choices]
    nodes = graph.chain.targets[moves]
    endings = graph.arrays.ending_of[nodes]
    goes_on = endings < 0
    banks = ~goes_on & (graph.endings[endings, BUST] == 0)

    positions: dict[int, Any] = {node: graph.position_at(node) for node in np.unique(nodes[goes_on]).tolist()}
    winnings = np.zeros(graph.size, np.int64)
    winnings[list(positions)] = [position.winnings for position in positions.values()]

    # A way on is a decision if the same choice also offers to bank its winnings. Each such pair is one number.
    offered = choices[banks] * (MAX_AMOUNT + 1) + graph.endings[endings[banks], BANKED]
    held = choices * (MAX_AMOUNT + 1) + winnings[nodes]
    found = np.unique(nodes[goes_on & np.isin(held, offered)])
    return {positions[node]: node for node in found.tolist()}


class Place(NamedTuple):
    """A position, in the turn that began with one pot."""

    graph: Graph
    position: Position
    node: int | None  # None if the player may not go on
    may_bank: bool


class Decisions:
    """Where a game's decisions lie. Its graphs tell, but a game that knows more can say so in a subclass."""

    fields: tuple[str, ...] | None = None  # those that matter besides the winnings and the pot; None finds them

    def __init__(self, game: LuckRules) -> None:
        self.game = game

    def pots(self) -> list[int]:
        """Those that a turn can begin with, smallest first. A game without a pot has the pot 0."""
        game = self.game
        if not isinstance(game, TableGameRules):
            return [game.full_pot]
        if game.has_pot and game.after_turn:  # it may leave any amount
            return list(range(1, game.full_pot + 1))
        return [graph.pot for graph in game.referee.graphs]

    def pots_up_to(self, largest: int) -> list[int]:
        return list(range(1, largest + 1))

    def locate(self, fields: dict[str, Any], pots: Sequence[int] | None) -> list[Place]:
        """The position with these fields, and any others at their defaults, in each turn that can reach it."""
        rules, places = self.game.turn_rules, []
        fields = rules.function.position_type._field_defaults | fields
        wanted = {name: _plain_text(value) for name, value in fields.items()}
        for pot in pots or self.pots():
            graph = rules.graph(rules.opening(pot))
            for position, node in graph.node_of.items():
                if position.winnings != fields["winnings"]:
                    continue
                if all(_plain_text(getattr(position, name)) == text for name, text in wanted.items()):
                    places.append(Place(graph, position, node, position in bank_or_go_on(graph)))
        if not places:
            raise cannot_arise(self.game, fields)
        return places

    def forced_banks(self, pot: int) -> list[Position]:
        """Where the turn function banks unasked. A graph keeps only the amount of such an ending."""
        return []


@runtime_checkable
class _KnowsItsDecisions(Protocol):
    def decisions(self) -> Decisions: ...


def decisions_of(game: LuckRules) -> Decisions:
    return game.decisions() if isinstance(game, _KnowsItsDecisions) else Decisions(game)


def cannot_arise(game: LuckRules, fields: dict[str, Any]) -> InputError:
    limit = game.turn_rules.function.limit
    if limit is not None and fields["winnings"] >= limit:
        return InputError(f"Winnings of {limit:,} or more are banked without asking, so there is nothing to advise.")
    position = rule_text({name: shown(value) for name, value in fields.items()})
    return InputError(
        f"No turn of {game.name} goes on from {position}: it cannot arise under these rules, or it ends the turn. "
        "Check each field, or leave them all out for the stop card."
    )


def column_of(field: str) -> str:
    """In a table, the turn's own pot is told apart from the one that it began with, and from the rule."""
    return "pot_left" if field == "pot" else field


def shown(value: Any) -> Scalar:
    """A field's value as results record it, and as it can be typed."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, Set):
        value = tuple(sorted(value, key=str))
    if isinstance(value, tuple | list):
        return "/".join(as_text(shown(part)) for part in value) or "none"
    if value is None:
        return "none"
    return value if isinstance(value, Scalar) else str(value)


def _plain_text(value: Any) -> str:
    """One spelling for `(1, 2)`, `1,2` and `1/2`, and one for `3`, `3.0` and `"3"`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.15g}"
    return "/".join(re.findall(r"[^\s,/()\[\]{}'\"]+", as_text(shown(value)).lower())) or "none"
