"""Following the lead through a game, for `lead_changes` and `comeback_rate`."""

from typing import Any

import numpy as np

from ..._core.jit import inlined, inner, trailing_zeros
from ..table.rules import MAX_PLAYERS, Rules, TableRecord, winners

LEADS = np.dtype(
    [
        ("leader", np.int32),  # the last sole leader, as `winners` gives it, or 0 before there was one
        ("changes", np.int32),
        ("worst_gaps", np.int32, MAX_PLAYERS),  # the most by which each seat has trailed
    ],
    align=True,
)
LeadsRecord = Any  # one record of that type


@inlined
def _is_one_seat(seats: int) -> bool:
    return seats & (seats - 1) == 0


@inner
def note_lead(rules: Rules, table: TableRecord, leads: LeadsRecord, by_a_turn: bool) -> None:
    """A lead that comes from a head start, or from a rival's forfeit, is not made `by_a_turn`."""
    ahead = winners(rules, table)
    top = table.scores[trailing_zeros(ahead)]
    for seat in range(rules.players):
        leads.worst_gaps[seat] = max(leads.worst_gaps[seat], top - table.scores[seat])
    leader = ahead if _is_one_seat(ahead) else leads.leader
    leads.changes += by_a_turn & (leads.leader != 0) & (leader != leads.leader)
    leads.leader = leader


@inlined
def is_comeback(table: TableRecord, leads: LeadsRecord, winning: int) -> bool:
    gap, score = leads.worst_gaps[trailing_zeros(winning)], table.scores[trailing_zeros(winning)]
    return bool(_is_one_seat(winning) & (gap > 0) & (3 * gap >= score))
