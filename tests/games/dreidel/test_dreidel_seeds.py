"""What a seed gives. A change here changes every user's seeded results, so it needs a new version."""

import pytest

import dreidel_sim as ds

# To print fresh figures: python tests/games/dreidel/test_dreidel_seeds.py
PINNED = {
    "a turn": (820518, 0.50658, "HSNSGGSGHNSHGSGG"),
    "a game": (4579452, 0.4580055, "HSNSGGSGHNSHGSGG"),
    "a game that watches the scores": (33436725, 0.58590214, "HSNSGGSGHNSHGSGG"),
}

RUNS = {
    "a turn": (ds.DreidelTurn(), "threshold:5"),
    "a game": (ds.Dreidel(), "threshold:5"),
    "a game that watches the scores": (ds.Dreidel(players=6, rounds=6, starter="random", purse=15), "chaser:4"),
}
TRIALS = 100_000


def figures(name):
    """The spins of all the trials, the share of busts, and the first faces of a trace."""
    result = ds.simulate(*RUNS[name], n=TRIALS, seed=1)
    faces = "".join(face[0] for face in ds.trace(*RUNS[name], n=3, seed=1)["face"])
    return round(TRIALS * result.estimate("spins").value), round(result.estimate("bust_rate").value, 8), faces[:16]


@pytest.mark.parametrize("name", RUNS)
def test_a_seed_gives_what_it_always_has(name):
    assert figures(name) == PINNED[name]


if __name__ == "__main__":
    print("PINNED =", {name: figures(name) for name in RUNS})
