"""What a game offers in order to have its logs checked, and the two things done with it: a check, and an empty log."""

import io
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from .._core.game import Game, changes, file_stem
from .._output.charts import Span
from .._output.errors import InputError
from .._output.files import PathLike, write_new
from .._output.interface import either, flag
from .._output.tables import csv_text
from . import seating
from .findings import Findings, Note, Part, Request
from .games_played import Review, games_part
from .logged import Logged, Move
from .misplays import AnyGame, Replayed, other_readings, rules_part, totals
from .pace import as_typed, pace_part
from .reading.cells import whole
from .reading.games import Reader, TableSize, read_games
from .reading.header import LogFile
from .reading.log import Log
from .rules_cell import as_played
from .unusual import Fit, compare


class LogCheck(Protocol):
    """One kind of log, under one set of rules."""

    name: str  # fit for a file's name

    def template(self) -> list[list[str]]:
        """The header of an empty log, and any rows that come filled in."""

    def check(self, files: Sequence[LogFile], request: Request) -> Findings: ...


class Study(NamedTuple):
    """What one kind of game makes of its replays, beyond what all logs are asked."""

    fit: Fit | None = None
    strategy: str = ""  # the one that fits all the people together
    players: Sequence[Part] = ()
    dice: Sequence[Part] = ()
    review: Review = Review()
    caveats: Sequence[str] = ()  # on what could be checked
    notes: Sequence[Note] = ()
    evidence: str = "from the names"  # what settles the number of players


class GameLog(seating.Seating[AnyGame, Move]):
    """The check of a log of whole games. Each game says how its rows are read, replayed and studied."""

    draw, draws = "roll", "rolls"
    other_options: Sequence[str] = ()  # beside the ◆ ones, that a table may have read another way
    table_options: Sequence[str] = ("players",)  # setting any of these sets the number of players

    def __init__(self, game: AnyGame) -> None:
        self.game, self.name, self.sizes = game, file_stem(game), seating.table_sizes(game)

    @abstractmethod
    def reader(self) -> Reader[Move]: ...

    @abstractmethod
    def study(self, replays: Sequence[Replayed], request: Request) -> Study: ...

    def rules_in(self, log: Log) -> AnyGame:
        """The rules by which a log's cells are to be read, such as how many sides the die has."""
        cell = next(filter(None, log.as_written("rules")), "")
        players = next(filter(None, log.optional("players", lambda text: whole(text, 1, 99))), None) if cell else None
        return as_played(self.game, cell, players, typed=())

    def check(self, files: Sequence[LogFile], request: Request) -> Findings:
        game = self.game
        is_typed = "players" in request.typed_rules
        is_set = is_typed or any(seating.sets_the_table(game, option) for option in self.table_options)
        games, notes = read_games(files, self.reader(), TableSize(self.sizes, game.seats if is_set else None, is_typed))

        def replay_all(rules: AnyGame, games: Sequence[Logged[Move]]) -> list[Replayed]:
            return self.replay_all(cache(partial(as_played, rules, typed=request.typed_rules)), games)

        replays = replay_all(game, games)
        notes += _recorded_rules(game, replays)
        readings = other_readings(game, games, replays, replay_all, self.other_options)
        study = self.study(replays, request)
        model = compare(replays, request, study.fit)
        timing, pace = pace_part(replays, self.draw, self.draws)
        people = [*study.players, *filter(None, [timing])]
        settings = _settings(study.strategy, pace)
        if settings:
            typed = either(" ", ", ").join(flag(name, value) for name, value in settings.items())
            hint = f"To make report and tune model these people, give them {typed}"
            people[-1] = replace(people[-1], hints=[*people[-1].hints, hint])
        rules = rules_part(replays, readings, study.caveats)
        return Findings(
            name=game.name,
            title=game.title,
            game=seating.at_usual_table(replays),
            games=len(games),
            totals=totals(replays),
            parts=[rules, games_part(replays, study.review), model.part, *people, *study.dice],
            strategies=model.strategies,
            readings=[reading.flags for reading in readings],
            notes=[*notes, *(seating.assumptions(replays, study.evidence) if self.sizes else ()), *study.notes],
            pace=pace,
            flags=" ".join(f"--{name} {value}" for name, value in settings.items()),
        )


def _settings(strategy: str, pace: Span | None) -> dict[str, str]:
    settings = {"strategy": strategy, "pace": as_typed(pace.value) if pace else ""}
    return {name: value for name, value in settings.items() if value}


def _recorded_rules(given: Game, replays: Sequence[Replayed]) -> list[Note]:
    """Games of one size are judged together, so they must share their rules."""
    first: dict[int, Replayed] = {}
    for each in replays:
        other = first.setdefault(each.game.seats, each)
        if each.game is not other.game and each.game.rules != other.game.rules:
            raise InputError(
                f"Games {other.name} and {each.name} were played by different rules: {changes(other.game, each.game)} "
                f"against {changes(each.game, other.game)}. Check the logs of each set of rules by themselves."
            )
    notes = []
    for seats, each in first.items():
        base = given.with_rules(players=seats) if given.variant and seats > 1 else given
        rules = [rule for rule in changes(each.game, base).split() if not rule.startswith("players=")]
        if each.logged.rules and rules:
            which = f" for {seats} players" if len(first) > 1 else ""
            typed = either(" ", "").join(flag("rule", rule) for rule in rules)
            notes.append(
                Note(f"The log says which rules were played{which}, and was checked by them.", f"They are {typed}")
            )
    return notes


@runtime_checkable
class KeepsLogs(Protocol):
    def log_check(self) -> LogCheck: ...


@runtime_checkable
class KeepsTallies(Protocol):
    """A game whose spinner can be tested from a tally of its faces."""

    def tally_check(self, rules: Mapping[str, Any]) -> LogCheck: ...


def log_check_of(game: Game) -> LogCheck:
    if not isinstance(game, KeepsLogs):
        raise InputError(
            f"There is no kind of log for {game.name}. Logs are of whole games, built in or marked @ds.push_your_luck."
        )
    return game.log_check()


def write_template(check: LogCheck, path: PathLike | None) -> str:
    """An empty log as CSV. With `path` it is also written there, as TSV or xlsx if the name ends so."""
    header, *rows = check.template()
    text = csv_text([dict(zip(header, row, strict=True)) for row in rows], header)
    if path is None:
        return text
    path = Path(path).expanduser()
    if path.suffix.lower() == ".xlsx":
        content = _workbook([header, *rows])
    elif path.suffix.lower() == ".tsv":
        content = text.replace(",", "\t").encode()
    else:
        content = text.encode()
    write_new(path, content)
    return text


def _workbook(rows: list[list[str]]) -> bytes:
    """Its columns are text, so that a spreadsheet leaves 00 and 10/1/2 as they are typed."""
    from openpyxl import Workbook

    book, content = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append([cell or None for cell in row])
    for cell in sheet[1]:
        column = sheet.column_dimensions[cell.coordinate[0]]
        column.number_format, column.width = "@", 18
    sheet.freeze_panes = "A2"
    book.save(content)
    return content.getvalue()
