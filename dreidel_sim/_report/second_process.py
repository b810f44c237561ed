"""Sharing a report's questions with a second process, since compiling and drawing cannot use a second thread.

loky starts it. Unlike `multiprocessing`, loky never imports the user's script or notebook again.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, TypeVar

from .._core.workers import result_of
from .._output.interface import command_line, on_command_line

Value = TypeVar("Value")
# After Ctrl-C, loky's tracker tidies up, and would warn that it had to.
_QUIET_TRACKER = "ignore:resource_tracker"
_unpickled = lru_cache(maxsize=1)(pickle.loads)  # so that `do` remembers what it measured for earlier jobs


def shared(do: Callable[[int], Value], count: int) -> Generator[Value, None, None]:
    """`do(index)` for each index up to `count`, in order. Each process has its own copy of `do`.

    This process works from the front and the other from the back, so that they seldom compile the same kernel.
    The other is only a help: whatever it fails to do, for any reason, is done here.
    """
    theirs: dict[int, Future[Value]] = {}
    with ExitStack() as stack:
        with suppress(Exception):  # some machines allow no second process
            helper, pickled = stack.enter_context(_helper()), pickle.dumps(do)
            theirs = {
                index: helper.submit(_call, pickled, index, on_command_line()) for index in reversed(range(count))
            }
        for index in range(count):
            # It takes its jobs in turn, so it has begun this one once it is done with the one behind.
            has_begun = theirs and theirs[min(index + 1, count - 1)].done()
            yield _collect(theirs[index], do, index) if has_begun else do(index)


def _collect(future: Future[Value], do: Callable[[int], Value], index: int) -> Value:
    with suppress(Exception):
        return result_of(future)
    return do(index)  # if the fault is the job's own, it is raised again here


def _call(pickled: bytes, index: int, is_a_command: bool) -> Any:
    with command_line(is_a_command):
        return _unpickled(pickled)(index)


@contextmanager
def _helper() -> Iterator[Executor]:
    from loky import ProcessPoolExecutor  # late, as a report on one thread does without it

    if _QUIET_TRACKER not in sys.warnoptions:
        sys.warnoptions.append(_QUIET_TRACKER)
    theirs, ours = Pipe(duplex=False)
    with theirs, ours:
        # A file of the user's that shares a library's name must not be imported in its place.
        helper = ProcessPoolExecutor(1, initializer=_settle_in, initargs=(theirs,), env={"PYTHONSAFEPATH": "1"})
        try:
            yield helper
        finally:
            helper.shutdown(kill_workers=True)


def _settle_in(lifeline: Connection) -> None:
    """The second process says nothing, and ends as soon as the first is gone, even in the middle of a job."""

    def end_with_the_first() -> None:
        wait([lifeline])
        os._exit(0)

    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    gc.set_threshold(100_000)
    threading.Thread(target=end_with_the_first, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
