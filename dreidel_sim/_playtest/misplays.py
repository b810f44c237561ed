"""Were the rules followed? Each game as replayed, its problems, and the other readings that would clear them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from .._core.game import Game
from .._core.metrics import Key
from .._core.options import Flag
from .._output.errors import InputError
from .._output.interface import either, flag
from .._output.words import as_text, listing, many
from .findings import Listing, Part
from .logged import Logged, Problem

AnyGame = TypeVar("AnyGame", bound=Game)
PROBLEM_COLUMNS = ("row", "game", "message", "file")
_TRIED_FIRST = 20  # games


@dataclass
class Replayed:
    """One game of the log, as the rules see it."""

    logged: Logged[Any]
    game: Game  # with its own number of players
    problems: list[Problem] = field(default_factory=list)
    unchecked: int = 0  # rows after a misplay that could not be held against all the rules
    over: bool = False
    seats: dict[int, str] = field(default_factory=dict)  # the names of those who played, from 0
    counts: dict[str, int] = field(default_factory=dict)  # as written: turns, busts, rolls, guesses
    figures: dict[Key, float] = field(default_factory=dict)  # this game's part in each of the model's metrics
    winner: str = ""
    scores: tuple[int, ...] = ()  # by seat, in a game that has them, if the log leaves them in no doubt
    draws: Sequence[int | None] = ()  # how many each entry made, where that is known
    moves: list[Any] = field(default_factory=list)  # what the check keeps to judge the players by

    @property
    def name(self) -> str:
        return self.logged.name

    @property
    def sound(self) -> bool:
        """Whether it was played to its end with no problem."""
        return self.over and not self.problems

    @property
    def status(self) -> str:
        if self.problems:
            return "misplayed"
        return "finished" if self.over else "unfinished"

    def seat_name(self, seat: int) -> str:
        return self.seats.get(seat, f"the player in seat {seat + 1}")


class Reading(NamedTuple):
    """Some rules read another way."""

    wording: str
    rules: Sequence[str]  # as name=value

    @property
    def flags(self) -> str:
        return " ".join(f"--rule {rule}" for rule in self.rules)


def other_readings(
    game: AnyGame,
    logged: Sequence[Logged[Any]],
    replays: Sequence[Replayed],
    replay_all: Callable[[AnyGame, Sequence[Logged[Any]]], Sequence[Replayed]],
    also: Sequence[str],
) -> list[Reading]:
    """The smallest changes to the ◆ options, and to those in `also`, under which no game has a problem."""
    misplayed = [each for each, replayed in zip(logged, replays, strict=True) if replayed.problems]
    if not misplayed:
        return []
    # Most readings fail on one of the first few misplayed games, which spares replaying a long log.
    trials = [*([each] for each in misplayed[:_TRIED_FIRST]), logged]
    found: list[dict[str, Any]] = []
    readings = []
    for changes in _changes_to_try(game, also):
        if any(smaller.items() <= changes.items() for smaller in found):
            continue
        try:
            variant = game.with_rules(**changes)
            clears = not any(each.problems for games in trials for each in replay_all(variant, games))
        except InputError:  # this reading does not go with the other rules
            continue
        if clears:
            found.append(changes)
            rules = [f"{name}={as_text(value)}" for name, value in changes.items()]
            readings.append(Reading(listing(map(variant.rule_wording, changes)), rules))
    return readings


def _changes_to_try(game: Game, also: Sequence[str]) -> list[dict[str, Any]]:
    """Every other mix of readings, those that change the fewest rules first."""
    choices: dict[str, Sequence[Any]] = {}
    for name, option in game.options().items():
        if option.unsettled or name in also:
            choices[name] = (True, False) if isinstance(option.kind, Flag) else option.readings
    rules, mixes = game.rules, []
    for values in product(*choices.values()):
        changes = {name: value for name, value in zip(choices, values, strict=True) if value != rules[name]}
        if changes:
            mixes.append(changes)
    return sorted(mixes, key=len)


def totals(replays: Sequence[Replayed]) -> dict[str, int]:
    """The counts that every game has."""
    names = [name for name in replays[0].counts if all(name in each.counts for each in replays)]
    return {name: sum(each.counts[name] for each in replays) for name in names}


def rules_part(replays: Sequence[Replayed], readings: Sequence[Reading], caveats: Sequence[str]) -> Part:
    problems = [problem for each in replays for problem in each.problems]
    hints = list(dict.fromkeys(problem.hint for problem in problems if problem.hint))
    if readings:
        ways = (either(" ", "").join(flag("rule", rule) for rule in reading.rules) for reading in readings)
        hints.append(f"To check the log that way: {', or '.join(ways)}")
    return Part(
        question="Were the rules followed?",
        topic="Rules",
        word="Misplayed" if problems else "Followed",
        tone="bad" if problems else "good",
        answer=" ".join(_answer(replays, problems, readings)),
        details=caveats,
        hints=hints,
        listings=[_problems(replays)],
    )


def _answer(replays: Sequence[Replayed], problems: Sequence[Problem], readings: Sequence[Reading]) -> list[str]:
    statuses = Counter(each.status for each in replays)
    games = many(len(replays), "game")
    sentences = []
    unchecked = sum(each.unchecked for each in replays)
    if not problems:
        sentences.append(f"No problems were found in {games}.")
        if unchecked:
            sentences.append(f"But {many(unchecked, 'row')} went unchecked.")
    else:
        where = f"at row {problems[0].row}" if len(problems) == 1 else f"the first at row {problems[0].row}"
        if _has_several_files(replays):
            where += f" of {next(each.logged.file for each in replays if each.problems)}"
        sentences.append(f"{many(len(problems), 'problem')} in {statuses['misplayed']:,} of {games}, {where}.")
        if unchecked:
            sentences.append(
                f"There may be more: {many(unchecked, 'later row')} went unchecked, wholly or in part, after a misplay."
            )
        if readings:
            wordings = "; or ".join(reading.wording for reading in readings)
            sentences.append(f"Another reading of the rules makes the whole log right: {wordings}.")
        else:
            sentences.append("No other reading of the rules makes the whole log right.")
    if statuses["unfinished"]:
        verb = "is" if statuses["unfinished"] == 1 else "are"
        sentences.append(f"{many(statuses['unfinished'], 'game')} {verb} unfinished.")
    return sentences


def _has_several_files(replays: Sequence[Replayed]) -> bool:
    return len({each.logged.file for each in replays}) > 1


def _problems(replays: Sequence[Replayed]) -> Listing:
    rows = [
        {"row": problem.row, "game": each.name, "message": problem.message, "file": each.logged.file}
        for each in replays
        for problem in each.problems
    ]
    shown = {"Row": itemgetter("row"), "Game": itemgetter("game"), "What went wrong": itemgetter("message")}
    if _has_several_files(replays):
        shown = {"File": itemgetter("file")} | shown
    return Listing("problems", PROBLEM_COLUMNS, rows, shown)
