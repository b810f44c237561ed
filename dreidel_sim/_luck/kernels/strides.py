"""A play as rows, from which one look-up takes a *stride* of several draws.

A row says where a turn can be after a stride from one position, and after how many draws it got there. It is an
alias table (Walker, 1977): the top bits of a 32-bit random number pick a cell, and the cell's cut picks one of
its two steps. The rows come from following the draws through the graph, never from a solver.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, lean
from ..._output.errors import InputError
from ..chain import offsets
from ..players.plays import Play
from ..turn.graph import NOT_ONE, TurnArrays

# The *state* of a turn in play is one 64-bit integer:
#   bits 0 to 5     how far to shift a random number to get a cell of its row
#   bits 6 to 29    its place: the row's first cell or, once the turn is over, its ending's place
#   bit 30          whether it is still going
#   bits 31 and up  the draws so far
PLACE_BIT, GOING_BIT, DRAWS_BIT = 6, 30, 31
PLACE_MASK = (1 << (GOING_BIT - PLACE_BIT)) - 1
MAX_CELLS = PLACE_MASK + 1
STRIDES = (12, 6, 3, 1)  # the draws in one look-up, in the order in which they are tried
# Once tabulating has followed so many moves, the remaining rows take one draw each. They are the least visited.
_MOST_MOVES = 1_000_000


class Strides(NamedTuple):
    cuts: Array  # [cell]: a random number from here up takes the cell's second step
    steps: Array  # [2 × cell]: the draws to add to a turn's state, and its new place


class _Rows(NamedTuple):
    """The rows, before they are made into alias tables."""

    row_nodes: Array  # [row]: its position
    row_of: Array  # [node]: its row, or NOT_ONE
    first: Array  # [row + 1]
    nodes: Array  # [outcome]
    draws: Array
    chances: Array


@lean
def _list_outcomes(
    turn: TurnArrays, weights: Array, stride: int, most_moves: int, rows: _Rows, mass: Array, held: Array
) -> int:
    """Returns the count of rows, or 0 if they are past the budget. `held[side]` lists the nodes with `mass[side]`."""
    chain = turn.chain
    row, row_count, outcome, moves_followed = 0, 1, 0, 0
    while row < row_count:
        held[0, 0], mass[0, rows.row_nodes[row]], count = rows.row_nodes[row], 1, 1
        for draws in range(stride + 1):
            side, later_count = draws % 2, 0
            is_last = draws == stride or (draws > 0 and moves_followed > most_moves)
            for choosing in (True, False):  # a choice takes no draw, so its mass moves on first
                into = side if choosing else 1 - side
                for index in range(count):
                    node = held[side, index]
                    if (turn.choice_of[node] != NOT_ONE) != choosing:
                        continue
                    here, mass[side, node] = mass[side, node], 0
                    if not choosing and (is_last or turn.ending_of[node] != NOT_ONE):
                        if outcome == len(rows.nodes):
                            return 0
                        rows.nodes[outcome], rows.draws[outcome], rows.chances[outcome] = node, draws, here
                        outcome += 1
                        if turn.ending_of[node] == NOT_ONE and rows.row_of[node] == NOT_ONE:
                            rows.row_of[node], rows.row_nodes[row_count] = row_count, node
                            row_count += 1
                        continue
                    moves = chain.first[node + 1] - chain.first[node]
                    moves_followed += moves
                    for move in range(moves):
                        target = chain.targets[chain.first[node] + move]
                        share = here * weights[chain.weights_at[node] + move]
                        if share > 0 and mass[into, target] == 0:
                            held[into, count if choosing else later_count] = target
                            count += choosing
                            later_count += not choosing
                        mass[into, target] += share
            count = later_count
        row += 1
        rows.first[row] = outcome
    return row_count


@lean
def _fill_cells(first: Array, chances: Array, steps: Array, cells_at: Array, strides: Strides, work: Array) -> None:
    """Vose's way to an alias table, in whole numbers: each outcome gets its share of the 2**32 random numbers."""
    shares, small, large = work[0], work[1], work[2]
    for row in range(len(cells_at) - 1):
        start, count, width = first[row], first[row + 1] - first[row], cells_at[row + 1] - cells_at[row]
        room, total = (1 << 32) // width, 0.0
        for outcome in range(count):
            total += chances[start + outcome]
        running, given, smalls, larges = 0.0, 0, 0, 0
        for cell in range(width):
            running += chances[start + cell] if cell < count else 0.0
            shares[cell] = int(running / total * 2.0**32 + 0.5) - given
            given += shares[cell]
            small[smalls], large[larges] = cell, cell
            smalls += shares[cell] < room
            larges += shares[cell] >= room
        while smalls or larges:
            alias = large[larges - 1]
            cell = small[smalls - 1] if smalls else alias
            at = cells_at[row] + cell
            strides.cuts[at] = cell * room + min(shares[cell], room - 1)
            strides.steps[2 * at] = steps[start + min(cell, count - 1)]
            strides.steps[2 * at + 1] = steps[start + alias]
            if not smalls:
                larges -= 1
                continue
            shares[alias] -= room - shares[cell]
            if shares[alias] < room:
                small[smalls - 1] = alias
                larges -= 1
            else:
                smalls -= 1


def _list_rows(play: Play, weights: Array, stride: int, room: int) -> tuple[_Rows, int]:
    nodes = play.graph.size
    row_of = np.full(nodes, NOT_ONE, np.int32)
    row_of[0] = 0
    row_nodes, first = np.zeros((2, nodes + 1), np.int32)
    rows = _Rows(row_nodes, row_of, first, np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room))
    mass, held = np.zeros((2, nodes)), np.empty((2, nodes), np.int32)
    return rows, _list_outcomes(play.graph.arrays, weights, stride, _MOST_MOVES, rows, mass, held)


def tabulate(play: Play, budget: int, places: Array, first_cell: int = 0) -> tuple[Strides, int]:
    """The rows with the longest stride whose outcomes fit the budget, and the state with which a turn begins.

    A turn that is over holds its ending's number in `places`.
    """
    graph, weights = play.graph, play.weights()
    for stride in STRIDES:
        rows, count = _list_rows(play, weights, stride, budget if stride > 1 else 2 * len(weights) + 2)
        if count:
            break
    room = len(rows.nodes)
    while not count:  # plans that waver among many picks
        room *= 4
        rows, count = _list_rows(play, weights, 1, room)
    first = rows.first[: count + 1]
    bits = np.ceil(np.log2(first[1:] - first[:-1])).astype(np.int64)
    cells_at = offsets(1 << bits)
    if first_cell + int(cells_at[-1]) > MAX_CELLS:
        raise InputError("These strategies play in too many ways to tabulate. Lower the pot, the limit or the target.")
    row_states = (1 << GOING_BIT) + ((first_cell + cells_at[:-1].astype(np.int64)) << PLACE_BIT) + (32 - bits)

    states = np.zeros(graph.size, np.int64)
    states[rows.row_nodes[:count]] = row_states
    states[graph.ending_nodes] = places << PLACE_BIT
    outcomes = slice(0, first[-1])
    steps = states[rows.nodes[outcomes]] + (rows.draws[outcomes].astype(np.int64) << DRAWS_BIT)
    strides = Strides(np.empty(cells_at[-1], np.uint32), np.empty(2 * cells_at[-1], np.int64))
    _fill_cells(first, rows.chances, steps, cells_at, strides, np.empty((3, 1 + (1 << bits.max())), np.int64))
    return strides, int(row_states[0])
