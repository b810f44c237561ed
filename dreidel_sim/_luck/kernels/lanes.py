"""The table's rules, restated for many games side by side. A test plays both on the same draws.

Each game in play has a *lane*: one column of every array. No loop over the lanes has a branch that depends on a
draw, so each is compiled to vector instructions. A lap's queue is kept as a set of seats, as bits, and the order
among them is worked out turn by turn. That is the same, since a score changes only on its own seat's turn.
"""

from typing import Any

import numpy as np

from ..._core.jit import Array, inner, popcount, unsigned, where
from ..table import views
from ..table.rules import (
    EVERY_TURN,
    LEADER_FIRST,
    LOSER,
    LOWEST,
    MAX_PLAYERS,
    MAX_SCORE,
    NOBODY,
    RANDOM,
    ROTATE,
    SNAKE,
    WHEN_EMPTY,
    Rules,
    TableRecord,
)
from .turn_kernel import BATCH

_FOR_THE_GAME = (
    *views.VIEW,  # of the turn to come
    *("game", "draws", "over", "opener", "full_pot"),
    *("playing", "pending", "gained"),  # as bits: who is still in, has yet to play in this lap, and has banked above 0
    "reached",  # whether a score is at the target
    *("leader", "lead_changes"),  # the last sole leader as a bit, or 0 before there was one
    *("amount", "bust", "opens_round", "best", "best_seats", "best_place"),  # what one step hands to the next
)
# `granted` is what `after_turn` has added to a score, and `worst_gaps` the most by which it has trailed.
_FOR_EACH_SEAT = ("scores", "turns", "busts", "kept", "out_from", "granted", "worst_gaps")

# All the arrays are fields of one record, so that the compiler knows that no two overlap.
LANES = np.dtype(
    [(name, np.int32, BATCH) for name in _FOR_THE_GAME]
    + [(name, np.int32, (MAX_PLAYERS, BATCH)) for name in _FOR_EACH_SEAT],
    align=True,
)
Lanes = Any  # one record of that type

int32: Any = np.int32  # Numba widens every sum to 64 bits, of which a vector holds half as many


def rows_that_last(rules: Rules, has_kept_fields: bool, is_refereed: bool, follows_lead: bool) -> Array:
    """The rows that can change in a game, and outlast a pass. Only these are copied out of a lane, and set afresh."""
    names = ["seat", "pot", "round", "lap", "opener", "draws", "over", "pending", "gained", "scores", "turns", "busts"]
    for is_used, more in (
        (rules.target, ["reached", "closing"]),
        (rules.purse, ["playing", "seats_in", "full_pot", "out_from"]),
        (has_kept_fields, ["kept", "table_kept"]),
        (is_refereed, ["granted"]),
        (follows_lead, ["leader", "lead_changes", "worst_gaps"]),
    ):
        names += more if is_used else []
    fields, row_size = LANES.fields or {}, 4 * BATCH
    rows = [
        fields[name][1] // row_size + seat
        for name in names
        for seat in range(rules.players if name in _FOR_EACH_SEAT else 1)
    ]
    return np.array(rows, np.uint8)


@inner
def load(rules: Rules, table: TableRecord, lanes: Lanes, lane: int) -> None:
    """Set a lane's table."""
    lanes.seat[lane], lanes.pot[lane], lanes.round[lane], lanes.lap[lane] = (
        table.seat,
        table.pot,
        table.round,
        table.lap,
    )
    lanes.closing[lane], lanes.table_kept[lane], lanes.over[lane] = table.closing, table.table_kept, table.over
    lanes.opener[lane] = table.seat if table.closing else table.opener
    playing, pending, seats_in, highest = 0, 0, 0, LOWEST
    for seat in range(rules.players):
        lanes.scores[seat, lane], lanes.kept[seat, lane] = table.scores[seat], table.player_kept[seat]
        lanes.out_from[seat, lane] = table.out_from[seat]
        playing |= (table.out_from[seat] == 0) << seat
        seats_in += table.out_from[seat] == 0
        highest = max(highest, table.scores[seat])
    for place in range(table.waiting):
        pending |= 1 << table.queue[place]
    lanes.playing[lane], lanes.pending[lane] = playing, playing if table.seat == NOBODY else pending
    lanes.seats_in[lane], lanes.full_pot[lane] = seats_in, rules.has_pot * (rules.pot or rules.ante * seats_in)
    lanes.reached[lane] = 0 < rules.target <= highest


