"""Compiled games of Trips and Traps, hundreds side by side so that the loops over them vectorise.

All the games pass the die together, and a seat that is out just skips its roll. This restates
`rules.step` without branches, and a property test feeds both the same rolls. It only counts how the
games end: `rules.winner` says who won them.

The narrower the numbers, the more games fit in a vector. Numba widens all arithmetic to 64 bits, so
each result is cast back, since one wide number would slow its whole loop.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, aligned_zeros, halted, inlined, inner, lean, unsigned
from ..._core.streams import fill
from ..._output.errors import InputError
from .options import TrapsRules
from .rules import Ending

WIDTH = 256  # games side by side
_MAX_STEPS = 8192  # the longest legal game (10 players, 10 markers, a d3) takes a few hundred rolls
_PAIR = 16  # a seat times this leaves room in the same byte for another seat, or for its markers
_SHORT_COUNT = 100  # rolls that an 8-bit count can safely hold


# The games lie in one flat array, with a stretch of WIDTH numbers for each of these. At fixed offsets the
# compiler can see that they never overlap.
ROLL = 0  # counted from 0, as are the trip and the trap
TRIP = 1 * WIDTH
TRAP = 2 * WIDTH
HOLDER = 3 * WIDTH  # this and the next three are sets of seats, with a bit for each
TRIPPER = 4 * WIDTH
IN_PLAY = 5 * WIDTH
OWED = 6 * WIDTH  # those who held the trap when another was trapped, since their own last roll
RECENT_ROLLS = 7 * WIDTH  # not yet added to the length
END_ROW = 8 * WIDTH  # where a finished game is counted
END_COLUMN = 9 * WIDTH
MARKERS = 10 * WIDTH  # and on from there, a stretch for each seat

# What always needs 16 bits lies in a second array.
BITS = 0  # random
SIDES = 1 * WIDTH  # the die once for each game, since a single number would be widened
DEALT = 2 * WIDTH
LENGTH = 3 * WIDTH


class TrapsTally(NamedTuple):
    endings: Array  # games by the four numbers of a `rules.Ending`
    lengths: Array  # games by their number of rolls


class _Setup(NamedTuple):
    players: int
    markers: int
    die: int
    refund: bool
    trapped_on_trap: bool


def _setup(game: TrapsRules) -> _Setup:
    return _Setup(game.players, game.markers, game.die, game.refund and game.markers > 1, game.on_trap == "trapped")


def simulate(game: TrapsRules, stream: Array, n: int, halt: Array) -> TrapsTally:
    endings = np.zeros((game.players * _PAIR, game.players * _PAIR), np.int64)
    lengths = np.zeros(_MAX_STEPS, np.int64)
    games, wide, words = new_batch(game)
    if not _play_games(_setup(game), stream, games, wide, words, n, halt, endings, lengths):
        raise InputError(f"One game passed {_MAX_STEPS:,} rolls without ending, so the run was stopped.")
    return TrapsTally(endings.reshape(game.players, _PAIR, game.players, _PAIR), lengths)


def new_batch(game: TrapsRules) -> tuple[Array, Array, Array]:
    """The two arrays for WIDTH games, and the second one's BITS as the 64-bit words that a stream fills."""
    small = np.int8 if game.die < 128 and game.players < 8 else np.int16
    games = aligned_zeros(MARKERS + game.players * WIDTH, small)
    wide = aligned_zeros(LENGTH + WIDTH, np.int16)
    wide[SIDES : SIDES + WIDTH] = game.die
    return games, wide, wide[BITS : BITS + WIDTH].view(np.uint64)


