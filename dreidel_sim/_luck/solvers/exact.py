"""The exact metrics of a whole game.

A game is a chain whose nodes are tables, and whose moves are the results of their turns. Its `visits[table]`
solve visits = start + visits · A (Kemeny and Snell's fundamental matrix), and every mean is a sum over them:
turns = Σ visits, draws = Σ visits × the draws of that table's turn, and so on. At a table where the game is
over, the visits are the chance of ending there.
"""

from typing import NamedTuple

import numpy as np

from ..._core.game import Solution
from ..._core.jit import Array
from ..._core.metrics import Key
from ..._core.playouts import shares_of
from ..._output.errors import Endless, Unsolvable
from ..chain import visits
from ..players.plays import Play
from ..players.strategies import BestEv
from ..replay import END_SOONER
from ..table.graph import TableGraph, explore_tables
from ..table.keys import GAPS, NO_SCORES
from ..table.lineup import Lineup
from ..table.referee import TableState
from ..table.rules import records
from ..table.size import estimate_size
from ..turn.graph import BANKED, BUST
from ..turn.solver import outcomes
from .lengths import game_lengths

MAX_TABLES, MAX_MOVES = 12_000_000, 100_000_000
MAX_MOVES_AFTER_TURN = 1_000_000  # each is two calls of plain Python
_TRIED_MOVES = 2_000_000  # where the estimate is past the limits, this many are listed in case it errs
_FIRST_HORIZON = 32  # laps told apart, where they are read and have no end
_NEGLIGIBLE = 1e-11  # as the chance of passing the horizon


def ends_too_seldom() -> Endless:
    """Not Unsolvable, since a simulation would not end either."""
    return Endless(f"These rules and strategies end so seldom that the game is endless in practice. {END_SOONER}")


def _too_large(lineup: Lineup) -> Unsolvable:
    if lineup.referee.after_turn:
        return Unsolvable(
            "This game is too large to solve: "
            f"with after_turn the limit is {MAX_MOVES_AFTER_TURN:,} moves between tables."
        )
    size = estimate_size(lineup, GAPS, _FIRST_HORIZON)
    return Unsolvable(
        f"This game is too large to solve: the table can stand in up to {size.tables:.2g} ways, with {size.moves:.2g} "
        f"moves between them, and the limits are {MAX_TABLES:.2g} and {MAX_MOVES:.2g}."
    )


def _most_moves(lineup: Lineup) -> int:
    """How many moves are worth listing before giving up."""
    size = estimate_size(lineup, GAPS, _FIRST_HORIZON)
    if lineup.referee.after_turn:
        # The estimate knows nothing of after_turn, which may end a game early. So a large one still gets a short try.
        is_large = 3 * MAX_MOVES_AFTER_TURN < size.moves < np.inf
        return MAX_MOVES_AFTER_TURN // 20 if is_large else MAX_MOVES_AFTER_TURN
    if size.tables <= MAX_TABLES and size.moves <= MAX_MOVES:
        return MAX_MOVES
    return _TRIED_MOVES if size.moves <= 100 * MAX_MOVES else 0


def exact_cost(lineup: Lineup) -> int:
    """A rough cost of solving, from the moves between tables and the size of each play's graph."""
    most, graphs = _most_moves(lineup), lineup.referee.graphs
    if not most:
        raise _too_large(lineup)
    moves = estimate_size(lineup, GAPS, _FIRST_HORIZON).moves
    turns = sum(min(lineup.count_plays(graph), moves) * (50_000 + 10 * graph.size) for graph in graphs)
    if lineup.referee.after_turn:
        return int(5000 * min(moves, MAX_MOVES_AFTER_TURN) + turns)
    return int(40 * min(moves, MAX_MOVES) + turns)


class SolvedPlays(NamedTuple):
    """What the turn solver makes of a lineup's plays."""

    chances: Array  # [result]
    draws: Array  # [play]


def solve_turns(lineup: Lineup) -> SolvedPlays:
    lineup.list_results()
    chances, draws = [], []
    for play in lineup.plays[: len(lineup.results_at) - 1]:
        graph, played = play.graph, play
        # A plan's chances add up to 1 at each choice. Only an unsolved best-win has more, and it begins as best-ev.
        if play.plan.sum() > len(graph.winnings) + 0.5:
            played = Play(graph, BestEv().plan(graph), ceiling=play.ceiling)
        solved = outcomes(graph, played.weights())
        if not solved.ends:
            raise ends_too_seldom()
        chances.append(solved.chances[play.endings] / solved.chances.sum())
        draws.append(solved.draws)
    return SolvedPlays(np.concatenate(chances), np.array(draws))


