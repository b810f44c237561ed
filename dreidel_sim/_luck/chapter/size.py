"""What the chapter can afford, judged from sizes and never from the clock."""

from ..base import TableGameRules

_LARGE_TURN = 20_000  # moves; Pig has 800, and Farkle over 200,000


def has_large_turn(game: TableGameRules) -> bool:
    return len(game.first_graph.chain.targets) > _LARGE_TURN


def held_limit(reported: TableGameRules, game: TableGameRules) -> dict[str, int]:
    """`limit` follows the target, and each new limit has the turn explored again.

    So if the `reported` game has a large turn, a search from `game` keeps the limit that `game` has.
    """
    limit = game.table.turn_limit
    return {"limit": limit} if limit and has_large_turn(reported) else {}
