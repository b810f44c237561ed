"""Working side by side. Threads, a second process and a cluster are each a `concurrent.futures.Executor`."""

import queue
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import partial
from itertools import islice
from typing import Any, Literal, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
_SPELL = 0.2  # seconds; on Windows an endless wait is deaf to Ctrl-C


def result_of(future: Future[Value]) -> Value:
    while not future.done():
        wait([future], _SPELL)
    return future.result()


def side_by_side(
    executor: Executor, jobs: Iterable[Callable[[], Value]], ahead: int, *, in_order: bool = True
) -> Generator[Value, None, None]:
    """The jobs' results, in order or else as they come, with at most `ahead` of them submitted and unread."""
    waiting = iter(jobs)
    pending: list[Future[Value]] = []
    try:
        while True:
            pending.extend(map(executor.submit, islice(waiting, ahead - len(pending))))
            if not pending:
                return
            for future in wait(pending[:1] if in_order else pending, _SPELL, FIRST_COMPLETED).done:
                pending.remove(future)
                yield future.result()
    finally:
        for future in pending:
            future.cancel()


class Threads(Executor):
    """A thread pool that Ctrl-C can leave. The standard one is joined at exit, so a designer's game that
    never returns would hold the program open.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads: list[threading.Thread] = []
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = queue.SimpleQueue()

    def submit(
        self, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Value]:
        future: Future[Value] = Future()
        self._jobs.put((future, partial(function, *args, **kwargs)))
        if len(self._threads) < self._count:
            thread = threading.Thread(target=self._work, daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def _work(self) -> None:
        while job := self._jobs.get():
            future, call = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> Literal[False]:
        """Wait for the jobs under way, since a thread that is in a kernel when Python exits aborts the program."""
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            while thread.is_alive() and not isinstance(error, KeyboardInterrupt):
                thread.join(_SPELL)
        return False
