"""The rules of the table: who plays next, when the pot is refilled, when a game ends and who wins.

Replays, log checks and the solvers call these functions, and the game kernel names its winners by them. The rest
is restated in `kernels/lane_rules.py` and on the play page, and tests play each of those beside this on the same draws.
Seats count from 0. Each function changes the table that it is given.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, inlined, inner

MAX_PLAYERS = 10
MAX_QUEUE = 25
MAX_SCORE = 10**9  # on either side of 0
LOWEST = -(2**31)  # below any score

REFILLS = ("never", "empty", "turn")
NEVER, WHEN_EMPTY, EVERY_TURN = range(3)
STARTERS = ("same", "rotate", "random", "loser")
SAME, ROTATE, RANDOM, LOSER = range(4)
ORDERS = ("around", "snake", "leader-first")
AROUND, SNAKE, LEADER_FIRST = range(3)

NOBODY = MAX_PLAYERS  # is to play, while the opener of a round has still to be drawn by lot


class Rules(NamedTuple):
    """The table's options as numbers. A 0 stands for none, and for a pot of `auto`."""

    players: int
    has_pot: bool
    ante: int
    fee: int  # what each player pays for a round
    purse: int
    pot: int
    refill: int
    laps: int
    rounds: int
    starter: int
    order: int
    target: int
    equal_turns: bool
    last_turn: bool
    head_start: Array


# A game between two turns.
TABLE = np.dtype(
    [
        ("lap", np.int32),
        ("table_kept", np.int32),  # the number of the values that the table keeps
        ("pot", np.int16),
        ("round", np.int8),
        ("over", np.bool_),
        ("closing", np.bool_),  # whether the last turns of `last_turn` have begun
        ("opener", np.uint8),  # of this round
        ("seat", np.uint8),  # who is to play
        ("waiting", np.uint8),  # how many have yet to play in this lap
        ("scores", np.int32, MAX_PLAYERS),
        ("queue", np.uint8, MAX_QUEUE),  # the seats that are waiting, with the next to play last
        ("out_from", np.int8, MAX_PLAYERS),  # the round that a seat could not pay for, or 0 while it is in
        ("unused", np.int8, 5),  # so that a table is a whole number of 64-bit integers
        ("player_kept", np.int32, MAX_PLAYERS),  # the number of the values that each player keeps
    ],
    align=True,
)
TableRecord = Any  # one record of that type
TABLE_WIDTH = TABLE.itemsize // 8  # in 64-bit integers


def records(tables: Array) -> Array:
    """The fields of a batch of tables. A batch has a row of 64-bit integers for each, to be quick to copy and hash."""
    return tables.view(TABLE)[:, 0]


def as_batch(fields: Array) -> Array:
    return fields.view(np.uint64).reshape(-1, TABLE_WIDTH)


@inlined
def seats_in(rules: Rules, table: TableRecord) -> int:
    count = 0
    for seat in range(rules.players):
        if not table.out_from[seat]:
            count += 1
    return count


@inlined
def full_pot(rules: Rules, table: TableRecord) -> int:
    return rules.pot or rules.ante * seats_in(rules, table)


@inlined
def paid(rules: Rules, round: int, out_from: int) -> int:
    """The antes that a seat has paid, in this round and before it."""
    return rules.fee * (out_from - 1 if out_from else round)


@inlined
def lead(rules: Rules, table: TableRecord) -> int:
    """The score of the player whose turn it is, less that of the best rival still in."""
    best = LOWEST
    for rival in range(rules.players):
        if rival != table.seat and not table.out_from[rival]:
            best = max(best, table.scores[rival])
    return int(table.scores[table.seat] - best)


@inlined
def standing(table: TableRecord, seat: int) -> int:
    """What decides the game. A seat that has forfeited cannot win."""
    return LOWEST if table.out_from[seat] else int(table.scores[seat])


@inlined
def winners(rules: Rules, table: TableRecord) -> int:
    """The seats with the highest standing, which share the win, as one bit for each."""
    best = LOWEST
    for seat in range(rules.players):
        best = max(best, standing(table, seat))
    seats = 0
    for seat in range(rules.players):
        if standing(table, seat) == best:
            seats |= 1 << seat
    return seats


@inlined
def _target_is_reached(rules: Rules, table: TableRecord) -> bool:
    highest = LOWEST
    for seat in range(rules.players):
        highest = max(highest, table.scores[seat])
    return highest >= rules.target


@inlined
def _pass_to_next(table: TableRecord) -> None:
    table.waiting -= 1
    table.seat = table.queue[table.waiting]
    table.queue[table.waiting] = 0


