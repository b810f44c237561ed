"""What a block of trials hands back: named counts that add."""

from collections import Counter
from typing import Any

import numpy as np

Tally = dict[str, Any]  # each an array, or a Counter for outcomes that have no small range


def add(total: Tally, block: Tally) -> Tally:
    """Add a block into the total, which it may change. A histogram grows to the longer of the two."""
    for name, counts in block.items():
        if name not in total:
            total[name] = counts
        elif isinstance(counts, Counter):
            total[name].update(counts)
        else:
            if len(counts) > len(total[name]):
                total[name], counts = np.array(counts), total[name]
            total[name][: len(counts)] += counts
    return total
