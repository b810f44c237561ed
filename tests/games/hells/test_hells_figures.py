"""Reference and published figures, by solve and by simulate."""

import json
from pathlib import Path

import pytest

import dreidel_sim as ds

REFERENCE = json.loads((Path(__file__).parents[2] / "reference.json").read_text())
CASES = [case for case in REFERENCE if case["game"] == "hells"]


def total(guesser, **rules):
    game = ds.Hells(guess_limit=100, **rules)
    return round(ds.solve(game, guesser).estimate("guesses").value * game.layers**game.length)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['strategies'][0]}{case['rules']}")
def test_reference(case):
    game = ds.Hells(**case["rules"])
    exact = ds.solve(game, case["strategies"])
    simulated = ds.simulate(game, case["strategies"], n=200_000, seed=1)
    for metric, value in case["expect"].items():
        assert exact.estimate(metric).value == pytest.approx(value, abs=1e-8)
        estimate = simulated.estimate(metric)
        assert abs(estimate.value - value) <= 4 * estimate.stderr
    needed = case["secrets_by_guesses_needed"]
    chances = ds.solve(game.with_rules(guess_limit=100), case["strategies"]).distributions
    assert chances["outcome"].tolist() == list(range(1, len(needed) + 1))
    assert (chances["probability"] * sum(needed)).tolist() == pytest.approx(needed)


@pytest.mark.parametrize(
    ("guesser", "layers", "guesses"),
    [
        ("first-consistent", 6, 7471),
        ("minimax", 6, 5801),
        ("entropy", 6, 5722),
        ("expected-size", 6, 5696),
        ("most-parts", 6, 5668),
        ("minimax", 9, 36120),
        ("most-parts:1234", 9, 35429),
    ],
)
def test_published_totals(guesser, layers, guesses):
    assert total(guesser, layers=layers) == guesses


def test_entropy_on_nine_layers():
    assert total("entropy") == pytest.approx(34926, rel=0.001)


@pytest.mark.parametrize(
    ("guesser", "limit", "metric", "value", "margin"),
    [
        ("random-consistent", 20, "guesses", 5.802, 0.002),
        ("random-consistent", 9, "win_rate", 0.99966, 0.00003),
        ("forgetful:2", 9, "win_rate", 0.318, 0.001),
        ("forgetful:2", 13, "win_rate", 0.513, 0.001),
        ("random", 100, "win_rate", 1 - (6560 / 6561) ** 100, 0),
    ],
)
def test_guessers_that_draw(guesser, limit, metric, value, margin):
    estimate = ds.simulate(ds.Hells(guess_limit=limit), guesser, n=300_000, seed=2).estimate(metric)
    assert abs(estimate.value - value) <= margin + 4 * estimate.stderr


def test_a_loss_costs_the_stake_and_counts_the_limit():
    game = ds.Hells(length=1, layers=4, guess_limit=3, stake=2.5)
    exact, simulated = ds.solve(game, "first-consistent"), ds.simulate(game, "first-consistent", seed=3)
    for metric, value in {"win_rate": 0.75, "guesses": 2.25, "net": 0.75 - 2.5 / 4}.items():
        assert exact.estimate(metric).value == value
        assert abs(simulated.estimate(metric).value - value) <= 4 * simulated.estimate(metric).stderr


def test_patterns_weighted_by_their_codes_make_up_the_uniform_setter():
    codes = {"AAAA": 9, "BAAA": 288, "abab": 216, "AABC": 3024, "ABCD": 3024}
    means = {each: ds.solve(ds.Hells(), ["minimax", f"pattern:{each}"]).estimate("guesses") for each in codes}
    assert sum(means[each].value * count for each, count in codes.items()) == pytest.approx(36120)
    simulated = ds.simulate(ds.Hells(), ["minimax", "pattern:AABB"], n=100_000, seed=4).estimate("guesses")
    assert abs(simulated.value - means["abab"].value) <= 4 * simulated.stderr


def test_an_opener_finds_that_secret_at_once():
    game = ds.Hells(length=3, layers=11)
    assert ds.solve(game, ["entropy:11/1/10", "secret:11/1/10"]).estimate("guesses").value == 1


def test_five_places_by_nine_layers():
    game = ds.Hells(length=5)
    exact = ds.solve(game, "first-consistent").estimate("win_rate").value
    simulated = ds.simulate(game, "first-consistent", n=100_000, seed=5).estimate("win_rate")
    assert abs(simulated.value - exact) <= 4 * simulated.stderr
    assert ds.simulate(game, n=5000, seed=5).estimate("win_rate").low > exact


@pytest.mark.parametrize("guesser", ["forgetful:3", "minimax"])
def test_threads_do_not_change_the_result(guesser):
    one, three = (ds.simulate(ds.Hells(), guesser, n=50_000, seed=6, threads=count) for count in (1, 3))
    assert one.to_json() == three.to_json()
