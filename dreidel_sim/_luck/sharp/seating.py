"""Seating a table at which some seats are sharp: by solving the game where that is quicker, or else by learning."""

from collections.abc import Sequence
from functools import lru_cache

from ..._core.strategies import Strategy
from ..._output.errors import InputError
from ..players.player import Player
from ..players.strategies import BestEv, BestWin, Sharp
from ..solvers.best_win import play_to_win
from ..solvers.exact import GameSolver
from ..table.lineup import Lineup
from ..table.referee import Referee
from .learning import FULL, QUICK, learn

# Tables times the moves in a turn, up to which best-win takes no longer than learning would.
_QUICKLY_SOLVED = 5e7
_QUICKLY_SOLVED_AFTER_TURN = 3e6
_WORTH_THE_WAIT = 10  # times as long, where a learner would be blind to a rival's token or to a second rival's score


@lru_cache(maxsize=16)
def _quick_player(referee: Referee) -> Player:
    """It learns among its like, so that one lesson serves for any seat beside any rivals."""
    players = referee.rules.players
    return learn(Lineup.of(referee, [BestEv()] * players), range(players), QUICK)[0]


def _seated(referee: Referee, strategies: Sequence[Strategy], stand_in: Strategy) -> Lineup:
    """With a stand-in for each sharp seat, but for the quick ones, which are ready."""
    seats = list(Lineup.of(referee, [stand_in if isinstance(each, Sharp) else each for each in strategies]).seats)
    for seat, strategy in enumerate(strategies):
        if isinstance(strategy, Sharp) and strategy.is_quick:
            seats[seat] = _quick_player(referee)
    return Lineup(referee, seats)


def _solved(lineup: Lineup) -> Lineup | None:
    """The lineup with its best-win seats worked out, if that is quick and succeeds."""
    referee = lineup.referee
    moves = sum(len(graph.chain.targets) for graph in referee.graphs) / len(referee.graphs)
    most = _QUICKLY_SOLVED_AFTER_TURN if referee.after_turn else _QUICKLY_SOLVED
    if referee.turn.player_keeps.names or ("lead" in referee.turn.sees and referee.rules.players > 2):
        most *= _WORTH_THE_WAIT
    if GameSolver(lineup).estimate.tables * moves > most:
        return None
    try:
        return Lineup(referee, lineup.seats, play_to_win(lineup).plans)
    except InputError:  # if the fault is in the game, and not in solving it, learning will meet it too
        return None


def sharp_lineup(referee: Referee, strategies: Sequence[Strategy]) -> Lineup:
    """The lineup of these strategies, once its sharp seats know how to play against the rest."""
    learners = [seat for seat, each in enumerate(strategies) if isinstance(each, Sharp) and not each.is_quick]
    beginners = _seated(referee, strategies, BestEv())
    if not learners:
        return beginners
    return _solved(_seated(referee, strategies, BestWin())) or Lineup(referee, learn(beginners, learners, FULL))
