"""`new`, the files that it writes, and the examples in the same form."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run

import dreidel_sim as ds
from dreidel_sim._cli.main import execute

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    path = tmp_path_factory.mktemp("new") / "mine.py"
    assert execute(["new", str(path), "--from", "dreidel"]) == 0
    return path


def edited(path, folder, old, new):
    source = path.read_text()
    assert source.count(old) == 1
    (folder / "edited.py").write_text(source.replace(old, new))
    return ds.load(f"{folder / 'edited.py'}:mine")


def assert_same(game, other, strategies):
    one, two = (ds.solve(each, strategies).metrics for each in (game, other))
    assert one[["metric", "seat"]].equals(two[["metric", "seat"]])
    assert list(one["value"]) == pytest.approx(list(two["value"]), abs=1e-9)


def banked(game, draws):
    """What a turn banks on these spins, by a player who stops after one set."""
    last = list(game.turn(pot=20).bind("threshold:0").play(None, draws))[-1]
    assert last.over
    return last.banked


def test_the_unedited_dreidel_is_the_built_in_game(mine):
    game = ds.load(f"{mine}:mine")

    assert game.rules == ds.Dreidel().rules
    assert_same(game, ds.Dreidel(), "threshold:5")
    table = {"players": 2, "pot": 6, "refill": "turn", "laps": 2, "order": "snake", "limit": 5}
    assert_same(game(**table), ds.Dreidel(**table), ["best-win", "wavering:4/3/1"])


@settings(max_examples=40)
@given(
    set_size=st.integers(1, 6),
    bust_at=st.integers(1, 6),
    reclaim=st.sampled_from(ds.Dreidel.options()["reclaim"].readings),
    faces=st.tuples(*[st.sampled_from([0, 0.5, 1, 3])] * 4).filter(lambda faces: faces[1] + faces[2]),
    pot=st.integers(1, 9),
    strategy=st.sampled_from(["best-ev", "greedy", "threshold:4/2"]),
)
def test_the_unedited_dreidel_keeps_step_under_every_option(mine, strategy, **rules):
    assert_same(ds.load(f"{mine}:mine").turn(**rules), ds.DreidelTurn(**rules), strategy)


@pytest.mark.parametrize(
    ("old", "new", "draws", "before", "after"),
    [
        ("due = max(winnings, 1)", "due = max(2 * winnings, 1)", "Hey Gimel Gimel", 4, 9),
        ("pass ", "tally += 1\n        due = 2 if tally == 3 else 0 ", "Nun Nun Nun", 0, 2),
        ("return ds.Bust() ", "return ds.Bust(keep=winnings // 2) ", "Hey Gimel Gimel Gimel Shin", 0, 3),
    ],
    ids=["Gimel triples", "three Nuns pay a bonus", "a bust keeps half"],
)
def test_a_house_rule_is_an_edit_of_a_line_or_two(old, new, draws, before, after, mine, tmp_path):
    rules = {"set_size": len(draws.split()), "bust_at": 1}
    game = edited(mine, tmp_path, old, new)

    assert banked(ds.load(f"{mine}:mine")(**rules), draws) == before
    assert banked(game(**rules), draws) == after
    assert ds.solve(game.turn(), "best-ev").estimate("banked").value > 5.68  # the original's is 5.677


PLACES = {
    "in Turn": (r"(\n\n\n# The decorator)", r"\n    {}\1"),
    "in the decorator": (r"(@ds.push_your_luck\()", r"\1{}, "),
    "after dice": (r"(turn: Turn, dice, )", r"\1{}, "),
    "before the spin": (r"(\n    face = )", r"\n    {}\1"),
    "to bust": (r"return ds.Bust\(\)  #.*", "{}"),
    "to bank": (r"return ds.Bank\(winnings\)", "{}"),
}


@pytest.mark.parametrize(
    ("template", "title", "draws", "scores"),
    [
        ("dreidel", "Mercy", "HNN HGG GSS S", (1, 2)),
        ("dreidel", "A token", "SSS H", (1, 0)),
        ("dreidel", "An aside pile", "HHS SS", (1, 0)),
        ("pig", "A 1 on", "6 4 5 5 1", (5, 10)),
        ("pig", "A token", "6 1 4", (10, 0)),
    ],
)
def test_each_house_rule_in_the_comments_works_as_written(template, title, draws, scores, tmp_path, capsys):
    path = tmp_path / "mine.py"
    run(capsys, "new", path, "--from", template)
    source = path.read_text()
    recipe = re.search(rf"# {title}.*\n((#   .*\n)+)", source)[1]
    for place, line in re.findall(r"#   (.*?): +(.*)", recipe):
        pattern, replacement = PLACES[place]
        source, count = re.subn(pattern, replacement.format(line), source, count=1)
        assert count
    path.write_text(source)
    game = ds.load(f"{path}:mine")(players=2)
    if template == "dreidel":
        names = {face[0]: face for face in ("Nun", "Gimel", "Hey", "Shin")}
        draws = " ".join(names[letter] for letter in draws.replace(" ", ""))
    strategies = ["threshold:1", "threshold:9"] if template == "dreidel" else "threshold:10"
    moves = list(game.bind(strategies).play(None, draws))

    assert moves[-1].scores == scores
    assert moves[-1].outcome in ("bank", "bust")


def test_a_file_is_never_overwritten(mine, capsys):
    source = mine.read_text()
    status, _, errors = run(capsys, "new", mine, "--from", "pig")

    assert (status, mine.read_text()) == (2, source)
    assert "there already" in errors
    assert ".py" in run(capsys, "new", mine.with_suffix(".txt"))[2]


@pytest.mark.parametrize(
    ("file", "name"),
    [("my game.py", "my_game"), ("2nd.py", "my_2nd"), ("min.py", "my_min"), ("ds.py", "my_ds"), ("סביבון.py", "game")],
)
def test_any_file_name_gives_a_working_game(file, name, tmp_path, capsys):
    _, out, _ = run(capsys, "new", tmp_path / "games" / file, "--from", "pig")

    assert f"{file}:{name}" in out
    assert ds.load(f"{tmp_path / 'games' / file}:{name}").rules["target"] == 100


def test_the_pig_example_is_the_template(tmp_path, capsys):
    run(capsys, "new", tmp_path / "pig.py", "--from", "pig")
    example = (EXAMPLES / "pig.py").read_text()

    assert example.replace("examples/pig.py", "pig.py") == (tmp_path / "pig.py").read_text()


def test_the_house_rule_example_is_the_built_in_game_with_its_rule_off():
    game = ds.load(f"{EXAMPLES / 'house_rule.py'}:house_rule")

    assert_same(game(players=2, mercy=False), ds.Dreidel(players=2), "best-ev")
    assert banked(game, "Hey Gimel Gimel") == 4


@pytest.mark.parametrize(
    ("example", "reference"),
    [("house_rule.py:house_rule", "merciful"), ("house_rule.py:charity", "charity"), ("farkle.py:farkle", "farkle")],
)
def test_an_example_plays_as_the_reference_game_does(example, reference):
    games = ds.load(EXAMPLES / example), ds.load(f"{EXAMPLES.parent / 'tests/luck/push_games.py'}:{reference}")
    if reference == "farkle":
        assert_same(games[0].turn(limit=400, to_open=0), games[1].turn(limit=400), "best-ev")
    else:
        assert_same(*(game(players=2, ante=4) for game in games), "threshold:5")
