"""From one file or several to the games that they hold, each counted once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple

from ..._output.errors import InputError
from ..._output.words import many
from ..findings import Note, first_few
from ..logged import Entry, Logged, Move, Opinion
from .cells import clock, duration, label, tidy, whole
from .header import Layout, LogFile
from .log import Log, Spellings
from .score_sheet import SheetCells, read_score_sheet

HEADINGS = {"game": "games match", "player": "name who playersname"}
PLAYERS_HEADINGS = {"players": "playercount numberofplayers numplayers noofplayers nplayers"}
_NOT_A_BOT = ("no", "n", "false", "0", "-", "none", "human", "person")
_UNMISTAKABLE = 4  # moves; shorter games can be alike by chance


class Reader(NamedTuple, Generic[Move]):
    """How one kind of log is read."""

    layout: Layout
    moves: Callable[[Log], Sequence[Move]]  # one for each row
    sheet: SheetCells[Move] | None = None  # if the game can be kept on a score sheet


class TableSize(NamedTuple):
    sizes: range  # the numbers of players that the game allows
    players: int | None  # if the rules given say
    is_typed: bool  # whether the user set that for this check. If not, people on the play page may have chosen another


def read_games(
    files: Sequence[LogFile], reader: Reader[Move], table: TableSize
) -> tuple[list[Logged[Move]], list[Note]]:
    """The games, and what was assumed of the files together."""
    spellings = Spellings()
    games = [logged for file in files for logged in _read_file(file, reader, table, spellings)]
    kept = _without_copies(games)
    notes = []
    if len(kept) < len(games):
        notes.append(Note(f"Left out for being sent twice: {many(len(games) - len(kept), 'game')}."))
    if spellings.merged:
        merged = [f"'{name}' is '{usual}'" for name, usual in spellings.merged.items()]
        notes.append(Note(f"Names that differ only in case or a full stop are one player: {first_few(merged, 5)}."))
    return _told_apart(kept), notes


def _read_file(file: LogFile, reader: Reader[Move], table: TableSize, spellings: Spellings) -> list[Logged[Move]]:
    log = file.log(reader.layout)
    if log:
        return _read_log(log, reader, table, spellings)
    if reader.sheet:
        games = read_score_sheet(file, reader.layout, reader.sheet, spellings)
        for logged in games:
            if logged.players not in table.sizes or table.players not in (None, logged.players):
                raise InputError(
                    f"{file.name} is a score sheet of {many(logged.names, 'player')}, but the rules given are for "
                    f"{table.players or f'{table.sizes[0]} to {table.sizes[-1]}'}. Correct one."
                )
        if games:
            return games
        raise InputError(
            f"{file.why_no_log(reader.layout)} A score sheet has one row of headings, as 'Round, Ann, Ben' or "
            "'Player, Round 1, Round 2', and one cell for each turn."
        )
    raise file.why_no_log(reader.layout)


def _read_log(log: Log, reader: Reader[Move], table: TableSize, spellings: Spellings) -> list[Logged[Move]]:
    games = log.games()
    names = log.as_written("player") if log.is_exported else log.optional("player", label)
    players = [spellings.usual(name) if name else "" for name in names]
    entries = _read_entries(log, reader, players)
    fun, notes = log.if_readable("fun", _read_fun), log.as_written("notes")
    sizes = log.optional("players", lambda text: whole(text, table.sizes[0], table.sizes[-1]))
    ids, rules = log.as_written("game_id"), log.as_written("rules")
    logged = []
    for name, indices in games:
        own = [entries[index] for index in indices if index in entries]
        bots = {entry.player for entry in own if entry.bot}
        said = [index for index in indices if (fun[index] or notes[index].strip()) and players[index] not in bots]
        opinions = [Opinion(players[index], fun[index], notes[index]) for index in said]
        if own:
            size = _stated_size(log, indices, sizes, table.players if table.is_typed or not log.is_exported else None)
            logged.append(Logged(name, log.file, own, size, ids[indices[0]], rules[indices[0]], opinions))
        elif opinions:
            log.notes.append(Note(f"Game {name} has no moves, so it is not counted. {_in_words(opinions)}"))
    if not logged:
        raise InputError(f"{log.file} has no moves in it. Fill it in first.")
    return logged


def _in_words(opinions: Sequence[Opinion]) -> str:
    rated = [f"{each.player or 'Someone'} gave it {each.fun} for fun." for each in opinions if each.fun]
    written = [f"A note says: '{tidy(note)}'" for _, _, note in opinions if note.strip()]
    return " ".join(rated + written)


def _read_entries(log: Log, reader: Reader[Move], players: Sequence[str]) -> dict[int, Entry[Move]]:
    """By the index of each row that holds a move. The others only say what someone thought of the game."""
    move_columns = {column for form in reader.layout.forms for column in form} - {"player"}
    cells = zip(log.as_written("fun"), *map(log.as_written, move_columns), strict=True)
    indices = [
        index
        for index, (fun, *move) in enumerate(cells)
        if "".join(move).strip() or not (fun.strip() or log.is_exported)
    ]
    log = log.only(indices)
    moves = reader.moves(log)
    if "player" in reader.layout.forms[0]:
        log.required("player", str, "Write whose turn it was.")
    bots = [bot if bot.casefold() not in _NOT_A_BOT else "" for bot in map(tidy, log.as_written("bot"))]
    seats = log.optional("seat", lambda text: whole(text, 1, 99) - 1)
    on_screen = [cell == "screen" for cell in log.as_written("thrown")]
    times, seconds = log.if_readable("time", clock), log.if_readable("seconds", duration)
    rows, names = [row.number for row in log.rows], [players[index] for index in indices]
    return dict(zip(indices, map(Entry, rows, names, moves, bots, seats, on_screen, times, seconds), strict=True))


def _read_fun(text: str) -> int:
    try:
        return whole(text.removesuffix("/5"), 1, 5)
    except InputError:
        raise InputError("write a whole number from 1 to 5.") from None


def _stated_size(log: Log, indices: Sequence[int], written: Sequence[int | None], given: int | None) -> int | None:
    players = given
    for index in indices:
        players = players or written[index]
        if written[index] not in (None, players):
            source = "the rules given say" if given else "an earlier row of this game says"
            raise log.refuse(index, "players", f"this says {written[index]}, but {source} {players}. Correct one.")
    return players


def _without_copies(games: Sequence[Logged[Move]]) -> list[Logged[Move]]:
    """Of the copies of a game the fullest stays, in the place of the first."""
    originals: list[list[Logged[Move]]] = []  # each game's copies
    by_key: dict[object, list[list[Logged[Move]]]] = defaultdict(list)
    for logged in games:
        # Without an id, a copy is in another file, and has the same moves and either the same name or many moves.
        moves = _moves(logged)
        keys = [logged.id] if logged.id else [(logged.name,), *([moves] if len(moves) >= _UNMISTAKABLE else [])]
        rivals = (copies for key in keys for copies in by_key[key])
        copies = next((copies for copies in rivals if logged.id or _is_copy(logged, copies)), None)
        if copies is None:
            copies = []
            originals.append(copies)
            for key in keys:
                by_key[key].append(copies)
        copies.append(logged)
    return [max(copies, key=_fullness) for copies in originals]


def _fullness(logged: Logged[Any]) -> tuple[int, int, int]:
    return len(logged.entries), len(logged.opinions), sum(len(note) for _, _, note in logged.opinions)


def _moves(logged: Logged[Any]) -> tuple[tuple[str, Any], ...]:
    return tuple((entry.player, entry.move) for entry in logged.entries)


def _is_copy(logged: Logged[Any], copies: Sequence[Logged[Any]]) -> bool:
    """One of them may have been sent before the game was over."""
    if any(other.file == logged.file for other in copies):
        return False
    return all(ours == theirs for ours, theirs in zip(_moves(logged), _moves(copies[0]), strict=False))


def _told_apart(games: list[Logged[Move]]) -> list[Logged[Move]]:
    """Every evening has its game 1. Where names clash, each says where it comes from."""
    if len({logged.name for logged in games}) == len(games):
        return games
    in_file = Counter((logged.name, logged.file) for logged in games)
    named = []
    for logged in games:
        row = f", row {logged.entries[0].row}" if in_file[logged.name, logged.file] > 1 else ""
        named.append(replace(logged, name=f"{logged.name} ({logged.file}{row})"))
    return named
