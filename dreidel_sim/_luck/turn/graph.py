"""A turn as a graph, from one opening position. Simulation, exact values, best play and advice all read it.

It has three kinds of node. From a *position* one draw is made, at a *choice* the player takes one option, and
an *ending* has no moves. A *plan* is a way to play: the chance of every option of every choice, end to end.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ..._core.fingerprint import Snapshot
from ..._core.jit import Array
from ..chain import Chain, offsets, sort_chain
from .function import MAX_AMOUNT, Ending, Offer, Pick, TurnFunction
from .positions import ExactMap, Position

POSITION, CHOICE, ENDING = range(3)
BANKED, BUST, LOST, PLAYER_KEPT, TABLE_KEPT = range(5)  # the columns of an array of endings
NOT_ASKED = -(2**31)  # as the winnings of a choice that offers no `Turn`. It is below every floor and ceiling
NOT_ONE = -1  # as the number of a node among the choices or the endings
NO_FLOOR, NO_CEILING = -MAX_AMOUNT - 1, MAX_AMOUNT + 1


class Explored(NamedTuple):
    """A turn as an explorer found it, with the opening as node 0."""

    kinds: Array  # [node]
    first: Array  # [node + 1], as in a Chain
    targets: Array  # [move]
    chances: Array  # of the positions' moves, in order
    winnings: Array  # [choice]: those of the `Turn` that a strategy is asked about
    endings: Array  # [ending, column]
    position_at: Callable[[int], Position | None]  # for a choice, that `Turn`
    lists: Mapping[int, tuple[Position, tuple[Pick, ...]]] = {}  # by choice: an offer's `before` and `picks`


class TurnArrays(NamedTuple):
    """What compiled code needs of one graph, or of several joined."""

    chain: Chain
    choice_of: Array  # [node]: its number among the choices, or NOT_ONE
    ending_of: Array  # [node]: its number among the endings, or NOT_ONE
    winnings: Array  # [choice]


class Graph:
    def __init__(self, explored: Explored, opening: Position, function: TurnFunction | None) -> None:
        """Only a drawing of lots has no opening and no function."""
        self.opening, self.pot = opening, int(getattr(opening, "pot", 0))
        self.limit = NO_CEILING if function is None or function.limit is None else function.limit
        self._keeps = function.keeps if function else ()
        self.chances, self.winnings, self.endings = explored.chances, explored.winnings, explored.endings
        self._position_at, self.lists = explored.position_at, explored.lists
        self._choices: dict[int, ExactMap[int]] = {}  # by their winnings, and then by their offers

        kinds, moves = explored.kinds, explored.first[1:] - explored.first[:-1]
        is_choice, is_ending = kinds == CHOICE, kinds == ENDING
        self.option_counts = moves[is_choice]
        self.options_at = offsets(self.option_counts)  # [choice + 1]: where its options begin in a plan
        weights_at = offsets(moves * (kinds == POSITION))[:-1]
        weights_at[is_choice] = len(self.chances) + self.options_at[:-1]
        self.chain, self._order = sort_chain(explored.first, explored.targets, weights_at)
        node_of = np.empty_like(self._order)  # by the explorer's number
        node_of[self._order] = np.arange(self.size)
        self.choice_nodes, self.ending_nodes = node_of[is_choice], node_of[is_ending]
        choice_of, ending_of = self._places(self.choice_nodes), self._places(self.ending_nodes)
        self.arrays = TurnArrays(self.chain, choice_of, ending_of, self.winnings)

    def _places(self, nodes: Array) -> Array:
        """Each node's place in this list, or NOT_ONE."""
        places = np.full(self.size, NOT_ONE, np.int32)
        places[nodes] = np.arange(len(nodes))
        return places

    @property
    def size(self) -> int:
        return len(self._order)

    def position_at(self, node: int) -> Position | None:
        return self._position_at(int(self._order[node]))

    def ending(self, number: int) -> Ending:
        banked, bust, *rest = self.endings[number].tolist()
        return Ending(banked, bool(bust), *rest)

    def options(self, choice: int) -> Array:
        """The nodes that a choice may lead to."""
        node = self.choice_nodes[choice]
        return self.chain.targets[self.chain.first[node] : self.chain.first[node + 1]]

    @cached_property
    def asked(self) -> list[Position | None]:
        """What a strategy is asked about at each choice."""
        return [self.position_at(node) for node in self.choice_nodes.tolist()]

    @cached_property
    def is_open(self) -> Array:
        """Whether a strategy has a say at each choice."""
        is_open: Array = self.winnings != NOT_ASKED
        return is_open

    @cached_property
    def has_picks(self) -> bool:
        """Whether any choice is more than to bank one `Turn` or go on from it."""
        return bool((self.option_counts > 2).any() or not self.is_open.all())

    @cached_property
    def most_winnings(self) -> int:
        return int(self.winnings.max(initial=0))

    @cached_property
    def node_of(self) -> Mapping[Position, int]:
        """Every position from which a draw is made."""
        nodes = np.flatnonzero((self.arrays.choice_of == NOT_ONE) & (self.arrays.ending_of == NOT_ONE))
        return ExactMap((self.position_at(node), node) for node in nodes.tolist())

    def offer(self, choice: int) -> Offer:
        """Its options are in the order of the choice's."""
        nodes = self.options(choice).tolist()
        endings = tuple(self.ending(number) for number in self.arrays.ending_of[nodes].tolist() if number != NOT_ONE)
        ways_on = tuple(map(self.position_at, nodes[len(endings) :]))
        return Offer(endings, ways_on, self.position_at(self.choice_nodes[choice]), *self.lists.get(choice, ()))

    def find_choice(self, offer: Offer) -> int | None:
        """The offers of some winnings are listed when one is first looked up, as a replay needs only a few."""
        winnings = NOT_ASKED if offer.asked is None else offer.asked.winnings
        if winnings not in self._choices:
            choices = np.flatnonzero(self.winnings == winnings).tolist()
            self._choices[winnings] = ExactMap((self.offer(choice), choice) for choice in choices)
        return self._choices[winnings].get(offer)

    @cached_property
    def digest(self) -> bytes:
        """It differs wherever two graphs would play differently."""
        arrays = (*self.chain, *self.arrays[1:], self.chances, self.endings[:, :PLAYER_KEPT])
        parts = [each.tobytes() for each in arrays]
        for keeps, numbers in zip(self._keeps, self.endings[:, PLAYER_KEPT:].T.tolist(), strict=False):
            if keeps.names:  # by their values, since their numbers depend on the order of exploring
                described = {number: Snapshot(keeps.values(number)).digest for number in set(numbers)}
                parts.append("".join(map(described.__getitem__, numbers)).encode())
        return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()

    def plan_of(self, picks: Array) -> Array:
        """The plan that always takes these options."""
        plan = np.zeros(self.options_at[-1])
        plan[self.options_at[:-1] + picks] = 1
        return plan

    def weights(self, plan: Array) -> Array:
        return np.concatenate([self.chances, plan])