@inner
def fill_views(rules: Rules, lanes: Lanes, live: int, is_read: Any, in_full: bool) -> None:
    """Work out the parts of a view that are not kept up anyway, if any seat reads them or `in_full`."""
    if in_full or is_read[views.SCORE] or is_read[views.LEAD] or is_read[views.PLAYER_KEPT]:
        for seat in range(rules.players):
            for lane in range(live):
                is_to_play, score = lanes.seat[lane] == int32(seat), lanes.scores[seat, lane]
                lanes.score[lane] = own = where(is_to_play, score, lanes.score[lane])
                lanes.player_kept[lane] = where(is_to_play, lanes.kept[seat, lane], lanes.player_kept[lane])
                rival = where(int32(lanes.playing[lane] & 1 << seat), where(is_to_play, LOWEST, score), LOWEST)
                lanes.best[lane] = best = max(rival, where(seat, lanes.best[lane], LOWEST))
                lanes.lead[lane] = own - best
    if in_full or is_read[views.WAITING]:
        for lane in range(live):
            lanes.waiting[lane] = popcount(unsigned(lanes.pending[lane]))


@inner
def bank(rules: Rules, lanes: Lanes, live: int) -> bool:
    """Count each turn, and give its `amount` to the seat that played. False if a score has grown too large."""
    for seat in range(rules.players):
        for lane in range(live):
            played = lanes.seat[lane] == int32(seat)
            lanes.scores[seat, lane] = score = int32(lanes.scores[seat, lane] + where(played, lanes.amount[lane], 0))
            lanes.score[lane] = where(played, score, where(seat, lanes.score[lane], 0))
            lanes.turns[seat, lane] += played
            lanes.busts[seat, lane] += where(played, lanes.bust[lane], 0)
    target, farthest = where(rules.target, rules.target, MAX_SCORE + 1), int32(0)
    for lane in range(live):
        lanes.gained[lane] |= where(lanes.amount[lane] > 0, 1 << (lanes.seat[lane] & 15), 0)
        lanes.reached[lane] |= lanes.score[lane] >= target
        farthest = max(farthest, abs(lanes.score[lane]))
    return bool(farthest <= MAX_SCORE)


@inner
def _take_lots(rules: Rules, lanes: Lanes, live: int) -> None:
    """Where lots were drawn, the `amount` is the number of the one that came up."""
    for seat in range(rules.players):
        for lane in range(live):
            holds_a_lot = (lanes.seat[lane] == NOBODY) & (int32(lanes.playing[lane] & 1 << seat) != 0)
            lanes.opener[lane] = where(holds_a_lot & (lanes.amount[lane] == 0), seat, lanes.opener[lane])
            lanes.amount[lane] -= holds_a_lot


@inner
def _end_turns(rules: Rules, lanes: Lanes, live: int) -> None:
    """The pot, the refill and the endings."""
    always_refills, refills_empty = rules.refill == EVERY_TURN, rules.refill == WHEN_EMPTY
    ends_at_once = not (rules.equal_turns or rules.last_turn)
    for lane in range(live):
        pot = max(int32(0), int32(lanes.pot[lane] - max(int32(0), lanes.amount[lane])))
        pot = max(pot, where(always_refills | (refills_empty & (pot == 0)), lanes.full_pot[lane], 0))
        lanes.pot[lane] = pot

        reached, seat = lanes.reached[lane] != 0, lanes.seat[lane]
        begins_closing = rules.last_turn & reached & (lanes.closing[lane] == 0)
        pending = where(begins_closing, lanes.playing[lane] & ~(1 << (seat & 15)), lanes.pending[lane])
        lanes.opener[lane] = where(begins_closing, seat, lanes.opener[lane])
        lanes.closing[lane] |= begins_closing

        lap_ends = pending == 0
        round_ends = (rules.has_pot & (pot == 0)) | (lap_ends & (lanes.lap[lane] == int32(rules.laps)))
        over = round_ends & (lanes.round[lane] == int32(rules.rounds))
        over |= (reached | (lanes.closing[lane] != 0)) & (lap_ends | round_ends | ends_at_once)
        lanes.over[lane], lanes.opens_round[lane] = over, round_ends & ~over
        lanes.lap[lane] += lap_ends
        lanes.pending[lane] = where(lap_ends, lanes.playing[lane], pending)


@inner
def _collect_antes(rules: Rules, lanes: Lanes, live: int) -> None:
    """`best_seats` are those that can pay, and `best` counts them."""
    for seat in range(rules.players):
        brought = rules.purse - rules.head_start[seat]
        for lane in range(live):
            purse = int32(brought + lanes.scores[seat, lane] - rules.fee * lanes.round[lane])
            can_pay = where(purse >= int32(rules.ante), lanes.playing[lane] & 1 << seat, 0)
            lanes.best_seats[lane] = where(seat, lanes.best_seats[lane], 0) | can_pay
            lanes.best[lane] = where(seat, lanes.best[lane], 0) + (can_pay != 0)
    for lane in range(live):
        opens, able = lanes.opens_round[lane] != 0, lanes.best[lane]
        lanes.playing[lane] = where(opens & (able > 0), lanes.best_seats[lane], lanes.playing[lane])
        lanes.seats_in[lane] = where(opens, able, lanes.seats_in[lane])
        lanes.full_pot[lane] = where(rules.pot, rules.pot, rules.ante * lanes.seats_in[lane])
        lanes.over[lane] |= opens & (able < 2)
        lanes.opens_round[lane] = opens & (able >= 2)
    for seat in range(rules.players):
        for lane in range(live):
            forfeits = (int32(lanes.playing[lane] & 1 << seat) | lanes.out_from[seat, lane]) == 0
            lanes.out_from[seat, lane] += where(forfeits, lanes.round[lane] + 1, 0)


