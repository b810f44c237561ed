"""Best responses, by backward induction over the tables of a game.

`values[table]` holds every seat's win share, and then a second goal for every seat, which only breaks ties. For the
seat to play,

    values[table, seat] = the most, over all plans, of Σ chance(result) × values[table after that result, seat],

which is the turn solver's problem with those values as the worth of each ending. Where play can come back to a
table, as after everyone busts, its component's seats take turns to adopt their best response until none wants
to change. For two players of Pig, this is the system that Neller and Presser (2004) solve by value iteration.

Shares are counted from what a game that never ends is worth, so that such a game has the value 0.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, inner, lean, signed, unsigned
from ..._output.progress import progress
from ..chain import SMALL, Chain, Room, evaluate, flow, new_room
from ..table.graph import has_moves
from ..table.rules import NOBODY
from ..turn.graph import NOT_ONE, Joined
from ..turn.solver import TOLERANCE, Workspace, new_workspace, play_best

FIXED = -1  # as the graph of a table whose play is not to be changed
UNDECIDED, UNREACHED = -2, -1  # as the option taken at a choice

_MOST_SWEEPS = 30  # the best responses of several seats can chase each other for ever
_MOST_SWEEPS_ALONE = 10_000  # one seat alone only ever improves, so it comes to an end
_ROUNDING = 2e-14  # a seat alone takes any gain above this, since a loop may repeat it many times
_STEPS_A_CALL = 200_000  # short calls, so that Ctrl-C is heard


class Tables(NamedTuple):
    """The game's graph and how it is played. Each table has weights of its own."""

    chain: Chain
    weights: Array  # [move]
    seats: Array  # [table]
    graphs: Array  # [table]: which of the joined graphs its turn has, or FIXED
    ceilings: Array  # [table]
    results_at: Array  # [table]
    amounts: Array  # [result]: what it adds to the player's second goal
    ending_nodes: Array  # [result]: in the joined graphs
    picks_at: Array  # [table + 1]
    picks: Array  # the option taken at each choice of each table
    values: Array  # [table, 2 × players]
    is_alone: bool  # whether one seat is trying to improve on play that has been decided


class _Rooms(NamedTuple):
    turn: Workspace
    mass: Array  # [node of a turn]
    game: Room
    rewards: Array  # for one component


@inner
def _respond(tables: Tables, table: int, turns: Joined, rooms: _Rooms) -> bool:
    """Have the seat to play adopt its best response to the values as they stand. Returns whether that is a change."""
    seat, graph, players = tables.seats[table], tables.graphs[table], tables.values.shape[1] // 2
    first, result, work = tables.chain.first[table], tables.results_at[table], rooms.turn
    moves, opening = tables.chain.first[table + 1] - first, turns.nodes_at[graph]
    share_now = second_now = 0.0
    for move in range(moves):
        after, node = unsigned(tables.chain.targets[first + move]), unsigned(tables.ending_nodes[result + move])
        work.values[node, 0] = 1 + tables.values[after, seat]  # the 1 makes any ending better than an endless turn
        work.values[node, 1] = tables.values[after, players + seat] + tables.amounts[result + move]
        share_now += tables.weights[first + move] * work.values[node, 0]
        second_now += tables.weights[first + move] * work.values[node, 1]
    start, stop = signed(turns.components_at[graph]), signed(turns.components_at[graph + 1])
    play_best(turns.arrays, start, stop, tables.ceilings[table], work)

    if tables.is_alone:
        # Passing for ever is no gain in any one turn. So a seat that would gain by it draws the game out where it can.
        gain, is_longer = work.values[opening, 0] - share_now, work.values[opening, 1] > second_now * (1 + 1e-9)
        stalls = share_now < 1 - TOLERANCE and gain >= -_ROUNDING and is_longer
        if gain <= _ROUNDING and not stalls:
            return False
    kept, found = tables.picks[tables.picks_at[table] :], work.picks[turns.choices_at[graph] :]
    changed = False
    for choice in range(turns.choices_at[graph + 1] - turns.choices_at[graph]):
        changed |= (kept[choice] != found[choice]) & (kept[choice] != UNREACHED)
    if not changed:
        return False

    for node in range(opening, turns.nodes_at[graph + 1]):
        rooms.mass[unsigned(node)] = node == opening
    flow(turns.arrays.chain, work.weights, start, stop, rooms.mass, work.room)
    for move in range(moves):
        tables.weights[first + move] = rooms.mass[unsigned(tables.ending_nodes[result + move])]
    for node in range(unsigned(opening), unsigned(turns.nodes_at[graph + 1])):
        if turns.arrays.choice_of[node] != NOT_ONE:
            choice = unsigned(turns.arrays.choice_of[node] - turns.choices_at[graph])
            kept[choice] = found[choice] if rooms.mass[node] else UNREACHED
    return True


