"""How did people play? The strategy that fits each player's choices, and what those choices cost."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from operator import itemgetter
from statistics import median_high
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import read_strategy
from ..._output.tables import Row
from ..._output.words import listing
from ..._playtest.findings import FEWEST, Listing, Part, Shown, first_few
from ..._playtest.misplays import Replayed
from ..._playtest.unusual import Lineup, bot_strategy
from ..base import TableGameRules
from ..players.strategies import Banking, Threshold, Wavering, wavering_chance
from ..turn.graph import BANKED, Graph
from ..turn.solver import best_ev, outcomes
from .replay import Played
from .turns import FreeChoice

_MOST_LINEUPS = 6
_MOST_AIMS = 400  # values of T that are tried for a wavering player
_AIMS_FOR_AMOUNTS, _MOST_OPENINGS = 16, 8  # each pair of these costs a solved turn
_ODD_TURNS = 0.01  # the share of amounts that may follow no strategy
_SLIPS = (1e-6, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)  # shares of choices that may be a toss of a coin


class Habit(NamedTuple):
    """What fits some choices. Every threshold from `low` to `high` fits equally well, and None is no bound."""

    threshold: int
    low: int | None
    high: int | None
    misfits: int
    aim: int | None = None  # the T of `wavering:T`, where that explains the choices better

    @property
    def strategy(self) -> str:
        return Threshold(str(self.threshold)).label if self.aim is None else Wavering(str(self.aim)).label


class _Counts(NamedTuple):
    """How often a player banked and went on, at each of the winnings that they had to choose at, ascending."""

    winnings: Array
    banks: Array
    goes_on: Array


def _count(choices: Iterable[FreeChoice]) -> _Counts:
    """No threshold is below 0, so winnings that are count as 0."""
    seen = Counter((max(0, choice.winnings or 0), choice.banks) for choice in choices)
    winnings = sorted({winnings for winnings, _ in seen})
    banks = [seen[each, True] for each in winnings]
    goes_on = [seen[each, False] for each in winnings]
    return _Counts(np.array(winnings), np.array(banks), np.array(goes_on))


def fit_habit(choices: Sequence[FreeChoice]) -> Habit | None:
    """The threshold that the fewest choices go against, and a wavering player if that makes them likelier.

    A handful of choices fits nothing.
    """
    choices = [choice for choice in choices if choice.winnings is not None]
    if len(choices) < FEWEST:
        return None
    winnings, banks, goes_on = _count(choices)
    # misfits[k] is for the thresholds above winnings[k - 1], and up to winnings[k].
    misfits = goes_on.sum() + np.concatenate([[0], np.cumsum(banks - goes_on)])
    starts = [0, *(winnings + 1).tolist()]
    ends = [*winnings.tolist(), starts[-1]]
    best_spans = np.flatnonzero(misfits == misfits.min()).tolist()
    tied = [threshold for span in best_spans for threshold in range(starts[span], ends[span] + 1)]
    low = tied[0] or None
    high = None if best_spans[-1] == len(winnings) else tied[-1]
    if high is None:
        threshold = tied[0]
    elif low is None:
        threshold = high
    else:
        threshold = tied[(len(tied) - 1) // 2]
    # An amount alone shows only the bank, and not the choices to go on before it.
    whole_turns = [choice for choice in choices if choice.offer]
    aim = _wavering_aim(_count(whole_turns)) if whole_turns else None
    return Habit(threshold, low, high, int(misfits.min()), aim)


def _wavering_aim(counts: _Counts) -> int | None:
    """The likeliest T of `wavering:T`, if it makes the choices likelier than any threshold does."""
    winnings = counts.winnings
    thresholds = [*winnings, winnings[-1] + 1]
    steady = max(_log_likelihood(counts, winnings >= threshold) for threshold in thresholds)
    aims = np.unique(np.linspace(1, 2 * winnings[-1] + 1, _MOST_AIMS).round().astype(int)).tolist()
    wavering = {aim: _log_likelihood(counts, wavering_chance(winnings, aim)) for aim in aims}
    best: int = max(aims, key=wavering.__getitem__)
    return best if wavering[best] > steady + 1e-6 else None


def _log_likelihood(counts: _Counts, chance_of_banking: Array) -> float:
    """People slip, so a share of choices may be a toss of a coin. That share is fitted too."""
    slips = np.array(_SLIPS)[:, None]
    chance = slips / 2 + (1 - slips) * chance_of_banking
    return float(np.max(np.log(chance) @ counts.banks + np.log(1 - chance) @ counts.goes_on))


def _fit(turns: Iterable[Played]) -> Habit | None:
    turns = list(turns)
    habit = fit_habit([choice for played in turns for choice in played.way.choices])
    if habit and all(played.way.draws is None for played in turns):
        return habit._replace(aim=_aim_from_amounts(turns, habit.threshold))
    return habit


def _aim_from_amounts(turns: Sequence[Played], threshold: int) -> int | None:
    """The least that one who wavers has banked is far below their aim. So fit how often each amount was banked."""
    most = max(played.way.ending.banked for played in turns)
    seen: dict[Graph, Counter[int]] = defaultdict(Counter)
    for played in turns:
        graph = played.start.graph()
        if graph and played.start.ceiling > most:  # or else the target may have cut the turn short
            seen[graph][played.way.ending.banked] += 1
    graphs = sorted(seen, key=lambda graph: -seen[graph].total())[:_MOST_OPENINGS]

    def log_likelihood(strategy: Banking) -> float:
        total = 0.0
        for graph in graphs:
            chances = _chances_of_amounts(graph, strategy)
            for amount, count in seen[graph].items():
                total += count * math.log((1 - _ODD_TURNS) * chances[amount] + _ODD_TURNS / len(chances))
        return total

    aims = np.unique(np.geomspace(max(1, threshold), max(1, most), _AIMS_FOR_AMOUNTS).round().astype(int)).tolist()
    steady = log_likelihood(Threshold(str(threshold)))
    wavering = {aim: log_likelihood(Wavering(str(aim))) for aim in aims}
    best: int = max(aims, key=wavering.__getitem__)
    return best if wavering[best] > steady + 1e-6 else None


def _chances_of_amounts(graph: Graph, strategy: Banking) -> dict[int, float]:
    chances: dict[int, float] = defaultdict(float)
    ends = outcomes(graph, graph.weights(strategy.plan(graph))).chances
    for amount, chance in zip(graph.endings[:, BANKED].tolist(), ends.tolist(), strict=True):
        chances[amount] += chance
    return chances


def _cost(played: Played) -> float | None:
    """How much more the best options would have banked, on average, than those taken."""
    graph = played.start.graph()
    if graph is None:
        return None
    cost = 0.0
    for choice in played.way.choices:
        number = graph.find_choice(choice.offer) if choice.offer else None
        if number is not None:  # not if the player went on where the model stops
            values = best_ev(graph).values[graph.options(number)]
            cost += round(float(values.max() - values[choice.option]), 10)
    return cost


class Habits:
    """Bots are left out, except that the model must play them too."""

    def __init__(self, game: TableGameRules, replays: Sequence[Replayed]) -> None:
        self.game, self.words = game, game.words
        self._turns: dict[str, list[Played]] = defaultdict(list)
        for each in replays:
            for played in each.moves:
                if not played.entry.bot:
                    self._turns[played.entry.player].append(played)
        self._habits = {name: _fit(turns) for name, turns in self._turns.items()}
        self.shared = _fit(played for turns in self._turns.values() for played in turns)
        self.stand_in = self.shared.strategy if self.shared else game.roles()[0].default  # for one who shows no habit
        everyones = [played for each in replays for played in each.moves]
        if not self.shared and any(played.start.graph() is None for played in everyones):  # the default needs a graph
            amounts = [played.way.ending.banked for played in everyones if played.way.ending.banked > 0]
            self.stand_in = Threshold(str(median_high(amounts or [1]))).label

    def lineups(self, games: Sequence[Replayed]) -> Mapping[Lineup, int]:
        """Each player's own strategy; or, with many seatings, one for all who sat in a seat."""
        role, seats = self.game.roles()[0], range(games[0].game.seats)
        bots: dict[str, list[Played]] = defaultdict(list)
        for each in games:
            for played in each.moves:
                bots[played.entry.bot].append(played)

        def strategy(habit: Habit | None) -> str:
            return habit.strategy if habit else self.stand_in

        @cache
        def strategy_of(name: str, bot: str) -> str:
            return (bot_strategy(role, bot) or strategy(_fit(bots[bot]))) if bot else strategy(self._habits.get(name))

        everyone = {name for each in games for name in each.seats.values()}
        lineups = Counter[Lineup]()
        for each in games:
            # One who never got a turn has no name in the game, but may be the only one missing.
            missing = everyone - set(each.seats.values())
            absent = missing.pop() if len(missing) == 1 and len(everyone) == len(seats) else ""
            names = [each.seats.get(seat, absent) for seat in seats]
            bot_of = {entry.player: entry.bot for entry in each.logged.entries}
            lineups[tuple(strategy_of(name, bot_of.get(name, "")) for name in names)] += 1
        if len(lineups) <= _MOST_LINEUPS:
            return lineups
        by_seat = ((played for each in games for played in each.moves if played.table.seat == seat) for seat in seats)
        return {tuple(strategy(_fit(turns)) for turns in by_seat): len(games)}

    def part(self) -> Part:
        rows = self._rows()
        question, topic = "How did people play?", "Players"
        listings = [Listing("players", self._columns(), rows, self._shown(), shows=lambda row: bool(row["strategy"]))]
        fitted = [row for row in rows if row["strategy"]]
        if not fitted:
            answer = f"There are too few choices to tell: it takes {FEWEST} by one person."
            if self.shared:
                together = read_strategy(self.game.roles()[0], self.shared.strategy).wording
                answer += f" Taken together, the people are like a player who {together}."
            return Part(question=question, topic=topic, answer=answer, listings=listings)
        score, draws = self.words
        details = [
            "A player banks at the amount that the fewest of their choices go against. One who wavers sometimes banks "
            "sooner and sometimes later. Turns from a game's first misplay on are left out."
        ]
        if any(row["given_up_per_turn"] is not None for row in fitted):
            details.append(
                f"What a player gave up is how many more {score} the best choices would have won, on average, in the "
                f"same turns. The luck of the {draws} has no part in it, nor has the race to win."
            )
        if not any(played.entry.move.draws for turns in self._turns.values() for played in turns):
            details.append(
                "Amounts alone show where a player stopped but not where they went on. So the fit is rough, and what "
                f"they gave up cannot be told. Write the {draws} down to get it."
            )
        answer = first_few([self._sentence(row) for row in fitted], joint=" ")
        others = [row["player"] for row in rows if not row["strategy"]]
        if others:
            answer += f" {listing(others) if len(others) < 4 else 'The others'} made too few choices to tell."
        return Part(question=question, topic=topic, answer=answer, details=details, listings=listings)

    def _columns(self) -> list[str]:
        fit = ["threshold", "threshold_low", "threshold_high", "misfits"]
        cost = [f"{self.words.score}_given_up", "given_up_per_turn"]
        return ["player", "turns", "choices", *fit, *cost, "wavering", "strategy"]

    def _rows(self) -> list[Row]:
        rows: list[Row] = []
        for name, turns in self._turns.items():
            row: dict[str, Any] = dict.fromkeys(self._columns())
            row.update(player=name, turns=len(turns), choices=sum(len(played.way.choices) for played in turns))
            habit = self._habits[name]
            if habit:
                row.update(threshold=habit.threshold, threshold_low=habit.low, threshold_high=habit.high)
                row.update(misfits=habit.misfits, wavering=habit.aim, strategy=habit.strategy)
            costs = [_cost(played) for played in turns if played.way.draws is not None]
            if costs and None not in costs:
                lost = float(sum(filter(None, costs)))
                row[f"{self.words.score}_given_up"], row["given_up_per_turn"] = lost, lost / len(costs)
            rows.append(row)
        return rows

    def _shown(self) -> Shown:
        def given_up(row: Row) -> str | None:
            return None if row["given_up_per_turn"] is None else f"{row['given_up_per_turn']:.2f}"

        return {
            "Player": itemgetter("player"),
            "Turns": itemgetter("turns"),
            "Banks at": _banks_at,
            "Choices against": lambda row: f"{row['misfits']} of {row['choices']}",
            f"{self.words.score.capitalize()} given up a turn": given_up,
        }

    def _sentence(self, row: Row) -> str:
        sentence = f"{row['player']} banks at {_banks_at(row)}"
        if row["given_up_per_turn"] is None:
            return f"{sentence}."
        return f"{sentence}, and gave up {row['given_up_per_turn']:.2f} {self.words.score} a turn."


def _banks_at(row: Row) -> str:
    low, high = row["threshold_low"], row["threshold_high"]
    if row["wavering"] is not None:
        return f"about {row['wavering']:,}, wavering"
    if high is None:
        return f"{row['threshold']:,} or more"
    if low is None:
        return f"{high:,} or less"
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"
