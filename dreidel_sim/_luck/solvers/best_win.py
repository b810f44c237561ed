"""The play that wins most often, by backward induction over the tables of a game.

`values[table]` holds every seat's win share, and then what every seat has still to bank. For the seat to play,

    values[table, seat] = the most, over all plans, of Σ chance(result) × values[table after that result, seat],

which is the turn solver's problem with those values as the worth of each ending. Where play can come back to a
table, as after everyone busts, its component's seats take turns to adopt their best response until none wants
to change. For two players of Pig, this is the system that Neller and Presser (2004) solve by value iteration.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, inner, lean, signed, unsigned
from ..._core.playouts import shares_of
from ..._output.errors import InputError
from ..._output.progress import progress
from ..chain import SMALL, Chain, evaluate, flow, offsets, spans
from ..players.plays import Play
from ..players.strategies import BestWin
from ..table.graph import TableGraph
from ..table.keys import GAPS
from ..table.lineup import BestPlans, Lineup
from ..table.referee import TableState
from ..table.rules import NEVER, NOBODY
from ..table.size import estimate_size
from ..turn.graph import BANKED, Graph, Joined, join
from ..turn.solver import Workspace, new_workspace, play_best
from .exact import MAX_MOVES_AFTER_TURN, list_tables, solve_turns

MAX_POSITIONS = 40_000_000  # tables times the choices in their turns
_MAX_MOVES = 40_000_000
_MOST_SWEEPS = 30  # best responses can chase each other for ever; the deviation gain then shows it
_POSITIONS_A_CALL = 200_000  # short calls, so that Ctrl-C is heard


class _Tables(NamedTuple):
    """The game's graph, as the kernel takes it. Each table has weights of its own."""

    chain: Chain
    weights: Array  # [move]
    seats: Array  # [table]
    graphs: Array  # [table]: which of the joined graphs its turn has, or -1 if its play is fixed
    ceilings: Array  # [table]
    results_at: Array  # [table]
    amounts: Array  # [result]
    ending_nodes: Array  # [result]: in the joined graphs
    picks_at: Array  # [table + 1]
    picks: Array  # the option taken at each choice of each table
    values: Array  # [table, 2 × players]
    rewards: Array  # working space for one component


@inner
def _respond(tables: _Tables, table: int, turns: Joined, work: Workspace, mass: Array) -> bool:
    """Have the seat to play adopt its best response to the values as they stand. Returns whether that is a change."""
    seat, graph, players = tables.seats[table], tables.graphs[table], tables.values.shape[1] // 2
    first, result = tables.chain.first[table], tables.results_at[table]
    moves = tables.chain.first[table + 1] - first
    for move in range(moves):
        after, node = unsigned(tables.chain.targets[first + move]), unsigned(tables.ending_nodes[result + move])
        work.values[node, 0] = tables.values[after, seat]
        work.values[node, 1] = tables.values[after, players + seat] + tables.amounts[result + move]
    start, stop = signed(turns.components_at[graph]), signed(turns.components_at[graph + 1])
    play_best(turns.arrays, start, stop, tables.ceilings[table], work)

    changed = False
    kept, found = tables.picks[tables.picks_at[table] :], work.picks[turns.choices_at[graph] :]
    for choice in range(turns.choices_at[graph + 1] - turns.choices_at[graph]):
        changed |= kept[choice] != found[choice]
        kept[choice] = found[choice]
    if changed:
        for node in range(turns.nodes_at[graph], turns.nodes_at[graph + 1]):
            mass[unsigned(node)] = node == turns.nodes_at[graph]
        flow(turns.arrays.chain, work.weights, start, stop, mass, work.matrix)
        for move in range(moves):
            tables.weights[first + move] = mass[unsigned(tables.ending_nodes[result + move])]
    return changed


@inner
def _evaluate(tables: _Tables, low: int, high: int, matrix: Array) -> None:
    players = tables.values.shape[1] // 2
    for table in range(low, high):
        for goal in range(2 * players):
            tables.rewards[table - low, goal] = 0
        first, seat = tables.chain.first[table], tables.seats[table]
        if seat == NOBODY:
            continue
        for move in range(tables.chain.first[table + 1] - first):
            banked = tables.weights[first + move] * tables.amounts[tables.results_at[table] + move]
            tables.rewards[table - low, players + seat] += banked
    evaluate(tables.chain, tables.weights, low, high, tables.rewards, tables.values, matrix)


