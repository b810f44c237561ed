"""The kernels, held to the readable rules on the same draws. These tests also run with bounds checked."""

from collections import defaultdict
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from luck.plain_table import PlainGame
from luck.random_games import Points, follow, lineups, random_tables, random_turns
from support import assert_agree

import dreidel_sim as ds
from dreidel_sim._core.streams import fill, new_stream
from dreidel_sim._luck.kernels import game_kernel, strides
from dreidel_sim._luck.kernels.games import GameSimulator
from dreidel_sim._luck.kernels.tally import GameTally, Highest, new_tally
from dreidel_sim._luck.kernels.turn_kernel import draws_of, new_batch, place_of
from dreidel_sim._luck.kernels.turn_simulators import ByDraws
from dreidel_sim._luck.table.views import views_of
from dreidel_sim._luck.turn.dice import ThrownDice
from dreidel_sim._luck.turn.function import Ending

HALT = np.zeros(1, np.int64)
seeds = st.integers(0, 999)


def stream_of(seed):
    return new_stream(np.random.SeedSequence(seed))


def row_shares(tables, word):
    """Each step of one alias row, with its share of all the random numbers."""
    shift, first = word & 63, word >> strides.PLACE_BIT & strides.PLACE_MASK
    shares = defaultdict(float)
    for cell in range(1 << (32 - shift)):
        below_cut = int(tables.cuts[first + cell]) - (cell << shift)
        assert 0 <= below_cut <= 1 << shift
        shares[int(tables.steps[2 * (first + cell)])] += below_cut / 2**32
        shares[int(tables.steps[2 * (first + cell) + 1])] += ((1 << shift) - below_cut) / 2**32
    return shares


@settings(max_examples=20)
@given(random_turns, st.integers(1, 8), st.sampled_from([1, 150, 600, 100_000]), st.sampled_from([0, 50, 10**6]))
def test_the_stride_rows_give_each_path_its_chance(turn, aim, budget, most_moves):
    play = turn.game(laps=1).turn().bind(f"wavering:{aim}").turn_play
    with patch.object(strides, "_MOST_MOVES", most_moves):
        tables, first_state = strides.tabulate(play, budget, np.arange(len(play.graph.endings)))
    rows, ended, going = {}, defaultdict(float), {(first_state, 0): 1.0}
    while going:
        later = defaultdict(float)
        for (word, draws), mass in going.items():
            if word not in rows:
                rows[word] = row_shares(tables, word)
            for step, share in rows[word].items():
                more, after = divmod(step, 1 << strides.DRAWS_BIT)
                if after >> strides.GOING_BIT:
                    later[after, draws + more] += mass * share
                else:
                    banked, bust, *_ = play.graph.ending(after >> strides.PLACE_BIT)
                    ended[banked, bust, draws + more] += mass * share
        going = {key: mass for key, mass in later.items() if mass > 1e-12}

    expected = follow(turn, lambda winnings: min(1, max(0, winnings / aim - 0.5)))
    assert max(abs(ended[key] - expected[key]) for key in {*ended, *expected}) < 1e-8


class Recorded(ByDraws):
    """Walks the turns of one game, and keeps how they went."""

    def __init__(self, lineup):
        super().__init__(lineup)
        self.endings, self.draws = [], 0

    def walk(self, stream, batch, count, halt):
        played = super().walk(stream, batch, count, halt)
        self.endings.append(self.laid_out().endings[place_of(batch.states[0])].tolist())
        self.draws += draws_of(batch.states[0])
        return played


@given(random_tables(most_players=5, most_rounds=4), seeds, st.data())
def test_the_kernel_counts_a_game_as_the_plain_table_does(game, seed, data):
    match = game.bind(data.draw(lineups(game)), ["lead_changes", "comeback_rate"])
    recorded = Recorded(match.lineup)
    simulator, tally = GameSimulator(match.lineup, recorded), new_tally(match.game.seats, 4096)
    simulator._games_end = True
    assert simulator.simulate(stream_of(seed), 1, HALT, tally, follows_lead=True)
    evidence = match.evidence(tally._replace(highest=Highest(tally.highest)), 1)

    endings = iter(recorded.endings)
    plain = PlainGame(game, lambda *_: next(endings)[:3], draw_lot=lambda seats: seats[next(endings)[0]]).play()
    assert next(endings, None) is None
    expected = plain.figures() | {("rolls", None): recorded.draws}
    expected["bust_rate", None] = sum(result.bust for result in plain.results) / len(plain.results)
    assert {key: evidence[key].estimate().value for key in expected} == pytest.approx(expected)


class Refereed(GameSimulator):
    _needs_referee = True


def ignore(_tables, _games):
    """A game that is watched is played in lanes, and never in lockstep."""


@settings(max_examples=150)
@given(random_tables(most_players=6, most_rounds=4, table_rules=[None]), seeds, st.data())
def test_the_lanes_play_the_same_games_as_the_referee(game, seed, data):
    """From the opening, and from tables in mid-game. With few lanes, each is used for several games."""
    match, seen = game.bind(data.draw(lineups(game))), []
    simulators = GameSimulator(match.lineup), Refereed(match.lineup)
    simulators[1]._games_end = True
    tallies = new_tally(game.seats, 4096), new_tally(game.seats, 4096)
    with patch.multiple(game_kernel, _CACHED_LANES=20, _REFEREED_LANES=20):
        for simulator, tally in zip(simulators, tallies, strict=True):
            assert simulator.simulate(stream_of(seed), 50, HALT, tally, follows_lead=True)
        starts = match.referee.opening.batch().repeat(4, axis=0)
        simulators[0].play_out(starts, stream_of(seed), HALT, lambda tables, _games: seen.append(tables))
        later = np.concatenate(seen)[-50:]
        winners = [
            each.play_out(later, stream_of(seed), HALT, watch).tolist()
            for each, watch in zip(simulators, (None, ignore), strict=True)
        ]
    for name, ours, theirs in zip(GameTally._fields, *tallies, strict=True):
        assert np.array_equal(ours, theirs), name
    assert winners[0] == winners[1]


