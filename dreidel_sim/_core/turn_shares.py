"""Simulating the share of turns at which somebody's chance to win is past a bound.

It takes one turn from each of some games, and plays the game out from there, again and again, to learn on which
side of the bound the chance lies. Some turns will still seem to be on the wrong side, and the interval allows for them.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._output.progress import progress
from .game import Array
from .intervals import Z95, Z95_ONE_SIDED, margin_with_bias
from .playouts import Playable, Playouts, distinct
from .statistics import Estimate, Ratio
from .streams import new_stream

_LUCK_OF_THE_SAMPLE = 0.65  # its part of the margin. The rest is for the turns that seem to be on the wrong side
_MOST_BATCHES = 6  # of sampled games
_FIRST_PLAYOUTS = 10
_SURE = 3.5  # the log of the likelihood ratio that settles a doubt: as much as 2.65 standard errors
_QUARTILE = 0.675  # standard errors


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

    def is_close(self, playouts: Array) -> Array:
        """Whether the wins are in the middle half of what a chance on the bound would give, or one win outside it.

        Whatever a table's true chance, it is at least as likely to be close as to seem to be on the wrong side.
        So the close tables, which can be counted, stand for the wrong ones, which cannot.
        """
        spread = np.sqrt(playouts * self.bound * (1 - self.bound))
        is_close: Array = playouts * abs(self.chance - self.bound) <= _QUARTILE * spread + 1
        return is_close


Test = Callable[[Array, Array], Finding]  # is given the chances at some tables, and who is to play at each
# Given the length of each game, it picks turns of it, as [pick, game] from 0, and says how many each stands for.
Picker = Callable[[Array], tuple[Array, Array]]


def any_turn(rng: np.random.Generator, lengths: Array) -> tuple[Array, Array]:
    return rng.integers(lengths)[None], lengths


def turns_at(stages: Sequence[float], lengths: Array) -> tuple[Array, Array]:
    return np.rint(np.outer(stages, lengths - 1)), np.ones_like(lengths)


def games_to_sample(margin: float, share: float = 0.5) -> int:
    """Enough, if they weigh alike, for such a share of them to be known within its part of the margin."""
    return math.ceil(share * (1 - share) * (Z95_ONE_SIDED / (_LUCK_OF_THE_SAMPLE * margin)) ** 2)


def _sample_batch(game: Playable, count: int, pick: Picker, seed: np.random.SeedSequence) -> tuple[Array, Array]:
    """The games are played twice: first for their lengths."""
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


def sample(game: Playable, pick: Picker, needed: int, seeds: np.random.SeedSequence) -> tuple[Array, Array]:
    """The tables at `[pick, game]`, and each game's weight. Uneven weights are made up for with more games."""
    count, batches = needed, list[tuple[Array, Array]]()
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


def _allowing_for_mistakes(seen: Estimate, close: Array, in_doubt: Array) -> Estimate:
    """`close` and `in_doubt` hold the share of all turns that each such table stands for."""
    # For a table on the bound, being wrong and being close are each the toss of a coin, with a variance of a quarter.
    tosses = Z95 * math.sqrt((in_doubt**2).sum() / 2)
    below, above = (
        margin_with_bias(math.hypot(luck, tosses), close.sum())
        for luck in (seen.value - seen.low, seen.high - seen.value)
    )
    low, high = max(0.0, seen.value - below), min(1.0, seen.value + above)
    return Estimate(seen.value, max(seen.value - low, high - seen.value) / Z95, low, high)


def share_where(
    test: Test,
    game: Playable,
    sampled: Array,
    weights: Array,
    margin: float,
    seeds: np.random.SeedSequence,
    threads: int,
) -> Estimate:
    """The share of turns at which the test holds, from a table and a weight for each of some games."""
    tables, table_of_game = distinct(sampled)
    importance, movers = np.bincount(table_of_game, weights) / weights.sum(), game.movers(tables)
    playouts = Playouts(game, tables, seeds, threads)
    repeats = np.full(len(tables), _FIRST_PLAYOUTS)
    budget = max(1e6, 200 / margin**3)  # of play-outs. Only a chance that is all but on its bound uses it up
    with progress("Playing on from sampled turns", None, "games") as advance:
        while True:
            playouts.add(repeats)
            advance(int(repeats.sum()))
            finding = test(playouts.chances, movers)
            in_doubt, is_close = finding.is_in_doubt(playouts.counts), finding.is_close(playouts.counts)
            seen = _share(weights, finding.holds[table_of_game])
            share = _allowing_for_mistakes(seen, importance[is_close], importance[in_doubt])
            if share.margin <= margin or not in_doubt.any() or playouts.counts.sum() > budget:
                return share
            # Double the play-outs of the tables in doubt that have had the fewest for their weight.
            effort = playouts.counts / importance
            repeats = playouts.counts * (in_doubt & (effort < 2 * effort[in_doubt].min()))
