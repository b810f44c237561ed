"""What the parts of the benchmark share: timing, the C program, new processes and printing."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
TEST_GAMES = HERE.parent / "tests" / "luck"
_SCRATCH = tempfile.TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print("".join(f"| {' | '.join(line)} |\n" for line in lines), flush=True)


@cache
def _plain_program() -> Path:
    program = SCRATCH / "plain"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", HERE / "plain.c", "-o", program], check=True)
    return program


def plain_c(workload: str, trials: int) -> dict[str, float]:
    return json.loads(subprocess.check_output([_plain_program(), workload, str(trials)]))


def command(*words: str, cwd: Path = HERE.parent, **env: str) -> float:
    """The seconds that a command takes, with the package that lies in `cwd`."""
    line = [sys.executable, "-m", "dreidel_sim", *words]
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{SCRATCH}/bytecode"}  # as once installed
    env = {**os.environ, "PYTHONPATH": str(cwd), **bytecode, **env}
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True, cwd=cwd, env=env))


def in_new_process(warm_up: str, call: str, **env: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a call, in a process that remembers no answer."""
    script = f"""
import resource, sys, time, dreidel_sim as ds
{warm_up}
start = time.perf_counter()
{call}
unit = 2**20 if sys.platform == "darwin" else 2**10
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)
"""
    # A process inherits the peak memory of its parent, so a small shell stands between.
    line = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, "-c", script]
    took, memory = subprocess.check_output(line, env=os.environ | env, stderr=subprocess.DEVNULL).split()
    return float(took), float(memory)
