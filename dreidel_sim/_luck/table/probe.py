"""Finding out whether a rule of the table reads something that `keys.py` has forgotten.

Listed tables are given back some scores and laps that they might have had, and are played on beside the graph. A rule
that reads those then leads somewhere else. The scores range far more widely than play would take them, so a rule that
seldom acts is met too.
"""

import numpy as np

from ..._core.jit import Array
from .graph import OVER, TableGraph, has_moves
from .keys import ALL_LAPS, GAPS, NO_SCORES, WHOLE_SCORES, Detail, forget
from .lineup import Lineup
from .rules import Rules, records

_GAMES = 1024
_LARGEST_SHIFT = 100_000


def forgets_too_much(lineup: Lineup, graph: TableGraph) -> bool:
    referee, chain, rng = lineup.referee, graph.chain, np.random.default_rng(0)
    nodes = rng.choice(np.flatnonzero(has_moves(graph.seats)), _GAMES)
    tables = graph.tables_at(nodes)
    _make_up_what_was_forgotten(referee.rules, graph.detail, tables, rng)
    for _ in range(referee.rules.players + 1):  # past the end of a lap
        moves = rng.integers(chain.first[nodes + 1] - chain.first[nodes])
        referee.advance(tables, lineup.results.array[chain.weights_at[nodes] + moves])
        nodes = chain.targets[chain.first[nodes] + moves]

        forgotten, listed, is_over = tables.copy(), graph.tables_at(nodes), graph.seats[nodes] == OVER
        forget(referee.rules, graph.detail, forgotten)
        if (forgotten != listed).any():
            return True
        if graph.detail.scores != NO_SCORES:
            (winners, antes), (listed_winners, listed_antes) = referee.judge(tables), referee.judge(listed)
            other_leads = (referee.leads(tables) != referee.leads(listed)) & ~is_over
            if (winners != listed_winners).any() or (antes != listed_antes).any() or other_leads.any():
                return True
        goes_on = has_moves(graph.seats[nodes])
        tables, nodes = tables[goes_on], nodes[goes_on]
        if not len(nodes):
            break
    return False


def _make_up_what_was_forgotten(rules: Rules, detail: Detail, tables: Array, rng: np.random.Generator) -> None:
    def shifts(columns: int) -> Array:
        """Mostly small, as scores are."""
        return (_LARGEST_SHIFT ** rng.random((len(tables), columns)) ** 1.5).astype(np.int32) - 1

    fields = records(tables)
    if detail.scores != WHOLE_SCORES:
        scores = fields["scores"][:, : rules.players]
        scores += shifts(1 if detail.scores == GAPS else rules.players)
        scores[::8] -= shifts(1)[::8]  # amounts may be negative
    if detail.laps != ALL_LAPS and not rules.laps:
        fields["lap"] += shifts(1)[:, 0] * max(1, detail.laps)


def with_more_detail(detail: Detail) -> Detail:
    if detail.scores != WHOLE_SCORES:
        return detail._replace(scores=WHOLE_SCORES)
    if detail.laps != ALL_LAPS:
        return detail._replace(laps=ALL_LAPS)
    raise RuntimeError("A rule of the table reads something that the solvers always forget: see _luck/table/keys.py.")
