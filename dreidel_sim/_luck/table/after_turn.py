"""`after_turn`: a designer's own table rule, called in plain Python after a turn is banked and before play moves on."""

from collections.abc import Callable, Collection, Iterator
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.user_code import USER_ERRORS, failure
from ..._core.watchdog import Watchdog
from ..turn.function import name_of, refusal
from ..turn.graph import PLAYER_KEPT
from .options import POT
from .rules import MAX_QUEUE, Rules

MAX_SCORE = 10**9
_CHANGEABLE = ("scores", "pot", "queue", "over")
_PLAIN_TYPES = {tuple, int, bool}
_SEQUENCES = (tuple, list)


def _as_field(name: str, value: Any) -> Any:
    if isinstance(value, dict | set):  # it would be read by its keys, or in no fixed order
        raise ValueError(f"{name} cannot be a {type(value).__name__}: use a tuple")
    return tuple(value) if isinstance(value, Iterator) else value


class TurnResult(NamedTuple):
    player: int
    banked: int
    bust: bool
    lost: int


class _Lap(NamedTuple):
    number: int
    rule: "AfterTurn"


class Table:
    """The table as `after_turn` sees it. It is used like a NamedTuple, but it notes whether `lap` is read."""

    __slots__ = ("_lap", "over", "playing", "pot", "queue", "round", "scores")
    _fields = (*_CHANGEABLE, "round", "lap", "playing")

    def __init__(self, scores: Any, pot: Any, queue: Any, over: Any, round: int, lap: _Lap, playing: Any) -> None:
        self.scores, self.pot, self.queue, self.over = scores, pot, queue, over
        self.round, self._lap, self.playing = round, lap, playing

    @property
    def lap(self) -> int:
        self._lap.rule.reads_lap = True
        return self._lap.number

    def _replace(self, **changes: Any) -> "Table":
        table = Table(self.scores, self.pot, self.queue, self.over, self.round, self._lap, self.playing)
        for name, value in changes.items():
            if name not in _CHANGEABLE:
                raise ValueError(f"'{name}' is not among the fields that can be changed: {', '.join(_CHANGEABLE)}")
            setattr(table, name, value if type(value) in _PLAIN_TYPES else _as_field(name, value))
        return table

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def __repr__(self) -> str:
        fields = f"scores={self.scores!r}, pot={self.pot!r}, queue={self.queue!r}, over={self.over!r}"
        return f"Table({fields}, round={self.round}, lap={self._lap.number})"


def _as_tuples(rows: Array) -> Iterator[tuple[Any, ...]]:
    return zip(*rows.T.tolist(), strict=True)


def _are_whole(numbers: Any, low: int, high: int) -> bool:
    if not isinstance(numbers, Collection):
        return False
    values: list[Any] = list(numbers)
    return all(isinstance(each, Real) for each in values) and all(
        low <= each <= high and each % 1 == 0 for each in values
    )


