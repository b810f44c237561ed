import csv
import io
import json
from typing import NamedTuple

import pandas as pd
import pytest
from support import run

import dreidel_sim as ds
from dreidel_sim._studies.alternatives import expand, expand_strategies
from dreidel_sim._studies.grid import Question
from dreidel_sim._studies.sweeping import Sweep

FIGURES = ["metric", "seat", "value", "stderr", "low", "high"]


def test_alternatives_go_within_a_part():
    assert expand("0/1,2/3..4") == ["0/1/3", "0/1/4", "0/2/3", "0/2/4"]
    assert expand("-1..1, 7") == ["-1", "0", "1", "7"]


@pytest.mark.parametrize(
    ("text", "strategies"),
    [
        ("threshold:3,5,greedy,share:0.5", "threshold:3 threshold:5 greedy share:0.5"),
        ("threshold:10/6..7/3", "threshold:10/6/3 threshold:10/7/3"),
        ("threshold:10/6,7/3", "threshold:10/6/3 threshold:10/7/3"),
        ("threshold:10/8/3,9/7/2", "threshold:10/8/3 threshold:9/7/2"),
    ],
)
def test_alternative_strategies(text, strategies):
    assert expand_strategies(text, {"greedy"}) == strategies.split()


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("0/1,2/3", ["0/1/3", "0/2/3"]),
        ("0/1/2,0/2/4", ["0/1/2", "0/2/4"]),
        ("none,0/2/4", ["none", "0/2/4"]),
        ((0, 2, 4), ["0/2/4"]),
        ([0, 2, 4], ["0/2/4"]),
        ([None, (0, 1, 2), "0/1/2..3"], ["none", "0/1/2", "0/1/3"]),
    ],
)
def test_a_value_with_parts_is_read_in_the_way_that_the_game_allows(given, values):
    study = Sweep(Question(ds.Dreidel(), None, {"head_start": given, "players": 3}))
    assert [cell.game.rules["head_start"] for cell in study.cells] == values


def test_the_table_is_tidy_and_exact_where_that_is_cheap():
    table = ds.sweep("dreidel-turn", "threshold:1..3", rules={"pot": range(10, 12)})
    run_columns = ["strategies", "method", "trials", "seed", "version"]
    assert list(table) == ["game", *ds.DreidelTurn().rules, *run_columns, *FIGURES]
    assert len(table) == 2 * 3 * 3 and set(table.method) == {"exact"} and table.seed.isna().all()
    cell = table.query("pot == 11 and strategies == 'threshold:2'")
    assert list(cell.value) == pytest.approx(list(ds.solve(ds.DreidelTurn(pot=11), "threshold:2").metrics.value))


def test_each_cell_takes_its_own_method():
    table = ds.sweep("dreidel", rules={"players": "2,10"}, n=500)
    assert dict(zip(table.players, table.method, strict=True)) == {2: "exact", 10: "simulated"}


@pytest.mark.parametrize("pots", ["7,9", "9,8,7"])
def test_simulate_reproduces_a_cell_wherever_it_stands(pots):
    table = ds.sweep("dreidel-turn", rules={"pot": pots}, n=3000, seed=4, method="simulated")
    alone = ds.simulate(ds.DreidelTurn(pot=9), n=3000, seed=4).metrics
    pd.testing.assert_frame_equal(table.query("pot == 9")[FIGURES].reset_index(drop=True), alone)


def test_precision_holds_in_every_cell():
    table = ds.sweep("dreidel-turn", "threshold:2,9", method="simulated", precision={"banked": 0.01}, seed=1)
    banked = table.query("metric == 'banked'")
    assert (banked.high - banked.value).max() <= 0.01
    assert banked.trials.iloc[0] < banked.trials.iloc[1]


def test_functions_are_alternatives_too_and_keep_apart():
    table = ds.sweep("dreidel-turn", [[lambda turn: True, lambda turn: turn.winnings >= 5, "threshold:5"]])
    banked = table.query("metric == 'banked'").set_index("strategies").value
    assert banked["<lambda> #2"] == pytest.approx(banked["threshold:5"]) != banked["<lambda>"]


@pytest.mark.parametrize(
    ("strategies", "rules", "x_label", "lines", "images"),
    [
        ("threshold:1..4", {}, "threshold", 1, 0),
        ("threshold:1..4", {"pot": "5,6"}, "threshold", 2, 0),
        ("threshold:1..9/1..8", {}, "threshold:x/y", 0, 1),
        ("greedy", {"pot": "3..5", "bust_at": "1,2", "reclaim": "one,never"}, "pot", 4, 0),
    ],
)
def test_the_plot_suits_the_grid(strategies, rules, x_label, lines, images):
    study = Sweep(Question(ds.DreidelTurn(), strategies, rules))
    study.conduct()
    panel = study.chart().axes[0]
    assert panel.get_xlabel().endswith(x_label)
    assert (len(panel.get_legend_handles_labels()[0]) or len(panel.collections), len(panel.images)) == (lines, images)


