"""The openings that play can reach, where the rules alone do not tell: an `after_turn` may leave any pot."""

import random
from collections import defaultdict
from collections.abc import Hashable

from ..table.referee import Referee, TableState
from ..turn.positions import Position, exact

_MOST_STEPS = 40_000  # from a table, by one ending of its turn
_MOST_NODES = 300_000  # in the turns that are explored on the way
_STEPS_A_TURN = 1500


def reachable_openings(referee: Referee) -> list[Position]:
    """Every ending of every turn is followed. Where that makes too many tables, a few with each opening go on."""
    rng, found = random.Random(0), dict[Hashable, Position]()
    tables, seen, steps, nodes = referee.openings(referee.opening), set[bytes](), 0, 0
    while tables and steps < _MOST_STEPS and nodes < _MOST_NODES:
        alike: dict[Hashable, list[TableState]] = defaultdict(list)
        for table in tables:
            opening = referee.opening_of(table)
            graph = referee.turn.graph(opening)
            if exact(opening) not in found:
                found[exact(opening)] = opening
                nodes += graph.size
            steps += len(graph.endings)
            for ending in map(graph.ending, range(len(graph.endings))):
                for after in referee.openings(referee.after(table, ending)):
                    if after.seat is not None and after.packed not in seen:
                        seen.add(after.packed)
                        alike[after.pot, after.player_kept[after.seat], after.table_kept].append(after)
        most = max(1, _STEPS_A_TURN // (len(graph.endings) * len(alike) + 1))
        tables = [table for group in alike.values() for table in rng.sample(group, min(most, len(group)))]
    return [*found.values(), *map(referee.opening_of, tables)]
