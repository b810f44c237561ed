"""The table's rules, restated for lanes. A test plays them and the readable rules on the same draws.

No loop over the lanes has a branch that depends on a draw, so each is compiled to vector instructions. A lap's queue
is kept as a set of seats, and the order among them is worked out turn by turn. That comes to the same, since a
score changes only on its own seat's turn.

A search over the seats goes seat by seat through all the lanes, with its best so far in each. So
`where(seat, lane.best, LOWEST)` is the best so far, which for seat 0 is none.
"""

from typing import Any

import numpy as np

from ..._core.jit import inner, trailing_zeros, where
from ..table.rules import (
    AROUND,
    EVERY_TURN,
    LEADER_FIRST,
    LOSER,
    LOWEST,
    MAX_SCORE,
    NOBODY,
    RANDOM,
    ROTATE,
    SNAKE,
    WHEN_EMPTY,
    Rules,
    TableRecord,
)
from .lanes import Lane, lane_at, seat_at

int32: Any = np.int32  # Numba widens every sum to 64 bits, of which a vector holds half as many


@inner
def load(rules: Rules, table: TableRecord, lane: Lane) -> None:
    """Set a lane's table."""
    lane.seat, lane.pot, lane.round, lane.lap = table.seat, table.pot, table.round, table.lap
    lane.closing, lane.table_kept, lane.over = table.closing, table.table_kept, table.over
    lane.opener = where(table.closing, table.seat, table.opener)
    lane.playing = lane.pending = lane.seats_in = lane.reached = 0
    for seat in range(rules.players):
        own = seat_at(lane, seat)
        own.points, own.kept, own.out_from = table.scores[seat], table.player_kept[seat], table.out_from[seat]
        lane.playing |= where(own.out_from, 0, 1 << seat)
        lane.seats_in += own.out_from == 0
        lane.reached |= (rules.target > 0) & (own.points >= rules.target)
    for place in range(table.waiting):
        lane.pending |= 1 << table.queue[place]
    lane.pending = where(lane.seat == NOBODY, lane.playing, lane.pending)
    lane.full_pot = rules.has_pot * where(rules.pot, rules.pot, rules.ante * lane.seats_in)


@inner
def fill_views(rules: Rules, lanes: Lane, live: int) -> None:
    """Work out the parts of a view that are not kept up anyway."""
    for seat in range(rules.players):
        for index in range(live):
            lane = lane_at(lanes, index)
            own, is_to_play = seat_at(lane, seat), lane.seat == int32(seat)
            lane.score = where(is_to_play, own.points, lane.score)
            lane.player_kept = where(is_to_play, own.kept, lane.player_kept)
            lane.best = max(where(is_to_play | (own.out_from != 0), LOWEST, own.points), where(seat, lane.best, LOWEST))
            lane.lead = lane.score - lane.best
            lane.waiting = where(seat, lane.waiting, 0) + (lane.pending >> seat & 1)


@inner
def bank(rules: Rules, lanes: Lane, live: int) -> bool:
    """Count each turn, and give its `amount` to the seat that played. False if a score has grown too large."""
    for seat in range(rules.players):
        for index in range(live):
            lane = lane_at(lanes, index)
            own, played = seat_at(lane, seat), lane.seat == int32(seat)
            own.points += where(played, lane.amount, 0)
            own.busts += where(played, lane.bust, 0)
            own.turns += played
            lane.score = where(played, own.points, where(seat, lane.score, 0))
    target, farthest = where(rules.target, rules.target, MAX_SCORE + 1), int32(0)
    for index in range(live):
        lane = lane_at(lanes, index)
        lane.gained |= where(lane.amount > 0, 1 << (lane.seat & 15), 0)
        lane.reached |= lane.score >= target
        farthest = max(farthest, abs(lane.score))
    return farthest <= MAX_SCORE  # type: ignore[no-any-return]


