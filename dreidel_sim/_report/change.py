"""What should change? The least change of rules that makes every size of table fair."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .._core.game import Game
from .._core.measurement import Measurement
from .._output.charts import Bars, Mark, Point
from .._output.errors import InputError
from .._output.page import Code, Folded, Table
from .._output.words import listing
from .._studies.rule_sets import RuleSet as Draft
from .._studies.tuning import best_change
from .bounds import FAIR_GAP, LONG_MINUTES, SHORT_MINUTES
from .chapter import Parts, Recommendation
from .facts import fact, highest
from .plots import Plot
from .runs import Runs
from .seats import mean_minutes
from .words import in_points, number, points

CHANGE_TITLE = "What should change?"
_THINNING = 25  # the search plays this many times fewer games than tune does
_MOST_THINNING = 100  # with fewer games still, no gap could be shown to be small
_SLOW_THINNING = 400

ByPlayers = Mapping[int, Measurement]


def recommend(runs: Runs[Any]) -> Parts:
    now, pace = runs.by_players(), runs.settings.pace
    sizes = f"from {min(now)} to {max(now)} players"
    gap = highest(fact(result, "seat_gap") for result in now.values())
    if all(result.estimate("seat_gap").high <= FAIR_GAP for result in now.values()):
        yield Recommendation("None needed", f"The gap between the seats is at most {points(gap)}, {sizes}.")
        yield "The game is fair at every size of table, so we looked for no change."
        return

    # A change should keep the game's character, so it may not take it far from the length that it has.
    shortest = min(SHORT_MINUTES, math.floor(mean_minutes(runs.as_played, pace).value))
    longest = max(LONG_MINUTES, *(math.ceil(1.25 * mean_minutes(result, pace).value) for result in now.values()))
    meets, after = _Search(runs, now, shortest, longest).best()
    yield (
        f"We searched the game's own options for the fewest changes that bring the gap between the seats within "
        f"{FAIR_GAP * 100:g} percentage points, {sizes}, in a game of {shortest} to {longest} minutes. "
        "What the search chose was then measured again, on games that it had not seen."
    )
    change = _in_words(now, after)
    gap_after = highest(fact(result, "seat_gap") for result in after.values())
    if not change or not (meets or gap.exceeds(gap_after)):
        if all(result.estimate("seat_gap").low <= FAIR_GAP for result in now.values()):
            text = f"No table {sizes} is clearly unfair. More games would tell whether a change is needed."
            yield Recommendation("None yet", text)
            return
        yield Recommendation("None found", f"No change that we tried clearly evens the seats, {sizes}.")
        return
    if meets:
        yield Recommendation("Recommended", f"Play with {change}.", [_table(now, after, pace)])
    else:
        text = f"Play with {change}. It is the nearest that we found, and is not shown to meet every bound."
        yield Recommendation("Helps", text, [_table(now, after, pace)])
    bars = []
    for series, results in (("as played", now), ("with the change", after)):
        for players, result in results.items():
            each = fact(result, "seat_gap")
            bars.append(Point(f"{players} players", each, series, f"{100 * each.value:.1f}"))
    title, xlabel = "The gap between the seats, before and after", "Best seat's share of wins less the worst's"
    yield Plot(
        "fixes", Bars(title, "", xlabel, bars, percent=True, marks=[Mark("fair", FAIR_GAP)]), "Shorter is fairer."
    )
    own = after[runs.game.seats]
    command = own.game.command("report", own.strategies[:1] if len(set(own.strategies)) == 1 else own.strategies)
    yield Folded("To report on the changed game", [Code(command)])


class _Search:
    """`best` gives whether the change meets the bounds, and its results at each size of table."""

    def __init__(self, runs: Runs[Any], now: ByPlayers, shortest: int, longest: int) -> None:
        self._runs, self._sizes, self._shortest, self._longest = runs, list(now), shortest, longest
        resets = {name: value for name, value in runs.setup.resets.items() if _differs([*now.values()], name)}
        self._game, self._held = runs.game.with_rules(**resets), runs.setup.held(runs.game)

    def best(self) -> tuple[bool, ByPlayers]:
        runs = self._runs
        # What suits the smallest and largest tables usually suits those between, and is far quicker to find.
        extremes = sorted({min(self._sizes), max(self._sizes)})
        if not runs.game.bind(runs.strategies).compiled:  # plain Python leaves time for only a rough look
            return self._at_every_table(self._draft(extremes, _SLOW_THINNING))
        thinning = min(_MOST_THINNING, math.ceil(_THINNING / runs.effort))
        draft = self._draft(extremes, thinning)
        if draft.meets and not draft.varied:
            with suppress(InputError):
                meets, after = self._at_every_table(draft)
                if meets:
                    return True, after
        draft = self._draft(self._sizes, thinning)
        return self._judged([setup.game for setup in draft.tables])

    def _draft(self, sizes: list[int], thinning: int) -> Draft:
        settings, strategies = self._runs.settings, self._runs.strategies
        draft, _ = best_change(
            self._game.with_rules(**self._held),
            list(strategies[: min(sizes)]),  # the last fills the seats that are left
            [f"seat_gap<={FAIR_GAP}", f"minutes={self._shortest}..{self._longest}"],
            {"players": sizes},
            pace=settings.pace,
            thinning=thinning,
            seed=settings.seed ^ 1,  # another seed, so that luck in the search is not reported
            threads=settings.threads,
        )
        return draft

    def _at_every_table(self, draft: Draft) -> tuple[bool, ByPlayers]:
        """A rule that differs between the draft's tables takes its value at the largest."""
        largest = draft.tables[-1].game.rules
        changed = self._game.with_rules(**{name: largest[name] for name in draft.changed})
        if self._runs.setup.held(changed) != self._held:  # only then is holding a rule part of the change
            changed = changed.with_rules(**self._held)
        return self._judged([changed.with_rules(players=size) for size in self._sizes])

    def _judged(self, games: list[Game]) -> tuple[bool, ByPlayers]:
        """With the table's own players, on random numbers that the search did not choose by."""
        after = {game.seats: self._runs.measure(game) for game in games}
        return all(map(self._meets, after.values())), after

    def _meets(self, result: Measurement) -> bool:
        time = mean_minutes(result, self._runs.settings.pace).estimate
        return result.estimate("seat_gap").high <= FAIR_GAP and self._shortest <= time.low <= time.high <= self._longest


