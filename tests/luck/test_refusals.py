"""Mistakes in a designer's functions get a message with the line or the position at fault."""

import itertools
import random
import time
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from luck.random_games import Grab, Points, gather, grab

import dreidel_sim as ds
from dreidel_sim._core.streams import new_stream
from dreidel_sim._luck.kernels.turn_simulators import ByDraws


class Noted(NamedTuple):
    winnings: int = 0
    note: object = ()


def game_of(play, **table):
    def faulty(turn: Noted, dice):
        return play(turn, dice)

    return ds.push_your_luck(**({"players": 2, "laps": 2} | table))(faulty)


def rerolls(turn, dice):
    while dice.roll(6) == 6:
        pass
    return ds.Bank(1)


TURN_FAULTS = {
    "an exception": (lambda t, d: ds.Bank(6 // (d.roll(3) - 2) % 5), r"ZeroDivisionError.*drawing 2\)\n.*6 // "),
    "a misspelt field": (lambda t, d: Noted(t.winings), "Did you mean 'winnings'"),
    "a missing return": (lambda t, d: None if d.roll(6) == 4 else ds.Bust(), r"None at Noted.*drawing 4"),
    "a fraction": (lambda t, d: ds.Bank(d.roll(2) / 2), r"Bank\(amount=0.5\).*whole number"),
    "half a keep": (lambda t, d: ds.Bust(keep=-0.5), "What a bust keeps"),
    "a field that is not kept": (lambda t, d: ds.Bust(note=1), "note is not a field that is named in player_keeps"),
    "not a number": (lambda t, d: Noted(float("nan")), "whole number"),
    "a bare number": (lambda t, d: 3, "must return a Noted"),
    "a tuple of picks": (lambda t, d: (Noted(1), Noted(2)), "a list of those"),
    "an empty list": (lambda t, d: [], "must not be empty"),
    "no brackets": (lambda t, d: ds.Bust, "with the brackets"),
    "Again of a number": (lambda t, d: ds.Again(3), "takes a Noted"),
    "a list in a field": (lambda t, d: Noted(0, [1]), "hashable"),
    "its own chance": (lambda t, d: ds.Bank(random.randrange(2)), "one path two ways"),
    "its own sides": (lambda t, d: ds.Bank(d.roll(random.randrange(2, 5))), "one path two ways"),
    "a memory": (lambda t, d, calls=itertools.count(): ds.Bank(next(calls) // 100 % 2), "two ways"),  # noqa: B008
    "no way out": (lambda t, d: ds.Again(Noted(0, 1)) if t.note or d.roll(2) == 1 else ds.Bust(), "for ever.*note=1"),
    "doubling": (lambda t, d: Noted(2 * t.winnings + 1), "at most 10,000,000. Give the game a limit"),
    "a growing record": (lambda t, d: Noted(0, (*t.note, d.roll(6))), "field note grow without limit"),
    "a loop of rolls": (rerolls, r"ds.Again(.|\n)*while dice.roll"),
    "ten single dice": (lambda t, d: ds.Bank(sum(d.roll(6) for _ in range(10))), "use dice.pool"),
    "too many paths": (lambda t, d: Noted(t.winnings + sum(d.roll(6) for _ in range(7))), "paths of draws.*limit"),
    "too large a pool": (lambda t, d: ds.Bank(sum(d.pool(30, 20))), "more than 1,000,000 ways"),
    "no sides": (lambda t, d: ds.Bank(d.roll(0)), "number of sides"),
    "a set of faces": (lambda t, d: ds.Bank(d.roll({1, 2})), "faces must be a list"),
    "a dict of weights": (lambda t, d: ds.Bank(d.roll([1, 2], {1: 5, 2: 1})), "weights must be a list"),
    "too few weights": (lambda t, d: ds.Bank(d.roll(3, [1, 1])), "3 faces but 2 weights"),
    "no weight": (lambda t, d: ds.Bank(d.roll(2, [0, 0])), "one above"),
    "another method": (lambda t, d: ds.Bank(d.choice([1])), r"no 'choice', only roll.*\n[^\n]*$"),
}


@pytest.mark.parametrize(("play", "message"), TURN_FAULTS.values(), ids=TURN_FAULTS)
def test_a_faulty_turn(play, message):
    with pytest.raises(ds.InputError, match=message) as refusal:
        ds.simulate(game_of(play), n=10)
    assert "test_refusals.py, line" in str(refusal.value)


@pytest.mark.parametrize(
    ("play", "limit", "message"),
    [
        (lambda t, d: Noted(t.winnings + d.roll(6)), None, "Give the game a limit"),
        (lambda t, d: Noted(t.winnings + d.roll(6)), 90_000, "Lower limit from 90,000"),
        (lambda t, d: ds.Again(Noted(t.winnings + d.roll(6))), 20, "limit=20 ends a turn only where"),
        (lambda t, d: Noted(0, (t.note or 0) + 1), 20, "A field that only grows"),
    ],
)
def test_too_many_positions(play, limit, message, monkeypatch):
    monkeypatch.setattr("dreidel_sim._luck.turn.size.MAX_POSITIONS", 2000)
    with pytest.raises(ds.InputError, match=f"more than 2,000 positions.*{message}"):
        ds.solve(game_of(play, limit=limit))


def test_winnings_that_fall_without_end_are_refused_even_to_simulate(monkeypatch):
    monkeypatch.setattr("dreidel_sim._luck.turn.size.MAX_POSITIONS", 5000)
    with pytest.raises(ds.InputError, match="bounds gains only"):
        ds.simulate(game_of(lambda t, d: Noted(t.winnings + d.roll([-1, 1])), limit=5), "threshold:3", n=10)


def spins(turn, dice):
    if dice.roll(2) == 1:
        return "a word"
    return ds.Bust()


def test_a_wrong_return_is_placed_at_its_line():
    def wrong_rule(table, result):
        if result.bust:
            return table.scores
        return table

    def wrong_player(turn):
        if turn.winnings > 1:
            return "yes"
        return False

    with pytest.raises(ds.InputError, match=r'line \d+: return "a word"'):
        ds.solve(game_of(spins))
    with pytest.raises(ds.InputError, match=r"line \d+: return table.scores"):
        ds.solve(ds.push_your_luck(laps=1, after_turn=wrong_rule)(gather))
    with pytest.raises(ds.InputError, match=r'line \d+: return "yes"'):
        ds.solve(ds.push_your_luck(laps=1)(gather), wrong_player)


def declare(fields, defaults, **table):
    kind = NamedTuple("Turn", fields)
    kind._field_defaults = defaults

    def mine(turn: kind, dice):
        return ds.Bust()

    return ds.push_your_luck(**({"laps": 1} | table))(mine)


@pytest.mark.parametrize(
    ("fields", "defaults", "table", "message"),
    [
        (["points"], {"points": 0}, {}, "needs the field"),
        (["winnings"], {"winnings": 0.5}, {}, "whole number"),
        (["left", "winnings"], {"winnings": 0}, {}, "left of Turn needs a default"),
        (["winnings", "kept"], {"winnings": 0, "kept": ([],)}, {}, "hashable"),
        (["winnings", "lap"], {"winnings": 0}, {"player_keeps": ("lap",)}, "cannot hold lap"),
        (["winnings", "keep"], {"winnings": 0, "keep": 0}, {"table_keeps": ("keep",)}, "has that keyword"),
        (["winnings", "token"], {"winnings": 0, "token": 0}, {"table_keeps": ("tokn",)}, "Did you mean 'token'"),
        (["winnings", "a"], {"winnings": 0, "a": 0}, {"table_keeps": "a", "player_keeps": "a"}, "in both"),
        (["winnings"], {"winnings": 0}, {"ante": 3}, "no field called pot"),
        (["winnings"], {"winnings": 0}, {"targit": 3}, "Did you mean 'target'"),
        (["winnings"], {"winnings": 0}, {"laps": None}, "no way to end"),
        (["pot", "winnings"], {"winnings": 0}, {"laps": None, "refill": "turn"}, "no way to end"),
        (["winnings"], {"winnings": 0}, {"players": 2, "target": 5, "head_start": "0/5"}, "reaches target"),
        (["winnings"], {"winnings": 0}, {"words": "gelt"}, "words names the score and the draw"),
        (["winnings"], {"winnings": 0}, {"words": ("gelt", "turns")}, "clashes"),
        (["winnings"], {"winnings": 0}, {"after_turn": 3}, "after_turn must be a function"),
    ],
)
def test_a_faulty_declaration(fields, defaults, table, message):
    with pytest.raises(ds.InputError, match=message):
        declare([(name, int) for name in fields], defaults, **table)


def test_a_faulty_signature():
    def unannotated(turn, dice): ...
    def clashing(turn: Points, dice, target=3): ...

    with pytest.raises(ds.InputError, match="must name your own NamedTuple"):
        ds.push_your_luck(laps=1)(unannotated)
    with pytest.raises(ds.InputError, match="name of a table option"):
        ds.push_your_luck(laps=1)(clashing)


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("threshold:10/8/3", "needs a field called aside"),
        ("share:0.5", "needs a field called pot"),
        ("chaser:3", "needs rivals"),
        ("best-win", "needs rivals"),
        (lambda turn: 1.5, "returned 1.5"),
        (lambda turn: turn.aside > 1, "AttributeError"),
        (lambda turn: turn.leed > 1, "Did you mean 'lead'"),
        (ds.Player("chaser:3"), "needs rivals"),
    ],
)
def test_a_strategy_that_does_not_fit(strategy, message):
    with pytest.raises(ds.InputError, match=message):
        ds.solve(ds.push_your_luck(laps=1)(gather).turn(), strategy)


TABLE_FAULTS = {
    "an exception": (lambda table, result: table.scores[7], r"IndexError.*Table\(scores"),
    "a missing return": (lambda table, result: None, "returned None"),
    "a fraction": (lambda table, result: table._replace(scores=(0.5, 0)), "2 whole numbers"),
    "a score too few": (lambda table, result: table._replace(scores=(1,)), "2 whole numbers"),
    "scores by seat": (lambda table, result: table._replace(scores={0: 1.5, 1: 2}), "cannot be a dict"),
    "a negative pot": (lambda table, result: table._replace(pot=-1), "pot must be a whole number"),
    "an unknown player": (lambda table, result: table._replace(queue=(2,)), "numbered from 0 to 1"),
    "a bare player": (lambda table, result: table._replace(queue=0), "queue must be a tuple"),
    "a long queue": (lambda table, result: table._replace(queue=(0,) * 26), "25 turns at most"),
    "a word for over": (lambda table, result: table._replace(over="yes"), "True or False"),
    "a new round": (lambda table, result: table._replace(round=3), "'round' is not among"),
    "its own chance": (lambda table, result: table._replace(pot=random.randrange(1, 900)), "two ways"),
}


@pytest.mark.parametrize("run", [ds.solve, ds.trace, lambda game: ds.simulate(game, n=50)])
@pytest.mark.parametrize(("after_turn", "message"), TABLE_FAULTS.values(), ids=TABLE_FAULTS)
def test_a_faulty_after_turn(after_turn, message, run):
    with pytest.raises(ds.InputError, match=message) as refusal:
        run(ds.push_your_luck(players=2, ante=2, laps=2, after_turn=after_turn)(grab))
    assert "test_refusals.py, line" in str(refusal.value)


def test_after_turn_may_answer_in_any_whole_numbers():
    def unusual(table, result):
        scores = (Fraction(score) for score in table.scores)
        return table._replace(scores=scores, pot=float(table.pot), queue=np.array(table.queue), over=np.False_)

    plain, ruled = (ds.push_your_luck(players=2, ante=2, after_turn=each)(grab) for each in (None, unusual))
    assert ds.solve(ruled).metrics["value"].tolist() == pytest.approx(ds.solve(plain).metrics["value"].tolist())


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        (game_of(lambda t, d: Noted(1)).turn(), "greedy"),
        (game_of(lambda t, d: ds.Bust(), laps=None, target=20), "greedy"),
        (game_of(lambda t, d: Noted(t.winnings + 1) if d.roll(2) == 1 else ds.Bust(), laps=None, target=60), "greedy"),
        (ds.push_your_luck(players=2, after_turn=lambda table, result: table)(gather), "threshold:1"),
    ],
    ids=["never banks", "never scores", "seldom scores", "after_turn never ends it"],
)
def test_an_endless_game_stops_the_run(game, strategy, monkeypatch):
    monkeypatch.setattr("dreidel_sim._luck.kernels.headway.IDLE_TURNS", 2000)
    with pytest.raises(ds.InputError, match="endless in practice"):
        ds.simulate(game, strategy, n=1000, seed=1)


