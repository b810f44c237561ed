"""A sharp player: it has solved its turn for some kinds of table, and plays any table as the nearest of them."""

import itertools
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.jit import Array
from ..._core.playouts import shares_of
from ..players.player import Situation
from ..players.strategies import Sharp
from ..table.lineup import Lineup
from ..table.rules import records
from ..turn.graph import BANKED, NO_FLOOR, Graph
from ..turn.solver import best_ev, best_turn
from .summary import Summarizer

_EXAMPLES = 4  # tables that stand for one kind. With two players, one would often do
_ROWS_AT_ONCE = 50_000
_PLAN_OVERHEAD = 3000  # what a plan costs besides its graph, in moves


def graphs_at(lineup: Lineup, tables: Array) -> tuple[list[Graph], Array]:
    """The graphs of the turns at these tables, and which is each table's."""
    plays = lineup.play_numbers(tables)
    numbers: dict[Graph, int] = {}
    of_play = [numbers.setdefault(play.graph, len(numbers)) for play in lineup.plays]
    return list(numbers), np.array(of_play)[plays]


def _kinds(keys: Array, unit: int, most: int) -> tuple[int, Array]:
    """The least step of score and lead that leaves at most so many kinds, if any does, and the kind of each key."""
    labels, score, lead = keys[:, 0] << 20 | keys[:, 1], keys[:, 2], keys[:, 3]
    for power in itertools.count():
        step = unit * (power + 1 if power < 2 else round(2 ** ((power + 1) / 2)))
        kinds = np.unique(labels * 0x9E3779B1 + (score // step << 40) + lead // step * 0x1000193, return_inverse=True)[
            1
        ]
        if kinds.max() < most or step > max(np.ptp(lead), np.ptp(score)) / 6:
            return step, kinds
    raise AssertionError


class SharpPlayer:
    def __init__(self, summarizer: Summarizer) -> None:
        self.strategy, self.reads, self._summarizer = Sharp(), summarizer.reads, summarizer
        self._steps = [1, 1]  # of score and lead: before a player's last turn, and in it
        self._plans: dict[tuple[Graph, int, bool], dict[tuple[int, int], Array]] = defaultdict(dict)
        self._distinct: dict[tuple[Graph, bytes], Array] = {}

    def _plan_of(self, graph: Graph, picks: Array) -> Array:
        key = graph, picks.astype(np.int16).tobytes()
        if key not in self._distinct:
            self._distinct[key] = graph.plan_of(picks)
        return self._distinct[key]

    def floor(self, graph: Graph, situation: Situation) -> int:
        return NO_FLOOR

    def plan(self, graph: Graph, situation: Situation) -> Array:
        score, lead, round, lap, waiting, closing = situation
        summarizer = self._summarizer
        is_last = bool(summarizer.is_last_turn(score, lead, round, lap, closing))
        plans = self._plans.get((graph, int(summarizer.moment(round, lap, waiting, closing)), is_last))
        if not plans:
            return self._plan_of(graph, best_ev(graph).picks)
        step = self._steps[is_last]
        score, lead = summarizer.score_that_matters(score, lead, closing) // step, lead // step
        if (score, lead) in plans:
            return plans[score, lead]
        return plans[min(plans, key=lambda kind: 2 * abs(kind[0] - score) + abs(kind[1] - lead))]

    def study(self, lineup: Lineup, tables: Array, chances: Callable[[Array], Array], work: float) -> None:
        """Sort these tables into kinds, and solve the turn of each kind for the chance to win.

        `chances` gives that from the summaries of the tables after a turn. `work` bounds the moves of all the plans.
        """
        summarizer, fields = self._summarizer, records(tables)
        graphs, graph_numbers = graphs_at(lineup, tables)
        score, lead = fields["scores"][np.arange(len(tables)), fields["seat"]], lineup.referee.leads(tables)
        is_last = summarizer.is_last_turn(score, lead, fields["round"], fields["lap"], fields["closing"])
        score = summarizer.score_that_matters(score, lead, fields["closing"])
        keys = np.column_stack([graph_numbers, summarizer.moments(tables), score, lead])
        moves = np.array([len(graph.chain.targets) for graph in graphs])[graph_numbers].mean()
        most, unit = int(work / (moves + _PLAN_OVERHEAD)) + 1, int(np.gcd.reduce(keys[:, 2:], axis=None)) or 1
        for last in (False, True):
            rows = np.flatnonzero(is_last == last)
            if not len(rows):
                continue
            step, kinds = _kinds(keys[rows], unit, most)
            self._steps[last] = step
            examples = rows[_examples(kinds, score[rows], most)]
            for number in np.unique(graph_numbers[examples[:, 0]]).tolist():
                graph, own = graphs[number], examples[graph_numbers[examples[:, 0]] == number]
                for part in np.array_split(own, 1 + own.size * len(graph.endings) // _ROWS_AT_ONCE):
                    worths = self._worths(lineup, graph, tables[part.ravel()], chances).reshape(
                        *part.shape, len(graph.endings)
                    )
                    for (_, moment, score_, lead_), worth in zip(
                        keys[part[:, 0]].tolist(), worths.mean(axis=1), strict=True
                    ):
                        goals = np.column_stack([worth, graph.endings[:, BANKED]])
                        picks = best_turn(graph, goals, lineup.referee.ceiling(score_)).picks
                        self._plans[graph, moment, last][score_ // step, lead_ // step] = self._plan_of(graph, picks)

    def _worths(self, lineup: Lineup, graph: Graph, tables: Array, chances: Callable[[Array], Array]) -> Any:
        """[table, ending]: the player's chance once the turn has ended so."""
        referee, after = lineup.referee, tables.repeat(len(graph.endings), axis=0)
        seats = records(after)["seat"].astype(np.int64)
        referee.advance(after, np.tile(graph.endings, (len(tables), 1)))
        is_over, worths = records(after)["over"].copy(), np.empty(len(after))
        shares = shares_of(referee.judge(after[is_over])[0], referee.rules.players)
        worths[is_over] = shares[np.arange(len(shares)), seats[is_over]]
        worths[~is_over] = chances(self._summarizer.after_turns(after[~is_over], seats[~is_over]))
        return worths


def _examples(kinds: Array, scores: Array, most: int) -> Array:
    """[kind, example]: tables of each of the commonest kinds.

    They have its lowest scores, since a plan that counts on reaching the target must not fall short of it.
    """
    order, counts = np.lexsort((scores, kinds)), np.bincount(kinds)
    commonest = np.argsort(-counts, kind="stable")[:most]
    firsts = (np.cumsum(counts) - counts)[commonest]
    examples: Array = order[firsts[:, None] + np.arange(_EXAMPLES) % counts[commonest, None]]
    return examples
