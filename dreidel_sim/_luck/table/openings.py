"""How many openings a game's turns have. Each is explored by itself, so too many are refused before that work."""

import math
from collections.abc import Hashable, Iterable, Mapping

import numpy as np

from ..._output.errors import Unsolvable
from ..._output.words import listing
from ..turn.graph import BANKED, PLAYER_KEPT, TABLE_KEPT
from ..turn.positions import Position, exact
from .referee import Referee

_OVERHEAD = 100  # the least that an opening costs to explore, in nodes
_GUESS_ERROR = 10  # a guess may be this many times too high


class TooManyOpenings(Unsolvable):
    def __init__(self, value_counts: Mapping[str, int], most_nodes: int) -> None:
        most = max(value_counts.values())
        names = sorted((name for name, count in value_counts.items() if count**2 > most), key=value_counts.__getitem__)
        causes = listing(f"{name} ({value_counts[name]:,} values or more)" for name in reversed(names))
        super().__init__(
            f"A turn of this game can begin in too many ways: together they pass the limit of {most_nodes:,} "
            f"positions. What multiplies them is {causes}. Let the position hold less, such as a flag in place of a "
            "count, or lower the target, the pot or the limit."
        )


def guess_value_counts(referee: Referee) -> dict[str, int]:
    """About how many values each field but the pot can begin a turn with, judged from the endings of the first."""
    turn, rules, endings = referee.turn, referee.rules, referee.graphs[-1].endings
    amounts = len(np.unique(endings[:, BANKED]))
    seen = {"score": amounts, "lead": amounts, "round": rules.rounds, "lap": rules.laps or 10}
    counts = {name: seen[name] for name in sorted(turn.sees)}
    for keeps, column in ((turn.player_keeps, PLAYER_KEPT), (turn.table_keeps, TABLE_KEPT)):
        left = [keeps.values(number) for number in np.unique(np.append(endings[:, column], 0)).tolist()]
        counts |= {name: len({exact(values[place]) for values in left}) for place, name in enumerate(keeps.names)}
    return counts


def guess_openings(referee: Referee) -> int:
    """About how many openings there are for each pot."""
    turn, endings = referee.turn, referee.graphs[-1].endings
    if not (turn.sees or turn.player_keeps.names or turn.table_keeps.names):
        return 1
    kept = math.prod(len(np.unique(np.append(endings[:, column], 0))) for column in (PLAYER_KEPT, TABLE_KEPT))
    return kept * math.prod(count for name, count in guess_value_counts(referee).items() if name in turn.sees)


class Openings:
    """The openings that have arisen so far."""

    def __init__(self, referee: Referee) -> None:
        self._turn = referee.turn
        self._known: dict[Hashable, Position] = {}
        self._nodes = 0
        foreseen = [graph.size for graph in referee.graphs]
        if guess_openings(referee) * sum(foreseen) > _GUESS_ERROR * self._turn.max_nodes:
            raise TooManyOpenings(guess_value_counts(referee), self._turn.max_nodes)

    def admit(self, openings: Iterable[Position]) -> None:
        """Refuse these if they would take the game past the limit."""
        new = {key: opening for opening in openings if (key := exact(opening)) not in self._known}
        for left, (key, opening) in zip(range(len(new), 0, -1), new.items(), strict=True):
            # Once a few are known, their size is a better guide to the rest than that of the first turns.
            size = self._nodes / len(self._known) if len(self._known) >= 10 else 0
            if self._nodes + left * size > self._turn.max_nodes:
                raise TooManyOpenings(_value_counts([*self._known.values(), *new.values()]), self._turn.max_nodes)
            self._nodes += _OVERHEAD + self._turn.graph(opening).size
            self._known[key] = opening


def _value_counts(openings: list[Position]) -> dict[str, int]:
    columns = zip(openings[0]._fields, zip(*openings, strict=True), strict=True)
    return {name: len(set(map(exact, values))) for name, values in columns}
