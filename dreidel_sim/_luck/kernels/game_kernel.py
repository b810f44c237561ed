"""Compiled games. Each *pass* plays one turn in every lane, and a game that ends gives its lane to the next."""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, aligned_zeros, halted, inner, lean, signed, unsigned
from ..table.rules import NOBODY, TABLE, Rules, winners
from ..table.views import KnownPlays, look_up
from ..turn.graph import BANKED, BUST, PLAYER_KEPT, TABLE_KEPT
from .lanes import LANES, bank, fill_views, load, move_on, note_leads, rows_that_last
from .strides import Strides
from .tally import GameTally, add_games
from .turn_kernel import BATCH, Batch, draws_of, place_of, play_turns

# Why a kernel has returned. A run that is halted counts as TOO_LONG.
GOING, DONE, NEW_VIEWS, TOO_LONG, SCORE_TOO_LARGE = range(5)

_CACHED_LANES = 1024  # whose arrays stay in the processor's cache
_REFEREED_LANES = BATCH  # more, so that the time spent in Python is small
_COUNTS = np.dtype([(name, np.int64) for name in ("live", "begun", "finished")], align=True)


class Run(NamedTuple):
    """Some games to play, and how far they have come."""

    n: int
    starts: Array  # the table from which each game begins, or one for all
    winners: Array  # [game], if they are wanted in place of a tally
    most_draws: int
    has_kept_fields: bool
    follows_lead: bool
    counts: Array  # one record: the lanes that are `live`, the games `begun`, and those `finished` but not yet tallied
    lanes: Array  # three records of type LANES
    rows: Array  # the same, as [record, row, lane]
    rows_that_last: Array
    table: Array  # one table, on which each finished game is judged
    numbers: Array  # [lane]: working space
    keys: Array  # likewise


# The records of `Run.lanes`. The last has one lane, as a game begins.
IN_PLAY, FINISHED, FRESH = range(3)


def new_run(
    rules: Rules,
    n: int,
    starts: Array,
    winning: Array,
    most_draws: int,
    keeps: bool,
    refereed: bool,
    follows_lead: bool,
) -> Run:
    counts, lanes = np.zeros(1, _COUNTS), aligned_zeros(3, LANES)
    counts["live"] = min(n, _REFEREED_LANES if refereed else _CACHED_LANES)
    rows, lasting = lanes.view(np.int32).reshape(3, -1, BATCH), rows_that_last(rules, keeps, refereed, follows_lead)
    working = np.zeros(1, TABLE), np.empty(BATCH, np.int32), np.empty(BATCH, np.uint64)
    return Run(n, starts, winning, most_draws, keeps, follows_lead, counts, lanes, rows, lasting, *working)


class Turns(NamedTuple):
    """How each play's turn is simulated."""

    strides: Strides
    first_states: Array  # [play]
    endings: Array  # [ending, column]: a turn that is over holds its place here


@lean
def bank_turns(rules: Rules, run: Run, endings: Array, states: Array) -> int:
    """Take each turn's ending from its state."""
    lanes, live, longest = run.lanes[IN_PLAY], run.counts[0].live, 0
    for lane in range(live):
        ending = unsigned(place_of(states[lane]))
        lanes.amount[lane], lanes.bust[lane] = endings[ending, BANKED], endings[ending, BUST]
    for lane in range(live):
        lanes.draws[lane] += draws_of(states[lane])
        longest = max(longest, lanes.draws[lane])
    if run.has_kept_fields:
        for lane in range(live):
            if lanes.seat[lane] != NOBODY:
                ending = unsigned(place_of(states[lane]))
                lanes.kept[unsigned(lanes.seat[lane]), lane] = endings[ending, PLAYER_KEPT]
                lanes.table_kept[lane] = endings[ending, TABLE_KEPT]
    if not bank(rules, lanes, live):
        return SCORE_TOO_LARGE
    return TOO_LONG if longest > run.most_draws else GOING


