"""Rules cards, and `rules` under changed rules."""

import json
import re
from pathlib import Path

import pytest
from support import run

import dreidel_sim as ds
from dreidel_sim._core.card import changes, rules_card, without

QUICK = """
name = "Quick traps"
game = "traps"
[rules]
markers = 2
[players.2]
markers = 4
refund = false
"""
RACE = """
game = "dreidel"
rules = {refill = "turn", pot = 20, target = 30, head_start = "0/1/3/4"}
players.2 = {target = 36, head_start = "0/2"}
"""
TOKENS = '''
from typing import NamedTuple
import dreidel_sim as ds

class Turn(NamedTuple):
    """shield: undoes one bust"""
    winnings: int = 0
    shield: int = 1
    heat: int = 0

@ds.push_your_luck(players=2, target=20, player_keeps=("shield",), table_keeps=("heat",))
def tokens(turn: Turn, dice, last_turn=3):
    """Roll until you bank."""
    roll = dice.roll(6)
    return ds.Bust() if roll == 1 else turn._replace(winnings=turn.winnings + roll)
'''
EXAMPLES = Path(__file__).parents[2] / "examples"
TURN = {"set_size": 2, "bust_at": 4, "reclaim": "one", "faces": "1/2/1/1", "pot": 9, "limit": 7}
TABLE = {"ante": 3, "stakes": "seeded", "rounds": "players", "starter": "loser", "purse": 9, "head_start": "0/1/2/3"}
TABLE |= {"refill": "empty", "laps": 3, "order": "snake", "target": 30, "equal_turns": True, "last_turn": True}
OTHER_VALUES = [
    (ds.Dreidel(rounds=2, target=50), TURN | TABLE),
    (ds.DreidelTurn(), TURN),
    (ds.Traps(), {"markers": 2, "die": 20, "refund": False, "on_trap": "trapped", "winner": "trap-holder"}),
    (
        ds.Hells(),
        {"length": 3, "layers": 11, "guess_limit": 5, "repeats": False, "demons": "present", "feedback": "places"}
        | {"stake": 2.5},
    ),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "quick.toml").write_text(QUICK)
    (tmp_path / "race.toml").write_text(RACE)
    monkeypatch.chdir(tmp_path)


def card_of(capsys, *words):
    status, out, errors = run(capsys, "rules", *words, "--card", "--format", "json")
    assert status == 0, errors
    return json.loads(out)


def marked(card):
    return [rule["text"] for rule in card["card"] if rule["changed"]]


@pytest.mark.parametrize(("game", "values"), OTHER_VALUES)
def test_every_option_shows_on_the_card_in_words(game, values):
    assert set(values) == set(game.options()) - {"players"}
    for name, value in values.items():
        card = rules_card(game.with_rules(**{name: value}), game)

        assert any(rule.changed for rule in card.rules), name
        assert len(card.changes) == 1
        assert "set to" not in card.changes[0]


@pytest.mark.parametrize("game", [ds.Dreidel, ds.DreidelTurn, ds.Traps, ds.Hells])
def test_an_options_help_quotes_the_wording_of_every_choice(game):
    for name, option in game.options().items():
        for value in getattr(option.kind, "words", ()):
            assert f"{value}: {option.in_words(name, value)}" in option.help


def test_an_edited_wording_is_followed_by_the_help_the_card_and_the_change(monkeypatch, capsys):
    monkeypatch.setitem(ds.Dreidel.options()["refill"].wording, "turn", "a bottomless pot")
    card = rules_card(ds.Dreidel(refill="turn", laps=2))

    assert "turn: a bottomless pot" in " ".join(run(capsys, "rules", "dreidel")[1].split())
    assert any("a bottomless pot" in rule.text for rule in card.rules)
    assert "a bottomless pot" in card.changes[0]


def test_the_number_of_players_is_no_change_of_rules(capsys):
    _, out, _ = run(capsys, "rules", "traps", "--card", "--rule", "players=5")

    assert "5 players" in out
    assert "★" not in out


def test_a_variant_is_held_against_its_original(capsys):
    card = card_of(capsys, "quick.toml", "--rule", "die=20")

    assert card["title"] == "Quick traps"
    assert marked(card)[0].startswith("You need a die of 20 sides, 2 markers each")
    assert "That is for 3 players" in marked(card)[0] and len(marked(card)) == 1
    assert [each["table"] for each in card["by_table"]] == [f"With {players} players" for players in range(2, 7)]
    assert card["by_table"][0]["text"] == "4 markers each; no markers given back"
    assert card["by_table"][4]["text"].startswith("2 markers each; the trap's holder")
    assert card["changes"][2]["text"].startswith("With 2 players, play with no markers given back, instead of")


def test_a_rule_set_by_hand_leaves_the_tables(capsys):
    card = card_of(capsys, "quick.toml", "--rule", "markers=5", "--rule", "players=2")

    assert "5 markers each" in marked(card)[0]
    assert card["by_table"][0]["text"] == "no markers given back"


@pytest.mark.parametrize("game", ["dreidel", EXAMPLES / "second_draft.toml", "race.toml"])
def test_a_family_can_play_from_the_card(capsys, game):
    text = " ".join(run(capsys, "rules", game, "--card")[1].split())

    for needed in ("You need a dreidel", "Choose who goes first", *"נגהש", "highest score wins"):
        assert needed in text
    assert not re.search(r"(?i)\b(house|rounds?|laps?)\b", text)
    assert ("from the supply" in text) == ("a supply that belongs to nobody" in text) == (game != "dreidel")


