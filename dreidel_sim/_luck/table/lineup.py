"""The players at a table: from how the table stands to the play that its next turn will have."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..._output.errors import InputError
from ..arrays import NOT_FOUND, GrowingArray, Numbering, first_of_each
from ..players.player import Player, Situation
from ..players.plays import Play, most_risked
from ..players.seating import new_player
from ..players.strategies import BestWin
from ..turn.function import Ending
from ..turn.graph import NO_CEILING, Graph, lots
from .keys import GAPS, NO_SCORES, WHOLE_SCORES, Detail, forget, laps_needed, scores_needed
from .openings import Openings, guess_openings
from .play_keys import WHOLE_TABLE, KnownPlays, keys_of, new_weights
from .referee import Referee
from .rules import NOBODY, records


class BestPlans(NamedTuple):
    """What `best-win` does at every table that can arise."""

    tables: Numbering
    detail: Detail
    play_at: Array  # [table]: a number in `plays`, where a best-win seat is to play
    plays: Sequence[Play]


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
        self._openings = Openings(referee)
        self._numbers: dict[tuple[Graph, int, int, int], int] = {}
        self._most_risked: dict[int, int] = {}
        self._solved_seats = [seat for seat, each in enumerate(seats) if best and isinstance(each.strategy, BestWin)]
        # A play's *results* are the endings that it can come to. They lie end to end, play by play.
        self.results = GrowingArray(np.int32, len(Ending._fields))
        self.results_at = GrowingArray(np.int32)
        self.results_at.extend([0])
        self._forget_keys()

    @classmethod
    def of(cls, referee: Referee, strategies: Sequence[Strategy]) -> "Lineup":
        """Every strategy is tried on every pot, so that a faulty one is refused before any work."""
        players = {strategy: new_player(strategy, referee.turn) for strategy in dict.fromkeys(strategies)}
        for player in players.values():
            for graph in referee.graphs:
                player.plan(graph, Situation())
        return cls(referee, [players[strategy] for strategy in strategies])

    def _forget_keys(self) -> None:
        """They were made while the strategies seemed to read less of the table."""
        self._read_count = sum(len(player.reads) for player in self.players)
        reads = [self._what_decides(seat) for seat in range(len(self.seats))]
        self._weights = new_weights([self.players.index(player) for player in self.seats], reads)
        self._keys, self._play_of_key = Numbering([0]), GrowingArray(np.int32)

    def _what_decides(self, seat: int) -> set[str]:
        """What this seat's play depends on, besides the pot."""
        if self.best and seat in self._solved_seats:
            return {WHOLE_TABLE, "lap"} if self.best.detail.laps else {WHOLE_TABLE}
        turn = self.referee.turn
        reads = self.seats[seat].reads | turn.sees
        if self.referee.ceiling(0) != NO_CEILING:
            reads.add("score")
        if turn.player_keeps.names or turn.table_keeps.names:
            reads.add("kept")
        return reads

    @property
    def reads(self) -> set[str]:
        """The fields of a Situation that anything at this table has been seen to read, so far."""
        after_turn = self.referee.after_turn
        reads = {"lap"} & after_turn.reads if after_turn else set()
        return reads.union(self.referee.turn.sees, *(player.reads for player in self.players))

    def detail(self, scores: int, lap_horizon: int) -> Detail:
        """What must be remembered of a table, with at least these scores. Endless laps are counted to the horizon."""
        rules, reads, has_after_turn = self.referee.rules, self.reads, self.referee.after_turn is not None
        scores = max(scores, scores_needed(rules), GAPS if "lead" in reads else NO_SCORES)
        if has_after_turn or "score" in reads:
            scores = WHOLE_SCORES
        laps = laps_needed(rules)
        if has_after_turn or "waiting" in reads:  # these see the queue, so it matters where a lap begins
            laps = max(laps, 1)
        if "lap" in reads and not rules.laps:
            laps = lap_horizon
        if self.best:
            return Detail(max(scores, self.best.detail.scores), max(laps, self.best.detail.laps))
        return Detail(scores, laps)

    def known_plays(self) -> KnownPlays:
        """The plays of the tables that have been asked about, for a kernel to look up."""
        with self.lock:
            return KnownPlays(self._weights, self._keys.keys[:, 0], self._keys.slots, self._play_of_key.array)

    def play_numbers(self, tables: Array) -> Array:
        """For each table, which of `plays` its next turn has."""
        with self.lock:
            while True:
                numbers = self._keys.add(keys_of(self.referee.rules, self._weights, tables))
                try:
                    if self._keys.count > len(self._play_of_key):
                        plays = self._work_out(tables[first_of_each(numbers, len(self._play_of_key))])
                        if self._read_count != sum(len(player.reads) for player in self.players):
                            self._forget_keys()
                            continue
                        self._play_of_key.extend(plays)
                except BaseException:  # some keys now have a number, but no play
                    self._forget_keys()
                    raise
                return self._play_of_key.array.take(numbers)

    def _work_out(self, tables: Array) -> Array:
        fields, numbers = records(tables), np.empty(len(tables), np.int32)
        is_solved, draws_lots = np.isin(fields["seat"], self._solved_seats), fields["seat"] == NOBODY
        for index in np.flatnonzero(draws_lots):
            seats_in = (fields["out_from"][index, : len(self.seats)] == 0).sum()
            numbers[index] = self._number(_drawing_lots(int(seats_in)))
        if self.best:
            numbers[is_solved] = self._solved_plays(self.best, tables[is_solved])
        others = ~(is_solved | draws_lots)
        numbers[others] = self._planned_plays(tables[others])
        return numbers

    def _solved_plays(self, best: BestPlans, tables: Array) -> Array:
        forget(self.referee.rules, best.detail, tables)
        found = best.tables.find(tables)
        if (found == NOT_FOUND).any():
            raise InputError("best-win has no play at a table that these strategies cannot reach. Use sharp instead.")
        distinct, places = np.unique(best.play_at[found], return_inverse=True)
        return np.array([self._number(best.plays[each]) for each in distinct.tolist()], np.int32)[places]

    def _planned_plays(self, tables: Array) -> list[int]:
        turn, fields = self.referee.turn, records(tables)
        seats, rows = fields["seat"].tolist(), np.arange(len(tables))
        score, player_kept = (fields[name][rows, fields["seat"]].tolist() for name in ("scores", "player_kept"))
        pot, round, lap, waiting, closing, table_kept = (
            fields[name].tolist() for name in ("pot", "round", "lap", "waiting", "closing", "table_kept")
        )
        lead = self.referee.leads(tables).tolist()
        openings = list(map(turn.opening, pot, score, lead, round, lap, player_kept, table_kept))
        self._openings.admit(openings)
        situations = map(Situation, score, lead, round, lap, waiting, closing)
        return list(map(self._number, map(self._play, seats, map(turn.graph, openings), situations)))

    def _play(self, seat: int, graph: Graph, situation: Situation) -> Play:
        player = self.seats[seat]
        plan, floor = player.plan(graph, situation), player.floor(graph, situation)
        ceiling = self.referee.ceiling(situation.score)
        if ceiling != NO_CEILING:
            if id(plan) not in self._most_risked:
                self._most_risked[id(plan)] = most_risked(graph, plan)
            if ceiling > max(self._most_risked[id(plan)], floor - 1):
                ceiling = NO_CEILING
        return Play(graph, plan, min(floor, ceiling), ceiling)

    def _number(self, play: Play) -> int:
        number = self._numbers.setdefault((play.graph, id(play.plan), play.floor, play.ceiling), len(self.plays))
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
            return 1 + len(self.best.plays) // len(self.referee.graphs)
        amounts, total = np.unique(graph.winnings), 0
        for player in self.players:
            count = len(amounts) if player.reads else 1
            if self.referee.ceiling(0) != NO_CEILING and "score" not in self.referee.turn.sees:
                risked = graph.most_winnings if player.reads else most_risked(graph, player.plan(graph, Situation()))
                count *= 1 + int((amounts <= risked).sum())
            total += max(1, count)
        return total * guess_openings(self.referee)
