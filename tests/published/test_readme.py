"""Each figure about a game is read from the README, and worked out again."""

import re
from pathlib import Path

import pytest

import dreidel_sim as ds

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text("utf-8")


def quoted(sentence):
    """The numbers that stand in the README where this sentence has `#`."""
    pattern = re.escape(sentence).replace(r"\#", r"(\d+(?:\.\d+)?)")
    found = re.search(pattern, " ".join(README.split()))
    assert found, f"The README no longer says: {sentence}"
    return found.groups()


def rounds_to(value, text):
    decimals = len(text.partition(".")[2])
    return f"{value:.{decimals}f}" == text


def test_the_rules_for_stopping():
    [pot] = quoted("For one turn from a pot of #:")
    rows = re.findall(r"^\| .+ \| `(.+)` \| ([\d.]+) \| (\d+)% \|$", README, re.M)

    assert len(rows) == 4
    for strategy, gelt, busts in rows:
        result = ds.solve(ds.DreidelTurn(pot=pot), strategy)
        assert rounds_to(result.estimate("banked").value, gelt), strategy
        assert rounds_to(100 * result.estimate("bust_rate").value, busts), strategy


def test_the_first_seat_is_favoured_until_the_pot_is_refilled():
    amount, *shares = quoted("Three players who bank at # win #%, #% and #% of games")
    before, after = quoted("that gap falls from # points to #.")
    game, strategy = ds.Dreidel(players=3), f"threshold:{amount}"
    result = ds.solve(game, strategy)

    for seat, share in enumerate(shares, 1):
        assert rounds_to(100 * result.estimate("win_share", seat).value, share)
    assert rounds_to(100 * result.estimate("seat_gap").value, before)
    refilled = ds.solve(game.with_rules(refill="turn", laps=2), strategy)
    assert 100 * refilled.estimate("seat_gap").value == pytest.approx(float(after), abs=1e-7)


def test_trips_and_traps_is_nearly_fair():
    [bound] = quoted("The three seats' win shares lie within # points")

    assert int(bound) - 1 < 100 * ds.solve(ds.Traps(players=3)).estimate("seat_gap").value <= int(bound)


def hells_wins(guesser, n, **rules):
    return ds.simulate(ds.Hells(**rules), guesser, n=n, seed=1).estimate("win_rate")


def test_note_taking_decides_hells():
    [least] = quoted("uses every answer wins over #% of games")
    share, margin, limit = map(int, quoted("the last two wins # ± #%, and needs # guesses for an even bet"))

    assert 100 * hells_wins("random-consistent", 100_000).low > float(least)
    forgetful = hells_wins("forgetful:2", 50_000)
    assert share - margin <= 100 * forgetful.low <= 100 * forgetful.high <= share + margin
    limits = (limit - 1, limit, limit + 1)
    misses = {each: abs(hells_wins("forgetful:2", 50_000, guess_limit=each).value - 0.5) for each in limits}
    assert min(misses, key=misses.get) == limit


def test_a_round_of_the_quoted_size_is_solved():
    [players] = quoted("one dreidel round of up to # players")

    assert ds.solve(ds.Dreidel(players=players), metrics="seat_gap").method == "exact"


def test_the_house_rule_takes_ten_lines():
    [code] = re.findall(r"^# file: kind_pig.py\n(.*?)^```", README, re.S | re.M)

    assert len([line for line in code.splitlines() if line]) <= 10


def test_the_manual_lists_every_page():
    manual = README.partition("## Manual")[2]

    assert set(re.findall(r"\(docs/(\S+\.md)\)", manual)) == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_the_amounts_at_which_to_bank_are_best_play():
    amounts = quoted("bank at # with none aside, at # with one, and at # with two")
    best, by_amounts = (
        ds.solve(ds.DreidelTurn(pot=20), each).estimate("banked").value
        for each in ("best-ev", f"threshold:{'/'.join(amounts)}")
    )
    assert by_amounts == pytest.approx(best, abs=0.005)
