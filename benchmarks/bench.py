"""Time dreidel-sim beside plain C and plain Python, in one run, and print the tables of docs/performance.md.

    python benchmarks/bench.py [PART...]      PART: kernels, neighbours, own, solvers, overheads

A wrong mean stops the run. A missed goal is marked, since it may be the machine's doing.
"""

import json
import os
import platform
import random
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from plain_python import dreidel_game, dreidel_turn, hells_game, traps_game

import dreidel_sim as ds

HERE = Path(__file__).parent
SCRATCH = tempfile.TemporaryDirectory()
REPEATS = 11  # the contenders take turns, and each keeps its best time


class Workload(NamedTuple):
    name: str  # in plain.c
    game: Any  # with its default strategy: threshold:5 or random-consistent
    figure: tuple[str, int | None]
    python: Callable[[], float]
    trials: tuple[int, int, int]  # for plain Python, plain C and dreidel-sim
    goal: float


TURN = Workload("dreidel-turns", ds.DreidelTurn(), ("banked", None), dreidel_turn, (10**5, 5 * 10**6, 10**8), 12)
GAME = Workload("dreidel-games", ds.Dreidel(), ("win_share", 1), dreidel_game, (20_000, 10**6, 5 * 10**6), 3)
TRAPS = Workload("traps-games", ds.Traps(), ("rolls", None), traps_game, (50_000, 3 * 10**6, 2 * 10**7), 2.5)
HELLS = Workload("hells-games", ds.Hells(guess_limit=20), ("guesses", None), hells_game, (30, 30_000, 300_000), 4)
WORKLOADS = (TURN, GAME, TRAPS, HELLS)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def table(header: str, rows: Sequence[Sequence[str]]) -> None:
    lines = [header.split("|"), ["---"] * len(rows[0]), *rows]
    print("".join(f"| {' | '.join(line)} |\n" for line in lines), flush=True)


def at_least(value: float, goal: float) -> str:
    return f"{value:.1f}× (goal {goal:g}×{', MISSED' if value < goal else ''})"


def under(value: float, goal: float, unit: str) -> list[str]:
    return [f"{value:.3g} {unit}", f"{goal:g} {unit}{', MISSED' if value >= goal else ''}"]


@cache
def plain_program() -> str:
    program = f"{SCRATCH.name}/plain"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", HERE / "plain.c", "-o", program], check=True)
    return program


def plain_c(workload: Workload) -> dict[str, float]:
    return json.loads(subprocess.check_output([plain_program(), workload.name, str(workload.trials[1])]))


def check_means(workload: Workload, means: Sequence[float], spread: float) -> None:
    """Hells has no exact value here, so it is held to that of two separate simulations."""
    truth, slack = 5.802, 0.002
    if workload is not HELLS:
        truth, slack = ds.solve(workload.game).estimate(*workload.figure).value, 0
    for mean, n in zip(means, workload.trials, strict=True):
        if abs(mean - truth) > slack + 4 * spread / n**0.5:
            sys.exit(f"{workload.name}: {n:,} trials gave a mean of {mean}, but it is {truth}")


def kernels() -> None:
    rows = []
    for workload in WORKLOADS:
        slow, _, n = workload.trials

        def simulate(threads: int, workload: Workload = workload) -> ds.Result:
            return ds.simulate(workload.game, n=workload.trials[2], seed=1, threads=threads)

        estimate = simulate(2).estimate(*workload.figure)
        random.seed(1)
        start = time.perf_counter()
        python_mean = statistics.fmean(workload.python() for _ in range(slow))
        python = slow / (time.perf_counter() - start)
        check_means(workload, (python_mean, plain_c(workload)["mean"], estimate.value), estimate.stderr * n**0.5)
        rates = [
            (plain_c(workload)["per_second"], n / seconds(lambda: simulate(1)), n / seconds(lambda: simulate(2)))
            for _ in range(REPEATS)
        ]
        c, one, two = np.max(rates, axis=0)
        scaling = f"{two / one:.1f}×" if workload is HELLS else at_least(two / one, 1.7)
        rows.append(
            [workload.name, f"{python:,.0f}", f"{c:,.0f}", f"{one:,.0f}", at_least(one / c, workload.goal), scaling]
        )
    table("trials a second|plain Python|plain C|dreidel-sim, one thread|against C|two threads against one", rows)


def careful(turn: Any) -> bool:
    return turn.winnings >= 8 - 3 * turn.aside


def wary(turn: Any) -> bool:
    return turn.winnings >= (3 if turn.lead > 0 else 6)


