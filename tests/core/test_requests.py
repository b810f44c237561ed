"""Figures asked for by name: minutes, percentiles, and metrics that are measured only on request."""

import csv
import io
import json
import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest
from support import run

import dreidel_sim as ds
from dreidel_sim._core.game import DeclaredGame, Match, Solution
from dreidel_sim._core.measure import solve_if_cheap
from dreidel_sim._core.metrics import Metric
from dreidel_sim._core.requests import find_metric
from dreidel_sim._core.statistics import Estimate, Histogram, Rate, difference, exceeds, is_real


class Tosses(NamedTuple):
    lengths: np.ndarray


class CoinMatch(Match):
    """Toss until heads. Its solver holds only the first three lengths, which make up 87.5%."""

    block_size = 1000
    fingerprint = None
    play = None

    def run_block(self, seed, n, halt):
        return Tosses(np.bincount(np.random.default_rng(seed).geometric(0.5, n)))

    def evidence(self, tally, n):
        evidence = {("tosses", None): Histogram.of(tally.lengths, 1)}
        if "first_time" in self.requested:
            evidence["first_time", None] = Rate(int(tally.lengths[1]), n)
        return evidence

    def exact_cost(self):
        return 1

    def solve(self, distributions):
        return Solution({("tosses", None): 2}, {"tosses": np.array([0, 0.5, 0.25, 0.125])} if distributions else {})


class Coin(DeclaredGame):
    name = title = about = "coin"
    draws = "tosses"

    def metrics(self):
        return [Metric("tosses", "", distribution=True), Metric("first_time", "", share=True, on_request=True)]

    def _bind(self, strategies):
        return CoinMatch(self, strategies)


class Dice(NamedTuple):
    rolls: tuple[int, int]
    minutes: int
    minutes_median: float


@ds.game
def dice(rng) -> Dice:
    return Dice((rng.integers(1, 4), rng.integers(11, 14)), 7, 0.25)


def test_a_percentile_is_the_least_outcome_whose_chance_reaches_it():
    names = ["tosses_median", "tosses_p51", "tosses_p75", "tosses_p76", "minutes_p75", "minutes"]
    result = ds.solve(Coin(), metrics=names, pace=30)
    assert list(result.metrics["metric"]) == names
    assert list(result.metrics["value"]) == list(result.metrics["high"]) == [1, 2, 2, 3, 1, 1]
    assert [Histogram.counted(range(1, 101)).percentile(each).value for each in (1, 7, 50, 99)] == [1, 7, 50, 99]


def test_a_percentile_in_a_missing_tail_is_refused_with_a_way_out():
    with pytest.raises(ds.InputError, match=r"(?s)87\.50%.*simulate\(.*minutes_p90.*pace=4"):
        ds.solve(Coin(), metrics="minutes_p90", pace=4)
    assert solve_if_cheap(Coin().bind(), 10, False, [find_metric(Coin(), "tosses_p90")]) is None
    assert ds.simulate(Coin(), n=10_000, seed=1, metrics="tosses_p90").estimate("tosses_p90").value == 4


@pytest.mark.parametrize(("n", "percent"), [(8, 50), (40, 90), (400, 50), (400, 99)])
def test_a_percentiles_interval_covers_the_truth(n, percent):
    rng, truth = np.random.default_rng(1), 10_000 * percent - 1
    found = [Histogram.counted(rng.integers(10**6, size=n).tolist()).percentile(percent) for _ in range(500)]
    assert 0.93 <= np.mean([each.low <= truth <= each.high for each in found]) < 0.999


def test_too_few_games_leave_a_percentile_open_and_never_exact():
    assert ds.simulate(Coin(), n=5, seed=1, metrics="tosses_p90").estimate("tosses_p90").high == math.inf
    assert "exact" not in str(ds.simulate(Coin(), n=10_000, seed=1, metrics="tosses_p90"))


def test_a_metric_on_request_is_measured_only_when_named():
    assert list(ds.simulate(Coin(), n=100).metrics["metric"]) == ["tosses"]
    assert list(ds.simulate(Coin(), n=100, metrics="first_time").metrics["metric"]) == ["first_time"]
    assert ds.simulate(Coin(), seed=1, precision="first_time=0.02").estimate("first_time").margin <= 0.02


def test_percentiles_go_by_seat_and_a_games_own_names_win():
    result = ds.simulate(dice, n=500, seed=1, metrics="rolls_median,rolls_p99:2,minutes,minutes_p90,minutes_median")
    assert list(result.metrics["value"]) == [2, 12, 13, 7, 7, 0.25]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("rolls_p100", "from 1 to 99"),
        ("rolls_p0", "from 1 to 99"),
        ("rolls_p99.9", "from 1 to 99"),
        ("seat_gap_median", "no distribution. These have one: rolls, minutes"),
        ("minuts", "Did you mean 'minutes'"),
        ("rolls_mediam", "Did you mean 'rolls_median'"),
        ("minutes:1", "whole table"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(ds.InputError, match=message):
        ds.solve("traps", metrics=name)


def test_the_flags_pick_what_is_printed_saved_and_plotted(capsys, tmp_path):
    flags = ["--metric", "minutes", "--metric", "win_share:2", "--pace", 12]
    status, out, _ = run(capsys, "solve", "traps", *flags, "--format", "json", "--out", tmp_path)
    printed = json.loads(out)
    saved = list(csv.DictReader(io.StringIO((tmp_path / "traps.csv").read_text())))
    assert status == 0
    assert [(row["metric"], row["seat"]) for row in printed["metrics"]] == [("minutes", None), ("win_share", 2)]
    assert printed["metrics"][0]["value"] == pytest.approx(ds.solve("traps").estimate("rolls").value / 5)
    assert [(row["metric"], row["pace_seconds"]) for row in saved] == [("minutes", "12.0"), ("win_share", "12.0")]
    figure = ds.solve("traps", metrics=["minutes", "minutes_p90"]).plot()
    assert [axes.get_title("left") for axes in figure.axes] == ["Minutes of play", "Minutes of play (90th percentile)"]


def test_a_pace_alone_adds_the_minutes():
    assert list(ds.solve(Coin(), pace=60).metrics["metric"]) == ["tosses", "minutes"]


def test_a_difference_is_real_only_beyond_its_interval():
    low, high = Estimate(0, 1, -2, 2), Estimate(3, 1, 1, 5)
    assert difference(high, low) == pytest.approx((3, 2**0.5, 3 - 8**0.5, 3 + 8**0.5))
    assert exceeds(high, low)
    assert not exceeds(low, high)
    assert not exceeds(high, low, independent=False)
    assert not is_real(difference(high, low), comparisons=10)
    assert not is_real(difference(Estimate.exact(0.1 + 0.2), Estimate.exact(0.3)))
    assert is_real(difference(Estimate.exact(0.3), Estimate.exact(0.300001)))


def test_a_column_of_outcomes():
    histogram = Histogram(Counter([3, 1, 1, 7]))
    assert (histogram.estimate().value, histogram.at_most(3).value) == (3, 0.75)
