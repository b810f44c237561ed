"""`after_turn`: a designer's own table rule, called in plain Python after a turn is banked and before play moves on.

A *question* is a table and the ending of its turn, less what the rule has never read. Each is asked once.
"""

import threading
from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from ..._core.jit import Array
from ..._core.state import State, asking
from ..._core.user_code import USER_ERRORS, failure
from ..._core.watchdog import Watchdog
from ..arrays import GrowingArray, Numbering, first_of_each
from ..turn.explorer import TurnRules
from ..turn.faults import name_of, refusal, remembers
from ..turn.graph import BANKED, BUST, LOST
from .keys import columns_in_use
from .options import POT
from .rules import MAX_QUEUE, MAX_SCORE, NOBODY, TABLE_WIDTH, Rules, records
from .table_view import Table, TurnResult

_CHECKED_QUESTIONS = 5000  # the first of them are asked twice even in a simulation
_MOST_REMEMBERED = 2_000_000  # about 400 MB


class _WrongTable(Exception):
    pass


def _whole_numbers(given: Any, low: int, high: int) -> list[int] | None:
    """None unless these are whole numbers from `low` to `high`."""
    numbers = []
    try:
        for each in given:
            number = each if type(each) is int else int(each)
            if number != each or not low <= number <= high:
                return None
            numbers.append(number)
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers


