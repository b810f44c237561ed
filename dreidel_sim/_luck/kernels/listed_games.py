"""The fast way to simulate games, for those whose tables are few enough to list.

Where nothing reads the scores they are left out of the tables, so most games have only some hundreds. Where
strategies read only the lead they can still be left out, and the kernel works the lead out turn by turn.
"""

import numpy as np

from ..._core.jit import Array
from ..._core.streams import new_stream
from ..._output.errors import MAX_DRAWS, InputError
from ..players.seating import BuiltInPlayer
from ..players.strategies import BestWin
from ..table.graph import TableGraph, estimate_size, explore_tables
from ..table.lineup import Lineup
from ..table.referee import records
from ..table.rules import NO_SCORES, scores_needed
from ..turn.graph import BANKED, BUST
from .game_kernel import MOVE, SEAT_BITS, Listed, simulate_games
from .strides import Strides
from .tally import GameTally, most_banked, new_finished, new_tally
from .turn_kernel import BATCH, new_batch
from .turn_simulators import ByStrides

_MOST_MOVES = 500_000
_MOST_LEADS = 200_000  # for all the seats and pots
_LAP_HORIZON = 256
_TRIAL_GAMES = 4


class ListedGames:
    def __init__(self, strides: Strides, listed: Listed) -> None:
        self._strides, self._listed = strides, listed

    def simulate(self, stream: Array, n: int, halt: Array, tally: GameTally) -> bool:
        """False if a game is endless or too long for the tally, or if the run is halted."""
        games, work = new_finished(len(self._listed.head_start), BATCH), np.empty((2, BATCH), np.int32)
        return simulate_games(self._strides, self._listed, stream, new_batch(), games, work, n, halt, tally)

    def is_endless(self) -> bool:
        """Whether a few games, one at a time, all pass the limit on draws. A whole batch would take seconds to."""
        stream, halt = new_stream(np.random.SeedSequence(0)), np.zeros(1, np.int64)
        tally = new_tally(len(self._listed.head_start), MAX_DRAWS + 1)
        return not any(self.simulate(stream, 1, halt, tally) for _ in range(_TRIAL_GAMES))


def list_games(lineup: Lineup, turns: ByStrides) -> ListedGames | None:
    """None if the tables are too many."""
    if lineup.referee.after_turn:
        return None
    graph = _list_tables(lineup)
    if graph is None:
        return _list_by_lead(lineup, turns.play_count)
    strides, first_states = turns.strides()
    return ListedGames(strides, _lay_out(lineup, graph, first_states[graph.plays], np.zeros(0, np.int64)))


def _list_tables(lineup: Lineup) -> TableGraph | None:
    if estimate_size(lineup, NO_SCORES, _LAP_HORIZON).moves > 3 * _MOST_MOVES:
        return None
    graph = explore_tables(lineup, NO_SCORES, _LAP_HORIZON, _MOST_MOVES)
    return graph if graph and graph.laps.max() < _LAP_HORIZON - 1 else None


def _lay_out(lineup: Lineup, graph: TableGraph, states: Array, states_by_lead: Array) -> Listed:
    """The graph as the kernel takes it. `states[table]` is the state in which that table's turn begins."""
    chain, over, rules = graph.chain, graph.seats < 0, lineup.referee.rules
    counts = np.diff(chain.first)
    results = lineup.results.array[(chain.weights_at - chain.first[:-1]).repeat(counts) + np.arange(chain.first[-1])]
    moves = np.empty(len(results), MOVE)
    moves["next"] = np.where(over, over.cumsum() - 1, chain.first[:-1])[chain.targets]
    moves["state"] = np.where(over, 0, states)[chain.targets]
    moves["banked"], moves["bust"] = results[:, BANKED], results[:, BUST]
    moves["row"] = (graph.seats.astype(np.int16) * BATCH).repeat(counts)
    ends = graph.tables_at(np.flatnonzero(over))
    paid, out_from = lineup.referee.judge(ends)[1], records(ends)["out_from"][:, : rules.players]
    return Listed(moves, int(states[0]), rules.head_start, paid.T.copy(), out_from.T.copy(), states_by_lead)


def _list_by_lead(lineup: Lineup, play_count: int) -> ListedGames | None:
    """List the tables without their scores, as if a turn might end in any way, and each seat's plays by its lead."""
    referee, players = lineup.referee, len(lineup.seats)
    if lineup.best or lineup.reads != {"lead"} or scores_needed(referee.rules) != NO_SCORES:
        return None
    reach = int(most_banked(referee) + referee.rules.head_start.max())
    leads = np.arange(-reach, reach + 1)
    # Until it is solved, best-win may take any option, so these seats come to every ending.
    anyone = Lineup(referee, [BuiltInPlayer(BestWin())] * players)
    graph = _list_tables(anyone) if len(leads) * players * len(referee.graphs) <= _MOST_LEADS else None
    if graph is None:
        return None

    # Take one table for each seat and pot, copy it once for each lead, and ask the real strategies about the copies.
    going = np.flatnonzero(graph.seats >= 0)
    seat_and_pot = graph.plays[going] * (players + 1) + graph.seats[going]
    _, examples, example_of = np.unique(seat_and_pot, return_index=True, return_inverse=True)
    tables = graph.tables_at(going[examples]).repeat(len(leads), axis=0)
    is_to_play = records(tables)["seat"][:, None] == np.arange(players)
    records(tables)["scores"][:, :players] = is_to_play * np.tile(leads, len(examples))[:, None]
    asked = Lineup(referee, lineup.seats)
    try:
        plays = asked.play_numbers(tables)
    except InputError:  # perhaps only at a lead that cannot arise: the general way asks about no other
        return None
    if asked.reads != {"lead"}:
        return None
    strides, first_states = ByStrides(asked, play_count, every_ending=True).strides()
    states = np.zeros(len(graph.seats), np.int64)
    states[going] = ((example_of * len(leads) + reach) << SEAT_BITS) + graph.seats[going]
    return ListedGames(strides, _lay_out(anyone, graph, states, first_states[plays]))
