"""Time dreidel-sim beside plain C and its own last release, and print the tables of docs/performance.md.

    python benchmarks/bench.py [PART...]

PART: kernels, processors, neighbours, own, solvers, turns, overheads, release, slider. A wrong mean stops the run.
"""

import os
import platform
import sys

from kernels import kernels, neighbours, own, processors
from release import release
from waits import overheads, slider, solvers, turns

import dreidel_sim as ds

PARTS = {
    part.__name__: part for part in (kernels, processors, neighbours, own, solvers, turns, overheads, release, slider)
}

if __name__ == "__main__":
    if not PARTS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    machine = f"{platform.machine()}, {os.cpu_count()} cores"
    print(f"dreidel-sim {ds.__version__}, Python {platform.python_version()}, {machine}\n")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
