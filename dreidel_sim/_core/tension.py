"""How much of a game is played with its winner as good as known.

A seat's *chance* is its win share from the start of a turn, if all play on. A solver knows it. A simulation takes
one turn from each of some games, and plays the game out from there until it is sure on which side of a bound the
chance lies. The turns that are still in doubt count as "no" at the low end of the interval, and as "yes" at the
high end.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from .._output.progress import progress
from .game import Array
from .intervals import Z95
from .metrics import Metric
from .playouts import Playable, Playouts, distinct
from .statistics import ROUNDING, Estimate, Ratio
from .streams import new_stream

SETTLED = 0.95  # a game is settled while some seat has this chance
HOPELESS = 0.1  # of an even share
STAGES = 10

# Our rule of thumb for a game that is worth playing: the most that each of these metrics may be.
DEAD_ENDINGS_BOUND, HOPELESS_BOUND, MINDLESS_BOUND = 0.35, 0.10, 0.9

_LUCK_OF_THE_SAMPLE = 0.65  # its part of the margin, at most. The rest is for the turns in doubt
_MOST_BATCHES = 6  # of sampled games
_FIRST_PLAYOUTS = 10
_SURE = 3.5  # the log of the likelihood ratio that settles a doubt: as much as 2.65 standard errors


class Counts(NamedTuple):
    """How many of each a game has, on average."""

    turns: float
    hopeless_turns: float
    settled_turns: float
    dead_endings: float


class Tension(Playable):
    """What a match must give, as its `tension`, to have these metrics."""

    @abstractmethod
    def exact_cost(self) -> int:
        """As a match's."""

    @abstractmethod
    def solve(self) -> Counts:
        """The sum of `count_turns` over the turns of a game."""

    @cached_property
    def exact(self) -> Counts:
        return self.solve()


class Finding(NamedTuple):
    """Whether something holds at each table, and the chance and the bound that decide it."""

    holds: Array
    chance: Array
    bound: float

    def is_in_doubt(self, playouts: Array) -> Array:
        """Whether a chance on the bound could have shown so in this many play-outs (Chernoff's bound)."""
        seen = np.clip(self.chance, 1e-12, 1 - 1e-12)
        divergence = seen * np.log(seen / self.bound) + (1 - seen) * np.log((1 - seen) / (1 - self.bound))
        in_doubt: Array = playouts * divergence < _SURE
        return in_doubt


def hopeless(chances: Array, movers: Array) -> Finding:
    own, bound = chances[np.arange(len(movers)), movers], HOPELESS / chances.shape[1]
    return Finding(own < bound - ROUNDING, own, bound)


def settled(chances: Array, _movers: Array | None = None) -> Finding:
    best = chances.max(axis=1)
    return Finding(best >= SETTLED - ROUNDING, best, SETTLED)


def count_turns(chances: Array, movers: Array, ending: Array) -> Array:
    """What a turn at each table adds to the `Counts`. `ending` is the chance that it ends the game."""
    is_settled = settled(chances).holds
    return np.column_stack([np.ones(len(movers)), hopeless(chances, movers).holds, is_settled, is_settled * ending])


Test = Callable[[Array, Array], Finding]
# Given the length of each game, it picks turns of it, as [pick, game] from 0, and says how many each stands for.
Picker = Callable[[Array], tuple[Array, Array]]


def _any_turn(rng: np.random.Generator, lengths: Array) -> tuple[Array, Array]:
    return rng.integers(lengths)[None], lengths


def _turns_at(stages: Sequence[float], lengths: Array) -> tuple[Array, Array]:
    return np.rint(np.outer(stages, lengths - 1)), np.ones_like(lengths)


def _sample_batch(game: Tension, count: int, pick: Picker, seed: np.random.SeedSequence) -> tuple[Array, Array]:
    """The tables at `[pick, game]`, and each game's weight. The games are played twice: first for their lengths."""
    starts = game.opening.repeat(count, axis=0)

    def play(wanted: Array) -> tuple[Array, Array]:
        turns, kept = np.zeros(count, np.int64), np.tile(starts, (len(wanted), 1, 1))

        def watch(tables: Array, games: Array) -> None:
            is_turn = game.movers(tables) < game.players
            picks, rows = np.nonzero(is_turn & (turns[games] == wanted[:, games]))
            kept[picks, games[rows]] = tables[rows]
            turns[games] += is_turn

        game.play_out(starts, new_stream(seed), np.zeros(1, np.int64), watch)
        return turns, kept

    lengths, _ = play(np.zeros((0, count)))
    wanted, weights = pick(lengths)
    return play(wanted)[1], weights


def games_to_sample(margin: float) -> int:
    """Enough, if they weigh alike, for any share of them to be known within its part of the margin."""
    return math.ceil((Z95 / 2 / (_LUCK_OF_THE_SAMPLE * margin)) ** 2)


