"""best-win against a brute force that shares nothing with the engine, and in the corners where shortcuts fail."""

from functools import cache
from itertools import product
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dreidel_sim as ds
from dreidel_sim._luck.solvers import limits

TARGET, FLOOR = 3, -1


class Spot(NamedTuple):
    winnings: int = 0
    rolls: int = 0
    token: bool = True


_picks = st.lists(st.tuples(st.integers(-1, 2), st.booleans()), min_size=1, max_size=2)
_faces = st.lists(st.tuples(st.integers(1, 3), _picks | st.integers(-2, 0)), min_size=2, max_size=3)


def returned(turn, face):
    """A face is what a bust keeps, or some picks: a gain, and whether it turns the token over for 1 more or less."""
    if face == "jackpot":
        return ds.Bank(10)
    if isinstance(face, int) or turn.rolls == 2:
        return ds.Bust(keep=face if isinstance(face, int) else 0)
    bonus = 1 if turn.token else -1
    return [Spot(turn.winnings + gain + flips * bonus, turn.rolls + 1, turn.token != flips) for gain, flips in face]


def brute_force(faces, last_lap, rival_plays_best):
    """The first seat's win share, by backward induction over every turn. Hardly a game lasts 100."""
    total = sum(weight for weight, _ in faces)
    tables = list(product(product(range(FLOOR, TARGET), repeat=2), product([True, False], repeat=2)))
    later = dict.fromkeys(tables, 0.5)

    @cache
    def rolls(turn):
        return [(weight / total, returned(turn, face)) for weight, face in faces]

    def value(scores, tokens, seat, is_last):
        def ended(amount, token):
            after, kept = list(scores), list(tokens)
            after[seat], kept[seat] = max(FLOOR, after[seat] + amount), token
            if is_last or after[seat] >= TARGET:
                return (after[0] > after[1]) + (after[0] == after[1]) / 2
            return later[tuple(after), tuple(kept)]

        def after_roll(turn, result):
            if not isinstance(result, list):
                return ended(result.keep if isinstance(result, ds.Bust) else result.amount, turn.token)
            most = max(result, key=lambda pick: pick.winnings)
            if seat == 1 and not rival_plays_best and most.winnings >= 0:
                return ended(most.winnings, most.token)
            if seat == 1 and not rival_plays_best:
                return rolling(result[0])
            options = [ended(pick.winnings, pick.token) for pick in result] + [rolling(pick) for pick in result]
            return max(options) if seat == 0 else min(options)

        def rolling(turn):
            return sum(chance * after_roll(turn, result) for chance, result in rolls(turn))

        return rolling(Spot(token=tokens[seat]))

    turns = 2 * last_lap - 1 if last_lap else 100
    for number in reversed(range(turns)):
        later = {table: value(*table, number % 2, bool(last_lap) and number == turns - 1) for table in tables}
    return later[(0, 0), (True, True)]


@settings(max_examples=12)
@given(_faces, st.sampled_from([None, 2, 4, 36]), st.booleans())
def test_best_win_matches_a_brute_force(faces, last_lap, rival_plays_best):
    # Without a last lap the jackpot must end the game soon. With one it is rare, so that late laps count.
    faces = [*faces, (0.05 if last_lap else sum(weight for weight, _ in faces) / 3, "jackpot")]

    def rule(table, result):
        is_late = bool(last_lap) and table.lap >= last_lap
        return table._replace(scores=[max(FLOOR, score) for score in table.scores], over=is_late)

    @ds.push_your_luck(players=2, target=TARGET, limit=20, player_keeps=("token",), after_turn=rule)
    def game(turn: Spot, dice):
        return returned(turn, faces[dice.roll(range(len(faces)), [weight for weight, _ in faces])][1])

    rival = "best-win" if rival_plays_best else ds.Player(bank="threshold:0", pick=_most_if_banked)
    result = ds.solve(game, ["best-win", rival], metrics="win_share")
    assert share(result) == pytest.approx(brute_force(faces, last_lap, rival_plays_best), abs=1e-9)
    assert result.details["deviation_gain"] == 0


def _most_if_banked(turn, picks):
    most = max(picks, key=lambda pick: pick.winnings)
    return most if most.winnings >= 0 else picks[0]


def share(result):
    return result.estimate("win_share", 1).value


class Asked(NamedTuple):
    winnings: int = 0
    asked: bool = False


