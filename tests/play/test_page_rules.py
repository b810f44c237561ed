"""The page's JavaScript plays random games, and Python's rules follow them on the same draws."""

import json
import os
import random
import subprocess
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import deno
import pytest

import dreidel_sim as ds
from dreidel_sim._games.hells import rules as hells
from dreidel_sim._games.traps import rules as traps
from dreidel_sim._luck.turn.dice import TypedDice
from dreidel_sim._play.page import page_data
from dreidel_sim._playtest.reading.games import TableSize, read_games
from dreidel_sim._playtest.reading.header import LogFile
from dreidel_sim._playtest.rules_cell import as_played

EXAMPLES = Path(__file__).parents[2] / "examples"


def play_in_javascript(kind, cases, games=4):
    """For each game with its bots: the games that the page played, at tables of several sizes, and their log."""
    jobs = []
    for number, (game, bots) in enumerate(cases):
        box = game.play_box(bots)
        sizes = [seating.players for seating in box.seatings]
        own = len(box.first_seats)
        sizes = [own] * (games - 1) + [random.Random(number).choice(sizes)]
        jobs.append({"kind": kind, "box": page_data(game, box), "sizes": sizes, "seed": (number + 1) / 997})
    command = [deno.find_deno_bin(), "run", "--no-config", Path(__file__).with_name("play_games.js")]
    env = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
    done = subprocess.run(command, input=json.dumps(jobs), capture_output=True, encoding="utf-8", env=env, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_log_passes(game, result, folder):
    """By the part of `playtest` that reads a log and checks its rules. The model that follows would take seconds."""
    log, check = folder / "log.csv", game.log_check()
    log.write_bytes(result["log"].encode())
    logged, _ = read_games([LogFile(log, log.name, None, None)], check.reader(), TableSize(check.sizes, None, False))
    replays = check.replay_all(cache(partial(as_played, game, typed=())), logged)
    for replay, played in zip(replays, result["games"], strict=True):
        assert (replay.problems, replay.unchecked, replay.over) == ([], 0, True)
        assert list(replay.scores) == played["end"].get("scores", [])
        assert all(name == played["seats"][seat]["name"] for seat, name in replay.seats.items())


# Push-your-luck games


def follow_luck(game, played, lineups):
    """Play the same draws and options by the turn function and the referee, and compare everything on the way."""
    referee = game.referee
    function, steps = referee.turn.function, played["steps"]
    table, place = referee.opening, 0

    def words():
        nonlocal place
        while True:
            place += 1
            yield from ("".join(face.split()) for face in steps[place - 1]["faces"])

    while not table.over:
        [table] = [each for each in referee.openings(table) if each.seat == steps[place]["seat"]]
        position = opening = referee.opening_of(table)
        ending = None
        while ending is None:
            seen = steps[place]
            assert (seen["seat"], seen["winnings"]) == (table.seat, position.winnings)
            assert (seen["scores"], seen["playing"]) == (list(table.scores), list(table.playing))
            assert (seen["pot"], seen["round"], seen["lap"]) == (table.pot, table.round, table.lap)
            place += seen.get("faces") == []  # a call that draws nothing
            returned = function.run(position, dice := TypedDice(words()), opening)
            offer, option = function.read(returned, position, dice, opening), 0
            reaches_target = offer.asked and offer.asked.winnings >= referee.ceiling(table.scores[table.seat])
            if offer.is_choice and not reaches_target:
                option, place = steps[place]["option"], place + 1
                for lineup, chances in zip(lineups, steps[place - 1]["chances"], strict=True):
                    as_it_sees = lineup.referee.turn.function.read(returned, position, dice, opening)
                    assert chances == pytest.approx(chances_in_python(lineup, table, as_it_sees))
            if option < len(offer.endings):
                ending = offer.endings[option]
            else:
                position = offer.ways_on[option - len(offer.endings)]
        table = referee.after(table, ending)
    end = played["end"]
    assert place == len(steps)
    assert (end["over"], end["scores"], end["winners"]) == (True, list(table.scores), list(table.winners))


def chances_in_python(lineup, table, offer):
    play = lineup.plays[lineup.play_numbers(table.batch())[0]]
    graph = play.graph
    choice = graph.find_choice(offer)
    return play.weights()[len(graph.chances) :][graph.options_at[choice] : graph.options_at[choice + 1]].tolist()


def assert_luck_agrees(cases, folder):
    for (game, bots), result in zip(cases, play_in_javascript("luck", cases), strict=True):
        for players, games in groupby(result["games"], key=lambda played: len(played["seats"])):
            table = game.with_rules(players=players)
            lineups = [table.bind(bot).lineup for bot in bots]
            for played in games:
                follow_luck(table, played, lineups)
        assert_log_passes(game, result, folder)


class Spot(NamedTuple):
    pot: int
    winnings: int = 0
    token: bool = True
    heat: int = 0


def wander(turn: Spot, dice, start):
    """It has picks, kept fields, a loss, a second draw that hangs on the first, and a call that draws nothing."""
    if turn.heat == 2:
        return [ds.Bust(keep=-1, heat=0), ds.Again(turn._replace(heat=0, winnings=0))]
    face = dice.roll(["sun", "moon", "sun", "void", "star"], [1, 2, 1, 0, 1])
    if face == "moon":
        saved = [turn._replace(token=False)] if turn.token else []
        return [ds.Bust(keep=turn.winnings // 2, heat=turn.heat + 1), *saved]
    low, high = dice.pool(2, 2) if face == "star" else (1, 1 + start.token)
    if turn.winnings >= 3:
        return ds.Bank(turn.winnings + low)
    return [turn._replace(winnings=turn.winnings + high, heat=1), turn._replace(winnings=turn.winnings + low)]


class Trailing(NamedTuple):
    winnings: int = 0
    lead: int = 0


def catch_up(turn: Trailing, dice):
    if dice.roll(3 + (turn.lead < 0)) == 1:
        return ds.Bust()
    return turn._replace(winnings=turn.winnings + 2) if turn.winnings < 2 else ds.Bank(turn.winnings + 2)


class Scored(NamedTuple):
    winnings: int = 0
    score: int = 0
    round: int = 1


def halve(turn: Scored, dice):
    if dice.roll(3) == 1:
        return ds.Bust(keep=-(turn.score // 2) if turn.round == 1 else 0)
    return turn._replace(winnings=turn.winnings + 1) if turn.winnings < 2 else ds.Bank(4)


def moody(turn):
    return 0.25 if turn.lead > 0 and turn.score % 2 else turn.winnings > 1


def last_pick(turn, picks):
    return picks[-1]


def random_table(rng):
    has_pot, players = rng.random() < 0.8, rng.randint(2, 4)
    ending = rng.choice([{}, {}, {"equal_turns": True}, {"last_turn": True}])
    rules = {
        "players": players,
        "rounds": rng.choice([1, 2, 3]),
        "starter": rng.choice(["same", "rotate", "random", "loser"]),
        "order": rng.choice(["around", "snake", "leader-first"]),
        "laps": rng.choice([None, 1, 2]),
        "target": rng.choice([5, 8] if ending else [None, None, 6]),
        "limit": rng.choice(["auto", "auto", 3]),
        "head_start": [rng.randint(0, 3) for _ in range(players)],
        **ending,
    }
    if has_pot:
        rules |= {"ante": rng.randint(1, 2), "pot": rng.choice(["auto", 3, 6]), "purse": rng.choice([None, 2, 4])}
        rules["refill"] = rng.choice(["never", "never", "empty", "turn"])
    if rules.get("refill") != "never" and not rules["target"]:
        rules["laps"] = 2
    if has_pot:
        return ds.push_your_luck(player_keeps=("token",), table_keeps=("heat",), **rules)(wander)
    return ds.push_your_luck(**rules)(rng.choice([catch_up, halve]))


def test_random_tables_play_alike(tmp_path):
    rng = random.Random(1)
    cases = [(random_table(rng), ["wavering:2", "chaser:1"]) for _ in range(30)]
    assert_luck_agrees(cases, tmp_path)


def test_every_kind_of_bot_plays_as_it_does_in_python(tmp_path):
    kept = ds.push_your_luck(player_keeps=("token",), table_keeps=("heat",), players=2, head_start="0/1")
    race = kept(wander)(refill="turn", pot=4, target=6, last_turn=True)
    bots = [moody, ds.Player(bank="threshold:2", pick=last_pick), "best-ev"]
    cases = [
        (race, bots),
        (race(laps=2), ["best-win", "sharp:quick"]),
        (ds.Dreidel(players=3, pot=3, refill="turn", laps=2, order="leader-first", head_start="0/0/1"), ["best-win"]),
        (ds.Dreidel(players=2, pot=4, order="snake", head_start="1/0"), ["best-win"]),
    ]
    assert_luck_agrees(cases, tmp_path)


class Handful(NamedTuple):
    winnings: int = 0
    count: int = 0


def handful(turn: Handful, dice):
    """The player first chooses how many dice to throw. Their faces are words, pairs and numbers with signs."""
    if not turn.count:
        return [ds.Again(turn._replace(count=count)) for count in (1, 2)]
    fell = dice.pool(turn.count, ["red hot", "red", "Blue", "red"])
    gain = dice.roll([(1, 1), (1, 2)])[1] if "red hot" in fell else dice.roll([-1, 10, 2])
    return ds.Bust() if "Blue" in fell else Handful(min(12, max(0, turn.winnings + gain)))


def test_odd_faces_and_a_choice_before_the_dice_play_alike(tmp_path):
    assert_luck_agrees([(ds.push_your_luck(players=2, target=12, head_start="0/0")(handful), ["best-ev"])], tmp_path)


def test_the_dreidel_a_variant_and_farkle_play_alike(tmp_path):
    cases = [
        (ds.load(EXAMPLES / "second_draft.toml").with_rules(pot=3), ["chaser:2"]),
        (ds.load(f"{EXAMPLES / 'farkle.py'}:farkle").with_rules(target=400, limit=450, to_open=200), ["best-ev"]),
        (ds.Dreidel(ante=1, faces="1/2/2/1"), ["threshold:4/3/2"]),
    ]
    assert_luck_agrees(cases, tmp_path)
    evening = ds.playtest(cases[-1][0], tmp_path / "log.csv")
    assert (evening.games, len(evening.problems)) == (4, 0)
    assert '=HYPERLINK("x")\nToo long, "really"' in evening.opinions.notes.tolist()


# The two small games


def test_trips_and_traps_plays_alike(tmp_path):
    rng = random.Random(1)
    games = [
        ds.Traps(
            players=rng.randint(2, 5),
            markers=rng.randint(1, 3),
            die=rng.choice([4, 6, 100]),
            refund=rng.random() < 0.7,
            on_trap=rng.choice(["safe", "trapped"]),
            winner=rng.choice(["survivor", "trap-holder", "lowest-trip"]),
        )
        for _ in range(30)
    ]
    results = play_in_javascript("traps", [(game, None) for game in games])
    for game, result in zip(games, results, strict=True):
        for played in result["games"]:
            rules = game.with_rules(players=len(played["seats"]))
            table = traps.new_table(rules)
            for step, after in zip(played["steps"], [*played["steps"][1:], played["end"]], strict=True):
                table, _ = traps.step(rules, table, int(step["faces"][0]))
                seats = table.seats
                assert (after["seat"], after["over"], after["markers"]) == (seats.seat, seats.over, list(seats.markers))
                assert (after["trip"], after["trap"]) == (table.trip, table.trap)
            assert played["end"]["winners"] == [seat for seat in [traps.winner(rules, seats)] if seat is not None]
        assert_log_passes(game, result, tmp_path)
    assert ds.playtest(game, tmp_path / "log.csv").problems.empty


def highest(view):
    return view.candidates[-1]


def starts_low(codes):
    return [code for code in codes if code[0] == 1]


def test_hells_plays_alike(tmp_path):
    rng = random.Random(1)
    games = [
        ds.Hells(
            length=3 if layers < 10 else 2,
            layers=layers,
            guess_limit=rng.randint(3, 6),
            repeats=rng.random() < 0.7,
            demons=rng.choice(["matched", "present"]),
            feedback=rng.choice(["counts", "places"]),
        )
        for layers in [11, 4, *rng.choices([3, 4, 5], k=10)]
    ]
    bots = [highest, starts_low, "forgetful:1", "random-consistent"]
    results = play_in_javascript("hells", [(game, bots) for game in games], games=8)
    memories = {"forgetful:1": 1, "random-consistent": 100, "highest": 100, "": 0}
    for game, result in zip(games, results, strict=True):
        for played in result["games"]:
            (guesser, setter), steps = (seat["bot"] for seat in played["seats"]), played["steps"]
            secret, heard = tuple(steps[0]["code"]), []
            assert not setter or secret[0] == 1
            for step, after in zip(steps[1:], [*steps[2:], played["end"]], strict=True):
                guess, fitting = tuple(step["code"]), hells.all_codes(game)
                for earlier in heard[max(0, len(heard) - memories[guesser]) :]:
                    fitting = hells.fitting(game, fitting, *earlier)
                assert guess == fitting[-1] if guesser == "highest" else guess in fitting
                heard.append((guess, hells.answer(game, secret, guess)))
                assert after["answer"] == hells.show_answer(heard[-1][1])
                assert after["over"] == hells.is_over(game, len(heard), guess == secret)
            assert played["end"]["winners"] == [0 if hells.guesser_wins(game, len(heard), guess == secret) else 1]
        assert_log_passes(game, result, tmp_path)
    assert ds.playtest(game, tmp_path / "log.csv").problems.empty