@inlined
def deal(stream: Array, die: int, games: Array, wide: Array, words: Array) -> None:
    """A roll for every game from 16 random bits, by Lemire's multiply and reject.

    A rejected draw leaves -1, and another pass fills in only those.
    """
    unfair = np.uint16((1 << 16) % die)
    stale = np.int16(-1)  # turns every roll into -1, on the first pass alone
    missing = np.int16(-1)
    while missing < 0:
        fill(stream, words, len(words))
        missing = np.int16(0)
        for game in range(WIDTH):
            bits, sides = np.uint16(wide[BITS + game]), np.uint16(wide[SIDES + game])
            # Each half of the product is then one instruction on 16-bit numbers.
            high = np.uint16(np.uint32(bits * sides) >> 16)
            low = np.uint16(np.int16(bits) * np.int16(sides))
            fresh = np.int16(high) if low >= unfair else np.int16(-1)
            kept = np.int16(wide[DEALT + game] | stale)
            roll = kept if kept >= 0 else fresh
            wide[DEALT + game] = roll
            missing = np.int16(missing | roll)
        stale = np.int16(0)
    for game in range(WIDTH):
        roll = wide[DEALT + game]
        # No roll is negative now. Without the test LLVM would read single bytes, which vectorises badly.
        games[ROLL + game] = roll if roll > 0 else np.int16(0)


@inner
def _refunded(markers: Any, owed: Any, me: Any) -> Any:
    """Only a seat's own roll can cost it a marker, so a refund can wait until its markers are next read."""
    small = type(markers)
    return small(markers + ((markers == 1) & (small(owed & me) != 0)))


@inlined
def _roll(setup: _Setup, games: Array, seat: int) -> bool:
    """This seat rolls in every game. Returns whether any game is still going.

    `old ^ ((new ^ old) & -flag)` is `new if flag else old`. Given the `if`, LLVM would load a value only
    when it is needed, and a conditional load of small numbers vectorises on AVX-512 alone.
    """
    small = games.dtype.type
    me = small(1 << seat)
    others = small(~me)
    on_trap = small(setup.trapped_on_trap)
    may_be_owed = small(others * setup.refund)
    own = MARKERS + seat * WIDTH
    going = small(0)
    for game in range(WIDTH):
        trip, trap = games[TRIP + game], games[TRAP + game]
        holder, tripper = games[HOLDER + game], games[TRIPPER + game]
        in_play, owed = games[IN_PLAY + game], games[OWED + game]

        markers = _refunded(games[unsigned(own + game)], owed, me)

        # A seat that skips its roll is given the trip, which does nothing.
        has_rival = small(in_play & others) != 0
        rolling = (markers > 0) & has_rival
        roll = small(trip ^ ((games[ROLL + game] ^ trip) & -small(rolling)))
        sets_trip = roll < trip
        sets_trap = (roll > trip) & (roll < trap)
        trapped = small(roll + on_trap) > trap
        markers = small(markers - trapped)
        in_play = small(in_play & others) if markers == 0 else in_play

        games[TRIP + game] = roll if sets_trip else trip
        games[TRIPPER + game] = tripper ^ ((me ^ tripper) & -small(sets_trip))
        games[TRAP + game] = roll if sets_trap else trap
        games[HOLDER + game] = me if sets_trap else holder
        games[OWED + game] = small(owed | (holder if trapped else small(0))) & may_be_owed
        games[IN_PLAY + game] = in_play
        games[unsigned(own + game)] = markers
        games[RECENT_ROLLS + game] += rolling
        going = small(going | (in_play & (in_play - 1)))  # 0 when one bit is left
    return bool(going)


@inner
def _locate_endings(setup: _Setup, games: Array) -> None:
    """A finished game's row is its survivor and their markers. Its column is its holder and its tripper."""
    small = games.dtype.type
    for seat in range(setup.players):
        me, own = small(1 << seat), MARKERS + seat * WIDTH
        first, second = small(seat * _PAIR), small(seat)  # this seat as either half of a pair
        for game in range(WIDTH):
            markers = _refunded(games[unsigned(own + game)], games[OWED + game], me)
            holds = small(games[HOLDER + game] & me) != 0
            tripped = small(games[TRIPPER + game] & me) != 0
            games[END_ROW + game] |= small(first & -small(markers > 0)) | markers
            games[END_COLUMN + game] |= first & -small(holds)
            games[END_COLUMN + game] |= second & -small(tripped)


@inlined
def _begin(setup: _Setup, games: Array) -> None:
    games[TRIP : TRIP + WIDTH] = games[TRAP : TRAP + WIDTH] = setup.die  # above every roll
    games[IN_PLAY : IN_PLAY + WIDTH] = (1 << setup.players) - 1
    games[OWED:MARKERS] = 0  # the holder and tripper are set before any game ends
    games[MARKERS:] = setup.markers


