"""Logs that come back: several files, copies, bots, times, ratings, and what the play page exports."""

import json
import re
import shlex
from typing import NamedTuple

import pytest
from support import run

import dreidel_sim as ds
from dreidel_sim._playtest.rules_cell import rules_cell

pytestmark = pytest.mark.usefixtures("few_evenings", "no_review")
EXPORTED = "game,player,spins,banked,players,seat,bot,thrown,seconds,fun,notes,game_id,rules\n"
SHORT = ds.Dreidel(players=2, refill="turn", laps=1)


def exported(game, id, rows, rules=SHORT):
    """Each row holds the columns from `player` to `notes`."""
    cells = [rules_cell(rules), *[""] * len(rows)]
    return "".join(f"{game},{row},g{id:012},{cell}\n" for row, cell in zip(rows, cells, strict=False))


@pytest.fixture
def files(tmp_path):
    def files(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text.replace(" / ", "\n"), "utf-8-sig")
        return [tmp_path / f"{name}.csv" for name in texts]

    return files


def test_the_timed_sample(logs):
    found = ds.playtest("dreidel", logs / "timed.csv")
    assert found.pace_seconds == pytest.approx(300 / 23) == json.loads(found.to_json())["pace_seconds"]
    (game,) = found.results.itertuples()
    assert (game.scores, game.minutes, game.fun) == ("A (7), B (3), C (5)", 5, pytest.approx(11 / 3))
    assert list(found.opinions.notes.dropna()) == ["ouch", "long wait"]
    assert found.flags == "--pace 13" and "23 spins in about 5 minutes" in str(found)


@pytest.mark.parametrize(
    ("column", "cells", "pace"),
    [
        ("seconds", ["12", "30.5", "0:18", '"11,5"'], 6),
        ("seconds", ["12", "30", "1800", "12", "18"], 6),  # a break
        ("time", ["23:59:30", "23:59:45", "00:00:00", "0:00:15", "0:00:30"], 5),
        ("time", ["12:58 PM", "", "", "1:00 pm"], 10),
        ("time", ["2026-12-25 19:00:00", "", "", "25/12/2026 19.01"], 5),
        ("time", ["19:00", "", "", ""], None),
        ("time", ["early", "", "", "late"], None),
    ],
)
def test_ways_to_write_the_time(check, column, cells, pace):
    rows = [f"{'AB'[number % 2]},HNN,{cell}" for number, cell in enumerate(cells)]
    assert check("dreidel", f"player,spins,{column} / " + " / ".join(rows)).pace_seconds == pytest.approx(pace)


def test_a_rating_that_cannot_be_read_is_noted_and_stops_nothing(check):
    found = check("dreidel", "player,banked,fun / A,4,great / B,6,4/5 / ,,2")
    assert found.results.fun[0] == 3 and "'fun' could not be read in row 2" in found.notes[0]


def test_a_game_that_was_sent_twice_counts_once(files):
    first = ["Ann,H H H,3,2,1,,screen,9,,", "Ben,H H N,2,2,2,,screen,9,4,"]
    early, late = exported(1, 1, first) + exported(2, 2, first[:1]), exported(1, 1, first) + exported(2, 2, first)
    found = ds.playtest("dreidel", files(a=EXPORTED + late, b=EXPORTED + early, c=EXPORTED + exported(1, 3, first)))
    assert list(found.results.game) == ["1 (a.csv)", "2 (a.csv)", "1 (c.csv)"]
    assert set(found.results.status) == {"finished"} and "sent twice: 2 games" in str(found)
    assert ds.playtest("dreidel", files(pasted=EXPORTED + early + EXPORTED + late)).games == 2


def test_a_note_that_grew_between_two_sendings_is_kept_whole(files):
    early, late = (
        EXPORTED + exported(1, 1, ["Ann,H H H,3,2,1,,screen,9,,", f"Ben,H H N,2,2,2,,screen,9,4,{note}"])
        for note in ("Good", "Good but long")
    )
    assert list(ds.playtest("dreidel", files(a=early, b=late)).opinions.notes) == ["Good but long"]


def test_copies_without_ids_are_told_by_their_moves(files, logs):
    text, short = (logs / "dreidel.csv").read_text(), "game,player,banked / 1,A,15 / 2,A,15"
    half = "".join(text.splitlines(keepends=True)[:16])
    found = ds.playtest("dreidel", files(half=half, whole=text, again=text.replace("A", "a"), short=short))
    assert found.games == 8 and found.totals == {"turns": 36, "busts": 15}


