"""The play that wins most often, with a check that it does.

Backward induction gives a first answer. It may fall short where play loops: it can fail to settle, miss a gain that
is tiny in each turn, or miss that a seat would rather pass for ever. So each best-win seat then solves the game again,
alone against the play of the others. What is claimed of the answer comes from that check.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.playouts import shares_of
from ..._output.errors import Endless, InputError, Unsolvable
from ..chain import offsets, spans, visits
from ..players.plays import Play
from ..table.graph import BEYOND, OVER, TableGraph
from ..table.lineup import BestPlans, Lineup
from ..table.referee import TableState
from ..table.size import undecided_seats
from ..turn.graph import BANKED, join
from .exact import NEGLIGIBLE, GameSolver, ends_too_seldom
from .limits import LIMITS, PastLimit
from .responses import FIXED, UNDECIDED, Tables, respond_everywhere

NO_PLAY = -1  # in `BestPlans.play_at`, where no best-win seat is to play

_LIMITS = LIMITS._replace(moves=40_000_000)  # each has a weight of its own
_NO_GAIN = 1e-9


class BestPlay(NamedTuple):
    plans: BestPlans
    deviation_gain: float
    claim: str
    first_worth: Array  # [ending, goal]: to the seat that is to play at the start, if it is on best-win


class TooLarge(InputError):
    """Not Unsolvable, since a simulation needs the same play. `need` follows the name of what was asked for."""

    def __init__(self, message: str, need: str = "") -> None:
        super().__init__(message)
        self.need = need


def play_to_win(lineup: Lineup, start: TableState | None = None) -> BestPlay:
    """Work out the play of the lineup's best-win seats, from the opening or from a table in mid-game."""
    solver = GameSolver(lineup)
    try:
        attempts = (
            _Contest(solver, graph, start is not None).solve() for graph in solver.graphs(limits=_LIMITS, start=start)
        )
        return next(filter(None, attempts))
    except PastLimit as refusal:
        advice = (
            "Lower players, the pot, rounds, laps or the target, or use sharp, which plays for the win at any size."
        )
        raise TooLarge(f"best-win {refusal.need}. {advice}", refusal.need) from None


