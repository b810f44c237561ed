"""Score sheets as people keep them."""

from typing import NamedTuple

import pytest

import dreidel_sim as ds

pytestmark = pytest.mark.usefixtures("few_evenings", "no_review")


class Points(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=4, target=200, equal_turns=True)
def flip7(turn: Points, dice):
    """Flip 7's table, with a turn that is quicker to explore: any card may be the one that busts."""
    card = dice.roll(13)
    return ds.Bust() if card == 13 else Points(turn.winnings + card)


@ds.push_your_luck(players=2, target=30)
def pig(turn: Points, dice):
    roll = dice.roll(6)
    return ds.Bust() if roll == 1 else Points(turn.winnings + roll)


def summary(found):
    return found.totals, list(found.results.scores), list(found.results.winner), list(found.problems.message)


def test_the_sample_in_both_directions(logs, check):
    right = ({"turns": 32, "busts": 11}, ["Ada (201), Bo (208), Cy (115), Dee (176)"], ["Bo"], [])
    text = (logs / "sheet-by-player.csv").read_text()
    by_round = "\n".join(map(",".join, zip(*(line.split(",") for line in text.splitlines()), strict=True)))
    for content in (text, by_round, by_round.replace("Player", "Round"), by_round.replace("Player", "")):
        assert summary(check(flip7, content)) == right


@pytest.mark.parametrize(
    "content",
    [
        "Round,Ann,Ben / 1,12, / 2,,9 / 3,20, / Total,32,9",
        "Game night / #;Ann;Ben;Notes / 1;12;-; / 2;bust;9;ouch / 3;20;; / 4;;; / 5;;; / Sum;32;9",
        "Ann,Ben / 12,0 / 0,9 / 20,",
        "Ann,Ben / 12,- / -,9 / 20, / 32,9",
        "Round,Ann,Ben,Remarks / 1,12,,good start / ,-,-, / 2,,9, / 3,20,,",
        "Round 3,Round 2,Round 1,Player / 20,,12,Ann / ,9,,Ben / ,,,What a good game!",
        "Turn,Ann,Ben / 1,12,0 / 2,12,9 / 3,32, / Total,32,9",
        "Name,R1,R2,R3,R4,Total / Ann,12,x,20,,32 / Ben,x,9,,,9 / Total,12,9,20,,41",
        ",1,2,3 / Ann,12,,20 / Ben,,9",
        "Game,Player,Turn 1,Turn 2,Turn 3 / 1,Ann,12,,20 / ,Ben,,9,",
        "player,banked / Ann,12 / Ben,bust / Ann,bust / Ben,9 / Ann,20",
    ],
)
def test_forms_of_one_game(check, content):
    assert summary(check(pig, content)) == ({"turns": 5, "busts": 2}, ["Ann (32), Ben (9)"], ["Ann"], [])


@pytest.mark.parametrize(
    "content",
    [
        "Game,Round,Ann,Ben,Cy / 1,1,31,, / ,Total,31,0, / 2,1,,5,8 / ,2,,4,22",
        "Player,1,2 / Ann,31, / Ben,, / Player,1,2 / Ben,5,4 / Cy,8,22",
    ],
)
def test_several_games_on_one_sheet(check, content):
    assert list(check(pig, content).results.scores) == ["Ann (31), Ben (0)", "Ben (9), Cy (30)"]


@pytest.mark.parametrize("order", ["snake", "leader-first"])
@pytest.mark.parametrize("rules", [{"refill": "turn", "laps": 3}, {"rounds": 3, "starter": "random"}])
def test_the_rules_tell_the_order_of_a_sheets_turns(check, order, rules):
    game = ds.Dreidel(players=3, ante=3, order=order, **rules)
    trace = ds.trace(game, "wavering:4", n=10, seed=1)
    turns = trace.groupby(["game", "round", "lap", "seat"]).banked.last().unstack().reset_index()
    turns["round"] = turns.groupby("game").cumcount() + 1
    sheet = turns.drop(columns="lap").rename(columns={1: "P1", 2: "P2", 3: "P3"})
    found = check(game, sheet.to_csv(index=False))
    assert list(found.problems.message) == []
    winners = [" and ".join(f"P{seat}" for seat in seats) for seats in trace[trace.over].winners]
    assert list(found.results.winner) == winners


def test_a_few_scores_that_only_rise_may_be_running_totals(check):
    sheet = "Round,Ann,Ben / 1,12,0 / 2,20,9 / 3,32,"
    assert "If they are running totals" in str(check(pig, sheet))
    assert list(check(pig, f"{sheet} / Total,32,9").results.scores) == ["Ann (32), Ben (9)"]


def test_a_last_round_of_busts_ends_a_game_and_more_blank_rounds_do_not(check):
    sheet = "Round,Ann,Ben / 1,12,5 / 2,, / 3,, / 4,,"
    assert list(check(pig(laps=2), sheet).results.status) == ["finished"]
    unfinished = check(pig(laps=4), sheet)
    assert list(unfinished.results.status) == ["unfinished"] and unfinished.totals == {"turns": 2, "busts": 0}


@pytest.mark.parametrize(
    ("content", "row", "message"),
    [
        ("Round,Ann,Ben / 1,12,5 / 2,20, / Total,33,5", 4, "The total of Ann is 33, but the rounds come to 32"),
        ("Player,1,2,3 / Ann,,,9 / Ben,,1,4", 3, "In round 2, Ben banked 1, which no rolls can win"),
        ("Round,Ann,Ben / 1,12,5 / 2,20,8", 3, "In round 2, Ben played after the game was over"),
    ],
)
def test_misplays_on_a_sheet(check, content, row, message):
    found = check(pig, content)
    assert list(found.problems.row) == [row] and message in found.problems.message[0]


@pytest.mark.parametrize(
    ("game", "content", "message"),
    [
        (pig, "Round,Ann,Ben / 1,12,5 / 2,lots,3", "row 3, column B: 'lots' is not a whole"),
        (pig, "Round,Ann,Ben,Cy / 1,12,5,pig / 2,4,3,9", "row 2, column D: 'pig' is not a whole"),
        (pig, "Player,Go 1,Go 2 / Ann,12,20 / Ben,,9", "A score sheet has one row of headings"),
        (pig, "Round,Ann,Ben / 1,, / 2,,", "no scores"),
        (pig(players=3), "Round,Ann,Ben / 1,12,5", "2 players, but the rules given are for 3"),
        (pig, "game,player,amount / 1,Ann,4", "no column 'rolls'"),
    ],
)
def test_what_cannot_be_read_is_named(check, game, content, message):
    with pytest.raises(ds.InputError, match=message):
        check(game, content)
