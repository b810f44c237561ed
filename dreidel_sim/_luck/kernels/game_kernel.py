"""Compiled games. Each *pass* plays one turn in every lane, and a game that ends gives its lane to the next."""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, halted, inner, lean, signed, unsigned
from ..arrays import NOT_FOUND
from ..table.referee import Referee
from ..table.rules import NOBODY, TABLE, Rules, winners
from ..table.views import KnownPlays, fill_keys, find_play
from ..turn.graph import BANKED, BUST, PLAYER_KEPT, TABLE_KEPT
from .lane_rules import bank, fill_views, load, move_on, note_leads
from .lanes import lane_at, new_lanes, rows_that_last, seat_at
from .strides import Strides
from .tally import GameTally, add_games
from .turn_kernel import BATCH, Batch, draws_of, place_of, play_turns

# Why a kernel has returned. A run that is halted counts as TOO_LONG.
GOING, DONE, NEW_VIEWS, TOO_LONG, SCORE_TOO_LARGE = range(5)

# The steps of a pass, as bits. Where the referee rules between turns, `follow_referee` takes the place of MOVE_ON.
CHANGE_GAMES, LOOK_UP, PLAY, BANK, MOVE_ON = (1 << bit for bit in range(5))
WHOLE_PASSES = CHANGE_GAMES | LOOK_UP | PLAY | BANK | MOVE_ON

_CACHED_LANES = 1024  # whose arrays stay in the processor's cache
_REFEREED_LANES = BATCH  # more, so that the time spent in Python is small
_JUDGED_AT_ONCE = 64  # their tables are all written before any is read, so that no read waits for a write
# The first states of recent keys, each under its key's top bits. A hit takes one load, where a search takes five.
_RECENT, _RECENT_SHIFT = np.dtype([("key", np.uint64), ("state", np.int64)], align=True), np.uint64(64 - 13)
_COUNTS = np.dtype([(name, np.int64) for name in ("live", "begun", "finished")], align=True)


class Games(NamedTuple):
    """Some games to play."""

    n: int
    starts: Array  # the table from which each begins, or one for all
    winners: Array  # [game], if they are wanted in place of a tally
    most_draws: int
    follows_lead: bool


class Run(NamedTuple):
    """Games being played."""

    games: Games
    games_differ: bool  # whether it matters which game a lane has
    has_kept_fields: bool
    counts: Array  # one record: the lanes that are `live`, the games `begun`, and those `finished` but not yet tallied
    rows: Array  # [set of lanes, row, lane]
    lanes: Array  # the first lane of each set
    rows_that_last: Array
    tables: Array  # on which finished games are judged
    ruled: Array  # [lane]: its table as the referee has left it, in a run that has one
    numbers: Array  # [lane]: working space
    keys: Array  # likewise
    recent: Array  # of type _RECENT


# The sets of lanes. The last has one lane, as a game begins.
IN_PLAY, FINISHED, FRESH = range(3)


def new_run(referee: Referee, games: Games, is_refereed: bool) -> Run:
    keeps = bool(referee.turn.kept_names)
    games_differ = is_refereed or len(games.winners) > 0
    counts = np.zeros(1, _COUNTS)
    counts["live"] = min(games.n, _REFEREED_LANES if is_refereed else _CACHED_LANES)
    return Run(
        games,
        games_differ,
        keeps,
        counts,
        *new_lanes(3),
        rows_that_last=rows_that_last(referee.rules, keeps, games_differ, games.follows_lead),
        tables=np.zeros(_JUDGED_AT_ONCE, TABLE),
        ruled=np.empty(BATCH if is_refereed else 0, TABLE),
        numbers=np.empty(BATCH, np.int32),
        keys=np.empty(BATCH, np.uint64),
        recent=np.zeros(1 << 64 - int(_RECENT_SHIFT), _RECENT),
    )


class Turns(NamedTuple):
    """How each play's turn is simulated."""

    strides: Strides
    first_states: Array  # [play]
    endings: Array  # [ending, column]: a turn that is over holds its place here


@inner
def _begin_turns(run: Run, known: KnownPlays, first_states: Array, states: Array) -> bool:
    """Give each turn the first state of its play. False if some play is not known."""
    live, keys, recent, misses = run.counts[0].live, run.keys, run.recent, 0
    fill_keys(known, run.rows[IN_PLAY], live, keys)
    for index in range(live):
        place = keys[index] >> _RECENT_SHIFT
        states[index] = recent[place].state
        misses |= recent[place].key != keys[index]
    if misses:
        for index in range(live):
            entry = recent[keys[index] >> _RECENT_SHIFT]
            if entry.key != keys[index]:
                play = find_play(known, keys[index])
                if play == NOT_FOUND:
                    return False
                entry.key, entry.state = keys[index], first_states[play]
            states[index] = entry.state
    return True


