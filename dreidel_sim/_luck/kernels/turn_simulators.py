"""Laying out a lineup's plays for the game kernel: as strides or, if those would not fit, to be walked draw by draw."""

import numpy as np

from ..._core.jit import Array, halted, lean, unsigned
from ..._core.streams import fill
from ..._output.errors import MAX_DRAWS
from ..arrays import GrowingArray
from ..players.plays import Play
from ..table.lineup import Lineup
from ..turn.function import Ending
from ..turn.graph import NOT_ASKED, NOT_ONE, Graph
from ..turn.solver import best_ways_on
from .game_kernel import Turns
from .strides import DRAWS_BIT, PLACE_BIT, Strides, tabulate
from .turn_kernel import KEPT_BITS, Batch, draws_of, place_of, play_turns

CACHED_OUTCOMES = 400_000  # in all the rows of a game: about what stays in the processor's cache
_MOST_OUTCOMES = 10_000_000


class _Layout:
    """A play is laid out when it first arises, from itself alone, so no thread's timing changes a result."""

    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        self._cuts, self._steps = GrowingArray(np.uint32), GrowingArray(np.int64)
        self._first_states = GrowingArray(np.int64)
        self._endings, self._endings_at = GrowingArray(np.int32, len(Ending._fields)), dict[Graph, int]()

    def _lay_out(self, play: Play) -> int:
        """Returns the state with which its turn begins."""
        raise NotImplementedError

    def laid_out(self) -> Turns:
        """Every play so far. The caller holds the lineup's lock."""
        for play in self._lineup.plays[len(self._first_states) :]:
            if play.graph not in self._endings_at:
                self._endings_at[play.graph] = self._endings.extend(play.graph.endings)
            self._first_states.extend([self._lay_out(play)])
        return Turns(Strides(self._cuts.array, self._steps.array), self._first_states.array, self._endings.array)


class ByStrides(_Layout):
    def __init__(self, lineup: Lineup, play_count: int) -> None:
        super().__init__(lineup)
        self._play_count = play_count

    def _lay_out(self, play: Play) -> int:
        by_size = min(4 * len(play.graph.chain.targets), _MOST_OUTCOMES // self._play_count)
        places = self._endings_at[play.graph] + np.arange(len(play.graph.endings))
        strides, first = tabulate(play, max(CACHED_OUTCOMES // self._play_count, by_size), places, len(self._cuts))
        self._cuts.extend(strides.cuts)
        self._steps.extend(strides.steps)
        return first

    def walk(self, stream: Array, batch: Batch, count: int, halt: Array) -> bool:
        """Play the batch's first `count` turns to their ends. False if one is endless, or the run is halted."""
        with self._lineup.lock:
            strides = self.laid_out().strides
        return _stride_turns(strides, stream, batch, count, halt)


@lean
def _stride_turns(strides: Strides, stream: Array, batch: Batch, count: int, halt: Array) -> bool:
    return play_turns(strides, stream, batch, count, halt)


def _numbers(*names: str) -> np.dtype:
    return np.dtype([(name, np.int32) for name in names], align=True)


# `way_on` is NOT_ONE except at a choice, whose `chances_at` counts from the start of its plan. An ending has no
# moves, and its `first` is its place among the endings.
_NODE = _numbers("first", "moves", "chances_at", "winnings", "way_on")
_PLAY = _numbers("opening", "plan_at", "floor", "ceiling")


@lean
def _walk_turns(
    nodes: Array, targets: Array, chances: Array, plays: Array, stream: Array, batch: Batch, count: int, halt: Array
) -> bool:
    """The turns of a batch take one step each, in turn, so that their waits for memory overlap."""
    states, going = batch.states, batch.going  # a turn still going is listed by its node, and below that its slot
    for slot in range(count):
        going[slot] = (plays[unsigned(place_of(states[slot]))].opening << 32) + slot
    while count:
        if draws_of(states[going[0] & 0xFFFFFFFF]) > MAX_DRAWS or halted(halt):
            return False
        fill(stream, batch.randoms, (count + 1) >> 1)
        left = 0
        for index in range(count):
            slot, node = unsigned(going[index] & 0xFFFFFFFF), nodes[unsigned(going[index] >> 32)]
            if not node.moves:
                states[slot] = (states[slot] & KEPT_BITS) + (node.first << PLACE_BIT)
                continue
            play, is_choice = plays[unsigned(place_of(states[slot]))], node.way_on != NOT_ONE
            chances_at = node.chances_at + (play.plan_at if is_choice else 0)
            random, move = (batch.halves[index] + 0.5) * 2.0**-32, 0
            for option in range(node.moves - 1):
                random -= chances[unsigned(chances_at + option)]
                move += random >= 0
            move = node.way_on if NOT_ASKED < node.winnings < play.floor else move
            move = 0 if node.winnings >= play.ceiling else move
            states[slot] += 0 if is_choice else 1 << DRAWS_BIT
            going[left] = (targets[unsigned(node.first + move)] << 32) + np.int64(slot)
            left += 1
        count = left
    return True


class ByDraws(_Layout):
    """For the largest games with strategies that watch the scores. It needs only the graphs and the plans."""

    def __init__(self, lineup: Lineup) -> None:
        super().__init__(lineup)
        self._nodes, self._targets = GrowingArray(_NODE), GrowingArray(np.int32)
        self._chances, self._plays = GrowingArray(float), GrowingArray(_PLAY)
        self._nodes_at: dict[Graph, int] = {}
        self._plan_at: dict[int, int] = {}

    def _add_graph(self, graph: Graph) -> int:
        chain, choices, nodes = graph.chain, graph.choice_nodes, np.empty(graph.size, _NODE)
        nodes["first"] = chain.first[:-1] + self._targets.extend(chain.targets + len(self._nodes))
        nodes["moves"] = np.diff(chain.first)
        nodes["chances_at"] = chain.weights_at + self._chances.extend(graph.chances)
        nodes["winnings"], nodes["way_on"] = NOT_ASKED, NOT_ONE
        nodes["chances_at"][choices] = graph.options_at[:-1]
        nodes["winnings"][choices], nodes["way_on"][choices] = graph.winnings, best_ways_on(graph)
        nodes["first"][graph.ending_nodes] = self._endings_at[graph] + np.arange(len(graph.endings))
        return self._nodes.extend(nodes)

    def _lay_out(self, play: Play) -> int:
        if play.graph not in self._nodes_at:
            self._nodes_at[play.graph] = self._add_graph(play.graph)
        if id(play.plan) not in self._plan_at:
            self._plan_at[id(play.plan)] = self._chances.extend(play.plan)
        row = (self._nodes_at[play.graph], self._plan_at[id(play.plan)], play.floor, play.ceiling)
        return self._plays.extend([row]) << PLACE_BIT

    def walk(self, stream: Array, batch: Batch, count: int, halt: Array) -> bool:
        """Play the batch's first `count` turns to their ends. False if one is endless, or the run is halted."""
        with self._lineup.lock:
            arrays = self._nodes.array, self._targets.array, self._chances.array, self._plays.array
        return _walk_turns(*arrays, stream, batch, count, halt)


def turn_simulator(lineup: Lineup) -> ByStrides | ByDraws:
    """By strides, unless their rows would take too much memory."""
    graphs = lineup.referee.graphs
    counts = [lineup.count_plays(graph) for graph in graphs]
    outcomes = sum(count * len(graph.chances) for count, graph in zip(counts, graphs, strict=True))
    return ByDraws(lineup) if outcomes > _MOST_OUTCOMES else ByStrides(lineup, sum(counts))
