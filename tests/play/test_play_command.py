"""`play` and `ds.play`: the file that they write, and what they refuse."""

import base64
import csv
import gzip
import html
import json
import re
from typing import NamedTuple

import pytest
from support import run

import dreidel_sim as ds

PIG = """
from typing import NamedTuple
import dreidel_sim as ds

class Turn(NamedTuple):
    winnings: int = 0

def costs_two(table, result):
    scores = list(table.scores)
    scores[result.player] -= 2 * result.bust
    return table._replace(scores=tuple(scores))

@ds.push_your_luck(players=2, laps=2, limit=12, after_turn=costs_two)
def harsh(turn: Turn, dice):
    roll = dice.roll(6)
    return ds.Bust() if roll == 1 else Turn(turn.winnings + roll)
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def box_of(page):
    return json.loads(gzip.decompress(base64.b64decode(re.search(r'<script id="box".*?>(.*?)<', page)[1])))


@pytest.mark.parametrize(("game", "sizes"), [("dreidel", range(2, 11)), ("traps", range(2, 11)), ("hells", [2])])
def test_a_built_in_game_is_one_small_file_that_needs_no_other(game, sizes, tmp_path, capsys):
    status, output, _ = run(capsys, "play", game, "--out", "to/game.html")
    page = (tmp_path / "to" / "game.html").read_text("utf-8")
    assert status == 0
    assert "game.html" in output
    assert [path.name for path in tmp_path.rglob("*.*") if not path.name.startswith(".")] == ["game.html"]
    assert len(page.encode()) < 2_000_000
    assert not re.search(r'https?:|\bsrc=|href="(?!data:|#)|@import\b(?! \{)|^import ', page, re.M)
    assert [seating["players"] for seating in box_of(page)["seatings"]] == list(sizes)
    text = html.unescape(re.sub(r"</?(bdi|span)[^>]*>", "", page))
    assert [sentence for sentence in ds.load(game).card() if sentence not in text] == []


def test_a_variant_brings_each_table_its_handout_and_its_title_as_text(tmp_path):
    (tmp_path / "v2.toml").write_text(
        'name = "</script><b>Short"\ngame = "traps"\n[rules]\ndie = 6\nmarkers = 1\n[players.2]\nmarkers = 2\n', "utf-8"
    )
    page = ds.play("v2.toml")
    markers = {each["players"]: each["rules"]["markers"] for each in box_of(page.to_html())["seatings"]}
    assert (markers[2], markers[3]) == (2, 1)
    assert "What changed from Trips and Traps" in page.to_html()
    assert "<b>Short" not in page.to_html()
    assert html.unescape(re.search('srcdoc="(.*?)"', page._repr_html_(), re.S)[1]) == page.to_html()


def test_the_same_game_gives_the_same_page_so_that_its_evening_is_found_again():
    def digest(game):
        return re.search('data-digest="(.*?)"', ds.play(game).to_html())[1]

    assert digest(ds.Traps()) == digest("traps") != digest(ds.Traps(markers=2))


def test_strategies_name_the_bots_and_seat_them():
    box = box_of(ds.play(ds.Dreidel(players=4, pot=3), ["greedy", "chaser:2"]).to_html())
    assert box["firstSeats"] == ["", "greedy", "chaser:2", "chaser:2"]
    assert {bot["label"] for seating in box["seatings"] for bot in seating["bots"]} == {"greedy", "chaser:2"}
    box = box_of(ds.play(ds.Hells(length=2, layers=3), ["secret:12", "minimax"]).to_html())
    assert [(bot["label"], bot["seat"]) for bot in box["seatings"][0]["bots"]] == [("secret:12", 1), ("minimax", 0)]


def test_a_bot_that_plays_for_the_win_says_at_which_table():
    page = ds.play(ds.Dreidel(players=2, pot=3), ["best-win", "greedy"])
    assert "for 2 to 10 players" in repr(page)
    assert "Bots: best-win (with 2 players) and greedy." in repr(page)


def test_a_users_own_file_is_kept(tmp_path, capsys):
    (tmp_path / "traps.html").write_text("mine")
    assert run(capsys, "play", "traps")[0] == 0
    assert (tmp_path / "traps.kept.html").read_text() == "mine"


def test_a_game_with_after_turn_gets_a_score_sheet_that_playtest_reads(tmp_path, capsys):
    (tmp_path / "pig.py").write_text(PIG)
    status, _, errors = run(capsys, "play", "pig.py:harsh", "--out", "game.html")
    assert status == 2
    assert "after_turn" in errors
    assert "game-score-sheet.html" in errors
    assert not (tmp_path / "game.html").exists()

    header = re.findall("<th [^>]*>(.*?)</th>", (tmp_path / "game-score-sheet.html").read_text("utf-8"))
    turns = [("Ann", 5, 5), ("Bo", "bust", -2), ("Ann", "bust", 3), ("Bo", 6, 4)]
    with open("typed.csv", "w", newline="") as file:
        sheet = csv.DictWriter(file, header)
        sheet.writeheader()
        sheet.writerows(dict(zip(header, (1, *turn), strict=False)) for turn in turns)
    evening = ds.playtest("pig.py:harsh", "typed.csv")
    assert evening.problems.empty
    assert evening.results.winner.tolist() == ["Bo"]


class Watching(NamedTuple):
    winnings: int = 0
    score: int = 0
    lead: int = 0


def watching(turn: Watching, dice):
    roll = dice.roll(6)
    return ds.Bust() if roll == 1 else turn._replace(winnings=turn.winnings + roll)


class Plain(NamedTuple):
    winnings: int = 0


def pig(turn: Plain, dice):
    roll = dice.roll(6)
    return ds.Bust() if roll == 1 else Plain(turn.winnings + roll)


def test_a_game_that_is_too_large_names_the_cause_and_gets_a_score_sheet(tmp_path):
    with pytest.raises(ds.InputError, match=r"a page can hold, since a turn differs with lead .* and score"):
        ds.play(ds.push_your_luck(players=2, target=300)(watching), out="big.html")
    assert "Score sheet" in (tmp_path / "big-score-sheet.html").read_text("utf-8")


def test_a_bot_that_cannot_be_shipped_is_refused_with_the_reason():
    def wary(turn):
        return turn.winnings + turn.lead + turn.score > 20

    def hunch(view):
        return view.candidates[view.rng.integers(len(view.candidates))]

    with pytest.raises(ds.InputError, match=r"wary cannot be a bot .* depends on lead and score"):
        ds.play(ds.push_your_luck(players=2, target=1000, limit=30)(pig), wary)
    with pytest.raises(ds.InputError, match=r"hunch cannot be a bot: it draws on view\.rng"):
        ds.play(ds.Hells(length=2, layers=3), hunch)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["dreidel-turn"], "takes a whole game"),
        (["traps", "--strategy", "greedy"], "takes no strategy"),
        (["hells", "--strategy", "minmax"], "Did you mean 'minimax'"),
        (["traps", "--out", "folder"], "must end in .html"),
    ],
)
def test_bad_input_is_refused(words, message, capsys):
    status, _, errors = run(capsys, "play", *words)
    assert status == 2
    assert message in errors
