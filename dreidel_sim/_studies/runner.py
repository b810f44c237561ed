"""The one runner under every study: it checks cells, finds the saved ones, and measures the rest."""

import pickle
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from contextvars import copy_context
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from .._core.game import Match
from .._core.measurement import Measurement
from .._core.metrics import MetricKey
from .._core.options import Choice
from .._core.settings import DEFAULT_PACE, Count, read_seed, read_threads, read_trials
from .._core.shipping import pack
from .._core.workers import Threads, side_by_side
from .._output.errors import InputError
from .._output.files import PathLike, check_folder
from .._output.interface import command_line, on_command_line
from .._output.progress import note, progress
from .._version import VERSION
from .cell import Cell, Settings
from .journal import Journal, Record, as_record, as_result, recipe
from .remote import blaming_the_workers

METHODS = Choice("auto", "exact", "simulated")
_KEPT_MATCHES = 16  # their tables can be large, and most are quick to make again
_IN_FLIGHT = 512  # enough to keep a large cluster busy, without a future for every cell of a huge grid


class _Measured(NamedTuple):
    fingerprint: str | None
    record: Record


_Outcome = tuple[int, _Measured | InputError]  # a cell's number, and its figures or why it was refused


def _measure(index: int, cell: Cell, match: Match | InputError, settings: Settings, to_keep: bool) -> _Outcome:
    if isinstance(match, InputError):
        return index, match
    try:
        record = as_record(cell.measure(match, settings), match)
        return index, _Measured(match.fingerprint if to_keep else None, record)
    except InputError as refusal:
        return index, refusal


def _measure_on_a_worker(
    version: str, is_a_command: bool, index: int, packed: bytes, settings: Settings, to_keep: bool
) -> _Outcome:
    if version != VERSION:
        raise InputError(f"A worker has dreidel-sim {VERSION}, not {version}. Install one version on all.")
    cell: Cell = pickle.loads(packed)
    with command_line(is_a_command):
        try:
            return _measure(index, cell, cell.bind(settings), settings, to_keep)
        except InputError as refusal:
            return index, refusal


