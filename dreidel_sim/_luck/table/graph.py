"""A whole game as a graph: every table that can arise, and where each result of its turn leads."""

from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, inlined
from ..._output.errors import Endless
from ..arrays import GrowingArray, Numbering
from ..chain import Chain, offsets, sort_chain, spans
from ..turn.graph import BANKED, LOST
from .keys import Detail, columns_in_use, forget
from .lineup import Lineup
from .referee import TableState
from .rules import NOBODY, TABLE_WIDTH, records
from .size import Size, undecided_seats

# In place of the seat to play, at a table that has no moves:
OVER = -1
BEYOND = -2  # the game goes on, but further than it has been listed

_MOVES_AT_ONCE = 16_000  # their tables stay in the processor's cache
_STEP_COST = 2000  # one step of the search takes as long as this many moves


@inlined
def has_moves(seats: Any) -> Any:
    """Whether a table with this seat to play, or each of several, is neither OVER nor BEYOND."""
    return seats >= 0


class TableGraph(NamedTuple):
    chain: Chain  # its `weights_at` points into the lineup's results
    seats: Array  # [node]: who is to play, NOBODY where lots are drawn, OVER or BEYOND
    plays: Array  # [node]: a number in the lineup's plays
    detail: Detail
    tables: Numbering
    order: Array  # [node]: its number in `tables`

    def turns(self) -> Array:
        """The nodes at which a seat is to play."""
        return np.flatnonzero(has_moves(self.seats) & (self.seats != NOBODY))

    def tables_at(self, nodes: Array) -> Array:
        return listed_tables(self.tables, self.order[nodes])


def listed_tables(listed: Numbering, numbers: Array | slice) -> Array:
    """Listed tables, with the columns that are not in use put back."""
    keys = listed.keys[numbers]
    tables = np.zeros((len(keys), TABLE_WIDTH), np.uint64)
    tables[:, listed.columns] = keys
    return tables


class Listing:
    """A search for tables, breadth first. A table is *found*, and later *followed* through the results of its turn."""

    def __init__(self, lineup: Lineup, detail: Detail, start: TableState) -> None:
        self._lineup, self.detail = lineup, detail
        referee = lineup.referee
        self._tables = Numbering(columns_in_use(referee.rules, referee.turn, referee.after_turn is not None))
        self._seats, self._plays, self._moves = GrowingArray(np.int8), GrowingArray(np.int32), GrowingArray(np.int32)
        self._targets: list[Array] = []
        self._reads, self._asked_before = lineup.reads, self._asked
        self._depth, self._end_of_level = 0, 1
        self.followed = self.work = 0
        self._find(start.batch())

    @property
    def is_whole(self) -> bool:
        return self.followed == self._tables.count

    @property
    def is_outdated(self) -> bool:
        """Whether something has turned out to read more of the table than it seemed to at first."""
        return self._lineup.reads != self._reads

    @property
    def _asked(self) -> int:
        after_turn = self._lineup.referee.after_turn
        return after_turn.asked if after_turn else 0

    def follow(self, work: int) -> None:
        """Go on for about as long as this many moves take."""
        lineup, stop = self._lineup, self.work + work
        while self.work < stop and not (self.is_whole or self.is_outdated):
            moves = self._moves.array[self.followed : self.followed + _MOVES_AT_ONCE // 2]
            moves = moves[: 1 + np.searchsorted(moves.cumsum(), _MOVES_AT_ONCE)]
            batch = slice(self.followed, self.followed + len(moves))
            results = spans(lineup.results_at.array[self._plays.array[batch]], moves)
            tables = listed_tables(self._tables, batch).repeat(moves, axis=0)
            if len(tables):
                lineup.referee.advance(tables, lineup.results.array.take(results, axis=0), checked=True)
                self._targets.append(self._find(tables))
            self.followed, self.work = batch.stop, self.work + max(len(tables), _STEP_COST)
            if self.followed >= self._end_of_level:
                self._depth, self._end_of_level = self._depth + 1, self._tables.count

    def _find(self, tables: Array) -> Array:
        """Their numbers. The new ones get their plays."""
        lineup, known = self._lineup, self._tables.count
        forget(lineup.referee.rules, self.detail, tables)
        numbers = self._tables.add(tables)
        if self._tables.count == known:
            return numbers
        new = listed_tables(self._tables, slice(known, self._tables.count))
        seats = np.where(records(new)["over"], OVER, records(new)["seat"].astype(np.int8))
        if lineup.best:  # it has no play past where its own listing stopped
            seats[lineup.best.play_at[lineup.best.tables.find(new)] == BEYOND] = BEYOND
        plays, is_played = np.zeros(len(new), np.int32), has_moves(seats)
        plays[is_played] = lineup.play_numbers(new[is_played])
        lineup.list_results()
        results_at = lineup.results_at.array
        moves = (results_at[plays + 1] - results_at[plays]) * is_played
        if not moves[is_played].all():
            raise Endless("With these strategies, a turn can never end. Set a limit, or use a strategy that banks.")
        self._seats.extend(seats)
        self._plays.extend(plays)
        self._moves.extend(moves)
        return numbers

    def size(self) -> Size:
        """The least that the whole graph can come to, given the tables found so far."""
        lineup, seats, plays = self._lineup, self._seats.array, self._plays.array
        positions = questions = 0
        if undecided := undecided_seats(lineup):
            choices = np.array([len(play.graph.winnings) for play in lineup.plays])
            positions = int(choices[plays[np.isin(seats, undecided)]].sum())
        if after_turn := lineup.referee.after_turn:
            # Results that differ in what the rule reads are questions of their own at every table.
            results, results_at = lineup.results.array, lineup.results_at.array
            read = results[:, [BANKED, LOST]] * [name in after_turn.reads for name in ("banked", "lost")]
            play_of_result = np.repeat(np.arange(len(results_at) - 1), np.diff(results_at))
            distinct = np.bincount(np.unique(np.column_stack([play_of_result, read]), axis=0)[:, 0])
            questions = max(self._asked - self._asked_before, int((distinct - 1)[plays[has_moves(seats)]].sum()))
        return Size(len(seats), int(self._moves.array.sum()), self._depth, positions, questions)

    def graph(self) -> TableGraph:
        """The graph so far. Tables that have not been followed are BEYOND."""
        seats, moves, plays = self._seats.array.copy(), self._moves.array.copy(), self._plays.array
        waiting = slice(self.followed, None)
        seats[waiting], moves[waiting] = np.where(seats[waiting] == OVER, OVER, BEYOND), 0
        self._targets = [np.concatenate(self._targets)]
        chain, order = sort_chain(offsets(moves), self._targets[0], self._lineup.results_at.array[plays])
        return TableGraph(chain, seats[order], plays[order], self.detail, self._tables, order)
