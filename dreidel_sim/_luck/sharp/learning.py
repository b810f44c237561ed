"""How sharp players learn: by policy iteration, with each seat's chances estimated from simulated games.

They begin as `best-ev`. In each round of learning they play many games, note how often each summary of a table
went on to win, and solve their turns again for those chances. Half the games begin from a turn that has been
made to end at random, so that they also learn what the endings that they avoid are worth.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.playouts import shares_of
from ..._core.streams import new_stream
from ..._output.progress import progress
from ..kernels.games import GameSimulator
from ..players.player import Player
from ..table.lineup import Lineup
from ..table.rules import NOBODY, records
from ..turn.graph import Graph, kept_with_graph
from ..turn.solver import best_ev, outcomes
from .model import WinModel
from .player import SharpPlayer, graphs_at
from .summary import Summarizer

_FIRST_GAMES = 500
LAMBDA = 0.5


class Effort(NamedTuple):
    rounds: int
    turns: int  # simulated in each round
    examples: int  # tables that are kept from each round, to be sorted into kinds
    cells: int  # of a model's grid
    work: float  # the moves in all the plans that a player solves in a round


FULL = Effort(4, 2_000_000, 100_000, 200_000, 2e7)
QUICK = Effort(2, 300_000, 20_000, 20_000, 2e6)


class _Games(NamedTuple):
    """What was seen of some games."""

    passes: list[tuple[Array, Array, Array]]  # of turns by sharp seats: their games, seats and summaries after them
    shares: Array  # [game, seat]: of the win
    examples: Array  # some tables at which a sharp seat was to play
    turns: int


def _play(
    lineup: Lineup,
    is_sharp: Array,
    summarizer: Summarizer,
    starts: Array,
    last: Array,
    example_games: int,
    stream: Array,
) -> _Games:
    """`last` is the seat whose turn has just ended at each of the starts, or NOBODY."""
    passes, examples, turns = [], [], 0

    def watch(tables: Array, games: Array) -> None:
        nonlocal turns
        seats, before = records(tables)["seat"], last[games]
        examples.append(tables[is_sharp[seats] & (games < example_games)])
        last[games] = seats
        rows = np.flatnonzero(is_sharp[before])
        passes.append((games[rows], before[rows], summarizer.after_turns(tables.take(rows, axis=0), before[rows])))
        turns += len(games)

    winners = GameSimulator(lineup).play_out(starts, stream, np.zeros(1, np.int64), watch)
    return _Games(passes, shares_of(winners, len(lineup.seats)), np.concatenate(examples), turns)


@kept_with_graph
def _random_endings(graph: Graph) -> Array:
    """The chance to try each ending: flatter than any player's, but not wasted on those that hardly ever come."""
    at_random = 1 / np.repeat(graph.option_counts, graph.option_counts)
    plan = 0.6 * graph.plan_of(best_ev(graph).picks) + 0.4 * at_random
    weights: Array = np.maximum(0, outcomes(graph, graph.weights(plan)).chances) ** 0.4
    return weights / weights.sum()


def _starts(lineup: Lineup, examples: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The tables that games begin from, in no order, and the seat whose turn has just ended at each."""
    tables = examples[rng.integers(len(examples), size=count // 2)]
    seats = records(tables)["seat"].astype(np.int64)
    graphs, numbers = graphs_at(lineup, tables)
    endings = np.empty((len(tables), graphs[0].endings.shape[1]), np.int32)
    order, ends = np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))
    for graph, rows in zip(graphs, np.split(order, ends[:-1]), strict=False):
        if len(rows):
            endings[rows] = rng.choice(graph.endings, len(rows), p=_random_endings(graph))
    lineup.referee.advance(tables, endings)
    tables = np.concatenate([tables, lineup.referee.opening.batch().repeat(count - len(tables), axis=0)])
    seats = np.concatenate([seats, np.full(count - len(seats), NOBODY)])
    kept = rng.permutation(np.flatnonzero(~records(tables)["over"]))
    return tables.take(kept, axis=0), seats[kept]


def _teach(model: WinModel, games: _Games, is_own: Array) -> None:
    passes = [(g[own], s[own], x[own]) for g, s, x in games.passes if (own := is_own[s]).any()]
    if not passes:
        return
    numbers, seats, summaries = map(np.concatenate, zip(*passes, strict=True))
    cells, returns = model.cells(summaries), games.shares[numbers, seats]
    if LAMBDA < 1:
        chances = model.learn(cells, returns, keep=False)[cells]
        later, stop = games.shares.copy(), len(cells)
        for numbers, seats, _ in reversed(passes):
            part = slice(stop - len(seats), stop)
            returns[part] = later[numbers, seats]
            later[numbers, seats] = LAMBDA * returns[part] + (1 - LAMBDA) * chances[part]
            stop = part.start
    model.learn(cells, returns)


def learn(lineup: Lineup, sharp_seats: Sequence[int], effort: Effort) -> list[Player]:
    """The lineup's seats, with sharp players in those named."""
    referee, players = lineup.referee, len(lineup.seats)
    summarizer, seeds = Summarizer(lineup), np.random.SeedSequence(0)
    rng = np.random.default_rng(seeds)
    # Where all are sharp, the seats differ only by their place in the order of play, so one player serves for all.
    groups = [list(sharp_seats)] if len(sharp_seats) == players else [[seat] for seat in sharp_seats]
    is_sharp = np.isin(np.arange(NOBODY + 1), sharp_seats)
    models: dict[int, WinModel] = {}

    starts, last = referee.opening.batch().repeat(_FIRST_GAMES, axis=0), np.full(_FIRST_GAMES, NOBODY)
    games = _play(lineup, is_sharp, summarizer, starts, last, _FIRST_GAMES, new_stream(seeds.spawn(1)[0]))
    with progress("Teaching sharp", effort.rounds, "rounds", logged=True) as advance:
        for _ in range(effort.rounds):
            if not len(games.examples):
                break
            count = max(_FIRST_GAMES, effort.turns * len(games.shares) // games.turns)
            starts, last = _starts(lineup, games.examples, count, rng)
            example_games = max(_FIRST_GAMES, count * effort.examples * players // (effort.turns * len(groups[0])))
            games = _play(lineup, is_sharp, summarizer, starts, last, example_games, new_stream(seeds.spawn(1)[0]))
            seats = list(lineup.seats)
            for number, group in enumerate(groups):
                is_own = np.isin(np.arange(NOBODY + 1), group)
                examples = games.examples[is_own[records(games.examples)["seat"]]]
                if not len(examples):
                    continue
                if number not in models:
                    sample = np.concatenate([x[is_own[s]] for _, s, x in games.passes])
                    sample = sample[:: 1 + len(sample) // 100_000] if len(sample) else np.zeros((1, 6), np.int32)
                    models[number] = WinModel(sample, players, effort.cells)
                _teach(models[number], games, is_own)
                player = SharpPlayer(summarizer)
                player.study(lineup, examples, models[number].chances, effort.work)
                for seat in group:
                    seats[seat] = player
            lineup = Lineup(referee, seats)
            advance(1)
    return list(lineup.seats)
