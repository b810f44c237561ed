"""How long a designer waits: for solvers, for a first answer and for the slider."""

import statistics
import tempfile

import nbformat
from measuring import EXAMPLES, HERE, SCRATCH, TEST_GAMES, command, in_new_process, plain_c, seconds, table
from nbclient import NotebookClient

import dreidel_sim as ds

PIG = f"ds.load({f'{EXAMPLES}/pig.py:pig'!r})"
TWO_DICE_PIG, FARKLE = (f"ds.load({f'{TEST_GAMES}/next_games.py:{name}'!r})" for name in ("two_dice_pig", "farkle"))
SIX = "ds.Dreidel(players=6, laps=3, refill='turn', order='leader-first'), 'wavering:8/6/3'"
TEN = "ds.Dreidel(players=10, rounds=10), 'wavering:8/6/3'"
HARSH = f"ds.load({f'{HERE}/games.py:harsh'!r})"
TENSION = ["hopeless_rate", "settled_rate", "dead_ending_rate", "mindless_ratio"]
DREIDEL_WARM_UP = "ds.solve(ds.Dreidel(players=2, ante=1), 'best-win')"


def _solve(warm_up: str, call: str, repeats: int = 1) -> tuple[float, float]:
    in_new_process(warm_up, "", DREIDEL_SIM_CACHE=f"{SCRATCH}/warm")  # compiles, so that the peak is the solver's
    return min(in_new_process(warm_up, call, DREIDEL_SIM_CACHE=tempfile.mkdtemp(dir=SCRATCH)) for _ in range(repeats))


def solvers() -> None:
    hells = "ds.solve(ds.Hells(layers=3), 'minimax')"
    cases = [
        ("a turn, pot 20, `best-ev`", "ds.solve(ds.DreidelTurn(pot=5), 'best-ev')", "ds.DreidelTurn(), 'best-ev'", 5),
        ("a four-player round", DREIDEL_WARM_UP, "ds.Dreidel()", 5),
        ("four players, all `best-win`", DREIDEL_WARM_UP, "ds.Dreidel(), 'best-win'", 3),
        ("Trips and Traps, four players", "ds.solve(ds.Traps(players=2))", "ds.Traps(players=4)", 3),
        ("Hells 4 × 9, `minimax`", hells, "ds.Hells(), 'minimax'", 3),
        ("Hells 5 × 8, `minimax`", hells, "ds.Hells(length=5, layers=8), 'minimax'", 1),
        ("Hells 4 × 9, `search`", "ds.solve(ds.Hells(layers=4), 'search')", "ds.Hells(), 'search'", 1),
    ]
    rows = []
    for name, warm_up, arguments, repeats in cases:
        took, memory = _solve(warm_up, f"ds.solve({arguments})", repeats)
        rows.append([name, f"{took:.3g} s", f"{memory:,.0f} MB"])
    table(["solving, warm", "time", "peak memory of the process"], rows)


def turns() -> None:
    """A designer's own games, with their exploring."""
    warm_up = DREIDEL_WARM_UP
    pig = _solve(warm_up, f"ds.solve({PIG}, 'best-win')", 3)
    in_c = min(1 / plain_c("pig-best-win", 2)["per_second"] for _ in range(3))
    rows = [["Pig to 100, both `best-win`", f"{pig[0]:.2g} s, {pig[0] / in_c:.0f}× a C solver for Pig alone", pig[1]]]
    for name, call in (
        ("two-dice Pig to 100, both `best-win`", f"ds.solve({TWO_DICE_PIG}, 'best-win')"),
        ("Farkle to 2,000, both `best-win`", f"ds.solve({FARKLE}(target=2000, last_turn=False), 'best-win')"),
        ("the four metrics of tension, six dreidel players", f"ds.simulate({SIX}, n=10_000, metrics={TENSION!r})"),
        ("the same, Farkle to 10,000", f"ds.simulate({FARKLE}, n=10_000, metrics={TENSION!r})"),
        ("the same, Pig with an `after_turn`", f"ds.simulate({HARSH}, n=10_000, metrics={TENSION!r})"),
        ("the same, ten dreidel players and ten rounds", f"ds.simulate({TEN}, n=10_000, metrics={TENSION!r})"),
        ("learning `sharp` for four dreidel players", "ds.simulate(ds.Dreidel(refill='turn', laps=4), 'sharp', n=1)"),
        ("learning `sharp` for Farkle to 10,000", f"ds.simulate({FARKLE}, ['sharp', 'best-ev'], n=1)"),
    ):
        took, memory = _solve(f"{warm_up}; ds.simulate(ds.Dreidel(players=2, ante=1), 'sharp:quick', n=1)", call)
        rows.append([name, f"{took:.2g} s", memory])
    table(["exploring and solving, warm", "time", "peak memory"], [[*row[:2], f"{row[2]:,.0f} MB"] for row in rows])


def overheads() -> None:
    rows = []
    for name in ("dreidel-turn", "dreidel", "traps", "hells"):
        first, *later = (
            command("simulate", name, "-n", "10000", NUMBA_CACHE_DIR=f"{SCRATCH}/{name}") for _ in range(6)
        )
        call = statistics.median(seconds(lambda name=name: ds.simulate(name, n=1)) for _ in range(100))
        rows.append([f"`{name}`", f"{first:.2g} s", f"{min(later):.2g} s", f"{call * 1000:.2g} ms"])
    table(["game", "`simulate -n 10000`, first run", "the same, warm", "`ds.simulate(n=1)`"], rows)
    print(f"`--help` takes {min(command('--help') for _ in range(9)):.2g} s.\n")
    for name, few, many in (("dreidel-turn", "1e7", "1e10"), ("dreidel", "1e6", "3e8")):
        small, large = (in_new_process("", f"ds.simulate('{name}', n={n})")[1] for n in (few, many))
        print(f"Peak memory of `{name}`: {small:.0f} MB for {few} trials, and {large:.0f} MB for {many}.\n")


_DRAG = """
import statistics, time
slider, times = sliders.widget.children[0], []
for value in range(slider.value + 1, slider.value + 10):
    start = time.perf_counter()
    slider.value = value
    times.append(time.perf_counter() - start)
drag_times = f"{statistics.median(times):.2g} s, and {max(times):.2g} s at worst"
"""


def slider() -> None:
    folder = HERE.parent / "notebooks"
    notebook = nbformat.read(next(folder.glob("1_*.ipynb")), as_version=4)
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in (_DRAG, "print(drag_times)")]
    client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
    client.widget_registry.clear()  # its imitation of widgets can swallow a cell's reply
    client.execute()
    print(f"The first notebook's slider redraws in {notebook.cells[-1].outputs[0].text.strip()}.\n")
