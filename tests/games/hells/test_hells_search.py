"""The search guesser: how good it is, what it claims, and its store on disk."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest

import dreidel_sim as ds
from dreidel_sim._games.hells import search
from dreidel_sim._games.hells.rules import all_codes, answer, rank_of

SMALL = ds.Hells(length=3, layers=5)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DREIDEL_SIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(search, "_found", {})
    return tmp_path / "cache"


def anew(game=SMALL):
    """The searched tree's digest, as a new process would get it."""
    search._found.clear()
    return game.bind("search").fingerprint


def fewest(game, candidates):
    """The true optimum, by trying every guess at every position."""

    @cache
    def total(left):
        best = float("inf")
        for guess in all_codes(game):
            parts = defaultdict(list)
            for secret in left:
                if secret != guess:
                    parts[answer(game, secret, guess)].append(secret)
            if all(len(part) < len(left) for part in parts.values()):
                best = min(best, len(left) + sum(total(tuple(part)) for part in parts.values()))
        return best

    return total(tuple(candidates))


@pytest.mark.parametrize(
    "rules",
    [
        {"length": 2, "layers": 5},
        {"length": 3, "layers": 3, "demons": "present"},
        {"length": 3, "layers": 4, "repeats": False},
        {"length": 2, "layers": 5, "feedback": "places"},
    ],
)
def test_search_matches_brute_force_on_tiny_boards(rules):
    game = ds.Hells(**rules)
    assert ds.solve(game, "search").details["search_total"] == fewest(game, all_codes(game))


def test_four_by_six_reaches_the_proven_optimum():
    result = ds.solve(ds.Hells(layers=6), "search")
    assert result.estimate("guesses").value == pytest.approx(5625 / 1296, abs=1e-12)
    assert "proven optimum" in result.notes[0]


def test_four_by_nine_claims_no_optimum(pytestconfig, monkeypatch):
    # The search is slow, so like a compiled kernel its tree is kept for as long as its source is unchanged.
    source = b"".join(path.read_bytes() for path in sorted(Path(search.__file__).parent.glob("*.py")))
    if hasattr(pytestconfig, "cache"):
        monkeypatch.setenv("DREIDEL_SIM_CACHE", str(pytestconfig.cache.mkdir(f"search-{crc32(source)}")))
    exact = ds.solve(ds.Hells(), "search")
    assert exact.estimate("win_rate").value == 1
    assert exact.estimate("guesses").value * 6561 <= 34_700
    assert "optim" not in exact.to_json()
    simulated = ds.simulate(ds.Hells(), "search", seed=1).estimate("guesses")
    assert abs(simulated.value - exact.estimate("guesses").value) <= 4 * simulated.stderr


def test_the_tree_does_not_depend_on_threads(folder, monkeypatch):
    trees = set()
    for threads in (1, 5):
        monkeypatch.setenv("DREIDEL_SIM_CACHE", str(folder / str(threads)))
        monkeypatch.setattr(search, "read_threads", lambda _, threads=threads: threads)
        trees.add(anew(ds.Hells(layers=5)))
    assert len(trees) == 1


def test_a_kept_tree_is_not_searched_again(folder, monkeypatch):
    first = anew()
    monkeypatch.setattr(search, "search_position", lambda *_: pytest.fail("searched again"))
    assert anew() == first
    assert anew(SMALL.with_rules(guess_limit=3, stake=2)) != first
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"[1]", lambda _: b"\xff\xfe\x01", lambda kept: kept.replace(b", 1", b", 2")],
)
def test_a_damaged_file_is_replaced(folder, damage):
    first = anew()
    (path,) = folder.iterdir()
    kept = path.read_bytes()
    path.write_bytes(damage(kept))
    assert anew() == first
    assert path.read_bytes() == kept


def test_a_cache_that_cannot_be_written_costs_only_a_note(folder, capsys):
    folder.write_text("a file is in the way")
    assert ds.solve(SMALL, "search").estimate("win_rate").value == 1
    assert "DREIDEL_SIM_CACHE" in capsys.readouterr().err


def test_search_advises_away_from_its_own_tree():
    game = ds.Hells(length=3, layers=4)
    left = [code for code in all_codes(game) if answer(game, code, (4, 4, 4)) == (2, 0)]
    guess = all_codes(game)[search.search_position(game, np.array([rank_of(game, code) for code in left]))]
    parts = defaultdict(list)
    for code in set(left) - {guess}:
        parts[answer(game, code, guess)].append(code)
    assert len(left) + sum(fewest(game, part) for part in parts.values()) == fewest(game, left)