@inner
def _count_finished(rules: Rules, run: Run, tally: GameTally) -> None:
    """Name the winners by the table's own rule, and add the games to the tally."""
    games, count, table = run.lanes[FINISHED], run.counts[0].finished, run.table[0]
    for game in range(count):
        for seat in range(rules.players):
            table.scores[seat], table.out_from[seat] = games.scores[seat, game], games.out_from[seat, game]
        games.best_seats[game] = winners(rules, table)
    if len(run.winners):
        for game in range(count):
            run.winners[games.game[game]] = games.best_seats[game]
    else:
        add_games(rules, games, count, run.follows_lead, tally)
    run.counts[0].finished = 0


@lean
def change_games(rules: Rules, run: Run, tally: GameTally) -> bool:
    """Where a game is over, put it by and begin the next. False once there are none left."""
    lanes, counts, ended, over = run.lanes[IN_PLAY], run.counts[0], run.numbers, signed(0)
    is_first = counts.begun == 0
    for lane in range(counts.live):
        ended[unsigned(over)] = lane
        over += lanes.over[lane] | is_first
    if is_first:
        load(rules, run.starts[0], run.lanes[FRESH], signed(0))
    else:
        for index in range(over):
            run.lanes[FINISHED].game[unsigned(counts.finished + index)] = lanes.game[unsigned(ended[index])]
        for row in run.rows_that_last:
            in_play, finished = run.rows[IN_PLAY, row], run.rows[FINISHED, row, counts.finished :]
            fresh = run.rows[FRESH, row, 0]
            for index in range(over):
                lane = unsigned(ended[index])
                finished[index], in_play[lane] = in_play[lane], fresh
        counts.finished += over

    begun = min(over, run.n - counts.begun)
    for index in range(begun):
        lanes.game[unsigned(ended[index])] = counts.begun + index
    if is_first or len(run.starts) > 1:
        for index in range(begun):
            load(rules, run.starts[min(counts.begun + index, len(run.starts) - 1)], lanes, signed(ended[index]))
    counts.begun += begun
    for index in range(over - 1, begun - 1, -1):  # once all have begun, the last lane moves into each gap
        counts.live -= 1
        lanes.game[ended[index]] = lanes.game[counts.live]
        for row in run.rows_that_last:
            run.rows[IN_PLAY, row, ended[index]] = run.rows[IN_PLAY, row, counts.live]

    if counts.finished + counts.live > BATCH or not counts.live:
        _count_finished(rules, run, tally)
    if run.follows_lead:
        note_leads(rules, lanes, counts.live, np.bool_(False))
    return bool(counts.live)


@lean
def play_games(
    rules: Rules, run: Run, known: KnownPlays, turns: Turns, stream: Array, batch: Batch, halt: Array, tally: GameTally
) -> int:
    """Play until the run ends, or until a view's play is not known. It can then be called again."""
    lanes, states, plays = run.lanes[IN_PLAY], batch.states, run.numbers
    while change_games(rules, run, tally):
        live = run.counts[0].live
        fill_views(rules, lanes, live, known.is_read, np.bool_(False))
        if not look_up(known, run.rows[IN_PLAY], live, run.keys, plays):
            fill_views(rules, lanes, live, known.is_read, np.bool_(True))  # a strategy may turn out to read more
            return NEW_VIEWS
        for lane in range(live):
            states[lane] = turns.first_states[unsigned(plays[lane])]
        if halted(halt) or not play_turns(turns.strides, stream, batch, live, halt):
            return TOO_LONG
        status = bank_turns(rules, run, turns.endings, states)
        if status != GOING:
            return status
        if run.follows_lead:
            note_leads(rules, lanes, live, np.bool_(True))
        move_on(rules, lanes, live)
    return DONE


@lean
def follow_tables(rules: Rules, run: Run, tables: Array) -> None:
    """In place of `move_on`, set each lane to its table as the referee has left it."""
    lanes = run.lanes[IN_PLAY]
    for lane in range(len(tables)):
        for seat in range(rules.players):
            lanes.granted[seat, lane] += tables[lane].scores[seat] - lanes.scores[seat, lane]
            lanes.scores[seat, lane] = tables[lane].scores[seat]
    if run.follows_lead:
        note_leads(rules, lanes, len(tables), np.bool_(True))
    for lane in range(len(tables)):
        load(rules, tables[lane], lanes, lane)