def test_a_race_has_its_values_for_each_table_that_can_play_it(capsys):
    card = card_of(capsys, "race.toml")

    assert {each["table"]: each["text"] for each in card["by_table"]} == {
        "With 2 players": "head starts of 0 and 2 from seat 1 on; a target of 36",
        "With 4 players": "head starts of 0, 1, 3 and 4 from seat 1 on; a target of 30",
    }
    assert sum("That is for 4 players" in text for text in marked(card)) == 2


def test_an_option_that_picks_a_table_is_no_change(capsys):
    Path("dice.toml").write_text('game = "traps"\n[die.20]\nmarkers = 2\n')
    [change] = card_of(capsys, "dice.toml")["changes"]

    assert change["text"].startswith("With a die of 20 sides, play with 2 markers each")


def test_a_change_is_undone_at_every_table():
    draft, race = ds.load(EXAMPLES / "second_draft.toml"), ds.load("race.toml")
    undone = without(["laps"], race, draft)

    assert [undone.with_rules(players=players).rules["laps"] for players in (2, 4)] == [8, 4]
    assert undone.with_rules(players=2).rules["target"] == 36


def test_a_house_rule_is_a_change_beside_the_options():
    charity, mercy = (ds.load(f"{EXAMPLES / 'house_rule.py'}:{name}") for name in ("charity", "house_rule"))
    house_rule, ante = changes(charity(ante=3), ds.Dreidel()).values()

    assert "What a bust loses goes from the pot" in house_rule and "an ante of 3" in ante
    told, dropped = changes(mercy, charity)[""].split("No longer:")
    assert "keeps half" in told and "What a bust loses" in dropped
    assert not changes(charity(players=3), charity)


def test_a_change_that_no_docstring_tells_is_admitted():
    Path("old.py").write_text(TOKENS)
    Path("new.py").write_text(TOKENS.replace("roll == 1", "roll == 2"))

    assert "different code" in changes(ds.load("new.py:tokens"), ds.load("old.py:tokens"))[""]


def test_a_card_names_what_is_kept_and_no_option_left_as_written():
    Path("tokens.py").write_text(TOKENS)
    card = " ".join(ds.load("tokens.py:tokens").card())

    assert "Each player keeps their own shield (undoes one bust) from turn to turn. It begins the game as 1." in card
    assert "The table keeps one shared heat" in card
    assert "set to" not in card


def test_a_functions_own_last_turn_stays_its_own():
    Path("tokens.py").write_text(TOKENS)
    game = ds.load("tokens.py:tokens")(last_turn=7, equal_turns=True)

    assert game.rules["last_turn"] == game.turn().rules["last_turn"] == 7
    assert game.table.last_turn is False
    assert "Play with last_turn set to 7." in game.card()


def test_last_turn_needs_a_target_and_doubles_the_limit():
    assert ds.Dreidel(target=30, last_turn=True).turn().limit == 60
    with pytest.raises(ValueError, match="needs a target"):
        ds.Dreidel(last_turn=True)
    with pytest.raises(ValueError, match="two ways to end"):
        ds.Dreidel(target=30, last_turn=True, equal_turns=True)


def test_a_function_speaks_through_its_docstring(capsys):
    Path("coins.py").write_text(
        "from typing import NamedTuple\nimport dreidel_sim as ds\n"
        "class Outcome(NamedTuple):\n    heads: int\n"
        '@ds.game\ndef coins(rng, tosses=1):\n    """Count the heads.\n\n    tosses: coins to toss\n    """\n'
        "    return Outcome(tosses)\n"
    )
    card = card_of(capsys, "coins.py:coins", "--rule", "tosses=3")

    assert card["card"] == [
        {"text": "Count the heads.", "changed": False},
        {"text": "Play with tosses set to 3 (coins to toss).", "changed": True},
    ]


def test_plain_rules_shows_the_rules_as_played(capsys):
    _, out, _ = run(capsys, "rules", "quick.toml", "--rule", "players=2")

    assert "markers=4" in out
    assert "default 3" in out
    assert "is for one game" in run(capsys, "rules", "--rule", "players=2")[2]


@pytest.mark.parametrize(
    ("rules", "ending"),
    [
        ({}, "The game ends when a turn leaves the pot empty."),
        (
            {"laps": 1, "rounds": 2},
            "A round ends when a turn leaves the pot empty or after 1 turn each, whichever comes first.",
        ),
        ({"refill": "turn", "target": 30}, "The game ends as soon as a score reaches a target of 30."),
        ({"refill": "empty", "target": 30, "equal_turns": True}, "a target of 30, with equal turns for all"),
    ],
)
def test_the_card_says_how_play_ends(rules, ending):
    card = " ".join(ds.Dreidel(**rules).card())

    assert ending in card
    assert card.count(" ends") == 1


def test_a_game_without_a_pot_never_speaks_of_one(capsys):
    card = card_of(capsys, f"{EXAMPLES / 'pig.py'}:pig", "--rule", "sides=8", "--rule", "equal_turns=true")
    text = " ".join(rule["text"] for rule in card["card"])

    assert "Roll a die" in text
    assert "pot" not in text
    assert "Play with sides set to 8 (faces of the die)." in marked(card)
    assert "twice the target or more, you must bank" in text


def test_after_turn_speaks_through_its_docstring():
    card = ds.load(f"{EXAMPLES / 'house_rule.py'}:charity").card()

    assert any(sentence.startswith("What a bust loses goes from the pot") for sentence in card)


def test_a_card_says_when_it_cannot_tell_the_rules(capsys):
    source = (EXAMPLES / "house_rule.py").read_text()
    Path("mute.py").write_text(source.replace('"""Play a turn of Dreidel-to-Go."""', ""))

    assert "no docstring" in run(capsys, "rules", "mute.py:charity", "--card")[2]
    assert not run(capsys, "rules", "mute.py:house_rule", "--card")[2]
