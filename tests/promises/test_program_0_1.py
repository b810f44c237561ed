"""The first promise, in Python: a program that uses every public name of release 0.1.0."""

import copy
import dataclasses
import json
import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import dreidel_sim as ds

NAMES = (
    "Dreidel DreidelTurn ExpectationError Hells InputError Result Traps "
    "compare game playtest run simulate solve sweep tournament trace tune"
)
SPINNING = {"set_size": 3, "bust_at": 3, "reclaim": "empty", "faces": (1, 1, 1, 1)}
OTHER_SPINNING = {"set_size": 2, "bust_at": 4, "reclaim": "one", "faces": (2, 1, 0, 1)}
# Each game's name, its defaults, and another value for every option.
GAMES = {
    "DreidelTurn": ("dreidel-turn", {"pot": 20, **SPINNING}, {"pot": 9, **OTHER_SPINNING}),
    "Dreidel": (
        "dreidel",
        {
            "players": 4,
            "ante": 5,
            "stakes": "ante",
            "rounds": 1,
            "starter": "same",
            "purse": None,
            "head_start": None,
            **SPINNING,
        },
        {"players": 2, "ante": 2, "rounds": 2, "starter": "rotate", "purse": 9, "head_start": (0, 1), **OTHER_SPINNING},
    ),
    "Traps": (
        "traps",
        {"players": 3, "markers": 3, "die": 100, "refund": True, "on_trap": "safe", "winner": "survivor"},
        {"players": 2, "markers": 2, "die": 8, "refund": False, "on_trap": "trapped", "winner": "lowest-trip"},
    ),
    "Hells": (
        "hells",
        {
            "length": 4,
            "layers": 9,
            "guess_limit": 9,
            "repeats": True,
            "demons": "matched",
            "feedback": "counts",
            "stake": 1,
        },
        {
            "length": 3,
            "layers": 4,
            "guess_limit": 5,
            "repeats": False,
            "demons": "present",
            "feedback": "places",
            "stake": 2.5,
        },
    ),
}
TRACES = {
    "dreidel": "game round turn seat face winnings aside pot outcome banked scores playing winners over",
    "dreidel-turn": "game round turn seat face winnings aside pot outcome banked scores playing winners over",
    "traps": "game seat roll effect trip trap holder markers out refunded winner over",
    "hells": "game turn secret guess devils demons answer candidates won over",
}
STUDY_COLUMNS = (
    "game pot set_size bust_at reclaim faces strategies method trials seed version metric seat value stderr low high"
)


def has(names, wanted):
    return set(wanted.split()) <= set(names)


@pytest.fixture
def mine():
    return runpy.run_path("mine.py")


def test_the_names():
    assert has(ds.__all__, NAMES)
    assert has(dir(ds), NAMES)
    assert isinstance(ds.__version__, str)


def test_the_errors():
    assert issubclass(ds.InputError, ValueError)
    assert issubclass(ds.ExpectationError, AssertionError)
    with pytest.raises(ds.InputError):
        ds.Dreidel(players=0)
    with pytest.raises(ds.InputError):
        ds.DreidelTurn().with_rules(no_such_rule=1)
    with pytest.raises(ds.InputError):
        dataclasses.replace(ds.Dreidel(), ante=-1)
    Path("drifted.toml").write_text('study = "sweep"\ngame = "dreidel-turn"\n[[expect]]\nmetric = "banked"\nmax = 1\n')
    with pytest.raises(ds.ExpectationError):
        ds.run("drifted.toml")


