"""A user's own workers: a Dask cluster, or any other `concurrent.futures.Executor`."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from .._output.errors import InputError
from .._output.interface import flag

_CONNECT_SECONDS = 10


@contextmanager
def blaming_the_workers() -> Iterator[None]:
    """Say in a line what went wrong with them."""
    resume = f"With {flag('out')}, the finished cells are kept, and the same study goes on from them."
    try:
        yield
    except InputError:
        raise
    except CancelledError:  # Dask cancels every cell when it loses its scheduler
        raise InputError(f"The connection to the scheduler was lost, or it cancelled the study. {resume}") from None
    except Exception as error:
        raise InputError(
            f"The workers failed ({type(error).__name__}: {error}). Check that they are running, and have "
            f"dreidel-sim and whatever your functions import. {resume}"
        ) from error


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs tracebacks when it loses its scheduler. `blaming_the_workers` says that in a line."""
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """The executor of the Dask cluster whose scheduler is at `address`."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install the extra named cluster, or pip install distributed."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address} ({error}). "
            "Give the address that 'dask scheduler' prints, as tcp://HOST:8786."
        ) from None
    with _without_dask_logs(), client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"The cluster has no workers. Start one: dask worker {address}") from None
        yield client.get_executor(pure=False)
