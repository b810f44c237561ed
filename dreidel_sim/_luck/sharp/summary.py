"""Summing a table up in a few numbers, so that what is learned at one table serves at others like it."""

from typing import Any

import numpy as np

from ..._core.jit import Array
from ..table.keys import laps_needed
from ..table.lineup import Lineup
from ..table.rules import MAX_PLAYERS, MAX_QUEUE, NOBODY, records

# The columns of a summary. The first three are labels, and the others amounts.
MOMENT, PLAYER_KEPT, TABLE_KEPT, POT, SCORE, LEAD = range(6)

# Up to 100 laps or rounds to go are told apart finely near the end, and roughly before that.
_TO_GO = np.searchsorted([0, 1, 2, 3, 4, 5, 7, 10, 15, 22, 33, 50, 75], np.arange(101))
_GAME_LAPS = 20  # that are told apart where the laps have no end, but a designer's rule reads them
_LATER, _LOTS, _OUT = MAX_PLAYERS, MAX_PLAYERS + 1, MAX_PLAYERS + 2  # in place of how soon a player's turn comes


class Summarizer:
    """It leaves out whatever these rules make no use of."""

    def __init__(self, lineup: Lineup) -> None:
        self._referee, self._rules = lineup.referee, lineup.referee.rules
        rules, after_turn = self._rules, lineup.referee.after_turn
        self._counts_laps = not rules.laps and "lap" in lineup.reads
        self._order_matters = bool(laps_needed(rules) or rules.rounds > 1 or after_turn or self._counts_laps)
        matters = {
            "score": rules.target or rules.purse or after_turn or "score" in lineup.reads,
            "lead": True,
            "round": rules.rounds > 1,
            "lap": rules.laps or self._counts_laps,
            "waiting": self._order_matters or rules.last_turn,
            "closing": rules.last_turn,
        }
        self.reads = {name for name, does in matters.items() if does}

    def moment(self, round: Any, lap: Any, waiting: Any, closing: Any) -> Any:
        """How far a game has got, as one number. Each argument is a whole number, or an array of them."""
        rules = self._rules
        if rules.laps:
            lap = _TO_GO[rules.laps - lap]
        else:
            lap = np.minimum(lap, _GAME_LAPS) if self._counts_laps else 0
        progress = _TO_GO[rules.rounds - round] * (_GAME_LAPS + 1) + lap
        if not self._order_matters:
            waiting = waiting * closing
        return (progress * (1 - closing) * (MAX_QUEUE + 1) + waiting) * 2 + closing

    def moments(self, tables: Array) -> Any:
        return self.moment(*(records(tables)[name].astype(np.int32) for name in ("round", "lap", "waiting", "closing")))

    def score_that_matters(self, score: Any, lead: Any, closing: Any) -> Any:
        return score * ("score" in self.reads) * (1 - self._target_is_reached(score, lead, closing))

    def _target_is_reached(self, score: Any, lead: Any, closing: Any) -> Any:
        return (closing > 0) | (score - lead >= (self._rules.target or np.inf))

    def is_last_turn(self, score: Any, lead: Any, round: Any, lap: Any, closing: Any) -> Any:
        """Whether the player will have no other, as the table's rules have it."""
        is_last_lap = (round == self._rules.rounds) & (lap == self._rules.laps)
        return is_last_lap | self._target_is_reached(score, lead, closing)

    def after_turns(self, tables: Array, seats: Array) -> Array:
        """[table, column]: each table as it looks to the seat whose turn has just ended there. It changes them."""
        fields, rows = records(tables), np.arange(len(tables))
        summaries = np.zeros((len(tables), LEAD + 1), np.int32)
        summaries[:, MOMENT] = self.moments(tables) * (_OUT + 1) + self._turns_to_wait(fields, seats)
        summaries[:, PLAYER_KEPT], summaries[:, TABLE_KEPT] = fields["player_kept"][rows, seats], fields["table_kept"]
        summaries[:, POT] = fields["pot"]
        if "score" in self.reads:
            summaries[:, SCORE] = fields["scores"][rows, seats]
        fields["seat"] = seats
        summaries[:, LEAD] = self._referee.leads(tables)
        return summaries

    def _turns_to_wait(self, fields: Array, seats: Array) -> Array:
        turns = np.full(len(seats), _LATER)
        if not self._order_matters:
            return turns
        waiting = fields["waiting"].astype(np.int32)
        for place in range(self._rules.players - 1):
            np.copyto(turns, waiting - place, where=(fields["queue"][:, place] == seats) & (place < waiting))
        turns[fields["seat"] == seats] = 0
        turns[fields["seat"] == NOBODY] = _LOTS
        if self._rules.purse:
            turns[fields["out_from"][np.arange(len(seats)), seats] > 0] = _OUT
        return np.minimum(turns, _OUT)