@inner
def _take_lots(rules: Rules, lanes: Lane, live: int) -> None:
    """Where lots were drawn, the `amount` is the number of the one that came up."""
    for seat in range(rules.players):
        for index in range(live):
            lane = lane_at(lanes, index)
            holds_a_lot = (lane.seat == NOBODY) & (seat_at(lane, seat).out_from == 0)
            lane.opener = where(holds_a_lot & (lane.amount == 0), seat, lane.opener)
            lane.amount -= holds_a_lot


@inner
def _end_turns(rules: Rules, lanes: Lane, live: int) -> None:
    """The pot, the refill and the endings."""
    always_refills, refills_empty = rules.refill == EVERY_TURN, rules.refill == WHEN_EMPTY
    ends_at_once = not rules.equal_turns | rules.last_turn
    laps, rounds = int32(rules.laps), int32(rules.rounds)
    for index in range(live):
        lane = lane_at(lanes, index)
        lane.pot -= min(lane.pot, where(lane.amount > 0, lane.amount, 0))
        lane.pot = max(lane.pot, where(always_refills | (refills_empty & (lane.pot == 0)), lane.full_pot, 0))

        begins_closing = rules.last_turn & (lane.reached > lane.closing)
        lane.pending = where(begins_closing, lane.playing & ~(1 << (lane.seat & 15)), lane.pending)
        lane.opener = where(begins_closing, lane.seat, lane.opener)
        lane.closing |= begins_closing

        lap_ends = lane.pending == 0
        round_ends = (rules.has_pot & (lane.pot == 0)) | (lap_ends & (lane.lap == laps))
        ends_at_the_target = (lane.reached | lane.closing) & (lap_ends | round_ends | ends_at_once)
        lane.over = (round_ends & (lane.round == rounds)) | ends_at_the_target
        lane.opens_round = where(lane.over, 0, round_ends)
        lane.lap += lap_ends
        lane.pending = where(lap_ends, lane.playing, lane.pending)


@inner
def _collect_antes(rules: Rules, lanes: Lane, live: int) -> None:
    """`best_seats` are those that can pay, and `best` counts them."""
    for seat in range(rules.players):
        brought = rules.purse - rules.head_start[seat]
        for index in range(live):
            lane = lane_at(lanes, index)
            purse = int32(brought + seat_at(lane, seat).points - rules.fee * lane.round)
            can_pay = where(purse >= int32(rules.ante), lane.playing & 1 << seat, 0)
            lane.best_seats = where(seat, lane.best_seats, 0) | can_pay
            lane.best = where(seat, lane.best, 0) + (can_pay != 0)
    for index in range(live):
        lane = lane_at(lanes, index)
        lane.playing = where(lane.opens_round & (lane.best > 0), lane.best_seats, lane.playing)
        lane.seats_in = where(lane.opens_round, lane.best, lane.seats_in)
        lane.full_pot = where(rules.pot, rules.pot, rules.ante * lane.seats_in)
        lane.over |= lane.opens_round & (lane.best < 2)
        lane.opens_round &= lane.best >= 2
    for seat in range(rules.players):
        for index in range(live):
            lane = lane_at(lanes, index)
            own = seat_at(lane, seat)
            own.out_from += where(int32(lane.playing & 1 << seat | own.out_from), 0, lane.round + 1)


@inner
def _open_rounds(rules: Rules, lanes: Lane, live: int) -> None:
    per_player = 2**16 // rules.players + 1  # multiplying by it divides, which vectors cannot do
    for index in range(live):
        lane = lane_at(lanes, index)
        rotated = lane.round - rules.players * (int32(lane.round * per_player) >> 16)
        lane.opener = where(lane.opens_round, where(rules.starter == ROTATE, rotated, 0), lane.opener)
        lane.round += lane.opens_round
        lane.lap = where(lane.opens_round, 1, lane.lap)
        lane.pot = where(lane.opens_round, lane.full_pot, lane.pot)
        lane.pending = where(lane.opens_round, lane.playing, lane.pending)
    if rules.starter == LOSER:
        for seat in range(rules.players):
            for index in range(live):
                lane = lane_at(lanes, index)
                own, lowest = seat_at(lane, seat), where(seat, lane.best, MAX_SCORE + 1)
                is_lower = (own.out_from == 0) & (own.points < lowest)
                lane.best = where(is_lower, own.points, lowest)
                lane.opener = where(is_lower & lane.opens_round, seat, lane.opener)


