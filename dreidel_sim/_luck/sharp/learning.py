"""How sharp players learn: by policy iteration, with each seat's chances estimated from simulated games.

They begin as `best-ev`. In each round of learning they play many games, note how often each summary of a table
went on to win, and solve their turns again for those chances. Half the games begin from a turn that was made to
end at random, so that they also learn the worth of the endings that they avoid. The random numbers are fixed, so
the same rules and rivals always give the same players.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.playouts import shares_of
from ..._core.streams import new_stream
from ..._output.progress import progress
from ..kernels.games import GameSimulator
from ..kernels.turn_simulators import ByDraws
from ..players.player import Player
from ..table.lineup import Lineup
from ..table.rules import NOBODY, records
from ..turn.function import Ending
from ..turn.graph import Graph, kept_with_graph
from ..turn.solver import best_ev, outcomes
from .model import WinModel
from .player import SharpPlayer, by_graph
from .summary import Summarizer

_FEWEST_GAMES = 200
_GRID_SAMPLE = 100_000  # summaries that decide a model's grid
_MOST_SITUATIONS = 120_000  # each new one is slow to play, so a round that meets more is the last
_AFTER_TURN_SHARE = 0.2  # of the usual turns and plans, since a designer's Python rules on each


class Effort(NamedTuple):
    rounds: int
    turns: float  # simulated in each round
    examples: int  # about how many of a player's tables are sorted into kinds
    cells: int  # of the models' grids
    work: float  # the moves in all the plans that are solved in a round


FULL = Effort(rounds=4, turns=1.2e6, examples=80_000, cells=200_000, work=2e7)
QUICK = Effort(rounds=2, turns=2e5, examples=15_000, cells=20_000, work=2e6)


class _Pass(NamedTuple):
    """Turns that sharp seats played side by side."""

    games: Array
    seats: Array
    summaries: Array  # of the tables after them


class _Games(NamedTuple):
    passes: list[_Pass]
    shares: Array  # [game, seat]: of the win
    examples: Array  # some tables at which a sharp seat was to play
    turns: int

    def of_seats(self, seats: Sequence[int]) -> "_Games":
        is_own = _among(seats)
        passes = [_Pass(*(column[is_own[each.seats]] for column in each)) for each in self.passes]
        return self._replace(passes=passes, examples=self.examples[is_own[records(self.examples)["seat"]]])


def _among(seats: Sequence[int]) -> Array:
    """Whether each seat, and NOBODY, is one of these."""
    return np.isin(np.arange(NOBODY + 1), seats)


@kept_with_graph
def _chances_to_try(graph: Graph) -> Array:
    """Of each ending: flatter than any player's, but not wasted on those that hardly ever come."""
    at_random = 1 / np.repeat(graph.option_counts, graph.option_counts)
    plan = 0.6 * graph.plan_of(best_ev(graph).picks) + 0.4 * at_random
    weights = np.maximum(0, outcomes(graph, graph.weights(plan)).chances) ** 0.4
    chances: Array = weights / weights.sum()
    return chances


