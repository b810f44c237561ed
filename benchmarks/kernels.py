"""How fast the kernels play, against plain C in the same run."""

import json
import os
import platform
import subprocess
import sys
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from measuring import EXAMPLES, HERE, SCRATCH, TEST_GAMES, command, plain_c, seconds, table

import dreidel_sim as ds

REPEATS = 9  # the contenders take turns, and each keeps its best time
C_TRIALS = {"dreidel-turns": 3 * 10**6, "dreidel-games": 500_000, "traps-games": 2 * 10**6}
C_TRIALS |= {"hells-games": 20_000, "pig-games": 500_000}
HELLS_MEAN, HELLS_SLACK = 5.802, 0.002  # it has no exact value, so this is from two separate simulations


class Workload(NamedTuple):
    name: str
    baseline: str  # in plain.c
    game: Any
    strategy: Any
    trials: int
    # The figure that the C program gives too. Without one the games differ, and are compared draw for draw.
    figure: tuple[str, int | None] | None = None
    metrics: list[str] | None = None

    def simulate(self, threads: int, trials: int | None = None) -> ds.Result:
        return ds.simulate(
            self.game, self.strategy, n=trials or self.trials, seed=1, threads=threads, metrics=self.metrics
        )


@cache
def workloads() -> list[Workload]:
    command("new", str(SCRATCH / "copy_of.py"), "--from", "dreidel")
    copy, pig = ds.load(f"{SCRATCH}/copy_of.py:copy_of"), ds.load(f"{EXAMPLES}/pig.py:pig")
    leftovers = ds.load(f"{TEST_GAMES}/next_games.py:leftovers").with_rules(players=4, ante=5)
    draft, first_seat = ds.load(f"{EXAMPLES}/second_draft.toml").with_rules(players=6), ("win_share", 1)
    purses, with_leads = ds.Dreidel(rounds=4, purse=10, starter="random"), ["win_share", "spins", "lead_changes"]
    games = "dreidel-games"
    return [
        Workload("dreidel turns", "dreidel-turns", ds.DreidelTurn(), "threshold:5", 10**8, ("banked", None)),
        Workload("dreidel games", games, ds.Dreidel(), "threshold:5", 6 * 10**6, first_seat),
        Workload("the same with `lead_changes`", games, ds.Dreidel(), "threshold:5", 5 * 10**6, first_seat, with_leads),
        Workload("the same with `chaser:4`", games, ds.Dreidel(), "chaser:4", 5 * 10**6),
        Workload("a designer's copy of the dreidel", games, copy, "threshold:5", 6 * 10**6, first_seat),
        Workload("the second draft, six wavering players", games, draft, "wavering:8/6/3", 2 * 10**6),
        Workload("four rounds, purses, a random starter", games, purses, "threshold:5", 2 * 10**6),
        Workload("`leftovers`, with a kept field", games, leftovers, "threshold:5", 5 * 10**6),
        Workload("Pig to 100, `threshold:20`", "pig-games", pig, "threshold:20", 2 * 10**6, first_seat),
        Workload("the same for four", "pig-games", pig(players=4), "threshold:20", 10**6),
        Workload("Trips and Traps", "traps-games", ds.Traps(), None, 5 * 10**7, ("rolls", None)),
        Workload(
            "Hells, `random-consistent`", "hells-games", ds.Hells(guess_limit=20), None, 400_000, ("guesses", None)
        ),
    ]


def check_means(workload: Workload, result: ds.Result, c_mean: float) -> None:
    assert workload.figure
    estimate = result.estimate(*workload.figure)
    spread = estimate.stderr * workload.trials**0.5
    truth, slack = HELLS_MEAN, HELLS_SLACK
    if not isinstance(workload.game, ds.Hells):
        truth, slack = ds.solve(workload.game, workload.strategy).estimate(*workload.figure).value, 0
    for mean, n in ((estimate.value, workload.trials), (c_mean, C_TRIALS[workload.baseline])):
        if abs(mean - truth) > slack + 4 * spread / n**0.5:
            sys.exit(f"{workload.name}: {n:,} trials gave a mean of {mean}, but it is {truth}")


class Race(NamedTuple):
    per_second: float  # trials on one thread
    against_c: float
    two_threads: float  # against one


def race(workload: Workload, repeats: int = REPEATS, threads: tuple[int, ...] = (1, 2)) -> Race:
    c_trials = C_TRIALS[workload.baseline]
    result, c_run = workload.simulate(2), plain_c(workload.baseline, c_trials)
    longer = 1.0
    if workload.figure:
        check_means(workload, result, c_run["mean"])
    else:
        longer = result.estimate(workload.game.draws).value / (c_run["spins"] / c_trials or c_run["mean"])
    rates = []
    for _ in range(repeats):
        ours = [workload.trials / seconds(lambda count=count: workload.simulate(count)) for count in threads]
        rates.append([plain_c(workload.baseline, c_trials)["per_second"], *ours])
    c, *ours = np.max(rates, axis=0)
    return Race(ours[0], longer * ours[0] / c, ours[-1] / ours[0])