class AfterTurn:
    def __init__(self, function: Callable[[Table, TurnResult], Table], rules: Rules) -> None:
        self.function, self._rules = function, rules
        self.reads_lap = False
        self._name = name_of(function)
        self._watchdog = Watchdog(lambda: f"a call of {self._name}")

    def apply(self, tables: Array, endings: Array, twice: bool) -> None:
        """Change the tables at which a turn has just been banked. `twice` checks that it gives the same answers."""
        played = np.flatnonzero(tables["seat"] < self._rules.players)
        changed = self._answers(tables, endings, played)
        if twice:
            again = self._answers(tables, endings, played[::-1])[::-1]
            differing = played[(changed != again).any(axis=1)]
            if len(differing):
                table, result = next(self._arguments(tables, endings, differing))
                raise refusal(
                    self.function,
                    f"answered two ways at {table!r} with {result!r}. "
                    "It must depend on those alone, not on chance or on earlier calls.",
                )
        tables["pot"][played], tables["over"][played], tables["waiting"][played] = changed[:, :3].T
        tables["scores"][played, : self._rules.players] = changed[:, 3:-MAX_QUEUE]
        tables["queue"][played] = changed[:, -MAX_QUEUE:]

    def _arguments(self, tables: Array, endings: Array, played: Array) -> Iterator[tuple[Table, TurnResult]]:
        """They are made one at a time: thousands held at once would keep the garbage collector busy."""
        players, longest = self._rules.players, max(1, int(tables["waiting"].max(initial=0)))
        laps = {lap: _Lap(lap, self) for lap in np.unique(tables["lap"]).tolist()}
        rows = zip(
            _as_tuples(tables["scores"][played, :players]),
            _as_tuples(tables["queue"][played, :longest]),
            _as_tuples(tables["out_from"][played, :players] == 0),
            *(tables[name][played].tolist() for name in ("pot", "waiting", "round", "lap", "seat")),
            *endings[played, :PLAYER_KEPT].T.tolist(),
            strict=True,
        )
        for scores, queue, playing, pot, waiting, round, lap, seat, banked, bust, lost in rows:
            table = Table(scores, pot, queue[:waiting][::-1], False, round, laps[lap], playing)
            yield table, TurnResult(seat, banked, bust == 1, lost)

    def _calls(self, tables: Array, endings: Array, played: Array, checked: bool) -> Iterator[Table]:
        with self._watchdog.watch() as call:
            for number, (table, result) in enumerate(self._arguments(tables, endings, played)):
                call[0] = number
                try:
                    answer = self.function(table, result)
                except USER_ERRORS as error:
                    raise failure(self._name, error, f"at {table!r} with {result!r}") from None
                if not isinstance(answer, Table):
                    raise refusal(
                        self.function,
                        f"returned {answer!r:.100} at {table!r} with {result!r}. "
                        "It must return the table, changed with table._replace(...) or as it is.",
                    )
                yield self._checked(answer, result) if checked else answer

    def _answers(self, tables: Array, endings: Array, played: Array) -> Array:
        """A row for each table: its pot, whether it is over, how many wait, the scores and the queue."""
        out_from = tables["out_from"][played]
        rows = self._as_rows(self._calls(tables, endings, played, checked=False), out_from)
        if rows is None:
            rows = self._as_rows(self._calls(tables, endings, played, checked=True), out_from)
            assert rows is not None
        return rows

    def _checked(self, table: Table, result: TurnResult) -> Table:
        """The table in plain whole numbers, unless it is at fault."""
        if fault := self._fault(table):
            raise refusal(self.function, f"returned {table!r:.200} after {result!r}. {fault}")
        return table._replace(
            scores=map(int, table.scores), pot=int(table.pot), queue=map(int, table.queue), over=bool(table.over)
        )

    def _as_rows(self, answers: Iterator[Table], out_from: Array) -> Array | None:
        """None if any answer is at fault, or holds unusual types. It is several times quicker than `_fault`."""
        players = self._rules.players
        rows = np.zeros((len(out_from), 3 + players + MAX_QUEUE))
        if not len(rows):
            return rows.astype(np.int64)
        numbers: list[Any] = []
        seats: list[Any] = []
        for answer in answers:
            scores, queue = answer.scores, answer.queue
            if not (isinstance(scores, _SEQUENCES) and isinstance(queue, _SEQUENCES) and len(scores) == players):
                return None
            numbers += (answer.pot, answer.over, len(queue), *scores)
            seats += queue[::-1]
        try:
            heads, queued = np.array(numbers).reshape(len(rows), 3 + players), np.array(seats)
        except (TypeError, ValueError):
            return None
        if heads.dtype.kind not in "iuf" or queued.dtype.kind not in "iuf":
            return None
        pots, over, waiting = heads[:, :3].T
        if not (0 <= pots.min() <= pots.max() <= self._largest_pot and 0 <= over.min() <= over.max() <= 1):
            return None
        if waiting.max() > MAX_QUEUE or queued.ndim != 1 or not np.isin(queued, range(players)).all():
            return None
        if not np.abs(heads).max() <= MAX_SCORE or (heads % 1).any():
            return None
        if out_from[np.repeat(np.arange(len(rows)), waiting.astype(int)), queued.astype(int)].any():
            return None
        rows[:, :-MAX_QUEUE] = heads
        rows[:, -MAX_QUEUE:][np.arange(MAX_QUEUE) < waiting[:, None]] = queued
        return rows.astype(np.int64)

    @property
    def _largest_pot(self) -> int:
        return POT.high if self._rules.has_pot else 0

    def _fault(self, table: Table) -> str | None:
        players = self._rules.players
        if not _are_whole(table.scores, -MAX_SCORE, MAX_SCORE) or len(tuple(table.scores)) != players:
            return f"The scores must be {players} whole numbers, each within {MAX_SCORE:,} of 0."
        if not _are_whole([table.pot], 0, self._largest_pot):
            return (
                f"The pot must be a whole number from 0 to {POT.high:,}." if self._largest_pot else "There is no pot."
            )
        if not isinstance(table.over, bool | np.bool_) and not _are_whole([table.over], 0, 1):
            return "over must be True or False."
        queue = table.queue
        if not _are_whole(queue, 0, players - 1) or not all(table.playing[int(seat)] for seat in queue):
            return f"The queue must be a tuple of players who are still in, numbered from 0 to {players - 1}."
        return f"The queue may hold {MAX_QUEUE} turns at most." if len(tuple(queue)) > MAX_QUEUE else None
