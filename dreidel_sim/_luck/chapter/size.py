"""What the chapter can afford, judged from sizes and never from the clock."""

from ..base import TableGameRules
from ..players.strategies import BestWin
from ..table.keys import GAPS
from ..table.lineup import Lineup
from ..table.size import estimate_size

_LARGE_TURN = 20_000  # moves; Pig has 800, and Farkle over 200,000


def has_large_turn(game: TableGameRules) -> bool:
    return len(game.first_graph.chain.targets) > _LARGE_TURN


def held_limit(reported: TableGameRules, game: TableGameRules) -> dict[str, int]:
    """`limit` follows the target, and each new limit has the turn explored again.

    So if the `reported` game has a large turn, a search from `game` keeps the limit that `game` has.
    """
    limit = game.table.turn_limit
    return {"limit": limit} if limit and has_large_turn(reported) else {}


def best_win_steps(game: TableGameRules) -> float:
    """The work of solving `best-win`. About 30 million steps take a second."""
    referee = game.referee
    size = estimate_size(Lineup.of(referee, [BestWin()] * game.seats), GAPS, 1)
    turn_moves = sum(len(graph.chain.targets) for graph in referee.graphs) / len(referee.graphs)
    steps_for_a_move = 2000 if game.after_turn else 50  # the designer's function is called for each
    return size.tables * turn_moves + size.moves * steps_for_a_move
