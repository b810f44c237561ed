"""How many openings a game's turns have. Each is explored by itself, so too many are refused before that work."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np

from ..._core.jit import Array
from ..._output.errors import Unsolvable
from ..._output.words import listing
from ..players.player import Player, Situation
from ..players.plays import Play
from ..turn.explorer import TurnRules
from ..turn.graph import BANKED, PLAYER_KEPT, TABLE_KEPT, Graph
from ..turn.positions import Position, exact
from .referee import Referee
from .rules import MAX_SCORE, NEVER

_OVERHEAD = 100  # the least that an opening costs to explore, in nodes
_SAMPLE, _SAMPLE_NODES = 10, 10_000  # either is enough openings to judge the size of the rest by
_DOUBT = 1.5  # that many times more openings are expected than are counted on
_KEPT_DOUBT = 2  # likewise for kept values, some of which only a finished game has
_MANY_KEPT, _MANY_TURNS = 100, 6  # with fewer of either, kept values are not looked ahead to
_MOST_SCORES = 2000  # that are counted
_TURNS_FOR_GAINS = 200  # the first openings, whose gains the scores are foretold from


class TooManyOpenings(Unsolvable):
    can_be_simulated = False  # a long simulation meets them too

    def __init__(self, value_counts: Mapping[str, int], most_nodes: int) -> None:
        super().__init__(
            f"A turn of this game can begin in too many ways: together they pass the limit of {most_nodes:,} "
            f"positions. {what_multiplies(value_counts)}. Let the position hold less, such as a flag in place of a "
            "count, or lower the target, the pot or the limit."
        )


def what_multiplies(value_counts: Mapping[str, int]) -> str:
    """A sentence, less its full stop, that names the fields with the most values."""
    most = max(value_counts.values())
    names = sorted((name for name, count in value_counts.items() if count**2 >= most), key=value_counts.__getitem__)
    causes = listing(f"{name} ({value_counts[name]:,} values or more)" for name in reversed(names))
    return f"What multiplies them is {causes}"


def kept_value_counts(turn: TurnRules, endings: Array) -> dict[str, int]:
    """How many values each kept field has among these endings, or as a game begins."""
    counts: dict[str, int] = {}
    for keeps, column in ((turn.player_keeps, PLAYER_KEPT), (turn.table_keeps, TABLE_KEPT)):
        left = [keeps.values(number) for number in {0, *endings[:, column].tolist()}]
        counts |= {name: len({exact(values[place]) for values in left}) for place, name in enumerate(keeps.names)}
    return counts


def count_kept(endings: Array) -> Array:
    """The values that a player keeps, and those that the table does."""
    return np.array([len({0, *endings[:, column].tolist()}) for column in (PLAYER_KEPT, TABLE_KEPT)])


def guess_openings(referee: Referee) -> int:
    """About how many openings there are for each pot, judged from the endings of the first turn."""
    turn, rules, endings = referee.turn, referee.rules, referee.graphs[-1].endings
    if not (turn.sees or turn.kept_names):
        return 1
    amounts = len(np.unique(endings[:, BANKED]))
    seen = {"score": amounts, "lead": amounts, "round": rules.rounds, "lap": rules.laps or 10}
    kept = int(count_kept(endings).prod())
    return kept * math.prod(seen[name] for name in turn.sees)


def _count_sums(amounts: Array, turns: float, below: int) -> int:
    """How many scores under a bound can be made of these amounts, in up to so many turns."""
    sums = newest = np.zeros(1, np.int64)
    while turns > 0 and len(newest) and len(sums) < _MOST_SCORES:
        newest = np.setdiff1d(np.add.outer(newest, amounts), sums)
        newest = newest[newest < below]
        sums, turns = np.append(sums, newest), turns - 1
    return len(sums)


class Openings:
    """The openings that have arisen so far."""

    def __init__(self, referee: Referee, players: Sequence[Player]) -> None:
        self._referee, self._turn, self._players = referee, referee.turn, players
        self._known: dict[Hashable, Position] = {}
        self._nodes = self._first_nodes = 0
        self._left: dict[int, set[int]] = {PLAYER_KEPT: set(), TABLE_KEPT: set()}  # by the turns explored so far
        self._gains: set[int] = set()
        self._expected: dict[str, int] = {}  # how many values `score` and `lead` will take

    def _note_gains(self, graph: Graph) -> None:
        """Players are expected to go on banking what they may in the first turns.

        Nothing is expected where a pot or `after_turn` could keep the scores fewer.
        """
        referee, rules = self._referee, self._referee.rules
        names = sorted(self._turn.sees & {"score", "lead"})
        is_held_down = referee.after_turn or (rules.has_pot and rules.refill == NEVER)
        if not names or is_held_down or len(self._known) >= _TURNS_FOR_GAINS:
            return
        reached = set(self._endings_reached(graph)[:, BANKED].clip(0).tolist())
        if reached <= self._gains:
            return
        self._gains |= reached
        gains, turns = np.array(sorted(self._gains)), rules.laps * rules.rounds or math.inf
        # A player's last turn begins with the score of all but that turn, while a rival may have had them all.
        for name in names:
            self._expected[name] = _count_sums(gains, turns - (name == "score"), rules.target or MAX_SCORE)

    def _endings_reached(self, graph: Graph) -> Array:
        plays = [Play(graph, player.plan(graph, Situation())) for player in self._players]
        endings: Array = graph.endings[np.concatenate([play.endings for play in plays])]
        return endings

    def _note_what_is_left(self, graph: Graph) -> None:
        """Each kept value that a turn leaves will open another, unless the game ends first."""
        rules, turn = self._referee.rules, self._turn
        is_long = not rules.laps or rules.laps * rules.rounds * rules.players >= _MANY_TURNS
        if is_long and len(turn.player_keeps) + len(turn.table_keeps) > _MANY_KEPT:
            endings = self._endings_reached(graph)
            for column, values in self._left.items():
                values.update(endings[:, column].tolist())

    def admit(self, openings: Iterable[Position]) -> None:
        """Refuse these if they, and those that are bound to follow, would take the game past the limit."""
        new = {key: opening for opening in openings if (key := exact(opening)) not in self._known}
        count = len(self._known) + len(new)
        for key, opening in new.items():
            # The first turn may be unlike any other, so it is left out of the sample.
            sample, sample_nodes = len(self._known) - 1, self._nodes - self._first_nodes
            if sample >= _SAMPLE or sample_nodes >= _SAMPLE_NODES:
                by_scores = math.prod(self._expected.values()) / _DOUBT
                by_kept = max(map(len, self._left.values())) / _KEPT_DOUBT
                to_come = max(count, by_scores, by_kept) - len(self._known)
                if self._nodes + to_come * sample_nodes / sample > self._turn.max_nodes:
                    raise TooManyOpenings(
                        self._value_counts([*self._known.values(), *new.values()]), self._turn.max_nodes
                    )
            graph = self._turn.graph(opening)
            self._note_gains(graph)
            self._note_what_is_left(graph)
            self._nodes += _OVERHEAD + graph.size
            self._first_nodes = self._first_nodes or self._nodes
            self._known[key] = opening

    def _value_counts(self, openings: list[Position]) -> dict[str, int]:
        columns = zip(openings[0]._fields, zip(*openings, strict=True), strict=True)
        return {name: max(len(set(map(exact, values))), self._expected.get(name, 0)) for name, values in columns}
