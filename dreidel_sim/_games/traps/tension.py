"""Trips and Traps from any table: what the metrics of tension need. A roll counts as a turn."""

import numpy as np

from ..._core.jit import Array
from ..._core.playouts import Watch
from ..._core.tension import Counts, Tension
from ..._output.errors import Unsolvable
from . import kernel, rules
from .options import TrapsRules

_MAX_COST = 60_000_000_000


class TrapsTension(Tension):
    """A table is the seat that is to roll, and then the numbers that the kernel keeps of a game."""

    def __init__(self, game: TrapsRules) -> None:
        self._game, self.players = game, game.players

    @property
    def opening(self) -> Array:
        return np.insert(kernel.opening(self._game), 0, 0)[None]

    def movers(self, tables: Array) -> Array:
        return tables[:, 0]

    def play_out(self, tables: Array, stream: Array, halt: Array, watch: Watch | None = None) -> Array:
        winners = np.zeros(len(tables), np.int64)
        for first in np.unique(self.movers(tables)).tolist():  # the kernel's games pass the die together
            numbers = np.flatnonzero(self.movers(tables) == first)
            games = kernel.GamesInPlay(self._game, tables[numbers, 1:])
            seat = first
            while games.are_going and not halt[0]:
                if watch:
                    rolling, states = games.about_to_roll(seat)
                    watch(np.insert(states, 0, seat, axis=1), numbers[rolling])
                games.roll(stream, seat)
                seat = (seat + 1) % self.players
            if not halt[0]:
                winners[numbers] = self._winners(games.endings())
        return winners

    def _winners(self, endings: Array) -> Array:
        seats = np.zeros(endings.max() + 1, np.int64)
        for ending in np.flatnonzero(np.bincount(endings)).tolist():
            winner = rules.winner(self._game, kernel.ending_of(self._game, ending).seats(self.players))
            seats[ending] = 0 if winner is None else 1 << winner
        winners: Array = seats[endings]
        return winners

    def exact_cost(self) -> int:
        game = self._game
        pairs, seats = game.die**2 // 2, rules.ways_to_stand(game)
        cost = pairs * (100_000 + 70 * seats * game.players)
        if cost > _MAX_COST:
            raise Unsolvable(
                "This game is too large to solve for every player's chances: "
                f"the trip, the trap, the seats and the markers can stand in about {pairs * seats:.2g} ways."
            )
        return cost

    def solve(self) -> Counts:
        from .exact_tension import solve_counts  # late, so that `simulate` does not load SciPy

        return solve_counts(self._game)