@settings(max_examples=30)
@given(random_tables(most_players=5, most_rounds=4), seeds, st.data())
def test_a_game_in_lockstep_goes_as_it_does_in_a_lane(game, seed, data):
    simulator, start = Refereed(game.bind(data.draw(lineups(game))).lineup), game.referee.opening.batch()
    streams = stream_of(seed), stream_of(seed)
    for _ in range(3):
        assert simulator.play_out(start, streams[0], HALT) == simulator.play_out(start, streams[1], HALT, ignore)
    assert np.array_equal(*streams)


@settings(max_examples=30)
@given(random_tables(), seeds, st.data())
def test_the_kernel_finds_the_play_that_the_lineup_gives_a_table(game, seed, data):
    """It looks plays up by a key, so a key that left out something that matters would give another's play."""
    match, seen = game.bind(data.draw(lineups(game))), []
    starts = match.referee.opening.batch().repeat(30, axis=0)
    match.simulator.play_out(starts, stream_of(seed), HALT, lambda tables, _games: seen.append(tables))
    tables = np.concatenate(seen)
    assert match.lineup.play_numbers(tables).tolist() == match.lineup._work_out(views_of(match.referee.rules, tables))


def test_games_are_played_out_from_any_table_and_can_be_watched():
    match = ds.Dreidel(players=2, pot=4, refill="turn", laps=2).bind("threshold:2")
    behind, ahead = (match.referee.table_at(scores, 1, 4, 1, 2, 0) for scores in ([5, 0], [0, 5]))
    tables = np.concatenate([behind.batch(), ahead.batch(), match.referee.after(ahead, Ending(0)).batch()] * 900)
    watched = []
    winners = match.simulator.play_out(tables, stream_of(1), HALT, lambda _tables, games: watched.extend(games))
    assert winners.tolist() == [0b01, 0b10, 0b10] * 900
    assert sorted(watched) == [game for game in range(2700) if game % 3 != 2]


@ds.push_your_luck(players=2, target=20)
def loaded_pig(turn: Points, dice):
    roll = dice.roll(range(1, 6), [2, 3, 0, 4, 1])
    return ds.Bust(keep=turn.winnings // 4) if roll == 1 else Points(turn.winnings + roll)


class StreamDice(ThrownDice):
    """Draws as the walking kernel does."""

    def __init__(self, stream):
        super().__init__()
        self.stream = stream

    def uniform(self):
        word = np.empty(1, np.uint64)
        fill(self.stream, word, 1)
        return (int(word.view(np.uint32)[0]) + 0.5) * 2.0**-32

    def _pick(self, faces, chances):
        return int(np.searchsorted(np.cumsum(chances), self.uniform(), side="right"))


@given(st.integers(0, 19), st.integers(0, 19), st.integers(0, 1), seeds)
def test_the_walking_kernel_takes_the_path_that_the_function_does(score, rivals, seat, seed):
    match = loaded_pig.bind(["wavering:8", "chaser:5"])
    scores = [rivals, score] if seat else [score, rivals]
    table = match.referee.table_at(scores, seat, pot=0, round=1, lap=1, opener=0).batch()
    walker, batch, (play,) = ByDraws(match.lineup), new_batch(), match.lineup.play_numbers(table)
    turns = walker.laid_out()
    batch.states[0] = turns.first_states[play]
    assert walker.walk(stream_of(seed), batch, 1, HALT)

    dice, turn, rolls = StreamDice(stream_of(seed)), Points(), 0
    while True:
        turn, rolls = loaded_pig.__wrapped__(turn, dice), rolls + 1
        if isinstance(turn, ds.Bust) or score + turn.winnings >= 20:
            break
        chases = turn.winnings >= 5 and score + turn.winnings > rivals
        if dice.uniform() < (chases if seat else turn.winnings / 8 - 0.5):
            break
    ending = Ending(turn.keep, True) if isinstance(turn, ds.Bust) else Ending(turn.winnings)
    assert (tuple(turns.endings[place_of(batch.states[0])]), draws_of(batch.states[0])) == (ending, rolls)


@pytest.mark.parametrize(
    ("game", "strategies"),
    [
        (ds.DreidelTurn(pot=9, faces="90/1/1/1"), "greedy"),
        (ds.Dreidel(players=3, ante=2, rounds=2, starter="random", purse=2), ["best-win", "chaser:2"]),
        (ds.Dreidel(players=2, pot=4, refill="empty", laps=2, order="leader-first"), "best-win"),
        (loaded_pig(players=3, target=7, equal_turns=True), ["best-win", "wavering:4"]),
    ],
)
def test_the_solvers_and_the_kernels_agree(game, strategies):
    assert_agree(ds.simulate(game, strategies, n=5000, seed=1), ds.solve(game, strategies))


def test_games_walked_draw_by_draw_agree_with_the_solver(monkeypatch):
    monkeypatch.setattr("dreidel_sim._luck.kernels.games.turn_simulator", ByDraws)
    game, strategies = ds.Dreidel(players=3, ante=2, rounds=2, starter="random"), ["chaser:2", lambda turn: 0.5]
    assert_agree(ds.simulate(game, strategies, n=20_000, seed=1), ds.solve(game, strategies))
