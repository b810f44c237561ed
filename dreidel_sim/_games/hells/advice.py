"""From the answers heard so far in a real game: the candidates left, and the next guess."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..._core.advice import Advice, Question
from ..._core.game import describe_rules
from ..._core.settings import one_or_many, read_seed
from ..._core.strategies import Strategy, read_strategy
from ..._output.errors import InputError, blaming
from ..._output.page import Table
from ..._output.words import many
from ..._version import VERSION
from .board import scoring_rules
from .guessers import GUESSER, guesser_of
from .options import HellsRules
from .rules import (
    DEMON,
    DEVIL,
    NONE,
    Code,
    History,
    all_codes,
    fitting,
    name_code,
    rank_of,
    read_answer,
    read_code,
    show_answer,
    show_code,
)

DEFAULT_GUESSER = "entropy"
_LISTED = 30  # candidates that the text spells out


class Deduction(NamedTuple):
    history: History
    left: list[int]  # how many candidates each answer left
    candidates: Sequence[Code]
    guess: Code | None  # None once the secret has been played
    drew: bool = False  # whether the guess depends on the seed


def advise(game: HellsRules, question: Question) -> Advice:
    question.allow(game, ("answers", "seed"))
    answers = _as_typed(question.position.get("answers", ()))
    rules = dict(question.rules)
    if any(map(_is_by_place, answers)):
        rules.setdefault("feedback", "places")  # only that rule gives such answers; the output names it
    game = game.with_rules(**rules)
    guessers = one_or_many(question.strategies) or [DEFAULT_GUESSER]
    if len(guessers) > 1:
        raise InputError(f"Advice on {game.name} takes one strategy: the guesser's.")
    strategy = read_strategy(GUESSER, guessers[0])
    seed = read_seed(question.position.get("seed"))
    found = deduce(game, strategy, read_history(game, answers), seed)
    return _advice(game, found, strategy.label, seed if found.drew else None)


def _as_typed(answers: object) -> list[str]:
    """From "1123=1,0", a list of those, or {"1123": (1, 0)}."""
    if isinstance(answers, Mapping):
        return [f"{_joined(guess)}={_joined(heard)}" for guess, heard in answers.items()]
    if isinstance(answers, Iterable) and not isinstance(answers, str):
        return [str(each) for each in answers]
    return str(answers).split()


def _joined(parts: object) -> str:
    return "/".join(map(str, parts)) if isinstance(parts, tuple | list) else str(parts)


def _is_by_place(answer: str) -> bool:
    heard = answer.partition("=")[2].lower()
    return any(mark in heard for mark in (DEVIL, DEMON, NONE))


def read_history(game: HellsRules, texts: Sequence[str]) -> History:
    """Guesses and their answers, each typed as `1123=1,0`."""
    history = []
    for turn, text in enumerate(texts, 1):
        guess, equals, heard = text.partition("=")
        if not equals:
            form = "/".join(["none"] * game.length) if game.feedback == "places" else "1,0"
            example = f"{show_code(game, all_codes(game)[0])}={form}"
            raise InputError(f"Guess {turn}, '{text}', has no answer. Write GUESS=ANSWER, as in {example}.")
        with blaming(f"At guess {turn}"):
            history.append((read_code(game, guess), read_answer(game, heard)))
    return tuple(history)


def deduce(game: HellsRules, strategy: Strategy, history: History, seed: int) -> Deduction:
    guesser = guesser_of(game, strategy)
    candidates: Sequence[Code] = all_codes(game)
    left, won = [], False
    for turn, (guess, heard) in enumerate(history, 1):
        candidates = fitting(game, candidates, guess, heard)
        if not candidates:
            raise _contradiction(game, history[:turn])
        left.append(len(candidates))
        won |= candidates == [guess]
    if won:
        return Deduction(history, left, candidates, None)
    played = tuple(rank_of(game, guess) for guess, _ in history)
    ranks = np.array([rank_of(game, code) for code in candidates], np.int64)
    rng = np.random.default_rng(seed)
    untouched = rng.bit_generator.state
    guess = all_codes(game)[guesser.choose(scoring_rules(game), played, ranks, rng)]
    return Deduction(history, left, candidates, guess, rng.bit_generator.state != untouched)


def _contradiction(game: HellsRules, history: History) -> InputError:
    """The error for a history that no secret fits once its last answer is heard."""
    typed = [f"{show_code(game, guess)}={show_answer(heard)}" for guess, heard in history]
    where = f"at guess {len(history)} ({typed[-1]})"
    if not fitting(game, all_codes(game), *history[-1]):
        return InputError(
            f"The answers contradict the rules {where}: no secret gives that answer to that guess. "
            f"Check it, and that your table plays demons={game.demons}."
        )
    return InputError(
        f"The answers contradict each other {where}: no secret fits both it and those before it. "
        f"Check that answer and the earlier ones, and that your table plays demons={game.demons}."
    )


def _advice(game: HellsRules, found: Deduction, guesser: str, seed: int | None) -> Advice:
    candidates = [show_code(game, code) for code in found.candidates]
    guesses_left = max(0, game.guess_limit - len(found.history))
    summary = {
        "strategies": [guesser],
        "seed": seed,
        "version": VERSION,
        "candidates_left": len(candidates),
        "next_guess": None if found.guess is None else show_code(game, found.guess),
        "guesses_left": guesses_left,
        "solved": found.guess is None,
    }
    steps = [
        {"guess": show_code(game, guess), "answer": show_answer(heard), "candidates_left": left}
        for (guess, heard), left in zip(found.history, found.left, strict=True)
    ]
    seeded = "" if seed is None else f"seed {seed}, "
    heading = f"{game.title}: advice from {guesser}, {seeded}dreidel-sim {VERSION}\nRules: {describe_rules(game)}"
    paragraphs: list[str | Table] = [heading]
    if steps:
        paragraphs.append(Table(("guess", "answer", "candidates left"), [list(step.values()) for step in steps]))
    paragraphs.append("\n".join(_next_move(game, found, candidates, guesses_left)))
    rows = [summary | {"strategies": guesser, "candidate": code} for code in candidates]
    return Advice(game, summary | {"history": steps, "candidates": candidates}, rows, paragraphs)


def _next_move(game: HellsRules, found: Deduction, candidates: list[str], guesses_left: int) -> list[str]:
    if found.guess is None:
        return [f"Solved: the secret is {candidates[0]}."]
    shown = " ".join(candidates[:_LISTED])
    if len(candidates) > _LISTED:
        shown += " ... (the CSV lists them all)"
    lines = [
        f"{many(len(candidates), 'candidate')} left: {shown}",
        f"Next guess: {show_code(game, found.guess)} ({name_code(found.guess)})",
    ]
    could_win = found.guess in found.candidates
    if not could_win:
        lines.append("That guess cannot be the secret.")
    if guesses_left == 0:
        lines.append(f"The limit of {game.guess_limit} is used up, so the guesser has already lost.")
    elif guesses_left == 1 and not could_win:
        lines.append(f"It is the last one allowed, so to have a chance play a candidate: {candidates[0]}.")
    return lines