@lean
def _induct(tables: _Tables, start: int, stop: int, turns: Joined, work: Workspace, mass: Array) -> bool:
    """Solve the components from `start` up to `stop`, the last first. Returns whether they all settled."""
    settled = True
    for component in range(stop - 1, start - 1, -1):
        low, high = signed(tables.chain.bounds[component]), signed(tables.chain.bounds[component + 1])
        if tables.seats[low] < 0:
            continue
        size, loops = high - low, tables.chain.loops[component]
        stale, unchanged = loops, 0  # `unchanged` counts the tables in a row that have kept their play
        for step in range(_MOST_SWEEPS * size if loops else 1):
            if stale and (size <= SMALL or step % size == 0):  # a large component is slow to evaluate
                _evaluate(tables, low, high, work.matrix)
                stale = False
            table = high - 1 - step % size
            if tables.graphs[table] >= 0 and _respond(tables, table, turns, work, mass):
                stale, unchanged = True, 0
            elif not stale:
                unchanged += 1
            if unchanged == size:
                break
        if stale or not loops:
            _evaluate(tables, low, high, work.matrix)
        settled &= unchanged == size or not loops
    return settled


class BestPlay(NamedTuple):
    plans: BestPlans
    deviation_gain: float
    claim: str
    first_worth: Array  # [ending, goal]: to the seat that is to play at the start, if it is on best-win


class TooLarge(InputError):
    """`need` says by how much, and follows the name of what was asked for."""

    need = ""


def _too_large(positions: float) -> TooLarge:
    need = f"would need about {positions:.2g} positions here" if positions < np.inf else "has too many tables here"
    need += f", and its limit is {MAX_POSITIONS:,}"
    error = TooLarge(
        f"best-win {need}. Lower players, the pot, rounds, laps or the target, or use best-ev or chaser:T."
    )
    error.need = need
    return error


