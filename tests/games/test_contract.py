"""What every game promises, built in or a designer's own."""

import json
from pathlib import Path

import cloudpickle
import numpy as np
import pytest

import dreidel_sim as ds
from dreidel_sim._api.games import find_game
from dreidel_sim._games import BUILT_IN

OWN = f"{Path(__file__).parents[2] / 'examples' / 'classic_dreidel.py'}:classic_dreidel"
PIG = f"{Path(__file__).parents[2] / 'examples' / 'pig.py'}:pig"
with_readable_rules = pytest.mark.parametrize("name", [*BUILT_IN, PIG], ids=[*BUILT_IN, "pig"])
every_game = pytest.mark.parametrize("name", [*BUILT_IN, PIG, OWN], ids=[*BUILT_IN, "pig", "own"])


@every_game
def test_rules_are_frozen_checked_and_read_back(name):
    game = find_game(name)
    assert game.with_rules(**json.loads(json.dumps(game.rules))).rules == game.rules
    option = next(iter(game.rules))
    with pytest.raises(AttributeError):
        setattr(game, option, 2)
    with pytest.raises(ds.InputError, match=f"Did you mean '{option}'"):
        game.with_rules(**{option + "x": 1})
    with pytest.raises(ds.InputError, match=option):
        game.with_rules(**{option: "nonsense"})


@every_game
def test_every_declared_metric_comes_with_an_interval(name):
    game = find_game(name)
    result = ds.simulate(game, n=3001, seed=5)
    table = result.metrics
    usual = [metric for metric in game.metrics() if not metric.on_request]
    assert list(table["metric"].unique()) == [metric.name for metric in usual]
    assert ((table["low"] <= table["value"]) & (table["value"] <= table["high"]) & (table["low"] < table["high"])).all()
    for metric in usual:
        seats = table.loc[table["metric"] == metric.name, "seat"].dropna()
        assert list(seats) == list(range(1, game.seats + 1)) * metric.by_seat
        if metric.distribution and not metric.by_seat:
            rows = result.distributions.query("metric == @metric.name")
            assert rows["probability"].sum() == pytest.approx(1)
            assert rows["probability"] @ rows["outcome"] == pytest.approx(result.estimate(metric.name).value)


@every_game
def test_a_seed_fixes_the_output_on_any_number_of_threads(name):
    n = 3 * find_game(name).bind().block_size + 1  # the short first blocks, two full ones and a piece
    outputs = [ds.simulate(name, n=n, seed=7, threads=threads).to_json() for threads in (1, 2, 5)]
    assert outputs[0] == outputs[1] == outputs[2]
    assert json.loads(ds.simulate(name, n=n, seed=8).to_json())["metrics"] != json.loads(outputs[0])["metrics"]


@every_game
def test_a_single_trial_and_its_outputs(name, tmp_path):
    result = ds.simulate(name, n=1)
    document = json.loads(result.to_json())
    assert (document["trials"], document["version"]) == (1, ds.__version__)
    assert 0 <= document["seed"] < 2**32
    assert str(document["seed"]) in str(result) and str(document["seed"]) in result._repr_html_()
    assert {path.suffix for path in result.save(tmp_path)} == {".csv", ".png"}


@every_game
def test_a_match_travels_to_another_machine(name):
    match = find_game(name).bind()
    twin = cloudpickle.loads(cloudpickle.dumps(match))
    blocks = [each.run_block(np.random.SeedSequence(1), 200, np.zeros(1, np.int64)) for each in (match, twin)]
    first, second = ({key: each.estimate() for key, each in match.evidence(block, 200).items()} for block in blocks)
    assert first == second
    assert twin.fingerprint == match.fingerprint


@with_readable_rules
def test_traces_end_once_and_repeat(name):
    trace = ds.trace(name, n=20, seed=3)
    assert trace.equals(ds.trace(name, n=20, seed=3))
    assert trace.groupby("game")["over"].last().tolist() == [True] * 20
    assert trace["over"].sum() == 20
    assert trace.attrs["seed"] == 3


@with_readable_rules
def test_a_new_rule_value_compiles_nothing(name):
    from numba.core import event

    changes = {
        "dreidel": {"players": 7, "rounds": 3, "purse": 6, "starter": "random", "faces": "3/1/2/1"},
        "dreidel-turn": {"pot": 5000, "set_size": 6, "reclaim": "never"},
        PIG: {"players": 3, "target": 30, "sides": 8, "order": "snake"},
        "traps": {"players": 9, "die": 7, "winner": "lowest-trip", "refund": False},
        "hells": {"length": 3, "layers": 5, "feedback": "places", "demons": "present"},
    }
    # These have a second kernel, for tables that are too many to list or that do not fit in 8 bits.
    second_kernel = {
        "dreidel": {"players": 6, "rounds": 4, "purse": 7},
        PIG: {"players": 6},
        "traps": {"players": 8},
    }
    one_more = next({rule: value + 1} for rule, value in find_game(name).rules.items() if type(value) is int)
    ds.simulate(name, n=100)
    ds.simulate(find_game(name).with_rules(**second_kernel.get(name, {})), n=100)
    with event.install_recorder("numba:compile") as compiles:
        ds.simulate(find_game(name).with_rules(**changes.get(name, one_more)), n=100)
    assert not compiles.buffer
