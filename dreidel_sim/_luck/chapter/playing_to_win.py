"""Does playing to win differ from playing for the score, and is the game fair between players who do?"""

from collections.abc import Iterator
from contextlib import suppress

from ..._output.charts import Bars, Point
from ..._output.errors import InputError
from ..._output.page import Remark
from ..._report.chapter import Parts
from ..._report.facts import by_seat, fact, highest
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import changed_words, percent, points
from ..base import TableGameRules
from .size import best_win_steps

_MOST_PLAYERS = 4
_HALVINGS = 4  # a game that is smaller still says little about the real one


def _smaller_games(runs: Runs[TableGameRules]) -> Iterator[TableGameRules]:
    """The game itself, and then with fewer players, one round, and ever fewer laps and a lower target."""
    game = runs.game
    yield game
    for players in range(min(_MOST_PLAYERS, game.seats), 1, -1):
        with suppress(InputError):
            game = runs.with_players(players).with_rules(rounds=1)
            yield game
    for _ in range(_HALVINGS):
        table = game.table
        halves = {name: (value + 1) // 2 for name, value in (("laps", table.laps), ("target", table.target)) if value}
        with suppress(InputError):
            game = game.with_rules(**halves, **runs.setup.held(game))
            yield game


def playing_to_win(runs: Runs[TableGameRules], most_steps: float) -> Parts:
    game = next((each for each in _smaller_games(runs) if best_win_steps(each) <= most_steps), None)
    score = runs.game.words.score
    if game is None:
        yield Remark("Best play for the win is too slow to work out here, even for a smaller game.")
        return
    if game.rules != runs.game.rules:
        yield Remark(
            "Best play for the win is quick to work out only for a small game, so this section plays with "
            f"{changed_words(game, runs.game)}."
        )
    last = game.seats
    for_score, to_win = runs.measure(game, "best-ev"), runs.measure(game, "best-win")
    before = fact(for_score, "win_share", last)
    after = fact(runs.measure(game, ["best-ev"] * (last - 1) + ["best-win"]), "win_share", last)
    if after.exceeds(before):
        yield (
            f"Yes. When the others play perfectly for {score}, a player in the last seat who watches the scores and "
            f"plays to win raises their share of wins from {percent(before)} to {percent(after)}."
        )
    else:
        yield f"Not here. The last seat wins {percent(before)} by playing for {score}, and no more by playing to win."
    gap = fact(to_win, "seat_gap")
    favourite = f", in favour of seat {highest(by_seat(to_win, 'win_share')).seat}" if gap.estimate.low > 1e-6 else ""
    yield (
        f"If everyone plays to win, the gap between the best and worst seats is {points(gap)}{favourite}. "
        f"If everyone plays perfectly for {score}, it is {points(fact(for_score, 'seat_gap'))}."
    )
    bars = [
        Point(f"Seat {share.seat}", share, series)
        for series, result in ((f"all play for {score}", for_score), ("all play to win", to_win))
        for share in by_seat(result, "win_share")
    ]
    title = "Share of wins by seat, between perfect players"
    yield Plot("playing_to_win", Bars(title, "", "Share of games won", bars, percent=True))