def test_a_problem_names_its_file(files, capsys):
    paths = files(good="player,spins,banked / A,GGH,3", bad="player,spins,banked / B,GGH,4")
    status, out, _ = run(capsys, "playtest", "dreidel", paths[0], "--seed", "2", paths[1])
    assert status == 0 and "at row 2 of bad.csv" in out


def test_bots_are_left_out_of_what_is_said_about_people(check):
    rows = ["Ann,H H H H N N,4,2,1,,table,30,5,", "Bot,G G G G N N,8,2,2,threshold:7,screen,1,1,"]
    found = check("dreidel", EXPORTED + "".join(exported(game, game, rows) for game in range(1, 7)))
    assert list(found.players.player) == ["Ann"] and set(found.opinions.player) == {"Ann"}
    assert found.pace_seconds == 5 and found.flags == "--strategy threshold:4 --pace 5"
    assert found.strategies == ("threshold:4", "threshold:7")
    assert list(found.faces.dropna(subset="face")["count"]) == [12, 0, 24, 0]


def test_a_log_cannot_have_a_file_loaded(check, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text("raise SystemExit('loaded')")
    found = check("dreidel", "player,banked,bot / Ann,4,no / Bot,6,bot.py:plays")
    assert found.strategies == ("threshold:5", "threshold:5") and list(found.players.player) == ["Ann"]


@pytest.mark.parametrize(("name", "note"), [("=1+1", "+1, or\n 2,3"), ("007", "'tis"), ("'Arry  O’Neil", "3/4")])
def test_text_comes_back_unchanged(check, name, note):
    found = check("dreidel", EXPORTED + exported(1, 1, [f"'{name},H H H,3,2,1,,screen,9,3,\"'{note}\""]))
    assert list(found.opinions[["player", "notes"]].iloc[0]) == [name, note]


def test_a_log_is_checked_by_the_rules_that_it_records(check):
    rows = ["Ann,H H H,3,2,1,,screen,9,,", "Ben,H H N,2,2,2,,screen,9,,"]
    log = EXPORTED + exported(1, 1, rows)
    found = check("dreidel", log)
    assert found.game == SHORT and list(found.results.winner) == ["Ann"] and "laps=1" in found.notes[0]
    assert not check(SHORT, log).notes
    assert check(SHORT.with_rules(players=5), log).game == SHORT  # the page lets people choose how many play
    with pytest.raises(ds.InputError, match="this says 2, but the rules given say 5"):
        check(SHORT, log, players=5)
    with pytest.raises(ds.InputError, match="played with laps=1, but the rules given say laps=2"):
        check(ds.Dreidel(laps=2), log)
    with pytest.raises(ds.InputError, match="different rules: pot=auto against pot=7"):
        check("dreidel", log + exported(2, 2, rows, SHORT.with_rules(pot=7)))
    with pytest.raises(ds.InputError, match="is of the game 'hells'"):
        check("dreidel", EXPORTED + exported(1, 1, rows, ds.Hells()))


class Points(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=2, laps=1, limit=10)
def offers(turn: Points, dice):
    return ds.Bank(turn.winnings * 2) if turn.winnings else [Points(3), Points(1), ds.Bank(4)]


@pytest.mark.parametrize(("picks", "banked", "is_right"), [(1, 6, True), (2, 1, True), (2, 6, False), (4, 4, False)])
def test_the_picks_of_an_exported_log_are_followed(check, picks, banked, is_right):
    found = check(offers, f"game,player,rolls,picks,banked,game_id / 1,A,,{picks},{banked},g000000000001")
    assert found.problems.empty == is_right


@pytest.mark.parametrize("game", ["dreidel", "hells"])
def test_the_flags_work_in_report_and_tune(played, tmp_path, capsys, game):
    rules, small = (ds.Dreidel(players=2), "ante=1") if game == "dreidel" else (ds.Hells(layers=3), "layers=3")
    log = played(rules, "wavering:4" if game == "dreidel" else "forgetful:1", n=12).assign(seconds=20)
    log.to_csv(tmp_path / "log.csv")
    _, out, _ = run(
        capsys, "playtest", *shlex.split(rules.name), tmp_path / "log.csv", *["--rule", small][: 2 * (game == "hells")]
    )
    flags = re.search(r"give them (--strategy (\S+) --pace (\S+))", out)
    assert flags, out
    vary = "players=2,3" if game == "dreidel" else "length=2,3"
    words = ["--rule", small, "--rule", vary, "--target", "minutes=3", "-n", "200", *flags[1].split()]
    status, out, err = run(capsys, "tune", game, *words, "--format", "json")
    assert status == 0, err
    assert flags[2] in out
    arguments = ds._cli.parser.build_parser().parse_args(["report", game, *flags[1].split()])
    assert (arguments.strategy, arguments.pace) == ([flags[2]], flags[3])