class _Practice:
    """The games from which some seats learn."""

    def __init__(self, seats: Sequence[int]) -> None:
        self._is_sharp = _among(seats)
        self._seeds = np.random.SeedSequence(0)
        self._rng = np.random.default_rng(self._seeds)

    def _starts(self, lineup: Lineup, count: int, examples: Array | None) -> tuple[Array, Array]:
        """The tables that games begin from, in no order, and the seat whose turn has just ended at each."""
        tables, seats = lineup.referee.opening.batch().repeat(count, axis=0), np.full(count, NOBODY)
        if examples is not None:
            tried = examples[self._rng.integers(len(examples), size=count // 2)]
            seats[: len(tried)], endings = records(tried)["seat"], np.empty((len(tried), len(Ending._fields)), np.int32)
            for graph, rows in by_graph(lineup, tried):
                endings[rows] = self._rng.choice(graph.endings, len(rows), p=_chances_to_try(graph))
            lineup.referee.advance(tried, endings)
            tables[: len(tried)] = tried
        going = self._rng.permutation(np.flatnonzero(~records(tables)["over"]))
        return tables.take(going, axis=0), seats[going]

    def play(
        self, lineup: Lineup, summarizer: Summarizer, count: int, example_games: int, examples: Array | None = None
    ) -> _Games:
        """With `examples`, half the games begin from a random ending of one of them."""
        starts, last_to_play = self._starts(lineup, count, examples)
        passes, seen, turns = [], [], []

        def watch(tables: Array, games: Array) -> None:
            seats, before = records(tables)["seat"], last_to_play[games]
            last_to_play[games] = seats
            seen.append(tables[self._is_sharp[seats] & (games < example_games)])
            rows = np.flatnonzero(self._is_sharp[before])
            summaries = summarizer.after_turns(tables.take(rows, axis=0), before[rows])
            passes.append(_Pass(games[rows], before[rows], summaries))
            turns.append(len(games))

        stream, halt = new_stream(self._seeds.spawn(1)[0]), np.zeros(1, np.int64)
        simulator = GameSimulator(lineup, ByDraws(lineup))  # the plays are too many and short-lived to repay strides
        winners = simulator.play_out(starts, stream, halt, watch)
        return _Games(passes, shares_of(winners, len(lineup.seats)), np.concatenate(seen), sum(turns))


def _teach(model: WinModel, games: _Games) -> None:
    """A turn's outcome is the mean of the next turn's outcome and its chance, which is less noisy than who won.

    That is Sutton's λ-return, with λ = ½. The chances come from a first fit, to who won.
    """
    numbers, seats, summaries = map(np.concatenate, zip(*games.passes, strict=True))
    cells, returns = model.cells(summaries), games.shares[numbers, seats]
    chances, later, stop = model.foresee(cells, returns), games.shares.copy(), len(cells)
    for each in reversed(games.passes):
        part = slice(stop - len(each.seats), stop)
        returns[part] = later[each.games, each.seats]
        later[each.games, each.seats] = (returns[part] + chances[part]) / 2
        stop = part.start
    model.learn(cells, returns)


def _new_model(games: _Games, most_cells: int) -> WinModel:
    sample = np.concatenate([each.summaries for each in games.passes])
    if not len(sample):  # its first turn ends the game
        sample = np.zeros((1, sample.shape[1]), np.int32)
    return WinModel(sample[:: 1 + len(sample) // _GRID_SAMPLE], games.shares.shape[1], most_cells)


def learn(lineup: Lineup, learners: Sequence[int], effort: Effort) -> Sequence[Player]:
    """The lineup's seats, with a sharp player in each of the `learners` that ever has a turn."""
    referee, players = lineup.referee, len(lineup.seats)
    # Where all learn, the seats differ only by their place in the order of play, so one player serves for all.
    groups = [tuple(learners)] if len(learners) == players else [(seat,) for seat in learners]
    share = _AFTER_TURN_SHARE if referee.after_turn else 1
    turns, work, cells = effort.turns * share, effort.work * share / len(groups), effort.cells // len(groups)
    # The share of the games whose tables are kept. Several learners make do with fewer each.
    example_share = effort.examples / len(groups) ** 0.5 / (turns * len(groups[0]) / players)

    practice, models = _Practice(learners), dict[tuple[int, ...], WinModel]()
    games = practice.play(lineup, Summarizer(lineup), _FEWEST_GAMES, _FEWEST_GAMES)
    if not len(games.examples):
        return lineup.seats
    summarizer = Summarizer(lineup)  # those first games have shown what a designer's functions read of the table
    with progress("Teaching sharp", effort.rounds, "rounds", logged=True) as advance:
        for _ in range(effort.rounds):
            count = max(_FEWEST_GAMES, int(turns * len(games.shares) / games.turns))
            example_games = max(_FEWEST_GAMES, int(count * example_share))
            games = practice.play(lineup, summarizer, count, example_games, games.examples)
            seats = list(lineup.seats)
            situations = sum(each.times_asked for each in lineup.players if isinstance(each, SharpPlayer))
            for group in groups:
                own = games.of_seats(group) if len(groups) > 1 else games
                if not len(own.examples):
                    continue
                if group not in models:
                    models[group] = _new_model(own, cells)
                _teach(models[group], own)
                player = SharpPlayer(summarizer, lineup, own.examples, models[group].chances, work)
                seats = [player if seat in group else each for seat, each in enumerate(seats)]
            lineup = Lineup(referee, seats)
            advance(1)
            if situations > _MOST_SITUATIONS:
                break
    return lineup.seats