class Runner:
    """Making one checks the settings, and measures and writes nothing. Its batch is called `name`."""

    def __init__(
        self,
        name: str,
        figures: Sequence[MetricKey] = (),
        *,
        pace: float = DEFAULT_PACE,
        precision: Mapping[MetricKey, float] | None = None,
        n: Count | None = None,
        seed: int | None = None,
        method: str = "auto",
        threads: int | None = None,
        out: PathLike | None = None,
        executor: Executor | None = None,
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise InputError("executor must be a concurrent.futures.Executor; for Dask, pass client.get_executor().")
        self.folder: Path | None = None if out is None else check_folder(out)
        self._executor = executor
        self._journal = Journal(self.folder, name) if self.folder else None
        self._seed_is_drawn = seed is None
        if self._seed_is_drawn and self._journal:
            seed = self._journal.seed
        precision = precision or {}
        self._settings = Settings(
            n=None if n is None else read_trials(n),
            seed=read_seed(seed),
            threads=read_threads(1 if executor and threads is None else threads),
            method=METHODS.check("method", method),
            precision=precision,
            figures=(*figures, *precision),
            pace=pace,
        )
        self.warnings: set[str] = set()  # the cells' notes that bear on whether their figures can be trusted
        self._cautions: set[str] = set()
        self._has_resumed = False
        self._matches: dict[int, tuple[Cell, Match]] = {}

    @property
    def threads(self) -> int:
        return self._settings.threads

    def check(self, cells: Sequence[Cell]) -> None:
        """Try each rule value and each strategy once, so that a bad one is refused before any work."""
        seen: set[object] = set()
        samples = []
        for cell in cells:
            values = {cell.game.name, *cell.game.rules.items(), *cell.labels}
            if not values <= seen:
                seen |= values
                samples.append(cell)
        with progress("Checking", len(samples), "cells", logged=True) as advance:
            for cell in samples:
                self._bind(cell)
                advance(1)

    def measure(self, cells: Sequence[Cell], what: str) -> list[Measurement]:
        """Each cell's result. The first cell that is refused ends the run."""
        results = {}
        with closing(self._outcomes(cells, what)) as outcomes:
            for index, outcome in outcomes:
                if isinstance(outcome, InputError):
                    raise outcome
                results[index] = outcome
        return [results[index] for index in range(len(cells))]

    def attempt(self, cells: Sequence[Cell], what: str) -> list[Measurement | InputError]:
        """Each cell's result, or why it was refused."""
        outcomes = dict(self._outcomes(cells, what))
        return [outcomes[index] for index in range(len(cells))]

    def _outcomes(
        self, cells: Sequence[Cell], what: str
    ) -> Generator[tuple[int, Measurement | InputError], None, None]:
        saved = self._saved(cells)
        for index, record in saved.items():
            yield index, self._result(cells[index], record)
        left = {index: cell for index, cell in enumerate(cells) if index not in saved}
        source = self._measure_on(self._executor, left) if self._executor else self._measure_here(left)
        with progress(what, len(left), "cells", logged=True) as advance, closing(source):
            for index, outcome in source:
                advance(1)
                if isinstance(outcome, InputError):
                    yield index, outcome
                else:
                    self._keep(cells[index], outcome)
                    yield index, self._result(cells[index], outcome.record)

    def _result(self, cell: Cell, record: Record) -> Measurement:
        self.warnings.update(record.get("warnings", ()))
        return as_result(record, cell, self._settings)

    def _bind(self, cell: Cell) -> Match:
        if id(cell) in self._matches:
            return self._matches[id(cell)][1]
        match = cell.bind(self._settings)
        if match.caution and match.caution not in self._cautions:
            self._cautions.add(match.caution)
            note(match.caution)
        if len(self._matches) < _KEPT_MATCHES:
            self._matches[id(cell)] = cell, match  # holding the cell keeps its id its own
        return match

    def _match_or_refusal(self, cell: Cell) -> Match | InputError:
        try:
            return self._bind(cell)
        except InputError as refusal:
            return refusal

    def _measure_on(self, executor: Executor, cells: Mapping[int, Cell]) -> Generator[_Outcome, None, None]:
        job = partial(_measure_on_a_worker, VERSION, on_command_line())
        jobs = (partial(job, index, pack(cell), self._settings, bool(self._journal)) for index, cell in cells.items())
        with blaming_the_workers():
            yield from side_by_side(executor, jobs, _IN_FLIGHT, in_order=False)

    def _measure_here(self, cells: Mapping[int, Cell]) -> Generator[_Outcome, None, None]:
        """Small cells run side by side. A large one has all the threads, and this one can stop it at Ctrl-C."""
        settings, threads, to_keep = self._settings, self.threads, bool(self._journal)
        sharing = settings._replace(threads=max(1, threads // max(1, len(cells))))

        def is_small(ready: tuple[int, Cell, Match | InputError]) -> bool:
            _, cell, match = ready
            return isinstance(match, InputError) or (match.compiled and cell.is_small(match, settings))

        bound = ((index, cell, self._match_or_refusal(cell)) for index, cell in cells.items())
        with Threads(threads) as pool:
            for are_small, group in groupby(bound, is_small):
                if are_small:
                    # The context tells a cell that the study is already showing its progress.
                    jobs = (partial(copy_context().run, _measure, *ready, sharing, to_keep) for ready in group)
                    yield from side_by_side(pool, jobs, 2 * threads)
                else:
                    yield from (_measure(*ready, settings, to_keep) for ready in group)

    def _keep(self, cell: Cell, measured: _Measured) -> None:
        if not self._journal:
            return
        if self._seed_is_drawn and self._journal.seed is None:
            self._journal.keep_seed(self._settings.seed)
        if measured.fingerprint:
            self._journal.keep_cell(recipe(cell, self._settings), measured.fingerprint, measured.record)

    def _saved(self, cells: Sequence[Cell]) -> dict[int, Record]:
        """The records that the batch already holds, by the cell's number."""
        if not self._journal or not self._journal.cells:
            return {}
        found = {}
        with progress("Reading the batch", len(cells), "cells", logged=True) as advance:
            for index, cell in enumerate(cells):
                advance(1)
                by_fingerprint = self._journal.cells.get(recipe(cell, self._settings))
                if not by_fingerprint:
                    continue
                match = self._match_or_refusal(cell)  # measuring a refused cell will give the reason
                if isinstance(match, Match) and match.fingerprint in by_fingerprint:
                    found[index] = by_fingerprint[str(match.fingerprint)]
        if found and not self._has_resumed:
            self._has_resumed = True
            note(f"resuming: {len(found):,} of {len(cells):,} cells are reused from {self._journal.path}")
        return found
