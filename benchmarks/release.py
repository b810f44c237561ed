"""Whole commands, timed beside those of the last release, which comes from the git history."""

import subprocess
import tarfile
from pathlib import Path

from measuring import HERE, SCRATCH, TEST_GAMES, command, table

RELEASE = "6374d24"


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

    def race(name: str, *words: str, caches: str = "kept", repeats: int = 1) -> None:
        """Commands that name the same `caches` share what was compiled and stored."""

        def timed(package: Path) -> float:
            folders = dict.fromkeys(("NUMBA_CACHE_DIR", "DREIDEL_SIM_CACHE"), f"{SCRATCH}/{caches}-{package.name}")
            return command(*words, cwd=package, **folders)

        before, now = map(min, zip(*((timed(then), timed(HERE.parent)) for _ in range(repeats)), strict=True))
        if name:
            rows.append([name, f"{before:.1f} s", f"{now:.1f} s", f"{now / before:.2f}"])

    report = ("report", "--seed", "1", "--out", f"{SCRATCH}/report")
    race("the first `simulate dreidel`, with nothing compiled", "simulate", "dreidel", caches="first")
    race("the default report, with nothing compiled", *report)
    race("the default report, warm", *report, repeats=2)
    race("", "solve", f"{TEST_GAMES}/push_games.py:pig.turn")  # compiles what the next commands need
    zombie_dice, farkle = f"{HERE}/games.py:zombie_dice.turn", f"{TEST_GAMES}/push_games.py:farkle.turn"
    for name, turn in (("Zombie Dice", zombie_dice), ("Farkle", farkle)):
        race(f"solving a turn of {name}", "solve", turn, "--strategy", "best-ev")
        race("a later command on that turn", "solve", turn, "--strategy", "threshold:3")
    race("the report of a game with an `after_turn`", *report, f"{HERE}/games.py:harsh")
    table(["command", f"at {RELEASE}", "now", "ratio"], rows)
