"""The exact metrics of a whole game.

A game is a chain whose nodes are tables, and whose moves are the results of their turns. Its `visits[table]`
solve visits = start + visits · A (Kemeny and Snell's fundamental matrix), and every mean is a sum over them:
turns = Σ visits, draws = Σ visits × the draws of that table's turn, and so on. At a table where the game is
over, the visits are the chance of ending there.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..._core.game import Solution
from ..._core.jit import Array
from ..._core.metrics import Key
from ..._core.playouts import shares_of
from ..._output.errors import Endless
from ..chain import visits
from ..players.player import Situation
from ..players.plays import Play
from ..players.strategies import BestEv
from ..replay import END_SOONER
from ..table.graph import BEYOND, OVER, TableGraph
from ..table.keys import GAPS, NO_SCORES
from ..table.lineup import Lineup
from ..table.referee import TableState
from ..table.rules import records
from ..table.size import Size, estimate_size, undecided_seats
from ..turn.graph import BANKED, BUST
from ..turn.solver import outcomes
from .lengths import add_lengths
from .limits import LIMITS, PastLimit, list_tables

NEGLIGIBLE = 1e-12  # as the chance that play goes beyond the listed tables
_WALKS, _LONGEST_WALK = 1000, 1000


def ends_too_seldom() -> Endless:
    """Not Unsolvable, since a simulation would not end either."""
    return Endless(f"These rules and strategies end so seldom that the game is endless in practice. {END_SOONER}")


class SolvedPlays(NamedTuple):
    """What the turn solver makes of a lineup's plays."""

    chances: Array  # [result]
    draws: Array  # [play]


class GameSolver:
    """It keeps what it has worked out, for whatever is asked next."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self._chances: list[Array] = []
        self._draws: list[float] = []

    @cached_property
    def estimate(self) -> Size:
        return estimate_size(self.lineup, self.lineup.detail(GAPS))

    @cached_property
    def cost(self) -> int:
        """A rough count of the steps of solving, from the moves between tables and the size of each play's graph."""
        lineup, graphs = self.lineup, self.lineup.referee.graphs
        moves = min(self.estimate.moves, 1000 * LIMITS.moves)  # the estimate may be infinite
        turns = sum(min(lineup.count_plays(graph), moves) * (50_000 + 10 * graph.size) for graph in graphs)
        questions = min(moves, LIMITS.questions) if lineup.referee.after_turn else 0
        return int(40 * moves + 5000 * questions + turns)

    def solved_plays(self) -> SolvedPlays:
        """Those that have arisen so far. A best-win seat whose play is still undecided begins as best-ev."""
        lineup = self.lineup
        lineup.list_results()
        undecided = {lineup.seats[seat] for seat in undecided_seats(lineup)}
        for play in lineup.plays[len(self._draws) : len(lineup.results_at) - 1]:
            graph, played = play.graph, play
            if any(play.plan is player.plan(graph, Situation()) for player in undecided):
                played = Play(graph, BestEv().plan(graph), ceiling=play.ceiling)
            solved = outcomes(graph, played.weights())
            if not solved.ends:
                raise ends_too_seldom()
            self._chances.append(solved.chances[play.endings] / solved.chances.sum())
            self._draws.append(solved.draws)
        return SolvedPlays(np.concatenate(self._chances), np.array(self._draws))

    def graphs(
        self, scores: int = GAPS, limits: Size = LIMITS, start: TableState | None = None
    ) -> Iterator[TableGraph]:
        """Ever larger graphs, each of which has all the tables that the lineup's plays have a chance to come to."""
        for graph in list_tables(self.lineup, scores, self.estimate, limits, start or self.lineup.referee.opening):
            if BEYOND not in graph.seats or not _may_go_beyond(graph, self.solved_plays().chances):
                yield graph
        raise PastLimit("would need tables at which best-win has no play")

    @cached_property
    def graph(self) -> TableGraph:
        """With enough of the scores to name the winners."""
        return next(self.graphs())

    @cached_property
    def visits(self) -> Array:
        """How often a game comes to each table of `graph`."""
        reached = visits(self.graph.chain, self.solved_plays().chances)
        if not (abs(reached[self.graph.seats == OVER].sum() - 1) < 1e-9 and reached.max() < 1e200):
            raise ends_too_seldom()
        return reached

    def solve(self, distributions: bool) -> Solution:
        lineup, graph, reached = self.lineup, self.graph, self.visits
        # Where nothing reads the scores, a far smaller graph without them serves for all but the winners.
        without_scores = graph
        if lineup.detail(NO_SCORES).scores == NO_SCORES:
            without_scores = next(self.graphs(NO_SCORES))
        plays = self.solved_plays()
        solution = Solution(_metrics(lineup, graph, reached, without_scores, plays))
        if distributions:
            add_lengths(solution, lineup, without_scores, plays.chances)
        return solution


