import numpy as np
import pytest

from xmlsearch.index import bitmaps


@pytest.mark.parametrize("dtype", [np.uint32, np.int64])
@pytest.mark.parametrize("limit", [3000, 100_000])
def test_a_bitmap_answers_as_bisection_does(dtype, limit):
    rng = np.random.default_rng(limit)
    ordered = np.unique(np.append(rng.integers(0, limit, 2000), [0, 63, 64])).astype(dtype)
    edges = [0, 63, 64, ordered[-1], ordered[-1] + 1, 2**32 - 1]
    numbers = np.append(rng.integers(0, 2 * limit, 5000), edges).astype(dtype)
    assert bitmaps._pays(ordered, numbers, 1)
    assert bitmaps.contains(ordered, numbers).tolist() == np.isin(numbers, ordered).tolist()
    rows = numbers.reshape(2, -1)
    assert bitmaps.count_before(ordered, rows).tolist() == ordered.searchsorted(rows).tolist()
