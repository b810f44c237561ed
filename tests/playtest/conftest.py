from pathlib import Path

import pytest

import dreidel_sim as ds
from dreidel_sim._luck.log import review
from dreidel_sim._playtest import ranges


@pytest.fixture
def logs():
    return Path(__file__).parent / "logs"


@pytest.fixture
def few_evenings(monkeypatch):
    """For tests that do not look at the model's ranges."""
    monkeypatch.setattr(ranges, "BLOCKS", 2)


@pytest.fixture
def no_review(monkeypatch):
    """For tests that do not look at the players' chances."""
    monkeypatch.setattr(review, "MOST_GAMES", 0)


@pytest.fixture
def check(tmp_path):
    """Check a log given as text or bytes. In text, ' / ' ends a row."""

    def check(game, content, strategies=None, **settings):
        path = tmp_path / "log.csv"
        path.write_bytes(content.replace(" / ", "\n").encode() if isinstance(content, str) else content)
        return ds.playtest(game, path, strategies, **settings)

    return check


@pytest.fixture(scope="session")
def traced():
    """`ds.trace`, made once for the tests that ask for it in turn."""
    latest = {}

    def traced(game, strategies=None, n=20, seed=1):
        key = (game.name, str(game.rules), str(strategies), n, seed)
        if key not in latest:
            latest.clear()
            latest[key] = ds.trace(game, strategies, n=n, seed=seed)
        return latest[key].copy()

    return traced


@pytest.fixture
def played(traced):
    """The log of `n` games that the model played, as a DataFrame."""

    def played(game, strategies=None, n=20, seed=1):
        trace = traced(game, strategies, n, seed)
        if game.name == "hells":
            return trace[["game", "secret", "guess", "devils", "demons", "answer"]]
        trace["player"] = "P" + trace.seat.astype(str)
        if game.name == "traps":
            return trace[["game", "player", "roll"]]
        turns = trace.groupby(["game", "round", "turn"], as_index=False)
        log = turns.agg({"player": "first", "face": "/".join, "banked": "last", "outcome": "last"})
        log["banked"] = log.banked.astype(str).where(log.outcome != "bust", "bust " + log.banked.astype(str))
        return log.rename(columns={"face": game.draws})[["game", "player", game.draws, "banked"]]

    return played
