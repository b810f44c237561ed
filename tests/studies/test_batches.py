import multiprocessing
import subprocess
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from support import COMMAND, run

import dreidel_sim as ds
from dreidel_sim._studies import journal
from dreidel_sim._studies.cell import Cell
from dreidel_sim._studies.sweeping import Sweep

JOURNAL, CSV = ".batches/dreidel-turn_sweep.jsonl", "dreidel-turn_sweep.csv"
MINE = """\
from typing import NamedTuple
import dreidel_sim as ds

def careful(turn):
    return turn.winnings >= 8 - 3 * turn.aside

class Roll(NamedTuple):
    pips: int

@ds.game
def die(rng, sides=6) -> Roll:
    return Roll(rng.integers(1, sides + 1))
"""


@pytest.fixture(autouse=True)
def quick_charts(monkeypatch):
    from matplotlib.figure import Figure

    monkeypatch.setattr(Sweep, "chart", lambda _study: Figure((1, 1)))


@pytest.fixture
def batch(tmp_path, monkeypatch):
    """Run a small batch: its table, and how many cells had to be measured."""
    measured, measure = [], Cell.measure
    monkeypatch.setattr(Cell, "measure", lambda *given: measured.append(1) or measure(*given))

    def batch(strategy="threshold:5", **changes):
        measured.clear()
        settings = {"rules": {"pot": "5..7"}, "n": 200, "seed": 1, "method": "simulated"} | changes
        return ds.sweep("dreidel-turn", strategy, out=tmp_path, **settings), len(measured)

    return batch


def banks_at(amount):
    return lambda turn: turn.winnings >= amount


def test_only_new_cells_are_measured(batch):
    first, _ = batch()
    again, measured = batch()
    assert measured == 0 and again.equals(first)
    assert batch(rules={"pot": "4..8"})[1] == 2


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 2},
        {"n": 201},
        {"method": "exact"},
        {"precision": "banked=9"},
        {"strategy": "threshold:4"},
        {"metrics": "spins_median"},
        {"rules": {"pot": "5..7", "bust_at": 2}},
    ],
)
def test_a_change_reuses_nothing(batch, change):
    batch()
    assert batch(**change)[1] == 3


def test_another_pace_reuses_nothing(batch):
    slow, _ = batch(metrics="minutes", pace=10)
    quick, _ = batch(metrics="minutes", pace=5)
    assert list(slow.value) == pytest.approx(list(2 * quick.value))


def test_an_edited_variant_file_is_measured_again(tmp_path):
    def sweep(rules, **settings):
        (tmp_path / "v2.toml").write_text(f'game = "dreidel"\n[rules]\nante = 2\n{rules}')
        return ds.sweep(tmp_path / "v2.toml", across={"players": [2, 3]}, **settings)

    first = sweep("[players.2]\nante = 3", out=tmp_path)
    for edit in ("[players.2]\nante = 4", "bust_at = 2", ""):
        assert sweep(edit, out=tmp_path).equals(sweep(edit))
        assert not sweep(edit).value.equals(first.value)


def test_cells_side_by_side_give_the_same_table_on_any_number_of_threads():
    settings = {"rules": {"pot": "1..12"}, "n": 3000, "seed": 1, "method": "simulated"}
    tables = [ds.sweep("dreidel-turn", "threshold:3,6", threads=count, **settings) for count in (1, 2, 5)]
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])


def test_another_version_reuses_nothing(batch, monkeypatch):
    batch()
    monkeypatch.setattr(journal, "VERSION", "99")
    assert batch()[1] == 3


def test_a_strategy_is_judged_by_its_table(batch):
    batch(banks_at(3))
    assert batch(banks_at(4))[1] == 3
    table, measured = batch("threshold:3")
    assert measured == 0 and set(table.strategies) == {"threshold:3"}


def test_a_torn_or_damaged_line_costs_one_cell_and_the_drawn_seed_is_kept(batch, tmp_path):
    batch(seed=None)
    whole = (tmp_path / CSV).read_bytes()
    saved = (tmp_path / JOURNAL).read_bytes()
    (tmp_path / JOURNAL).write_bytes(b"\xff\n[]\n" + saved.replace(b'"trials": 200', b'"trials": 700', 1)[:-20])
    assert batch(seed=None)[1] == 2
    assert batch(seed=None)[1] == 0
    assert (tmp_path / CSV).read_bytes() == whole


