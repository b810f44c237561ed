"""Exploring a turn: calling its function on every position that can arise, along every path of draws."""

import re
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..._core.watchdog import Watchdog
from ..._output.errors import InputError
from ..._output.progress import progress
from ..chain import offsets
from .dice import MAX_OUTCOMES, AnyPath, Dice, EveryPath
from .function import Ending, Offer, TurnFunction, Words, where
from .graph import BANKED, CHOICE, ENDING, NOT_ASKED, POSITION, Explored, Graph
from .positions import SEEN_FIELDS, Position, exact

MAX_POSITIONS = 150_000  # in one turn
MAX_PATHS = 2_000_000  # of draws, from all of them
MAX_FORCED = 5000  # gains in a row, by a player who is past the limit but must go on
_SCOUT_TRIES = 300  # calls in a row that find no new position, after which the walk stops; a double six is rare
_MANY_PATHS = 5000  # in one call: a guess this high is made again before it is believed
_GUESSES = 12
_MOST_GROWTH = 4096  # bytes that one field may gain during a turn


class TurnRules:
    """The rules of a turn, and its graph from each opening. A graph is explored when first wanted, and kept while
    it is in use or among the latest.
    """

    max_nodes = 1_500_000  # in the graphs of all the openings

    def __init__(self, function: TurnFunction, words: Words) -> None:
        self.function, self.words = function, words
        self.has_pot = "pot" in function.fields
        self.sees = frozenset(SEEN_FIELDS).intersection(function.fields)
        self.player_keeps, self.table_keeps = function.keeps
        self.opening = function.opening
        self._graphs: WeakValueDictionary[Hashable, Graph] = WeakValueDictionary()
        self._latest: deque[Graph] = deque()
        self._nodes = 0  # in the latest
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
                    raise InputError(
                        f"The turns from pots of up to {max(full_pots):,} pass the limit of {self.max_nodes:,} "
                        "positions. Lower the pot or the ante, set a limit, or set refill=turn."
                    )
                left = pot - found[pot].endings[:, BANKED].clip(0)
                waiting.update(set(left[left > 0].tolist()) - found.keys())
                advance(1)
        return [found[pot] for pot in sorted(found)]

    def _explore(self, opening: Position) -> Graph:
        graph = Graph(_Explorer(self.function, opening).explore(), opening, self.function)
        _check_ways_out(self.function, graph)
        return graph

    def read_draws(self, text: str) -> list[str]:
        """Typed draws, as one word for each die."""
        return re.findall(r"[^\s,;/]+", text)

    def shown(self, before: Position, drawn: list[Any], offer: Offer, option: int) -> dict[str, Any]:
        """The turn's fields as a replay shows them, once this option of the offer is taken."""
        if option >= len(offer.endings):
            position = offer.ways_on[option - len(offer.endings)]
        else:
            banked = offer.endings[option].banked
            matching = [each for each in (offer.asked, *offer.ways_on) if each and each.winnings == banked]
            position = matching[0] if matching else before._replace(winnings=banked)
        return dict(position._asdict())


def _too_many(function: TurnFunction, what: str, position: Position) -> InputError:
    cap = "A field that only grows, such as the rolls so far, must be capped or left out."
    if function.limit is None:
        advice = f"Give the game a limit, as in limit=100: winnings of that much are banked without asking. {cap}"
    elif position.winnings >= function.limit:
        advice = (
            f"limit={function.limit} ends a turn only where the player has a choice, and ds.Again gives none. "
            f"Return ds.Bank(winnings) in its place once they are large, such as {function.limit:,} or more."
        )
    else:
        advice = f"Lower limit from {function.limit:,}. {cap}"
    return function.refusal(f"has more than {what} in one turn, reaching {position!r:.200}. {advice}")


def _too_many_in_a_call(function: TurnFunction, position: Position) -> InputError:
    return function.refusal(
        f"passes the limit of {MAX_OUTCOMES:,} paths of draws in one call, at {position!r:.200}. "
        "Where the order of the dice does not matter, use dice.pool(count, sides)."
    )


