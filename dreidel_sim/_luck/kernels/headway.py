"""Stopping games that get no nearer to their end.

With Python between turns, the stop at a million draws would take minutes to come.
"""

import numpy as np

from ..._core.jit import Array
from ..replay import IDLE_TURNS, no_headway
from ..table.referee import Referee
from ..table.rules import records

WATCHED_GAMES = 8


class Headway:
    """It watches the oldest games in play, and stops the run once they have had IDLE_TURNS idle turns between them."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._turns, self._last = referee, IDLE_TURNS, b""

    def check(self, tables: Array, games: Array) -> None:
        """Call it before each pass, with the tables in play and the number of each one's game."""
        self._turns += min(len(games), WATCHED_GAMES)
        if self._turns < IDLE_TURNS:
            return
        oldest = np.argsort(games)[:WATCHED_GAMES]
        fields = records(tables[oldest])
        headway = games[oldest].tobytes() + fields["round"].tobytes()
        if not self._referee.after_turn:  # which can move scores to and fro for ever
            headway += fields["scores"].tobytes()
        if headway == self._last:
            raise no_headway(self._referee)
        self._turns, self._last = 0, headway
