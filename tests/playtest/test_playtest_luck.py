"""The log check follows the turn function and the table, for the dreidel and for designers' own games."""

import random
from collections import Counter
from itertools import product
from typing import NamedTuple

import pytest
from luck import next_games
from support import run

import dreidel_sim as ds
from dreidel_sim._luck.log import review
from dreidel_sim._luck.turn.explorer import TurnRules
from dreidel_sim._luck.turn.size import TurnTooLarge

pytestmark = pytest.mark.usefixtures("few_evenings", "no_review")
ROLLED, BANKED = "game,player,rolls,banked / ", "game,player,banked / "


class Points(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=2, target=20)
def pig(turn: Points, dice, sides=6):
    roll = dice.roll(sides)
    return ds.Bust() if roll == 1 else Points(turn.winnings + roll)


class Hand(NamedTuple):
    winnings: int = 0
    left: int = 3


@ds.push_your_luck(players=2, target=1500)
def three_dice(turn: Hand, dice):
    """Keep some of the 1s, for 200 each, and 5s, for 50 each, and roll the rest."""
    counts = Counter(dice.pool(turn.left, 6))
    kept = [(ones, fives) for ones, fives in product(range(counts[1] + 1), range(counts[5] + 1)) if ones or fives]
    picks = [Hand(turn.winnings + 200 * ones + 50 * fives, turn.left - ones - fives or 3) for ones, fives in kept]
    return picks or ds.Bust()


class Grab(NamedTuple):
    pot: int
    winnings: int = 0


