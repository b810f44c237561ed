"""Exact answers for one turn.

The pot never grows during a turn, so the positions fall into layers by what is left in it. Play can loop
only within a layer, where the aside pile alone tells positions apart. Each layer is therefore a linear
system of at most six unknowns, and the layers are solved one after another.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, jit
from . import rules
from .game import Spinning

spin, must_bank = jit(rules.spin), jit(rules.must_bank)

LEVEL = 1e-10  # values this close are equal


class Layers(NamedTuple):
    """A turn from one pot. The arrays are indexed by what is left in the pot, then by the aside pile."""

    pot: int
    set_size: int
    bust_at: int
    reclaim: int
    chances: Array
    after: Array  # [left, aside, face]: what is left and aside after that spin
    stay: Array  # [left, aside, next aside]: the chance that one spin stays in the layer
    stay_set: Array  # likewise for a whole set


@jit
def _fill_layers(turn: Layers) -> None:
    pot, set_size, bust_at, reclaim, chances, after, stay, stay_set = turn
    row = np.zeros(bust_at)
    for left in range(pot + 1):
        for aside in range(min(bust_at, pot - left + 1)):
            for face in range(4):
                _, next_aside, next_left = spin(pot - left - aside, aside, left, face, reclaim)
                after[left, aside, face, 0], after[left, aside, face, 1] = next_left, next_aside
                if next_left == left and next_aside < bust_at:
                    stay[left, aside, next_aside] += chances[face]
        for aside in range(bust_at):
            stay_set[left, aside, aside] = 1
            for _ in range(set_size):
                for last in range(bust_at):
                    row[last] = 0
                    for middle in range(bust_at):
                        row[last] += stay_set[left, aside, middle] * stay[left, middle, last]
                for last in range(bust_at):
                    stay_set[left, aside, last] = row[last]


@lru_cache(maxsize=128)
def _layers(pot: int, set_size: int, bust_at: int, reclaim: int, chances: tuple[float, ...]) -> Layers:
    after, stays = np.zeros((pot + 1, bust_at, 4, 2), np.int32), np.zeros((2, pot + 1, bust_at, bust_at))
    turn = Layers(pot, set_size, bust_at, reclaim, np.array(chances), after, *stays)
    _fill_layers(turn)
    return turn


def layers(game: Spinning, pot: int) -> Layers:
    return _layers(pot, game.set_size, game.bust_at, game.reclaim_rule, game.chances)


@jit
def _eliminate(system: Array, size: int) -> None:
    """Gauss-Jordan in place, leaving the solutions in the last two columns. A chain's matrix needs no pivoting."""
    for pivot in range(size):
        scale = 1 / system[pivot, pivot]
        for column in range(system.shape[1]):
            system[pivot, column] *= scale
        for row in range(size):
            factor = system[row, pivot]
            if row != pivot and factor:
                for column in range(system.shape[1]):
                    system[row, column] -= factor * system[pivot, column]


@jit
def outcomes(turn: Layers, banks: Array, banked: Array) -> tuple[float, float]:
    """Fill `banked` with the chance of each amount, busts included at 0. Returns the bust rate and mean spins."""
    pot, set_size, bust_at, _, chances, after, stay, stay_set = turn
    inflow = np.zeros((pot + 1, set_size, bust_at))  # by spins made in the current set
    mass, moved, system = np.zeros(bust_at), np.zeros(bust_at), np.zeros((bust_at, bust_at + 2))
    banked[:] = 0
    busts = spins = 0.0
    for left in range(pot, -1, -1):
        size = min(bust_at, pot - left + 1)
        mass[:] = 0
        for phase in range(1, set_size):  # bring what came in mid-set to the end of its set
            moved[:] = 0
            for aside in range(size):
                for other in range(size):
                    moved[other] += (mass[aside] + inflow[left, phase, aside]) * stay[left, aside, other]
            mass, moved = moved, mass
        for aside in range(size):  # the sets begun at each position
            spins_on = not banks[(pot - left - aside) * bust_at + aside]
            for other in range(size):
                system[aside, other] = (aside == other) - spins_on * stay_set[left, other, aside]
            system[aside, -1] = (left == pot) + spins_on * (mass[aside] + inflow[left, 0, aside])
        _eliminate(system, size)
        for aside in range(size):
            mass[aside] = system[aside, -1]
        for phase in range(set_size):
            moved[:] = 0
            for aside in range(size):
                here = mass[aside] + (inflow[left, phase, aside] if phase else 0.0)
                spins += here
                for face in range(4):
                    next_left, next_aside = after[left, aside, face, 0], after[left, aside, face, 1]
                    if next_aside == bust_at:
                        busts += here * chances[face]
                    elif next_left == left:
                        moved[next_aside] += here * chances[face]
                    else:
                        inflow[next_left, (phase + 1) % set_size, next_aside] += here * chances[face]
            mass, moved = moved, mass
        for aside in range(size):
            winnings = pot - left - aside
            banked[winnings] += banks[winnings * bust_at + aside] * (mass[aside] + inflow[left, 0, aside])
    banked[0] += busts
    return busts, spins


