"""Asking a user's function about positions in advance, and noting what it reads of the table."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array
from ..._core.state import State, asking
from ..._core.user_code import USER_ERRORS, failure
from ..._core.watchdog import Watchdog
from ..._output.errors import InputError
from ..turn.explorer import TurnRules
from ..turn.faults import refusal
from ..turn.positions import SEEN_FIELDS, Position, exact
from .player import Situation

MAX_ANSWERS = 20_000_000
_CHECKED_ANSWERS = 500_000  # each of these is asked for twice
_SPOT_CHECK = 16  # after them, only one in this many is

Question = tuple[Position, Sequence[Any] | None]  # the position, and the list to pick from if there is one


class WrongAnswer(Exception):
    """Its argument says what the answer should have been."""


class _Known(NamedTuple):
    """Some questions that have been asked in one situation."""

    answers: Array
    places: list[int]  # of those whose answer read the table
    questions: list[Question]  # likewise


class _View:
    """A position as a strategy sees it, with the table's fields too.

    A cache that is keyed by views must not answer for another situation. So a view equals another only if both are
    of one class, and a function that hashes its views and reads the table gets a new class for each situation.
    """

    __slots__ = ()

    def __eq__(self: Any, other: Any) -> bool:
        if issubclass(type(other), _View):
            return type(self) is type(other) and exact(tuple(self)) == exact(tuple(other))
        return tuple.__eq__(self, other)


class Asker:
    """`what` names the function, as "The strategy careful". `read` makes a number of its answer to a question."""

    def __init__(
        self,
        what: str,
        function: Callable[..., Any],
        turn: TurnRules,
        read: Callable[[Any, Question], float],
        *,
        may_waver: bool,
    ) -> None:
        self._on_wavering = " To waver, return a chance." if may_waver else ""
        self.reads: set[str] = set()  # the fields of a Situation that it has been seen to read
        self._what, self._function, self._turn, self._read = what, function, turn, read
        self._situation, self._count = Situation(), 0
        self._has_read = self._has_hashed = False
        self._known: dict[Hashable, _Known] = {}
        self._state = State(function)
        self._watchdog = Watchdog(lambda: f"a call of {what[0].lower()}{what[1:]}")
        self._view_type = self._new_view_type()

    def _new_view_type(self) -> Any:
        def reader(name: str) -> property:
            def read(_view: Any) -> Any:
                self._has_read = True
                self.reads.add(name)
                return getattr(self._situation, name)

            return property(read)

        def hash_of(view: Any) -> int:
            self._has_read = self._has_hashed = True
            return tuple.__hash__(view)

        position_type = self._turn.function.position_type
        members = {name: reader(name) for name in SEEN_FIELDS if name not in self._turn.sees}
        return type(position_type.__name__, (_View, position_type), {"__slots__": (), "__hash__": hash_of, **members})

    def _move_to(self, situation: Situation) -> None:
        if self._has_hashed and self.reads and situation != self._situation:
            self._view_type = self._new_view_type()
            with asking:
                self._state.forget()  # the old views would only slow it
        self._situation = situation

    def _as_seen(self, questions: list[Question], opening: Position) -> list[Question]:
        """Whatever the turn has done to its own `score` and the like, a strategy sees the table's."""
        seen = {name: getattr(opening, name) for name in self._turn.sees}
        return [(position._replace(**seen), picks) for position, picks in questions] if seen else questions

    def answers(
        self, key: Hashable, list_questions: Callable[[], list[Question]], opening: Position, situation: Situation
    ) -> Array:
        """To the questions that `key` stands for. After the first time, only those that read the table are put."""
        self._move_to(situation)
        if key in self._known:
            known = self._known[key]
            answers = known.answers.copy()
            self._count += len(known.questions)
            answers[known.places] = self._ask_twice(known.questions)[0]
            return answers
        questions = self._as_seen(list_questions(), opening)
        # The first few are asked more often, or a coin could match itself by luck.
        repeats = 1 + max(0, 64 - self._count) // max(1, len(questions))
        self._count += len(questions)
        given, places = self._ask_twice(questions, repeats)
        self._known[key] = _Known(np.array(given, float), places, [questions[place] for place in places])
        return self._known[key].answers

    def answer(self, question: Question, opening: Position, situation: Situation) -> float:
        """To one question, as it comes up in play."""
        self._move_to(situation)
        (question,) = self._as_seen([question], opening)
        return self._ask_twice([question])[0][0]

    def _ask_twice(self, questions: list[Question], repeats: int = 1) -> tuple[list[float], list[int]]:
        """The answers, and which of them read the table. Asking again backwards exposes chance, and memory."""
        if self._count > MAX_ANSWERS:
            raise InputError(
                f"{self._what} reads {' and '.join(sorted(self.reads | self._turn.sees))}, so it has more than "
                f"{MAX_ANSWERS:,} positions to answer. Lower rounds, laps, the pot or the target, or have it read less."
            )
        answers, has_read = [], []
        with asking, self._watchdog.watch() as call:
            for call[0], question in enumerate(questions):
                answers.append(self._ask(question, is_first_asking=True))
                has_read.append(self._has_read)
            self._check(self._state.changed())
            step = 1 if self._count <= _CHECKED_ANSWERS or self._state.grown else _SPOT_CHECK
            for place in list(range(len(questions)))[::-step] * repeats:
                call[0] = place
                answer = self._ask(questions[place], is_first_asking=False)
                if (answer, self._has_read) != (answers[place], has_read[place]):
                    raise self._two_ways(questions[place])
        return answers, np.flatnonzero(has_read).tolist()

    def _ask(self, question: Question, is_first_asking: bool) -> float:
        self._has_read = False
        try:
            answer = self._call(question) if is_first_asking else self._state.again(self._call, question)
        except USER_ERRORS as error:
            raise failure(self._what, error, f"at {self._describe(question)}") from None
        has_read = self._has_read
        self._check(self._state.changed_by_call(is_first_asking))
        self._has_read = has_read  # looking at a memo hashes its views
        try:
            return self._read(answer, question)
        except WrongAnswer as advice:
            fault = f"returned {answer!r:.60} at {self._describe(question)}. {advice}"
            raise refusal(self._function, fault, lambda: self._call(question), self._what) from None

    def _call(self, question: Question) -> Any:
        position, picks = question
        view = tuple.__new__(self._view_type, position)
        return self._function(view) if picks is None else self._function(view, list(picks))

    def _check(self, changed: str | None) -> None:
        if changed:
            fault = (
                f"changes {changed} from one call to the next. It is asked in advance and in no fixed order, so it "
                f"must depend on what it sees alone.{self._on_wavering}"
            )
            raise refusal(self._function, fault, name=self._what)

    def _two_ways(self, question: Question) -> InputError:
        return InputError(
            f"{self._what} answered one position two ways ({self._describe(question)}). It must "
            f"depend on the position alone, not on random or on earlier calls.{self._on_wavering}"
        )

    def _describe(self, question: Question) -> str:
        seen = {name: value for name, value in self._situation._asdict().items() if name in self.reads}
        return ", ".join(f"{name}={value!r}" for name, value in (question[0]._asdict() | seen).items())