def test_formats_and_files_agree_and_names_stay_text(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a,1..2.py").write_text("def bold(turn):\n    return turn.winnings > 6\n")
    words = ["sweep", "dreidel-turn", "--rule", "pot=8,9", "--strategy", "=a,1..2.py:bold"]
    status, text, _ = run(capsys, *words, "--format", "csv", "--out", "out")
    assert status == 0 and (tmp_path / "out/dreidel-turn_sweep.csv").read_text() == text
    assert (tmp_path / "out/dreidel-turn_sweep.png").read_bytes().startswith(b"\x89PNG")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["strategies"] for row in rows} == {"'=a,1..2.py:bold"}
    records = json.loads(run(capsys, *words, "--format", "json")[1])
    assert [record["value"] for record in records] == [float(row["value"]) for row in rows]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sweep dreidel-turn --rule pto=1..3", "Did you mean 'pot'"),
        ("sweep dreidel-turn --rule pot=9..1", "runs upwards"),
        ("sweep dreidel-turn --rule pot=1.5..3", "whole numbers"),
        ("sweep dreidel-turn --rule pot=3,,4", "pot must be"),
        ("sweep dreidel-turn --rule pot=1..99999999999999", "at most 100,000"),
        ("sweep dreidel-turn --rule pot=1..10000 --strategy threshold:1..11", "110,000 cells"),
        ("sweep dreidel-turn --strategy threshold:3,x", "not 'x'"),
        ("sweep dreidel-turn --strategy greedy --strategy best-ev", "seat by seat"),
        ("sweep dreidel --rule players=2,3 --rule head_start=0/1", "With players=3"),
        ("sweep dreidel --rule players=10,2 --strategy best-win", "best-win"),
        ("sweep hells --strategy first-consistent,random --method exact", "draws at random"),
        ("sweep traps --strategy greedy", "takes no strategy"),
        ("sweep traps --method exakt", "Did you mean 'exact'"),
        ("sweep traps -n 0", "number of trials"),
        ("compare dreidel --rule players=2,3", "one set of rules"),
        ("compare dreidel --strategy threshold:2,3", "one strategy for each seat"),
        ("compare dreidel --against reclaim", "NAME=VALUE"),
        ("tournament traps", "nothing to rank"),
        ("tournament dreidel --strategy greedy,greedy", "different entrants"),
        ("tournament dreidel --rule players=10 --strategy threshold:1..4", "1,048,576 seatings"),
        ("tune dreidel --rule ante=1..3", "--target"),
        ("tune dreidel --rule players=4,3 --target win_share:4=0.2", "from 1 to 3"),
        ("tune dreidel --target seat_gap=0 --top 0", "top must be"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(capsys, tmp_path, words, message):
    status, out, err = run(capsys, *words.split(), "--out", tmp_path / "out")
    assert (status, out) == (2, "") and message in err
    assert not (tmp_path / "out").exists()


def test_two_axes_draw_no_seat_that_is_always_zero():
    rules = {"ante": "1..5", "bust_at": "1..4"}
    study = Sweep(Question(ds.Dreidel(players=2), None, rules, metrics="win_share,no_turn_rate")).conduct()
    assert [panel.title[-6:] for panel in study.plot().panels] == [
        "seat\xa01",
        "seat\xa02",
    ]  # seat 1 always gets to spin


def test_metric_picks_what_is_printed_and_plotted(capsys):
    words = ["sweep", "dreidel", "--rule", "ante=2", "--across", "players=2..4", "--format", "csv"]
    rows = list(csv.DictReader(io.StringIO(run(capsys, *words, "--metric", "win_share:3", "--metric", "turns")[1])))
    expected = [("2", "turns"), ("3", "win_share"), ("3", "turns"), ("4", "win_share"), ("4", "turns")]
    assert [(row["players"], row["metric"]) for row in rows] == expected

    question = Question(ds.Dreidel(ante=2), across="players=2..4", metrics="win_share")
    (panel,) = Sweep(question).conduct().chart().axes
    (even,) = [line for line in panel.lines if line.get_label() == "even share"]
    assert list(even.get_ydata()) == pytest.approx([1 / 2, 1 / 3, 1 / 4])


def test_a_rule_that_follows_the_table_is_no_axis_of_the_plot(tmp_path):
    (tmp_path / "v2.toml").write_text('game = "dreidel"\n[rules]\nante = 2\n[players.2]\nante = 3\n')
    question = Question(ds.load(tmp_path / "v2.toml"), across="players=2,3", metrics="turns")
    (panel,) = Sweep(question).conduct().plot().panels
    assert panel.xlabel == "players" and len(panel.series) == 1


def test_a_pace_alone_adds_the_minutes():
    values = ds.sweep("dreidel-turn", pace=30).set_index("metric").value
    assert values["minutes"] == pytest.approx(values["spins"] / 2)


def test_a_heavy_tail_is_said_aloud_in_python(capsys):
    class Prize(NamedTuple):
        paid: int

    @ds.game
    def lottery(rng, jackpot=1) -> Prize:
        return Prize(jackpot if rng.random() < 0.0005 else rng.integers(0, 3))

    ds.sweep(lottery, rules={"jackpot": [1, 1_000_000]}, n=10_000, seed=1)
    assert "With jackpot=1000000: A few games carry" in capsys.readouterr().err
