"""The exact tension of Trips and Traps, by backward induction over the trip, the trap and the seats.

A player's chance depends on the numbers themselves, so their ranks will not do here. With V[trip, trap] a value
for each way that the seats can stand, and moved[effect] where an effect takes them,

    V[trip, trap] = reward + (Σ V[lower trip, trap][moved[TRIP]] + Σ V[trip, lower trap][moved[TRAP]]) / die
                           + Σ chance(effect) × V[trip, trap][moved[effect]], over the effects that move no number.

Both numbers only fall, so each pair is one sparse linear system, given running sums over the pairs before it.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ..._core.jit import Array
from ..._core.tension import Counts, count_turns
from ..._output.progress import progress
from . import rules
from .exact import seat_chain
from .options import TrapsRules
from .rules import Effect


def _keeping_the_numbers(game: TrapsRules, trap: int) -> dict[Effect, float]:
    """The chance of each effect that moves neither number. A trap above the die stands for none."""
    below, on_trip, between, on_trap, above = (rules.effect_of(game, roll, 2, 4) for roll in range(1, 6))
    moving = {Effect.TRIP, Effect.TRAP}
    assert (below, between) == (Effect.TRIP, Effect.TRAP) and not {on_trip, on_trap, above} & moving, (
        "The running sums take a low roll to set the trip, and one between the two to set the trap."
    )
    chances: dict[Effect, float] = defaultdict(float)
    for effect, rolls in ((on_trip, 1), (on_trap, trap <= game.die), (above, max(0, game.die - trap))):
        chances[effect] += rolls / game.die
    return chances


def solve_counts(game: TrapsRules) -> Counts:
    states, moves = seat_chain(game)
    moved, size, players = dict(zip(Effect, moves, strict=True)), len(states), game.players
    is_over, movers = np.array([seats.over for seats in states]), np.array([seats.seat for seats in states])
    wins = np.array([[seats.over and rules.winner(game, seats) == seat for seat in range(players)] for seats in states])
    going = np.flatnonzero(~is_over)
    steps: dict[Effect, Any] = {  # as matrices
        effect: sparse.csc_array((np.ones(len(going)), (going, moved[effect][going])), (size, size))
        for effect in Effect
    }

    # The columns of a value are each seat's chance, and then the counts that are still to come.
    lower_traps = np.zeros((game.die + 1, size, players + len(Counts._fields)))
    with progress("Solving the chances", game.die, "traps") as advance:
        for trap in range(2, game.die + 2):
            keeping = _keeping_the_numbers(game, trap)
            stays: Any = sum(chance * steps[effect] for effect, chance in keeping.items())
            # The matrix is so sparse that SuperLU's dense blocks would triple the work.
            solve = splu(sparse.csc_array(sparse.identity(size) - stays), relax=1, panel_size=1).solve
            ending = stays @ is_over
            lower_trips = np.zeros_like(lower_traps[0])
            for trip in range(1, trap):
                values = (lower_trips[moved[Effect.TRIP]] + lower_traps[trip][moved[Effect.TRAP]]) / game.die
                values[is_over, :players] = wins[is_over]
                values[:, :players] = solve(values[:, :players])
                values[:, players:] += count_turns(values[:, :players], movers, ending) * ~is_over[:, None]
                values[:, players:] = solve(values[:, players:])
                lower_trips += values
                lower_traps[trip] += values
            advance(1)
    # The first roll sets the trip, with no trap yet.
    first: Array = lower_trips[moved[Effect.TRIP][:1]] / game.die
    return Counts(*(first[:, players:] + count_turns(first[:, :players], movers[:1], np.zeros(1)))[0].tolist())
