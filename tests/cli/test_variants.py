"""Variant files: reading them, and playing by their tables."""

import json
import pickle
from pathlib import Path

import cloudpickle
import pytest
from support import run

import dreidel_sim as ds

DRAFT = """
name = "Second draft"
game = "dreidel"
[rules]
ante = 3
rounds = 2
[players.2]
rounds = 4
head_start = [0, 1]
[players.3]
ante = 2
[players.3.starter.rotate]
ante = 1
"""
COIN = '''
from typing import NamedTuple
import dreidel_sim as ds

class Outcome(NamedTuple):
    heads: int

@ds.game
def coins(rng, players=2, tosses=1):
    """Toss coins."""
    return Outcome(tosses)
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "v2.toml").write_text(DRAFT)
    (tmp_path / "games").mkdir()
    (tmp_path / "games/coins.py").write_text(COIN)
    monkeypatch.chdir(tmp_path)


def test_a_variant_is_a_game_of_its_own_class():
    game = ds.load(Path("v2.toml"))

    assert type(game) is ds.Dreidel
    assert (game.name, game.title, game.original) == ("v2.toml", "Second draft", ds.Dreidel())
    assert game.rules == ds.Dreidel(ante=3, rounds=2).rules


def test_each_table_applies_and_the_last_one_is_undone():
    two = ds.load("v2.toml").with_rules(players="2")
    three = two.with_rules(players=3)

    assert two.changed_rules() == {"players": 2, "ante": 3, "rounds": 4, "head_start": "0/1"}
    assert three.changed_rules() == {"players": 3, "ante": 2, "rounds": 2}
    assert three.with_rules(starter="rotate").ante == 1


def test_a_rule_set_by_hand_wins_at_every_table():
    game = ds.load("v2.toml").with_rules(rounds=1)

    assert [game.with_rules(players=players).rounds for players in (2, 3, 4)] == [1, 1, 1]
    assert game.with_rules(players=2).command("solve") == 'ds.solve(ds.load("v2.toml").with_rules(rounds=1, players=2))'


def test_the_command_line_plays_by_the_file(capsys):
    def solved(*words):
        return json.loads(run(capsys, "solve", *words, "--rule", "players=3", "--format", "json")[1])

    variant, by_hand = solved("v2.toml"), solved("dreidel", "--rule", "ante=2", "--rule", "rounds=2")

    assert (variant["game"], variant["metrics"]) == ("v2.toml", by_hand["metrics"])


def test_a_variant_travels_to_workers_with_its_tables():
    Path("games/many.toml").write_text('game = "coins.py:coins"\n[players.3]\ntosses = 5')
    draft = pickle.loads(pickle.dumps(ds.load("v2.toml")))
    coins = pickle.loads(cloudpickle.dumps(ds.load("games/many.toml")))

    assert (draft.title, draft.with_rules(players=2).rounds) == ("Second draft", 4)
    assert (coins(players=3).rules["tosses"], coins.original.name) == (5, "games/coins.py:coins")


def test_a_variant_may_build_on_another():
    Path("games/v3.toml").write_text('game = "../v2.toml"\n[rules]\nante = 7')
    game = ds.load("games/v3.toml").with_rules(players=2)

    assert (game.ante, game.rounds) == (7, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rules]\nante = 2", "must name its game"),
        ('game = "dreidl"', "Did you mean 'dreidel'"),
        ('game = "bad.toml"', "variant of itself"),
        ('study = "sweep"\ngame = "dreidel"', "dreidel-sim run"),
        ("game = dreidel", "not valid TOML"),
        (r'game = "C:\games\mine.py:pig"', 'forward slashes, as "C:/games/mine.py:pig"'),
        (r'game = "drafts\two.toml"', 'forward slashes, as "drafts/two.toml"'),
        ('game = "hells"\n[stake.0.5]\nlength = 3', '[stake."0.5"]'),
        ('game = "dreidel"\nname = 2', "name must be text"),
        ('game = "dreidel"\nante = 2', "goes under the line [rules]"),
        ('game = "dreidel"\n[rule]\nante = 2', "Did you mean 'rules'"),
        ('game = "dreidel"\n[rules]\nantee = 2', "Did you mean 'ante'"),
        ('game = "dreidel"\n[rules]\nante = 0', "[rules]: ante must be"),
        ('game = "dreidel"\n[players]\nante = 2', "for which value"),
        ('game = "dreidel"\n[players.11]\nante = 2', "[players.11]: players must be"),
        ('game = "dreidel"\n[players.2]\nante = "x"', "[players.2]: ante must be"),
        ('game = "dreidel"\n[players.2]\nhead_start = "0/1/2"', "[players.2]: head_start"),
        ('game = "dreidel"\n[players.2]\nplayers = 3', "cannot set players"),
        ('game = "dreidel"\n[players.2]\nante = 2\n[rounds.3]\nante = 1', "both set ante"),
    ],
)
def test_a_fault_is_named_with_its_file(text, message, capsys):
    Path("bad.toml").write_text(text)
    status, _, errors = run(capsys, "rules", "bad.toml")

    assert status == 2
    assert errors.startswith("Error: bad.toml: ")
    assert message in errors


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_as_windows_saves_it(encoding):
    Path("saved.toml").write_bytes(DRAFT.replace("Second", "סביבון").replace("\n", "\r\n").encode(encoding))
    game = ds.load("saved.toml")

    assert (game.title, game.rules) == ("סביבון draft", ds.load("v2.toml").rules)
