"""Compiled games, a batch at a time. Each *pass* plays one turn at every table of the batch that is still going.

The table's rules are called as they are written. The games of a batch begin together, so neighbouring tables take
the same branches of them. A turn's state carries its game's number and draws on to the next turn.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, halted, inner, lean, signed, unsigned
from ..arrays import NOT_FOUND
from ..table.play_keys import KnownPlays, known_play
from ..table.rules import MAX_SCORE, NOBODY, TABLE, Rules, bank, move_on, open_by_lot, paid, winners
from ..turn.graph import BANKED, BUST, PLAYER_KEPT, TABLE_KEPT
from .leads import LEADS, is_comeback, note_lead
from .strides import OWN_BIT, Strides
from .tally import A_BUST, A_GAIN, A_TURN, Finished, GameTally, add_games, new_finished
from .turn_kernel import KEPT_BITS, Batch, draws_of, place_of, play_turns

FIRST_BATCH = 8  # small, so that an endless game is found soon
_CHECK_EVERY = 64  # passes between looks for an endless game

# The stages of a run, and then the ways in which it ends. A pass is the four from LOOK_UP to MOVE_ON.
DEAL, LOOK_UP, PLAY, BANK, MOVE_ON, COUNT, DONE, TOO_LONG, SCORE_TOO_LARGE = range(9)

_PROGRESS = np.dtype([(name, np.int64) for name in ("stage", "done", "size", "live", "passes")], align=True)


class Run(NamedTuple):
    """Some games to play, and how far they have come. The kernel can leave it at any stage, and take it up again."""

    n: int
    starts: Array  # the table from which each game begins, or one for all
    winners: Array  # [game], if they are wanted in place of a tally
    most_draws: int
    pauses: int  # a bit for each stage before which the kernel returns
    progress: Array  # one record: the stage, the games `done`, the batch's `size`, and how many of it are `live`
    tables: Array  # [game of the batch]
    leads: Array  # likewise, if the lead is followed
    games: Finished


def new_run(
    n: int, starts: Array, winning: Array, most_draws: int, pauses: int, players: int, size: int, follows_lead: bool
) -> Run:
    tables, leads = np.empty(size, TABLE), np.empty(size if follows_lead else 0, LEADS)
    return Run(
        n, starts, winning, most_draws, pauses, np.zeros(1, _PROGRESS), tables, leads, new_finished(players, size)
    )


class Turns(NamedTuple):
    """How each play's turn is simulated."""

    strides: Strides
    first_states: Array  # [play]
    endings: Array  # [ending, column]: a turn that is over holds its place here


@inner
def _deal(rules: Rules, run: Run, done: int, size: int, states: Array) -> int:
    """Begin a batch. Returns how many of its games are not over already."""
    live = signed(0)
    for game in range(size):
        run.tables[game] = run.starts[unsigned(done + game if len(run.starts) > 1 else 0)]
        states[unsigned(live)] = game << OWN_BIT
        live += not run.tables[game].over
    banked, counts = run.games.banked.reshape(-1), run.games.counts.reshape(-1)
    for index in range(len(banked)):
        banked[index] = 0
    for index in range(len(counts)):
        counts[index] = 0
    for game in range(len(run.leads)):
        leads = run.leads[game]
        leads.leader = leads.changes = 0
        for seat in range(rules.players):
            leads.worst_gaps[seat] = 0
        note_lead(rules, run.starts[0], leads, False)
    return live


@inner
def _look_up(rules: Rules, known: KnownPlays, first_states: Array, tables: Array, states: Array, live: int) -> bool:
    """Give each turn its first state. False if some table's play is not known yet."""
    for slot in range(live):
        play = known_play(rules, known, tables[unsigned(states[slot] >> OWN_BIT)])
        if play == NOT_FOUND:
            return False
        states[slot] = (states[slot] & KEPT_BITS) + first_states[unsigned(play)]
    return True