def _sample(game: Tension, pick: Picker, margin: float, seeds: np.random.SeedSequence) -> tuple[Array, Array]:
    """As `_sample_batch`, with more games until their uneven weights are made up for."""
    needed = count = games_to_sample(margin)
    batches: list[tuple[Array, Array]] = []
    while count > 0 and len(batches) < _MOST_BATCHES:
        batches.append(_sample_batch(game, count, pick, seeds.spawn(1)[0]))
        weights = np.concatenate([each for _, each in batches])
        unevenness = np.mean(weights**2) / np.mean(weights) ** 2
        count = min(needed, math.ceil(needed * unevenness) - len(weights))
    return np.concatenate([tables for tables, _ in batches], axis=1), weights


def _share(weights: Array, holds: Array) -> Estimate:
    hits_squared = int((weights[holds] ** 2).sum())
    sums = int(weights[holds].sum()), int(weights.sum()), hits_squared, int((weights**2).sum()), hits_squared
    return Ratio(len(weights), *sums).estimate()


def _share_where(
    test: Test,
    game: Tension,
    sampled: Array,
    weights: Array,
    margin: float,
    seeds: np.random.SeedSequence,
    threads: int,
) -> Estimate:
    """The share of turns at which the test holds, from a table and a weight for each of some games."""
    tables, table_of_game = distinct(sampled)
    importance, movers = np.bincount(table_of_game, weights), game.movers(tables)
    playouts = Playouts(game, tables, seeds, threads)
    repeats = np.full(len(tables), _FIRST_PLAYOUTS)
    budget = max(1e6, 200 / margin**3)  # of play-outs. Only a chance that is all but on its bound uses it up
    with progress("Playing on from sampled turns", None, "games") as advance:
        while True:
            playouts.add(repeats)
            advance(int(repeats.sum()))
            finding = test(playouts.chances, movers)
            in_doubt = finding.is_in_doubt(playouts.counts)
            value = _share(weights, finding.holds[table_of_game]).value
            low = _share(weights, (finding.holds & ~in_doubt)[table_of_game]).low
            high = _share(weights, (finding.holds | in_doubt)[table_of_game]).high
            reached = max(value - low, high - value)
            if reached <= margin or not in_doubt.any() or playouts.counts.sum() > budget:
                return Estimate(value, reached / Z95, low, high)
            # Double the play-outs of the tables in doubt that have had the fewest for their weight.
            effort = playouts.counts / importance
            repeats = playouts.counts * (in_doubt & (effort < 2 * effort[in_doubt].min()))


@dataclass(frozen=True)
class TurnRate:
    """The share of all turns, or of last turns, that begin with a test holding. It is a metric's `method`."""

    test: Test
    last_only: bool = False

    def exact_cost(self, match: Any) -> int:
        return int(match.tension.exact_cost())

    def solve(self, match: Any) -> float:
        counts: Counts = match.tension.exact
        if self.last_only:
            return counts.dead_endings
        return (counts.hopeless_turns if self.test is hopeless else counts.settled_turns) / counts.turns

    def simulate(self, match: Any, margin: float, seeds: np.random.SeedSequence, threads: int) -> Estimate:
        pick = partial(_turns_at, [1]) if self.last_only else partial(_any_turn, np.random.default_rng(seeds))
        (sampled,), weights = _sample(match.tension, pick, margin, seeds)
        return _share_where(self.test, match.tension, sampled, weights, margin, seeds, threads)


HOPELESS_RATE = Metric(
    "hopeless_rate",
    "share of turns begun by a player whose chance to win is under a tenth of an even share",
    share=True,
    title="hopeless turns",
    on_request=True,
    method=TurnRate(hopeless),
)
SETTLED_RATE = Metric(
    "settled_rate",
    f"share of turns begun while some player's chance to win is {SETTLED:.0%} or more",
    share=True,
    title="turns after the game is settled",
    on_request=True,
    method=TurnRate(settled),
)
DEAD_ENDING_RATE = Metric(
    "dead_ending_rate",
    f"share of games whose last turn begins with some player's chance to win at {SETTLED:.0%} or more",
    share=True,
    title="dead endings",
    on_request=True,
    method=TurnRate(settled, last_only=True),
)
TENSION_METRICS = (HOPELESS_RATE, SETTLED_RATE, DEAD_ENDING_RATE)


def settled_by_stage(match: Any, seed: int, threads: int, margin: float = 0.05) -> dict[float, Estimate]:
    """The share of games that are settled at each stage: 0 is a game's first turn, and 1 its last.

    Every stage is taken from the same games, so the curve is smoother than its intervals.
    """
    stages, seeds = [step / STAGES for step in range(STAGES + 1)], np.random.SeedSequence(seed)
    tables, weights = _sample(match.tension, partial(_turns_at, stages), margin, seeds)
    return {
        stage: _share_where(settled, match.tension, sampled, weights, margin, seeds, threads)
        for stage, sampled in zip(stages, tables, strict=True)
    }
