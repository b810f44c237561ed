"""The textbook formulas behind the 95% intervals. SciPy is slow to import, so it is loaded only where needed."""

import math
from bisect import bisect_left
from statistics import NormalDist

Z95, Z95_ONE_SIDED = NormalDist().inv_cdf(0.975), NormalDist().inv_cdf(0.95)
# The one-sided 95% lower bounds on a Poisson mean after 1, 2 and 3 events.
_FEW_EVENTS = {1: 0.051293, 2: 0.355362, 3: 0.817691}


def student(n: int, confidence: float = 0.95) -> float:
    """How many standard errors an interval on the mean of `n` values spans on each side."""
    level = (1 + confidence) / 2
    if n > 200:  # the series is good to 0.001 here, and spares a slow import
        z = NormalDist().inv_cdf(level)
        return z + (z**3 + z) / (4 * (n - 1))
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, level))


def wilson(share: float, n: float, z: float = Z95) -> tuple[float, float]:
    """Wilson's score interval, widened at three events or fewer, where it would cover too seldom."""

    share = min(1.0, max(0.0, share))  # a sum of chances can pass 1 by rounding

    def lower(p: float) -> float:
        centre = p + z * z / (2 * n)
        arm = z * math.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
        bound = (centre - arm) / (1 + z * z / n)
        events = round(p * n)
        if events in _FEW_EVENTS:
            bound = min(bound, _FEW_EVENTS[events] / n)
        return min(p, max(0.0, bound))

    # The upper end for the hits is the lower end for the misses.
    return lower(share), max(share, 1 - lower(1 - share))


def margin_with_bias(margin: float, bias: float) -> float:
    """The 95% margin of a figure that may also be off by up to `bias`, in a direction that is not known.

    A large bias leaves luck only one side on which to miss, so the result is less than the sum of the two
    (Imbens and Manski, 2004). This formula is a little wider than their exact one.
    """
    one_sided = margin * Z95_ONE_SIDED / Z95
    return one_sided + math.hypot(margin - one_sided, bias)


def binomial_quantile(level: float, n: int, chance: float) -> int:
    """The least k for which `n` trials give at most k hits with a probability of `level` or more."""
    from scipy.special import betainc

    return bisect_left(range(n), level, key=lambda k: float(betainc(n - k, k + 1, 1 - chance)))
