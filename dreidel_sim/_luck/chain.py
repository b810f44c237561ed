"""Absorbing Markov chains. A turn is one, and so is a whole game.

With A[i, j] the chance of moving from node i to node j, the solvers answer two questions:

    visits = start + visits · A       how often each node is reached
    values = rewards + A · values     what each node is worth

Nodes are sorted into strongly connected components (Tarjan, 1972) so that no move leads to an earlier one, and
each component is solved by itself. A small one is eliminated without subtractions (Grassmann, Taksar and
Heyman, 1985), which stays exact where play almost never leaves it. A large one is iterated until what is left in
it is too little to matter. If that takes too long, it is eliminated after all, or refused.

Play that can never end is dropped: it reaches no end, and is worth 0.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._core.jit import Array, inner, lean, signed, unsigned
from .._output.errors import Unsolvable

SMALL = 64  # nodes in a component that is always eliminated
_MOST_ELIMINATED = 2048
_MOST_STEPS, _LEAST_SWEEPS = 1_000_000_000, 500  # of iterating one component: the more generous holds
_TOO_SLOW = (
    f"Play can go round a loop of more than {_MOST_ELIMINATED:,} positions or tables here, "
    "and leaves it too seldom for the solver to follow."
)


class Chain(NamedTuple):
    """The moves of a chain. Their chances are kept apart, as `weights`, since they depend on the strategy."""

    first: Array  # [node + 1]: node i's moves are first[i] up to first[i + 1]
    targets: Array  # [move]
    weights_at: Array  # [node]: where the chances of its moves begin in `weights`
    bounds: Array  # [component + 1]: component c's nodes are bounds[c] up to bounds[c + 1]
    loops: Array  # [component]: whether play can come back to a node of it


@lean
def _find_components(first: Array, targets: Array, order: Array, starts: Array, work: Array) -> None:
    """Tarjan's search from node 0. It fills `order` from the back, and marks where each component `starts`."""
    seen_at, low, cursor, path, waiting = work[0], work[1], work[2], work[3], work[4]
    unplaced = len(order)
    placed = unplaced + 1  # as a `seen_at`, it is later than any real one
    depth, seen, held = 0, 0, 0
    while depth >= 0:
        node = path[depth]
        if not seen_at[node]:
            seen += 1
            seen_at[node], low[node], cursor[node] = seen, seen, first[node]
            waiting[held] = node
            held += 1
        if cursor[node] < first[node + 1]:
            target = targets[cursor[node]]
            cursor[node] += 1
            if seen_at[target]:
                low[node] = min(low[node], seen_at[target])
            else:
                depth += 1
                path[depth] = target
            continue
        depth -= 1
        if low[node] < seen_at[node]:
            low[path[depth]] = min(low[path[depth]], low[node])
            continue
        while seen_at[node] != placed:
            held -= 1
            unplaced -= 1
            order[unplaced], seen_at[waiting[held]] = waiting[held], placed
        starts[unplaced] = True


@lean
def _renumber(first: Array, targets: Array, order: Array, rank: Array, chain: Chain) -> None:
    move = 0
    for component in range(len(chain.loops)):
        for node in range(chain.bounds[component], chain.bounds[component + 1]):
            for old in range(first[order[node]], first[order[node] + 1]):
                chain.targets[move] = rank[targets[old]]
                chain.loops[component] |= chain.targets[move] <= node
                move += 1
            chain.first[node + 1] = move


def sort_chain(first: Array, targets: Array, weights_at: Array) -> tuple[Chain, Array]:
    """The chain in solving order, and each node's old number. Node 0 must lead to all, and stays node 0."""
    nodes = len(weights_at)
    order, starts = np.empty(nodes, np.int32), np.zeros(nodes + 1, bool)
    _find_components(first, targets, order, starts, np.zeros((5, nodes), np.int32))
    starts[nodes] = True
    bounds = starts.nonzero()[0].astype(np.int32)
    rank = np.empty(nodes, np.int32)
    rank[order] = np.arange(nodes)
    chain = Chain(
        np.zeros_like(first), np.empty_like(targets), weights_at[order], bounds, np.zeros(len(bounds) - 1, bool)
    )
    _renumber(first, targets, order, rank, chain)
    return chain, order


