"""How many played each game. A game can end, or its log break off, before the last seat has had a turn."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Generic

from .._core.game import Game
from .._core.options import Whole
from .._output.errors import InputError
from .._output.interface import either
from .findings import Note, first_few
from .logged import Entry, Logged, Move, Problem
from .misplays import AnyGame, Replayed

Attempts = dict[int, Replayed]  # by number of players


def table_sizes(game: Game) -> range:
    """The numbers of players that the game allows, if it has such an option."""
    if "players" not in game.options():
        return range(0)
    kind = game.options()["players"].kind
    assert isinstance(kind, Whole)
    return range(kind.low, kind.high + 1)


def sets_the_table(game: Game, option: str) -> bool:
    """Whether this option was changed from its default. A variant with rules for each number of players sets none."""
    variant = game.variant
    if variant and option not in variant.overrides and any("players" in case.when for case in variant.cases):
        return False
    return option in game.changed_rules()


class Seating(ABC, Generic[AnyGame, Move]):
    """Replays each game for the number of players that is stated, or else that fits it best.

    A game settles its number if just one lets it finish with no problem. The others lean on those that do.
    """

    sizes: range

    @abstractmethod
    def replay(self, game: AnyGame, logged: Logged[Move]) -> Replayed: ...

    def could_be_more(self, replayed: Replayed) -> bool:
        """Whether the game may have had more players than in this replay."""
        return False

    def proves(self, game: AnyGame, logged: Logged[Move]) -> bool:
        """Whether something other than the order of play shows that the game had this many players."""
        return False

    def replay_all(
        self, rules_for: Callable[[str, int | None], AnyGame], games: Sequence[Logged[Move]]
    ) -> list[Replayed]:
        """`rules_for` gives the game for the rules that a log records and a number of players."""
        if not self.sizes:
            return [self.replay(rules_for(logged.rules, None), logged) for logged in games]

        def replay(logged: Logged[Move], players: int) -> Replayed:
            return self.replay(rules_for(logged.rules, players), logged)

        tried = [self._attempts(logged, replay) for logged in games]
        settled = Counter[int]()
        for logged, attempts in zip(games, tried, strict=True):
            sound = _sound(attempts)
            if logged.players or len(sound) == 1:
                settled[logged.players or sound[0]] += 1
        usual = settled.most_common(1)[0][0] if settled else None

        replays = []
        for logged, attempts in zip(games, tried, strict=True):
            likely = [logged.players] if logged.players else _sound(attempts)
            if likely:
                replays.append(attempts[usual] if usual in likely else attempts[likely[0]])
                continue
            if usual:
                likely = [usual] if self.proves(rules_for(logged.rules, usual), logged) else [usual, min(attempts)]
            else:
                likely = [*attempts, *self._without_slips(logged, min(attempts))]
            rivals = (attempts.get(players) or replay(logged, players) for players in likely)
            replays.append(max(rivals, key=_goes_right_until))
        return replays

    def _attempts(self, logged: Logged[Move], replay: Callable[[Logged[Move], int], Replayed]) -> Attempts:
        """From the fewest players that there can have been."""
        players = logged.players or min(max(self.sizes[0], logged.names), self.sizes[-1])
        attempts = {players: replay(logged, players)}
        with suppress(InputError):  # the rules allow no larger table
            while not logged.players and players + 1 in self.sizes and self.could_be_more(attempts[players]):
                players += 1
                attempts[players] = replay(logged, players)
                if attempts[players - 1].sound and not attempts[players].sound:
                    break
        return attempts

    def _without_slips(self, logged: Logged[Move], fewest_tried: int) -> list[int]:
        """Beside players with many turns, a name that is seen once may be a slip of the pen."""
        turns = Counter(entry.player for entry in logged.entries).values()
        regulars = sum(count > 2 for count in turns)
        return [regulars] if regulars in self.sizes and regulars < fewest_tried and 2 not in turns else []


def _sound(attempts: Attempts) -> list[int]:
    return [players for players, replayed in attempts.items() if replayed.sound]


def _goes_right_until(replayed: Replayed) -> tuple[float, int]:
    """Larger for a replay whose first problem comes later, and then for one with fewer problems."""
    first = replayed.problems[0].row if replayed.problems else float("inf")
    return first, -len(replayed.problems)


def takes_seat(seats: dict[int, str], seat: int, entry: Entry[Any]) -> bool:
    """Whether this is the seat's player. A seat's first turn enters its name in `seats`."""
    if seat not in seats and entry.player not in seats.values() and entry.seat in (None, seat):
        seats[seat] = entry.player
    return seats.get(seat) == entry.player


def stated_seats(logged: Logged[Any]) -> dict[int, str]:
    return {entry.seat: entry.player for entry in reversed(logged.entries) if entry.seat is not None}


def out_of_turn(replayed: Replayed, seat: int, entry: Entry[Any], verb: str) -> Problem:
    order = ", ".join(name for _, name in sorted(replayed.seats.items()))
    due = f"it was the turn of {replayed.seat_name(seat)}"
    if entry.player in replayed.seats.values():
        return entry.problem(f"{entry.player} {verb} out of turn: {due}. By first turns the seats are {order}.")
    return entry.problem(
        f"{entry.player} {verb} out of turn, and has no seat among {order}: {due}. "
        "Check the spelling, and the number of players."
    )


def assumptions(replays: Sequence[Replayed], evidence: str) -> list[Note]:
    """What was assumed about the number of players. `evidence` is what settles it in a finished game."""
    assumed: dict[tuple[int, str], list[str]] = defaultdict(list)
    for each in replays:
        if not each.logged.players:
            assumed[each.game.seats, evidence if each.sound else "as the best fit"].append(each.name)
    if not assumed:
        return []
    phrases = []
    for (players, why), names in assumed.items():
        if len(names) == len(replays):
            where = "every game"
        else:
            where = f"game {names[0]}" if len(names) == 1 else f"games {first_few(names)}"
        phrases.append(f"{players} players in {where}, {why}")
    hint = f"To set the number of players, give {either('--rule players=N', 'players=N')} or a players column."
    return [Note(f"Assumed {'; '.join(phrases)}.", hint)]


def at_usual_table(replays: Sequence[Replayed]) -> Game:
    """The rules with the number of players that most games had."""
    players = Counter(each.game.seats for each in replays).most_common(1)[0][0]
    return next(each.game for each in replays if each.game.seats == players)
