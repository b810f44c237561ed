"""Telling tables apart by no more than matters, so that a solver has fewer of them.

This is a shortcut, and a new rule may need more of a table than it keeps. `probe.py` looks out for that.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, lean
from ..turn.explorer import TurnRules
from .rules import LEADER_FIRST, LOSER, MAX_QUEUE, NOBODY, SNAKE, TABLE_WIDTH, Rules, begin_lap, records

NO_SCORES, GAPS, WHOLE_SCORES = range(3)
ALL_LAPS = 2**30


class Detail(NamedTuple):
    """How much of a table is remembered."""

    scores: int  # NO_SCORES, GAPS or WHOLE_SCORES
    laps: int  # later laps count as the last of these. With 0, a lap may as well begin with every turn


def scores_needed(rules: Rules) -> int:
    """What of the scores matters to the course of play. To name the winners takes the gaps besides."""
    if rules.target or rules.purse:
        return WHOLE_SCORES
    if rules.order == LEADER_FIRST or (rules.starter == LOSER and rules.rounds > 1):
        return GAPS
    return NO_SCORES


def laps_needed(rules: Rules) -> int:
    """How many laps must be told apart: 0 if it does not even matter where one begins."""
    if rules.laps:
        return rules.laps
    if rules.order == SNAKE:
        return 2
    return 1 if rules.order == LEADER_FIRST or (rules.target and rules.equal_turns) else 0


def columns_in_use(rules: Rules, turn: TurnRules, has_after_turn: bool) -> Array:
    """Which of a table's 64-bit integers can be anything but 0 in this game."""
    players, marked = rules.players, np.zeros((1, TABLE_WIDTH), np.uint64)
    fields = records(marked)
    fields["lap"] = fields["seat"] = fields["scores"][:, :players] = 1
    fields["queue"][:, : MAX_QUEUE if has_after_turn else players] = 1
    fields["out_from"][:, :players] = rules.purse > 0
    fields["player_kept"][:, :players] = len(turn.player_keeps.names) > 0
    return np.flatnonzero(marked[0])


@lean
def _forget(rules: Rules, detail: Detail, tables: Array) -> None:
    for index in range(len(tables)):
        table = tables[index]
        if detail.scores <= GAPS:
            lowest = table.scores[0]
            for seat in range(rules.players):
                lowest = min(lowest, table.scores[seat])
            for seat in range(rules.players):
                table.scores[seat] = 0 if detail.scores == NO_SCORES else table.scores[seat] - lowest
        if table.over:
            table.pot = table.lap = table.opener = table.seat = table.waiting = table.table_kept = 0
            table.closing = False
            for place in range(MAX_QUEUE):
                table.queue[place] = 0
            for seat in range(rules.players):
                table.player_kept[seat] = 0
        elif detail.laps:
            while table.lap > detail.laps:
                table.lap -= 2 if rules.order == SNAKE else 1
        elif table.seat != NOBODY:
            table.lap, table.opener = 1, table.seat
            if not table.closing:
                begin_lap(rules, table)


def forget(rules: Rules, detail: Detail, tables: Array) -> None:
    """Clear from each table all that lies beyond this detail."""
    _forget(rules, detail, records(tables))
