"""From the columns of a Hells log to its findings."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ...._output.errors import InputError
from ...._output.interface import flag
from ...._output.words import many
from ...._playtest.check import GameLog, Study
from ...._playtest.findings import Note, Request
from ...._playtest.logged import Entry, Logged, Problem
from ...._playtest.misplays import Replayed
from ...._playtest.reading.cells import label, ungrouped, whole
from ...._playtest.reading.games import HEADINGS, Reader
from ...._playtest.reading.header import Layout
from ...._playtest.reading.log import Log
from .. import rules
from ..options import HellsRules
from ..rules import Answer, Code, Counts
from .habits import study

_WITH_COUNTS = ("secret", "guess", "devils", "demons")
_WITH_ANSWER = ("secret", "guess", "answer")
_LAYOUT = Layout(
    {
        "game": HEADINGS["game"],
        "secret": "secretcode code",
        "guess": "guesses",
        "devils": "devil bulls bull black blacks blackpegs blackpeg",
        "demons": "demon cows cow white whites whitepegs whitepeg",
        "answer": "feedback",
        "player": "guesser",
    },
    [_WITH_COUNTS, _WITH_ANSWER],
)


class Guess(NamedTuple):
    secret: Code | None  # it may be written on a game's first row alone
    code: Code
    heard: tuple[Answer, ...]  # the totals, the marks by place, or both


class HellsLog(GameLog[HellsRules, Guess]):
    draw, draws = "guess", "guesses"

    def template(self) -> list[list[str]]:
        return [["game", *(_WITH_ANSWER if self.game.feedback == "places" else _WITH_COUNTS)]]

    def reader(self) -> Reader[Guess]:
        return Reader(_LAYOUT, lambda log: _read_guesses(log, self.rules_in(log)))

    def replay(self, game: HellsRules, logged: Logged[Guess]) -> Replayed:
        return _replay(game, logged)

    def study(self, replays: Sequence[Replayed], request: Request) -> Study:
        return study(replays)


def _read_guesses(log: Log, game: HellsRules) -> list[Guess]:
    lenient = game  # a repeated layer is a misplay, not an unreadable cell
    with suppress(InputError):
        lenient = game.with_rules(repeats=True)

    def code(text: str) -> Code:
        digits = ungrouped(text) if game.layers <= 9 else None  # a spreadsheet may show 1122 as 1,122
        return rules.read_code(lenient, digits or label(text))

    secrets = log.optional("secret", code)
    codes = log.required("guess", code, "Write the code that was guessed.")
    return list(map(Guess, secrets, codes, _read_answers(log, game)))


def _read_answers(log: Log, game: HellsRules) -> list[tuple[Answer, ...]]:
    counted = "devils" in log and "demons" in log
    columns: list[Sequence[Answer]] = []
    if counted:
        devils, demons = (
            log.required(name, lambda text: whole(text, 0, 99), f"Write how many {name.title()}, 0 for none.")
            for name in ("devils", "demons")
        )
        columns.append(list(map(Counts, devils, demons)))
    if "answer" in log and (game.feedback == "places" or not counted):
        columns.append(log.required("answer", lambda text: _read_answer(game, text), "Write the answer."))
    elif game.feedback == "places":
        log.notes.append(Note("The log has no answer column, so only the totals of each answer were checked."))
    return list(zip(*columns, strict=True))


def _read_answer(game: HellsRules, text: str) -> Answer:
    if game.feedback == "counts" and re.fullmatch(r"\d+(\.\d+)?", text):
        raise InputError(
            f"'{text}' is one number, and an answer is two: a spreadsheet makes a number of 1,0. "
            "Type a space in place of the comma, as in 1 0, or use two columns headed devils and demons."
        )
    return rules.read_answer(game, text)


def _replay(game: HellsRules, logged: Logged[Guess]) -> Replayed:
    entries = logged.entries
    replayed = Replayed(logged, game, counts={"guesses": len(entries)}, draws=[1] * len(entries))
    secret, found = next(filter(None, (entry.move.secret for entry in entries)), None), False
    if secret is None:
        raise InputError(
            f"{logged.file}, row {entries[0].row}: game {logged.name} has no secret. Write it on the game's first row."
        )
    reason = rules.fault(game, secret)
    if reason:
        replayed.problems.append(
            entries[0].problem(f"The secret {rules.show_code(game, secret)} is not legal: {reason}.")
        )
    for count, entry in enumerate(entries):
        problem = _why_not_played(game, entry, secret, count, found)
        if problem:
            replayed.problems.append(problem)
            replayed.unchecked = len(entries) - count - 1
            break
        guess = entry.move._replace(secret=secret)
        replayed.problems += map(entry.problem, _faults(game, guess, secret))
        replayed.moves.append(guess)
        found = guess.code == secret
    replayed.over = rules.is_over(game, len(replayed.moves), found)
    if replayed.over:
        won = rules.guesser_wins(game, len(replayed.moves), found)
        replayed.winner = "guesser" if won else "setter"
        replayed.figures = {("guesses", None): len(entries), ("win_rate", None): won}
    return replayed


def _why_not_played(game: HellsRules, entry: Entry[Guess], secret: Code, before: int, found: bool) -> Problem | None:
    is_over = rules.is_over(game, before, found)
    if is_over and found:
        return entry.problem(f"A guess after the secret was found: the game should have ended with guess {before}.")
    if is_over:
        message = f"A guess past the limit: the setter should have won after {many(before, 'guess')}."
        return entry.problem(message, f"For another limit, give {flag('rule', 'guess_limit=N')}.")
    if entry.move.secret not in (None, secret):
        old, new = (rules.show_code(game, code or ()) for code in (secret, entry.move.secret))
        return entry.problem(
            f"The secret changes to {new}: it should stay {old} all game. A new game needs a new number."
        )
    return None


def _faults(game: HellsRules, guess: Guess, secret: Code) -> list[str]:
    marks = rules.marks(game, secret, guess.code)
    faults = []
    reason = rules.fault(game, guess.code)
    if reason:
        faults.append(f"The guess {rules.show_code(game, guess.code)} is not legal: {reason}.")
    for heard in guess.heard:
        right = rules.totals(marks) if isinstance(heard, Counts) else marks
        if heard != right:
            shown = f"{rules.show_code(game, guess.code)} against {rules.show_code(game, secret)}"
            faults.append(f"{shown} is {rules.tell_answer(right)}, but was answered {rules.tell_answer(heard)}.")
            break
    return faults
