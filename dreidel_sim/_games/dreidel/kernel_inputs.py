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


def _joined(seats: Sequence[Choices]) -> tuple[Array, list[int]]:
    """The distinct tables end to end, and where each seat's begins."""
    distinct = {id(choices): choices.banks for choices in seats}
    offsets = dict(zip(distinct, np.cumsum([0, *map(len, distinct.values())]).tolist(), strict=False))
    return np.concatenate(list(distinct.values())), [offsets[id(choices)] for choices in seats]


def spinner_for(game: Spinning, seats: Sequence[Choices], pots: range) -> Spinner:
    banks, _ = _joined(seats)
    size = len(banks) << 2 * game.set_size
    # A set's faces must fit one byte, and a row must fit its field of the turn's word.
    by_sets = game.set_size <= 4 and size <= ROW_MASK and not any(choices.reads_scores for choices in seats)
    shares = np.cumsum(game.chances)
    spinner = Spinner(
        game.set_size,
        len(set(game.chances)) == 1,
        np.round(shares[:3] / shares[3] * 2**DRAW_BITS).astype(np.uint32),
        *spin_tables(pots, game.bust_at, game.reclaim_rule),
        sets=np.zeros(size * by_sets, np.int32),
        banks=banks,
        margins=np.array([(choices.low, choices.span) for choices in seats], np.int64),
    )
    if by_sets:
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
