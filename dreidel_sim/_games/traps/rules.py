"""The rules of Trips and Traps, as pure functions. Seats count from 0 here.

A step has two halves, which the solver uses apart: what a roll is, and what that does to the seats.
"""

from enum import StrEnum
from itertools import product
from typing import NamedTuple

from .options import TrapsRules


class Effect(StrEnum):
    TRIP = "trip"
    TRAP = "trap"
    TRAPPED = "trapped"
    NOTHING = "nothing"


class Seats(NamedTuple):
    markers: tuple[int, ...]
    seat: int = 0  # to roll next
    holder: int | None = None  # who set the trap
    tripper: int | None = None  # who set the trip

    @property
    def over(self) -> bool:
        return len(self.markers) - self.markers.count(0) == 1


class Table(NamedTuple):
    seats: Seats
    trip: int | None = None
    trap: int | None = None


class Ending(NamedTuple):
    """All that there is to know about the seats of a game that is over."""

    survivor: int
    markers: int  # the survivor's
    holder: int
    tripper: int

    def seats(self, players: int) -> Seats:
        markers = tuple(self.markers if seat == self.survivor else 0 for seat in range(players))
        return Seats(markers, self.survivor, self.holder, self.tripper)


def new_table(game: TrapsRules) -> Table:
    return Table(Seats((game.markers,) * game.players))


def effect_of(game: TrapsRules, roll: float, trip: int | None, trap: int | None) -> Effect:
    if trip is None or roll < trip:
        return Effect.TRIP
    if roll == trip:
        return Effect.NOTHING
    if trap is None or roll < trap:
        return Effect.TRAP
    if roll == trap and game.on_trap == "safe":
        return Effect.NOTHING
    return Effect.TRAPPED


def apply(game: TrapsRules, seats: Seats, effect: Effect) -> Seats:
    """The seats after a roll with this effect, with the die passed on."""
    roller, holder, markers = seats.seat, seats.holder, list(seats.markers)
    if effect is Effect.TRAPPED:
        markers[roller] -= 1
        if game.refund and holder is not None and holder != roller and markers[holder] == 1:
            markers[holder] = min(2, game.markers)
    seat = (roller + 1) % game.players
    while not markers[seat]:
        seat = (seat + 1) % game.players
    holder = roller if effect is Effect.TRAP else holder
    tripper = roller if effect is Effect.TRIP else seats.tripper
    return Seats(tuple(markers), seat, holder, tripper)


def step(game: TrapsRules, table: Table, roll: int) -> tuple[Table, Effect]:
    effect = effect_of(game, roll, table.trip, table.trap)
    trip = roll if effect is Effect.TRIP else table.trip
    trap = roll if effect is Effect.TRAP else table.trap
    return Table(apply(game, table.seats, effect), trip, trap), effect


def winner(game: TrapsRules, seats: Seats) -> int | None:
    """Who wins a game that is over, if anyone does."""
    survivor = seats.markers.index(max(seats.markers))
    if game.winner == "lowest-trip":
        return seats.tripper
    if game.winner == "trap-holder" and seats.holder != survivor:
        return None
    return survivor


def tripper_matters(game: TrapsRules) -> bool:
    """Whether `winner` ever depends on who set the trip. If not, the solver has fewer states to follow."""
    everyone = range(game.players)
    for survivor, markers, holder in product(everyone, range(1, game.markers + 1), everyone):
        endings = [Ending(survivor, markers, holder, tripper) for tripper in everyone]
        if len({winner(game, ending.seats(game.players)) for ending in endings}) > 1:
            return True
    return False


def ways_to_stand(game: TrapsRules) -> int:
    """About how many `Seats` a solver must tell apart."""
    watched = 3 if tripper_matters(game) else 2  # the roller, the holder and perhaps the tripper
    return int((game.markers + 1) ** game.players * game.players**watched)
