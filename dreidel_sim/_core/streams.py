"""Random numbers for kernels: several SFC64 generators side by side, so that they vectorise.

SFC64 is Chris Doty-Humphrey's generator, as in `numpy.random.SFC64`. It needs only adds, shifts and
xors, and its counter gives every stream a period of at least 2**64.
"""

import numpy as np

from .jit import Array, inner, lean, signed, unsigned

LANES = 32
_WARM_UP = 12  # rounds thrown away after seeding, as NumPy does


def new_stream(seed: np.random.SeedSequence) -> Array:
    """Each lane's state: all the a's, then the b's, the c's and the counters."""
    stream = np.ones(4 * LANES, np.uint64)
    stream[: 3 * LANES] = seed.generate_state(3 * LANES, np.uint64)
    fill(stream, np.empty(_WARM_UP * LANES, np.uint64), _WARM_UP * LANES)
    return stream


@inner
def next_word(stream: Array, lane: int) -> np.uint64:
    a, b, c = stream[lane], stream[LANES + lane], stream[2 * LANES + lane]
    word: np.uint64 = a + b + stream[3 * LANES + lane]
    stream[lane] = b ^ (b >> unsigned(11))
    stream[LANES + lane] = c + (c << unsigned(3))
    stream[2 * LANES + lane] = ((c << unsigned(24)) | (c >> unsigned(40))) + word
    stream[3 * LANES + lane] += unsigned(1)
    return word


@lean
def fill(stream: Array, words: Array, count: int) -> None:
    """Write `count` random words, one from each lane in turn."""
    done = 0
    # Drawing twice from a lane while its state is in registers halves the loads and stores.
    while count - done >= 2 * LANES:
        for lane in range(LANES):
            first = next_word(stream, lane)
            second = next_word(stream, lane)
            words[unsigned(done + lane)] = first
            words[unsigned(done + LANES + lane)] = second
        done += 2 * LANES
    for start in range(done, count, LANES):
        for lane in range(LANES if count - start > LANES else count - start):
            words[unsigned(start + lane)] = next_word(stream, lane)


@lean
def below(stream: Array, bound: int) -> int:
    """A uniform number in [0, bound), by Lemire's multiply and reject. `bound` is under 2**31."""
    while True:
        scaled = np.int64(next_word(stream, signed(0)) >> unsigned(32)) * bound
        fraction = scaled & 0xFFFFFFFF
        if fraction >= bound or fraction >= (1 << 32) % bound:
            return int(scaled >> 32)
