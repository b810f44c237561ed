"""The rules of a turn, and its graph from each opening."""

import re
import threading
from collections import deque
from collections.abc import Hashable
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..._core.state import State
from ..._output.errors import InputError
from ..._output.progress import progress
from ..chain import offsets
from .function import Offer, TurnFunction, Words
from .graph import BANKED, Explored, Graph
from .positions import SEEN_FIELDS, Position, exact
from .search import Search
from .size import TurnTooLarge
from .store import Store

_FEW_POTS = 20
_ASKED_TWICE = 20_000  # paths, in the first turns that are explored
_WORTH_STORING = 1000  # calls


class TurnRules:
    """The rules of a turn, and its graph from each opening. A graph is explored when first wanted, and kept while
    it is in use or among the latest.
    """

    max_nodes = 1_500_000  # in the graphs of all the openings

    def __init__(self, function: TurnFunction, words: Words, code: str | None = None) -> None:
        """`code` is the function's fingerprint. Without one, nothing is stored."""
        self.function, self.words, self._code = function, words, code
        self.has_pot = "pot" in function.fields
        self.sees = frozenset(SEEN_FIELDS).intersection(function.fields)
        self.player_keeps, self.table_keeps = function.keeps
        self.kept_names = (*function.player_fields, *function.table_fields)
        self.opening = function.opening
        self._graphs: WeakValueDictionary[Hashable, Graph] = WeakValueDictionary()
        self._latest: deque[Graph] = deque()
        self._nodes = 0  # in the latest
        self._too_large: dict[Hashable, str] = {}
        self._state: State | None = None
        self._store: Store | None = None
        self._calls = 0
        self._lock = threading.Lock()

    def graph(self, opening: Position) -> Graph:
        """The turn that begins at this position."""
        key = exact(opening)
        with self._lock:
            graph = self._graphs.get(key)
            if graph is None:
                graph = self._graphs[key] = self._explore(opening)
                self._latest.append(graph)
                self._nodes += graph.size
                while self._nodes > self.max_nodes and len(self._latest) > 1:
                    self._nodes -= self._latest.popleft().size
            return graph

    def graphs(self, full_pots: list[int], drains: bool) -> list[Graph]:
        """The turns from these pots and, if what is banked `drains` them, from every pot that can be left."""
        if not drains:
            return [self.graph(self.opening(pot)) for pot in sorted(set(full_pots))]
        found: dict[int, Graph] = {}
        waiting, nodes = set(full_pots), 0
        with progress("Exploring the turn", None, "pots", logged=True) as advance:
            while waiting:
                pot = max(waiting)
                waiting.remove(pot)
                found[pot] = self.graph(self.opening(pot))
                nodes += found[pot].size
                if nodes > self.max_nodes:
                    raise self._too_many_pots(full_pots)
                if len(found) == 2:
                    self._size_up(waiting, full_pots)
                left = pot - found[pot].endings[:, BANKED].clip(0)
                waiting.update(set(left[left > 0].tolist()) - found.keys())
                advance(1)
        return [found[pot] for pot in sorted(found)]

    def _size_up(self, waiting: set[int], full_pots: list[int]) -> None:
        """Refuse at once if the larger half of these pots are too many, though none were larger than the middle one."""
        if len(waiting) > _FEW_POTS:
            middle = self.graph(self.opening(sorted(waiting)[len(waiting) // 2]))
            if middle.size * (len(waiting) // 2) > self.max_nodes:
                raise self._too_many_pots(full_pots)

    def _too_many_pots(self, full_pots: list[int]) -> InputError:
        return InputError(
            f"The turns from pots of up to {max(full_pots):,} pass the limit of {self.max_nodes:,} "
            "positions. Lower the pot or the ante, set a limit, or set refill=turn."
        )

    def _explore(self, opening: Position) -> Graph:
        function, key = self.function, exact(opening)
        if self._state is None or self._state.changed():  # a notebook may have defined a helper anew
            self._state = State(function.function, function.position_type)
            self._state.is_sure &= self._code is not None
            self._store = Store(function, self._code, self._state.classes) if self._code else None
        found = self._too_large.get(key) or (self._store and self._store.load(opening))
        found = found or self._search(opening, self._state)
        if isinstance(found, str):
            self._too_large[key] = found
            raise TurnTooLarge(found)
        graph = Graph(found, opening, function)
        _check_ways_out(function, graph)
        return graph

    def _search(self, opening: Position, state: State) -> Explored | str:
        """The turn, or why it is too large."""
        search = Search(self.function, opening, state)
        try:
            found: Explored | str = search.explore(max(0, _ASKED_TWICE - self._calls))
        except TurnTooLarge as error:
            found = str(error)
        self._calls += search.calls
        if self._store and search.calls >= _WORTH_STORING:
            self._store.save(opening, found)
        return found

    def read_draws(self, text: str) -> list[str]:
        """Typed draws, as one word for each die."""
        return re.findall(r"[^\s,;/]+", text)

    def shown(self, before: Position, drawn: list[Any], offer: Offer, option: int) -> dict[str, Any]:
        """The turn's fields as a replay shows them, once this option of the offer is taken."""
        if option >= len(offer.endings):
            position = offer.ways_on[option - len(offer.endings)]
        else:
            ending = offer.endings[option]
            banked = [each for each in (offer.asked, *offer.ways_on) if each and self.function.banking(each) == ending]
            kept = self.player_keeps.fields(ending.player_kept) | self.table_keeps.fields(ending.table_kept)
            position = banked[0] if banked else before._replace(winnings=ending.banked, **kept)
        return dict(position._asdict())


def _check_ways_out(function: TurnFunction, graph: Graph) -> None:
    """Refuse a turn with a component that loops, and that no move leaves."""
    chain = graph.chain
    ends = np.repeat(chain.bounds[1:], np.diff(chain.bounds))  # of each node's component
    leaves = chain.targets >= np.repeat(ends, np.diff(chain.first))
    exits = np.diff(offsets(leaves)[chain.first[chain.bounds]])  # [component]: how many of its moves leave it
    for component in np.flatnonzero(chain.loops & (exits == 0)):
        nodes = range(chain.bounds[component], chain.bounds[component + 1])
        position = next(each for each in map(graph.position_at, nodes) if each is not None)
        raise function.refusal(
            f"can go on for ever: from {position!r} there is no way out of the turn. "
            "Let some path from there bank, bust or give the player a choice."
        )
