"""One written turn, held against the turn function or, if only its amount was written, against the turn's graph."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..players.plays import Play
from ..turn.dice import OutOfDraws
from ..turn.explorer import TurnRules
from ..turn.function import Ending, Offer, Pick
from ..turn.graph import Graph
from ..turn.positions import Position, exact
from ..turn.size import TurnTooLarge
from .dice import BREAK, CannotBeDrawn, Draws, Fall, WrittenDice

# Given a position and the draws that forced a bank from it: where a player who went on anyway stands, if that is legal.
Resume = Callable[[TurnRules, Position, Sequence[Any]], Position | None]
_MOST_IDLE_CALLS = 100  # that draw nothing, and so could loop for ever


class Written(NamedTuple):
    """What a row says about a turn."""

    draws: Draws = ()
    banked: int | None = None
    bust: bool | None = None  # False if the log marks its busts, but not this turn; None if it marks none
    picks: tuple[int, ...] = ()  # the place of each in the list that the turn function returned, from 0
    open: bool = False  # its banked cell was left empty, so it may not have ended
    die: str = ""  # which was used, if the log says


@dataclass(frozen=True)
class Start:
    """How a turn begins. Winnings of `ceiling` or more are banked without asking."""

    check: "TurnCheck"
    position: Position = field(compare=False)
    ceiling: int
    key: Hashable  # tells positions apart

    def graph(self) -> Graph | None:
        return self.check.graph(self.position)


class FreeChoice(NamedTuple):
    """Where a player had several options. Without the draws, the offer is unknown."""

    winnings: int | None  # that could be banked or risked; None if the choice was of another kind
    banks: bool
    offer: Offer | None = None
    option: int = 0  # the one taken


class Way(NamedTuple):
    """One way in which a written turn can have gone."""

    ending: Ending
    draws: int | None = None
    choices: tuple[FreeChoice, ...] = ()
    falls: tuple[Fall, ...] = ()
    draws_are_sure: bool = True  # False if the dice, written in one run, can be parted into more or fewer throws


class Ruling(NamedTuple):
    """The ways in which a turn can have gone, the likeliest first. With a fault, the one that it should have gone."""

    ways: tuple[Way, ...]
    fault: str = ""  # it follows the player's name
    stalled: bool = False  # the draws end where the player must go on


class _Step(NamedTuple):
    """How far the written draws have been followed."""

    position: Position
    left: Draws
    picks: tuple[int, ...]
    draws: int = 0
    choices: tuple[FreeChoice, ...] = ()
    falls: tuple[Fall, ...] = ()

    def ending(self, ending: Ending, fault: str = "", stalled: bool = False) -> "_End":
        return _End(Ruling((Way(ending, self.draws, self.choices, self.falls),), fault, stalled), self.left)

    def taking(self, option: int, offer: Offer, is_free: bool) -> "_Step":
        banks = option < len(offer.endings)
        step = self if banks else self._replace(position=offer.ways_on[option - len(offer.endings)])
        if not (is_free and offer.is_choice):
            return step
        winnings = offer.asked.winnings if offer.asked is not None and offer.ways_on else None
        return step._replace(choices=(*self.choices, FreeChoice(winnings, banks, offer, option)))


class _End(NamedTuple):
    ruling: Ruling
    left: Draws  # the words that it leaves unexplained


class TurnCheck:
    def __init__(self, rules: TurnRules, resume: Resume) -> None:
        self.rules, self.words, self._resume = rules, rules.words, resume
        self.is_too_large = False  # to explore, as far as is known
        self.rule_on = lru_cache(maxsize=50_000)(self._rule_on)
        self._endings = lru_cache(maxsize=2000)(_reachable_endings)

    def start(self, position: Position, ceiling: int) -> Start:
        return Start(self, position, ceiling, exact(position))

    def graph(self, opening: Position) -> Graph | None:
        """It takes a while to find a turn too large, so after that no other opening is tried."""
        try:
            return None if self.is_too_large else self.rules.graph(opening)
        except TurnTooLarge:
            self.is_too_large = True
            return None

    def _rule_on(self, written: Written, start: Start) -> Ruling:
        return self._by_draws(written, start) if written.draws or written.picks else self._by_amount(written, start)

    def _by_draws(self, written: Written, start: Start) -> Ruling:
        """Unless the log says which pick a player took, each is followed."""
        waiting = [_Step(start.position, written.draws, written.picks)]
        seen: set[Hashable] = set()
        ways: dict[Ending, Way] = {}
        faults: list[_End] = []
        while waiting:
            step = waiting.pop()
            key = (exact(step.position), step.left, step.picks, step.draws)
            if key in seen:
                continue
            seen.add(key)
            steps = []
            for outcome in self._follow(step, written, start):
                if isinstance(outcome, _Step):
                    steps.append(outcome)
                elif outcome.ruling.fault:
                    faults.append(outcome)
                else:
                    (way,) = outcome.ruling.ways
                    first = ways.setdefault(way.ending, way)
                    if first.draws != way.draws:
                        ways[way.ending] = first._replace(draws_are_sure=False)
            waiting += sorted(steps, key=lambda each: each.position.winnings)
        if ways:
            return Ruling(tuple(sorted(ways.values(), key=lambda way: -way.ending.banked)))
        if not faults:  # the turn came round to where it had been, drawing nothing
            return Ruling((Way(Ending(0), 0),), f"has {self.words.draws} written, but the turn draws none.")
        return _with_unread_draws(min(faults, key=lambda fault: len(fault.left)), written.draws)

    def _follow(self, before: _Step, written: Written, start: Start) -> Iterator[_Step | _End]:
        """One call of the turn function: the steps that may follow, and the ways in which the turn ends."""
        draw, count, function = self.words.draw, before.draws + 1, self.rules.function
        dice = WrittenDice(before.left)
        try:
            offer, picks = function.listed(before.position, dice, start.position)
            step = before._replace(left=dice.words_left(), draws=count, falls=(*before.falls, *dice.falls))
        except OutOfDraws:
            fault = f"has too few dice written for {draw} {count}."
            yield before.ending(function.banking(before.position), fault, stalled=True)
            return
        except CannotBeDrawn as error:
            fault = f"cannot have made {draw} {count} as it is written: {error}"
            yield before.ending(function.banking(before.position), fault)
            return
        if count > len(written.draws) + len(written.picks) + _MOST_IDLE_CALLS and step.left == before.left:
            return

        is_free = offer.asked is None or offer.asked.winnings < start.ceiling
        endings = list(range(len(offer.endings)))
        ways_on = [len(endings) + way for way in range(len(offer.ways_on)) if is_free]
        if len(picks) > 1 and step.picks:
            picked = picks[step.picks[0]] if step.picks[0] < len(picks) else Pick(None, None, None)
            endings = [option for option in endings if option == picked.ending]
            ways_on = [option for option in ways_on if option == picked.way_on]
            if not endings and not ways_on:
                fault = f"took pick {step.picks[0] + 1} at {draw} {count}, which the rules do not allow there."
                yield step.ending(offer.endings[0] if offer.endings else function.banking(offer.ways_on[0]), fault)
                return
            step = step._replace(picks=step.picks[1:])

        if step.left and ways_on:
            yield from (step.taking(option, offer, is_free) for option in ways_on)
        elif step.left:
            yield self._past_the_end(step, offer.endings[endings[0]], offer, dice.drawn)
        else:
            ends = list(self._ends(step, offer, endings, written, start, is_free))
            onward = [step.taking(option, offer, is_free) for option in ways_on]
            if step.picks or not ends or ends[0].ruling.fault:  # a call may draw nothing, and only score or offer picks
                idle = [each for each in onward if self._draws_nothing(each.position, start)]
                yield from idle
                ends = [] if idle and step.picks else ends
                if not idle and not ends:
                    fault = f"stopped short: after {draw} {count} the rules leave no choice but to {draw} on."
                    yield step.ending(function.banking(onward[0].position), fault, stalled=True)
            yield from ends

    def _past_the_end(self, step: _Step, ending: Ending, offer: Offer, drawn: Sequence[Any]) -> _Step | _End:
        draw = f"{self.words.draw} {step.draws}"
        if ending.bust:
            return step.ending(ending, f"went on after a bust: the turn should have ended with {draw}.")
        resumed = self._resume(self.rules, step.position, drawn) if offer.asked is None else None
        if resumed:
            return step._replace(position=resumed)
        return step.ending(ending, f"went on after {draw}, where {ending.banked} had to be banked.")

    def _draws_nothing(self, position: Position, start: Start) -> bool:
        try:
            self.rules.function.call(position, WrittenDice(()), start.position)
        except OutOfDraws:
            return False
        return True

    def _ends(
        self, step: _Step, offer: Offer, options: Sequence[int], written: Written, start: Start, is_free: bool
    ) -> Iterator[_End]:
        """With no amount written, the player took the most. Endings of one amount may leave different fields."""
        endings = {option: offer.endings[option] for option in options}
        fitting = {
            option: ending
            for option, ending in endings.items()
            if written.banked in (None, ending.banked) and (ending.bust or not written.bust)
        }
        for option, ending in fitting.items():
            if ending[:2] == next(iter(fitting.values()))[:2]:
                yield step.taking(option, offer, is_free).ending(ending)
        if endings and not fitting:
            right = endings[options[0]]
            did = "is marked bust" if written.bust and not right.bust else f"banked {written.banked}"
            why = f"these {self.words.draws} win {right.banked}{self._from(start)}"
            if right.bust:
                why = f"the turn busts at {self.words.draw} {step.draws}"
            yield step.ending(right, f"{did}, but {why}: it should be {right.banked}.")

    def _from(self, start: Start) -> str:
        return f" from a pot of {start.position.pot}" if self.rules.has_pot else ""

    def _by_amount(self, written: Written, start: Start) -> Ruling:
        is_bust = bool(written.bust) or (written.bust is None and not written.banked)
        as_written = self.rules.function.banking(start.position)._replace(banked=written.banked or 0, bust=is_bust)
        graph = start.graph()
        if graph is None:
            return Ruling((Way(as_written, None, () if is_bust else (FreeChoice(written.banked, banks=True),)),))
        endings = self._endings(graph, start.ceiling)
        fitting = sorted(ending for ending in endings if written.banked in (None, ending.banked))
        banks = [ending for ending in fitting if not ending.bust]
        busts = sorted((ending for ending in fitting if ending.bust), key=lambda ending: abs(ending.banked))
        if written.bust:
            possible = busts
        elif written.bust is False:
            possible = banks or busts
        else:  # in a log that marks no busts, a 0 stands for one
            possible = banks + busts if written.banked else busts + banks
        if not possible:
            return Ruling((Way(as_written),), self._impossible(written, start, list(endings)))
        ways = []
        for ending in possible:
            was_free = not (endings[ending] or ending.bust or (busts and written.bust is None))
            ways.append(Way(ending, None, (FreeChoice(ending.banked, banks=True),) if was_free else ()))
        return Ruling(tuple(ways))

    def _impossible(self, written: Written, start: Start, endings: list[Ending]) -> str:
        amounts = [ending.banked for ending in endings if ending.bust or not written.bust]
        amount = written.banked
        if amount is None or not amounts:
            return f"is marked bust, but no turn{self._from(start)} can bust: it should have ended in a bank."
        if self.rules.has_pot and not written.bust and amount > start.position.pot >= max(amounts):
            return f"banked {amount}, more than the pot: it should be {max(amounts)} at most."
        nearest = min(amounts, key=lambda each: abs(each - amount))
        how = "no bust can keep" if written.bust else f"no {self.words.draws} can win"
        return f"banked {amount}, which {how}{self._from(start)} at this point: the nearest amount is {nearest}."


def _with_unread_draws(end: _End, draws: Draws) -> Ruling:
    """Totals are of what was written, so the draws after a fault count too, at the same number of dice each."""
    (way,) = end.ruling.ways
    unread = len(end.left) - end.left.count(BREAK)
    read = len(draws) - draws.count(BREAK) - unread
    made = way.draws or 0
    more = round(unread * made / read) if read > 0 else unread
    return end.ruling._replace(ways=(way._replace(draws=made + more),))


def _reachable_endings(graph: Graph, ceiling: int) -> dict[Ending, bool]:
    """Each way in which a turn can end, and whether it can end so without the player choosing to."""
    reached = Play(graph, np.ones(graph.options_at[-1]), ceiling=ceiling).reached()
    is_free = np.zeros(graph.size, bool)
    is_free[graph.choice_nodes] = graph.is_open & (graph.winnings < ceiling)
    sources = np.repeat(np.arange(graph.size), np.diff(graph.chain.first))
    forced = np.zeros(graph.size, bool)
    forced[graph.chain.targets[reached[sources] & ~is_free[sources]]] = True
    return {graph.ending(number): bool(forced[node]) for number, node in enumerate(graph.ending_nodes) if reached[node]}
