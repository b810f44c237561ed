"""Naming a user's function that does not return. Python cannot stop it, so the user is told while the run waits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from .._output.progress import note, stop_key

PATIENCE = 5.0  # seconds that one call may take before the user is told
_INTERVAL = 0.05  # seconds between looks


class Watchdog:
    """`describe` names the call that is running, as "a game of pig". Each watchdog speaks at most once."""

    def __init__(self, describe: Callable[[], str]) -> None:
        self._describe, self._has_spoken = describe, False

    @contextmanager
    def watch(self) -> Iterator[NDArray[np.int64]]:
        """Yield a cell for the number of the call being made. If that stands still too long, tell the user."""
        watch = _Watch(self)
        _watcher.add(watch)
        try:
            yield watch.call
        finally:
            _watcher.remove(watch)

    def warn(self) -> None:
        if not self._has_spoken:
            self._has_spoken = True
            note(
                f"{self._describe()} has not ended after {PATIENCE:g} seconds, and may never end. "
                f"Still waiting: press {stop_key()} to stop."
            )


class _Watch:
    def __init__(self, watchdog: Watchdog) -> None:
        self.call = np.zeros(1, np.int64)
        self._watchdog, self._last_seen, self._since = watchdog, 0, time.monotonic()

    def look(self) -> None:
        if self.call[0] != self._last_seen:
            self._last_seen, self._since = int(self.call[0]), time.monotonic()
        elif time.monotonic() - self._since >= PATIENCE:
            self._watchdog.warn()


class _Watcher:
    """One thread looks at every watch, since some begin and end thousands of times a second."""

    def __init__(self) -> None:
        self._watches: set[_Watch] = set()
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def add(self, watch: _Watch) -> None:
        with self._lock:
            self._watches.add(watch)
            if self._thread is None or not self._thread.is_alive():  # a forked process has lost its threads
                self._thread = threading.Thread(target=self._keep_watch, daemon=True)
                self._thread.start()

    def remove(self, watch: _Watch) -> None:
        with self._lock:
            self._watches.remove(watch)

    def _keep_watch(self) -> None:
        while True:
            time.sleep(_INTERVAL)
            with self._lock:
                watches = list(self._watches)
                if not watches:
                    self._thread = None
                    return
            for watch in watches:
                watch.look()


_watcher = _Watcher()