@inlined
def _empty_the_queue(table: TableRecord) -> None:
    for place in range(MAX_QUEUE):
        table.queue[place] = 0
    table.waiting = 0


@inlined
def _seat_after(rules: Rules, seat: int, steps: int) -> int:
    return seat + steps if seat + steps < rules.players else seat + steps - rules.players


@inner
def begin_lap(rules: Rules, table: TableRecord) -> None:
    """Line up the seats still in, and give the turn to the first."""
    queue, count = table.queue, 0
    backwards = rules.order == SNAKE and table.lap % 2 == 0
    by_score = rules.order == LEADER_FIRST and table.lap > 1
    for step in range(rules.players):  # from the last to play to the first
        seat = _seat_after(rules, table.opener, step if backwards else rules.players - 1 - step)
        if table.out_from[seat]:
            continue
        place = count
        while by_score and place and table.scores[queue[place - 1]] > table.scores[seat]:  # equals keep their order
            queue[place] = queue[place - 1]
            place -= 1
        queue[place] = seat
        count += 1
    table.waiting = count
    _pass_to_next(table)


@inner
def _line_up_last_turns(rules: Rules, table: TableRecord) -> None:
    """Each other seat still in has one more turn, in seat order from the player."""
    table.closing = True
    _empty_the_queue(table)
    for steps in range(rules.players - 1, 0, -1):
        seat = _seat_after(rules, table.seat, steps)
        if not table.out_from[seat]:
            table.queue[table.waiting] = seat
            table.waiting += 1


@inlined
def _can_pay(rules: Rules, table: TableRecord, seat: int) -> bool:
    purse = rules.purse + table.scores[seat] - rules.head_start[seat] - rules.fee * table.round
    return bool(not table.out_from[seat] and purse >= rules.ante)


@inner
def _collect_antes(rules: Rules, table: TableRecord) -> None:
    """Whoever cannot pay forfeits, and a last one left wins at once. If nobody can pay, the scores decide."""
    able = 0
    for seat in range(rules.players):
        able += _can_pay(rules, table, seat)
    table.over = able < 2
    if able:
        for seat in range(rules.players):
            if not table.out_from[seat] and not _can_pay(rules, table, seat):
                table.out_from[seat] = table.round + 1


@inner
def open_round(rules: Rules, table: TableRecord) -> None:
    if rules.purse:
        _collect_antes(rules, table)
        if table.over:
            return
    table.round += 1
    table.lap = 1
    table.pot = full_pot(rules, table) if rules.has_pot else 0
    _empty_the_queue(table)
    table.opener = 0
    if rules.starter == RANDOM and table.round > 1:
        table.seat = NOBODY
        return
    if rules.starter == ROTATE:
        table.opener = (table.round - 1) % rules.players
    elif rules.starter == LOSER and table.round > 1:
        for seat in range(rules.players):
            is_lower = table.out_from[table.opener] or table.scores[seat] < table.scores[table.opener]
            if is_lower and not table.out_from[seat]:
                table.opener = seat
    begin_lap(rules, table)


@inner
def open_by_lot(rules: Rules, table: TableRecord, lot: int) -> None:
    """The seats still in hold the lots 0, 1, 2 and so on."""
    for seat in range(rules.players):
        if not table.out_from[seat]:
            if lot == 0:
                table.opener = seat
            lot -= 1
    begin_lap(rules, table)


@inlined
def bank(table: TableRecord, amount: int, player_kept: int, table_kept: int) -> None:
    """What a turn leaves behind. A negative amount comes off the score, and leaves the pot alone."""
    table.scores[table.seat] += amount
    table.pot = max(0, table.pot - max(0, amount))
    table.player_kept[table.seat], table.table_kept = player_kept, table_kept


@inlined
def move_on(rules: Rules, table: TableRecord) -> None:
    """All that follows a turn once its amount is banked: the refill, the endings, and the next player."""
    if rules.refill == EVERY_TURN or (rules.refill == WHEN_EMPTY and table.pot == 0):
        table.pot = max(table.pot, full_pot(rules, table))
    if rules.last_turn and not table.closing and _target_is_reached(rules, table):
        _line_up_last_turns(rules, table)

    lap_ends = table.waiting == 0
    round_ends = (rules.has_pot and table.pot == 0) or (lap_ends and table.lap == rules.laps)
    if table.closing:
        table.over |= lap_ends or round_ends
    elif round_ends and table.round == rules.rounds:
        table.over = True
    elif rules.target and (lap_ends or round_ends or not rules.equal_turns):
        table.over |= _target_is_reached(rules, table)

    if table.over:
        return
    if round_ends:
        open_round(rules, table)
    elif lap_ends:
        table.lap += 1
        begin_lap(rules, table)
    else:
        _pass_to_next(table)
