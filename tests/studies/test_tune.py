from typing import NamedTuple

import pytest
from support import run

import dreidel_sim as ds
from dreidel_sim._studies.grid import Question
from dreidel_sim._studies.tuning import Tuning


class Roll(NamedTuple):
    pips: int


@ds.game
def die(rng, sides=6, colour=1) -> Roll:
    return Roll(rng.integers(1, sides + 1))


@ds.game
def handful(rng, players=2, dice=1) -> Roll:
    """Its mean is 3.5 × players × dice."""
    pips = 0
    for _ in range(players * dice):
        pips += rng.integers(1, 7)
    return Roll(pips)


def figure(game, metric, seat=None):
    return ds.solve(game).estimate(metric, seat).value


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
    with pytest.raises(ds.InputError, match="against="):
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


def test_a_target_for_every_seat_counts_once_by_its_worst():
    table = ds.tune(ds.Dreidel(ante=1), rules={"players": "2..5"}, targets={"no_turn_rate": 0, "seat_gap": 0})
    for players, miss in table.groupby("players").miss.first().items():
        game = ds.Dreidel(players=players, ante=1)
        left_out = max(figure(game, "no_turn_rate", seat + 1) for seat in range(players))
        assert miss == pytest.approx(((left_out**2 + figure(game, "seat_gap") ** 2) / 2) ** 0.5)


def test_exact_ties_share_a_rank_and_are_named():
    rules = {"starter": "rotate,same,random", "ante": "2,3"}
    table = ds.tune(ds.Dreidel(players=2), rules=rules, targets="seat_gap=0", top=4, metrics="seat_gap")
    assert list(table["rank"]) == [1, 1, 1, 4] and table.starter.iloc[0] == "same"
    assert any("3 rule sets tie exactly for rank 1" in note for note in table.attrs["notes"])


def test_a_rule_set_is_judged_by_its_worst_table():
    table = ds.tune("dreidel", rules={"ante": "1..4"}, across={"players": "2..4"}, targets={"turns": 4}, top=4)

    def worst(ante):
        return max(abs(figure(ds.Dreidel(players=players, ante=ante), "turns") - 4) / 4 for players in (2, 3, 4))

    ranked = table.drop_duplicates("rank")
    assert list(ranked.ante) == sorted(range(1, 5), key=worst)
    assert list(ranked.miss) == pytest.approx([worst(ante) for ante in ranked.ante])


def test_those_that_meet_come_first_by_target_and_then_by_fewest_changes():
    game, rules = ds.Dreidel(players=2, ante=2), {"starter": "same,rotate", "rounds": "1..2", "ante": "3,2"}
    table = ds.tune(game, rules=rules, require="seat_gap<=0.03", top=3, metrics="seat_gap")
    assert list(zip(table.meets, table.changes, table["rank"], strict=True))[:2] == [(True, 2, 1), (True, 3, 2)]
    assert list(table.meets) == [True, True, False]
    longest = ds.tune(game, rules=rules, require="seat_gap<=0.03", targets="spins=1000").iloc[0]
    assert (longest.ante, longest.starter, longest.rounds, longest.meets) == (3, "rotate", 2, True)


def test_a_varied_rule_is_chosen_for_each_table_and_saved(tmp_path):
    question = {"rules": {"starter": "rotate", "rounds": "1..4"}, "across": "players=2..3", "require": "seat_gap<=0"}
    assert not ds.tune(ds.Dreidel(ante=1), **question).meets.any()
    assert ds.tune(ds.Dreidel(ante=1), vary="rounds", save=tmp_path / "v2.toml", **question).meets.all()
    for players in (2, 3):
        game = ds.load(tmp_path / "v2.toml").with_rules(players=players)
        assert game.rules["rounds"] % players == 0 and game.rules["ante"] == 1
        assert figure(game, "seat_gap") == pytest.approx(0, abs=1e-9)


def test_a_varied_rule_stays_the_same_where_one_value_will_do():
    question = {"rules": {"dice": "1..9"}, "across": "players=2,3", "vary": "dice", "n": 2000, "seed": 1}
    assert list(ds.tune(handful, require="pips=25..45", **question).dice) == [4, 4]
    assert list(ds.tune(handful, require="pips=40..45", **question).dice) == [6, 4]


def test_a_rule_set_must_suit_every_kind_of_player():
    strategies = ["threshold:2", "threshold:6"]
    question = {"rules": {"pot": "1..12"}, "require": "bust_rate<=0.45", "top": 12, "metrics": "bust_rate"}
    table = ds.tune("dreidel-turn", across={"strategies": strategies}, **question)
    passes = (table.value <= 0.45).groupby(table.pot)
    assert table.groupby("pot").meets.first().equals(passes.all().rename("meets"))
    assert 0 < passes.all().sum() < passes.any().sum()


@pytest.mark.parametrize("format", ["table", "csv"])
def test_if_nothing_meets_it_says_where_and_by_how_much_and_saves_nothing(capsys, tmp_path, format):
    words = ["tune", "dreidel", "--across", "players=2,3", "--rule", "ante=4,5", "--require", "seat_gap<=0.26"]
    status, out, err = run(capsys, *words, "--save", tmp_path / "v2.toml", "--format", format)
    assert status == 0 and not (tmp_path / "v2.toml").exists()
    assert "seat_gap is 0.283948 (exact) with players=2: 0.0239 above the max of 0.26" in out + err
    assert "with players=3" not in out + err


