"""A run is a sum of fixed blocks, so its result is the same on any number of threads, in flat memory."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from .._output.progress import progress
from .game import Array, Match, Tally
from .workers import Threads, side_by_side

_RAMP = 5  # the first blocks are short, so that small runs use every core and --precision overshoots little


def block_sizes(n: int, full: int) -> Iterator[int]:
    """Sizes that add up to `n`, and double from block to block until they are `full`."""
    halvings = _RAMP
    while n > 0:
        size = min(n, max(1, full >> halvings))
        yield size
        n -= size
        halvings = max(0, halvings - 1)


def run_jobs(blocks: Iterable[Callable[[Array], Any]], threads: int, compiled: bool) -> Generator[Any, None, None]:
    """What each block returns, in order. A block is given the flag that halts it."""
    halt = np.zeros(1, np.int64)
    jobs = (partial(block, halt) for block in blocks)
    if not compiled:  # threads would only fight over the GIL, and users' code may not expect them
        yield from (job() for job in jobs)
        return
    # Even one thread is a worker: this one stays free to hear Ctrl-C and halt the kernels.
    with Threads(threads) as pool:
        try:
            yield from side_by_side(pool, jobs, ahead=3 * threads)
        finally:
            halt[0] = 1


def add(total: Tally, block: Tally) -> Tally:
    """The sum of two tallies, field by field. It may reuse the arrays of either."""
    return total._make(map(_add_field, total, block))


def _add_field(total: Any, block: Any) -> Any:
    if isinstance(total, Counter):
        total.update(block)
        return total
    if isinstance(total, np.ndarray):
        # Counts by outcome may differ in length, so the shorter is added into the longer.
        shorter, longer = sorted((block, total), key=len)
        longer[: len(shorter)] += shorter
        return longer
    return total + block


def run_blocks(
    match: Match, n: int, seed: int, stream: int, threads: int, is_enough: Callable[[Tally, int], bool] | None = None
) -> tuple[Tally, int]:
    """The tally of `n` trials, or of the first whole blocks whose tally `is_enough`, and how many trials that was."""
    jobs = (
        partial(match.run_block, np.random.SeedSequence(seed, spawn_key=(stream, index)), size)
        for index, size in enumerate(block_sizes(n, match.block_size))
    )
    tally: Tally = None
    done = 0
    with (
        progress("Simulating", None if is_enough else n, match.game.unit) as advance,
        closing(run_jobs(jobs, threads, match.compiled)) as blocks,
    ):
        for block, size in zip(blocks, block_sizes(n, match.block_size), strict=True):
            tally = add(tally, block) if done else block
            done += size
            advance(size)
            if is_enough and is_enough(tally, done):
                break
    return tally, done
