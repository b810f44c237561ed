"""The table's options and `after_turn`, against a plain table that shares no code with the engine."""

from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from luck.plain_table import PlainGame
from luck.random_games import STRATEGIES, Points, gather, grab, lineups, random_tables, steals, watchful
from support import assert_agree, assert_distributions_agree, assert_mean

import dreidel_sim as ds


def followed(game, rows):
    """The plain game whose turns end as these rows of a trace do. It must agree with every one of them."""
    rows = list(rows)[::-1]
    ends = []

    def take_turn(plain, seat):
        assert not ends or (ends[-1].scores, ends[-1].over) == (tuple(plain.scores), False)
        rules, held = plain.rules, 0
        while True:
            row = rows.pop()
            assert (row.round, row.lap, row.seat) == (plain.round, plain.lap, seat + 1)
            sees = plain.sees(seat)
            if row.outcome == "bust":  # its row shows what it leaves
                sees |= {name: 1 - sees[name] for name in ("warned", "heirloom")}
            assert all(getattr(row, name, value) == value for name, value in sees.items())
            if row.outcome in ("bank", "bust"):
                ends.append(row)
                is_bust = row.outcome == "bust"
                return row.banked, is_bust, max(0, held - max(0, row.banked)) if is_bust else 0
            held = row.winnings
            assert rules["limit"] == "auto" or held < rules["limit"]
            ends_at_once = rules["target"] and not (rules["equal_turns"] or rules["last_turn"])
            assert not ends_at_once or plain.scores[seat] + held < rules["target"]

    plain = PlainGame(game, take_turn, draw_lot=lambda seats: rows[-1].seat - 1).play()
    assert not rows
    assert (ends[-1].scores, ends[-1].playing, ends[-1].over) == (tuple(plain.scores), tuple(plain.playing), True)
    assert ends[-1].winners == tuple(seat + 1 for seat in plain.winners)
    return plain


def traced_figures(game, strategies, n):
    """Each metric's value in each of `n` traced games."""
    games, figures = defaultdict(list), defaultdict(list)
    for row in ds.trace(game, strategies, n=n, seed=1).itertuples():
        games[row.game].append(row)
    for rows in games.values():
        for key, value in (followed(game, rows).figures() | {("rolls", None): len(rows)}).items():
            figures[key].append(value)
    return figures


@settings(max_examples=80)
@given(random_tables(most_players=5, most_rounds=4), st.data())
def test_a_trace_follows_the_plain_table(game, data):
    assert len(traced_figures(game, data.draw(lineups(game)), n=6)["turns", None]) == 6


@settings(max_examples=25)
@given(random_tables(), st.data())
def test_solve_simulate_and_a_trace_agree(game, data):
    if game.after_turn:  # with whole scores to tell apart, anything larger is slow to solve
        game = game(players=2, head_start=None)
    strategies = data.draw(lineups(game, [*STRATEGIES, "best-win"]))
    exact = ds.solve(game, strategies)
    simulated = ds.simulate(game, strategies, n=2000 if game.after_turn else 20_000, seed=1)
    assert_agree(simulated, exact)
    assert_distributions_agree(simulated, exact)
    for (metric, seat), sample in traced_figures(game, strategies, n=100).items():
        if metric not in ("lead_changes", "comeback_rate"):
            assert_mean(sample, exact.estimate(metric, seat).value, metric)


@pytest.mark.parametrize(
    "game",
    [
        ds.push_your_luck(players=3, target=12, head_start="0/3/1")(gather),
        ds.push_your_luck(players=2, laps=4, after_turn=steals)(gather),
        ds.push_your_luck(players=4, ante=2, rounds=4, purse=4, starter="random")(grab),
    ],
    ids=["head start", "after_turn", "forfeits"],
)
def test_lead_changes_and_comebacks_agree_with_traces(game):
    names = ["lead_changes", "comeback_rate"]
    simulated, traced = (
        ds.simulate(game, "wavering:2", n=10_000, seed=1, metrics=names),
        traced_figures(game, "wavering:2", 600),
    )
    for name in names:
        assert simulated.estimate(name).value > 0.1
        assert_mean(traced[name, None], simulated.estimate(name).value, name)
    with pytest.raises(ds.InputError, match="no exact answer"):
        ds.solve(game, metrics=names)


