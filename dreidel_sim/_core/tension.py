"""How much of a game is played with its winner as good as known.

A seat's *chance* is its win share from the start of a turn, if all play on. A solver knows it, and a simulation
learns it by playing the game out from there.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from .game import Array
from .metrics import Metric
from .playouts import Playable
from .statistics import ROUNDING, Estimate
from .turn_shares import Finding, Test, any_turn, games_to_sample, sample, share_where, turns_at

SETTLED = 0.95  # a game is settled while some seat has this chance
HOPELESS = 0.1  # of an even share
STAGES = 10

# Our rule of thumb for a game that is worth playing: the most that each of these metrics may be.
DEAD_ENDINGS_BOUND, HOPELESS_BOUND, MINDLESS_BOUND = 0.35, 0.10, 0.9

_ROUGH_MARGIN = 0.08  # of a first look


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
        """A rate that is far from a half needs fewer games, so a fine figure begins with a rough one."""
        nearest_to_half = 0.5
        if margin < _ROUGH_MARGIN / 3:
            rough = self.simulate(match, _ROUGH_MARGIN, seeds.spawn(1)[0], threads)
            nearest_to_half = min(max(0.5, rough.low), rough.high)
        pick = partial(turns_at, [1]) if self.last_only else partial(any_turn, np.random.default_rng(seeds))
        (sampled,), weights = sample(match.tension, pick, games_to_sample(margin, nearest_to_half), seeds)
        return share_where(self.test, match.tension, sampled, weights, margin, seeds, threads)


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
    tables, weights = sample(match.tension, partial(turns_at, stages), games_to_sample(margin), seeds)
    return {
        stage: share_where(settled, match.tension, sampled, weights, margin, seeds, threads)
        for stage, sampled in zip(stages, tables, strict=True)
    }
