from typing import NamedTuple

import pytest
from support import run

import dreidel_sim as ds


class Roll(NamedTuple):
    pips: int


@ds.game
def die(rng, sides=6, colour=1) -> Roll:
    return Roll(rng.integers(1, sides + 1))


def test_an_exact_difference_is_that_of_the_two_solutions():
    table = ds.compare(ds.Dreidel(players=2), against={"players": 3, "head_start": "0/1/2"})
    games = ds.Dreidel(players=2), ds.Dreidel(players=3, head_start="0/1/2")
    before, after = (ds.solve(game).estimate("turns").value for game in games)
    changed = table.query("change != 'baseline'")
    turns = changed.query("metric == 'turns'").iloc[0]
    assert turns.difference_low == turns.difference_high == pytest.approx(after - before)
    assert turns.verdict == "real"
    assert set(changed.query("seat == 3").verdict) == {"nothing to compare with"}


def test_open_readings_are_ranked_and_idle_ones_named(capsys):
    table = ds.compare(ds.Dreidel(players=2)).dropna(subset="rank").drop_duplicates("rank")
    assert list(table.change.str.partition("=")[0]) == ["reclaim"] * 3 + ["starter"] * 2
    assert table.change.iloc[0] == "reclaim=never" and table.effect.is_monotonic_decreasing
    out = run(capsys, "compare", "dreidel", "--rule", "players=2")[1]
    assert "reclaim=never makes a real difference, so settle it" in out
    assert "starter=rotate has no effect" in out


def test_a_simulated_change_that_does_nothing_is_told_from_noise():
    table = ds.compare(ds.Dreidel(players=2), against="starter=rotate", method="simulated", n=2000, seed=1)
    assert set(table.verdict.dropna()) == {"no difference"}


def test_the_interval_of_a_difference_covers_the_truth():
    truth = ds.compare("dreidel-turn", against="pot=9").difference.iloc[3]
    tables = (ds.compare("dreidel-turn", against="pot=9", method="simulated", n=300, seed=s) for s in range(150))
    covered = sum(table.difference_low.iloc[3] <= truth <= table.difference_high.iloc[3] for table in tables)
    assert 133 <= covered <= 149


def test_many_figures_do_not_make_chance_real():
    # Swapping the odds by a hair changes the draws, but no figure by anything that 500 games could show.
    settings = {"against": "faces=1/1/1/1.0001", "method": "simulated", "n": 500}
    verdicts = [set(ds.compare("dreidel", seed=seed, **settings).verdict) for seed in range(40)]
    assert sum("too close to call" in each for each in verdicts) > 10
    assert sum("real" in each for each in verdicts) <= 5


def test_tune_finds_the_fairest_head_start():
    table = ds.tune("dreidel", rules={"players": 3, "head_start": "0/0..4/0..6"}, targets={"seat_gap": 0}, top=3)
    starts = [f"0/{second}/{third}" for second in range(5) for third in range(7)]
    starts.sort(key=lambda start: ds.solve(ds.Dreidel(players=3, head_start=start)).estimate("seat_gap").value)
    best = table.drop_duplicates("rank")
    assert list(best.head_start) == starts[:3] and list(best["rank"]) == [1, 2, 3]


def test_tune_finds_the_even_guess_limit_and_measures_it_afresh():
    table = ds.tune("hells", "forgetful:2", rules={"guess_limit": "11..15"}, targets="win_rate=0.5", n=8000, seed=1)
    winner = table.iloc[0]
    first = ds.simulate(ds.Hells(guess_limit=13), "forgetful:2", n=8000, seed=1).estimate("win_rate")
    assert (winner.guess_limit, winner.metric) == (13, "win_rate")
    assert winner.value != first.value and winner.value == pytest.approx(0.513, abs=0.02)


def test_tune_weighs_targets_of_different_sizes_alike():
    figures = ds.solve(ds.Dreidel(players=3, ante=4)).estimate
    targets = {"spins": figures("spins").value, "win_share:2": figures("win_share", 2).value}
    best = ds.tune("dreidel", rules={"players": "2,3", "ante": "3..6"}, targets=targets).iloc[0]
    assert (best.players, best.ante, best.miss) == (3, 4, pytest.approx(0, abs=1e-9))


def test_a_designers_own_game_takes_part():
    assert ds.tune(die, rules={"sides": "2..12"}, targets="pips=4.5", n=4000, seed=1).sides.iloc[0] == 8
    table = ds.compare(die, against={"sides": "6,8", "colour": 2}, n=4000, seed=1)
    assert list(table.verdict.dropna()) == ["real", "no difference"]
    with pytest.raises(ds.InputError, match="--against"):
        ds.compare(die)
    with pytest.raises(ds.InputError, match="takes no strategy"):
        ds.tournament(die, [])


def test_a_target_typed_as_a_percentage_is_queried():
    def notes(**targets):
        return ds.tune("dreidel-turn", "threshold:2..4", targets=targets).attrs["notes"]

    assert notes(bust_rate=50) == ["bust_rate never passes 1 here. If the target of 50 means 50%, give 0.5."]
    assert notes(bust_rate=0.5, banked=50) == []


@pytest.mark.parametrize("players", ["2,3", "3,2"])
def test_a_goal_needs_its_seat_in_every_cell(players):
    with pytest.raises(ds.InputError, match="from 1 to 2"):
        ds.tune("traps", rules={"players": players}, targets={"win_share:3": 0.3})
    with pytest.raises(ds.InputError, match="from 1 to 2"):
        ds.sweep("traps", rules={"players": players}, precision={"win_share:3": 0.1})


def test_against_must_be_changes(capsys):
    assert "no change was made" in run(capsys, "compare", "dreidel-turn", "--against", "pot=20")[1]
    with pytest.raises(ds.InputError, match="not a whole game"):
        ds.compare("dreidel", against=ds.Dreidel(players=2))