def test_a_strategy_sees_the_score_lead_round_and_lap():
    seen = set()

    def noting(turn):
        seen.add((turn.score, turn.lead, turn.round, turn.lap))
        return True

    @ds.push_your_luck(players=2, laps=2, rounds=2, head_start="0/5")
    def two(turn: Points, dice):
        return Points(2)

    ds.simulate(two, [noting, "threshold:0"], n=10, seed=1)
    alone = (0, 0, 1, 1)
    assert seen == {alone, (0, -5, 1, 1), (2, -5, 1, 2), (4, -5, 2, 1), (6, -5, 2, 2)}


def test_a_function_that_returns_a_chance_equals_wavering():
    game = ds.Dreidel(players=2, pot=8, refill="turn", laps=2)
    own, built_in = (
        ds.solve(game, each) for each in (lambda turn: min(1, max(0, turn.winnings / 6 - 0.5)), "wavering:6")
    )
    assert own.metrics["value"].tolist() == pytest.approx(built_in.metrics["value"].tolist(), abs=1e-12)


def test_after_turn_can_be_the_only_way_to_end():
    game = ds.push_your_luck(players=2, after_turn=lambda table, result: table._replace(over=result.bust))(gather)
    turns = ds.simulate(game, "threshold:1", n=5000, seed=1).estimate("turns")
    assert turns.value == pytest.approx(3, abs=4 * turns.stderr)


def test_if_nobody_can_pay_the_ante_the_scores_decide():
    game = ds.push_your_luck(players=2, ante=9, purse=9, rounds=3, laps=1, head_start="0/9")(grab)
    result = ds.solve(game, "greedy")
    assert [result.estimate(name, 2).value for name in ("win_share", "forfeit_rate")] == pytest.approx([1, 0])
    assert result.estimate("turns").value == pytest.approx(2)


@pytest.mark.parametrize(
    ("game", "strategy", "metrics"),
    [
        (ds.Dreidel(players=3, refill="empty", laps=2, order="snake"), "wavering:5", None),
        (ds.Dreidel(players=6, ante=2, rounds=3, starter="loser"), [watchful, "chaser:3"], None),
        (ds.Dreidel(players=3, rounds=2, starter="random"), watchful, ["lead_changes", "win_share"]),
    ],
    ids=["fixed plays", "plays that read the table", "on request"],
)
def test_results_are_the_same_on_any_number_of_threads(game, strategy, metrics):
    runs = [ds.simulate(game, strategy, n=20_001, seed=3, threads=each, metrics=metrics).to_json() for each in (1, 4)]
    assert runs[0] == runs[1]


@pytest.mark.parametrize("game", [ds.Dreidel(), ds.Dreidel(players=3, rounds=3, purse=6, starter="random")])
def test_asking_for_one_more_metric_changes_no_other_figure(game):
    plain, more = (
        ds.simulate(game, "chaser:3", n=5000, seed=3, metrics=["win_share", "spins", *also]).metrics
        for also in ([], ["lead_changes", "comeback_rate"])
    )
    assert len(more) == len(plain) + 2
    assert plain.equals(more[more["metric"].isin(["win_share", "spins"])])


def test_a_score_that_falls_too_far_is_refused():
    @ds.push_your_luck(players=2, target=5)
    def sinking(turn: Points, dice):
        return ds.Bank(-10_000_000)

    for run in (ds.simulate, ds.trace):
        with pytest.raises(ds.InputError, match="could pass 1,000,000,000"):
            run(sinking)


def test_a_score_with_a_heavy_tail_comes_with_a_warning():
    @ds.push_your_luck(players=2, laps=1, limit=2**22)
    def doubling(turn: Points, dice):
        return Points(max(1, 2 * turn.winnings)) if dice.roll(2) == 1 else ds.Bank(turn.winnings)

    assert "variance of points" in " ".join(ds.simulate(doubling, "greedy", n=20_000, seed=1).notes)
    assert not ds.simulate(doubling, "threshold:2", n=20_000, seed=1).notes