def test_a_close_call_gets_more_trials_and_meets_only_with_its_whole_interval():
    def tuned(most, seed):
        return ds.tune(die, rules={"sides": "6,7"}, require=f"pips<={most}", n=1000, seed=seed, top=1).iloc[0]

    assert tuned(3.9, 1).trials == 1000
    close = tuned(3.56, 1)
    assert close.meets and close.high <= 3.56 and close.trials > 1000
    assert sum(tuned(3.499, seed).meets for seed in range(40)) <= 4  # the true mean is 3.5


def test_luck_in_the_search_is_not_reported():
    # Thirty copies of one die: the luckiest of them seems about 0.35 above 3.5.
    values = [
        ds.tune(die, rules={"colour": "1..30"}, targets="pips=9", n=100, seed=seed, top=1).value.item()
        for seed in range(8)
    ]
    assert sum(values) / len(values) == pytest.approx(3.5, abs=0.17)


def test_combinations_that_are_not_legal_are_left_out_with_a_note(tmp_path):
    rules = {"head_start": "0/2,0/3,0/2/4"}
    table = ds.tune(
        "dreidel", rules=rules, across="players=2,3", vary="head_start", targets="seat_gap=0", save=tmp_path / "v2.toml"
    )
    assert ds.load(tmp_path / "v2.toml").with_rules(players=3).rules["head_start"] == "0/2/4"
    assert table.query("players == 3").head_start.iloc[0] == "0/2/4"
    assert any("3 combinations that the game does not allow" in note for note in table.attrs["notes"])


@pytest.mark.parametrize(
    "require",
    [
        ["bust_rate>=0.2", " bust_rate <= 50% "],
        "bust_rate=0.2..0.5",
        {"bust_rate": (0.2, 0.5)},
        {"bust_rate": "20%..50%"},
    ],
)
def test_ways_to_write_a_requirement(require):
    table = ds.tune("dreidel-turn", "threshold:1..8", require=require, top=8, metrics="bust_rate")
    assert list(table.meets) == list(table.value.between(0.2, 0.5)) and 0 < table.meets.sum() < 8


def test_the_plot_has_the_goals_and_their_bounds():
    question = Question(ds.Dreidel(ante=2), rules={"bust_at": "2,3"}, across="players=2,3")
    chart = Tuning(question, require=["seat_gap<=0.03", "minutes=10..15"]).conduct().chart()
    assert [panel.get_title("left") for panel in chart.axes] == ["Gap between the seats", "Minutes of play"]
    assert [panel.get_legend().texts[-1].get_text() for panel in chart.axes] == [
        "required: at most 3%",
        "required: 10 to 15",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--require seat_gap", "need the quotes"),
        ("--require seat_gap<0.03", "takes <=, >= or a range"),
        ("--require seat_gap=0", "takes <=, >= or a range"),
        ("--require seat_gap<=3", "give 0.03"),
        ("--require seat_gap<=x", "finite number"),
        ("--require minutes=15..10", "write 10..15"),
        ("--require minuts<=9", "Did you mean 'minutes'"),
        ("--require turns<=9 --vary ante", "--across"),
        ("--require turns<=9 --across players=2,3 --vary bust_at", "only among alternatives"),
        ("--require turns<=9 --across players=2,3 --vary players", "keep one"),
        ("--require turns<=9 --across ante=2,3", "keep one"),
        ("--require turns<=9 --across players=2,3 --rule head_start=0/1", "legal with players=3"),
        ("--require turns<=9 --save v2.csv", "ends in .toml"),
        ("--require turns<=9 --strategy threshold:x", "not 'x'"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(capsys, words, message):
    status, _, err = run(capsys, "tune", "dreidel", "--rule", "ante=1,2", *words.split())
    assert status == 2 and message in err


@pytest.mark.parametrize(("markers", "changes"), [(4, 1), (3, 2)])
def test_a_rule_that_picks_a_variants_table_is_saved_as_it_was_measured(tmp_path, markers, changes):
    given, saved = tmp_path / "given.toml", tmp_path / "saved.toml"
    given.write_text('game = "traps"\n[players.2]\nmarkers = 4\n')
    rolls = ds.solve(ds.Traps(players=2, markers=markers)).estimate("rolls").value
    rules = {"players": 2, "markers": [3, 4]}
    best = ds.tune(given, rules=rules, targets={"rolls": rolls}, top=1, save=saved)
    assert set(best.changes) == {changes}
    assert ds.load(saved).rules == ds.Traps(players=2, markers=markers).rules
    assert ds.load(saved).with_rules(players=3).markers == 3


@pytest.mark.parametrize(
    ("rules", "metric"),
    [
        ({"laps": "7,8", "order": "leader-first"}, "dead_ending_rate"),
        ({"pot": 20, "target": "19,20"}, "mindless_ratio"),
    ],
)
def test_a_dull_winner_gets_a_warning_unless_a_goal_names_that_metric(rules, metric):
    def warned_of(*require):
        game = ds.Dreidel(players=2, refill="turn", laps=100)
        table = ds.tune(game, "wavering:8/6/3", rules=rules, require=["turns>=1", *require], top=1, n=2000, seed=1)
        return [name for name in ("dead_ending_rate", "mindless_ratio") if name in " ".join(table.attrs["notes"])]

    assert warned_of() == [metric]
    assert warned_of(f"{metric}>=0") == []


def test_the_seed_is_shown_where_only_the_screening_used_it(capsys):
    rules = ("--rule", "die=6", "--rule", "markers=1..2", "--across", "players=2,3", "--vary", "markers")
    _, printed, _ = run(capsys, "tune", "traps", *rules, "--require", "seat_gap<=0.001", "--seed", 3)
    assert "4 screened with seed 3; of the best, 2 exact" in printed
