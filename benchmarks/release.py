"""Whole commands, timed beside those of the last release, which comes from the git history."""

import subprocess
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measuring import HERE, SCRATCH, TEST_GAMES, command, table

RELEASE = "6374d24"
KERNELS, GRAPHS = "NUMBA_CACHE_DIR", "DREIDEL_SIM_CACHE"


def _unpacked() -> Path | None:
    archive, folder = SCRATCH / "release.tar", SCRATCH / "release"
    if subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=HERE.parent).returncode:
        return None
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


def release() -> None:
    then = _unpacked()
    if then is None:
        print(f"These commands are timed against commit {RELEASE}, which this copy lacks.\n")
        return
    rows = []

    def race(name: str, *words: str, empty: Sequence[str] = (), repeats: int = 3) -> None:
        """Each keeps its best time. The caches that are `empty` are new for every run."""

        def timed(package: Path) -> float:
            kept = {cache: f"{SCRATCH}/{cache}-{package.name}" for cache in (KERNELS, GRAPHS)}
            return command(*words, cwd=package, **kept | {cache: tempfile.mkdtemp(dir=SCRATCH) for cache in empty})

        before, now = map(min, zip(*((timed(then), timed(HERE.parent)) for _ in range(repeats)), strict=True))
        if name:
            rows.append([name, f"{before:.1f} s", f"{now:.1f} s", f"{now / before:.2f}"])

    report = ("report", "--seed", "1", "--out", f"{SCRATCH}/report")
    race("", *report, repeats=1)  # compiles what the warm commands need
    race("the first `simulate dreidel`, with nothing compiled", "simulate", "dreidel", empty=[KERNELS])
    race("the default report, with nothing compiled", *report, empty=[KERNELS])
    race("the default report, warm", *report, repeats=6)
    zombie_dice, farkle = f"{HERE}/games.py:zombie_dice.turn", f"{TEST_GAMES}/push_games.py:farkle.turn"
    for name, turn in (("Zombie Dice", zombie_dice), ("Farkle", farkle)):
        race(f"solving a turn of {name}", "solve", turn, "--strategy", "best-ev", empty=[GRAPHS])
        race("a later command on that turn", "solve", turn, "--strategy", "threshold:3", repeats=2)
    race("the report of a game with an `after_turn`", *report, f"{HERE}/games.py:harsh", repeats=1)
    table(["command", f"at {RELEASE}", "now", "ratio"], rows)
