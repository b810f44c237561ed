"""Does skill matter, and does playing to win differ from playing for gelt?"""

from math import comb

from ..._core.page import Finding, Remark, Table
from ..._core.strategies import StrategyLike
from ..._games.dreidel import Dreidel
from ..bench import Bench
from ..chapter import Answer
from ..facts import Fact, average, fact, highest, lowest
from ..plots import Bars, Point
from ..words import change, changes, counted, percent, points, seating
from .stop import best_threshold, by_threshold, first_turn

_BEST_WIN_WORK = 1_000_000  # ways to split the pot, times the pot


def _in_each_seat(
    bench: Bench[Dreidel], game: Dreidel, newcomer: str, table: list[StrategyLike], metric: str = "win_share"
) -> list[Fact]:
    """One player's figure, as that player takes each seat in turn."""
    return [
        fact(bench.measure(game, [*table[: seat - 1], newcomer, *table[seat:]]), metric, seat)
        for seat in range(1, game.players + 1)
    ]


def skill(bench: Bench[Dreidel]) -> Answer:
    game, rivals = bench.game, seating(bench.simulated.strategies)
    threshold = best_threshold(by_threshold(bench, first_turn(game)))
    styles = {
        f"threshold:{threshold}": "the best simple rule",
        "threshold:1": "banks anything",
        "greedy": "never stops by choice",
        "best-ev": "follows the stop card",
    }
    shares = {}
    for name in styles:
        with bench.attempt(name):
            shares[name] = average(_in_each_seat(bench, game, name, list(bench.strategies)))
    if not shares:
        return
    top, bottom = (
        next(name for name in shares if shares[name] is pick(shares.values())) for pick in (highest, lowest)
    )
    if shares[top].exceeds(shares[bottom]):
        yield Finding(
            f"Against rivals who play {rivals}, a player who uses {top} ({styles[top]}) wins {percent(shares[top])} "
            f"of games, and one who uses {bottom} ({styles[bottom]}) wins {percent(shares[bottom])}."
        )
    else:
        yield Finding(
            f"No way of playing that was tried clearly beats another: the best wins {percent(shares[top])}."
        )
    worth, seat = shares[top].less(shares[bottom]), fact(bench.measure(game), "seat_gap")
    verdict = (
        "Skill matters more"
        if worth.exceeds(seat)
        else "The seat matters more"
        if seat.exceeds(worth)
        else ""
    )
    yield (
        f"{verdict or 'Skill and seat matter about as much'}: the best of these styles beats the worst by "
        f"{points(worth)}, and the best seat beats the worst by {points(seat)}."
    )
    ranked = sorted(shares, key=lambda name: -shares[name].value)
    yield Bars(
        "skill",
        "One player's win share, by way of playing",
        "Share of games won, averaged over every seat",
        "",
        [Point(f"{name} ({styles[name]})", shares[name]) for name in ranked],
        percent=True,
        marks=[(1 / game.players, "even share")],
        caption=f"The other seats play {rivals}.",
    )


def _within_reach(game: Dreidel) -> Dreidel | None:
    """One round of these rules, at the largest table whose best play is quick to work out."""
    for players in range(min(4, game.players), 1, -1):
        pot = game.ante * players
        if comb(pot + players, players) * pot <= _BEST_WIN_WORK:
            start = game.head_start if players == game.players else None
            return game.with_rules(players=players, rounds=1, head_start=start)
    return None


def playing_to_win(bench: Bench[Dreidel]) -> Answer:
    game = _within_reach(bench.game)
    if not game:
        yield Remark(
            f"With ante={bench.game.ante}, best play for the win takes too long to work out for a report."
        )
        return
    if game != bench.game:
        yield Remark(
            "Best play for the win can be worked out only for one round of 2 to 4 players, and quickly only for "
            f"a small pot. This section therefore plays with {changes(game, bench.game)}."
        )
    table: list[StrategyLike] = ["best-ev"] * game.players
    for_gelt, to_win = (_in_each_seat(bench, game, name, table) for name in ("best-ev", "best-win"))
    gelt = [_in_each_seat(bench, game, name, table, "gelt") for name in ("best-ev", "best-win")]
    where = "" if game == bench.game else f"In one round of {counted(game.players, 'player')}, "
    sentence = (
        f"{where}playing to win instead of for gelt takes a player's win share from {percent(average(for_gelt))} to "
        f"{percent(average(to_win))}, and changes their gelt by {change(average(gelt[1]).less(average(gelt[0])))} a game."
    )
    yield Finding(sentence[0].upper() + sentence[1:])
    yield Bars(
        "playing_to_win",
        "Playing for gelt against playing to win, by seat",
        "Share of games won",
        "",
        [
            Point(f"Seat {share.seat}", share, label)
            for label, shares in (("for gelt (best-ev)", for_gelt), ("to win (best-win)", to_win))
            for share in shares
        ],
        percent=True,
        caption="One seat at a time plays to win, which means watching the scores. The others play for gelt.",
    )
    rows = [
        (a.seat, change(b.less(a), 1, 100), change(after.less(before)))
        for a, b, before, after in zip(for_gelt, to_win, *gelt, strict=True)
    ]
    yield Table(("Seat", "Win share, in points", "Gelt a game"), rows, "What playing to win changes")
