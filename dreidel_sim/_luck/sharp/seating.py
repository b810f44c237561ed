"""Seating a table at which some seats may be sharp."""

from collections.abc import Sequence
from functools import lru_cache

from ..._core.strategies import Strategy
from ..players.player import Player
from ..players.strategies import BestEv, Sharp
from ..table.lineup import Lineup
from ..table.referee import Referee
from .learning import FULL, QUICK, learn


@lru_cache(maxsize=16)
def _quick_player(referee: Referee) -> Player:
    """It learns among its like, so that one lesson serves for any seat beside any rivals."""
    players = referee.rules.players
    return learn(Lineup.of(referee, [BestEv()] * players), range(players), QUICK)[0]


def sharp_lineup(referee: Referee, strategies: Sequence[Strategy]) -> Lineup:
    """The lineup of these strategies, once its sharp seats have learned to play against the rest."""
    sharp = {seat: each for seat, each in enumerate(strategies) if isinstance(each, Sharp)}
    beginners = Lineup.of(referee, [BestEv() if isinstance(each, Sharp) else each for each in strategies])
    seats = list(beginners.seats)
    for seat in sharp:
        if sharp[seat].is_quick:
            seats[seat] = _quick_player(referee)
    learners = [seat for seat in sharp if not sharp[seat].is_quick]
    return Lineup(referee, learn(Lineup(referee, seats), learners, FULL) if learners else seats)