def offsets(sizes: Sequence[int] | Array) -> Array:
    """Where each of several stretches begins when they lie end to end, and then where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int32)
    np.add.accumulate(sizes, out=starts[1:], dtype=np.int32)
    return starts


def spans(starts: Array, sizes: Array) -> Array:
    """The indices of several stretches, end to end: `sizes[i]` of them from each `starts[i]`."""
    first = offsets(sizes)
    indices: Array = (starts - first[:-1]).repeat(sizes) + np.arange(first[-1], dtype=np.int32)
    return indices


class _Sweeping(NamedTuple):
    spare: Array  # [node]
    can_leave: Array  # [node]


class Room(NamedTuple):
    """Working space for solving a chain."""

    matrix: Array  # for the component that is being eliminated
    sweeping: _Sweeping | None  # None where no component is large, so that Numba need not compile the code for one


def new_room(chain: Chain, dtype: Any = float) -> Room:
    nodes = len(chain.weights_at)
    size = min(max(SMALL, (chain.bounds[1:] - chain.bounds[:-1]).max()), _MOST_ELIMINATED)
    sweeping = _Sweeping(np.empty(nodes, dtype), np.empty(nodes, bool)) if size > SMALL else None
    return Room(np.empty((size, size + 1), dtype), sweeping)


@inner
def _eliminate(chain: Chain, weights: Array, low: int, high: int, matrix: Array) -> None:
    """Factor I − A for one component. Column `size` is the chance of leaving it, and the diagonal holds 1 ÷ pivot."""
    size = high - low
    if size > len(matrix):
        raise Unsolvable(_TOO_SLOW)
    for row in range(size):
        for column in range(size + 1):
            matrix[row, column] = 0
        first, weight_at = chain.first[low + row], chain.weights_at[low + row]
        for move in range(chain.first[low + row + 1] - first):
            column = min(chain.targets[unsigned(first + move)] - low, size)
            matrix[row, unsigned(column)] += weights[unsigned(weight_at + move)]
        missing = 1 - matrix[row, size]
        for column in range(size):
            missing -= matrix[row, column]
        if abs(missing.real) + abs(missing.imag) > 1e-13:  # more than rounding: the caller has cut some weights
            matrix[row, size] += missing
    for pivot in range(size):
        onward = matrix[pivot, size]
        for column in range(pivot + 1, size):
            onward += matrix[pivot, unsigned(column)]
        if onward == 0:  # play never leaves
            matrix[pivot, size] = 1
            onward += 1
        matrix[pivot, pivot] = 1 / onward
        for row in range(pivot + 1, size):
            share = matrix[unsigned(row), pivot] * matrix[pivot, pivot]
            matrix[unsigned(row), pivot] = share
            if share != 0:
                for column in range(pivot + 1, size + 1):
                    matrix[unsigned(row), unsigned(column)] += share * matrix[pivot, unsigned(column)]


@inner
def _begin_iterating(chain: Chain, weights: Array, low: int, high: int, can_leave: Array, matrix: Array) -> int:
    """Mark the nodes from which play can leave a large component. Returns how many sweeps of it are worth making."""
    size = high - low
    for node in range(low, high):
        can_leave[node] = False
    found = True
    while found:
        found = False
        for node in range(high - 1, low - 1, -1):
            move, shift = chain.first[node], chain.weights_at[node] - chain.first[node]
            while move < chain.first[node + 1] and not can_leave[node]:
                target = chain.targets[move]
                if weights[shift + move] != 0 and (target >= high or can_leave[target]):
                    found = can_leave[node] = True
                move += 1
    moves = chain.first[high] - chain.first[low]
    if size <= len(matrix):  # past this many, eliminating is quicker
        return int(size * size * size // (8 * moves))
    return int(max(_LEAST_SWEEPS, _MOST_STEPS // moves))


@inner
def _circulate(
    chain: Chain, weights: Array, low: int, high: int, mass: Array, sweeping: _Sweeping | None, matrix: Array
) -> int:
    """Push a large component's mass round, and gather the visits in `spare`. Returns the steps that it took.

    Mass remains only if it was too slow to leave.
    """
    if sweeping is None:
        return 0
    visits, entered = sweeping.spare, 0.0
    for node in range(low, high):
        visits[node] = 0
        entered += abs(mass[node].real) + abs(mass[node].imag)
    negligible = (1e-16 * entered + 1e-20) / (high - low)
    steps = 0
    for _ in range(_begin_iterating(chain, weights, low, high, sweeping.can_leave, matrix)):
        moves = 0
        for node in range(unsigned(low), unsigned(high)):
            here, mass[node] = mass[node], 0
            visits[node] += here
            if sweeping.can_leave[node] and abs(here.real) + abs(here.imag) > negligible:
                first, weight_at = chain.first[node], chain.weights_at[node]
                moves += chain.first[node + unsigned(1)] - first
                for move in range(chain.first[node + unsigned(1)] - first):
                    target = chain.targets[unsigned(first + move)]
                    if target < high:
                        mass[unsigned(target)] += here * weights[unsigned(weight_at + move)]
        steps += moves + high - low
        if not moves:
            break
    return steps


@inner
def _add_gathered_visits(low: int, high: int, mass: Array, sweeping: _Sweeping | None) -> None:
    if sweeping is not None:
        for node in range(low, high):
            mass[node] += sweeping.spare[node]


@lean
def flow(chain: Chain, weights: Array, start: int, stop: int, mass: Array, room: Room) -> int:
    """Turn the `mass` that begins at each node into its visits, for the components from `start` up to `stop`.

    Weights may be complex, and may add up to less than 1. Returns about how many steps its loops took.
    """
    matrix, steps = room.matrix, 0
    for component in range(start, stop):
        low, high = signed(chain.bounds[component]), signed(chain.bounds[component + 1])
        size = high - low
        if size > SMALL:
            steps += _circulate(chain, weights, low, high, mass, room.sweeping, matrix)
        is_reached = False
        for node in range(low, high):
            is_reached |= mass[unsigned(node)] != 0
        if is_reached and chain.loops[component]:
            _eliminate(chain, weights, low, high, matrix)
            steps += size * size * size // 8
            for column in range(size):
                total = mass[unsigned(low + column)]
                for row in range(column):
                    total += mass[unsigned(low + row)] * matrix[row, column]
                mass[unsigned(low + column)] = total * matrix[column, column]
            for row in range(size - 1, 0, -1):
                for column in range(row):
                    mass[unsigned(low + column)] += mass[unsigned(low + row)] * matrix[unsigned(row), column]
        if size > SMALL:
            _add_gathered_visits(low, high, mass, room.sweeping)
        for node in range(unsigned(low), unsigned(high)):
            here, first, weight_at = mass[node], chain.first[node], chain.weights_at[node]
            if here == 0:
                continue
            for move in range(chain.first[node + unsigned(1)] - first):
                target = chain.targets[unsigned(first + move)]
                if target >= high:
                    mass[unsigned(target)] += here * weights[unsigned(weight_at + move)]
    return steps


def visits(chain: Chain, weights: Array) -> Array:
    """How often each node is reached from node 0. For a node with no moves, that is the chance to end there."""
    mass = np.zeros(len(chain.weights_at), weights.dtype)
    mass[0] = 1
    flow(chain, weights, 0, len(chain.loops), mass, new_room(chain, weights.dtype))
    return mass


@inner
def _approach(
    chain: Chain,
    weights: Array,
    low: int,
    high: int,
    rewards: Array,
    values: Array,
    sweeping: _Sweeping | None,
    matrix: Array,
) -> bool:
    """Iterate a large component's values from where they stand. False if they are too slow to settle.

    That they hardly change proves nothing where play hardly leaves. So the sweeps also follow the chance of
    `staying` in the component, which bounds what is left of the first error (Quatmann and Katoen, 2018).
    """
    if sweeping is None:
        return False
    goals, staying, totals = values.shape[1], sweeping.spare, matrix[0]
    for node in range(low, high):
        staying[node] = 1
    for _ in range(_begin_iterating(chain, weights, low, high, sweeping.can_leave, matrix)):
        settled, most_staying = True, 0.0
        for node in range(high - 1, low - 1, -1):
            first, weight_at, stays = chain.first[node], chain.weights_at[node], 0.0
            for goal in range(goals):
                totals[goal] = 0
            if sweeping.can_leave[node]:
                for goal in range(goals):
                    totals[goal] = rewards[node - low, goal]
                for move in range(chain.first[node + 1] - first):
                    target, weight = chain.targets[unsigned(first + move)], weights[unsigned(weight_at + move)]
                    if weight == 0:
                        continue
                    if target < high:
                        stays += weight * staying[unsigned(target)]
                    for goal in range(goals):
                        totals[goal] += weight * values[unsigned(target), goal]
            for goal in range(goals):
                settled &= abs(totals[goal] - values[node, goal]) <= 1e-15 * (1 + abs(totals[goal]))
                values[node, goal] = totals[goal]
            staying[node], most_staying = stays, max(most_staying, stays)
        if most_staying < (0.5 if settled else 1e-18):
            return True
    return False


@inner
def evaluate(chain: Chain, weights: Array, low: int, high: int, rewards: Array, values: Array, room: Room) -> None:
    """Fill `values[low:high, goal]` for one component, given those of later ones and `rewards[node − low, goal]`."""
    size, goals, matrix = high - low, values.shape[1], room.matrix
    if size > SMALL and _approach(chain, weights, low, high, rewards, values, room.sweeping, matrix):
        return
    for node in range(unsigned(low), unsigned(high)):
        first, weight_at = chain.first[node], chain.weights_at[node]
        for goal in range(goals):
            values[node, goal] = rewards[node - unsigned(low), goal]
        for move in range(chain.first[node + unsigned(1)] - first):
            target, weight = chain.targets[unsigned(first + move)], weights[unsigned(weight_at + move)]
            if target >= high and weight != 0:
                for goal in range(goals):
                    values[node, goal] += weight * values[unsigned(target), goal]
    _eliminate(chain, weights, low, high, matrix)
    for goal in range(goals):
        for row in range(size):
            for column in range(row):
                values[unsigned(low + row), goal] += matrix[row, column] * values[unsigned(low + column), goal]
        for row in range(size - 1, -1, -1):
            total = values[unsigned(low + row), goal]
            for column in range(row + 1, size):
                total += matrix[unsigned(row), unsigned(column)] * values[unsigned(low + column), goal]
            values[unsigned(low + row), goal] = total * matrix[unsigned(row), unsigned(row)]