@inner
def _next_around(lanes: Lane, live: int) -> None:
    """The first of the pending seats from the opener on, or else the first of all. No seat need be looked at."""
    for index in range(live):
        lane = lane_at(lanes, index)
        from_opener = int32(lane.pending & -(1 << (lane.opener & 15)))
        lane.seat = trailing_zeros(where(from_opener, from_opener, lane.pending))


@inner
def _next_in_order(rules: Rules, lanes: Lane, live: int) -> None:
    """The next of the pending seats has the highest score if that counts, and then the earliest place in the lap."""
    is_snake, is_leader_first = rules.order == SNAKE, rules.order == LEADER_FIRST
    for seat in range(rules.players):
        for index in range(live):
            lane = lane_at(lanes, index)
            lap = where(lane.closing, 1, lane.lap)  # the last turns go round as a first lap does
            place = where(int32(seat) < lane.opener, seat - lane.opener + rules.players, seat - lane.opener)
            place = where(is_snake & (lap & 1 == 0), -place, place)
            score = where(is_leader_first & (lap > 1), seat_at(lane, seat).points, 0)

            best = where(seat, lane.best, LOWEST)
            is_ahead = (score > best) | ((score == best) & (place < lane.best_place))
            is_next = is_ahead & (int32(lane.pending & 1 << seat) != 0)
            lane.best, lane.best_place = where(is_next, score, best), where(is_next, place, lane.best_place)
            lane.seat = where(is_next, seat, lane.seat)


@inner
def _pass_to_next(rules: Rules, lanes: Lane, live: int) -> None:
    if rules.order == AROUND:
        _next_around(lanes, live)
    else:
        _next_in_order(rules, lanes, live)
    for index in range(live):
        lane = lane_at(lanes, index)
        lane.seat = where(lane.opens_round & (rules.starter == RANDOM), NOBODY, lane.seat)
        lane.pending &= ~(1 << (lane.seat & 15))


@inner
def move_on(rules: Rules, lanes: Lane, live: int) -> None:
    if rules.starter == RANDOM:
        _take_lots(rules, lanes, live)
    _end_turns(rules, lanes, live)
    if rules.purse:
        _collect_antes(rules, lanes, live)
    if rules.rounds > 1:
        _open_rounds(rules, lanes, live)
    _pass_to_next(rules, lanes, live)


@inner
def note_leads(rules: Rules, lanes: Lane, live: int, by_a_turn: np.bool_) -> None:
    """Follow the lead. One that comes from a head start, or from a rival's forfeit, is not made `by_a_turn`."""
    for seat in range(rules.players):
        for index in range(live):
            lane = lane_at(lanes, index)
            own, best = seat_at(lane, seat), where(seat, lane.best, LOWEST)
            score = where(own.out_from, LOWEST, own.points)
            lane.best_seats = where((seat == 0) | (score > best), 0, lane.best_seats) | where(
                score >= best, 1 << seat, 0
            )
            lane.best = max(best, score)
    for seat in range(rules.players):
        for index in range(live):
            lane = lane_at(lanes, index)
            own = seat_at(lane, seat)
            own.worst_gap = max(own.worst_gap, int32(lane.best - own.points))
    for index in range(live):
        lane = lane_at(lanes, index)
        leader = where(int32(lane.best_seats & (lane.best_seats - 1)), lane.leader, lane.best_seats)
        lane.lead_changes += by_a_turn & (lane.leader != 0) & (leader != lane.leader)
        lane.leader = leader
