"""Logs that the model played are clean, and a misplay is named at its own row and no other."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dreidel_sim as ds
from dreidel_sim._games.hells import rules
from dreidel_sim._games.hells.log.candidates import Codes

pytestmark = pytest.mark.usefixtures("few_evenings", "no_review")
SPUN, BANKED = "game,player,spins,banked / ", "game,player,banked / "
GUESSED = "game,secret,guess,devils,demons / "


def problems(found):
    return dict(zip(found.problems.row, found.problems.message, strict=True))


def test_the_samples(logs):
    found = ds.playtest("dreidel", logs / "dreidel.csv")
    assert (found.games, found.totals, problems(found)) == (6, {"turns": 34, "busts": 15, "spins": 253}, {})
    found = ds.playtest("dreidel", logs / "dreidel-scores.csv")
    assert (list(found.results.players), found.totals, problems(found)) == ([3, 3], {"turns": 6, "busts": 2}, {})
    assert "Assumed 3 players" in found.notes[0]
    found = ds.playtest("traps", logs / "traps.csv")
    assert (found.totals, list(found.results.winner), problems(found)) == ({"rolls": 18}, ["C"], {})
    found = ds.playtest("hells", logs / "hells.csv")
    assert (found.games, list(problems(found)), found.readings) == (2, [2], ())
    assert "1122 against 1234 is 1 Devil and 1 Demon" in problems(found)[2]


@pytest.mark.parametrize("columns", [["spins", "banked"], ["banked"], ["spins"]])
@pytest.mark.parametrize(
    "game",
    [
        ds.Dreidel(players=6, ante=1, reclaim="shortfall"),
        ds.Dreidel(players=3, rounds=4, purse=10, starter="rotate", head_start="0/1/2"),
        ds.Dreidel(players=6, ante=1, rounds=5, starter="random", purse=3, reclaim="never"),
        ds.Dreidel(players=2, rounds=2, set_size=2, bust_at=2, reclaim="one", faces="0/1/1/1"),
    ],
)
def test_dreidel_games_of_the_model_are_clean(check, played, traced, game, columns):
    found = check(game, played(game, n=15)[["game", "player", *columns]].to_csv())
    trace = traced(game, n=15)
    winners = [{f"P{seat}" for seat in seats} for seats in trace[trace.over].winners]
    assert problems(found) == {}
    assert [set(names.split(" and ")) for names in found.results.winner] == winners
    assert found.totals["busts"] == (trace.outcome == "bust").sum()


@pytest.mark.parametrize("rounds", [1, 2])
def test_the_gelt_tells_how_many_played(check, played, rounds):
    log = played(ds.Dreidel(players=7, ante=1, rounds=rounds), n=40)
    assert log.groupby("game").player.nunique().min() < 7
    found = check(ds.Dreidel(ante=1, rounds=rounds), log.to_csv())
    assert set(found.results.players) == {7} and set(found.results.status) == {"finished"}


@pytest.mark.parametrize(
    ("right", "wrong", "row", "message"),
    [
        ("1,A,GGH,3", "1,A,GGH,4", 2, "A banked 4, but these spins win 3 from a pot of 15"),
        ("1,A,GGH,3", "1,A,GGH,bust", 2, "marked bust, but these spins win 3"),
        ("1,A,GGH,3", "1,A,GG,2", 2, "stopped short: after spin 2"),
        ("1,C,SSG GGS,0", "1,C,SSG GGS H,0", 4, "went on after a bust"),
        ("1,C,SSG GGS,0", "1,C,SSG GGS,3", 4, "busts at spin 6"),
        ("1,C,GHS HSS,0", "1,A,GHS HSS,0", 7, "A spun out of turn: it was the turn of C"),
        ("1,C,GHS HSS,0", "1,Cc,GHS HSS,0", 7, "Cc spun out of turn, and has no seat"),
        ("1,B,HHG,3", "1,B,HHG,3\n1,C,NNN,0", 13, "C played after the game was over"),
        ("3,C,HGS NNH,2", "3,C,HGS NNH,7", 21, "banked 7, but these spins win 2"),
    ],
)
def test_a_dreidel_misplay_is_named_once(logs, check, right, wrong, row, message):
    found = check("dreidel", (logs / "dreidel.csv").read_text().replace(right, wrong))
    assert list(found.problems.row) == [row] and message in found.problems.message[0]
    assert list(found.results.status).count("finished") == 5


def test_later_misplays_that_no_pot_excuses_are_named_too(check):
    found = check("dreidel", SPUN + "1,A,HHH,4 / 1,B,HHH,1 / 1,A,SSS N,0 / 1,B,HHN,5 / 1,B,NNN,0")
    assert list(problems(found)) == [2, 4, 5, 6]


@pytest.mark.parametrize(
    ("game", "log", "unchecked"),
    [
        ("dreidel", SPUN + "1,A,HHH,4 / 1,B,HHH,3 / 1,A,SSS,0", 2),
        ("traps", "game,player,roll / 1,A,20 / 1,B,60 / 1,B,30 / 1,A,99 / 1,A,99", 2),
        ("hells", GUESSED + "1,1234,1235,3,0 / 1,1236,1111,1,0 / 1,,1111,4,0", 1),
    ],
)
def test_rows_left_unchecked_are_counted_beside_the_problems(check, game, log, unchecked):
    found = check(game, log, players=None if game == "hells" else 2)
    assert list(found.results.unchecked_rows) == [unchecked]
    assert found.findings[0].startswith("1 problem") and f"{unchecked} later row" in found.findings[0]


def test_spinning_on_with_nothing_to_win_is_legal(check):
    found = check(ds.Dreidel(ante=1), SPUN + "1,A,HHN NNN SNH,2", players=2)
    assert list(found.results.status) == ["finished"]


def test_unfinished_games_are_no_problem(check):
    found = check("dreidel", SPUN + "1,A,GGG GGG,15 / 2,A,HHH,3 / 3,A,HHH,3 / 3,B,HN,")
    assert list(found.results.status) == ["finished", "unfinished", "unfinished"]
    assert list(found.results.players) == [3, 3, 3] and set(found.metrics.games) == {1}


@pytest.mark.parametrize(
    ("game", "log", "row", "message"),
    [
        (ds.Dreidel(players=3), "1,A,4 / 1,B,12", 3, "more than the pot: it should be 11 at most"),
        (ds.Dreidel(players=3), "1,A,13 / 1,B,bust / 1,C,2", 3, "no turn from a pot of 2 can bust"),
        (ds.Dreidel(players=3), "1,A,15 / 1,B,bust", 3, "after the game was over"),
        (ds.Dreidel(players=3, faces="0/0/1/0"), "1,A,4", 2, "no spins can win"),
        (ds.Dreidel(players=3, rounds=2, purse=5), "1,A,5 / 1,B,0 / 1,C,10 / 1,A,3 / 1,B,1", 6, "forfeited"),
        ("dreidel", "1,A,4 / 1,B,5 / 1,C,6 / 2,A,4 / 2,B,1 / 2,A,2 / 2,B,8", 7, "A spun out of turn"),
    ],
)
def test_amounts_alone_get_every_check_that_they_can_bear(check, game, log, row, message):
    found = check(game, BANKED + log)
    assert list(found.problems.row) == [row] and message in found.problems.message[0]


def test_a_bare_zero_is_a_bust_unless_busts_are_spelt_out(check):
    zeros = check("dreidel", BANKED + "1,A,0 / 1,B,8 / 1,A,0 / 1,B,2")
    assert zeros.totals["busts"] == 1 and "taken as a bust" in zeros.notes[0] and not problems(zeros)
    spelt = check("dreidel", BANKED + "1,A,0 / 1,B,bust / 1,A,10")
    assert spelt.totals["busts"] == 1 and "a bank of nothing" in spelt.notes[0]


@pytest.mark.parametrize(
    ("told", "changes"),
    [
        (ds.Dreidel(players=3), {"reclaim": "shortfall"}),
        (ds.Dreidel(players=3, rounds=2), {"reclaim": "never", "starter": "rotate"}),
        (ds.Traps(die=6), {"on_trap": "trapped"}),
        (ds.Hells(), {"demons": "present"}),
    ],
)
def test_the_reading_that_was_played_is_found(check, played, told, changes):
    found = check(told, played(told.with_rules(**changes), n=40).to_csv())
    assert problems(found)
    assert found.readings[0].split()[1::2] == [f"{name}={changes[name]}" for name in told.rules if name in changes]


@pytest.mark.parametrize(
    ("right", "wrong", "row", "message"),
    [
        ("1,B,14", "1,A,50\n1,B,14", 17, "A rolled when out, having lost the last marker at row 14"),
        ("1,B,43", "1,C,43", 9, "C rolled out of turn: it was the turn of B"),
        ("1,B,43", "1,Bee,43", 9, "Bee rolled out of turn"),
        ("1,B,48", "1,B,48\n1,C,00", 20, "C rolled after the game was over"),
    ],
)
def test_a_traps_misplay_is_named_once(logs, check, right, wrong, row, message):
    found = check("traps", (logs / "traps.csv").read_text().replace(right, wrong))
    assert list(found.problems.row) == [row] and message in found.problems.message[0]


@pytest.mark.parametrize(
    ("game", "log", "message"),
    [
        ("hells", "1,1234,1234,4,0 / 1,,1235,3,0", "after the secret was found"),
        (ds.Hells(guess_limit=1), "1,1234,1235,3,0 / 1,,1234,4,0", "past the limit"),
        ("hells", "1,1234,1235,3,0 / 1,1236,1236,4,0", "secret changes"),
        (ds.Hells(repeats=False), "1,1234,1235,3,0 / 1,,1122,1,1", "repeats a layer"),
    ],
)
def test_hells_misplays(check, game, log, message):
    found = check(game, GUESSED + log)
    assert list(found.problems.row) == [3] and message in found.problems.message[0]


def test_answers_by_place(check, played):
    game = ds.Hells(feedback="places")
    found = check(game, played(game).to_csv())
    assert not problems(found)
    assert list(found.guesses.candidates_left) == list(ds.trace(game, n=20, seed=1).candidates)
    wrong = check(game, "game,secret,guess,answer / 1,1234,1122,devil/none/none/demon")
    assert "devil/none/demon/none" in problems(wrong)[2]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data())
def test_candidate_sets_agree_with_the_rules(data):
    length = data.draw(st.integers(1, 5))
    game = ds.Hells(
        length=length,
        layers=(layers := data.draw(st.integers(2, 4))),
        repeats=length > layers or data.draw(st.booleans()),
        demons=data.draw(st.sampled_from(["matched", "present"])),
        feedback=data.draw(st.sampled_from(["counts", "places"])),
    )
    everything, codes = rules.all_codes(game), Codes(game)
    secret, guess = (data.draw(st.sampled_from(everything)) for _ in range(2))
    heard = rules.answer(game, secret, guess)
    fits = codes.fitting(guess, heard)
    assert [code for code in everything if codes.holds(fits, code)] == rules.fitting(game, everything, guess, heard)