class Life(NamedTuple):
    winnings: int = 0
    alive: bool = True


@ds.push_your_luck(players=2, target=1, player_keeps=("alive",), after_turn=lambda table, result: table)
def seldom_stuck(turn: Life, dice):
    """One game in a hundred has nobody left who can score."""
    return ds.Bank(1) if turn.alive and dice.roll(10) > 1 else ds.Bust(alive=False)


def test_a_game_that_is_seldom_stuck_is_stopped_long_before_a_million_draws(monkeypatch):
    monkeypatch.setattr("dreidel_sim._luck.kernels.headway.IDLE_TURNS", 500)
    with pytest.raises(ds.InputError, match="without a round ending"):
        ds.simulate(seldom_stuck, n=1000, seed=1)
    with pytest.raises(ds.InputError, match="without a round ending"):
        simulator, starts = seldom_stuck.bind().simulator, seldom_stuck.referee.opening.batch().repeat(1000, axis=0)
        simulator.play_out(starts, new_stream(np.random.SeedSequence(1)), np.zeros(1, np.int64))


def test_a_game_that_makes_no_headway_is_stopped_on_every_path(monkeypatch):
    for module in ("replay", "kernels.headway"):
        monkeypatch.setattr(f"dreidel_sim._luck.{module}.IDLE_TURNS", 500)
    scoreless = game_of(lambda t, d: ds.Bust(), laps=None, target=20)
    with pytest.raises(ds.InputError, match="endless in practice"):
        ds.solve(scoreless)
    with pytest.raises(ds.InputError, match="without anyone scoring"):
        ds.trace(scoreless)
    monkeypatch.setattr("dreidel_sim._luck.kernels.games.turn_simulator", ByDraws)  # Python then runs between turns
    with pytest.raises(ds.InputError, match="without anyone scoring"):
        ds.simulate(scoreless, "threshold:3")
    long_but_moving = game_of(lambda t, d: ds.Bank(1), laps=None, target=600)
    assert len(ds.trace(long_but_moving)) == 1199
    assert ds.simulate(long_but_moving, n=8, metrics=["lead_changes", "turns"]).estimate("turns").value == 1199


