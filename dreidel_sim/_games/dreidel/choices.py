"""A strategy as data: a table that says, for every position, whether to bank."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array
from . import rules


class Positions(NamedTuple):
    """Every position after a set, for turns that begin with any of some pots.

    A pot's positions lie together from `starts[pot]`, in the order `winnings * bust_at + aside`.
    """

    starts: Array
    began_with: Array
    winnings: Array
    aside: Array
    left: Array  # in the pot now
    open: Array  # possible, and the player has a choice


@lru_cache(maxsize=16)
def positions(pots: range, bust_at: int, reclaim: int) -> Positions:
    sizes = (np.array(pots) + 1) * bust_at
    starts = np.zeros(pots.stop, np.int64)
    starts[pots.start :] = np.cumsum(sizes) - sizes
    began_with = np.repeat(np.array(pots), sizes)
    winnings, aside = np.divmod(np.arange(len(began_with)) - starts[began_with], bust_at)
    left = began_with - winnings - aside
    forced = np.asarray(rules.must_bank(aside, left, reclaim))
    return Positions(starts, began_with, winnings, aside, left, (left >= 0) & ~forced)


class Choices(NamedTuple):
    """`banks[start + position * span + margin]` is 1 to bank, and also wherever there is no choice.

    `start` is `starts[pot]`, or for a strategy that sees everyone's gelt, `starts[rank of the standing]`.
    The margin is lead + winnings, less `low`, clipped to the span; a span of 1 ignores the lead.
    """

    banks: Array
    starts: Array
    low: int = 0
    span: int = 1
    by_standing: bool = False

    @property
    def reads_scores(self) -> bool:
        return self.by_standing or self.span > 1

    def look_up(self, context: int, winnings: int, position: int, lead: int) -> bool:
        margin = min(max(lead + winnings - self.low, 0), self.span - 1)
        return bool(self.banks[self.starts[context] + position * self.span + margin])

    def policies(self, pot: int, bust_at: int, leads: Array, ranks: Array) -> Array:
        """What it does at each position (columns) of a turn, for each lead and standing (rows)."""
        position = np.arange((pot + 1) * bust_at)
        start = self.starts[ranks][:, None] if self.by_standing else self.starts[pot]
        margin = np.clip(leads[:, None] + position // bust_at - self.low, 0, self.span - 1)
        chosen: Array = self.banks[start + position * self.span + margin]
        return chosen

    def key(self) -> bytes:
        return repr((self.low, self.span, self.by_standing)).encode() + self.banks.tobytes()


def choices_from(where: Positions, banks: Array, low: int = 0) -> Choices:
    """From a truth value for each position, or a row of them for each margin from `low` up."""
    table = banks.reshape(len(where.open), -1) | ~where.open[:, None]
    return Choices(table.astype(np.uint8).ravel(), where.starts * table.shape[1], low, table.shape[1])
