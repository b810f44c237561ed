"""Simulating whole games.

The kernel plays by itself, and returns only to have new plays worked out. Where Python must run between turns, the
referee rules on each in its place.
"""

from collections.abc import Callable

import numpy as np

from ..._core.jit import Array
from ..._core.streams import new_stream
from ..._output.errors import MAX_DRAWS
from ..replay import IDLE_TURNS, never_ends, no_headway
from ..table.lineup import Lineup
from ..table.referee import Referee, score_too_large
from ..table.rules import records
from ..table.views import VIEW
from . import game_kernel as kernel
from .game_kernel import DONE, GOING, IN_PLAY, NEW_VIEWS, SCORE_TOO_LARGE, TOO_LONG, Run, new_run
from .strides import PLACE_BIT, PLACE_MASK
from .tally import GameTally, new_tally
from .turn_kernel import new_batch
from .turn_simulators import ByDraws, ByStrides, turn_simulator

_TRIAL_GAMES = 8
_NO_WINNERS = np.zeros(0, np.int32)

Watch = Callable[[Array, Array], None]


class GameSimulator:
    """Any thread may use it."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup, self.referee = lineup, lineup.referee
        self._layout: ByStrides | ByDraws | None = None
        self._games_end = False

    @property
    def _turns(self) -> ByStrides | ByDraws:
        """It is chosen when first wanted, since a match that is only solved needs none."""
        with self.lineup.lock:
            self._layout = self._layout or turn_simulator(self.lineup)
            return self._layout

    def simulate(self, stream: Array, n: int, halt: Array, tally: GameTally, follows_lead: bool = False) -> bool:
        """Add `n` games to the tally. False if one is too long for it, or if the run is halted."""
        opening = self.referee.opening.batch()
        self._try_a_few(opening, halt)
        return self._play(n, opening, _NO_WINNERS, stream, halt, tally, follows_lead)

    def play_out(self, tables: Array, stream: Array, halt: Array, watch: Watch | None = None) -> Array:
        """The winners, as a bit for each seat, of one game from each table. They mean nothing once `halt` is set.

        Before each pass of turns, `watch` is given a copy of the tables in play, and the number of each one's game.
        """
        over = records(tables)["over"]
        going = np.flatnonzero(~over)
        winners, starts = np.zeros(len(tables), np.int32), tables[going]
        if over.any():
            winners[over] = self.referee.judge(tables[over])[0]
        if len(going):
            self._try_a_few(starts[:1], halt)
            watch_going = watch and (lambda tables, games: watch(tables, going[games]))
            winners[going] = self._winners(starts, stream, halt, watch_going)
        return winners

    def _try_a_few(self, start: Array, halt: Array) -> None:
        """Endless play is found far sooner in a few lanes than in all."""
        if not self._games_end:
            watch = _Headway(self.referee).check if self._needs_referee else None
            self._winners(start.repeat(_TRIAL_GAMES, axis=0), new_stream(np.random.SeedSequence(0)), halt, watch)
            self._games_end = not halt[0]

    def _winners(self, starts: Array, stream: Array, halt: Array, watch: Watch | None) -> Array:
        winners, tally = np.zeros(len(starts), np.int32), new_tally(len(self.lineup.seats), 1)
        if not self._play(len(starts), starts, winners, stream, halt, tally, watch=watch) and not halt[0]:
            raise never_ends(self.referee.turn.words)
        return winners

    @property
    def _needs_referee(self) -> bool:
        return bool(self.referee.after_turn or self.lineup.best or isinstance(self._turns, ByDraws))

    def _play(
        self,
        n: int,
        starts: Array,
        winners: Array,
        stream: Array,
        halt: Array,
        tally: GameTally,
        follows_lead: bool = False,
        watch: Watch | None = None,
    ) -> bool:
        turn, is_refereed = self.referee.turn, bool(watch or self._needs_referee)
        keeps = bool(turn.player_keeps.names or turn.table_keeps.names)
        most_draws = MAX_DRAWS if len(winners) else len(tally.draws) - 1
        run = new_run(self.referee.rules, n, records(starts), winners, most_draws, keeps, is_refereed, follows_lead)
        if is_refereed:
            status = self._play_refereed(run, starts.repeat(n // len(starts), axis=0), stream, halt, tally, watch)
        else:
            status = self._play_compiled(run, stream, halt, tally)
        if status == SCORE_TOO_LARGE:
            raise score_too_large()
        return status == DONE

    def _play_compiled(self, run: Run, stream: Array, halt: Array, tally: GameTally) -> int:
        lineup, batch = self.lineup, new_batch()
        while True:
            with lineup.lock:  # so that every play that is known has been laid out
                known, turns = lineup.known_plays(), self._turns.laid_out()
            status = kernel.play_games(self.referee.rules, run, known, turns, stream, batch, halt, tally)
            if status != NEW_VIEWS:
                return status
            lineup.plays_for(run.rows[IN_PLAY, : len(VIEW), : run.counts[0]["live"]].copy())

    def _play_refereed(
        self, run: Run, tables: Array, stream: Array, halt: Array, tally: GameTally, watch: Watch | None
    ) -> int:
        """`tables` has each game's table."""
        lineup, rules, batch, layout = self.lineup, self.referee.rules, new_batch(), self._turns
        while kernel.change_games(rules, run, tally):
            games = run.lanes[IN_PLAY]["game"][: run.counts[0]["live"]]
            going, states = tables.take(games, axis=0), batch.states[: len(games)]
            if watch:
                watch(going.copy(), games.copy())
            plays = lineup.play_numbers(going)
            with lineup.lock:
                turns = layout.laid_out()
            turns.first_states.take(plays, out=states)
            if halt[0] or not layout.play(turns, stream, batch, len(games), halt):
                return TOO_LONG
            if (status := kernel.bank_turns(rules, run, turns.endings, states)) != GOING:
                return status
            self.referee.advance(going, turns.endings.take(states >> PLACE_BIT & PLACE_MASK, axis=0))
            kernel.follow_tables(rules, run, records(going))
            tables[games] = going
        return DONE


class _Headway:
    """Stops the trial games once IDLE_TURNS turns, at all their tables together, have brought none nearer to its end.

    With Python between turns, the stop at a million draws would take minutes to come.
    """

    def __init__(self, referee: Referee) -> None:
        self._referee, self._turns, self._last = referee, IDLE_TURNS, b""

    def check(self, tables: Array, _games: Array) -> None:
        self._turns += len(tables)
        if self._turns < IDLE_TURNS or len(tables) < _TRIAL_GAMES:
            return
        headway = records(tables)["round"].tobytes()
        if not self._referee.after_turn:  # which can move scores to and fro for ever
            headway += records(tables)["scores"].tobytes()
        if headway == self._last:
            raise no_headway(self._referee)
        self._turns, self._last = 0, headway