def _differs(results: list[Measurement], name: str) -> bool:
    return len({result.rules[name] for result in results}) > 1


def _in_words(now: ByPlayers, after: ByPlayers) -> str:
    """The rules that change at any table. One that differs between the tables is given for each."""
    first = after[min(after)]
    changed = [name for name in first.rules if any(after[size].rules[name] != now[size].rules[name] for size in now)]
    shared = [first.game.rule_wording(name) for name in changed if not _differs([*after.values()], name)]
    parts = [listing(shared)] if shared else []
    for name in changed:
        if _differs([*after.values()], name):
            sizes: dict[str, list[str]] = {}
            for size, result in after.items():
                sizes.setdefault(result.game.rule_wording(name), []).append(str(size))
            parts += [f"{wording} for {listing(some, 'or')} players" for wording, some in sizes.items()]
    return "; ".join(parts)


def _table(now: ByPlayers, after: ByPlayers, pace: float) -> Table:
    rows = []
    for players in now:
        gaps = (in_points(fact(results[players], "seat_gap")) for results in (now, after))
        times = (number(mean_minutes(results[players], pace), 1) for results in (now, after))
        rows.append((str(players), " → ".join(gaps), " → ".join(times)))
    return Table(("Players", "Gap in percentage points, now → after", "Minutes, now → after"), rows)
