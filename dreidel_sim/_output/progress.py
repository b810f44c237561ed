"""Notes and progress: on standard error, or in a notebook's own output."""

import html
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_showing = ContextVar("showing", default=False)

Advance = Callable[[int], object]


def notebook_display() -> Callable[..., Any] | None:
    """IPython's `display` if this is a notebook, and otherwise None."""
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        display: Callable[..., Any] = ipython.display.display
        return display
    return None


def stop_key() -> str:
    return "the stop button" if notebook_display() else "Ctrl-C"


STEPS = "steps"  # a unit for pieces of work so unequal that they tell nothing of the time left


class _Log:
    """Progress as a line now and then, for a file or a pipe."""

    delay = 5.0  # seconds before the first showing
    interval = 5.0  # seconds between showings

    def show(self, text: str, share: float | None) -> None:
        print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        """A log keeps its lines."""


class _Terminal(_Log):
    """Progress as one line that is written over."""

    delay = 0.5
    interval = 0.1
    _width = 0  # of the line now on the screen

    def show(self, text: str, share: float | None) -> None:
        bar = "" if share is None else f"[{'#' * round(10 * share):<10}] "
        line = (bar + text)[: shutil.get_terminal_size().columns - 1]
        print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = len(line)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
            self._width = 0


class _Notebook(_Log):
    """Progress as one output that is updated in place. It needs no widgets."""

    delay = 0.5
    interval = 0.25

    def __init__(self, display: Callable[..., Any]) -> None:
        self._display = display
        self._output: Any = None

    def show(self, text: str, share: float | None) -> None:
        value = "" if share is None else f' value="{share:.3f}"'
        forms = {"text/plain": text, "text/html": f"<progress{value}></progress> {html.escape(text)}"}
        if self._output is None:
            self._output = self._display(forms, raw=True, display_id=True)
        else:
            self._output.update(forms, raw=True)

    def clear(self) -> None:
        if self._output is not None:
            self._output.update({"text/plain": "", "text/html": ""}, raw=True)


_terminal = _Terminal()


def note(text: str) -> None:
    """Tell the user something beside the result. A notebook would paint standard error red, like a failure."""
    _terminal.clear()
    print(f"Note: {text}", file=sys.stdout if notebook_display() else sys.stderr, flush=True)


class _Job:
    """Counts the work done, and shows it when a showing is due."""

    def __init__(self, what: str, total: int | None, unit: str, screen: _Log) -> None:
        self._what, self._total, self._unit, self._screen = what, total, unit, screen
        self._done = 0
        # The speed is measured from the first piece of work on, since that one may have had to compile.
        self._first_piece, self._first_done_at = 0, 0.0
        self._due = time.monotonic() + screen.delay

    def advance(self, more: int) -> None:
        self._done += more
        now = time.monotonic()
        if not self._first_piece:
            self._first_piece, self._first_done_at = more, now
        if now < self._due or (self._total and self._done >= self._total):
            return
        self._due = now + self._screen.interval
        self._screen.show(self._text(), self._done / self._total if self._total else None)

    def _text(self) -> str:
        of_total = f" of {_short(self._total)}" if self._total else ""
        text = f"{self._what}: {_short(self._done)}{of_total} {self._unit}"
        worked = time.monotonic() - self._first_done_at
        if self._done == self._first_piece or worked < 0.4:  # too soon to tell
            return text
        rate = (self._done - self._first_piece) / worked
        if rate >= 100:
            text += f", {_short(rate)} {self._unit}/s"
        if self._total and self._unit != STEPS:
            text += f", about {_duration((self._total - self._done) / rate)} left"
        return text


def _short(count: float) -> str:
    """As `1,250` or `5.23M`, so that the line fits a narrow terminal."""
    for size, letter in ((10**9, "B"), (10**6, "M")):
        if count >= size:
            return f"{round(count / size, 2):,.4g}{letter}"
    return f"{count:,.0f}"


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(1, seconds):.0f} s"
    if seconds < 7200:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:,.0f} h"


def _screen(logged: bool) -> _Log | None:
    display = notebook_display()
    if display:
        return _Notebook(display)
    if sys.stderr.isatty():
        return _terminal
    return _Log() if logged else None


@contextmanager
def progress(what: str, total: int | None, unit: str, *, logged: bool = False) -> Iterator[Advance]:
    """Yield a function that counts work done. Only the outermost job shows, and only once it proves long.

    A terminal or a notebook gets a bar, which is cleared at the end. Elsewhere, a `logged` job prints a line
    now and then.
    """
    screen = None if _showing.get() else _screen(logged)
    token = _showing.set(True)
    try:
        yield _Job(what, total, unit, screen).advance if screen else lambda _done: None
    finally:
        _showing.reset(token)
        if screen:
            screen.clear()
