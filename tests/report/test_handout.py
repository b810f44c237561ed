"""What a handout says of each change, and what it keeps from the players."""

import re
from pathlib import Path

import pytest

import dreidel_sim as ds

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = ds.Dreidel(players=2, ante=4, head_start="0/0")  # the head start keeps it to one table


def lines(report):
    return report._page.verdicts[0].lines


@pytest.fixture(scope="module")
def handout():
    return ds.report(SMALL.with_rules(refill="turn", laps=2), "threshold:2", against=SMALL, n=2_000, seed=1)


def test_each_reason_is_the_figure_without_that_change(handout):
    refill, why_refill, laps, why_laps = lines(handout)[:4]
    without, now = map(float, re.search(r"seats, ([\d.]+) points instead of ([\d.]+)", why_refill.text).groups())

    def gap(**rules):
        return 100 * ds.solve(SMALL.with_rules(**rules), "threshold:2").estimate("seat_gap").value

    assert "refilled after every turn" in refill.text and "2 turns each" in laps.text
    assert (without, now) == pytest.approx((gap(laps=2), gap(laps=2, refill="turn")), abs=0.05)
    assert why_laps.text.startswith("It goes together with the pot refilled after every turn.")


def test_dead_endings_are_among_the_figures():
    old, new = (ds.Traps(players=2, die=6, markers=markers, refund=False) for markers in (2, 5))
    was, now = (ds.solve(game, metrics=["dead_ending_rate"]).estimate("dead_ending_rate").value for game in (old, new))
    line = next(line for line in lines(ds.report(new, against=old, n=2_000, seed=1)) if line.topic == "Dead endings")

    assert line.text.startswith(f"{now:.1%} with 2 players") and line.text.endswith(f"It was {was:.1%}.")


def test_the_stop_card_is_a_page_of_its_own_that_names_its_table(handout, tmp_path):
    handout.save(tmp_path)

    assert "when to stop" not in handout.to_html() and "banks at" not in repr(handout)
    assert "with 2 players and a pot of 8" in (tmp_path / "dreidel_stop_card.html").read_text("utf-8")


def test_rounding_errors_are_no_change():
    report = ds.report(SMALL.with_rules(head_start="0/2"), "threshold:2", against=SMALL, n=2_000, seed=1)
    busts = next(line for line in lines(report) if line.topic == "Turns that bust")

    assert busts.word == "No change" and "It was" not in busts.text
    assert not re.search(r"\de[-−]\d\d", report.to_html())


def test_a_house_rule_has_its_reason():
    mercy = ds.load(f"{EXAMPLES / 'house_rule.py'}:house_rule")(**SMALL.changed_rules())
    rule, why = lines(ds.report(mercy, "greedy", against=SMALL, n=2_000, seed=1))[:2]

    assert rule.topic == "House rule" and "keeps half" in rule.text and "pencil" not in rule.text
    assert why.text.startswith("Without it:")
