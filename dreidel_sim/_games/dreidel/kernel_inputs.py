"""Laying rules and strategy tables out as the kernels take them."""

from collections.abc import Sequence

import numpy as np

from ..._core.jit import Array
from .choices import Choices
from .game import Dreidel, Spinning
from .game_kernel import STARTERS, Setup
from .kernel_tables import fill_sets, spin_tables
from .standings import rank_terms
from .turn_kernel import DRAW_BITS, ROW_MASK, Spinner

_ENDLESS_PURSE = 1 << 40
_CACHED_ENTRIES = 1 << 17


def _joined(seats: Sequence[Choices]) -> tuple[Array, list[int]]:
    """The distinct tables end to end, and where each seat's begins."""
    distinct = {id(choices): choices.banks for choices in seats}
    offsets = dict(zip(distinct, np.cumsum([0, *map(len, distinct.values())]).tolist(), strict=False))
    return np.concatenate(list(distinct.values())), [offsets[id(choices)] for choices in seats]


def _stride(game: Spinning, banks: Array) -> int:
    """How many spins one look-up can cover, or 0 if not even a set fits the row's field of a turn's word.

    Two sets at once nearly halve the steps of a turn, but only while the rows in use stay in the cache.
    A biased dreidel gains nothing by it, since it would draw faces that a turn then leaves unspun.
    """
    one, two = game.set_size, 2 * game.set_size
    if game.fair and len(banks) << 2 * two <= ROW_MASK and (banks == 0).sum() << 2 * two <= _CACHED_ENTRIES:
        return two
    return one if len(banks) << 2 * one <= ROW_MASK else 0


def spinner_for(game: Spinning, seats: Sequence[Choices], pots: range) -> Spinner:
    banks, _ = _joined(seats)
    stride = 0 if any(choices.reads_scores for choices in seats) else _stride(game, banks)
    shares = np.cumsum(game.chances)
    spinner = Spinner(
        game.set_size,
        stride,
        game.fair,
        np.round(shares[:3] / shares[3] * 2**DRAW_BITS).astype(np.uint32),
        *spin_tables(pots, game.bust_at, game.reclaim_rule),
        sets=np.zeros(len(banks) << 2 * stride if stride else 0, np.int32),
        banks=banks,
        margins=np.array([(choices.low, choices.span) for choices in seats], np.int64),
    )
    if stride:
        fill_sets(spinner)
    return spinner


def setup_for(game: Dreidel, seats: Sequence[Choices]) -> Setup:
    _, offsets = _joined(seats)
    starts = np.zeros((game.players, max(len(choices.starts) for choices in seats)), np.int32)
    for seat, choices in enumerate(seats):
        starts[seat, : len(choices.starts)] = offsets[seat] + choices.starts
    by_standing = np.array([choices.by_standing for choices in seats])
    return Setup(
        game.ante,
        game.fee,
        game.rounds,
        STARTERS.index(game.starter),
        game.purse or _ENDLESS_PURSE,
        np.array(game.points, np.int64),
        starts,
        by_standing,
        rank_terms(game.full_pot if by_standing.any() else 0, game.players),
    )