def _may_go_beyond(graph: TableGraph, chances: Array) -> bool:
    """A few random games often settle this, which spares solving a graph that is far too short."""
    chain, rng, nodes = graph.chain, np.random.default_rng(0), np.zeros(_WALKS, np.int32)
    running_total = chances.cumsum()  # each play adds 1
    for _ in range(_LONGEST_WALK):
        results = running_total.searchsorted(graph.plays[nodes] + rng.uniform(1e-6, 1 - 1e-6, len(nodes)))
        nodes = chain.targets[chain.first[nodes] + results - chain.weights_at[nodes]]
        if BEYOND in graph.seats[nodes]:
            return True
        if not len(nodes := nodes[graph.seats[nodes] != OVER]):
            break
    return bool(visits(chain, chances)[graph.seats == BEYOND].sum() >= NEGLIGIBLE)


def _chance_without(graph: TableGraph, seat: int, chances: Array, allowed: Array) -> float:
    """The chance of a game in which this seat's turns have only the allowed results."""
    weights_at = graph.chain.weights_at + np.int32(len(chances)) * (graph.seats == seat)
    reached = visits(graph.chain._replace(weights_at=weights_at), np.concatenate([chances, chances * allowed]))
    return float(reached[graph.seats == OVER].sum())


def _metrics(
    lineup: Lineup, graph: TableGraph, reached: Array, without_scores: TableGraph, plays: SolvedPlays
) -> dict[Key, float]:
    referee, words = lineup.referee, lineup.referee.turn.words
    players = referee.rules.players
    results, results_at = lineup.results.array[: len(plays.chances)], lineup.results_at.array[: len(plays.draws)]
    ends = np.flatnonzero(graph.seats == OVER)
    end_chances, end_tables = reached[ends], graph.tables_at(ends)
    winning, antes = referee.judge(end_tables)
    shares = shares_of(winning, players)
    wins = end_chances @ shares
    turns = graph.turns()
    turn_seats, turn_visits, turn_plays = graph.seats[turns], reached[turns], graph.plays[turns]

    def by_seat(of_play: Array) -> Array:
        """Each seat's expected total, over a game, of a figure that every play has."""
        return np.bincount(turn_seats, turn_visits * of_play[turn_plays], players)

    def mean_result(column: int) -> Array:
        return np.add.reduceat(plays.chances * results[:, column], results_at)

    taken, busts, banked = by_seat(np.ones(len(plays.draws))), by_seat(mean_result(BUST)), by_seat(mean_result(BANKED))
    gained = banked
    if referee.after_turn:
        gained = end_chances @ records(end_tables)["scores"][:, :players] - referee.rules.head_start
    net = gained - end_chances @ antes
    forfeits = end_chances @ (records(end_tables)["out_from"][:, :players] > 0)

    values: dict[Key, float] = {("turns", None): taken.sum(), (words.draws, None): by_seat(plays.draws).sum()}
    values["seat_gap", None] = round(wins.max() - wins.min(), 13)  # a fair game's gap is 0, not rounding dust
    values["tie_rate", None] = end_chances[shares.max(axis=1) < 1].sum()
    values["bust_rate", None] = busts.sum() / taken.sum()
    for seat in range(players):
        figures = {
            "win_share": wins[seat],
            words.score: banked[seat],
            "net": net[seat],
            "bust_rate": busts[seat] / taken[seat] if taken[seat] else np.nan,
            "shutout_rate": _chance_without(without_scores, seat, plays.chances, results[:, BANKED] <= 0),
            "no_turn_rate": _chance_without(without_scores, seat, plays.chances, np.zeros(len(results))),
            "forfeit_rate": forfeits[seat],
        }
        values |= {(name, seat + 1): value for name, value in figures.items()}
    return values
