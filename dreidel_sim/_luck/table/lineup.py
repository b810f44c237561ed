"""The players at a table: from how the table stands to the play that its next turn will have."""

import threading
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..._output.errors import Endless, InputError
from ..arrays import NOT_FOUND, GrowingArray, Numbering
from ..players.player import Player, Situation
from ..players.plays import Play, most_risked
from ..players.seating import new_player
from ..players.strategies import BestWin
from ..turn.function import Ending
from ..turn.graph import BANKED, NO_CEILING, Graph, lots
from .keys import ALL_LAPS, GAPS, NO_SCORES, WHOLE_SCORES, Detail, forget, laps_needed, scores_needed
from .openings import Openings, guess_openings
from .referee import Referee
from .rules import NEVER, NOBODY, RANDOM, records
from .views import KnownPlays, View, keys_of, new_weights, views_of

_MOST_LOSSES = 5000  # a race is given up once every score is this many of a turn's worst losses below 0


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
        self._openings = Openings(referee, self.players)
        self._numbers: dict[tuple[Graph, int, int, int], int] = {}
        self._most_risked: dict[int, int] = {}
        self._is_solved = np.zeros(NOBODY + 1, bool)
        self._is_solved[: len(seats)] = [isinstance(each.strategy, BestWin) for each in seats]
        self._number_of_solved = np.full(len(best.plays) if best else 0, NOT_FOUND, np.int32)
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
        referee, turn = self.referee, self.referee.turn
        always = {"score"} if referee.ceiling(0) != NO_CEILING else set()
        always |= {
            name
            for name, keeps in (("player_kept", turn.player_keeps), ("table_kept", turn.table_keeps))
            if keeps.names
        }
        reads = [player.reads | turn.sees | always for player in self.seats]
        self._read_count = sum(len(player.reads) for player in self.players)
        self._weights = new_weights([*map(self.players.index, self.seats)], reads, referee.rules.starter == RANDOM)
        self._is_read = np.asarray(self._weights.any(axis=1))
        self._reads_scores = bool(set().union(*reads) & {"score", "lead", "waiting", "player_kept"})
        self._keys, self._play_of_key = Numbering([0]), GrowingArray(np.int32)

    @property
    def reads(self) -> set[str]:
        """The fields of a Situation that anything at this table has been seen to read, so far."""
        after_turn = self.referee.after_turn
        reads = {"lap"} & after_turn.reads if after_turn else set()
        return reads.union(self.referee.turn.sees, *(player.reads for player in self.players))

    def detail(self, scores: int) -> Detail:
        """What must be remembered of a table, with at least these scores."""
        rules, reads, has_after_turn = self.referee.rules, self.reads, self.referee.after_turn is not None
        scores = max(scores, scores_needed(rules), GAPS if "lead" in reads else NO_SCORES)
        if has_after_turn or "score" in reads:
            scores = WHOLE_SCORES
        laps = laps_needed(rules)
        if has_after_turn or "waiting" in reads:  # these see the queue, so it matters where a lap begins
            laps = max(laps, 1)
        if "lap" in reads and not rules.laps:
            laps = ALL_LAPS
        if self.best:
            return Detail(max(scores, self.best.detail.scores), max(laps, self.best.detail.laps))
        return Detail(scores, laps)

    def known_plays(self) -> KnownPlays:
        """The plays of the views that have been asked about, for a kernel to look up."""
        with self.lock:
            keys = self._keys
            return KnownPlays(
                self._weights, self._is_read, self._reads_scores, keys.keys[:, 0], keys.slots, self._play_of_key.array
            )

    def play_numbers(self, tables: Array) -> Array:
        """For each table, which of `plays` its next turn has."""
        if not self.best:
            return self.plays_for(views_of(self.referee.rules, tables))
        numbers, is_solved = np.empty(len(tables), np.int32), self._is_solved[records(tables)["seat"]]
        numbers[is_solved] = self._solved_plays(self.best, tables[is_solved])
        if not is_solved.all():
            numbers[~is_solved] = self.plays_for(views_of(self.referee.rules, tables[~is_solved]))
        return numbers

    def _solved_plays(self, best: BestPlans, tables: Array) -> Array:
        forget(self.referee.rules, best.detail, tables)
        found = best.tables.find(tables)
        solved = best.play_at[found]
        if (found == NOT_FOUND).any() or (solved < 0).any():  # NO_PLAY or BEYOND
            raise InputError(
                "best-win, and sharp in a small game, have no play at a table that these strategies cannot reach. "
                "Use sharp:quick instead."
            )
        with self.lock:
            for each in np.unique(solved[self._number_of_solved[solved] == NOT_FOUND]).tolist():
                self._number_of_solved[each] = self._number(best.plays[each])
            return self._number_of_solved.take(solved)

    def plays_for(self, views: Array) -> Array:
        """For each view, which of `plays` its turn has."""
        with self.lock:
            while True:
                keys = keys_of(self.known_plays(), views)
                numbers = self._keys.find(keys)
                if (numbers != NOT_FOUND).all():
                    return self._play_of_key.array.take(numbers)
                self._add_missing(views, keys, numbers)

    def add_plays(self, views: Array) -> None:
        """Make the plays of these views known, unless a strategy turns out to read more of the table."""
        with self.lock:
            keys = keys_of(self.known_plays(), views)
            self._add_missing(views, keys, self._keys.find(keys))

    def _add_missing(self, views: Array, keys: Array, numbers: Array) -> None:
        missing = np.flatnonzero(numbers == NOT_FOUND)
        new = missing[np.unique(keys[missing, 0], return_index=True)[1]]
        plays = self._work_out(views[:, new])
        if self._read_count == sum(len(player.reads) for player in self.players):
            self._keys.add(keys[new])
            self._play_of_key.extend(plays)
        else:
            self._forget_keys()

    def _work_out(self, views: Array) -> list[int]:
        turn, seen = self.referee.turn, [View(*row) for row in views.T.tolist()]
        names = ("pot", "player_kept", "table_kept", *turn.sees)
        opens = attrgetter(*names)  # what decides a view's opening
        different = dict.fromkeys(opens(view) for view in seen if view.seat != NOBODY)
        openings = {values: turn.opening(**dict(zip(names, values, strict=True))) for values in different}
        self._openings.admit(openings.values())
        graphs = {values: turn.graph(opening) for values, opening in openings.items()}
        plays = (
            _drawing_lots(view.seats_in) if view.seat == NOBODY else self._play(view, graphs[opens(view)])
            for view in seen
        )
        return list(map(self._number, plays))

    def _play(self, view: View, graph: Graph) -> Play:
        self._check_depth(view, graph)
        player = self.seats[view.seat]
        situation = Situation(view.score, view.lead, view.round, view.lap, view.waiting, bool(view.closing))
        plan, floor = player.plan(graph, situation), player.floor(graph, situation)
        ceiling = self.referee.ceiling(situation.score)
        if ceiling != NO_CEILING:
            if id(plan) not in self._most_risked:
                self._most_risked[id(plan)] = most_risked(graph, plan)
            if ceiling > max(self._most_risked[id(plan)], floor - 1):
                ceiling = NO_CEILING
        return Play(graph, plan, min(floor, ceiling), ceiling)

    def _check_depth(self, view: View, graph: Graph) -> None:
        """Each new low is worked out in Python, so the stop at a million draws would take minutes to come."""
        rules, highest = self.referee.rules, max(view.score, view.score - view.lead)
        ends_anyway = rules.laps or self.referee.after_turn or (rules.has_pot and rules.refill == NEVER)
        if highest < 0 and not ends_anyway and highest < _MOST_LOSSES * int(graph.endings[:, BANKED].min()) < 0:
            raise Endless(
                f"Every score has fallen to {highest:,} or lower, so the run was stopped: with these rules and "
                "strategies, the target may never be reached. Make the losses smaller, bank sooner, or set laps."
            )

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
