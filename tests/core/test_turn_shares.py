"""The interval of a share of turns, on made-up games whose chances are known and crowd the bound."""

import numpy as np
import pytest
from scipy.stats import binom, foldnorm

from dreidel_sim._core.intervals import Z95, margin_with_bias
from dreidel_sim._core.playouts import Playable
from dreidel_sim._core.tension import SETTLED, settled
from dreidel_sim._core.turn_shares import Finding, games_to_sample, share_where


class Coin(Playable):
    """A table is the first seat's chance to win."""

    players, opening, compiled = 2, None, False

    def movers(self, tables):
        return np.zeros(len(tables), np.int64)

    def play_out(self, tables, stream, halt, watch=None):
        return 1 + (np.random.default_rng(stream.ravel()[:2]).random(len(tables)) >= tables[:, 0])


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, count: rng.uniform(0.85, 1, count),
        lambda rng, count: np.where(rng.random(count) < 0.5, SETTLED - rng.exponential(0.01, count), 1),
        lambda rng, count: rng.choice([0.6, 0.93, SETTLED + 1e-4, 1], count, p=[0.5, 0.1, 0.05, 0.35]),
    ],
    ids=["on both sides", "all just short", "one table just past"],
)
def test_the_interval_covers_the_true_share_as_often_as_it_claims(draw):
    """True cover of 95% would give more than 7 misses in 60 about once in a hundred tries."""
    rng, count, margin = np.random.default_rng(1), games_to_sample(0.1), 0.1
    truth, misses = np.mean(draw(rng, 10**6) >= SETTLED), 0
    for seeds in np.random.SeedSequence(1).spawn(60):
        share = share_where(settled, Coin(), draw(rng, count)[:, None], np.ones(count, int), margin, seeds, 1)
        misses += not share.low <= truth <= share.high
    assert misses <= 7


@pytest.mark.parametrize("bound", [0.01, 0.025, 0.05, SETTLED])
@pytest.mark.parametrize("playouts", [10, 20, 80, 640, 5120])
def test_a_table_is_as_likely_to_be_close_as_to_seem_on_the_wrong_side(bound, playouts):
    wins = np.arange(playouts + 1)
    seen = Finding(wins / playouts >= bound, wins / playouts, bound)
    spread = np.sqrt(bound * (1 - bound) / playouts)
    for chance in np.clip(bound + spread * np.r_[-1e-6, np.linspace(-4, 4, 33)], 0, 1):
        likelihood = binom.pmf(wins, playouts, chance)
        assert likelihood @ seen.is_close(playouts) >= likelihood @ (seen.holds != (chance >= bound))


@pytest.mark.parametrize("bias", [0, 0.1, 0.5, 1, 2, 10])
def test_a_margin_with_bias_is_just_wide_enough(bias):
    needed = foldnorm.ppf(0.95, bias)
    assert needed - 1e-9 <= margin_with_bias(Z95, bias) <= 1.05 * needed
