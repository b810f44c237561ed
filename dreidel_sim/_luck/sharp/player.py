"""A sharp player: it has solved its turn for the common kinds of table, and plays any table as the nearest kind.

Tables are of one *kind* if they share a graph and a moment, and their scores and leads fall in the same steps.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ..._core.jit import Array
from ..._core.playouts import distinct, shares_of
from ..players.player import Situation
from ..players.strategies import Sharp
from ..table import views
from ..table.lineup import Lineup
from ..table.rules import records
from ..turn.graph import BANKED, NO_FLOOR, Graph
from ..turn.solver import best_ev, best_turn
from .summary import Summarizer

_EXAMPLES = 4  # tables that stand for one kind
_ROWS_AT_ONCE = 50_000
_PLAN_OVERHEAD = 3000  # what a plan costs besides its graph, in moves
_FEWEST_STEPS = 6  # that the scores or leads are cut into, even if some kinds must then be left out

Chances = Callable[[Array], Array]  # to win, from summaries of the tables after a turn


def by_graph(lineup: Lineup, tables: Array) -> Iterator[tuple[Graph, Array]]:
    """Each graph that the next turn has at any of these tables, and at which."""
    plays = lineup.play_numbers(tables)
    graphs: dict[Graph, int] = {}
    numbers = np.array([graphs.setdefault(play.graph, len(graphs)) for play in lineup.plays])[plays]
    rows = np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers, minlength=len(graphs)))[:-1])
    return ((graph, each) for graph, each in zip(graphs, rows, strict=True) if len(each))


class _Plans:
    """Those of one graph and moment, by the steps of score and lead."""

    def __init__(self) -> None:
        self.kinds: list[tuple[int, int]] = []
        self.plans: list[Array] = []

    @cached_property
    def _columns(self) -> Array:
        return np.array(self.kinds).T.copy()

    def nearest(self, score: int, lead: int) -> Array:
        scores, leads = self._columns
        return self.plans[int((2 * abs(scores - score) + abs(leads - lead)).argmin())]


class SharpPlayer:
    def __init__(self, summarizer: Summarizer, lineup: Lineup, tables: Array, chances: Chances, work: float) -> None:
        """It sorts these tables into kinds, and solves the turn of each. `work` bounds the moves in all its plans."""
        self.strategy, self.reads, self._summarizer = Sharp(), summarizer.reads, summarizer
        self._referee, self.times_asked = lineup.referee, 0
        self._steps: dict[bool, int] = {}  # a last turn has steps of its own, since there every point counts
        self._plans: dict[tuple[Graph, int, bool], _Plans] = defaultdict(_Plans)
        self._distinct: dict[tuple[Graph, bytes], Array] = {}

        graphs: list[Graph] = []
        keys = np.empty((len(tables), 4), np.int64)  # a graph, a moment, a score and a lead
        for graph, rows in by_graph(lineup, tables):
            keys[rows, 0] = len(graphs)
            graphs.append(graph)
        view = views.View(*views.views_of(self._referee.rules, tables))
        keys[:, 1] = summarizer.moment(view.round, view.lap, view.waiting, view.closing)
        keys[:, 2], keys[:, 3] = summarizer.score_that_matters(view.score, view.lead, view.closing), view.lead
        is_last = summarizer.is_last_turn(view.score, view.lead, view.round, view.lap, view.closing)
        moves = np.array([len(graph.chain.targets) for graph in graphs])[keys[:, 0]].mean()
        for last in np.unique(is_last).tolist():
            rows = np.flatnonzero(is_last == last)
            self._steps[last], examples = _sort_into_kinds(keys[rows], 1 + int(work / (moves + _PLAN_OVERHEAD)))
            examples = rows[examples]
            for number in np.unique(keys[examples[:, 0], 0]).tolist():
                own = examples[keys[examples[:, 0], 0] == number]
                for part in np.array_split(own, 1 + own.size * len(graphs[number].endings) // _ROWS_AT_ONCE):
                    self._solve(graphs[number], last, keys[part[:, 0]], tables[part.ravel()], chances)

    def _solve(self, graph: Graph, last: bool, keys: Array, examples: Array, chances: Chances) -> None:
        """Each kind's best plan, if an ending is worth the chance that it leaves, on average over the examples."""
        worths = self._worths(graph, examples, chances).reshape(len(keys), _EXAMPLES, len(graph.endings)).mean(axis=1)
        for (_, moment, score, lead), worth in zip(keys.tolist(), worths, strict=True):
            best = best_turn(graph, np.column_stack([worth, graph.endings[:, BANKED]]), self._referee.ceiling(score))
            plans = self._plans[graph, moment, last]
            plans.kinds.append((score // self._steps[last], lead // self._steps[last]))
            plans.plans.append(self._plan_of(graph, best.picks))

    def _worths(self, graph: Graph, tables: Array, chances: Chances) -> Array:
        """The player's chance after each ending of the turn at each table."""
        after = tables.repeat(len(graph.endings), axis=0)
        seats = records(after)["seat"].astype(np.int64)
        self._referee.advance(after, np.tile(graph.endings, (len(tables), 1)))
        is_over, worths = records(after)["over"], np.empty(len(after))
        shares = shares_of(self._referee.judge(after[is_over])[0], self._referee.rules.players)
        worths[is_over] = shares[np.arange(len(shares)), seats[is_over]]
        worths[~is_over] = chances(self._summarizer.after_turns(after[~is_over], seats[~is_over]))
        return worths

    def _plan_of(self, graph: Graph, picks: Array) -> Array:
        key = graph, picks.astype(np.int16).tobytes()
        if key not in self._distinct:
            self._distinct[key] = graph.plan_of(picks)
        return self._distinct[key]

    def plan(self, graph: Graph, situation: Situation) -> Array:
        self.times_asked += 1
        score, lead, round, lap, waiting, closing = situation
        last = bool(self._summarizer.is_last_turn(score, lead, round, lap, closing))
        plans = self._plans.get((graph, int(self._summarizer.moment(round, lap, waiting, closing)), last))
        if plans is None:  # it never met the like
            return self._plan_of(graph, best_ev(graph).picks)
        step = self._steps[last]
        return plans.nearest(self._summarizer.score_that_matters(score, lead, closing) // step, lead // step)

    def floor(self, graph: Graph, situation: Situation) -> int:
        return NO_FLOOR


def _sort_into_kinds(keys: Array, most: int) -> tuple[int, Array]:
    """The least step that leaves at most so many kinds, and `[kind, example]`: some rows of each of the commonest."""
    different, key_numbers = distinct(keys)
    amounts = different[:, 2:]
    unit = step = int(np.gcd.reduce(amounts, axis=None)) or 1
    while True:
        kinds = distinct(different // [1, 1, step, step])[1]
        if kinds.max() < most or step * _FEWEST_STEPS > np.ptp(amounts, axis=0).max():
            break
        step += unit * max(1, step // unit // 3)

    # The examples have their kind's lowest scores, since a plan that counts on the target must not fall short of it.
    kinds = kinds[key_numbers]
    order, counts = np.lexsort((keys[:, 2], kinds)), np.bincount(kinds)
    commonest = np.argsort(-counts, kind="stable")[:most]
    firsts = (np.cumsum(counts) - counts)[commonest]
    return step, order[firsts[:, None] + np.arange(_EXAMPLES) % counts[commonest, None]]