def test_a_function_that_does_not_return_is_named_while_the_run_waits(monkeypatch):
    told = []  # with `capsys` in their closures, fingerprinting these functions would walk through all of pytest
    monkeypatch.setattr("dreidel_sim._core.watchdog.PATIENCE", 0.1)
    monkeypatch.setattr("dreidel_sim._core.watchdog.note", told.append)

    def wait_until_named(name):
        deadline = time.monotonic() + 20
        while not any(name in each for each in told):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        named.add(name)

    def slow_rule(table, result):
        wait_until_named("a call of slow_rule has not ended")
        return table

    @ds.push_your_luck(players=2, laps=1, pot=3, after_turn=slow_rule)
    def slow_turn(turn: Grab, dice):
        wait_until_named("a call of slow_turn at Grab(pot=3, winnings=0) has not ended")
        return ds.Bust() if turn.winnings else Grab(turn.pot, 1)

    def slow_player(turn):
        wait_until_named("a call of the strategy slow_player has not ended")
        return True

    named = set()
    ds.simulate(slow_turn, slow_player, n=1)
    assert len(named) == 3


def test_doubles_that_must_always_roll_again_are_refused_early():
    calls = itertools.count()

    def play(turn, dice):
        next(calls)
        low, high = dice.pool(2, 6)
        after = Noted(turn.winnings + low + high)
        if low == 1:
            return ds.Bust()
        return ds.Again(after) if low == high else after

    with pytest.raises(ds.InputError, match=r"past its limit.*Return ds.Bank"):
        ds.solve(game_of(play, target=100))
    assert next(calls) < 100_000


