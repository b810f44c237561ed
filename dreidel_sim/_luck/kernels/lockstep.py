"""Playing many games out in step, where Python must rule between turns.

Play-outs begin at a few tables, and keep meeting at the same ones. So each pass holds every table once, and the
referee rules once on each way in which a turn there has ended.
"""

import numpy as np

from ..._core.jit import Array
from ..._output.errors import MAX_DRAWS
from ..arrays import Numbering
from ..table.keys import columns_in_use
from ..table.lineup import Lineup
from ..table.rules import records
from .headway import WATCHED_GAMES, Headway
from .turn_kernel import draws_of, new_batch, place_of
from .turn_simulators import ByDraws, ByStrides


def _merge(rows: Array, columns: Array) -> tuple[Array, Array]:
    """The rows that differ in these columns, and which of them each row is."""
    numbering = Numbering(columns, room=len(rows))
    numbers, examples = numbering.add(rows), np.empty(numbering.count, np.int64)
    examples[numbers] = np.arange(len(rows))  # any of the equal rows will do, which is quicker than `first_of_each`
    return rows.take(examples, axis=0), numbers


def play_in_lockstep(
    lineup: Lineup, layout: ByStrides | ByDraws, starts: Array, winners: Array, stream: Array, halt: Array
) -> bool:
    """Fill in who wins from each table. False if a game is endless, or the run is halted."""
    referee, batch, headway = lineup.referee, new_batch(len(starts)), Headway(lineup.referee)
    columns = columns_in_use(referee.rules, referee.turn, referee.after_turn is not None)
    tables, table_of = _merge(starts, columns)  # `table_of`, `games` and `draws` are of the games still going
    games, draws = np.arange(len(starts)), np.zeros(len(starts), np.int64)
    while len(games):
        headway.check(tables[table_of[:WATCHED_GAMES]], games[:WATCHED_GAMES])  # they are in order
        plays, states = lineup.play_numbers(tables), batch.states[: len(games)]
        with lineup.lock:
            turns = layout.laid_out()
        states[:] = turns.first_states.take(plays).take(table_of)
        if halt[0] or not layout.walk(stream, batch, len(games), halt):
            return False
        draws += draws_of(states)
        if draws.max() > MAX_DRAWS:
            return False

        moves = table_of * np.int64(len(turns.endings)) + place_of(states)
        moves, move_of = _merge(moves.view(np.uint64)[:, None], np.arange(1))
        before, endings = np.divmod(moves[:, 0].view(np.int64), len(turns.endings))
        after = tables.take(before, axis=0)
        referee.advance(after, turns.endings.take(endings, axis=0))

        is_over = records(after)["over"]
        winning, numbers = np.zeros(len(after), np.int32), np.zeros(len(after), np.int32)
        winning[is_over] = referee.judge(after[is_over])[0]
        tables, numbers[~is_over] = _merge(after[~is_over], columns)
        winners[games] = winning.take(move_of)
        going = np.flatnonzero(~is_over.take(move_of))
        table_of, games, draws = numbers.take(move_of.take(going)), games.take(going), draws.take(going)
    return True
