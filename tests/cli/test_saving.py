"""No command loses a user's file, and what `tune` saves plays as it reported."""

import runpy
import shlex
import tomllib
from pathlib import Path

import pytest
import tomli_w
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import run

import dreidel_sim as ds
from dreidel_sim._output.files import write_files

DRAFT = """# Two players need a smaller pot.
game = "dreidel"
[rules]
refill = "turn"
laps = 3
[players.2]
pot = 6
"""
PIG = """
from typing import NamedTuple
import dreidel_sim as ds

class Turn(NamedTuple):
    winnings: int = 0

@ds.push_your_luck(players=2, target=6)
def pig(turn: Turn, dice, bias=1.0):
    return ds.Bust() if dice.roll([0, 1], [1, bias]) == 0 else Turn(turn.winnings + 2)

short = pig(target=4)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "games").mkdir()
    (tmp_path / "games/pig.py").write_text(PIG)
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*") if path.is_file()}


def test_output_replaces_only_itself(capsys):
    write_files("out", {"a.csv": b"first", "b.csv": b"first"})
    Path("out/b.csv").write_bytes(b"edited")
    Path("out/c.csv").write_bytes(b"mine")
    Path("out/c.kept.csv").write_bytes(b"mine too")
    write_files("out", dict.fromkeys(["a.csv", "b.csv", "c.csv"], b"second"))

    kept = {"b.kept.csv": b"edited", "c.kept.csv": b"mine too", "c.kept-2.csv": b"mine"}
    assert contents("out") == kept | dict.fromkeys(["a.csv", "b.csv", "c.csv"], b"second")
    assert "b.csv as b.kept.csv and " in capsys.readouterr().err

    Path("out").rename("moved")
    write_files("moved", dict.fromkeys(["a.csv", "b.csv", "c.csv"], b"third"))
    assert contents("moved") == kept | dict.fromkeys(["a.csv", "b.csv", "c.csv"], b"third")
    assert not capsys.readouterr().err


@pytest.mark.parametrize("ledger", [b"", b"[1]", b"\xff", b'{"a.csv": 1}'])
def test_a_damaged_ledger_loses_nothing(ledger):
    write_files("out", {"a.csv": b"first"})
    Path("out/.dreidel-sim").write_bytes(ledger)
    write_files("out", {"a.csv": b"second"})

    assert contents("out") == {"a.csv": b"second", "a.kept.csv": b"first"}


def test_a_link_is_kept_and_so_is_what_it_points_to():
    Path("log.csv").write_bytes(b"mine")
    Path("games/a.csv").symlink_to("../log.csv")
    write_files("games", {"a.csv": b"new"})

    assert Path("games/a.kept.csv").readlink() == Path("../log.csv")
    assert Path("log.csv").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("solve games/pig.py:pig", "pig.csv"),
        ("sweep games/pig.py:pig --rule target=2,4 --metric turns", "pig_sweep.csv"),
        ("report traps --rule players=2 --rule markers=1 --rule die=4 -n 100", "index.html"),
        ("playtest spins tally.csv --overwrite", "index.html"),
    ],
)
def test_a_command_keeps_the_users_file(command, name, capsys):
    Path("tally.csv").write_text("face,count\nN,5\nG,6\nH,7\nS,8\n")
    mine = Path("games", name)
    mine.write_bytes(b"mine")
    status, _, errors = run(capsys, *command.split(), "--out", "games")

    kept = mine.with_suffix(f".kept{mine.suffix}")
    assert (status, kept.read_bytes()) == (0, b"mine")
    assert mine.read_bytes() != b"mine"
    assert kept.name in errors


def test_a_variant_tuned_over_itself_is_kept_and_the_new_one_loads(capsys):
    Path("draft.toml").write_text(DRAFT)
    words = "tune draft.toml --across pot=8,20 --rule laps=1..6 --vary laps --strategy share:0.5 -n 2000 --seed 1"
    status, _, errors = run(capsys, *shlex.split(words), "--require", "spins=100..125", "--save", "draft.toml")

    assert (status, Path("draft.kept.toml").read_text()) == (0, DRAFT)
    assert "draft.kept.toml" in errors and "leaves out the old [players.2]" in errors
    for pot in (8, 20):
        result = ds.simulate(ds.load("draft.toml").with_rules(pot=pot), "share:0.5", n=2000, seed=1)
        assert 100 < result.estimate("spins").value < 125


def test_tables_that_were_not_measured_carry_over():
    Path("given.toml").write_text(
        'game = "traps"\n[rules]\ndie = 6\n[players.2]\nmarkers = 4\n[players.4]\nmarkers = 2'
    )
    ds.tune("given.toml", rules={"markers": [1, 2]}, across={"players": [2, 3]}, targets={"rolls": 0}, save="new.toml")

    assert tomllib.loads(Path("new.toml").read_text()) == {
        "name": "Trips and Traps, given, retuned",
        "game": "traps",
        "rules": {"markers": 1, "die": 6},
        "players": {"4": {"markers": 2}},
    }


def test_a_game_of_ones_own_is_named_from_the_variants_folder():
    pig = runpy.run_path("games/pig.py")["pig"]
    question = {"strategies": "threshold:2", "targets": {"rolls": 99}, "top": 1}
    ds.tune("games/pig.py:short", rules={"target": [2, 6]}, across={"bias": [0.5]}, save="drafts/a.toml", **question)
    ds.tune(pig(target=4).turn(), rules={"bias": [2, 3]}, save="b.toml", **question)

    assert tomllib.loads(Path("drafts/a.toml").read_text())["game"] == "../games/pig.py:short"
    assert ds.load("drafts/a.toml").rules["target"] == 6
    assert ds.load("b.toml").rules["limit"] == 4


def test_a_game_that_no_file_could_name_is_refused_before_the_search():
    pig = runpy.run_path("games/pig.py")["pig"]
    Path("games/pig.py").write_text(PIG.replace("pig", "hog"))

    with pytest.raises(ds.InputError, match=r"put pig in a \.py file"):
        ds.tune(pig, rules={"target": [2, 4]}, targets={"rolls": 1}, save="a.toml")


def test_saving_replaces_no_other_kind_of_file():
    Path("guard.toml").write_text('study = "sweep"\ngame = "dreidel"')

    with pytest.raises(ds.InputError, match="there already"):
        ds.tune("traps", targets={"rolls": 1}, save="guard.toml")
    assert "study" in Path("guard.toml").read_text()


# Some of these go together only at some tables, as a head start does.
VALUES = {
    "players": [2, 3],
    "ante": [1, 2],
    "pot": [2, 3],
    "laps": [1, 2],
    "stakes": ["ante", "seeded"],
    "head_start": ["none", "0/1", "0/1/2"],
}
options = st.sampled_from(list(VALUES))


@st.composite
def some_rules(draw, among=tuple(VALUES), least=0):
    names = draw(st.lists(st.sampled_from(among), min_size=least, max_size=2, unique=True))
    return {name: draw(st.sampled_from(VALUES[name])) for name in names}


@st.composite
def variants(draw, game, rules):
    first, second, *others = draw(st.permutations(list(VALUES)))
    document = {"game": game, "rules": rules | draw(some_rules())}
    for when in draw(st.lists(some_rules([first, second], least=1), max_size=3)):
        table = document
        for option, value in when.items():
            table = table.setdefault(option, {}).setdefault(str(value), {})
        table.update(draw(some_rules(others, least=1)))
    return document


@settings(max_examples=40)
@given(variants("dreidel", {"players": 2, "ante": 1, "set_size": 1}), st.none() | variants("base.toml", {}), st.data())
def test_what_tune_saves_plays_as_it_reported(base, on_top, data):
    Path("base.toml").write_text(tomli_w.dumps(base))
    Path("given.toml").write_text(tomli_w.dumps(on_top or base))
    names = data.draw(st.lists(options, min_size=1, max_size=4, unique=True))
    searched = names[: data.draw(st.integers(1, 2))]
    across = {name: VALUES[name] for name in names if name not in searched}
    question = {"rules": {name: VALUES[name] for name in searched}, "across": across or None, "top": 1}
    question["vary"] = searched if across and data.draw(st.booleans()) else None
    question |= {"targets": {"spins": data.draw(st.integers(1, 12))}, "method": "simulated", "n": 20, "seed": 1}
    before = Path("given.toml").read_bytes()
    try:
        game = ds.load("given.toml").with_rules(**data.draw(some_rules()))
        reported = ds.tune(game, "greedy", save="given.toml", threads=1, **question)
    except ds.InputError as refusal:
        assert "cannot be written" not in str(refusal)
        assume(False)

    assert before in contents(".").values()
    for row in reported.query("metric == 'spins'").to_dict("records"):
        rules = ds.load("given.toml").with_rules(**{name: row[name] for name in across}).rules
        assert rules == {name: row[name] for name in rules}
