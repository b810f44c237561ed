"""Compiled games of Trips and Traps, hundreds side by side so that the loop over them vectorises.

All the games pass the die together, and a seat that is out just skips its roll. This restates
`rules.step` without branches; a property test feeds both the same rolls.
"""

from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, halted, jit, lean, unsigned
from ..._core.streams import below, fill

WINNERS = ("survivor", "trap-holder", "lowest-trip")
SURVIVOR, TRAP_HOLDER, LOWEST_TRIP = range(3)
WIDTH = 256

# One flat array holds a stretch of WIDTH games for each of these, so the compiler can see that they never
# overlap. Seats are kept as bits, and MARKERS is those of the seat that is rolling.
ROLL, TRIP, TRAP, HOLDER, TRIPPER, IN_PLAY, OWED, ROLLS, MARKERS = (WIDTH * row for row in range(9))
_SIZE = 9 * WIDTH
short = np.int16


class Setup(NamedTuple):
    players: int
    markers: int
    die: int
    refund: bool
    trapped_on_trap: bool
    winner: int


@lean
def deal(stream: Array, die: int, words: Array, games: Array) -> None:
    """A roll for every game, from 16 bits each. The few that Lemire's method rejects are drawn again."""
    fill(stream, words, len(words))
    draws, unfair = words.view(np.uint16), (1 << 16) % die
    sides, redraws = np.uint16(die), short(0)
    for game in range(WIDTH):
        scaled = np.uint32(draws[game] * sides)
        fair = np.uint16(scaled) >= np.uint16(unfair)
        games[ROLL + game] = short(short(scaled >> 16) + 1) if fair else short(0)
        redraws = short(redraws | short(not fair))  # kept to 16 bits, or the whole loop would widen to 64
    for game in range(WIDTH if redraws else 0):
        if not games[ROLL + game]:
            games[ROLL + game] = below(stream, die) + 1


@lean
def _either(condition: bool, yes: np.int16, no: np.int16) -> np.int16:
    """`yes if condition else no`, by a mask. Given the `if`, LLVM loads `no` only when it is needed, and a
    conditional 16-bit load vectorises on AVX-512 alone.
    """
    return short(no ^ ((yes ^ no) & -short(condition)))


@lean
def _roll(setup: Setup, seat: int, games: Array) -> bool:
    """This seat rolls in every game. Returns whether any is still going."""
    me, others, anyone = short(1 << seat), short(~(1 << seat)), short(0)
    # The rules enter as 16-bit numbers, since flags would be packed into bytes and back for every vector.
    on_trap, refundable = short(setup.trapped_on_trap), short(me * (setup.refund and setup.markers > 1))
    for game in range(WIDTH):
        roll, trip, trap = games[ROLL + game], games[TRIP + game], games[TRAP + game]
        holder, in_play, owed = games[HOLDER + game], games[IN_PLAY + game], games[OWED + game]
        # Only a seat's own roll can cost it a marker, so a refund can wait until the die comes to it.
        markers = games[MARKERS + game]
        markers = short(markers + ((markers == 1) & (short(owed & refundable) != 0)))
        rolls = (markers > 0) & (short(in_play & (in_play - 1)) != 0)
        trips = rolls & (roll < trip)
        traps = rolls & (roll > trip) & (roll < trap)
        trapped = rolls & (short(roll + on_trap) > trap)
        markers = short(markers - trapped)
        in_play = short(in_play & others) if markers == 0 else in_play
        games[TRIP + game] = roll if trips else trip
        games[TRIPPER + game] = _either(trips, me, games[TRIPPER + game])
        games[TRAP + game] = roll if traps else trap
        games[HOLDER + game] = me if traps else holder
        games[OWED + game] = short(short(owed | (holder if trapped else short(0))) & others)
        games[MARKERS + game], games[IN_PLAY + game] = markers, in_play
        games[ROLLS + game] += rolls
        anyone = short(anyone | (in_play & (in_play - 1)))
    return bool(anyone)


@jit
def simulate_games(setup: Setup, stream: Array, n: int, halt: Array, wins: Array, lengths: Array) -> bool:
    """Count the `wins` of each seat's bit (0 for nobody) and each length. False if a game outgrows `lengths`."""
    games, markers = np.zeros(_SIZE, short), np.zeros((setup.players, WIDTH), short)
    words = np.zeros(WIDTH // 4, np.uint64)
    for done in range(0, n, WIDTH):
        games[:] = 0
        games[TRIP : TRIP + WIDTH] = games[TRAP : TRAP + WIDTH] = setup.die + 1
        games[IN_PLAY : IN_PLAY + WIDTH] = (1 << setup.players) - 1
        markers.reshape(-1)[:] = setup.markers
        going, step = True, 0
        while going:
            if step == len(lengths) - 1 or halted(halt):
                return False
            seat = step % setup.players
            deal(stream, setup.die, words, games)
            own = markers[seat]
            for game in range(WIDTH):
                games[MARKERS + game] = own[game]
            going = _roll(setup, seat, games)
            for game in range(WIDTH):
                own[game] = games[MARKERS + game]
            step += 1
        for game in range(min(WIDTH, n - done)):
            winner = games[TRIPPER + game] if setup.winner == LOWEST_TRIP else games[IN_PLAY + game]
            if setup.winner == TRAP_HOLDER:
                winner &= games[HOLDER + game]
            wins[unsigned(winner)] += 1
            lengths[unsigned(games[ROLLS + game])] += 1
    return True