@inner
def _end_turns(rules: Rules, run: Run, endings: Array, states: Array, live: int, banking: bool, moving: bool) -> int:
    """Bank each turn and move on, or do one of those. Returns the games left, or -1 if a score is too large."""
    games, left = run.games, signed(0)
    for slot in range(live):
        state = states[slot]
        game, ending = unsigned(state >> OWN_BIT), unsigned(place_of(state))
        table, amount = run.tables[game], endings[ending, BANKED]
        if table.seat == NOBODY:
            if moving:
                open_by_lot(rules, table, amount)
        else:
            if banking:
                games.banked[table.seat, game] += amount
                games.counts[table.seat, game] += A_TURN + A_BUST * endings[ending, BUST] + A_GAIN * (amount > 0)
                bank(table, amount, endings[ending, PLAYER_KEPT], endings[ending, TABLE_KEPT])
                if abs(table.scores[table.seat]) > MAX_SCORE:
                    return -1
            if moving:
                if len(run.leads):
                    note_lead(rules, table, run.leads[game], True)
                move_on(rules, table)
                if len(run.leads) and rules.purse:
                    note_lead(rules, table, run.leads[game], False)
        games.draws[game] = draws_of(state)
        states[unsigned(left)] = state
        left += not table.over
    return left


@inner
def _count(rules: Rules, run: Run, size: int, tally: GameTally) -> bool:
    """Add a finished batch to the tally. False if a game is too long for it."""
    games = run.games
    for game in range(size):
        table = run.tables[game]
        games.winners[game] = winners(rules, table)
        for seat in range(rules.players):
            games.net[seat, game] = table.scores[seat] - rules.head_start[seat] - paid(rules, table, seat)
        if rules.purse:
            for seat in range(rules.players):
                tally.forfeits[seat] += table.out_from[seat] != 0
    if not add_games(games, size, tally):
        return False
    if len(run.leads):
        for game in range(size):
            tally.lead_changes[unsigned(run.leads[game].changes)] += 1
            tally.comebacks[signed(is_comeback(run.tables[game], run.leads[game], signed(games.winners[game])))] += 1
    return True


@lean
def play_games(
    rules: Rules, run: Run, known: KnownPlays, turns: Turns, stream: Array, batch: Batch, halt: Array, tally: GameTally
) -> int:
    """Go from stage to stage until the run ends or pauses, and return that stage.

    It also returns at LOOK_UP if a play is not known, and as TOO_LONG if it is halted.
    """
    now, states = run.progress[0], batch.states
    banks_apart = run.pauses >> MOVE_ON & 1 == 1
    while now.stage < DONE:
        if now.stage == DEAL:
            now.size = min(run.n - now.done, len(run.tables), len(run.tables) if now.done else FIRST_BATCH)
            now.live = _deal(rules, run, now.done, now.size, states)
            now.stage = LOOK_UP if now.live else COUNT
        elif now.stage == LOOK_UP:
            if not _look_up(rules, known, turns.first_states, run.tables, states, now.live):
                break
            now.stage = PLAY
        elif now.stage == PLAY:
            now.stage = BANK if play_turns(turns.strides, stream, batch, now.live, halt) else TOO_LONG
        elif now.stage == COUNT:
            now.stage = DEAL if now.done + now.size < run.n else DONE
            if len(run.winners):
                for game in range(now.size):
                    run.winners[now.done + game] = winners(rules, run.tables[game])
            elif not _count(rules, run, now.size, tally):
                now.stage = TOO_LONG
            now.done += now.size
        else:
            moving = now.stage == MOVE_ON or not banks_apart
            now.live = _end_turns(rules, run, turns.endings, states, now.live, now.stage == BANK, moving)
            now.passes += moving
            now.stage = SCORE_TOO_LARGE if now.live < 0 else MOVE_ON if not moving else LOOK_UP if now.live else COUNT
            if now.passes % _CHECK_EVERY == 0:
                for slot in range(now.live):
                    if draws_of(states[slot]) > run.most_draws or halted(halt):
                        now.stage = TOO_LONG
        if run.pauses >> now.stage & 1:
            break
    return int(now.stage)