Owner = TypeVar("Owner")
Value = TypeVar("Value")


def kept_with_graph(function: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Remember what a function makes of each graph, for as long as that graph lives."""
    kept: WeakKeyDictionary[Owner, Value] = WeakKeyDictionary()

    @wraps(function)
    def remembering(graph: Owner) -> Value:
        if graph not in kept:
            kept[graph] = function(graph)
        return kept[graph]

    return remembering


class Joined(NamedTuple):
    """Several graphs as one, for compiled code that moves from one opening to another."""

    arrays: TurnArrays
    weights: Array  # with every option at 0
    # Where each graph's own begin, and then where the last one's end:
    nodes_at: Array
    components_at: Array
    choices_at: Array


def join(graphs: Sequence[Graph]) -> Joined:
    chains = [graph.chain for graph in graphs]
    nodes_at = offsets([graph.size for graph in graphs])
    moves_at = offsets([len(chain.targets) for chain in chains])  # a graph has as many weights as moves
    choices_at = offsets([len(graph.winnings) for graph in graphs])
    endings_at = offsets([len(graph.endings) for graph in graphs])

    def shifted(parts: Sequence[Array], starts: Array) -> Array:
        """The parts end to end, each raised by its start. NOT_ONE stays as it is."""
        return np.concatenate(
            [np.where(part == NOT_ONE, part, part + start) for part, start in zip(parts, starts, strict=False)]
        )

    chain = Chain(
        first=np.append(shifted([each.first[:-1] for each in chains], moves_at), moves_at[-1]),
        targets=shifted([each.targets for each in chains], nodes_at),
        weights_at=shifted([each.weights_at for each in chains], moves_at),
        bounds=np.append(shifted([each.bounds[:-1] for each in chains], nodes_at), nodes_at[-1]),
        loops=np.concatenate([each.loops for each in chains]),
    )
    arrays = TurnArrays(
        chain,
        choice_of=shifted([graph.arrays.choice_of for graph in graphs], choices_at),
        ending_of=shifted([graph.arrays.ending_of for graph in graphs], endings_at),
        winnings=np.concatenate([graph.winnings for graph in graphs]),
    )
    return Joined(
        arrays,
        weights=np.concatenate([graph.weights(np.zeros(graph.options_at[-1])) for graph in graphs]),
        nodes_at=nodes_at,
        components_at=offsets([len(each.loops) for each in chains]),
        choices_at=choices_at,
    )


@cache
def lots(count: int) -> Graph:
    """Drawing one of `count` lots, as a turn with no draws that "banks" the number of the lot."""
    kinds = np.array([CHOICE] + [ENDING] * count)
    endings = np.array([Ending(lot) for lot in range(count)], np.int32)
    targets, winnings = np.arange(1, count + 1, dtype=np.int32), np.array([NOT_ASKED], np.int32)
    first = offsets([count] + [0] * count)
    return Graph(Explored(kinds, first, targets, np.zeros(0), winnings, endings, lambda _node: None), None, None)
