"""The players at a table: from how the table stands to the play that its next turn will have."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, lean, unsigned
from ..._core.strategies import Strategy
from ..arrays import GrowingArray, Numbering
from ..players.player import Player, Situation
from ..players.plays import Play, most_risked
from ..players.seating import new_player
from ..turn.function import Ending
from ..turn.graph import NO_CEILING, Graph, lots
from .keys import Detail, forget
from .referee import Referee, records
from .rules import GAPS, NO_SCORES, WHOLE_SCORES, Rules, laps_needed, lead, scores_needed, seats_in


class BestPlans(NamedTuple):
    """What `best-win` does at every table that can arise."""

    tables: Numbering
    detail: Detail
    plan_at: Array  # [table + 1]: a number in `plans`, or -1 where another strategy plays. The last is always -1
    plans: list[Array]


# All that decides a play, which is remembered under it.
_KEY = np.dtype(
    [
        ("score", np.int32),
        ("lead", np.int32),
        ("lap", np.int32),
        ("pot", np.int16),
        ("round", np.int8),
        ("player", np.int8),
    ]
)
# Two stand-ins for a player. With the first, `pot` counts the lots. With the second, `lap` numbers the plan.
_DRAWING_LOTS, _BEST_PLAN = -1, -2


@lean
def _fill_keys(rules: Rules, tables: Array, player_at: Array, reads: Array, keys: Array) -> None:
    """What a seat does not read is left at its value in a turn played alone, so that more tables share a key."""
    for index in range(len(tables)):
        table, key = tables[index], keys[index]
        seat = unsigned(table.seat)
        key.player = player_at[seat]
        key.pot = table.pot if table.seat < rules.players else seats_in(rules, table)
        key.score = table.scores[seat] if reads[seat, 0] else 0
        key.lead = lead(rules, table) if reads[seat, 1] else 0
        key.round = table.round if reads[seat, 2] else 1
        key.lap = table.lap if reads[seat, 3] else 1


@cache
def _drawing_lots(count: int) -> Play:
    return Play(lots(count), np.full(count, 1 / count))


class Lineup:
    """Plays are worked out as they arise, and numbered. Any thread may ask."""

    def __init__(self, referee: Referee, seats: Sequence[Player], best: BestPlans | None = None) -> None:
        self.referee, self.seats, self.best = referee, seats, best
        self.players = list(dict.fromkeys(seats))
        self.plays: list[Play] = []
        self.lock = threading.RLock()
        self._player_at = np.array([*map(self.players.index, seats), _DRAWING_LOTS], np.int32)
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._most_risked: dict[int, int] = {}
        # A play's *results* are the endings that it can come to. They lie end to end, play by play.
        self.results = GrowingArray(np.int32, len(Ending._fields))
        self.results_at = GrowingArray(np.int32)
        self.results_at.extend([0])
        self._start_afresh()

    @classmethod
    def of(cls, referee: Referee, strategies: Sequence[Strategy]) -> "Lineup":
        """Every strategy is tried on every pot, so that a faulty one is refused before any work."""
        players = {strategy: new_player(strategy, referee.turn) for strategy in dict.fromkeys(strategies)}
        for player in players.values():
            for graph in referee.graphs:
                player.plan(graph, Situation())
        return cls(referee, [players[strategy] for strategy in strategies])

    def _start_afresh(self) -> None:
        """Forget the keys: they were made while the strategies seemed to read less of the table."""
        self._reads = np.zeros((len(self.seats) + 1, len(Situation._fields)), bool)
        self._reads[:-1] = [[name in player.reads for name in Situation._fields] for player in self.seats]
        self._reads[:-1, Situation._fields.index("score")] |= self.referee.ceiling(0) != NO_CEILING
        self._read_count = sum(len(player.reads) for player in self.players)
        self._keys, self._play_of_key = Numbering(_KEY.itemsize // 8), GrowingArray(np.int32)

    @property
    def reads(self) -> set[str]:
        """What anything at this table has been seen to read, so far."""
        after_turn = self.referee.after_turn
        reads = {"lap"} if after_turn and after_turn.reads_lap else set()
        return reads.union(*(player.reads for player in self.players))

    def detail(self, scores: int, lap_horizon: int) -> Detail:
        """What must be remembered of a table, with at least these scores. Endless laps are counted to the horizon."""
        rules, reads, has_after_turn = self.referee.rules, self.reads, self.referee.after_turn is not None
        scores = max(scores, scores_needed(rules), GAPS if "lead" in reads else NO_SCORES)
        if has_after_turn or "score" in reads:
            scores = WHOLE_SCORES
        laps = laps_needed(rules)
        if has_after_turn:  # it sees the queue, so it matters where a lap begins
            laps = max(laps, 1)
        if "lap" in reads and not rules.laps:
            laps = lap_horizon
        if self.best:
            return Detail(max(scores, self.best.detail.scores), max(laps, self.best.detail.laps))
        return Detail(scores, laps)

    def play_numbers(self, tables: Array) -> Array:
        """For each table, which of `plays` its next turn has."""
        packed = np.empty((len(tables), _KEY.itemsize // 8), np.uint64)
        keys = packed.view(_KEY)[:, 0]
        while True:
            reads = self._reads
            _fill_keys(self.referee.rules, records(tables), self._player_at, reads, keys)
            if self.best:
                simplified = tables.copy()
                forget(self.referee.rules, self.best.detail, simplified)
                plans = self.best.plan_at[self.best.tables.find(simplified)]
                planned = plans >= 0
                keys["player"][planned], keys["score"][planned], keys["lap"][planned] = _BEST_PLAN, 0, plans[planned]
            with self.lock:
                if reads is self._reads:
                    numbers = self._keys.add(packed)
                    if self._learn_new_keys():
                        return self._play_of_key.array.take(numbers)

    def _learn_new_keys(self) -> bool:
        """False if a strategy has turned out to read more than the keys hold."""
        if len(self._play_of_key) == self._keys.count:
            return True
        keys = self._keys.keys[len(self._play_of_key) : self._keys.count].view(_KEY)[:, 0].tolist()
        self._play_of_key.extend([self._number(self._play(*key)) for key in keys])
        if self._read_count == sum(len(player.reads) for player in self.players):
            return True
        self._start_afresh()
        return False

    def _play(self, score: int, lead: int, lap: int, pot: int, round: int, player_number: int) -> Play:
        if player_number == _DRAWING_LOTS:
            return _drawing_lots(pot)
        graph = self.referee.turn.graph(self.referee.turn.opening(pot))
        if self.best and player_number == _BEST_PLAN:
            return Play(graph, self.best.plans[lap])
        player, situation = self.players[player_number], Situation(score, lead, round, lap)
        plan, floor = player.plan(graph, situation), player.floor(graph, situation)
        ceiling = self.referee.ceiling(situation.score)
        if ceiling != NO_CEILING:
            if id(plan) not in self._most_risked:
                self._most_risked[id(plan)] = most_risked(graph, plan)
            if ceiling > max(self._most_risked[id(plan)], floor - 1):
                ceiling = NO_CEILING
        return Play(graph, plan, min(floor, ceiling), ceiling)

    def _number(self, play: Play) -> int:
        number = self._numbers.setdefault((id(play.plan), play.floor, play.ceiling), len(self.plays))
        if number == len(self.plays):
            self.plays.append(play)
        return number

    def list_results(self) -> None:
        """Bring `results` up to date with `plays`."""
        with self.lock:
            for play in self.plays[len(self.results_at) - 1 :]:
                self.results.extend(play.graph.endings[play.endings])
                self.results_at.extend([len(self.results)])

    def count_plays(self, graph: Graph) -> int:
        """About how many plays there can be from this graph's pot, judged before any has arisen."""
        if self.best:
            return 1 + len(self.best.plans) // len(self.referee.graphs)
        amounts, total = np.unique(graph.winnings), 0
        for player in self.players:
            count = len(amounts) if player.reads else 1
            if self.referee.ceiling(0) != NO_CEILING:
                risked = graph.most_winnings if player.reads else most_risked(graph, player.plan(graph, Situation()))
                count *= 1 + int((amounts <= risked).sum())
            total += max(1, count)
        return total
