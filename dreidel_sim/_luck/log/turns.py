"""One written turn, held against the turn function or, if only its amount was written, against the turn's graph."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from ..._output.errors import InputError
from ..._playtest.reading.cells import label
from ..turn.dice import OutOfDraws
from ..turn.explorer import TurnRules
from ..turn.function import Ending, Offer, Position
from ..turn.graph import Graph
from .dice import BREAK, CannotBeDrawn, Draws, WrittenDice

# Given the pot that a turn began with and a bank that the rules forced: where a player who went on anyway stands.
Resume = Callable[[int, int], Position | None]
_MOST_IDLE_CALLS = 100  # that draw nothing, and so could loop for ever


class Written(NamedTuple):
    """What a row says about a turn."""

    draws: Draws = ()
    banked: int | None = None
    bust: bool | None = None  # False if the log marks its busts, but not this turn; None if it marks none


class Turn(NamedTuple):
    row: int
    player: str
    written: Written
    open: bool = False  # its banked cell was left empty, so it may not have ended


class FreeChoice(NamedTuple):
    """Where a player was free to bank or go on. Without the draws, the offer is unknown."""

    pot: int  # as the turn began
    winnings: int
    banks: bool
    offer: Offer | None = None
    option: int = 0  # the one taken


class Way(NamedTuple):
    """One way in which a written turn can have gone."""

    ending: Ending
    draws: int | None = None
    choices: tuple[FreeChoice, ...] = ()
    draws_are_sure: bool = True  # False if the dice, written in one run, can be parted into more or fewer throws


class Ruling(NamedTuple):
    """The ways in which a turn can have gone, the likeliest first. With a fault, the one that it should have gone."""

    ways: tuple[Way, ...]
    fault: str = ""  # it follows the player's name
    stalled: bool = False  # the draws end where the player must go on


class _Step(NamedTuple):
    """A position reached by following the written draws."""

    position: Position
    left: Draws
    draws: int
    choices: tuple[FreeChoice, ...]


class TurnCheck:
    def __init__(self, rules: TurnRules, resume: Resume) -> None:
        self.rules, self.words, self._resume = rules, rules.words, resume
        self.rule_on = lru_cache(maxsize=50_000)(self._rule_on)
        self._endings = lru_cache(maxsize=2000)(
            lambda pot, ceiling: _reachable_endings(rules.graph(rules.opening(pot)), ceiling)
        )

    def _rule_on(self, written: Written, pot: int, ceiling: int) -> Ruling:
        """Winnings of `ceiling` or more are banked without asking."""
        if written.draws:
            return self._by_draws(written, pot, ceiling)
        return self._by_amount(written, pot, ceiling)

    def _by_draws(self, written: Written, pot: int, ceiling: int) -> Ruling:
        """A log does not say which pick a player took, so each is followed."""
        waiting = [_Step(self.rules.function.opening(pot), written.draws, 0, ())]
        seen: set[tuple[Position, Draws, int]] = set()
        ways: dict[Ending, Way] = {}
        faults: list[tuple[Draws, Ruling]] = []  # each with the words that it leaves unexplained
        while waiting:
            step = waiting.pop()
            if (step.position, step.left, step.draws) in seen:
                continue
            seen.add((step.position, step.left, step.draws))
            outcome, left = self._follow(step, written, pot, ceiling)
            if isinstance(outcome, list):
                if left == step.left and step.draws > len(written.draws) + _MOST_IDLE_CALLS:
                    continue
                waiting += sorted(outcome, key=lambda each: each.position.winnings)
            elif outcome.fault:
                faults.append((left, outcome))
            else:
                (way,) = outcome.ways
                first = ways.setdefault(way.ending, way)
                if first.draws != way.draws:
                    ways[way.ending] = first._replace(draws_are_sure=False)
        if not ways:
            left, ruling = min(faults, key=lambda fault: len(fault[0]))  # the one that explains the most
            return _with_unread_draws(ruling, written.draws, left)
        return Ruling(tuple(sorted(ways.values(), key=lambda way: -way.ending.banked)))

    def _follow(self, step: _Step, written: Written, pot: int, ceiling: int) -> tuple[list[_Step] | Ruling, Draws]:
        """One call of the turn function: the steps that may follow or how the turn ends, and the words left."""
        draw, count = self.words.draw, step.draws + 1
        unfinished = (Way(Ending(step.position.winnings), step.draws),)
        dice = WrittenDice(step.left)
        try:
            offer = self.rules.function.call(step.position, dice, self.rules.opening(pot))
        except OutOfDraws:
            return Ruling(unfinished, f"has too few dice written for {draw} {count}.", stalled=True), step.left
        except CannotBeDrawn as error:
            return Ruling(unfinished, f"cannot have made {draw} {count} as it is written: {error}"), step.left
        left = dice.left
        if not left and offer.endings:
            return self._end(step, offer, written, pot, ceiling), left
        if not left and not self._goes_on_without_dice(offer, pot):
            fault = f"stopped short: after {draw} {count} the rules leave no choice but to {draw} on."
            return Ruling((Way(Ending(offer.ways_on[0].winnings), count),), fault, stalled=True), left
        if not _must_stop(offer, ceiling):
            steps = []
            for option, position in enumerate(offer.ways_on, len(offer.endings)):
                choices = self._choices(step, offer, option, pot, ceiling)
                steps.append(_Step(position, left, count, choices))
            return steps, left
        ending = offer.endings[0]
        resumed = None if ending.bust or offer.asked else self._resume(pot, ending.banked)
        if resumed:
            return [_Step(resumed, left, count, step.choices)], left
        if ending.bust:
            fault = f"went on after a bust: the turn should have ended with {draw} {count}."
        else:
            fault = f"went on after {draw} {count}, where {ending.banked} had to be banked."
        return Ruling((Way(ending, count),), fault), left

    def _goes_on_without_dice(self, offer: Offer, pot: int) -> bool:
        """Whether the next call draws nothing, as one that only scores what was drawn before."""
        try:
            self.rules.function.call(offer.ways_on[0], WrittenDice(()), self.rules.opening(pot))
        except OutOfDraws:
            return False
        return True

    def _end(self, step: _Step, offer: Offer, written: Written, pot: int, ceiling: int) -> Ruling:
        count = step.draws + 1
        for option, ending in enumerate(offer.endings):
            if written.banked in (None, ending.banked) and (ending.bust or not written.bust):
                return Ruling((Way(ending, count, self._choices(step, offer, option, pot, ceiling)),))
        right = offer.endings[0]
        if right.bust:
            did = f"banked {written.banked}"
            why = f"the turn busts at {self.words.draw} {count}"
        else:
            did = "is marked bust" if written.bust else f"banked {written.banked}"
            why = f"these {self.words.draws} win {right.banked}{self._from(pot)}"
        return Ruling((Way(right, count),), f"{did}, but {why}: it should be {right.banked}.")

    @staticmethod
    def _choices(step: _Step, offer: Offer, option: int, pot: int, ceiling: int) -> tuple[FreeChoice, ...]:
        """The choices so far, and this one if it was free."""
        if offer.asked is None or _must_stop(offer, ceiling):
            return step.choices
        return (*step.choices, FreeChoice(pot, offer.asked.winnings, option < len(offer.endings), offer, option))

    def _from(self, pot: int) -> str:
        return f" from a pot of {pot}" if self.rules.has_pot else ""

    def _by_amount(self, written: Written, pot: int, ceiling: int) -> Ruling:
        endings = self._endings(pot, ceiling)
        fitting = sorted(ending for ending in endings if written.banked in (None, ending.banked))
        banks = [ending for ending in fitting if not ending.bust]
        busts = [ending for ending in fitting if ending.bust]
        if written.bust:
            possible = busts
        elif written.bust is False:
            possible = banks or busts
        else:  # in a log that marks no busts, a 0 stands for one
            possible = banks + busts if written.banked else busts + banks
        if not possible:
            amount = written.banked or 0
            return Ruling((Way(Ending(amount, bool(written.bust))),), self._impossible(written, pot, list(endings)))
        ways = []
        for ending in possible:
            was_free = not endings[ending] and not (busts and written.bust is None)
            ways.append(Way(ending, None, (FreeChoice(pot, ending.banked, banks=True),) if was_free else ()))
        return Ruling(tuple(ways))

    def _impossible(self, written: Written, pot: int, endings: list[Ending]) -> str:
        amounts = [ending.banked for ending in endings if ending.bust or not written.bust]
        amount = written.banked
        if amount is None or not amounts:
            return f"is marked bust, but no turn{self._from(pot)} can bust: it should have ended in a bank."
        if self.rules.has_pot and not written.bust and amount > pot >= max(amounts):
            return f"banked {amount}, more than the pot: it should be {max(amounts)} at most."
        nearest = min(amounts, key=lambda each: abs(each - amount))
        how = "no bust can keep" if written.bust else f"no {self.words.draws} can win"
        return f"banked {amount}, which {how}{self._from(pot)} at this point: the nearest amount is {nearest}."


def _with_unread_draws(ruling: Ruling, draws: Draws, left: Draws) -> Ruling:
    """Totals are of what was written, so the draws after a fault count too, at the same number of dice each."""
    (way,) = ruling.ways
    unread = len(left) - left.count(BREAK)
    read = len(draws) - draws.count(BREAK) - unread
    made = way.draws or 0
    more = round(unread * made / read) if read > 0 else unread
    return ruling._replace(ways=(way._replace(draws=made + more),))


def _must_stop(offer: Offer, ceiling: int) -> bool:
    return not offer.ways_on or (offer.asked is not None and offer.asked.winnings >= ceiling)


def _reachable_endings(graph: Graph, ceiling: int) -> dict[Ending, bool]:
    """Each way in which a turn can end, and whether it can end so without the player choosing to."""
    chain = graph.chain
    is_free = np.zeros(graph.size, bool)
    is_free[graph.choice_nodes] = graph.is_open & (graph.winnings < ceiling)
    must_bank = np.zeros(graph.size, bool)
    must_bank[graph.choice_nodes] = graph.winnings >= ceiling

    sources = np.repeat(np.arange(graph.size), np.diff(chain.first))
    allowed = ~must_bank[sources] | (graph.arrays.ending_of[chain.targets] >= 0)
    sources, targets = sources[allowed], chain.targets[allowed]
    moves = csr_array((np.ones(len(sources)), (sources, targets)), shape=(graph.size, graph.size))
    reached = np.zeros(graph.size, bool)
    reached[breadth_first_order(moves, 0, return_predecessors=False)] = True

    forced = np.zeros(graph.size, bool)
    forced[targets[reached[sources] & ~is_free[sources]]] = True
    return {graph.ending(number): bool(forced[node]) for number, node in enumerate(graph.ending_nodes) if reached[node]}


def read_draws(rules: TurnRules, text: str) -> Draws:
    """A cell's words, with a break after each throw if slashes or semicolons part them."""
    throws = label(text).replace(";", BREAK).replace("|", BREAK).split(BREAK)
    words = [rules.read_draws(throw) for throw in throws]
    if not any(words):
        raise InputError(f"'{text}' holds no {rules.words.draws}. Write them out, or leave the cell empty.")
    if len(words) == 1 or all(len(throw) == 1 for throw in words):
        return tuple(word for throw in words for word in throw)
    return tuple(word for throw in words for word in (*throw, BREAK))
