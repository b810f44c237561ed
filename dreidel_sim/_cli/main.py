"""The entry point: find the command, run it, and turn what happens into an exit status."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from typing import NoReturn

from .._core.workers import Threads, result_of
from .._output.errors import ExpectationError, InputError
from .._output.files import writing
from .._output.interface import command_line
from .parser import build_parser


def _handle(arguments: argparse.Namespace) -> str:
    """Call the command's handler. Only now is its module loaded, with the libraries that it needs."""
    if arguments.handler is None:
        return str(arguments.parser.format_help())
    module, function = arguments.handler
    handler = getattr(import_module(f".{module}", __package__), function)
    return str(handler(arguments))


@command_line()
def execute(words: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        arguments, leftovers = build_parser().parse_known_args(words)
        arguments.parser.take_leftovers(arguments, leftovers)
        with redirect_stdout(sys.stderr):  # a print() in a user's function must not spoil the JSON or CSV
            output = _handle(arguments)
    except SystemExit:  # argparse has printed --help or --version
        return 0
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except ExpectationError as drift:
        print(drift, file=sys.stderr)
        return 1
    if output:
        print(output.rstrip("\n"), flush=True)
    return 0


def main() -> NoReturn:
    """Work on a second thread, so that this one hears Ctrl-C even while a kernel compiles or runs."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its old code page. Some terminals have no ◆.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    # Loading Numba makes many objects and no garbage. Sweeping them, then and at exit, is a third of a short run.
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads keep a core busy
    try:
        with Threads(1) as worker:
            status = result_of(worker.submit(execute, sys.argv[1:]))
        gc.freeze()
        sys.exit(status)
    except KeyboardInterrupt:
        writing.acquire(timeout=0.5)
        os.write(2, b"\nInterrupted.\n")
        os._exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os._exit(0)