@inner
def _open_rounds(rules: Rules, lanes: Lanes, live: int) -> None:
    per_player = 2**16 // rules.players + 1  # multiplying by it divides, which vectors cannot do
    for lane in range(live):
        opens, played = lanes.opens_round[lane] != 0, lanes.round[lane]
        rotated = played - rules.players * (int32(played * per_player) >> 16)
        lanes.opener[lane] = where(opens, where(rules.starter == ROTATE, rotated, 0), lanes.opener[lane])
        lanes.round[lane] += opens
        lanes.lap[lane] = where(opens, 1, lanes.lap[lane])
        lanes.pot[lane] = where(opens & rules.has_pot, lanes.full_pot[lane], lanes.pot[lane])
        lanes.pending[lane] = where(opens, lanes.playing[lane], lanes.pending[lane])
    if rules.starter == LOSER:
        for seat in range(rules.players):
            for lane in range(live):
                lowest, score = where(seat, lanes.best[lane], MAX_SCORE + 1), lanes.scores[seat, lane]
                is_lower = (int32(lanes.playing[lane] & 1 << seat) != 0) & (score < lowest)
                lanes.best[lane] = where(is_lower, score, lowest)
                lanes.opener[lane] = where(is_lower & (lanes.opens_round[lane] != 0), seat, lanes.opener[lane])


@inner
def _pass_to_next(rules: Rules, lanes: Lanes, live: int) -> None:
    """The next of the pending seats has the highest score if that counts, and then the earliest place in the lap."""
    for seat in range(rules.players):
        for lane in range(live):
            lap = where(lanes.closing[lane], 1, lanes.lap[lane])  # the last turns go round as a first lap does
            place = int32(seat - lanes.opener[lane])
            place = where(place < 0, place + rules.players, place)
            place = where((rules.order == SNAKE) & (lap & 1 == 0), -place, place)
            score = where((rules.order == LEADER_FIRST) & (lap > 1), lanes.scores[seat, lane], 0)

            best, best_place = where(seat, lanes.best[lane], LOWEST), lanes.best_place[lane]
            is_pending = int32(lanes.pending[lane] & 1 << seat) != 0
            is_next = is_pending & ((score > best) | ((score == best) & (place < best_place)))
            lanes.best[lane], lanes.best_place[lane] = where(is_next, score, best), where(is_next, place, best_place)
            lanes.seat[lane] = where(is_next, seat, lanes.seat[lane])
    for lane in range(live):
        draws_lots = (rules.starter == RANDOM) & (lanes.opens_round[lane] != 0)
        lanes.seat[lane] = seat = where(draws_lots, NOBODY, lanes.seat[lane])
        lanes.pending[lane] &= ~(1 << (seat & 15))


@inner
def move_on(rules: Rules, lanes: Lanes, live: int) -> None:
    if rules.starter == RANDOM:
        _take_lots(rules, lanes, live)
    _end_turns(rules, lanes, live)
    if rules.purse:
        _collect_antes(rules, lanes, live)
    if rules.rounds > 1:
        _open_rounds(rules, lanes, live)
    _pass_to_next(rules, lanes, live)


@inner
def note_leads(rules: Rules, lanes: Lanes, live: int, by_a_turn: bool) -> None:
    """Follow the lead. One that comes from a head start, or from a rival's forfeit, is not made `by_a_turn`."""
    for seat in range(rules.players):
        for lane in range(live):
            score = where(int32(lanes.playing[lane] & 1 << seat), lanes.scores[seat, lane], LOWEST)
            best = where(seat, lanes.best[lane], LOWEST)
            ahead = where((seat == 0) | (score > best), 0, lanes.best_seats[lane])
            lanes.best[lane], lanes.best_seats[lane] = max(best, score), ahead | where(score >= best, 1 << seat, 0)
    for seat in range(rules.players):
        for lane in range(live):
            gap = int32(lanes.best[lane] - lanes.scores[seat, lane])
            lanes.worst_gaps[seat, lane] = max(gap, lanes.worst_gaps[seat, lane])
    for lane in range(live):
        ahead, before = lanes.best_seats[lane], lanes.leader[lane]
        lanes.leader[lane] = leader = where(int32(ahead & (ahead - 1)), before, ahead)
        lanes.lead_changes[lane] += by_a_turn & (before != 0) & (leader != before)
