"""Simulating whole games. The kernel plays, and hands back to Python only for what it cannot do itself:

to work out a play that is new, to call `after_turn`, to walk turns draw by draw, and to let a caller watch.
"""

from collections.abc import Callable

import numpy as np

from ..._core.jit import Array
from ..._output.errors import MAX_DRAWS
from ..replay import IDLE_TURNS, never_ends, no_headway
from ..table.lineup import Lineup
from ..table.referee import score_too_large
from ..table.rules import TABLE_WIDTH, records
from .game_kernel import BANK, DONE, FIRST_BATCH, LOOK_UP, MOVE_ON, PLAY, SCORE_TOO_LARGE, Run, new_run, play_games
from .strides import OWN_BIT, PLACE_BIT, PLACE_MASK
from .tally import GameTally, new_tally
from .turn_kernel import BATCH, new_batch
from .turn_simulators import ByDraws, ByStrides, turn_simulator

_CACHED_GAMES = 500  # a batch whose tables stay in the processor's cache

Watch = Callable[[Array, Array], None]


class GameSimulator:
    """Any thread may use it."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup, self.referee = lineup, lineup.referee
        self._layout: ByStrides | ByDraws | None = None

    @property
    def _turns(self) -> ByStrides | ByDraws:
        """It is chosen when first wanted, since a match that is only solved needs none."""
        with self.lineup.lock:
            self._layout = self._layout or turn_simulator(self.lineup)
            return self._layout

    def simulate(
        self,
        stream: Array,
        n: int,
        halt: Array,
        tally: GameTally,
        follows_lead: bool = False,
        watch: Watch | None = None,
    ) -> bool:
        """Add `n` games to the tally. False if one is too long for it, or if the run is halted."""
        run = self._new_run(
            n, self.referee.opening.batch(), np.zeros(0, np.int32), len(tally.draws) - 1, follows_lead, watch
        )
        return self._play(run, stream, halt, tally, watch)

    def play_out(self, tables: Array, stream: Array, halt: Array, watch: Watch | None = None) -> Array:
        """The winners, as a bit for each seat, of one game from each table. They mean nothing once `halt` is set.

        Before each pass of turns, `watch` is given a copy of the tables still going, and the number of each one's game.
        """
        winners = np.zeros(len(tables), np.int32)
        run = self._new_run(len(tables), np.ascontiguousarray(tables), winners, MAX_DRAWS, False, watch)
        if not self._play(run, stream, halt, new_tally(len(self.lineup.seats), 1), watch) and not halt[0]:
            raise never_ends(self.referee.turn.words)
        return winners

    def _new_run(
        self, n: int, starts: Array, winners: Array, most_draws: int, follows_lead: bool, watch: Watch | None
    ) -> Run:
        pauses = 1 << MOVE_ON if self.referee.after_turn else 0
        if watch or isinstance(self._turns, ByDraws):
            pauses |= 1 << PLAY
        size = min(max(n, 1), BATCH if pauses else _CACHED_GAMES)
        return new_run(n, records(starts), winners, most_draws, pauses, len(self.lineup.seats), size, follows_lead)

    def _play(self, run: Run, stream: Array, halt: Array, tally: GameTally, watch: Watch | None) -> bool:
        lineup, batch, now, headway = self.lineup, new_batch(), run.progress[0], _Headway(self.lineup)
        tables = run.tables.view(np.uint64).reshape(-1, TABLE_WIDTH)
        while not halt[0]:
            with lineup.lock:  # so that every play that is known has been laid out
                known, turns = lineup.known_plays(), self._turns.laid_out()
            stage = play_games(self.referee.rules, run, known, turns, stream, batch, halt, tally)
            if stage == SCORE_TOO_LARGE:
                raise score_too_large()
            if stage >= DONE:
                return stage == DONE
            states = batch.states[: now["live"]]
            games = states >> OWN_BIT
            going = tables[games]
            if stage == LOOK_UP:
                lineup.play_numbers(going)
                continue
            if not now["done"] and now["live"] == now["size"] <= FIRST_BATCH:  # no game has ended yet
                headway.check(going, int(now["passes"]))
            if stage == MOVE_ON and self.referee.after_turn:
                self.referee.after_turn.apply(going, turns.endings[states >> PLACE_BIT & PLACE_MASK])
                tables[games] = going
            if stage == PLAY and watch:
                watch(going, now["done"] + games)
            if stage == PLAY and isinstance(self._turns, ByDraws):
                if not self._turns.play(stream, batch, len(states), halt):
                    return False
                now["stage"] = BANK
        return False


class _Headway:
    """Stops a run in which IDLE_TURNS turns, at all the tables together, have brought none nearer to its end."""

    def __init__(self, lineup: Lineup) -> None:
        self._referee, self._checked_at, self._last = lineup.referee, -IDLE_TURNS, b""

    def check(self, tables: Array, passes: int) -> None:
        if (passes - self._checked_at) * len(tables) < IDLE_TURNS:
            return
        headway = records(tables)["round"].tobytes()
        if not self._referee.after_turn:  # which can move scores to and fro for ever
            headway += records(tables)["scores"].tobytes()
        if headway == self._last:
            raise no_headway(self._referee)
        self._checked_at, self._last = passes, headway
