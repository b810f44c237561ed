"""The ranges, the fitted strategies and the test of fairness, held against independent answers."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import dreidel_sim as ds
from dreidel_sim._playtest import ranges
from dreidel_sim._playtest.dice.fairness import p_value

pytestmark = pytest.mark.usefixtures("no_review")


def test_the_wooden_dreidel_is_not_fair(logs):
    found = ds.playtest("spins", logs / "wooden-dreidel.csv")
    values = found.metrics.set_index("metric").value
    assert values.chi_square == pytest.approx(130.33)
    assert values.p_value == pytest.approx(stats.chisquare([302, 109, 255, 134]).pvalue, rel=1e-9, abs=0)
    assert "not fair" in str(found) and 'faces="302/109/255/134"' in str(found)


@pytest.mark.parametrize(
    ("counts", "weights", "error"),
    [
        ((1, 0, 0, 0), (1, 1, 1, 1), 1e-12),
        ((4, 0, 0, 0), (1, 1, 1, 1), 1e-12),
        ((3, 2, 1, 0), (1, 1, 1, 1), 1e-12),
        ((1, 1, 4), (3, 2, 1), 1e-12),
        ((3, 0, 0, 1, 0, 1), (1, 1, 1, 1, 1, 1), 0.012),  # simulated
    ],
)
def test_small_tallies_do_not_rest_on_the_chi_square_curve(counts, weights, error):
    chances = np.array(weights) / sum(weights)
    runs = np.array(list(product(range(len(counts)), repeat=sum(counts))))
    tallies = (runs[:, :, None] == np.arange(len(counts))).sum(axis=1)
    expected = sum(counts) * chances
    uneven = ((tallies - expected) ** 2 / expected).sum(axis=1) >= stats.chisquare(counts, expected).statistic - 1e-9
    right = chances[runs[uneven]].prod(axis=1).sum()
    assert p_value(np.array(counts), chances)[0] == pytest.approx(right, abs=error)


def test_the_faces_offered_can_always_be_played(check):
    assert "6/1/1/1" in str(check("spins", "face,count / Nun,5"))


def test_one_of_the_models_own_evenings_in_twenty_is_unusual(check, played):
    """The ranges do not depend on the evening, so those of one log are held against fresh ones."""
    cases = [
        (ds.Dreidel(players=3), ["threshold:3", "threshold:5", "threshold:8"], 3),
        (ds.Dreidel(players=6, ante=2), "wavering:4", 20),
        (ds.Traps(players=4, die=6), None, 45),
    ]
    shares = []
    for game, lineup, games in cases:
        found = check(game, played(game, lineup, n=games).to_csv(), lineup, players=game.seats)
        judged = found.metrics if games >= 10 else found.metrics[found.metrics.seat.isna()]
        keys = [(row.metric, row.seat if row.metric == "win_share" else None) for row in judged.itertuples()]
        match, halt, evenings = game.bind(lineup), np.zeros(1, np.int64), []
        for seed in np.random.SeedSequence(7).spawn(1000):
            evidence = match.evidence(match.run_block(seed, games, halt), games)
            evenings.append([evidence[key].estimate().value for key in keys])
        is_outside = (evenings < judged.low.to_numpy() - 1e-9) | (evenings > judged.high.to_numpy() + 1e-9)
        shares.append(is_outside.any(axis=1).mean())
    assert shares == pytest.approx([0.05] * 3, abs=0.025) and np.mean(shares) == pytest.approx(0.05, abs=0.013)


def test_the_ranges_of_many_figures_hold_together():
    values = np.random.default_rng(1).normal(size=(30, 40_000))
    _, lows, highs = np.array(ranges.ranges(values[:, :20_000], [True] * 30)).T
    outside = ((lows > values[:, 20_000:].T) | (highs < values[:, 20_000:].T)).any(axis=1)
    assert outside.mean() == pytest.approx(0.05, abs=0.006)


def test_nothing_is_said_of_a_player_or_a_seat_on_a_handful(check, few_evenings):
    found = check(ds.Dreidel(players=10), "game,player,spins / 1,A,NNN / 1,B,GGG GGG GGG / 2,A,NNN / 2,B,GGG GGG GGG")
    assert found.players.strategy.isna().all() and found.players.threshold.isna().all() and not found.flags
    assert set(found.metrics.query("metric == 'win_share'").verdict) == {"too few games to tell"}
    assert "A banks at" not in str(found) and "seat 2" not in str(found)


def test_six_games_prove_no_imbalance(logs, few_evenings):
    found = ds.playtest("dreidel", logs / "dreidel.csv")
    assert set(found.metrics.query("metric == 'win_share'").verdict) == {"too few games to tell"}
    assert found.strategies == ("threshold:3", "threshold:5", "threshold:6")
    assert found.to_json() == ds.playtest("dreidel", logs / "dreidel.csv").to_json()


def test_thresholds_are_recovered_and_the_wrong_ones_stand_out(check, played, monkeypatch):
    monkeypatch.setattr(ranges, "BLOCKS", 300)
    game, lineup = ds.Dreidel(players=3), ["threshold:2", "threshold:5", "threshold:9"]
    log = played(game, lineup, n=200)
    found = check(game, log.to_csv())
    assert list(found.players.threshold) == [2, 5, 9] and not found.players.misfits.any()
    assert set(found.metrics.verdict) == {"usual"}
    assert list(check(game, log.drop(columns="spins").to_csv()).players.threshold) == [2, 5, 9]
    assert check(game, log.to_csv(), "greedy").metrics.set_index("metric").verdict.bust_rate == "unusually low"


@pytest.mark.parametrize("strategy", ["threshold:2", "best-ev"])
def test_gelt_given_up_is_the_gap_to_best_play(check, strategy, few_evenings):
    game, turn = ds.Dreidel(players=2), ds.DreidelTurn(pot=10)
    spins = ds.trace(turn, strategy, n=1500 if strategy != "best-ev" else 100, seed=1)
    openings = spins.groupby(spins.columns[0]).face.agg(" ".join).rename("spins")
    openings = openings.rename_axis("game").reset_index().assign(player="A")
    best, own = (ds.solve(turn, each).estimate("banked").value for each in ("best-ev", strategy))
    lost = check(game, openings.to_csv(), players=2).players.given_up_per_turn[0]
    assert lost == pytest.approx(best - own, rel=0.08, abs=1e-9)


@pytest.mark.parametrize("memory", [1, 3])
def test_a_guessers_memory_is_recovered(check, played, memory, few_evenings):
    found = check("hells", played(ds.Hells(), f"forgetful:{memory}", n=30).to_csv())
    assert found.strategies[0] == f"forgetful:{memory}"
    assert not found.guesses.could_be_secret.all()


def test_each_number_of_players_has_its_own_model(check, few_evenings):
    found = check("dreidel", "game,player,banked / 1,A,4 / 1,B,6 / 2,A,4 / 2,B,6 / 2,C,5")
    assert list(found.metrics.query("metric == 'win_share'").players) == [2, 2, 3, 3, 3]
