"""Trips and Traps on the play page."""

from pathlib import Path

from ...._core.game import Game
from ...._core.strategies import Strategies, assign
from ...._play.box import Bot, Box, Seating, other_tables

_ROLLER = Bot("yes")  # there is nothing to choose, so it has no strategy to name


def traps_box(game: Game, strategies: Strategies) -> Box:
    assign(game.name, game.roles(), strategies)  # which refuses any
    tables = sorted([game, *other_tables(game)], key=lambda table: table.seats)
    return Box(
        script=Path(__file__).with_name("view.js"),
        columns=("roll", "players", "seat", "thrown"),
        seatings=[Seating(table, table.seats, table.rules, [_ROLLER]) for table in tables],
        first_seats=[""] * game.seats,
    )
