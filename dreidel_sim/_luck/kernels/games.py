"""Simulating whole games.

The kernel plays by itself, and returns only to have new plays worked out. Where Python must run between turns, the
referee rules on each in its place.
"""

from collections.abc import Callable

import numpy as np

from ..._core.jit import Array
from ..._core.streams import new_stream
from ..._output.errors import MAX_DRAWS
from ..replay import never_ends
from ..table.lineup import Lineup
from ..table.referee import score_too_large
from ..table.rules import as_batch, records
from ..table.views import VIEW, KnownPlays
from .game_kernel import (
    BANK,
    CHANGE_GAMES,
    DONE,
    GOING,
    IN_PLAY,
    NEW_VIEWS,
    PLAY,
    SCORE_TOO_LARGE,
    TOO_LONG,
    WHOLE_PASSES,
    Games,
    Run,
    Turns,
    follow_referee,
    new_run,
    play_games,
)
from .headway import WATCHED_GAMES, Headway
from .lanes import ROW_OF
from .lockstep import play_in_lockstep
from .tally import GameTally, new_tally
from .turn_kernel import new_batch, place_of
from .turn_simulators import ByDraws, ByStrides, turn_simulator

_NO_WINNERS = np.zeros(0, np.int32)

Watch = Callable[[Array, Array], None]


class GameSimulator:
    """Any thread may use it."""

    def __init__(self, lineup: Lineup, layout: ByStrides | ByDraws | None = None) -> None:
        self.lineup, self.referee, self._layout = lineup, lineup.referee, layout
        self._games_end = False

    @property
    def _turns(self) -> ByStrides | ByDraws:
        """Unless given, it is chosen when first wanted, since a match that is only solved needs none."""
        with self.lineup.lock:
            self._layout = self._layout or turn_simulator(self.lineup)
            return self._layout

    def simulate(self, stream: Array, n: int, halt: Array, tally: GameTally, follows_lead: bool = False) -> bool:
        """Add `n` games to the tally. False if one is too long for it, or if the run is halted."""
        opening = self.referee.opening.batch()
        self._try_a_few(opening, halt)
        games = Games(n, records(opening), _NO_WINNERS, len(tally.draws) - 1, follows_lead)
        return self._play(games, stream, halt, tally)

    def play_out(self, tables: Array, stream: Array, halt: Array, watch: Watch | None = None) -> Array:
        """The winners, as a bit for each seat, of one game from each table. They mean nothing once `halt` is set.

        Before each pass of turns, `watch` is given a copy of the tables in play, and the number of each one's game.
        """
        over = records(tables)["over"]
        going = np.flatnonzero(~over)
        winners, starts = np.zeros(len(tables), np.int32), tables
        if over.any():
            winners[over], starts = self.referee.judge(tables[over])[0], tables[going]
        if len(going):
            self._try_a_few(starts[:1], halt)
            watch_going = watch and (lambda tables, games: watch(tables, going[games]))
            winners[going] = self._winners(starts, stream, halt, watch_going)
        return winners

    def _try_a_few(self, start: Array, halt: Array) -> None:
        """Endless play is found far sooner in a few lanes than in all."""
        if not self._games_end:
            self._winners(start.repeat(WATCHED_GAMES, axis=0), new_stream(np.random.SeedSequence(0)), halt, None)
            self._games_end = not halt[0]

    def _winners(self, starts: Array, stream: Array, halt: Array, watch: Watch | None) -> Array:
        winners = np.zeros(len(starts), np.int32)
        if self._needs_referee and not watch:
            ended = play_in_lockstep(self.lineup, self._turns, starts, winners, stream, halt)
        else:
            games = Games(len(starts), records(starts), winners, MAX_DRAWS, follows_lead=False)
            ended = self._play(games, stream, halt, new_tally(len(self.lineup.seats), 1), watch)
        if not ended and not halt[0]:
            raise never_ends(self.referee.turn.words)
        return winners

    @property
    def _needs_referee(self) -> bool:
        return bool(self.referee.after_turn or self.lineup.best or isinstance(self._turns, ByDraws))

    def _play(self, games: Games, stream: Array, halt: Array, tally: GameTally, watch: Watch | None = None) -> bool:
        is_refereed = bool(watch or self._needs_referee)
        playing = _Playing(self.lineup, self._turns, new_run(self.referee, games, is_refereed), stream, halt, tally)
        status = playing.by_the_referee(watch) if is_refereed else playing.by_the_kernel()
        if status == SCORE_TOO_LARGE:
            raise score_too_large()
        return status == DONE


class _Playing:
    """One run of games. Either way of playing it returns the kernel's reason for ending."""

    def __init__(
        self, lineup: Lineup, layout: ByStrides | ByDraws, run: Run, stream: Array, halt: Array, tally: GameTally
    ) -> None:
        self._lineup, self._layout, self._run = lineup, layout, run
        self._stream, self._batch, self._halt, self._tally = stream, new_batch(), halt, tally

    @property
    def _live(self) -> int:
        return int(self._run.counts["live"][0])

    def _laid_out(self) -> tuple[KnownPlays, Turns]:
        with self._lineup.lock:  # so that every play that is known has been laid out
            return self._lineup.known_plays(), self._layout.laid_out()

    def _take(self, steps: int) -> int:
        rules, (known, turns) = self._lineup.referee.rules, self._laid_out()
        return play_games(rules, self._run, steps, known, turns, self._stream, self._batch, self._halt, self._tally)

    def by_the_kernel(self) -> int:
        while (status := self._take(WHOLE_PASSES)) == NEW_VIEWS:
            self._lineup.add_plays(self._run.rows[IN_PLAY, : len(VIEW), : self._live])
        return status

    def by_the_referee(self, watch: Watch | None) -> int:
        run, status, headway = self._run, self._take(CHANGE_GAMES), Headway(self._lineup.referee)
        tables = as_batch(run.games.starts).repeat(run.games.n // len(run.games.starts), axis=0)  # [game]
        while status == GOING:
            games, states = run.rows[IN_PLAY, ROW_OF["game"], : self._live], self._batch.states[: self._live]
            in_play = tables.take(games, axis=0, out=as_batch(run.ruled)[: self._live], mode="clip")
            headway.check(in_play, games)
            if watch:
                watch(in_play.copy(), games.copy())
            plays = self._lineup.play_numbers(in_play)
            _, turns = self._laid_out()
            states[:] = turns.first_states.take(plays)
            status = self._play_turns()
            if status == GOING:
                self._lineup.referee.advance(in_play, turns.endings.take(place_of(states), axis=0))
                tables[games] = in_play
                follow_referee(self._lineup.referee.rules, run)
                status = self._take(CHANGE_GAMES)
        return status

    def _play_turns(self) -> int:
        if isinstance(self._layout, ByStrides):
            return self._take(PLAY | BANK)
        return self._take(BANK) if self._layout.walk(self._stream, self._batch, self._live, self._halt) else TOO_LONG