def neighbours() -> None:
    wooden = "302/109/255/134"
    cases = [
        ("turns, biased dreidel", TURN, ds.DreidelTurn(faces=wooden), None),
        ("turns, own function", TURN, ds.DreidelTurn(), careful),
        ("turns, pot 10,000, greedy", TURN, ds.DreidelTurn(pot=10_000), "greedy"),
        ("games, biased dreidel", GAME, ds.Dreidel(faces=wooden), None),
        ("games, own function", GAME, ds.Dreidel(), careful),
        ("games, own function that reads `lead`", GAME, ds.Dreidel(), wary),
        ("games, the same with a biased dreidel", GAME, ds.Dreidel(faces=wooden), wary),
        ("games, 3 players, `best-win`", GAME, ds.Dreidel(players=3), "best-win"),
        ("games, 2 players", GAME, ds.Dreidel(players=2), None),
        ("games, 10 players", GAME, ds.Dreidel(players=10), None),
        ("games, 4 rounds", GAME, ds.Dreidel(rounds=4, starter="rotate"), None),
        ("games, 4 rounds, purses, random starter", GAME, ds.Dreidel(rounds=4, purse=10, starter="random"), None),
        ("traps, 2 players", TRAPS, ds.Traps(players=2), None),
        ("traps, 10 players", TRAPS, ds.Traps(players=10), None),
    ]
    rows = []
    for name, default, game, strategy in cases:
        draws = "rolls" if default is TRAPS else "spins"
        each = ds.simulate(game, strategy, n=100_000, seed=1).estimate(draws).value
        n, rates = int(1e8 / each), []
        for _ in range(5):
            c = plain_c(default)
            took = seconds(lambda: ds.simulate(game, strategy, n=n, seed=1, threads=1))  # noqa: B023
            rates.append((c["per_second"] * (c["spins"] / default.trials[1] or c["mean"]), n * each / took))
        theirs, ours = np.max(rates, axis=0)
        rows.append([name, f"{ours / 1e6:,.0f} million", at_least(ours / theirs, 1)])
    table("one thread|spins or rolls a second|against plain C on the default rules", rows)


def own() -> None:
    game = runpy.run_path(str(HERE.parent / "examples" / "classic_dreidel.py"))["classic_dreidel"]
    rng = np.random.default_rng(1)
    ds.simulate(game, n=1000, seed=1)
    plain = 300 / min(seconds(lambda: [game.__wrapped__(rng) for _ in range(300)]) for _ in range(3))
    compiled = 50_000 / min(seconds(lambda: ds.simulate(game, n=50_000, seed=1, threads=1)) for _ in range(3))
    row = ["classic dreidel", f"{plain:,.0f}", f"{compiled:,.0f}", at_least(compiled / plain, 20)]
    table("games a second|plain Python|compiled, one thread|against plain Python", [row])


def fresh(warm_up: str, call: str, **env: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a call in a new process, where no answer is remembered."""
    script = (
        f"import resource, sys, time, dreidel_sim as ds; {warm_up}; start = time.perf_counter(); {call}; "
        "unit = 2**20 if sys.platform == 'darwin' else 2**10; "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)"
    )
    # A process inherits the peak memory of its parent, so a small shell stands between.
    line = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, "-c", script]
    took, memory = subprocess.check_output(line, env=os.environ | env).split()
    return float(took), float(memory)


def solvers() -> None:
    dreidel, hells = "ds.solve(ds.Dreidel(players=2, ante=1), 'best-win')", "ds.solve(ds.Hells(layers=3), 'minimax')"
    cases = [
        (
            "a turn, pot 20, `best-ev`",
            "ds.solve(ds.DreidelTurn(pot=5), 'best-ev')",
            "ds.DreidelTurn(), 'best-ev'",
            0.01,
        ),
        ("a four-player round", dreidel, "ds.Dreidel()", 2),
        ("four players, all `best-win`", dreidel, "ds.Dreidel(), 'best-win'", 20),
        ("Trips and Traps, four players", "ds.solve(ds.Traps(players=2))", "ds.Traps(players=4)", 10),
        ("Hells 4 × 9, `minimax`", hells, "ds.Hells(), 'minimax'", 1),
        ("Hells 5 × 8, `minimax`", hells, "ds.Hells(length=5, layers=8), 'minimax'", 20),
        ("Hells 4 × 9, `search`", "ds.solve(ds.Hells(layers=4), 'search')", "ds.Hells(), 'search'", 60),
    ]
    rows = []
    for name, warm_up, arguments, goal in cases:
        fresh(warm_up, "0", DREIDEL_SIM_CACHE=f"{SCRATCH.name}/warm")  # compiles, so that the peak is the solver's
        took, memory = fresh(warm_up, f"ds.solve({arguments})", DREIDEL_SIM_CACHE=f"{SCRATCH.name}/searches")
        rows.append([name, *under(took, goal, "s"), f"{memory:,.0f} MB"])
    table("solving, warm|time|goal|peak memory of the process", rows)


def overheads() -> None:
    def command(*words: str, **env: str) -> float:
        line = [sys.executable, "-m", "dreidel_sim", *words]
        return seconds(lambda: subprocess.run(line, check=True, capture_output=True, env=os.environ | env))

    rows = [["`--help`", *under(min(command("--help") for _ in range(REPEATS)), 0.3, "s")]]
    for workload in WORKLOADS:
        name, cached = workload.game.name, {"NUMBA_CACHE_DIR": f"{SCRATCH.name}/{workload.name}"}
        first, *later = (command("simulate", name, "-n", "10000", **cached) for _ in range(4))
        call = statistics.median(seconds(lambda: ds.simulate(name, n=1)) for _ in range(100))  # noqa: B023
        rows.append([f"`simulate {name} -n 10000`, first run", *under(first, 15, "s")])
        rows.append(["the same, warm", *under(min(later), 1.5, "s")])
        rows.append([f'`ds.simulate("{name}", n=1)`', *under(call * 1000, 5, "ms")])
    small, large = (fresh("0", f"ds.simulate('dreidel-turn', n={n})")[1] for n in ("1e7", "1e10"))
    rows.append(["peak memory, ten billion turns ÷ ten million", f"{large / small:.2f} ({large:.0f} MB)", "1"])
    table("start-up and memory|measured|goal", rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (kernels, neighbours, own, solvers, overheads)}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    machine = f"{platform.machine()}, {os.cpu_count()} cores"
    print(f"dreidel-sim {ds.__version__}, Python {platform.python_version()}, {machine}\n")
    for name in sys.argv[1:] or parts:
        parts[name]()
