"""Applying the table's rules: to a batch of tables for the solvers, and to one for replays and logs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, lean
from ..._output.errors import InputError
from ..turn.explorer import TurnRules
from ..turn.function import Ending
from ..turn.graph import BANKED, NO_CEILING, PLAYER_KEPT, TABLE_KEPT, Graph
from ..turn.positions import Position
from .after_turn import AfterTurn
from .options import TableOptions
from .rules import (
    EVERY_TURN,
    MAX_QUEUE,
    MAX_SCORE,
    NOBODY,
    TABLE,
    TABLE_WIDTH,
    Rules,
    TableRecord,
    bank,
    begin_lap,
    lead,
    move_on,
    open_by_lot,
    open_round,
    paid,
    records,
    winners,
)
from .views import LEAD, views_of


def score_too_large() -> InputError:
    return InputError(f"A score could pass {MAX_SCORE:,} above or below 0 in this game. Lower limit, laps or rounds.")


@lean
def _advance(rules: Rules, tables: Array, endings: Array, banking: bool, moving: bool) -> bool:
    """False if a score has grown too large."""
    for index in range(len(tables)):
        table = tables[index]
        if table.seat == NOBODY:
            if moving:
                open_by_lot(rules, table, endings[index, BANKED])
        else:
            if banking:
                bank(table, endings[index, BANKED], endings[index, PLAYER_KEPT], endings[index, TABLE_KEPT])
            if abs(table.scores[table.seat]) > MAX_SCORE:
                return False
            if moving:
                move_on(rules, table)
    return True


@lean
def _judge(rules: Rules, tables: Array, winning: Array, antes: Array) -> None:
    for index in range(len(tables)):
        table = tables[index]
        winning[index] = winners(rules, table)
        for seat in range(rules.players):
            antes[index, seat] = paid(rules, table.round, table.out_from[seat])


def _plain(tables: Array) -> TableRecord:
    """The first table of a batch in plain Python, on which the rules run as they are, with nothing to compile."""
    return SimpleNamespace(**{name: records(tables)[name][0].tolist() for name in TABLE.names or ()})


def _blank() -> TableRecord:
    return _plain(np.zeros((1, TABLE_WIDTH), np.uint64))


class TableState(NamedTuple):
    """One table between two turns, in plain Python. Seats count from 0."""

    scores: tuple[int, ...]
    playing: tuple[bool, ...]
    pot: int
    round: int
    lap: int
    seat: int | None  # who is to play. None while the opener is still to be drawn by lot, and once it is over
    lead: int  # of that seat
    queue: tuple[int, ...]  # who has yet to play in this lap, in order
    closing: bool  # whether the last turns of `last_turn` have begun
    player_kept: tuple[int, ...]  # [seat]: a number in the turn's `player_keeps`
    table_kept: int
    over: bool
    winners: tuple[int, ...]  # once it is over
    packed: bytes

    def batch(self) -> Array:
        return np.frombuffer(self.packed, np.uint64).reshape(1, TABLE_WIDTH).copy()


class Referee:
    """The rules of a whole game: those of the turn and of the table, and any `after_turn`."""

    def __init__(
        self,
        turn: TurnRules,
        options: TableOptions,
        after_turn: Callable[..., Any] | None = None,
        after_turn_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.turn, self.options = turn, options
        self.rules = options.table_rules(turn.has_pot, after_turn is not None)
        self.after_turn = AfterTurn(after_turn, after_turn_options or {}, self.rules, turn) if after_turn else None
        self._remembered: dict[tuple[bytes, Ending], TableState] = {}

    @property
    def full_pots(self) -> list[int]:
        """Those that a round can begin with. A game without a pot has the pot 0."""
        rules = self.rules
        player_counts = range(2, rules.players + 1) if rules.purse else [rules.players]
        return [rules.pot or rules.ante * players for players in player_counts] if rules.has_pot else [0]

    @cached_property
    def graphs(self) -> list[Graph]:
        """The turn from each pot that banking can leave, smallest first, with its other fields as a game begins."""
        return self.turn.graphs(self.full_pots, drains=self.rules.has_pot and self.rules.refill != EVERY_TURN)

    @property
    def foresees_all(self) -> bool:
        """Whether `graphs` has every turn that can arise, and the scores change by their endings alone."""
        return not (self.after_turn or self.turn.sees or self.turn.kept_names)

    def ceiling(self, score: int) -> int:
        """The winnings that a player with this score banks without being asked, since they reach the target."""
        rules = self.rules
        ends_at_once = rules.target and not (rules.equal_turns or rules.last_turn)
        return min(rules.target - score, NO_CEILING) if ends_at_once else NO_CEILING

    @cached_property
    def opening(self) -> TableState:
        """The table as a game begins."""
        table = _blank()
        table.scores[: self.rules.players] = self.rules.head_start.tolist()
        open_round(self.rules, table)
        return self._state(table)

    def opener(self, round: int) -> int | None:
        """The seat that the table's rules have open this round, or None if that depends on lots or on the scores."""
        openers, seats = set(), range(self.rules.players)
        for lowest in seats:
            table = _plain(self.opening.batch())
            table.round, table.scores[: len(seats)] = round - 1, [int(seat != lowest) for seat in seats]
            open_round(self.rules._replace(purse=0), table)
            openers.add(None if table.seat == NOBODY else table.opener)
        return openers.pop() if len(openers) == 1 else None

    def opening_of(self, table: TableState) -> Position:
        """The position with which the next turn begins."""
        assert table.seat is not None
        score, kept = table.scores[table.seat], table.player_kept[table.seat]
        return self.turn.opening(table.pot, score, table.lead, table.round, table.lap, kept, table.table_kept)

    def advance(self, tables: Array, endings: Array, checked: bool = False) -> None:
        """End a turn at every table, each with its row of `endings`. `checked` asks `after_turn` everything twice."""
        fields = records(tables)
        if not _advance(self.rules, fields, endings, True, self.after_turn is None):
            raise score_too_large()
        if self.after_turn:
            self.after_turn.apply(tables, endings, checked)
            _advance(self.rules, fields, endings, False, True)

    def judge(self, tables: Array) -> tuple[Array, Array]:
        """For each table that is over: its winners, as a bit for each seat, and the antes that each seat paid."""
        winning, antes = np.empty(len(tables), np.int64), np.empty((len(tables), self.rules.players), np.int64)
        _judge(self.rules, records(tables), winning, antes)
        return winning, antes

    def leads(self, tables: Array) -> Array:
        """The lead of whoever is to play at each table."""
        leads: Array = views_of(self.rules, tables)[LEAD]
        return leads

    def after(self, table: TableState, ending: Ending) -> TableState:
        """The table once the player's turn has ended so."""
        after = self._remembered.get((table.packed, ending))
        if after is None:
            if len(self._remembered) > 50_000:
                self._remembered.clear()
            tables = table.batch()
            self.advance(tables, np.array([ending], np.int32))
            after = self._remembered[table.packed, ending] = self.state(tables)
        return after

    def openings(self, table: TableState) -> list[TableState]:
        """The equally likely tables once lots are drawn for the opener, or this one if there are none to draw."""
        if table.seat is not None or table.over:
            return [table]
        return [self.after(table, Ending(lot)) for lot in range(sum(table.playing))]

    def table_at(
        self,
        scores: Sequence[int],
        seat: int,
        pot: int,
        round: int,
        lap: int,
        opener: int,
        waiting: Sequence[int] | None = None,
        player_kept: Sequence[int] = (),
        table_kept: int = 0,
        closing: bool = False,
    ) -> TableState:
        """A table in mid-game, with everyone still in, at which it is this seat's turn.

        Unless `waiting` says who has yet to play in this lap, they are lined up as if it began with these scores.
        """
        table = _blank()
        table.scores[: len(scores)], table.player_kept[: len(player_kept)] = scores, player_kept
        table.pot, table.round, table.lap, table.opener = pot, round, lap, opener
        table.table_kept, table.closing = table_kept, closing
        begin_lap(self.rules, table)
        lined_up = [*table.queue[: table.waiting], table.seat]
        queue = lined_up[: lined_up.index(seat)] if waiting is None else list(reversed(waiting))
        table.seat, table.waiting, table.queue = seat, len(queue), queue + [0] * (MAX_QUEUE - len(queue))
        return self._state(table)

    def state(self, tables: Array) -> TableState:
        """The first table of a batch."""
        return self._state(_plain(tables))

    def _state(self, table: TableRecord) -> TableState:
        rules, seats = self.rules, range(self.rules.players)
        winning = winners(rules, table) if table.over else 0
        return TableState(
            scores=tuple(table.scores[seat] for seat in seats),
            playing=tuple(not table.out_from[seat] for seat in seats),
            pot=table.pot,
            round=table.round,
            lap=table.lap,
            seat=None if table.over or table.seat == NOBODY else table.seat,
            lead=0 if table.seat == NOBODY else lead(rules, table),
            queue=tuple(reversed(table.queue[: table.waiting])),
            closing=table.closing,
            player_kept=tuple(table.player_kept[seat] for seat in seats),
            table_kept=table.table_kept,
            over=bool(table.over),
            winners=tuple(seat for seat in seats if winning >> seat & 1),
            packed=np.array(tuple(vars(table).values()), TABLE).tobytes(),
        )