class AfterTurn:
    def __init__(self, function: Callable[..., Any], options: Mapping[str, Any], rules: Rules, turn: TurnRules) -> None:
        self.function, self.options, self._rules = function, options, rules
        self.reads: set[str] = set()  # of lap, banked, lost and kept
        self.asked = 0  # questions so far
        self._name = name_of(function)
        self._state = State(function, turn.function.function, turn.function.position_type)
        self._watchdog, self._lock = Watchdog(lambda: f"a call of {self._name}"), threading.Lock()
        players, table = turn.player_keeps, turn.table_keeps
        kept: Any = namedtuple("Kept", players.names + table.names)  # type: ignore[misc]
        self._kept = cache(lambda own, shared: kept(*players.values(own), *table.values(shared)))
        self._columns = columns_in_use(rules, turn, has_after_turn=True)
        self._forget_answers()

    def _forget_answers(self) -> None:
        self._questions = Numbering([*self._columns, TABLE_WIDTH, TABLE_WIDTH + 1])
        self._changes = GrowingArray(np.uint64, len(self._columns))  # [question]: the bits of those that it flips

    def apply(self, tables: Array, endings: Array, checked: bool) -> None:
        """Change the tables at which a turn has just been banked. `checked` asks every new question twice."""
        is_turn = records(tables)["seat"] != NOBODY
        played = slice(None) if is_turn.all() else np.flatnonzero(is_turn)  # a slice copies nothing
        with self._lock, asking:
            try:
                tables[played] ^= self._changes_to(tables[played], endings[played], checked)
            except BaseException:  # some questions now have a number, but no answer
                self._forget_answers()
                raise

    def _changes_to(self, tables: Array, endings: Array, checked: bool) -> Array:
        if len(self._changes) > _MOST_REMEMBERED:
            self._forget_answers()
        while True:
            reads_before = len(self.reads)
            numbers = self._questions.add(self._as_questions(tables, endings))
            new = first_of_each(numbers, len(self._changes))
            if len(new):
                changes = tables[new] ^ self._ask(tables[new], endings[new], checked)
                self._changes.extend(changes[:, self._columns])
            if len(self.reads) == reads_before:
                changes = np.zeros_like(tables)
                changes[:, self._columns] = self._changes.array.take(numbers, axis=0)
                return changes
            self._forget_answers()

    def _as_questions(self, tables: Array, endings: Array) -> Array:
        questions = np.zeros((len(tables), TABLE_WIDTH + 2), np.uint64)
        questions[:, :TABLE_WIDTH] = tables
        fields, result = records(questions[:, :TABLE_WIDTH]), questions[:, TABLE_WIDTH:].view(np.int32)
        result[:, BUST] = endings[:, BUST]
        for name, column in (("banked", BANKED), ("lost", LOST)):
            if name in self.reads:
                result[:, column] = endings[:, column]
        if "lap" not in self.reads:
            fields["lap"] = 0
        if "kept" not in self.reads:
            fields["player_kept"] = fields["table_kept"] = 0
        return questions

    def _ask(self, tables: Array, endings: Array, checked: bool) -> Array:
        """The tables as the rule leaves them. Asking again backwards exposes chance, and memory of earlier calls."""
        answers = list(self._answers(tables, endings, is_first_asking=True))
        repeats = (
            1 + max(0, 64 - self.asked) // len(tables)
            if self.asked < _CHECKED_QUESTIONS
            else int(checked or bool(self._state.grown))
        )
        self.asked += len(tables)
        for _ in range(repeats):
            again = self._answers(tables[::-1], endings[::-1], is_first_asking=False)
            for index, answer in zip(reversed(range(len(tables))), again, strict=True):
                if answer != answers[index]:
                    self._check(self._state.grown)
                    table, result = next(self._arguments(tables[index:], endings[index:]))
                    raise refusal(
                        self.function,
                        f"answered two ways at {table!r} with {result!r}. "
                        "It must depend on those alone, not on chance or on earlier calls.",
                    )
        changed, rows = tables.copy(), np.array(answers)
        fields = records(changed)
        fields["pot"], fields["over"], fields["waiting"] = rows[:, :3].T
        fields["scores"][:, : self._rules.players], fields["queue"] = rows[:, 3:-MAX_QUEUE], rows[:, -MAX_QUEUE:]
        return changed

    def _arguments(self, tables: Array, endings: Array) -> Iterator[tuple[Table, TurnResult]]:
        """They are made one at a time: thousands held at once would keep the garbage collector busy."""
        fields, players = records(tables), self._rules.players
        by_seat = (
            fields["scores"][:, :players],
            fields["queue"][:, : max(1, fields["waiting"].max())],
            fields["out_from"][:, :players] == 0,
        )
        rows = zip(
            *(zip(*each.T.tolist(), strict=True) for each in by_seat),
            *(fields[name].tolist() for name in ("pot", "waiting", "round", "lap", "seat")),
            *endings.T.tolist(),
            strict=True,
        )
        for scores, queue, playing, pot, waiting, round, lap, seat, banked, bust, lost, own, shared in rows:
            table = Table(scores, pot, queue[:waiting][::-1], False, round, lap, playing, self.reads)
            yield table, TurnResult(seat, banked, bust == 1, lost, self._kept(own, shared), self.reads)

    def _answers(self, tables: Array, endings: Array, is_first_asking: bool) -> Iterator[list[int]]:
        with self._watchdog.watch() as call:
            for call[0], (table, result) in enumerate(self._arguments(tables, endings)):
                playing = table.playing
                try:
                    ask = partial(self.function, table, result, **self.options)
                    answer = ask() if is_first_asking else self._state.again(ask)
                except USER_ERRORS as error:
                    raise failure(self._name, error, f"at {table!r} with {result!r}") from None
                self._check(self._state.changed_by_call(is_first_asking))
                try:
                    yield self._as_row(answer, playing)
                except _WrongTable as fault:
                    where = f"after {result!r}" if isinstance(answer, Table) else f"at {table!r} with {result!r}"
                    raise refusal(self.function, f"returned {answer!r:.200} {where}. {fault}", ask) from None
        self._check(self._state.changed(is_first_asking))

    def _check(self, changed: str | None) -> None:
        if changed:
            raise remembers(self.function, changed)

    def _as_row(self, table: Any, playing: tuple[bool, ...]) -> list[int]:
        """Its pot, whether it is over, how many wait, the scores and the queue."""
        if not isinstance(table, Table):
            raise _WrongTable("It must return the table, changed with table._replace(...) or as it is.")
        players, has_pot = self._rules.players, self._rules.has_pot
        scores = _whole_numbers(table.scores, -MAX_SCORE, MAX_SCORE)
        if scores is None or len(scores) != players:
            raise _WrongTable(f"The scores must be {players} whole numbers, each within {MAX_SCORE:,} of 0.")
        pot = _whole_numbers((table.pot,), 0, POT.high if has_pot else 0)
        if pot is None:
            raise _WrongTable(
                f"The pot must be a whole number from 0 to {POT.high:,}." if has_pot else "There is no pot."
            )
        over = _whole_numbers((table.over,), 0, 1)
        if over is None:
            raise _WrongTable("over must be True or False.")
        queue = _whole_numbers(table.queue, 0, players - 1)
        if queue is None or not all(map(playing.__getitem__, queue)):
            raise _WrongTable(
                f"The queue must be a tuple of players who are still in, numbered from 0 to {players - 1}."
            )
        if len(queue) > MAX_QUEUE:
            raise _WrongTable(f"The queue may hold {MAX_QUEUE} turns at most.")
        return pot + over + [len(queue)] + scores + queue[::-1] + [0] * (MAX_QUEUE - len(queue))