@jit
def _spin_back(turn: Layers, worth: Array, values: Array, left: int, phase: int, into: Array) -> None:
    """What a spin made at this phase is worth, given `values` at the next."""
    pot, set_size, bust_at, _, chances, after, _, _ = turn
    for aside in range(min(bust_at, pot - left + 1)):
        for goal in range(2):
            total = 0.0
            for face in range(4):
                next_left, next_aside = after[left, aside, face, 0], after[left, aside, face, 1]
                bust = next_aside == bust_at
                total += chances[face] * (
                    worth[0, goal] if bust else values[next_left, (phase + 1) % set_size, next_aside, goal]
                )
            into[left, phase, aside, goal] = total


@jit
def best_choices(turn: Layers, worth: Array, banks: Array) -> Array:
    """Fill `banks` with the best play, given the `worth[amount, goal]` of ending with each amount (0 on a bust).

    The second goal only breaks ties in the first, and a tie in both banks. Returns, at
    `[left, 0, aside, goal]`, the worth of spinning another set.
    """
    pot, set_size, bust_at, reclaim, _, _, _, stay_set = turn
    values, spinning = np.zeros((pot + 1, set_size, bust_at, 2)), np.zeros((pot + 1, 1, bust_at, 2))
    system = np.zeros((bust_at, bust_at + 2))
    banks[:] = 1
    for left in range(pot + 1):
        size = min(bust_at, pot - left + 1)
        for aside in range(size):
            for goal in range(2):
                values[left, 0, aside, goal] = worth[pot - left - aside, goal]
        while True:  # policy iteration: from banking everywhere, the places to spin only grow
            for phase in range(set_size - 1, -1, -1):
                _spin_back(turn, worth, values, left, phase, values if phase else spinning)
            changed = False
            for aside in range(size):
                winnings = pot - left - aside
                position = winnings * bust_at + aside
                first = spinning[left, 0, aside, 0] - worth[winnings, 0]
                second = spinning[left, 0, aside, 1] - worth[winnings, 1]
                better = first > LEVEL or (first >= -LEVEL and second > LEVEL)
                if better and banks[position] and not must_bank(aside, left, reclaim):
                    banks[position], changed = 0, True
                spins_on = not banks[position]
                for other in range(size):
                    system[aside, other] = (aside == other) - spins_on * stay_set[left, aside, other]
                for goal in range(2):
                    gain = spinning[left, 0, aside, goal] - values[left, 0, aside, goal]
                    system[aside, bust_at + goal] = spins_on * gain
            if not changed:
                break
            _eliminate(system, size)
            for aside in range(size):
                for goal in range(2):
                    values[left, 0, aside, goal] += system[aside, bust_at + goal]
    return spinning


@jit
def lengths(turn: Layers, banks: Array, columns: Array, chance: Array) -> int:
    """Fill `chance[spins, columns[amount banked]]`, as far as it has room or matters. Returns the rows used."""
    pot, set_size, bust_at, _, chances, after, _, _ = turn
    mass, moved = np.zeros((pot + 1, bust_at)), np.zeros((pot + 1, bust_at))
    mass[pot, 0] = 1
    for spins in range(1, len(chance)):
        going = 0.0
        for left in range(pot + 1):
            for aside in range(bust_at):
                here, mass[left, aside] = mass[left, aside], 0
                for face in range(4 if here > 1e-30 else 0):
                    next_left, next_aside = after[left, aside, face, 0], after[left, aside, face, 1]
                    winnings = pot - next_left - next_aside
                    if next_aside == bust_at:
                        chance[spins, columns[0]] += here * chances[face]
                    elif spins % set_size == 0 and banks[winnings * bust_at + next_aside]:
                        chance[spins, columns[winnings]] += here * chances[face]
                    else:
                        moved[next_left, next_aside] += here * chances[face]
                        going += here * chances[face]
        if going < 1e-17:
            return spins + 1
        mass, moved = moved, mass
    return len(chance)
