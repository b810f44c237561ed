"""What a turn or a bot may see of the table, in any game that people could play.

The tables themselves are too many to list, so each reading is bounded by itself. That takes in some that cannot arise.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product

from ..._output.errors import InputError
from ..._output.progress import progress
from ..._output.words import listing
from ..table.referee import Referee
from ..turn.graph import BANKED, PLAYER_KEPT, TABLE_KEPT, Graph
from ..turn.positions import Position

# Where the rules set no bound, the page has these.
MOST_LAPS = 100
_LOSSES = 10  # a score may fall by this many of the worst loss, and in any case as far below 0 as the target is above

MOST_OPENINGS = 40_000
_OVERHEAD = 50  # what a graph costs besides its moves
_SAMPLE = 20  # graphs, spread over a batch, that are enough to judge its size by

Readings = dict[str, int]


class TooLarge(InputError):
    """The turns pass the limit. The message is the reason."""


class Reach:
    """It plays every game at once, lap by lap, and explores each turn that it comes to.

    Those that are not `known` already may have `most_moves` in all.
    """

    def __init__(self, referee: Referee, most_moves: int, known: set[Graph]) -> None:
        self.rules, self.options = referee.rules, referee.options
        self.turn = turn = referee.turn
        self.graphs: dict[str, Graph] = {}  # by the key of their readings
        self.moves, self._most_moves, self._known = 0, most_moves, known
        self.opening_names = [
            *(["pot"] if turn.has_pot else []),
            *sorted(turn.sees),
            *(["player_kept"] if turn.player_keeps.names else []),
            *(["table_kept"] if turn.table_keeps.names else []),
        ]
        self.pots = set(referee.full_pots)
        self.player_kept, self.table_kept = {0}, {0}
        self.lowest, self.highest = min(self.options.points), max(self.options.points)
        self.step = math.gcd(*self.options.points)  # of which every score is a multiple
        self._overdrawn = self._worst_loss = 0

        laps = self.rules.rounds * self.rules.laps + self.options.last_turn if self.rules.laps else MOST_LAPS
        for lap in range(1, laps + 1):
            if not self._play_a_lap(is_last=lap == laps):
                break

    def _play_a_lap(self, is_last: bool) -> bool:
        """Whether anything new came of it. A player's own score and fields change only once in a lap."""
        at_first, own = self._state(), (self.lowest, self.highest, set(self.player_kept))
        for _ in range(self.rules.players):
            before = self._state()
            batch = list(islice(self._readings(self.opening_names, *own), MOST_OPENINGS + 1))
            foreseen = batch if is_last else list(islice(self.readings(self.opening_names), MOST_OPENINGS + 1))
            if len(foreseen) > MOST_OPENINGS:
                raise self._too_large(foreseen)
            self._explore(batch, foreseen)
            for readings in batch:
                self._take_in(readings, own[0], own[1])
            if self._state() == before:
                break
        return self._state() != at_first

    def _state(self) -> tuple[int, ...]:
        return len(self.pots), len(self.player_kept), len(self.table_kept), self.lowest, self.highest, self.step

    def opening(self, readings: Readings) -> Position:
        return self.turn.opening(**{name: readings[name] for name in self.opening_names})

    def _explore(self, batch: list[Readings], foreseen: list[Readings]) -> None:
        """It stops as soon as those of the batch show that all that are foreseen will be too large."""
        to_come = len(foreseen) - len(self.graphs)
        new = [readings for readings in batch if key_of(readings, self.opening_names) not in self.graphs]
        stride, before = 1 + len(new) // _SAMPLE, self.moves
        new = [readings for start in range(stride) for readings in new[start::stride]]
        with progress("Exploring the turns", len(new), "openings") as advance:
            for done, readings in enumerate(new, 1):
                graph = self.graphs[key_of(readings, self.opening_names)] = self.turn.graph(self.opening(readings))
                if graph not in self._known:
                    self.moves += _OVERHEAD + len(graph.chain.targets)
                expected = before + (self.moves - before) * (to_come / done if done >= _SAMPLE else 1)
                if expected > self._most_moves:
                    raise self._too_large(foreseen)
                advance(1)

    def _too_large(self, batch: list[Readings]) -> TooLarge:
        kept = {"player_kept": self.turn.player_keeps.names, "table_kept": self.turn.table_keeps.names}
        counts = {name: len({readings[name] for readings in batch}) for name in self.opening_names}
        causes = [
            f"{listing(kept.get(name, [name]))} ({count:,} values or more)"
            for name, count in counts.items()
            if count > 1
        ]
        why = f", since a turn differs with {listing(causes)}" if causes else ""
        return TooLarge(f"its turns have more than the {self._most_moves:,} moves that a page can hold{why}.")

    def _take_in(self, readings: Readings, lowest: int, highest: int) -> None:
        endings = self.graphs[key_of(readings, self.opening_names)].endings
        amounts, pot = set(endings[:, BANKED].tolist()), readings.get("pot", 0)
        self.player_kept.update(endings[:, PLAYER_KEPT].tolist())
        self.table_kept.update(endings[:, TABLE_KEPT].tolist())
        if self.options.refill != "turn":
            self.pots.update(pot - amount for amount in amounts if 0 < amount < pot)
        self.step = math.gcd(self.step, *amounts)
        self._overdrawn = max(self._overdrawn, max(amounts) - pot)
        self._worst_loss = min(self._worst_loss, *amounts)

        floor = -math.inf if self.rules.laps else min(-self.rules.target, _LOSSES * self._worst_loss)
        self.lowest = min(self.lowest, int(max(floor, readings.get("score", lowest) + min(amounts))))
        from_score = readings.get("score", min(highest, self._below_target))
        self.highest = max(self.highest, int(min(self._most_by_pot(1), from_score + max(amounts))))

    @property
    def _below_target(self) -> float:
        return self.rules.target - 1 if self.rules.target else math.inf

    def _most_by_pot(self, pot: int) -> float:
        """The highest that a score can be while this much is in a pot that is never refilled."""
        if not self.rules.has_pot or self.options.refill != "never":
            return math.inf
        earlier_rounds = (self.rules.rounds - 1) * (self.options.full_pot + self._overdrawn)
        return max(self.options.points) + earlier_rounds + self.options.full_pot - pot

    def readings(self, names: Sequence[str]) -> Iterator[Readings]:
        """Every way for these readings to stand."""
        return self._readings(names, self.lowest, self.highest, self.player_kept)

    def _readings(self, names: Sequence[str], lowest: int, highest: int, player_kept: set[int]) -> Iterator[Readings]:
        rules = self.rules
        ranges: dict[str, Sequence[int]] = {
            "pot": sorted(self.pots, reverse=True),
            "round": range(1, rules.rounds + 1),
            "lap": range(1, (rules.laps or MOST_LAPS) + 1),
            "player_kept": sorted(player_kept),
            "table_kept": sorted(self.table_kept),
            "seat": range(rules.players),
            "waiting": range(rules.players),
            "closing": range(1 + self.options.last_turn),
        }
        free = [name for name in names if name in ranges]
        for values in product(*(ranges[name] for name in free)):
            readings = dict(zip(free, values, strict=True))
            for scores in self._scores(names, readings.get("pot", 1), lowest, highest):
                yield readings | scores

    def _scores(self, names: Sequence[str], pot: int, lowest: int, highest: int) -> Iterator[Readings]:
        """The player's score lies between `lowest` and `highest`. A rival may have played since."""
        plays_on = self.options.equal_turns or self.options.last_turn
        most = self._most_by_pot(pot)
        top = int(min(highest, most, self._below_target))
        rivals_top = int(min(self.highest, most, math.inf if plays_on else self._below_target))
        if "score" not in names:
            leads = self._between(lowest - rivals_top, top - self.lowest)
            yield from ({"lead": lead} for lead in leads) if "lead" in names else [{}]
            return
        for score in self._between(lowest, top):
            leads = self._between(score - rivals_top, score - self.lowest)
            yield from ({"score": score, "lead": lead} for lead in leads) if "lead" in names else [{"score": score}]

    def _between(self, low: int, high: int) -> range:
        step = self.step or 1
        return range(-(-low // step) * step, high + 1, step)


def key_of(readings: Readings, names: Sequence[str]) -> str:
    """As `keyOf` in game.js makes it."""
    return ",".join(str(readings[name]) for name in names)
