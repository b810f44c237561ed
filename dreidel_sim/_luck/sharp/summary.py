"""Summing a table up in a few numbers, so that what is learned at one table serves at others like it."""

from typing import Any

import numpy as np

from ..._core.jit import Array
from ..table import views
from ..table.keys import laps_needed
from ..table.lineup import Lineup
from ..table.rules import MAX_QUEUE, NOBODY, records

# The columns of a summary. The first three are labels, and the others amounts.
MOMENT, PLAYER_KEPT, TABLE_KEPT, POT, SCORE, LEAD = range(6)

# Up to 100 laps or rounds to go are told apart finely near the end, and roughly before that.
_TO_GO = np.searchsorted([0, 1, 2, 3, 4, 5, 7, 10, 15, 22, 33, 50, 75], np.arange(101))
_COUNTED_LAPS = 20  # where the laps have no end, but a designer's rule or strategy reads them
_NEXT_LAP, _AFTER_LOTS, _NEVER = range(MAX_QUEUE + 1, MAX_QUEUE + 4)  # in place of the turns that a player must wait


class Summarizer:
    """It leaves out whatever these rules make no use of. An argument that is `Any` is a number or an array of them."""

    def __init__(self, lineup: Lineup) -> None:
        rules, after_turn = lineup.referee.rules, lineup.referee.after_turn
        self._rules, counts_laps = rules, rules.laps or "lap" in lineup.reads
        self._order_matters = bool(laps_needed(rules) or rules.rounds > 1 or after_turn or counts_laps)
        matters = {
            "score": rules.target or rules.purse or after_turn or "score" in lineup.reads,
            "lead": True,
            "round": rules.rounds > 1,
            "lap": counts_laps,
            "waiting": self._order_matters or rules.last_turn,
            "closing": rules.last_turn,
        }
        self.reads = {name for name, does in matters.items() if does}  # the fields of a Situation

    def moment(self, round: Any, lap: Any, waiting: Any, closing: Any) -> Any:
        """How far a game has got, as one number. Once it is closing, only those who are waiting count."""
        rules = self._rules
        lap = _TO_GO[rules.laps - lap] if rules.laps else np.minimum(lap, _COUNTED_LAPS) * ("lap" in self.reads)
        stage = (1 + _TO_GO[rules.rounds - round] * (_COUNTED_LAPS + 1) + lap) * (1 - closing)
        return stage * (MAX_QUEUE + 1) + (waiting if self._order_matters else waiting * closing)

    def score_that_matters(self, score: Any, lead: Any, closing: Any) -> Any:
        """It is 0 where only the lead does."""
        return score * ("score" in self.reads) * (1 - self._target_is_reached(score, lead, closing))

    def is_last_turn(self, score: Any, lead: Any, round: Any, lap: Any, closing: Any) -> Any:
        """Whether the player will have no other, as the table's rules have it."""
        is_last_lap = (round == self._rules.rounds) & (lap == self._rules.laps)
        return is_last_lap | self._target_is_reached(score, lead, closing)

    def _target_is_reached(self, score: Any, lead: Any, closing: Any) -> Any:
        return (closing > 0) | (score - lead >= (self._rules.target or np.inf))

    def after_turns(self, tables: Array, seats: Array) -> Array:
        """[table, column]: each table as it looks to the seat whose turn has just ended there. It spoils `tables`."""
        wait = self._turns_to_wait(records(tables), seats) if self._order_matters else 0
        records(tables)["seat"] = seats
        view = views.views_of(self._rules, tables)
        moment = self.moment(*view[[views.ROUND, views.LAP, views.WAITING, views.CLOSING]])
        summaries = view[[views.SEAT, views.PLAYER_KEPT, views.TABLE_KEPT, views.POT, views.SCORE, views.LEAD]]
        summaries[MOMENT] = moment * (_NEVER + 1) + wait
        summaries[SCORE] *= "score" in self.reads
        return summaries.T

    def _turns_to_wait(self, fields: Array, seats: Array) -> Array:
        turns, waiting = np.full(len(seats), _NEXT_LAP), fields["waiting"].astype(np.int64)
        for place in range(waiting.max(initial=0)):
            np.copyto(turns, waiting - place, where=(fields["queue"][:, place] == seats) & (place < waiting))
        turns[fields["seat"] == seats] = 0
        turns[fields["seat"] == NOBODY] = _AFTER_LOTS
        if self._rules.purse:
            turns[fields["out_from"][np.arange(len(seats)), seats] > 0] = _NEVER
        return turns
