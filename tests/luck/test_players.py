"""Users' own strategies: caches, picks, and what a result says about who chose."""

from functools import cache, lru_cache
from typing import NamedTuple

import pytest
from luck.next_games import Hand, Scored, shield_pig, thrifty, two_dice_pig
from luck.push_games import pig
from support import assert_agree

import dreidel_sim as ds


def first_share(game, strategies):
    return ds.solve(game, strategies, metrics="win_share").estimate("win_share", 1).value


def plain(turn):
    return turn.winnings >= (2 if turn.lead > 0 else 8)


def with_a_memo():
    memo = {}

    def remembering(turn):
        if turn not in memo:
            memo[turn] = plain(turn)
        return memo[turn]

    return remembering


inner = lru_cache(maxsize=50)(plain)


@pytest.mark.parametrize("cached", [cache(plain), lambda turn: inner(turn), with_a_memo()])
def test_a_cached_strategy_still_sees_the_scores(cached):
    for _ in range(2):  # the second time, the cache is full
        assert first_share(pig(target=30), [cached, "threshold:10"]) == pytest.approx(0.356828, abs=1e-6)


def test_a_memo_that_forgets_the_scores_is_refused():
    memo = {}

    def forgetful(turn):
        if turn.winnings not in memo:
            memo[turn.winnings] = plain(turn)
        return memo[turn.winnings]

    with pytest.raises(ds.InputError, match="two ways"):
        first_share(pig(target=30), forgetful)


def test_a_strategy_may_look_its_position_up_among_turns():
    stops = {pig.position_type(winnings) for winnings in range(10, 30)}
    assert first_share(pig(target=20), lambda turn: turn in stops) == first_share(pig(target=20), "threshold:10")


def test_a_strategy_sees_the_tables_score_whatever_the_turn_does_to_its_own():
    @ds.push_your_luck(players=2, target=14)
    def scribbling(turn: Scored, dice, start):
        after = two_dice_pig.__wrapped__(turn._replace(score=start.score), dice)
        return after._replace(score=-1) if isinstance(after, Scored) else after

    def careful(turn):
        winnings, score = turn
        return winnings + score + turn.score > 9

    assert first_share(scribbling, careful) == pytest.approx(first_share(two_dice_pig(target=14), careful))


class Throw(NamedTuple):
    winnings: int = 0
    count: int = 0


@ds.push_your_luck(players=2, target=30)
def hog(turn: Throw, dice):
    if not turn.count:
        return [ds.Again(Throw(0, count)) for count in range(1, 6)]
    roll = dice.pool(turn.count, 6)
    return ds.Bust() if 1 in roll else ds.Bank(sum(roll))


def test_a_result_says_who_made_the_picks():
    unasked = ds.solve(hog.turn(), lambda turn: 3)
    three = ds.solve(hog.turn(), ds.Player(pick=lambda turn, picks: ds.Again(Throw(0, 3))))

    assert "<lambda> was never asked" in unasked.notes[0] and "best-ev made them" in unasked.notes[1]
    assert (three.estimate("banked").value, three.notes) == (pytest.approx(12 * (5 / 6) ** 3), ())
    assert not ds.solve(hog.turn(), "best-ev").notes
    assert "pick of Player" in ds.solve(pig.turn(), ds.Player(pick=lambda turn, picks: picks[0])).notes[0]
    assert "puts no value on how it leaves shield" in ds.solve(shield_pig, "best-ev").notes[0]
    assert not ds.solve(shield_pig, thrifty).notes


def test_a_pick_may_read_the_table():
    def more_when_behind(turn, picks):
        return picks[4 if turn.lead < 0 else 0]

    player = ds.Player(pick=more_when_behind)
    assert_agree(ds.simulate(hog, player, n=50_000, seed=1), ds.solve(hog, player))
    trace = ds.trace(hog, player, n=5, seed=1)
    picked = trace[trace["outcome"] == "roll"]
    is_behind = [scores[seat - 1] < scores[2 - seat] for seat, scores in zip(picked.seat, picked.scores, strict=True)]
    assert picked["count"].tolist() == [5 if behind else 1 for behind in is_behind]


def test_one_offer_from_two_positions_gets_a_pick_for_each():
    @ds.push_your_luck(laps=1)
    def fork(turn: Hand, dice):
        return ds.Again(Hand(0, dice.roll(2))) if turn.dice_left == 6 else [ds.Bank(4), ds.Bank(2)]

    player = ds.Player(pick=lambda turn, picks: picks[turn.dice_left - 1])
    assert ds.solve(fork.turn(), player).estimate("banked").value == pytest.approx(3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ds.Player("best-win"), "cannot be best-win"),
        (lambda: ds.Player("sharp"), "cannot be sharp"),
        (lambda: ds.Player(pick=2), "must be a function"),
        (lambda: ds.solve(hog, ds.Player(pick=lambda turn, picks: 2)), "must return one of the picks"),
        (lambda: ds.solve(hog, ds.Player(pick=lambda turn, picks: picks[9])), "IndexError"),
        (lambda: ds.solve("hells", ds.Player()), "another kind of game"),
    ],
)
def test_a_faulty_player(make, message):
    with pytest.raises(ds.InputError, match=message):
        make()


def test_after_turns_arguments_are_options():
    def fine(table, result, cost=2, sides=6, target=99, label=print):
        """cost: what a bust costs"""
        scores = list(table.scores)
        scores[result.player] -= cost * result.bust * (sides == 2 and target == 99 and label is print)
        return table._replace(scores=scores)

    game = ds.push_your_luck(players=2, laps=1, limit=2, after_turn=fine)(pig.__wrapped__)

    assert (game.rules["cost"], game.rules["target"], "cost" in game.turn().rules) == (2, "none", False)
    assert ds.solve(game(cost=4, sides=2), metrics="net").estimate("net", 1).value == pytest.approx(1 - 2)
    with pytest.raises(ds.InputError, match="Give it one default"):
        ds.push_your_luck(laps=1, after_turn=lambda table, result, sides=4: table)(pig.__wrapped__)


class Trailing(NamedTuple):
    lead: int
    winnings: int = 0


@pytest.mark.parametrize("measure", [ds.solve, lambda game, strategy: ds.simulate(game, strategy, n=200, seed=1)])
def test_the_notes_know_of_choices_that_only_a_later_turn_offers(measure):
    @ds.push_your_luck(players=2, laps=1, rounds=2, starter="random", limit=6)
    def mercy(turn: Trailing, dice):
        if turn.lead >= 0:
            return ds.Bank(dice.roll(2))
        return ds.Bust() if dice.roll(3) == 1 else [turn._replace(winnings=turn.winnings + gain) for gain in (1, 2)]

    [note] = measure(mercy, "threshold:3").notes
    assert "best-ev made them" in note
    assert not measure(mercy, ds.Player("threshold:3", lambda turn, picks: picks[0])).notes
    assert "never asked" in measure(mercy(target=1), "threshold:3").notes[0]


class Watching(NamedTuple):
    score: int
    lead: int
    winnings: int = 0


def test_scores_that_only_later_turns_make_are_foreseen():
    openings = set()

    @ds.push_your_luck(players=2, target=100)
    def halves(turn: Watching, dice):
        openings.add((turn.score, turn.lead))
        roll = dice.roll(6)
        if roll == 1:
            return ds.Bust(keep=turn.winnings // 2 if turn.lead < -20 else 0)
        return turn._replace(winnings=turn.winnings + roll)

    with pytest.raises(ds.InputError, match=r"begin in too many ways.*(score|lead)"):
        ds.simulate(halves, n=10_000, seed=1)
    assert len(openings) < 200
