"""The quick way to compile gives the answers of plain Python."""

import numpy as np
import pytest

from dreidel_sim._core.jit import inner, lean


@inner
def _extremes(numbers, fraction):
    first, second, third = numbers[0], numbers[1], numbers[2]
    of_two = max(first, second), min(first, 0), max(first, fraction), min(fraction, second)
    return (*of_two, max(numbers), min(first, second, third), int(fraction), int(first > second))


@lean
def _compiled_extremes(numbers, fraction):
    return _extremes(numbers, fraction)


@pytest.mark.parametrize(("numbers", "fraction"), [((3, -7, 5), -2.5), ((-(2**31), 2**31 - 1, 0), 0.75)])
def test_max_min_and_int_mean_what_they_do_in_python(numbers, fraction):
    assert _compiled_extremes(np.array(numbers, np.int32), fraction) == _extremes(numbers, fraction)