def test_a_refused_decorator_is_named_with_its_line(tmp_path):
    source = "import dreidel_sim as ds, typing\nclass Turn(typing.NamedTuple):\n    winnings: int = 0\n"
    (tmp_path / "mine.py").write_text(source + "@ds.push_your_luck()\ndef mine(turn: Turn, dice): ...\n")
    with pytest.raises(ds.InputError, match=r"no way to end.*\n.*mine.py, line 4: @ds"):
        ds.solve(f"{tmp_path}/mine.py:mine")


def test_equal_turns_without_a_target_is_named_as_idle():
    assert "no target" in ds.solve(ds.Dreidel(players=2, equal_turns=True)).notes[0]
    assert not ds.solve(ds.Dreidel(players=2, equal_turns=True, target=6)).notes


def test_a_race_whose_scores_sink_is_stopped():
    @ds.push_your_luck(players=2, target=5)
    def sinking(turn: Noted, dice):
        return ds.Bank(1) if dice.roll(3) == 1 else ds.Bust(keep=-1)

    with pytest.raises(ds.InputError, match="Every score has fallen to -5,00"):
        ds.simulate(sinking, n=100, seed=1)


def test_a_pick_at_random_is_not_told_to_return_a_chance():
    game = game_of(lambda turn, dice: [ds.Bank(amount) for amount in range(9)])
    rng = random.Random(1)

    with pytest.raises(ds.InputError, match=r"not on random or on earlier calls\.$"):
        ds.solve(game.turn(), ds.Player(pick=lambda turn, picks: rng.choice(picks)))