def kernels() -> None:
    races = {workload.name: race(workload) for workload in workloads()}
    rows = [
        [name, f"{each.per_second / 1e6:.3g} million", f"{each.against_c:.1f}×", f"{each.two_threads:.2f}×"]
        for name, each in races.items()
    ]
    table(["workload", "trials a second, one thread", "against plain C", "two threads against one"], rows)
    copy = races["a designer's copy of the dreidel"].against_c / races["dreidel games"].against_c
    print(f"The designer's copy runs at {copy:.2f}× the built-in game.\n")


def processors() -> None:
    """A loop that vectorises on one processor may not on another, so the kernels are also compiled for lesser ones."""
    targets = {"generic processor": {"NUMBA_CPU_NAME": "generic"}}
    if platform.machine().lower() in ("x86_64", "amd64"):
        # With no features named, Numba would add the host's to those of the named processor.
        targets = {"AVX2 alone": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}} | targets
    columns = []
    for settings in targets.values():
        env = os.environ | settings | {"NUMBA_CACHE_DIR": str(SCRATCH / settings["NUMBA_CPU_NAME"])}
        columns.append(json.loads(subprocess.check_output([sys.executable, HERE / "kernels.py"], env=env)))
    rows = [[each.name, *(f"{column[each.name]:.1f}×" for column in columns)] for each in workloads()]
    table(["one thread against plain C built for this machine", *targets], rows)


def careful(turn: Any) -> bool:
    return turn.winnings >= 8 - 3 * turn.aside


def wary(turn: Any) -> bool:
    return turn.winnings >= (3 if turn.lead > 0 else 6)


def neighbours() -> None:
    wooden = "302/109/255/134"
    cases = [
        ("turns, biased dreidel", "dreidel-turns", ds.DreidelTurn(faces=wooden), None),
        ("turns, own function", "dreidel-turns", ds.DreidelTurn(), careful),
        ("turns, pot 10,000, `greedy`", "dreidel-turns", ds.DreidelTurn(pot=10_000), "greedy"),
        ("games, biased dreidel", "dreidel-games", ds.Dreidel(faces=wooden), None),
        ("games, own function that reads `lead`", "dreidel-games", ds.Dreidel(), wary),
        ("games, 3 players, `best-win`", "dreidel-games", ds.Dreidel(players=3), "best-win"),
        ("games, 10 players", "dreidel-games", ds.Dreidel(players=10), None),
        ("games, 4 rounds", "dreidel-games", ds.Dreidel(rounds=4, starter="rotate"), None),
        ("games, 6 players, `chaser:4`", "dreidel-games", ds.Dreidel(players=6), "chaser:4"),
        ("Trips and Traps, 2 players", "traps-games", ds.Traps(players=2), None),
        ("Trips and Traps, 10 players", "traps-games", ds.Traps(players=10), None),
    ]
    rows = []
    for name, baseline, game, strategy in cases:
        draws = ds.simulate(game, strategy, n=20_000, seed=1).estimate(game.draws).value
        raced = race(Workload(name, baseline, game, strategy, int(2e8 / draws)), repeats=4, threads=(1,))
        rows.append([name, f"{raced.per_second * draws / 1e6:,.0f} million", f"{raced.against_c:.1f}×"])
    table(["one thread", "spins or rolls a second", "against plain C on the default rules"], rows)


def own() -> None:
    game, rng = ds.load(f"{EXAMPLES}/classic_dreidel.py:classic_dreidel"), np.random.default_rng(1)
    ds.simulate(game, n=1000, seed=1)
    plain = 300 / min(seconds(lambda: [game.__wrapped__(rng) for _ in range(300)]) for _ in range(3))
    compiled = 50_000 / min(seconds(lambda: ds.simulate(game, n=50_000, seed=1, threads=1)) for _ in range(3))
    charity = Workload("", "", ds.load(f"{EXAMPLES}/house_rule.py:charity"), None, 50_000)
    turns = charity.trials * charity.simulate(1).estimate("turns").value
    rows = [
        ["classic dreidel as an `@ds.game`", f"{compiled:,.0f} games, {compiled / plain:.0f}× plain Python"],
        [
            "a table rule in `after_turn`",
            f"{turns / min(seconds(lambda: charity.simulate(1)) for _ in range(3)):,.0f} turns",
        ],
    ]
    table(["one thread", "a second"], rows)


if __name__ == "__main__":  # as `processors` runs it
    print(json.dumps({each.name: race(each, repeats=4, threads=(1,)).against_c for each in workloads()}))
