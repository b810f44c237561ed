"""A whole game as a graph: every table that can arise, and where each result of its turn leads."""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._output.progress import progress
from ..arrays import Numbering
from ..chain import Chain, offsets, sort_chain, spans
from .keys import NO_SCORES, Detail, columns_in_use, forget
from .lineup import Lineup
from .referee import TableState
from .rules import TABLE_WIDTH, records

OVER = -1  # as the seat to play

_TABLES_AT_ONCE = 1024
_STEP_COST = 500  # one step of the search takes as long as this many moves
_CHECKED_GAMES, _CHECKED_TURNS = 200, 40


class TableGraph(NamedTuple):
    chain: Chain  # its `weights_at` points into the lineup's results
    seats: Array  # [node]: who is to play, NOBODY where lots are drawn, or OVER
    plays: Array  # [node]: a number in the lineup's plays
    laps: Array  # [node]
    detail: Detail
    tables: Numbering
    order: Array  # [node]: its number in `tables`

    def tables_at(self, nodes: Array) -> Array:
        return _whole(self.tables, self.order[nodes])


def _whole(listed: Numbering, numbers: Array | slice) -> Array:
    """Listed tables, with the columns that are not in use put back."""
    keys = listed.keys[numbers]
    tables = np.zeros((len(keys), TABLE_WIDTH), np.uint64)
    tables[:, listed.columns] = keys
    return tables


def explore_tables(
    lineup: Lineup, scores: int, lap_horizon: int, most_moves: int, start: TableState | None = None
) -> TableGraph | None:
    """None if there are more than `most_moves`. The search begins again if anything turns out to read more."""
    start = start or lineup.referee.opening
    while True:
        reads = lineup.reads
        graph = _search(lineup, lineup.detail(scores, lap_horizon), most_moves, start)
        if reads == lineup.reads:
            break
    if graph:
        _check_detail(lineup, graph, start)
    return graph


def _search(lineup: Lineup, detail: Detail, most_moves: int, start: TableState) -> TableGraph | None:
    referee, reads = lineup.referee, lineup.reads
    listed, opening = Numbering(columns_in_use(referee)), start.batch()
    forget(referee.rules, detail, opening)
    listed.add(opening)
    parts, done, work = [], 0, 0
    with progress("Listing the tables", None, "tables") as advance:
        while done < listed.count:
            tables = _whole(listed, slice(done, min(listed.count, done + _TABLES_AT_ONCE)))
            fields = records(tables)
            going = ~fields["over"]
            plays = np.zeros(len(tables), np.int32)
            plays[going] = lineup.play_numbers(tables[going])
            lineup.list_results()
            results_at = lineup.results_at.array
            counts = (results_at[plays + 1] - results_at[plays]) * going
            work += max(int(counts.sum()), _STEP_COST)
            if work > most_moves:
                return None

            after = tables.repeat(counts, axis=0)
            referee.advance(after, lineup.results.array.take(spans(results_at[plays], counts), axis=0), checked=True)
            if lineup.reads != reads:
                return None
            forget(referee.rules, detail, after)
            seats = np.where(going, fields["seat"].astype(np.int8), OVER)
            parts.append((counts, listed.add(after), plays, seats, fields["lap"].copy()))
            done += len(tables)
            advance(len(tables))
    counts, targets, plays, seats, laps = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()
    chain, order = sort_chain(offsets(counts), targets, lineup.results_at.array[plays])
    return TableGraph(chain, seats[order], plays[order], laps[order], detail, listed, order)


def _check_detail(lineup: Lineup, graph: TableGraph, start: TableState) -> None:
    """Walk some games with their tables whole, and fail if the graph, which forgets part of each, goes another way."""
    referee, chain, rng = lineup.referee, graph.chain, np.random.default_rng(0)
    tables, nodes = start.batch().repeat(_CHECKED_GAMES, axis=0), np.zeros(_CHECKED_GAMES, np.int32)
    # Where endless laps are read, the graph is meant to go wrong at its horizon.
    last_lap = graph.detail.laps - 1 if "lap" in lineup.reads and not referee.rules.laps else np.inf
    for _ in range(_CHECKED_TURNS):
        going = (graph.seats[nodes] != OVER) & (records(tables)["lap"] < last_lap)
        tables, nodes = tables[going], nodes[going]
        if not len(nodes):
            return
        moves = rng.integers(chain.first[nodes + 1] - chain.first[nodes])
        referee.advance(tables, lineup.results.array[chain.weights_at[nodes] + moves])
        nodes = chain.targets[chain.first[nodes] + moves]

        forgotten, listed, over = tables.copy(), graph.tables_at(nodes), graph.seats[nodes] == OVER
        forget(referee.rules, graph.detail, forgotten)
        names_winners = over & (graph.detail.scores != NO_SCORES)
        other_winners = referee.judge(tables[names_winners])[0] != referee.judge(listed[names_winners])[0]
        if (forgotten != listed).any() or other_winners.any():
            raise RuntimeError(
                f"A rule of the table reads more than the solver keeps of it, which is {graph.detail}. "
                "Say so in scores_needed or laps_needed, in _luck/table/keys.py."
            )
