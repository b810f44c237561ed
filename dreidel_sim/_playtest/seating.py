"""How many played each game. A game can end, or its log break off, before the last seat has had a turn."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from .._core.game import Game
from .findings import Problem, Replayed, Request, some
from .reading.cells import whole
from .reading.log import Log

AnyGame = TypeVar("AnyGame", bound=Game)
MAX_PLAYERS = 10
HEADINGS = {
    "game": "games match",
    "player": "name who playersname",
    "players": "playercount numberofplayers numplayers noofplayers nplayers",
}


class Logged(NamedTuple):
    name: str
    players: int | None  # if the rules or the log say
    moves: Sequence[Any]  # each with a `row` and a `player`
    paid_for: float | None = None  # how many players' antes were paid out

    @property
    def names(self) -> int:
        return len({move.player for move in self.moves})


def gather(log: Log, request: Request, moves: Sequence[Any]) -> list[Logged]:
    """The moves game by game, with the number of players where it is stated."""
    given = request.game.seats if request.game and request.seated else None
    written = log.optional("players", lambda text: whole(text, 2, MAX_PLAYERS))
    games = []
    for name, indices in log.games():
        players = given
        for index in indices:
            players = players or written[index]
            if written[index] not in (None, players):
                source = "the rules given say" if given else "an earlier row of this game says"
                raise log.refuse(index, "players", f"this says {written[index]}, but {source} {players}. Mend one.")
        games.append(Logged(name, players, [moves[index] for index in indices]))
    return games


def replay_seated(
    game: AnyGame,
    games: Sequence[Logged],
    replay: Callable[[AnyGame, Logged], Replayed],
    could_be_more: Callable[[Logged, Replayed], bool],
) -> list[Replayed]:
    """Replay each game for the number of players that is stated, or else that fits it best.

    A game settles its number if just one lets it finish with no problem. The others lean on those that do.
    """
    table_of = cache(lambda players: game.with_rules(players=players))
    tried: list[dict[int, Replayed]] = []
    for logged in games:
        players = logged.players or min(max(2, logged.names), MAX_PLAYERS)
        attempts = {players: replay(table_of(players), logged)}
        while not logged.players and players < MAX_PLAYERS and could_be_more(logged, attempts[players]):
            players += 1
            attempts[players] = replay(table_of(players), logged)
        tried.append(attempts)
    fits = [[players for players, each in attempts.items() if each.sound] for attempts in tried]
    settled = Counter(
        logged.players or fit[0] for logged, fit in zip(games, fits, strict=True) if logged.players or len(fit) == 1
    )
    usual = settled.most_common(1)[0][0] if settled else None
    chosen = []
    for logged, attempts, fit in zip(games, tried, fits, strict=True):
        if fit or logged.players:
            chosen.append(attempts[usual if usual in fit else min(fit or attempts)])
        else:
            rivals = (attempts.get(n) or replay(table_of(n), logged) for n in _likely(logged, usual, [*attempts]))
            chosen.append(max(rivals, key=goes_right_until))
    return chosen


def _likely(logged: Logged, usual: int | None, tried: list[int]) -> list[int]:
    """The numbers of players worth weighing for a game that settles none, the likeliest first."""
    if usual:
        return [usual] if usual == logged.paid_for else [usual, tried[0]]
    turns = Counter(move.player for move in logged.moves).values()
    regulars = sum(count > 2 for count in turns)  # beside them, a name seen once may be a slip of the pen
    return tried + [regulars] * (2 <= regulars < tried[0] and 2 not in turns)


def goes_right_until(replayed: Replayed) -> tuple[float, int]:
    return replayed.problems[0].row if replayed.problems else float("inf"), -len(replayed.problems)


def takes_seat(replayed: Replayed, seat: int, player: str) -> bool:
    """Whether this is the seat's player. A seat's first turn gives it its name."""
    if seat not in replayed.seats and player not in replayed.seats.values():
        replayed.seats[seat] = player
    return replayed.seats.get(seat) == player


def out_of_turn(replayed: Replayed, seat: int, row: int, player: str, verb: str) -> Problem:
    order = ", ".join(name for _, name in sorted(replayed.seats.items()))
    due = f"it was the turn of {replayed.seat_name(seat)}"
    if player in replayed.seats.values():
        return Problem(row, f"{player} {verb} out of turn: {due}. By first turns the seats are {order}.")
    return Problem(
        row,
        f"{player} {verb} out of turn, and has no seat among {order}: {due}. "
        "Check the spelling, and the number of players.",
    )


def assumptions(games: Sequence[Logged], replays: Sequence[Replayed], evidence: str) -> list[str]:
    """What was assumed about the number of players. `evidence` is what settles it in a finished game."""
    assumed: dict[tuple[int, str], list[str]] = defaultdict(list)
    for logged, each in zip(games, replays, strict=True):
        if not logged.players:
            assumed[each.game.seats, evidence if each.sound else "as the best fit"].append(each.name)
    said = []
    for (players, why), names in assumed.items():
        where = "every game" if len(names) == len(games) else f"game{'s' * (len(names) > 1)} {some(names)}"
        said.append(f"{players} players in {where}, {why}")
    return [f"Assumed {'; '.join(said)}. To set it, give --rule players=N or a players column."] * bool(said)


def at_usual_table(replays: Sequence[Replayed]) -> Game:
    """The rules with the number of players that most games had."""
    return Counter(each.game for each in replays).most_common(1)[0][0]
