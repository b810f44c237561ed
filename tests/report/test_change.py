"""What the report recommends is checked here by the exact solver, which the search did not ask."""

from typing import NamedTuple

import pytest

import dreidel_sim as ds
from dreidel_sim._report.change import _tell, _to_try
from dreidel_sim._report.change_search import Findings, find_change
from dreidel_sim._report.chapter import Answer
from dreidel_sim._report.drafts import WORSE, Draft, Players, criteria_for
from dreidel_sim._report.runs import Runs
from dreidel_sim._studies.cell import Settings

PEOPLE = "wavering:8/6/3"
CHASING, SHARP = Players("chasing", "chaser:4"), Players("sharp", "sharp:quick", is_costly=True)
LAPS = {"refill": "turn", "laps": 3}


class Points(NamedTuple):
    winnings: int = 0


@ds.push_your_luck(players=2, target=40)
def pig(turn: Points, dice):
    roll = dice.roll(4)
    return ds.Bust() if roll == 1 else Points(turn.winnings + roll)


class SmallTables(Runs):
    table_sizes = (2, 3)


def runs_of(game):
    return SmallTables(game, [], Settings(None, 1, 1), game.chapter().setup)


@pytest.fixture(scope="module")
def two_players():
    return runs_of(ds.Dreidel(players=2))


def judged(runs, **rules):
    """The change at a table of two, on every criterion."""
    draft = Draft(runs, {2: runs.game.with_rules(**rules)}, Draft(runs, {2: runs.game}))
    for criterion in criteria_for(runs, [CHASING]):
        draft.original.measure(criterion, [2])
        draft.measure(criterion, [2])
    return draft


def exact(game, strategy, metric):
    return ds.solve(game, strategy, metrics=metric).estimate(metric).value


def test_a_change_that_is_fair_only_until_players_watch_the_scores_does_not_hold(two_players):
    draft = judged(two_players, **LAPS)
    assert exact(draft.games[2], PEOPLE, "seat_gap") < 1e-9 < 0.05 < exact(draft.games[2], "chaser:4", "seat_gap")
    assert [loss.criterion.players for loss in draft.losses if loss.criterion.metric == "seat_gap"] == [CHASING]


def test_evening_the_seats_for_some_players_is_no_gain_if_it_opens_a_wider_gap_for_others():
    runs = runs_of(ds.Dreidel(players=2, pot=12, refill="turn", target=60))
    draft = judged(runs, target=None, laps=2)
    gaps = {
        game: [exact(game, each, "seat_gap") for each in (PEOPLE, "chaser:4")] for game in (runs.game, draft.games[2])
    }
    before, after = gaps.values()
    assert after[0] < 0.03 < before[0] and after[1] > max(before)
    assert "seat_gap" not in [gain.metric for gain in draft.gains]


def test_a_fair_change_that_deadens_the_ending_does_not_hold(two_players):
    draft = judged(two_players, refill="turn", laps=8, order="leader-first")
    before, after = (exact(game, PEOPLE, "dead_ending_rate") for game in (two_players.game, draft.games[2]))
    assert after > before + 2 * WORSE
    assert [loss.criterion.metric for loss in draft.losses] == ["dead_ending_rate"]


def test_a_change_with_a_head_start_for_each_table_comes_as_a_file_that_gives_them_all(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = runs_of(ds.Dreidel(players=3, pot=8, refill="turn", target=12))
    now = Draft(runs, {size: runs.with_players(size) for size in (2, 3)})
    games = {size: now.games[size].with_rules(head_start=start) for size, start in ((2, "0/2"), (3, "0/1/2"))}
    draft, criteria = Draft(runs, games, now), criteria_for(runs, [])
    draft.measure(criteria[0], [3])
    instruction, file = _to_try(Findings(criteria, [], 3, now, True, [draft]), "A", draft)
    assert "save this as changed.toml" in instruction
    (tmp_path / "changed.toml").write_text(file.text)
    assert ds.load("changed.toml").rules == games[3].rules
    assert ds.load("changed.toml").with_rules(players=2).rules == games[2].rules


def test_a_game_that_is_mindless_only_at_another_table_is_not_called_sound():
    game = ds.Dreidel(players=2, pot=20, refill="turn", order="snake", target=40)
    six = ds.simulate(game.with_rules(players=6), metrics="mindless_ratio", n=10_000, seed=1)
    assert exact(game, PEOPLE, "mindless_ratio") < 0.9 and six.estimate("mindless_ratio").low > 1
    runs = runs_of(game)
    runs.table_sizes = (2, 6)
    recommendation = Answer().add(_tell(find_change(runs, [])), "race").recommendation
    assert recommendation.word != "None needed" and "with 6 players a mindless player wins" in recommendation.text


@pytest.fixture(scope="module")
def found():
    return find_change(runs_of(pig), [CHASING, SHARP])


def test_what_is_recommended_holds_for_every_kind_of_player(found):
    best = found.best[0]
    assert not best.losses and list(best.figures[found.criteria[3]]) == [2, 3]
    people, changed = runs_of(pig).strategies[0].label, best.games[2]
    assert exact(changed, people, "seat_gap") <= 0.03 < exact(pig, people, "seat_gap")
    assert max(exact(changed, strategy, "seat_gap") for strategy in ("chaser:4", "best-win")) <= 0.05
    for metric in ("dead_ending_rate", "hopeless_rate", "mindless_ratio"):
        assert exact(changed, people, metric) < exact(pig, people, metric) + 1.5 * WORSE


def test_the_section_names_the_change_and_recommends_it_only_if_every_player_was_tried(found):
    answer = Answer().add(_tell(found), "pig")
    assert answer.recommendation.word == "Recommended"
    assert "Play with" in answer.blocks[0] and answer.blocks[0] == answer.recommendation.text
    doubtful = Answer().add(_tell(found._replace(untried=[Players("sharp", None)])), "pig").recommendation
    assert doubtful.word == "Helps" and "could not try it with sharp players" in doubtful.text