def _list_tables(lineup: Lineup, start: TableState | None) -> TableGraph:
    rules, graphs = lineup.referee.rules, lineup.referee.graphs
    choices = len(graphs[-1].winnings)
    if rules.has_pot and rules.refill == NEVER:  # most tables have little left in the pot
        choices = len(graphs[len(graphs) // (rules.players + 1 if rules.rounds == 1 else 2)].winnings)
    positions = estimate_size(lineup, GAPS, 1).tables * max(1, choices)
    if start is None and 10 * MAX_POSITIONS < positions < np.inf:
        raise _too_large(positions)
    most_moves = _MAX_MOVES if positions <= MAX_POSITIONS else _MAX_MOVES // 10
    graph = list_tables(lineup, MAX_MOVES_AFTER_TURN if lineup.referee.after_turn else most_moves, start)
    if graph is None:
        raise _too_large(positions if positions > MAX_POSITIONS else np.inf)
    return graph


def _lay_out(lineup: Lineup, graph: TableGraph, best_win_seats: list[int]) -> tuple[_Tables, Joined, list[Graph]]:
    players, chain, chances = len(lineup.seats), graph.chain, solve_turns(lineup).chances
    is_best_win = np.isin(graph.seats, best_win_seats)
    graphs = list(dict.fromkeys(play.graph for play in lineup.plays))
    turns, numbers = join(graphs), {each: number for number, each in enumerate(graphs)}
    graph_of_play = np.array([numbers[play.graph] for play in lineup.plays], np.int32)
    choices = np.diff(turns.choices_at)[graph_of_play][graph.plays] * is_best_win
    if choices.sum() > MAX_POSITIONS:
        raise _too_large(float(choices.sum()))

    ends = np.flatnonzero(graph.seats < 0)
    values = np.zeros((len(graph.seats), 2 * players))
    values[ends, :players] = shares_of(lineup.referee.judge(graph.tables_at(ends))[0], players)
    ending_nodes = [
        turns.nodes_at[numbers[play.graph]] + play.graph.ending_nodes[play.endings] for play in lineup.plays
    ]
    results = spans(chain.weights_at, np.diff(chain.first))
    tables = _Tables(
        chain=chain._replace(weights_at=chain.first[:-1].copy()),
        weights=chances[results],
        seats=graph.seats,
        graphs=np.where(is_best_win, graph_of_play[graph.plays], np.int32(-1)),
        ceilings=np.array([play.ceiling for play in lineup.plays])[graph.plays],
        results_at=chain.weights_at,
        amounts=lineup.results.array[:, BANKED].copy(),
        ending_nodes=np.concatenate(ending_nodes),
        picks_at=offsets(choices),
        picks=np.full(choices.sum(), -1, np.int16),
        values=values,
        rewards=np.zeros((np.diff(chain.bounds).max(), 2 * players)),
    )
    return tables, turns, graphs


def _solve(tables: _Tables, turns: Joined) -> bool:
    work, mass = new_workspace(turns.arrays, turns.weights.copy()), np.zeros(2 * turns.nodes_at[-1])
    components = len(tables.chain.loops)
    step = max(1, _POSITIONS_A_CALL * components // (len(tables.picks) + len(tables.weights)))
    settled = True
    with progress("Solving best-win", components, "tables", logged=True) as advance:
        for stop in range(components, 0, -step):
            settled &= _induct(tables, max(0, stop - step), stop, turns, work, mass)
            advance(min(step, stop))
    return settled


def _deviation_gain(tables: _Tables, turns: Joined, best_win_seats: list[int]) -> float:
    """Each seat in turn tries to do better, alone, against the finished play of the others."""
    gain = 0.0
    for seat in best_win_seats:
        graphs = np.where(tables.seats == seat, tables.graphs, np.int32(-1))
        alone = tables._replace(
            graphs=graphs, weights=tables.weights.copy(), picks=tables.picks.copy(), values=tables.values.copy()
        )
        _solve(alone, turns)
        gain = max(gain, float(alone.values[0, seat] - tables.values[0, seat]))
    return gain


def _plans(graph: TableGraph, tables: _Tables, graphs: list[Graph]) -> BestPlans:
    numbers: dict[tuple[int, bytes], int] = {}
    picks, picks_at = tables.picks.tobytes(), (tables.picks_at.astype(np.int64) * tables.picks.itemsize).tolist()
    to_solve = np.flatnonzero(tables.graphs >= 0)
    plan_at = np.full(len(graph.seats), -1, np.int32)
    plan_at[graph.order[to_solve]] = [
        numbers.setdefault((number, picks[picks_at[table] : picks_at[table + 1]]), len(numbers))
        for table, number in zip(to_solve.tolist(), tables.graphs[to_solve].tolist(), strict=True)
    ]
    plays = [
        Play(graphs[number], graphs[number].plan_of(np.frombuffer(taken, tables.picks.dtype)))
        for number, taken in numbers
    ]
    return BestPlans(graph.tables, graph.detail, plan_at, plays)


def _claim(gain: float, best_win_seats: list[int], players: int) -> str:
    amount = "less than 1e-9" if gain < 1e-9 else f"at most {gain:.3g}"
    claim = f"A best-win seat that alone deviated could gain {amount} in win share"
    if gain >= 1e-9:
        return f"{claim}: no exact equilibrium was found."
    if len(best_win_seats) == 1:
        return f"{claim}: it is the best response to the other seats."
    return f"{claim}: this is an equilibrium" + ("." if players == 2 else ", though perhaps not the only one.")


def play_to_win(lineup: Lineup, start: TableState | None = None) -> BestPlay:
    """Work out the play of the lineup's best-win seats, from the opening or from a table in mid-game."""
    players = len(lineup.seats)
    best_win_seats = [seat for seat, player in enumerate(lineup.seats) if isinstance(player.strategy, BestWin)]
    graph = _list_tables(lineup, start)
    tables, turns, graphs = _lay_out(lineup, graph, best_win_seats)
    # Where every table's play is a best response to the values, Bellman's principle leaves nothing to gain.
    gain = 0.0 if _solve(tables, turns) else _deviation_gain(tables, turns, best_win_seats)

    play, seat = lineup.plays[graph.plays[0]], graph.seats[0]
    after = tables.values[graph.chain.targets[: graph.chain.first[1]]]
    worth = np.zeros((len(play.graph.endings), 2))
    worth[play.endings] = after[:, [seat, players + seat]]
    worth[:, 1] += play.graph.endings[:, BANKED]
    return BestPlay(_plans(graph, tables, graphs), gain, _claim(gain, best_win_seats, players), worth)
