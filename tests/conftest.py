import gc
import os
import sys
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings

# The tests neither read nor fill the user's own cache.
_cache = tempfile.TemporaryDirectory()
os.environ["DREIDEL_SIM_CACHE"] = _cache.name

# The command line does the same, and says why.
gc.set_threshold(100_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The bounds test is the longest, so it goes first. Those that start processes go last, to find kernels ready."""
    items.sort(key=lambda item: (item.path.name != "test_bounds.py", item.path.parent.name == "published"))


def _compile_each_kernel_once():
    """A worker waits for a kernel that another is compiling, and then finds it in the cache."""
    import fcntl

    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.dispatcher import Dispatcher

    compile_now = Dispatcher.compile

    @global_compiler_lock  # taken first, or two threads could each hold a lock that the other needs
    def compile_in_turn(kernel, signature):
        if not kernel.stats.cache_path:
            return compile_now(kernel, signature)
        with Path(kernel.stats.cache_path, f"{kernel.__module__}.{kernel.__name__}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return compile_now(kernel, signature)

    Dispatcher.compile = compile_in_turn


if "PYTEST_XDIST_WORKER" in os.environ and sys.platform != "win32":
    _compile_each_kernel_once()
