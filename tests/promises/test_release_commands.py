"""The first promise, on the command line: what worked in a release still works. Its cases.py lists the commands."""

import json
from pathlib import Path

import openpyxl
import pytest
from promises.outputs import VERSIONS, columns, exact_part, layout, stored
from support import run

import dreidel_sim as ds


def for_each_command_in(name):
    cases = [
        pytest.param(release, command, then, id=f"{release} {command}")
        for release in VERSIONS
        for command, then in stored(release, name).items()
    ]
    return pytest.mark.parametrize(("release", "command", "then"), cases)


@for_each_command_in("exact.json")
def test_exact_answers_stay(command, then, typed):
    now = exact_part(command, typed(command))

    assert then
    for name, value in then.items():
        expected = pytest.approx(value, abs=1e-9) if isinstance(value, float) else value
        assert now[name] == expected, name


@for_each_command_in("layouts.json")
def test_keys_columns_and_files_stay(command, then, typed):
    printed = typed(command)
    now = layout(command, printed, Path("OUT"))

    assert printed.strip()
    for place, names in then.items():
        assert place in now
        assert set(names) <= set(now[place]), place


def test_the_report_takes_its_flags_and_writes_its_files(typed):
    typed("report dreidel-turn --rule pot=6 --strategy threshold:3 --pace 4 -n 200 --seed 1 --threads 1 --out OUT")
    headers = {file.name: set(columns(file.read_text("utf-8-sig"))) for file in Path("OUT").glob("*.csv")}
    charts = [file.with_suffix(".csv").name for file in Path("OUT").glob("*.png")]

    assert "<html" in Path("OUT/index.html").read_text("utf-8")
    assert headers["dreidel-turn.csv"] >= {"game", "pot", "strategies", "seed", "metric", "value", "low", "high"}
    assert headers["dreidel-turn_stop_card.csv"] >= {"pot", "aside", "bank_at"}
    assert "exact_value" in headers["check_exact.csv"]
    assert charts
    for chart in charts:
        assert headers[chart] >= {"chart_series", "chart_x"}


def test_a_workbook_is_read_by_its_sheet(typed):
    typed("playtest spins --template log.xlsx")
    book = openpyxl.load_workbook("log.xlsx")
    sheet = book.create_sheet("Tonight")
    for row in [("face", "count"), ("N", 5), ("G", 6), ("H", 7), ("S", 8)]:
        sheet.append(row)
    book.save("log.xlsx")

    assert json.loads(typed("playtest spins log.xlsx --sheet Tonight --format json"))["totals"] == {"spins": 26}
    assert ds.playtest("spins", "log.xlsx", sheet="Tonight").totals == {"spins": 26}


def test_every_study_takes_a_scheduler(typed):
    from distributed import LocalCluster

    studies = [
        "sweep dreidel-turn --rule pot=5,6",
        "compare dreidel-turn",
        "tournament dreidel-turn --strategy threshold:2,3",
        "tune dreidel-turn --rule pot=5,6 --target banked=2",
        "run ../experiments/every_key.toml",
    ]
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as dask:
        for study in studies:
            command = f"{study} --seed 1 --format csv"
            assert typed(f"{command} --scheduler {dask.scheduler_address}") == typed(command)


@pytest.mark.parametrize(
    "command",
    [
        "",
        "report",
        "rules",
        "simulate",
        "solve",
        "replay",
        "advise",
        "sweep",
        "compare",
        "tournament",
        "tune",
        "run",
        "playtest",
        "new",
    ],
)
def test_every_command_has_help(command, typed):
    assert f"usage: dreidel-sim {command}" in typed(f"{command} --help")


def test_exit_statuses_stay(capsys):
    Path("drifted.toml").write_text('study = "sweep"\ngame = "dreidel-turn"\n[[expect]]\nmetric = "banked"\nmax = 1\n')

    assert run(capsys, "run", "drifted.toml")[0] == 1
    assert run(capsys, "simulate", "dreidel", "--rule", "players=0")[0] == 2