@pytest.mark.parametrize("class_name", GAMES)
def test_a_game_is_a_frozen_dataclass_of_its_rules(class_name):
    kind = getattr(ds, class_name)
    name, defaults, changes = GAMES[class_name]
    plain, variant = kind(), kind(**changes)

    assert isinstance(plain, kind)
    assert plain.name == name
    assert {rule: getattr(plain, rule) for rule in defaults} == defaults
    assert {rule: getattr(variant, rule) for rule in changes} == changes
    assert defaults.items() <= dataclasses.asdict(plain).items()
    assert defaults.keys() <= plain.rules.keys()
    assert plain == kind(**defaults) != variant
    assert repr(variant).startswith(f"{class_name}(")

    copies = [
        plain.with_rules(**changes),
        dataclasses.replace(plain, **changes),
        kind(**variant.rules),
        kind(**dataclasses.asdict(variant)),
        copy.deepcopy(variant),
        pickle.loads(pickle.dumps(variant)),
    ]
    for each in copies:
        assert type(each) is kind
        assert each == variant
        assert hash(each) == hash(variant)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(plain, next(iter(defaults)), 2)


def test_a_rule_is_python_or_typed_text():
    game = ds.Dreidel(players="3", head_start="0/1/3", faces="2/1/1/1", purse="none", stakes="seeded")

    assert game == ds.Dreidel(players=3, head_start=[0, 1, 3], faces=(2, 1, 1, 1), stakes="seeded")
    assert {"players": 3, "head_start": "0/1/3", "faces": "2/1/1/1", "purse": "none"}.items() <= game.rules.items()


def test_a_simulated_result(mine):
    game = ds.Dreidel(players=2)
    result = ds.simulate(game=game, strategies=[mine["careful"], "threshold:5"], n="2k", seed=1, threads=1)
    first = result.estimate(metric="win_share", seat=1)
    value, stderr, low, high = first

    assert isinstance(result, ds.Result)
    assert (result.game, result.rules, result.strategies) == (game, game.rules, ("careful", "threshold:5"))
    assert (result.method, result.trials, result.seed, result.version) == ("simulated", 2000, 1, ds.__version__)
    assert (first.value, first.stderr, first.low, first.high) == (value, stderr, low, high)
    assert first.margin == max(high - value, value - low) > 0
    assert has(result.metrics, "metric seat value stderr low high")
    assert has(result.distributions, "metric outcome probability low high seat")
    assert json.loads(result.to_json())["trials"] == 2000
    assert result.to_csv().startswith("game,players,")
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()
    assert "win_share" in repr(result)
    assert "win_share" in result._repr_html_()


def test_an_exact_result():
    result = ds.solve(game=ds.Dreidel(players=2, ante=2), strategies="best-win")

    assert (result.method, result.trials, result.seed) == ("exact", None, None)
    assert result.estimate("win_share", 2).stderr == 0
    assert result.details["deviation_gain"] < 1e-9
    assert result.details["spins_tail_mass"] < 1e-6
    assert isinstance(result.notes, tuple)
    assert isinstance(result.plot(), Figure)
    assert has([path.name for path in result.save(folder="OUT")], "dreidel.csv dreidel_distributions.csv dreidel.png")


def test_a_run_to_a_precision():
    result = ds.simulate("dreidel-turn", precision={"banked": 0.1}, n=1e6, seed=1)

    assert result.details["precision_reached"]
    assert result.estimate("banked").margin <= 0.1


def test_functions_as_strategies(mine):
    by_function = ds.solve("dreidel-turn", lambda turn: turn.winnings >= 5)
    assert by_function.estimate("banked").value == pytest.approx(ds.solve("dreidel-turn").estimate("banked").value)

    hells = ds.Hells(length=3, layers=4, guess_limit=64)
    assert ds.simulate(hells, [mine["lucky"], "uniform"], n=20, seed=1).estimate("win_rate").value == 1


@pytest.mark.parametrize("name", TRACES)
def test_a_trace(name):
    trace = ds.trace(game=name, strategies=None, n=2, seed=1)

    assert has(trace, TRACES[name])
    assert trace[trace.over].game.tolist() == [1, 2]
    assert has(trace.attrs, "game rules strategies seed version")


