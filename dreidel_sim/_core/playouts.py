"""Learning each seat's chance at a table by playing the game out from there, many times."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np

from .game import Array
from .runner import run_jobs
from .streams import new_stream

# Of play-outs, and part of what a seed means. Python's work on a table is shared by all in a block that meet there.
_COMPILED_BLOCK, _PYTHON_BLOCK = 1 << 15, 1 << 17

Watch = Callable[[Array, Array], None]  # is given some tables that are still going, and which game each one is


class Playable(ABC):
    """A match that can be played on from any table. A batch of tables is an array with a row for each."""

    players: int
    compiled = True  # whether `play_out` releases the GIL

    @property
    @abstractmethod
    def opening(self) -> Array:
        """A batch of one."""

    @abstractmethod
    def movers(self, tables: Array) -> Array:
        """The seat that is to play at each table, from 0. It is `players` or more where nobody is."""

    @abstractmethod
    def play_out(self, tables: Array, stream: Array, halt: Array, watch: Watch | None = None) -> Array:
        """Who wins from each table, as a bit for each seat. `watch` sees every table before its turn is played."""


def shares_of(winners: Array, players: int) -> Array:
    """Each seat's share of the win, for each set of winners."""
    wins = (winners[:, None] >> np.arange(players)) & 1
    shares: Array = wins / np.maximum(1, wins.sum(axis=1, keepdims=True))
    return shares


def distinct(tables: Array) -> tuple[Array, Array]:
    """The different tables, and which of them each one is."""
    rows = np.ascontiguousarray(tables).view(f"V{tables.shape[1] * tables.itemsize}")[:, 0]
    _, firsts, numbers = np.unique(rows, return_index=True, return_inverse=True)
    return tables[firsts], numbers


class Playouts:
    """How the games that were played out from some tables have ended."""

    def __init__(self, game: Playable, tables: Array, seeds: np.random.SeedSequence, threads: int) -> None:
        self._game, self._tables, self._seeds, self._threads = game, tables, seeds, threads
        self._shares = shares_of(np.arange(1 << game.players), game.players)
        self._size = _COMPILED_BLOCK if game.compiled else _PYTHON_BLOCK
        self.counts = np.zeros(len(tables), np.int64)
        self._wins = np.zeros((len(tables), game.players))

    @property
    def chances(self) -> Array:
        """[table, seat]"""
        chances: Array = self._wins / self.counts[:, None]
        return chances

    def add(self, repeats: Array) -> None:
        """Play each table out so many more times."""
        ends = np.cumsum(repeats)
        starts = range(0, ends[-1], self._size)
        jobs = (partial(self._block, ends, start, self._seeds.spawn(1)[0]) for start in starts)
        for played, wins in run_jobs(jobs, self._threads, self._game.compiled):
            self._wins[played] += wins
        self.counts += repeats

    def _block(self, ends: Array, start: int, seed: np.random.SeedSequence, halt: Array) -> tuple[Array, Array]:
        """The play-outs lie end to end, table by table. Returns this block's tables, and each seat's wins from them."""
        repeats = np.diff(np.clip(ends - start, 0, self._size), prepend=0)
        played = np.flatnonzero(repeats)
        repeats = repeats[played]
        winners = self._game.play_out(self._tables[played].repeat(repeats, axis=0), new_stream(seed), halt)
        return played, np.add.reduceat(self._shares.take(winners, axis=0), np.cumsum(repeats) - repeats)