def duel(rule, hits, misses, **table):
    """A player passes, or shoots. A miss loses the game, and `rule` sees every other turn."""

    def after_turn(table, result):
        if result.bust:
            return table._replace(scores=(-1, 0) if result.player == 0 else (0, -1), over=True)
        return rule(table, result)

    @ds.push_your_luck(players=2, target=1000, after_turn=after_turn, **table)
    def game(turn: Asked, dice):
        if not turn.asked:
            return Asked(0, True)
        return ds.Bank(1000) if dice.roll([True, False], [hits, misses]) else ds.Bust()

    return game


def unchanged(table, result):
    return table


@pytest.mark.parametrize("last_lap", [40, 300])
def test_it_waits_for_a_rule_that_acts_late(last_lap):
    game = duel(lambda table, result: table._replace(over=table.lap >= last_lap), 9, 1, head_start="2/0")
    assert share(ds.solve(game, ["best-win", "threshold:0"], metrics="win_share")) == pytest.approx(1)


def test_a_rule_that_acts_too_late_to_list_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SHORT_TRY", limits.SHORT_TRY._replace(depth=900))
    game = duel(lambda table, result: table._replace(over=table.lap >= 10**6), 9, 1, head_start="2/0")
    with pytest.raises(ds.InputError, match="turns in a row here, and its limit is 900"):
        ds.solve(game, ["best-win", "threshold:0"])


def test_it_follows_a_long_loop_to_its_prize():
    """Each pass takes the first seat a step further, and the 200th wins. A shot wins, loses, or begins again."""

    def ring(table, result):
        if result.bust:
            return table._replace(scores=(0, 0))
        step = table.scores[0] + (result.player == 0)
        return table._replace(scores=(step, 0), over=not 0 <= step < 200)

    @ds.push_your_luck(players=2, limit=2000, after_turn=ring)
    def game(turn: Asked, dice):
        if not turn.asked:
            return Asked(0, True)
        return dice.roll([ds.Bust(), ds.Bank(1000), ds.Bank(-1000)])

    assert share(ds.solve(game, ["best-win", "threshold:0"], metrics="win_share")) == pytest.approx(1)


def test_it_takes_a_tiny_gain_that_repeats():
    @ds.push_your_luck(players=2, target=1, after_turn=lambda table, result: table._replace(over=result.bust))
    def game(turn: Asked, dice):
        if not turn.asked:
            return ds.Bank(1) if dice.roll([True, False], [1, 10**11]) else Asked(0, True)
        return ds.Bank(1) if dice.roll(10) <= 3 else ds.Bust(keep=-1)

    # Shooting wins 0.3, and both waiting for a one in 10**11 wins a half.
    assert share(ds.solve(game, ["best-win", "threshold:0"], metrics="win_share")) == pytest.approx(0.5, abs=1e-6)


def test_it_chooses_among_more_picks_than_16_bits_hold():
    @ds.push_your_luck(players=2, laps=1)
    def game(turn: Asked, dice):
        if turn.winnings:
            return ds.Bank(100_000 if turn.winnings == 16_999 else 0)
        return [Asked(winnings) for winnings in range(1, 17_000)]

    assert share(ds.solve(game, ["best-win", "best-ev"], metrics="win_share")) == pytest.approx(0.5)


def test_seats_that_would_rather_pass_for_ever_are_told_so():
    with pytest.raises(ds.InputError, match="rather pass for ever"):
        ds.solve(duel(unchanged, 1, 2), "best-win")


@pytest.mark.parametrize(
    ("hits", "misses", "rival", "wins"),
    [(2, 1, "best-win", 2 / 3), (1, 1, "best-win", 0.5), (1, 2, "threshold:0", 1 / 3)],
)
def test_a_game_that_could_stall_has_its_answer_where_nobody_would(hits, misses, rival, wins):
    assert share(ds.solve(duel(unchanged, hits, misses), ["best-win", rival])) == pytest.approx(wins)


def test_a_stalemate_that_play_avoids_counts_as_a_tie():
    """The first seat may win 0.4 at once, or go on to a duel in which neither would shoot."""

    class Opening(NamedTuple):
        winnings: int = 0
        asked: bool = False
        begun: bool = False

    @ds.push_your_luck(players=2, target=1, table_keeps=("begun",), after_turn=lambda t, r: t._replace(over=r.bust))
    def game(turn: Opening, dice, start, first_hits=4):
        if not turn.asked:
            return Opening(0, True, True)
        return ds.Bank(1) if dice.roll(10) <= (1 if start.begun else first_hits) else ds.Bust(keep=-1)

    assert share(ds.solve(game(first_hits=6), "best-win")) == pytest.approx(0.6)
    with pytest.raises(ds.InputError, match="rather pass for ever"):
        ds.solve(game, "best-win")