def grab(turn, dice):
    face = dice.roll(["Coin", "Coin", "Pair", "Thief"])
    if face == "Thief":
        return ds.Bust(keep=turn.winnings // 3)
    taken = min(turn.pot, 2 if face == "Pair" else 1)
    return Grab(turn.pot - taken, turn.winnings + taken) if taken < turn.pot else ds.Bank(turn.winnings + taken)


def charity(table, result):
    """What a bust loses goes to the poorest, and banking just 4 earns another turn."""
    scores, gift = list(table.scores), min(result.lost, table.pot)
    scores[scores.index(min(scores))] += gift
    queue = (result.player, *table.queue) if result.banked == 4 else table.queue
    return table._replace(scores=tuple(scores), pot=table.pot - gift, queue=queue)


@ds.push_your_luck(players=3, ante=3, after_turn=charity)
def kind_thieves(turn: Grab, dice):
    return grab(turn, dice)


@ds.push_your_luck(players=3, ante=3)
def thieves(turn: Grab, dice):
    return grab(turn, dice)


def random_table(game, rng):
    """The game under random table options that go together."""
    choices = {
        "players": [2, 3, 4],
        "laps": [None, 1, 2, 3],
        "rounds": [1, 2, "players"],
        "starter": ["same", "rotate", "random", "loser"],
        "order": ["around", "snake", "leader-first"],
        "target": [None, 7, 12],
        "equal_turns": [False, True],
        "limit": [None, 4, 9],
        "ante": [2, 3],
        "pot": [None, 5, 8],
        "refill": ["never", "empty", "turn"],
        "purse": [None, None, 4],
    }
    while True:
        rules = {name: rng.choice(values) for name, values in choices.items() if name in game.rules}
        ends = rules["laps"] or rules["target"] or rules.get("refill") == "never"
        if ends and (rules["limit"] or rules["target"] or "pot" in rules):
            return game.with_rules(**rules)


def winners_of(trace):
    return [" and ".join(f"P{seat}" for seat in seats) for seats in trace[trace.over].winners]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("base", [ds.Dreidel(), pig, thieves, kind_thieves], ids=lambda game: game.name)
def test_logs_played_under_random_table_options_pass(check, played, traced, base, seed):
    game = random_table(base, random.Random(f"{base.name} {seed}"))
    trace, log = traced(game, "wavering:4", n=5, seed=seed), played(game, "wavering:4", n=5, seed=seed)
    for columns in ([game.draws, "banked"], [game.draws], ["banked"]):
        found = check(game, log[["game", "player", *columns]].to_csv(), players=game.seats)
        assert list(found.problems.message) == [] and set(found.results.status) == {"finished"}
        assert found.totals["busts"] == (trace.outcome == "bust").sum()
        if game.draws in columns or base is not kind_thieves:  # amounts alone do not show what a bust lost
            assert list(found.results.winner) == winners_of(trace)

    # No row can be given to another player unnoticed, once all have their seats.
    rows = log[log.game == log.game.value_counts().idxmax()].reset_index(drop=True)
    if rows.player[:-1].nunique() == game.seats and game.rules["starter"] != "random":
        last = len(rows) - 1
        rows.loc[last, "player"] = "P1" if rows.player[last] != "P1" else "P2"
        assert list(check(game, rows.to_csv(), players=game.seats).problems.row) == [last + 2]


def test_a_turn_out_of_snake_order_is_named(check):
    game = ds.Dreidel(players=3, order="snake", refill="turn", laps=2)
    first_lap = BANKED + "1,A,3 / 1,B,4 / 1,C,5 / "
    assert list(check(game, first_lap + "1,C,1 / 1,B,1 / 1,A,9").results.winner) == ["A"]
    found = check(game, first_lap + "1,A,9 / 1,B,1 / 1,C,1")
    assert list(found.problems.row) == [5] and "it was the turn of C" in found.problems.message[0]


def test_changing_the_turn_function_changes_the_check(check):
    @ds.push_your_luck(players=2, target=20)
    def sixes_double(turn: Points, dice):
        roll = dice.roll(6)
        return ds.Bust() if roll == 1 else Points(turn.winnings * 2 if roll == 6 else turn.winnings + roll)

    log = ROLLED + "1,A,4 6,8"
    assert check(sixes_double, log).problems.empty
    assert "these rolls win 10" in check(pig, log).problems.message[0]


@pytest.mark.parametrize(
    ("game", "log", "message"),
    [
        (pig, ROLLED + "1,A,3 1 4,0", "went on after a bust"),
        (pig, ROLLED + "1,A,3 7,10", "'7' cannot be drawn here"),
        (pig, ROLLED + "1,A,66,12 / 1,B,1,0 / 1,A,442,10", "went on after roll 2, where 8 had to be banked"),
        (pig, ROLLED + "1,A,6666,24 / 1,B,1,0", "the target of 20 had been reached"),
        (pig, BANKED + "1,A,1", "no rolls can win"),
        (pig, BANKED + "1,A,18 / 1,B,bust / 1,A,8", "the nearest amount is 6"),
        (three_dice, ROLLED + "1,A,125 34,250", "the turn busts at roll 2"),
        (three_dice, ROLLED + "1,A,126 155,500", "the throw should be of 2 dice"),
        (thieves, ROLLED + "1,A,PPT,0", "it should be 1"),
        (thieves, BANKED + "1,A,bust 30", "no bust can keep"),
        (ds.Dreidel(faces="0/1/1/1"), "game,player,spins / 1,A,HNH", "Nun has no chance"),
    ],
)
def test_misplays_in_any_game(check, game, log, message):
    found = check(game, log)
    assert list(found.problems.row) == [log.count(" / ") + 1]
    assert found.problems.message.str.contains(message).all()


@pytest.mark.parametrize("rolls", ["3 5", "35", "3-5", "3/5", '"3, 5"', "3.5", "35.0"])
def test_ways_to_write_the_dice(check, rolls):
    found = check(pig, f"{ROLLED}1,A,{rolls},8")
    assert found.problems.empty and found.totals["rolls"] == 2


@pytest.mark.parametrize(
    "cell", ["04/05/2003", "4/5/03", "2003-04-05", "04.05.2003", "5-Apr", "Apr-05", "05. Apr", "4.53626E+11"]
)
def test_rolls_that_a_spreadsheet_converted_are_no_misplay(check, cell):
    with pytest.raises(ds.InputError, match=r"row 2, column C \(rolls\).* by the spreadsheet"):
        check(pig, f"{ROLLED}1,A,{cell},12 / 1,B,6 2 1,bust")


def test_a_logs_own_dice_are_tested(check):
    rolls = ["6 6", "6 5", "6 6", "2 6", "6 6", "6 3", "6 6", "6 4"]
    found = check(pig, "game,player,rolls / " + " / ".join(f"{game},A,{row}" for game, row in enumerate(rolls)))
    assert list(found.faces.dropna(subset="face")["count"]) == [0, 1, 1, 1, 1, 12]
    assert "The die is not fair: 6 came up on 75% of 16 rolls" in str(found)
    faces = check(thieves, ROLLED + "1,A,CCPT,bust 1").faces.dropna(subset="face")
    assert list(faces.expected) == [0.5, 0.25, 0.25] and list(faces["count"]) == [2, 1, 1]


def test_the_dice_that_follow_tell_which_pick_was_taken(check, played, traced):
    assert check(three_dice, ROLLED + "1,A,125 13,400 / 1,B,125 1,450").problems.empty
    assert check(three_dice, ROLLED + '1,A,111 111,"1,200"').problems.empty
    log = played(three_dice, "best-ev", n=10)
    found = check(three_dice, log.to_csv())
    assert list(found.results.winner) == winners_of(traced(three_dice, "best-ev", n=10))
    assert found.totals["rolls"] == len(traced(three_dice, "best-ev", n=10))


def test_dice_that_can_be_parted_two_ways_give_no_length(check):
    # After 1 1 2, the dice 1 1 1 1 5 are throws of 2 and 3, or of 1, 3 and 1.
    found = check(three_dice, ROLLED + "1,A,1 1 2 1 1 1 1 5,1050 / 1,B,234,bust / 1,A,111,600")
    assert list(found.results.status) == ["finished"] and "rolls" not in set(found.metrics.metric)
    assert "Write each throw together" in found.notes[-1]


def test_what_a_log_leaves_open_is_not_guessed(check):
    found = check(kind_thieves, BANKED + "1,A,5 / 1,B,bust 0 / 1,C,2 / 1,A,1")
    assert list(found.results.status) == ["finished"] and found.results.winner.isna().all()
    assert "win_share" not in set(found.metrics.metric) and "several ways" in found.notes[-1]


@pytest.mark.parametrize("game", [ds.Dreidel(players=2, ante=10), pig(target=60)], ids=lambda game: game.name)
def test_a_wavering_player_is_told_from_a_steady_one(check, played, game):
    found = check(game, played(game, ["wavering:8", "threshold:6"], n=70).to_csv())
    assert found.strategies == tuple(found.players.strategy) == ("wavering:8", "threshold:6")
    assert "P1 banks at about 8, wavering" in str(found)


def test_one_slip_does_not_make_a_player_waver(check):
    rows = ["4 4 2,10", "5 5,10", "3 3 3 2,11", "6 3 4,13", "2 2 5 6,15", "4 5 3,12", "6 2 2,10", "3,3"]
    log = ROLLED + " / ".join(f"{game},A,{row}" for game, row in enumerate(rows))
    assert list(check(pig, log).players.strategy) == ["threshold:10"]


shield_pig = next_games.shield_pig
two_dice_pig = next_games.two_dice_pig.with_rules(target=20, last_turn=True)


class Leftover(NamedTuple):
    winnings: int = 0
    strikes: int = 0


@ds.push_your_luck(players=3, laps=2, limit=6, table_keeps=("strikes",))
def leftovers(turn: Leftover, dice):
    if dice.roll(["Hit", "Strike"]) == "Hit":
        return turn._replace(winnings=turn.winnings + 2)
    return turn._replace(strikes=turn.strikes + 1) if turn.strikes < 2 else ds.Bust(strikes=0)


@ds.push_your_luck(players=2, laps=1, limit=10)
def limit_pick(turn: Points, dice):
    return ds.Bank(50) if turn.winnings else [Points(10), Points(1)]


@pytest.mark.parametrize("game", [shield_pig, two_dice_pig, leftovers], ids=lambda game: game.name)
def test_logs_of_games_that_remember_and_see_the_table_pass(check, played, traced, game):
    trace, log = traced(game, "wavering:6", n=15), played(game, "wavering:6", n=15)
    for columns in (["rolls", "banked"], ["banked"]):
        found = check(game, log[["game", "player", *columns]].to_csv(), players=game.seats)
        assert list(found.problems.message) == []
        assert list(found.results.winner) == winners_of(trace)


@pytest.mark.parametrize(
    ("game", "log", "message"),
    [
        (shield_pig, ROLLED + "1,A,4 1 3,7 / 1,B,2 1 2,4 / 1,A,5 1 2,7", "went on after a bust"),
        (leftovers, ROLLED + "1,A,SHS,2 / 1,B,HS,2", "the turn busts at roll 2"),
        (two_dice_pig, ROLLED + "1,A,45,9 / 1,B,12,bust / 1,A,11,bust -5", "it should be -9"),
        (two_dice_pig, BANKED + "1,A,9 / 1,B,bust 0 / 1,A,-5", "no rolls can win"),
        (two_dice_pig, BANKED + "1,A,24 / 1,B,8 / 1,A,4", "after the game was over"),
        (limit_pick, BANKED + "1,A,10 / 1,B,50", "the nearest amount is 10"),
    ],
)
def test_misplays_of_kept_fields_losses_last_turns_and_limits(check, game, log, message):
    found = check(game, log)
    assert list(found.problems.row) == [log.count(" / ") + 1]
    assert message in found.problems.message[0]


@pytest.mark.parametrize("loss", ["-9", "−9", "(9)", "bust -9", "bust (-9)", "'-9"])
def test_ways_to_write_a_loss(check, loss):
    found = check(two_dice_pig, f"{ROLLED}1,A,45,9 / 1,B,23,5 / 1,A,11,{loss}")
    assert found.problems.empty and found.results.scores[0] == "A (0), B (5)"


def test_amounts_alone_own_up_to_the_kept_fields_that_they_hide(check):
    found = check(shield_pig, "Round,A,B / 1,9, / 2,12,")
    assert list(found.results.winner) == ["A"]
    assert any("do not show shield" in note and "not checked" in note for note in found.notes)


def test_a_turn_too_large_to_explore_is_checked_as_far_as_it_can_be(check, monkeypatch):
    @ds.push_your_luck(players=2, laps=1, limit=50)
    def large(turn: Points, dice):
        roll = dice.roll(6)
        return ds.Bust() if roll == 1 else Points(turn.winnings + roll)

    def ann_wins(winnings=0):
        """With 8, against a player who banks at 8, the higher of the two amounts."""
        if winnings >= 8:
            return (winnings == 8) / 2
        return (1 + sum(ann_wins(winnings + roll) for roll in range(2, 7))) / 6

    def too_large(self, opening):
        raise TurnTooLarge("It is too large.")

    monkeypatch.setattr(TurnRules, "graph", too_large)
    monkeypatch.setattr(review, "MOST_GAMES", 1)
    assert "these rolls win 9" in check(large, ROLLED + "1,A,4 5,8").problems.message[0]
    found = check(large, BANKED + "1,A,8 / 1,B,1")
    assert list(found.results.winner) == ["A"] and "not checked that each amount can be won" in str(found)
    assert found.chances.query("turn == 1").chance.iloc[0] == pytest.approx(ann_wins(), abs=0.05)


def test_a_wavering_player_is_told_from_amounts_alone(check, played):
    game = pig(laps=4, target=None, limit=40)
    log = played(game, ["wavering:12", "threshold:10"], n=60).drop(columns="rolls")
    wavering, steady = check(game, log.to_csv()).players.itertuples()
    assert 11 <= wavering.wavering <= 13 and steady.strategy == "threshold:10"


def test_a_designers_game_on_the_command_line(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coins.py").write_text(
        "from typing import NamedTuple\n"
        "import dreidel_sim as ds\n"
        "class Turn(NamedTuple):\n"
        "    winnings: int = 0\n"
        "@ds.push_your_luck(players=2, target=3, words=('stars', 'flips'))\n"
        "def coins(turn: Turn, dice):\n"
        "    return Turn(turn.winnings + 1) if dice.roll(['Heads', 'Tails']) == 'Heads' else ds.Bust()\n"
    )
    assert run(capsys, "playtest", "coins.py:coins", "--template", "log.csv")[0] == 0
    header = (tmp_path / "log.csv").read_text()
    assert header == "game,player,flips,banked,players\n"
    (tmp_path / "log.csv").write_text(header + "1,Ann,heads tails,bust\n1,Ben,HHH,3 stars\n")
    status, out, _ = run(capsys, "playtest", "coins.py:coins", "log.csv", "--out", "page")
    assert status == 0 and "No problems were found in 1 game" in out
    assert "stars_given_up" in (tmp_path / "page/players.csv").read_text()