@lean
def _play_games(
    setup: _Setup,
    stream: Array,
    games: Array,
    wide: Array,
    words: Array,
    n: int,
    halt: Array,
    endings: Array,
    lengths: Array,
) -> bool:
    """Add `n` games to the counts. False if it was halted, or a game outgrew `lengths`."""
    for done in range(0, n, WIDTH):
        _begin(setup, games)
        wide[LENGTH:] = 0
        going, step = True, 0
        while going:
            if step == len(lengths) - 1 or halted(halt):
                return False
            deal(stream, setup.die, games, wide, words)
            going = _roll(setup, games, step % setup.players)
            step += 1
            if step % _SHORT_COUNT == 0:
                for game in range(WIDTH):
                    wide[LENGTH + game] += games[RECENT_ROLLS + game]
                    games[RECENT_ROLLS + game] = 0
        _locate_endings(setup, games)
        for game in range(WIDTH if n - done > WIDTH else n - done):
            endings[unsigned(games[END_ROW + game]), unsigned(games[END_COLUMN + game])] += 1
            lengths[unsigned(wide[LENGTH + game] + games[RECENT_ROLLS + game])] += 1
    return True


@lean
def _roll_in_all(
    setup: _Setup, stream: Array, batches: Array, going: Array, wide: Array, words: Array, seat: int
) -> None:
    for batch in range(len(batches)):
        if going[batch]:
            deal(stream, setup.die, batches[batch], wide, words)
            going[batch] = _roll(setup, batches[batch], seat)
            if not going[batch]:
                _locate_endings(setup, batches[batch])


def _state_stretches(game: TrapsRules) -> Array:
    """Which stretches hold a game's *state*: all that decides how it goes on."""
    starts = [TRIP, TRAP, HOLDER, TRIPPER, IN_PLAY, OWED, *range(MARKERS, MARKERS + game.players * WIDTH, WIDTH)]
    return np.array([start // WIDTH for start in starts])


def opening(game: TrapsRules) -> Array:
    """The state in which a game begins."""
    games = new_batch(game)[0]
    _begin(_setup(game), games)
    state: Array = games[_state_stretches(game) * WIDTH]
    return state


def ending_of(game: TrapsRules, number: int) -> Ending:
    return Ending(*map(int, np.unravel_index(number, (game.players, _PAIR, game.players, _PAIR))))


class GamesInPlay:
    """Any number of games, each from a state of its own, which are played one roll at a time."""

    def __init__(self, game: TrapsRules, states: Array) -> None:
        self._setup, self._count, self._stretches = _setup(game), len(states), _state_stretches(game)
        batch, self._wide, self._words = new_batch(game)
        batches = -(-len(states) // WIDTH)
        self._batches = aligned_zeros(batches * len(batch), batch.dtype).reshape(batches, -1)
        self._by_stretch = self._batches.reshape(batches, -1, WIDTH)
        self._going = np.ones(batches, bool)
        filled = np.pad(states, ((0, batches * WIDTH - len(states)), (0, 0)))  # with games that nobody is in
        self._by_stretch[:, self._stretches] = filled.reshape(batches, WIDTH, -1).transpose(0, 2, 1)

    def _of_each_game(self, start: int) -> Array:
        return self._batches[:, start : start + WIDTH].ravel()[: self._count].astype(np.int64)

    @property
    def are_going(self) -> bool:
        return bool(self._going.any())

    def about_to_roll(self, seat: int) -> tuple[Array, Array]:
        """The games in which this seat will roll, and their states."""
        in_play = self._of_each_game(IN_PLAY)
        games = np.flatnonzero((in_play >> seat & 1 == 1) & (in_play != 1 << seat))
        return games, self._by_stretch[games // WIDTH, :, games % WIDTH][:, self._stretches]

    def roll(self, stream: Array, seat: int) -> None:
        _roll_in_all(self._setup, stream, self._batches, self._going, self._wide, self._words, seat)

    def endings(self) -> Array:
        """Once all are over: for each game, a number for `ending_of`."""
        numbers: Array = self._of_each_game(END_ROW) * self._setup.players * _PAIR + self._of_each_game(END_COLUMN)
        return numbers
