"""Ending a call briefly when the user interrupts it."""

import _thread
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from traceback import extract_tb
from types import FrameType
from typing import ParamSpec, TypeVar

from .._core.user_code import is_own_file, source_line

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def interruptible(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """For a public function. An interrupt then shows a line or two, and none of the toolkit's traceback."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        try:
            with _interrupts_at_safe_moments():
                return function(*args, **kwargs)
        except BaseException as error:
            interrupt = _interrupt_behind(error)
            if interrupt is None:
                raise
            message = f"the call was stopped{_where(interrupt)}"
        brief = KeyboardInterrupt(message)
        vars(brief)["_render_traceback_"] = lambda: [f"KeyboardInterrupt: {message}"]  # what IPython shows
        raise brief

    return call


@contextmanager
def _interrupts_at_safe_moments() -> Iterator[None]:
    is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_usual or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, _interrupt_if_safe)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _interrupt_if_safe(_signal: int, frame: FrameType | None) -> None:
    """A library left half imported stays broken until Python is restarted, and LLVM's callbacks drop any exception."""
    while frame and frame.f_code.co_filename != __file__:
        if frame.f_globals.get("__name__", "").startswith(("importlib._bootstrap", "llvmlite.binding")):
            threading.Timer(0.05, _thread.interrupt_main).start()
            return
        frame = frame.f_back
    raise KeyboardInterrupt


def _interrupt_behind(error: BaseException | None) -> KeyboardInterrupt | None:
    """Compiled code hands an interrupt on as the cause of an error of its own."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__
    return error


def _where(interrupt: KeyboardInterrupt) -> str:
    """The user's own line, if one was running: it may be the loop that never ends."""
    frames = [frame for frame in extract_tb(interrupt.__traceback__) if frame.line and is_own_file(frame.filename)]
    return f"\n  in {source_line(frames[-1].filename, frames[-1].lineno or 0)}" if frames else "."