@inner
def _evaluate(tables: Tables, low: int, high: int, rooms: _Rooms) -> None:
    players, rewards = tables.values.shape[1] // 2, rooms.rewards
    for table in range(low, high):
        for goal in range(2 * players):
            rewards[table - low, goal] = 0
        first, seat = tables.chain.first[table], tables.seats[table]
        if seat != NOBODY:
            total = 0.0
            for move in range(tables.chain.first[table + 1] - first):
                total += tables.weights[first + move] * tables.amounts[tables.results_at[table] + move]
            rewards[table - low, players + seat] = total
    evaluate(tables.chain, tables.weights, low, high, rewards, tables.values, rooms.game)


@lean
def _induct(tables: Tables, start: int, stop: int, turns: Joined, rooms: _Rooms) -> bool:
    """Solve the components from `start` up to `stop`, the last first. Returns whether they all settled."""
    settled, most_sweeps = True, _MOST_SWEEPS_ALONE if tables.is_alone else _MOST_SWEEPS
    for component in range(stop - 1, start - 1, -1):
        low, high = signed(tables.chain.bounds[component]), signed(tables.chain.bounds[component + 1])
        if not has_moves(tables.seats[low]):
            continue
        size, loops = high - low, tables.chain.loops[component]
        stale, unchanged = loops, 0  # `unchanged` counts the tables in a row that have kept their play
        for step in range(most_sweeps * size if loops else 1):
            if stale and (size <= SMALL or step % size == 0):  # a large component is slow to evaluate
                _evaluate(tables, low, high, rooms)
                stale = False
            table = high - 1 - step % size
            if tables.graphs[table] != FIXED and _respond(tables, table, turns, rooms):
                stale, unchanged = True, 0
            elif not stale:
                unchanged += 1
            if unchanged == size:
                break
        if stale or not loops:
            _evaluate(tables, low, high, rooms)
        settled &= unchanged == size or not loops
    return settled


def respond_everywhere(tables: Tables, turns: Joined) -> bool:
    """Change the play at every table that is not FIXED, and fill in the values. Returns whether play settled."""
    chain, components = tables.chain, len(tables.chain.loops)
    rooms = _Rooms(
        turn=new_workspace(turns.arrays, turns.weights.copy(), _ROUNDING if tables.is_alone else TOLERANCE),
        mass=np.zeros(turns.nodes_at[-1]),
        game=new_room(chain),
        rewards=np.zeros((np.diff(chain.bounds).max(), tables.values.shape[1])),
    )
    step = max(1, _STEPS_A_CALL * components // (len(tables.picks) + len(tables.weights)))
    settled = True
    with progress(
        f"{'Checking' if tables.is_alone else 'Solving'} best-win", components, "tables", logged=True
    ) as advance:
        for stop in range(components, 0, -step):
            settled &= _induct(tables, max(0, stop - step), stop, turns, rooms)
            advance(min(step, stop))
    return settled