@inner
def _bank_turns(rules: Rules, run: Run, endings: Array, states: Array) -> int:
    """Take each turn's ending from its state."""
    lanes, live, longest = run.lanes[IN_PLAY], run.counts[0].live, 0
    for index in range(live):
        lane, ending = lane_at(lanes, index), unsigned(place_of(states[index]))
        lane.amount, lane.bust = endings[ending, BANKED], endings[ending, BUST]
    for index in range(live):
        lane = lane_at(lanes, index)
        lane.draws += draws_of(states[index])
        longest = max(longest, lane.draws)
    if run.has_kept_fields:
        for index in range(live):
            lane, ending = lane_at(lanes, index), unsigned(place_of(states[index]))
            if lane.seat != NOBODY:
                seat_at(lane, lane.seat).kept = endings[ending, PLAYER_KEPT]
                lane.table_kept = endings[ending, TABLE_KEPT]
    if not bank(rules, lanes, live):
        return SCORE_TOO_LARGE
    return TOO_LONG if longest > run.games.most_draws else GOING


@inner
def _count_finished(rules: Rules, run: Run, tally: GameTally) -> None:
    """Name the winners by the table's own rule, and add the games to the tally."""
    finished, counts, tables, wanted = run.lanes[FINISHED], run.counts[0], run.tables, run.games.winners
    for start in range(0, counts.finished, len(tables)):
        lanes, count = lane_at(finished, start), min(len(tables), counts.finished - start)
        for seat in range(rules.players):
            for index in range(count):
                own = seat_at(lane_at(lanes, index), seat)
                tables[index].scores[seat], tables[index].out_from[seat] = own.points, own.out_from
        for index in range(count):
            lane_at(lanes, index).winners = winners(rules, tables[index])
    if len(wanted):
        for index in range(counts.finished):
            wanted[lane_at(finished, index).game] = lane_at(finished, index).winners
    else:
        add_games(rules, finished, counts.finished, run.games.follows_lead, tally)
    counts.finished = 0


@inner
def _change_games(rules: Rules, run: Run, tally: GameTally) -> bool:
    """Where a game is over, put it by and begin the next. False once there are none left."""
    lanes, rows, counts, starts = run.lanes[IN_PLAY], run.rows, run.counts[0], run.games.starts
    is_first, ended, over = counts.begun == 0, run.numbers, signed(0)
    for index in range(counts.live):
        ended[unsigned(over)] = index
        over += lane_at(lanes, index).over | is_first
    if is_first:
        load(rules, starts[0], run.lanes[FRESH])
    else:
        for row in run.rows_that_last:
            in_play, finished, fresh = rows[IN_PLAY, row], rows[FINISHED, row, counts.finished :], rows[FRESH, row, 0]
            for index in range(over):
                lane = unsigned(ended[index])
                finished[index], in_play[lane] = in_play[lane], fresh
        counts.finished += over

    begun = min(over, run.games.n - counts.begun)
    if is_first or run.games_differ:
        for index in range(begun):
            game, fresh_lane = counts.begun + index, lane_at(lanes, ended[index])
            load(rules, starts[min(game, len(starts) - 1)], fresh_lane)
            fresh_lane.game = game
    counts.begun += begun
    for index in range(over - 1, begun - 1, -1):  # once all have begun, the last lane moves into each gap
        counts.live -= 1
        for row in run.rows_that_last:
            rows[IN_PLAY, row, ended[index]] = rows[IN_PLAY, row, counts.live]

    if counts.finished + counts.live > BATCH or not counts.live:
        _count_finished(rules, run, tally)
    if run.games.follows_lead:
        note_leads(rules, lanes, counts.live, np.bool_(False))
    return counts.live > 0  # type: ignore[no-any-return]


@lean
def follow_referee(rules: Rules, run: Run) -> None:
    """Set each lane to its table as the referee has left it."""
    lanes, live = run.lanes[IN_PLAY], run.counts[0].live
    for index in range(live):
        for seat in range(rules.players):
            own, score = seat_at(lane_at(lanes, index), seat), run.ruled[index].scores[seat]
            own.granted += score - own.points
            own.points = score
    if run.games.follows_lead:
        note_leads(rules, lanes, live, np.bool_(True))
    for index in range(live):
        load(rules, run.ruled[index], lane_at(lanes, index))


@lean
def play_games(
    rules: Rules,
    run: Run,
    steps: int,
    known: KnownPlays,
    turns: Turns,
    stream: Array,
    batch: Batch,
    halt: Array,
    tally: GameTally,
) -> int:
    """Take these steps once or, if they make whole passes, until the run ends or a view's play is not known."""
    lanes, states = run.lanes[IN_PLAY], batch.states
    while not halted(halt):
        if steps & CHANGE_GAMES and not _change_games(rules, run, tally):
            return DONE
        live = run.counts[0].live
        if steps & LOOK_UP:
            if known.reads_scores:
                fill_views(rules, lanes, live)
            if not _begin_turns(run, known, turns.first_states, states):
                fill_views(rules, lanes, live)  # a strategy may turn out to read more
                return NEW_VIEWS
        if steps & PLAY and not play_turns(turns.strides, stream, batch, live, halt):
            return TOO_LONG
        status = _bank_turns(rules, run, turns.endings, states) if steps & BANK else GOING
        if status != GOING or not steps & MOVE_ON:
            return status
        if run.games.follows_lead:
            note_leads(rules, lanes, live, np.bool_(True))
        move_on(rules, lanes, live)
    return TOO_LONG
