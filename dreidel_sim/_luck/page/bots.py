"""Writing a strategy out for the play page: its plan for every table that it can tell apart."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Strategy
from ..._output.errors import InputError, blaming
from ..._output.progress import progress
from ..._output.words import listing
from ..base import TableGameRules
from ..match import GameMatch
from ..players.player import Situation
from ..players.plays import Play
from ..table.graph import listed_tables
from ..table.keys import WHOLE_SCORES
from ..table.lineup import BestPlans, Lineup
from ..table.rules import NOBODY, records
from ..turn.graph import NO_CEILING, NO_FLOOR, Graph
from ..turn.paths import EveryPath
from .reach import Reach, Readings, key_of
from .turns import Shelf, TurnShelves

MAX_TABLES = 500_000  # that one bot tells apart
MAX_STEPS = 12_000_000  # in all the plans: a phone holds them unpacked
_MAX_QUESTIONS = 10_000_000  # to a user's function


class BotShelves:
    def __init__(self) -> None:
        self.plans: list[list[int]] = []
        self.mixes = Shelf()
        self.steps = 0
        self.choices: dict[Graph, Array] = {}  # a graph's own number for each of the page's
        self._numbers: dict[bytes, int] = {}

    def add(self, graph: Graph, plan: Array, choices: Array) -> int:
        """The number of a plan, as a step for each of these choices: an option, or -1, -2 and so on for a mix."""
        starts = graph.options_at
        steps = np.full(len(starts) - 1, -1, np.int64)
        sure = np.flatnonzero(plan == 1)
        at = np.searchsorted(starts, sure, side="right") - 1
        steps[at] = sure - starts[at]
        for choice in np.flatnonzero(steps < 0):
            steps[choice] = -1 - self.mixes.add(plan[starts[choice] : starts[choice + 1]].tolist())
        steps = steps[choices]
        number = self._numbers.setdefault(steps.tobytes(), len(self.plans))
        if number == len(self.plans):
            self.plans.append(steps.tolist())
            self.steps += len(steps)
        return number


class BotWriter:
    """One strategy at one size of table. It is worked out with the same strategy in every seat."""

    def __init__(
        self, game: TableGameRules, strategy: Strategy, reach: Reach, turns: TurnShelves, shelves: BotShelves
    ) -> None:
        self.turn, self.reach, self.turns, self.shelves = game.turn_rules, reach, turns, shelves
        self.game, self.strategy = game, strategy
        self._graphs: dict[str, Graph] = {}
        self._plays: dict[tuple[Graph, int, int], tuple[Array, dict[str, int]]] = {}

    def brain(self) -> dict[str, Any]:
        """The `LuckBrain` of game.js."""
        with blaming(f"{self.strategy.label} cannot be a bot with {self.game.seats} players"):
            match = self.game.bind(self.strategy)
            assert isinstance(match, GameMatch)
            self.lineup: Lineup = match.lineup
            return self._solved(match.lineup.best) if match.lineup.best else self._planned()

    def _planned(self) -> dict[str, Any]:
        """A function may turn out to read more of the table as it is asked. Then all of it is asked again."""
        while True:
            names, values = self._reads(), dict[str, list[Any]]()
            keyed = [name for name in names if name != "lead"]
            tables = self._tables(names)
            with progress(f"Working out {self.strategy.label}", len(tables), "tables") as advance:
                for readings in tables:
                    # One play often serves a long run of leads, so only the lead at which each run begins is noted.
                    runs, play = values.setdefault(key_of(readings, keyed), []), self._planned_play(readings)
                    if not runs or runs[-1][1] != play:
                        runs.append((readings.get("lead"), play))
                    advance(1)
                    if self._reads() != names:
                        break
                else:
                    return {"reads": keyed, "values": values, "lastLap": 0}

    def _reads(self) -> list[str]:
        players = self.lineup.players
        reads = set(self.reach.opening_names).union(*(player.reads for player in players))
        return sorted(reads | {"seat"} if len(players) > 1 else reads)

    def _tables(self, names: Sequence[str]) -> list[Readings]:
        tables = list(islice(self.reach.readings(names), MAX_TABLES + 1))
        choices = len(self.turn.graph(self.reach.opening(tables[0])).winnings)
        questions = len(tables) * choices if self.strategy.function else 0
        if len(tables) > MAX_TABLES or (questions > _MAX_QUESTIONS and names != sorted(self.reach.opening_names)):
            raise _too_much(names)
        return tables

    def _planned_play(self, readings: Readings) -> dict[str, int]:
        player = self.lineup.seats[readings.get("seat", 0)]
        situation = Situation._make(readings.get(name, usual) for name, usual in Situation._field_defaults.items())
        key = key_of(readings, self.reach.opening_names)
        if key not in self._graphs:  # a player who picks has graphs of its own
            self._graphs[key] = self.lineup.referee.turn.graph(self.reach.opening(readings))
        graph = self._graphs[key]
        return self._play(Play(graph, player.plan(graph, situation), player.floor(graph, situation)))

    def _solved(self, best: BestPlans) -> dict[str, Any]:
        """`best-win` has a play for every table that can arise, less what its solver forgets of one."""
        if best.tables.count > MAX_TABLES:
            raise _too_much(["every score"])
        scores = "scores" if best.detail.scores == WHOLE_SCORES else "gaps"
        order = ["lap", "opener", "queue"] if best.detail.laps else []
        names = [scores, "pot", "round", "seat", "closing", "playing", "all_kept", "table_kept", "left", *order]
        values = {}
        for key, play in zip(self._solved_keys(best), best.play_at.tolist(), strict=True):
            if key and play >= 0:
                values[key] = [(None, self._play(best.plays[play]))]
        return {"reads": names, "values": values, "lastLap": best.detail.laps}

    def _solved_keys(self, best: BestPlans) -> Iterator[str]:
        """A key for each table, or nothing where nobody is to play."""
        fields, players = records(listed_tables(best.tables, slice(best.tables.count))), self.game.seats
        columns = [
            fields["scores"][:, :players],
            *(fields[name] for name in ("pot", "round", "seat", "closing")),
            fields["out_from"][:, :players] == 0,
            fields["player_kept"][:, :players],
            fields["table_kept"],
            fields["waiting"] * fields["closing"],
        ]
        for table, numbers in zip(fields, np.column_stack(columns).tolist(), strict=True):
            if best.detail.laps:
                numbers += [table["lap"], table["opener"], *table["queue"][: table["waiting"]][::-1]]
            yield "" if table["over"] or table["seat"] == NOBODY else ",".join(map(str, numbers))

    def _play(self, play: Play) -> dict[str, int]:
        """The `Play` of game.js. The page applies the ceiling itself, since people meet it too."""
        key = play.graph, id(play.plan), play.floor
        if key not in self._plays:
            written = {"plan": self._plan(play.graph, play.plan)}
            if play.floor > NO_FLOOR:
                onward = Play(play.graph, play.plan, floor=NO_CEILING).weights()[len(play.graph.chances) :]
                written |= {"floor": play.floor, "onward": self._plan(play.graph, onward)}
            self._plays[key] = play.plan, written  # the plan is kept, and so is its id
        return self._plays[key][1]

    def _plan(self, graph: Graph, plan: Array) -> int:
        if graph not in self.shelves.choices:
            function, dice = self.lineup.referee.turn.function, EveryPath()
            asked = self.turns.write(self.turn, graph.opening).choices
            offers = (function.read(returned, position, dice, graph.opening) for position, returned in asked)
            self.shelves.choices[graph] = np.array([graph.find_choice(offer) for offer in offers], np.int64)
        number = self.shelves.add(graph, plan, self.shelves.choices[graph])
        if self.shelves.steps > MAX_STEPS:
            raise _too_much(self._reads())
        return number


def _too_much(names: Sequence[str]) -> InputError:
    return InputError(
        f"its play depends on {listing(name.replace('_', ' ') for name in names)}, and that makes more plans than a "
        "page can hold. Choose a strategy that reads less of the table, such as best-ev or chaser:4, or a shorter game."
    )
