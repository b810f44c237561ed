from functools import partial

import pytest

import dreidel_sim as ds

STRATEGY = "import helper\n\ndef play(turn):\n    return turn.winnings >= helper.LIMIT\n"


def test_each_file_gets_its_own_neighbours_as_they_are_now(tmp_path):
    for folder, limit in (("a", 2), ("b", 8), ("a", 5)):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "mine.py").write_text(STRATEGY)
        (tmp_path / folder / "helper.py").write_text(f"LIMIT = {limit}\n")
        own, built_in = (
            ds.DreidelTurn().bind(each) for each in (f"{tmp_path / folder}/mine.py:play", f"threshold:{limit}")
        )
        assert own.fingerprint == built_in.fingerprint


def test_a_partial_is_named_with_its_arguments():
    def bank_at(turn, limit):
        return turn.winnings >= limit

    assert ds.solve(ds.DreidelTurn(), partial(bank_at, limit=3)).strategies == ("bank_at(limit=3)",)


@pytest.mark.parametrize("points", [{1: 0, 2: 5}, {0, 5}])
def test_a_rule_by_seat_must_be_in_order(points):
    with pytest.raises(ds.InputError, match="head_start"):
        ds.Dreidel(players=2, head_start=points)