def list_tables(lineup: Lineup, most_moves: int, start: TableState | None = None) -> TableGraph | None:
    """The graph with enough of the scores to name the winners, and with every lap that has a chance to matter."""
    horizon = _FIRST_HORIZON
    while True:
        graph = explore_tables(lineup, GAPS, horizon, most_moves, start)
        if graph is None or "lap" not in lineup.reads or lineup.referee.rules.laps:
            return graph
        if visits(graph.chain, solve_turns(lineup).chances)[graph.laps >= horizon - 1].sum() < _NEGLIGIBLE:
            return graph
        horizon *= 2


def list_whole_game(lineup: Lineup) -> TableGraph:
    graph = list_tables(lineup, _most_moves(lineup))
    if graph is None:
        raise _too_large(lineup)
    return graph


def _chance_without(graph: TableGraph, seat: int, chances: Array, allowed: Array) -> float:
    """The chance of a game in which this seat's turns have only the allowed results."""
    weights_at = graph.chain.weights_at + np.int32(len(chances)) * (graph.seats == seat)
    reached = visits(graph.chain._replace(weights_at=weights_at), np.concatenate([chances, chances * allowed]))
    return float(reached[graph.seats < 0].sum())


def solve_game(lineup: Lineup, distributions: bool) -> Solution:
    referee, words = lineup.referee, lineup.referee.turn.words
    players = referee.rules.players
    graph = list_whole_game(lineup)
    # Where nothing reads the scores, a far smaller graph without them serves for all but the winners.
    without_scores = graph
    if lineup.detail(NO_SCORES, graph.detail.laps) != graph.detail:
        without_scores = explore_tables(lineup, NO_SCORES, graph.detail.laps, MAX_MOVES) or graph
    turns = solve_turns(lineup)
    results, results_at = lineup.results.array[: len(turns.chances)], lineup.results_at.array[: len(turns.draws)]

    reached = visits(graph.chain, turns.chances)
    ends = np.flatnonzero(graph.seats < 0)
    end_chances, end_tables = reached[ends], graph.tables_at(ends)
    if not (abs(end_chances.sum() - 1) < 1e-9 and reached.max() < 1e200):
        raise ends_too_seldom()
    winning, antes = referee.judge(end_tables)
    shares = shares_of(winning, players)
    wins = end_chances @ shares

    def by_seat(of_play: Array) -> Array:
        """Each seat's expected total, over a game, of a figure that every play has."""
        return np.bincount(graph.seats + 1, reached * of_play[graph.plays], players + 2)[1 : players + 1]

    def mean_result(column: int) -> Array:
        return np.add.reduceat(turns.chances * results[:, column], results_at)

    taken, busts, banked = by_seat(np.ones(len(turns.draws))), by_seat(mean_result(BUST)), by_seat(mean_result(BANKED))
    gained = banked
    if referee.after_turn:
        gained = end_chances @ records(end_tables)["scores"][:, :players] - referee.rules.head_start
    net = gained - end_chances @ antes
    forfeits = end_chances @ (records(end_tables)["out_from"][:, :players] > 0)

    means = {"turns": float(taken.sum()), words.draws: float(by_seat(turns.draws).sum())}
    values: dict[Key, float] = {(name, None): mean for name, mean in means.items()}
    values["seat_gap", None] = round(wins.max() - wins.min(), 13)  # a fair game's gap is 0, not rounding dust
    values["tie_rate", None] = end_chances[shares.max(axis=1) < 1].sum()
    values["bust_rate", None] = busts.sum() / taken.sum()
    for seat in range(players):
        figures = {
            "win_share": wins[seat],
            words.score: banked[seat],
            "net": net[seat],
            "bust_rate": busts[seat] / taken[seat] if taken[seat] else np.nan,
            "shutout_rate": _chance_without(without_scores, seat, turns.chances, results[:, BANKED] <= 0),
            "no_turn_rate": _chance_without(without_scores, seat, turns.chances, np.zeros(len(results))),
            "forfeit_rate": forfeits[seat],
        }
        values |= {(name, seat + 1): value for name, value in figures.items()}
    return Solution(values, game_lengths(lineup, without_scores, turns.chances, means) if distributions else {})
