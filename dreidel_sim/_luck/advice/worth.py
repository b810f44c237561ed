"""What the ways out of a choice are worth: in this turn's winnings and, at a given table, as a share of the win."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..turn.function import Ending
from ..turn.graph import Graph
from ..turn.solver import best_ev, is_better
from .for_the_win import Prospects, Worth


class Way(NamedTuple):
    """Ending the turn, or going on from a position."""

    name: str  # "bank", "bust", or the game's word for a draw
    expected: float  # what this turn then banks, on average
    goals: Worth  # as the turn solver has them: what is played for, and what breaks a tie in that

    def figures(self, score: str, for_the_win: bool) -> dict[str, Any]:
        share = {"win_share": min(1.0, max(0.0, float(self.goals[0])))} if for_the_win else {}
        return {f"expected_{score}": self.expected} | share


def to_end(ending: Ending, win: Prospects | None) -> Way:
    goals = win.of_ending(ending) if win else (ending.banked, 0.0)
    return Way("bust" if ending.bust else "bank", float(ending.banked), goals)


def to_go_on(graph: Graph, node: int, draw: str, win: Prospects | None) -> Way:
    expected = float(best_ev(graph).values[node])
    return Way(draw, expected, win.of_node(node) if win else (expected, 0.0))


def best_place(ways: Sequence[Way]) -> int:
    """That of the best way. Among equals it is the first that ends the turn, as in best play."""
    goals = np.array([way.goals for way in ways], float)
    best, *others = sorted(range(len(ways)), key=lambda place: ways[place].name not in ("bank", "bust"))
    for place in others:
        if is_better(goals, place, best):
            best = place
    return best
