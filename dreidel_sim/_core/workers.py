"""Running jobs side by side, with their results in order and only a few in flight."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Threads(Executor):
    """A thread pool that does not hold the program open. The standard one is joined at exit, so
    Ctrl-C could not end a designer's game that never returns.
    """

    def __init__(self, count: int) -> None:
        self._count, self._started = count, 0
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = queue.SimpleQueue()

    def submit(
        self, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Value]:
        future: Future[Value] = Future()
        self._jobs.put((future, partial(function, *args, **kwargs)))
        if self._started < self._count:
            self._started += 1
            threading.Thread(target=self._work, daemon=True).start()
        return future

    def _work(self) -> None:
        while job := self._jobs.get():
            future, call = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Let the threads go once their jobs are done. It never waits for them."""
        for _ in range(self._started):
            self._jobs.put(None)


def result_of(future: Future[Value]) -> Value:
    """Wait in short spells, since on Windows an endless wait is deaf to Ctrl-C."""
    while not future.done():
        try:
            future.exception(timeout=0.2)
        except TimeoutError:
            continue
    return future.result()


def in_order(executor: Executor, jobs: Iterable[Callable[[], Value]], ahead: int) -> Generator[Value, None, None]:
    """Each job's result in turn, with at most `ahead` of them submitted and unread."""
    pending: deque[Future[Value]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(job))
            if len(pending) >= ahead:
                yield result_of(pending.popleft())
        while pending:
            yield result_of(pending.popleft())
    finally:
        for future in pending:
            future.cancel()
