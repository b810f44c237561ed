"""The rules of Dreidel-to-Go, as pure functions. Seats count from 0 here.

Replays, log checks, solvers and kernels all come from these. The first two take only whole numbers,
so that the kernels can compile them as they stand.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .game import Dreidel

FACES = ("Nun", "Gimel", "Hey", "Shin")
NUN, GIMEL, HEY, SHIN = range(4)
RECLAIMS = ("empty", "one", "shortfall", "never")
EMPTY, ONE, SHORTFALL, NEVER = range(4)


def spin(winnings: int, aside: int, pot: int, face: int, reclaim: int) -> tuple[int, int, int]:
    """The winnings, aside pile and pot after one spin. The turn busts once the aside pile reaches `bust_at`."""
    due = max(winnings, 1) if face == GIMEL else 1 if face == HEY else 0
    paid = min(due, pot)

    reclaims = reclaim == SHORTFALL or (pot == 0 and reclaim != NEVER)
    reclaimed = min(due - paid, min(aside, 1) if reclaim == ONE else aside) if reclaims else 0

    shin_on_winnings = 1 if face == SHIN and winnings > 0 else 0
    shin_on_pot = 1 if face == SHIN and winnings == 0 and pot > 0 else 0
    return (
        winnings + paid + reclaimed - shin_on_winnings,
        aside - reclaimed + shin_on_winnings + shin_on_pot,
        pot - paid - shin_on_pot,
    )


def must_bank(aside: int, pot: int, reclaim: int) -> bool:
    """Whether nothing more can be won. Without this rule a pot too small to bust could be spun for ever."""
    return (pot == 0) & ((aside == 0) | (reclaim == NEVER))


class Table(NamedTuple):
    """A game between two turns. With an empty pot, it is between two rounds."""

    gelt: tuple[int, ...]  # banked so far
    paid: tuple[int, ...]  # antes
    playing: tuple[bool, ...]  # False once forfeited
    round: int = 0  # from 1
    seat: int = 0  # to spin next
    pot: int = 0
    over: bool = False


def new_table(game: Dreidel) -> Table:
    """Before the first round."""
    return Table((0,) * game.players, (0,) * game.players, (True,) * game.players)


def next_seat(table: Table, seat: int) -> int:
    """The first seat still playing, from `seat` on."""
    players = len(table.playing)
    return next(each % players for each in range(seat, seat + players) if table.playing[each % players])


def collect_antes(game: Dreidel, table: Table) -> Table:
    """Fill the pot for the next round. Whoever cannot pay forfeits, and a last one left wins at once."""
    playing = tuple(
        plays and (game.purse is None or game.purse + gelt - paid >= game.ante)
        for plays, gelt, paid in zip(table.playing, table.gelt, table.paid, strict=True)
    )
    if sum(playing) == 1:
        return table._replace(playing=playing, over=True)
    paid = tuple(before + game.fee * plays for before, plays in zip(table.paid, playing, strict=True))
    return table._replace(playing=playing, paid=paid, round=table.round + 1, pot=game.ante * sum(playing))


def starters(game: Dreidel, table: Table) -> list[int]:
    """The seats that may open the round whose antes are in, all equally likely."""
    if game.starter == "random" and table.round > 1:
        return [seat for seat, plays in enumerate(table.playing) if plays]
    return [next_seat(table, table.round - 1 if game.starter == "rotate" else 0)]


def end_turn(game: Dreidel, table: Table, banked: int) -> Table:
    """Keep what was banked, 0 on a bust. All else goes back to the pot."""
    gelt = tuple(before + banked * (seat == table.seat) for seat, before in enumerate(table.gelt))
    pot = table.pot - banked
    over = pot == 0 and table.round == game.rounds
    return table._replace(gelt=gelt, pot=pot, seat=next_seat(table, table.seat + 1), over=over)


def scores(game: Dreidel, table: Table) -> dict[int, int]:
    """Of the seats still playing."""
    return {seat: table.gelt[seat] + points for seat, points in enumerate(game.points) if table.playing[seat]}


def lead(game: Dreidel, table: Table) -> int:
    """The spinner's score less the best rival's."""
    rivals = scores(game, table)
    return rivals.pop(table.seat) - max(rivals.values())


def winners(game: Dreidel, table: Table) -> list[int]:
    standing = scores(game, table)
    return [seat for seat, score in standing.items() if score == max(standing.values())]