def test_a_game_of_ones_own(mine):
    until_six = mine["until_six"]
    game = until_six(sides=8, bonus=2, mercy=False, mode="down", prizes="3/4", limit=30)
    result = ds.simulate(game, n=2000, seed=1)

    assert game == until_six.with_rules(**game.rules)
    assert ds.game(function=until_six.__wrapped__).rules == until_six.rules
    assert until_six.__wrapped__(np.random.default_rng(1)).rolls >= 1
    assert result.estimate("rolls").value == pytest.approx(8, abs=1)
    assert result.estimate("lucky").value == pytest.approx(1 / 8, abs=0.04)
    assert result.estimate("prize").value == 6
    assert result.estimate("wins", 1).value + result.estimate("wins", 2).value == pytest.approx(1)


@pytest.mark.parametrize(
    ("study", "arguments", "own_columns"),
    [
        ("sweep", {"strategies": [["greedy", "threshold:2..3"]], "rules": {"pot": range(5, 7)}}, ""),
        (
            "compare",
            {"strategies": "greedy", "rules": {"pot": 6}, "against": {"bust_at": [1, 2]}},
            "change difference difference_low difference_high verdict effect rank",
        ),
        ("tournament", {"entrants": ["greedy", "threshold:2"], "rules": {"pot": 6}}, "role opponent rank"),
        ("tune", {"strategies": "greedy", "rules": {"pot": "4..6"}, "targets": {"banked": 2}, "top": 2}, "rank miss"),
    ],
)
def test_a_study(study, arguments, own_columns):
    settings = {"n": 500, "seed": 1, "method": "simulated", "precision": {"banked": 1}, "threads": 1, "out": "OUT"}
    with ThreadPoolExecutor(1) as executor:
        table = getattr(ds, study)(game=ds.DreidelTurn(), executor=executor, **arguments, **settings)

    assert has(table, f"{STUDY_COLUMNS} {own_columns}")
    assert "simulated" in set(table.method)
    assert "notes" in table.attrs
    assert Path(f"OUT/dreidel-turn_{study}.csv").exists()
    assert Path(f"OUT/dreidel-turn_{study}.png").exists()


def test_an_experiment():
    path = Path("../experiments/every_key.toml")
    with ThreadPoolExecutor(1) as executor:
        table = ds.run(path=path, n=500, seed=2, method="exact", threads=1, out=Path("OUT"), executor=executor)

    assert set(table.method) == {"exact"}
    assert set(table.verdict.dropna()) >= {"real"}
    assert Path("OUT/every_key.csv").exists()


def test_a_playtest():
    evening = ds.playtest(
        game=ds.Dreidel(), path="dreidel.csv", strategies="threshold:5", players=3, seed=2, sheet=None, encoding="utf-8"
    )

    assert (evening.file, evening.seed, evening.version) == ("dreidel.csv", 2, ds.__version__)
    assert evening.game == ds.Dreidel(players=3)
    assert evening.games == len(evening.results) > 0
    assert has(evening.totals, "turns busts spins")
    assert has(evening.problems, "row game message")
    assert has(evening.metrics, "metric seat value low high expected verdict")
    assert has(evening.players, "player threshold threshold_low threshold_high gelt_given_up")
    assert has(evening.faces.metric, "chi_square p_value nun_share gimel_share hey_share shin_share")
    assert evening.guesses.empty
    assert set(evening.strategies) == {"threshold:5"}
    assert all(isinstance(text, str) for text in evening.findings + evening.notes + evening.readings)
    assert json.loads(evening.to_json())["games"] == evening.games
    assert evening.to_csv().startswith("game,players,")
    assert evening.findings[0] in repr(evening)
    assert "<table" in evening._repr_html_()
    assert isinstance(evening.plot(), Figure)
    assert has([path.name for path in evening.save(folder="OUT")], "index.html metrics.csv problems.csv players.csv")
    assert has(ds.playtest("hells", "hells.csv").guesses, "candidates_left could_be_secret")