class _Explorer:
    """A breadth-first search, which numbers each node when it first meets it."""

    def __init__(self, function: TurnFunction, opening: Position) -> None:
        self.function, self.dice = function, EveryPath()
        self.opening = self._calling_at = opening
        self.nodes: list[tuple[int, Any]] = []  # each one's kind, and its position, offer or ending
        self.numbers: list[dict[Any, int]] = [{}, {}, {}]  # by kind
        self.paths = self._calls = 0

    def explore(self) -> Explored:
        watchdog = Watchdog(lambda: f"a call of {self.function.function.__name__} at {self._calling_at!r:.200}")
        with watchdog.watch() as self._watched:
            self._scout()
            return self._search()

    def _call(self, position: Position, dice: Dice) -> Offer:
        self._calls += 1
        self._watched[0], self._calling_at = self._calls, position
        return self.function.call(position, dice, self.opening)

    def _scout(self) -> None:
        """Walk on to unseen positions at random. That finds too large a turn far sooner than trying every path."""
        dice, position, seen = AnyPath(), self.opening, {self.opening}
        paths, tries = self._guess_paths(position, dice), 0
        next_check, forced, limit = 100, 0, self.function.limit
        while tries < _SCOUT_TRIES:
            tries += 1
            fresh = [each for each in self._call(position, dice).ways_on if each not in seen]
            if not fresh:
                continue
            paths += dice.paths if dice.paths < _MANY_PATHS else self._guess_paths(position, dice)
            if limit is None or fresh[0].winnings < limit:
                forced = 0
            elif fresh[0].winnings > position.winnings:
                forced += 1
            position, tries = fresh[0], 0
            seen.update(fresh)
            if len(seen) > MAX_POSITIONS:
                raise _too_many(self.function, f"{MAX_POSITIONS:,} positions", position)
            if forced > MAX_FORCED:
                raise _too_many(self.function, f"{MAX_FORCED:,} positions in a row past its limit", position)
            if paths > 2 * MAX_PATHS:  # twice, as it is a guess
                raise _too_many(self.function, f"{MAX_PATHS:,} paths of draws", position)
            if len(seen) >= next_check:
                next_check += 100
                self._check_growth(position)

    def _guess_paths(self, position: Position, dice: AnyPath) -> int:
        """The lowest of several guesses, so that one long path among short ones refuses nothing."""
        guesses = []
        for _ in range(_GUESSES):
            self._call(position, dice)
            guesses.append(dice.paths)
        if min(guesses) > MAX_OUTCOMES:
            raise _too_many_in_a_call(self.function, position)
        return min(guesses)

    def _check_growth(self, position: Position) -> None:
        """A field that records the whole turn would fill the memory long before the positions were too many."""
        for name, now, at_first in zip(self.function.fields, position, self.opening, strict=True):
            if sys.getsizeof(now) > sys.getsizeof(at_first) + _MOST_GROWTH:
                raise self.function.refusal(
                    f"lets the field {name} grow without limit, so the turn has endless positions. "
                    "Keep in it only what the rules still need, such as the last roll or a capped count."
                )

    def _search(self) -> Explored:
        self._number(POSITION, self.opening)
        counts: list[int] = []
        targets: list[int] = []
        chances: list[float] = []
        answers: list[tuple[Position, list[tuple[int, float]]]] = []
        with progress("Exploring the turn", None, "positions", logged=True) as advance:
            for kind, node in self.nodes:  # the list grows as the loop runs
                moves: list[int] = []
                if kind == POSITION:
                    answers.append((node, list(self._answers(node))))
                    merged: dict[int, float] = defaultdict(float)
                    for target, chance in answers[-1][1]:
                        merged[target] += chance
                    moves = list(merged)
                    chances += merged.values()
                    self._check_size(node, len(answers[-1][1]))
                    advance(1)
                elif kind == CHOICE:
                    moves = self._options(node)
                counts.append(len(moves))
                targets += moves
            self._ask_again(answers)
        positions = [node.asked if kind == CHOICE else node for kind, node in self.nodes]
        winnings = [
            NOT_ASKED if offer.asked is None else offer.asked.winnings for kind, offer in self.nodes if kind == CHOICE
        ]
        return Explored(
            kinds=np.array([kind for kind, _ in self.nodes]),
            first=offsets(counts),
            targets=np.array(targets, np.int32),
            chances=np.array(chances),
            winnings=np.array(winnings, np.int32),
            endings=np.array(list(self.numbers[ENDING]), np.int32).reshape(-1, len(Ending._fields)),
            position_at=positions.__getitem__,
        )

    def _number(self, kind: int, node: Any) -> int:
        number = self.numbers[kind].setdefault(node if kind == ENDING else exact(node), len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append((kind, node))
        return number

    def _options(self, offer: Offer) -> list[int]:
        endings = [self._number(ENDING, ending) for ending in offer.endings]
        return endings + [self._number(POSITION, position) for position in offer.ways_on]

    def _answers(self, position: Position) -> Iterator[tuple[int, float]]:
        """Where each path of draws leads, and its chance."""
        for _ in range(MAX_OUTCOMES):
            offer = self._call(position, self.dice)
            yield self._number(CHOICE, offer) if offer.is_choice else self._options(offer)[0], self.dice.chance
            if not self.dice.next_path():
                return
        raise _too_many_in_a_call(self.function, position)

    def _check_size(self, position: Position, paths: int) -> None:
        self.paths += paths
        if len(self.numbers[POSITION]) > MAX_POSITIONS:
            raise _too_many(self.function, f"{MAX_POSITIONS:,} positions", position)
        if self.paths > MAX_PATHS:
            raise _too_many(self.function, f"{MAX_PATHS:,} paths of draws", position)

    def _ask_again(self, answers: list[tuple[Position, list[tuple[int, float]]]]) -> None:
        """Asking again backwards exposes chance, and memory of earlier calls.

        A small turn is asked more often, or a coin could match itself by luck.
        """
        for _ in range(1 + 256 // self.paths):
            for position, before in reversed(answers):
                again = iter(before)
                for answer in self._answers(position):
                    if answer != next(again, None):
                        raise self._two_ways(position)
                if next(again, None):
                    raise self._two_ways(position)

    def _two_ways(self, position: Position) -> InputError:
        return self.function.refusal(
            f"answered one path two ways ({where(position, self.dice)}). It must depend on the turn and the dice "
            "alone: draw from dice, not from random, and keep nothing from call to call."
        )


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
