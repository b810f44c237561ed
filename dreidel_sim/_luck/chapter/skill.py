"""Does skill matter? One player at a time plays another way."""

from typing import Any

from ..._core.strategies import StrategyLike, read_strategy
from ..._output.charts import Bars, Mark, Point
from ..._output.words import capital
from ..._report.bounds import SKILL, Judgement
from ..._report.chapter import Parts
from ..._report.facts import Fact, average, by_seat, fact, highest, level
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import percent
from .size import has_large_turn
from .stop import tips
from .stop_rules import RuleSearch, typed


def _in_each_seat(runs: Runs[Any], newcomer: str) -> list[Fact]:
    """One player's share of wins, as that player takes each seat in turn."""
    game, table = runs.game, runs.strategies
    shares = []
    for seat in range(1, game.seats + 1):
        seated: list[StrategyLike] = [*table[: seat - 1], newcomer, *table[seat:]]
        shares.append(fact(runs.measure(game, seated, among=2 * game.seats), "win_share", seat))
    return shares


def _ways_to_play(runs: Runs[Any]) -> dict[str, str]:
    """Each strategy, with what its player does."""
    search = RuleSearch(runs, runs.game.turn())
    tip = tips(search)[0]
    names = ["best-ev", "threshold:1"]
    if not has_large_turn(runs.game):  # these two need a plan for every score, and each plan is then slow
        names += ["greedy", f"chaser:{search.best_with_one_amount()[0]}"]
    ways = {name: read_strategy(runs.game.roles()[0], name).wording for name in names}
    ways["threshold:1"] = "banks anything at all"
    return ways | {typed(tip.rule): f"keeps to “{tip.words}”"}


def skill(runs: Runs[Any]) -> Parts:
    game, ways = runs.game, _ways_to_play(runs)
    even = 1 / game.seats
    shares = {}
    for name, wording in ways.items():
        with runs.attempt(f"a player who {wording}"):
            shares[name] = average(_in_each_seat(runs, name))
    if not shares:
        return
    ranked = sorted(shares, key=lambda name: -level(shares[name]))
    top, bottom = shares[ranked[0]], shares[ranked[-1]]
    yield Judgement(
        SKILL,
        top.above(even),
        f"Among such players, one who {ways[ranked[0]]} wins {percent(top)} of games. An even share is {even:.0%}.",
    )
    yield (
        "One player at a time tried another way to play, in every seat, while the rest played as before. "
        f"The poorest way, that of a player who {ways[ranked[-1]]}, wins {percent(bottom)} of games."
    )
    seat = highest(by_seat(runs.as_played, "win_share"))
    if top.exceeds(seat):
        yield f"The best way to play is worth more than the best seat, which wins {percent(seat)}."
    elif seat.exceeds(top):
        yield f"The best seat, which wins {percent(seat)}, is worth more than the best way to play."
    yield Plot(
        "skill",
        Bars(
            "One player's share of wins, by way of playing",
            "",
            "Share of games won, over every seat",
            [Point(capital(ways[name]), shares[name]) for name in ranked],
            percent=True,
            marks=[Mark("even share", even)],
        ),
    )