class _Contest:
    """The best-win seats of one graph, against one another and the fixed seats."""

    def __init__(self, solver: GameSolver, graph: TableGraph, is_advice: bool) -> None:
        self.solver, self.lineup, self.graph = solver, solver.lineup, graph
        self.players, self.seats = len(self.lineup.seats), undecided_seats(self.lineup)
        self.turn_graphs = list(dict.fromkeys(play.graph for play in self.lineup.plays))
        self.turns = join(self.turn_graphs)
        # A game that never ends is no win for a lone best-win seat. Between several it counts as a tie, or else
        # whichever was first to give in and end it would seem to be playing its best.
        self.endless_share = 1 / self.players if len(self.seats) > 1 else 0
        # Advice quotes what every result of the first turn is worth.
        self.judged_at = np.append(0, graph.chain.targets[: graph.chain.first[1] if is_advice else 0])

    def solve(self) -> BestPlay | None:
        """None if the tables beyond the graph may matter."""
        tables = self._lay_out()
        respond_everywhere(tables, self.turns)
        tables, gain = self._settle(tables)

        reached, beyond = visits(tables.chain, tables.weights), self.graph.seats == BEYOND
        if beyond.any():
            if reached[beyond].sum() > NEGLIGIBLE / 2:
                return None
            if any(self._deviate(tables, seat, wins_beyond=True)[1] >= gain + _NO_GAIN for seat in self.seats):
                return None
        if not abs(reached[self.graph.seats == OVER].sum() - 1) < 1e-9:
            raise _stalemate() if len(self.seats) > 1 and (self.graph.seats == OVER).any() else ends_too_seldom()
        return BestPlay(self._plans(tables), gain, self._claim(gain), self._first_worth(tables))

    def _lay_out(self) -> Tables:
        lineup, graph, chain, turns = self.lineup, self.graph, self.graph.chain, self.turns
        numbers = {each: number for number, each in enumerate(self.turn_graphs)}
        graph_of_play = np.array([numbers[play.graph] for play in lineup.plays], np.int32)
        is_best_win = np.isin(graph.seats, self.seats)
        choices = np.diff(turns.choices_at)[graph_of_play][graph.plays] * is_best_win

        ends = np.flatnonzero(graph.seats == OVER)
        values = np.zeros((len(graph.seats), 2 * self.players))
        winners = lineup.referee.judge(graph.tables_at(ends))[0]
        values[ends, : self.players] = shares_of(winners, self.players) - self.endless_share
        ending_nodes = [
            turns.nodes_at[numbers[play.graph]] + play.graph.ending_nodes[play.endings] for play in lineup.plays
        ]
        return Tables(
            chain=chain._replace(weights_at=chain.first[:-1].copy()),
            weights=self.solver.solved_plays().chances[spans(chain.weights_at, np.diff(chain.first))],
            seats=graph.seats,
            graphs=np.where(is_best_win, graph_of_play[graph.plays], np.int32(FIXED)),
            ceilings=np.array([play.ceiling for play in lineup.plays])[graph.plays],
            results_at=chain.weights_at,
            amounts=lineup.results.array[:, BANKED].copy(),
            ending_nodes=np.concatenate(ending_nodes),
            picks_at=offsets(choices),
            picks=np.full(choices.sum(), UNDECIDED, np.int32),
            values=values,
            is_alone=False,
        )

    def _deviate(self, tables: Tables, seat: int, wins_beyond: bool = False) -> tuple[Tables, float]:
        """The play once this seat alone has made the most of it, and what it gains by that."""
        alone = tables._replace(
            graphs=np.where(tables.seats == seat, tables.graphs, np.int32(FIXED)),
            amounts=np.ones_like(tables.amounts),  # its second goal is now to take many turns
            weights=tables.weights.copy(),
            picks=tables.picks.copy(),
            values=tables.values.copy(),
            is_alone=True,
        )
        if wins_beyond:
            alone.values[tables.seats == BEYOND, seat] = 1 - self.endless_share
        if not respond_everywhere(alone, self.turns):
            raise Unsolvable("best-win found no best response here: its values do not settle. Use sharp instead.")
        gain = (alone.values[self.judged_at, seat] - tables.values[self.judged_at, seat]).max()
        return tables._replace(weights=alone.weights, picks=alone.picks, values=alone.values), float(gain)

    def _settle(self, first: Tables) -> tuple[Tables, float]:
        """Let the seat that gains most by deviating do so, until none gains. Failing that, the first play stands.

        Returns the play, and the most that a seat could gain against it.
        """
        tables, gains = first, []
        for _ in range(1 + 2 * len(self.seats)):
            deviation, gain = max((self._deviate(tables, seat) for seat in self.seats), key=lambda each: each[1])
            if gain < _NO_GAIN:
                if tables is not first:  # its second goals are still those of the deviation
                    respond_everywhere(tables._replace(graphs=np.full_like(tables.graphs, FIXED)), self.turns)
                return tables, 0.0
            tables = deviation
            gains.append(gain)
        return first, gains[0]

    def _plans(self, tables: Tables) -> BestPlans:
        """Tables whose turns are played alike share a play. A choice that it never reaches gets its first option."""
        graph, numbers = self.graph, dict[tuple[int, bytes], int]()
        picks, picks_at = np.maximum(tables.picks, 0), tables.picks_at.tolist()
        solved = np.flatnonzero(tables.graphs != FIXED)
        play_at = np.full(len(graph.seats), NO_PLAY, np.int32)
        play_at[graph.order[graph.seats == BEYOND]] = BEYOND
        play_at[graph.order[solved]] = [
            numbers.setdefault((number, picks[picks_at[table] : picks_at[table + 1]].tobytes()), len(numbers))
            for table, number in zip(solved.tolist(), tables.graphs[solved].tolist(), strict=True)
        ]
        plays = []
        for number, taken in numbers:
            turn = self.turn_graphs[number]
            plays.append(Play(turn, turn.plan_of(np.frombuffer(taken, picks.dtype)).astype(np.uint8)))  # to save memory
        return BestPlans(graph.tables, graph.detail, play_at, plays)

    def _first_worth(self, tables: Tables) -> Array:
        graph = self.graph
        play, seat = self.lineup.plays[graph.plays[0]], graph.seats[0]
        after = tables.values[graph.chain.targets[: graph.chain.first[1]]]
        worth = np.zeros((len(play.graph.endings), 2))
        worth[play.endings, 0] = (after[:, seat] + self.endless_share).round(15).clip(0, 1)
        worth[play.endings, 1] = after[:, self.players + seat]
        worth[:, 1] += play.graph.endings[:, BANKED]
        return worth

    def _claim(self, gain: float) -> str:
        amount = "less than 1e-9" if gain < _NO_GAIN else f"at most {gain:.3g}"
        claim = f"A best-win seat that alone deviated could gain {amount} in win share"
        if gain >= _NO_GAIN:
            return f"{claim}: no exact equilibrium was found."
        if len(self.seats) == 1:
            return f"{claim}: it is the best response to the other seats."
        return f"{claim}: this is an equilibrium" + ("." if self.players == 2 else ", though perhaps not the only one.")


def _stalemate() -> Endless:
    return Endless(
        "With best-win this game may never end: play comes to where the seats would rather pass for ever than be the "
        "one to take a risk. Give waiting a cost, or set laps."
    )