def test_a_guesser_that_draws_at_random_is_never_reused_and_warns_once(tmp_path, capsys):
    def anything(view):
        return view.candidates[view.rng.integers(len(view.candidates))]

    ds.sweep(ds.Hells(length=2, layers=3), anything, rules={"guess_limit": "1..3"}, n=20, seed=1, out=tmp_path)
    assert capsys.readouterr().err.count("plain Python") == 1
    assert not (tmp_path / ".batches").exists()


def test_a_killed_batch_goes_on_to_the_same_bytes(capsys, tmp_path):
    words = ["sweep", "dreidel-turn", "--rule", "pot=1..60", "--method", "simulated", "-n", "2M"]
    saved = tmp_path / "broken" / JOURNAL
    with subprocess.Popen([*COMMAND, *words, "--out", tmp_path / "broken"]) as process:
        while process.poll() is None and not (saved.exists() and saved.read_bytes().count(b"\n") > 3):
            time.sleep(0.005)
        process.kill()
    assert not (tmp_path / "broken" / CSV).exists()
    seed = journal.Journal(tmp_path / "broken", "dreidel-turn_sweep").seed
    assert "resuming" in run(capsys, *words, "--out", tmp_path / "broken")[2]
    run(capsys, *words, "--seed", seed, "--out", tmp_path / "whole")
    assert (tmp_path / "broken" / CSV).read_bytes() == (tmp_path / "whole" / CSV).read_bytes()


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, lambda _count: ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))]
)
def test_any_executor_gives_the_same_table_and_the_same_errors(pool):
    settings = {"rules": {"pot": "5..9"}, "n": 500, "seed": 1, "method": "simulated"}
    with pool(2) as executor:
        table = ds.sweep("dreidel-turn", banks_at(4), executor=executor, **settings)
        with pytest.raises(ds.InputError, match="million"):
            ds.sweep(ds.Dreidel(players=10, faces="1/0/1/1"), "greedy", n=1, seed=1, executor=executor)
    assert table.equals(ds.sweep("dreidel-turn", banks_at(4), **settings))


def test_a_function_that_cannot_travel_is_explained():
    lock = threading.Lock()
    with ThreadPoolExecutor(1) as executor, pytest.raises(ds.InputError, match="cannot be sent"):
        ds.sweep("dreidel-turn", lambda turn: not lock.locked(), executor=executor)


def test_a_lost_scheduler_is_one_line():
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster:
        words = ["sweep", "dreidel-turn", "--rule", "pot=1..40", "--strategy", "threshold:1..40"]
        words += ["--scheduler", cluster.scheduler_address]
        process = subprocess.Popen([*COMMAND, *words], stderr=subprocess.PIPE, text=True)
        while process.poll() is None and not cluster.scheduler.tasks:
            time.sleep(0.01)
    try:
        errors = process.communicate(timeout=60)[1]
    finally:
        process.kill()
    lines = [line for line in errors.splitlines() if not line.startswith(("Checking", "Sweeping"))]
    assert process.returncode == 2 and len(lines) == 1 and "scheduler was lost" in errors, errors


def test_a_dask_cluster_writes_the_same_csv(capsys, tmp_path, monkeypatch):
    from distributed import LocalCluster

    studies = [
        "dreidel --rule players=2 --rule rounds=2 --rule purse=none,5,7 --strategy mine.py:careful",
        "mine.py:die --rule sides=7",
    ]
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        monkeypatch.chdir(tmp_path)  # only now, so that the workers cannot find the file
        (tmp_path / "mine.py").write_text(MINE)
        for study in studies:
            words = ["sweep", *study.split(), "-n", 2000, "--seed", 1]
            assert run(capsys, *words, "--out", "here")[0] == 0
            with monkeypatch.context() as patch:
                patch.setattr(Cell, "measure", None)  # this process must measure nothing
                assert run(capsys, *words, "--out", "there", "--scheduler", cluster.scheduler_address)[0] == 0
    for name in ("dreidel_sweep.csv", "die_sweep.csv"):
        assert (tmp_path / "there" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()
