import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from numerink.estimators import NearestMean, NearestNeighbours, nearest


@given(st.integers(0, 999), st.integers(1, 9), st.integers(1, 50))
def test_they_agree_with_scikit_learn_at_any_block_size(seed, k, block):
    rng = np.random.default_rng(seed)
    x, y, queries = rng.normal(size=(40, 3)), rng.integers(0, 4, 40), rng.normal(size=(15, 3))
    ours, theirs = NearestNeighbours(k).fit(x, y), KNeighborsClassifier(k).fit(x, y)
    with patch.object(nearest, "BLOCK", block):
        assert (ours.neighbours(queries) == theirs.kneighbors(queries)[1]).all()
        assert ours.predict_proba(queries) == pytest.approx(theirs.predict_proba(queries))
        by_mean = NearestMean().fit(x, y).predict(queries)
    assert (by_mean == NearestCentroid().fit(x, y).predict(queries)).all()


def test_a_tied_vote_goes_to_the_smallest_label():
    assert NearestNeighbours(2).fit([[0], [3]], [7, 2]).predict([[1]]) == [2]


@pytest.mark.parametrize(("dtype", "offset"), [(np.uint8, 0), (np.float32, 1e7)])
def test_bytes_do_not_wrap_and_large_values_do_not_drown(dtype, offset):
    x, queries = np.array([[[250], [240], [0]], [[247], [243], [9]]]) + offset
    model = NearestNeighbours(1).fit(x.astype(dtype), [0, 1, 2])
    assert model.predict(queries.astype(dtype)).tolist() == [0, 1, 2]


def test_memory_does_not_grow_with_the_training_set(rng):
    def peak(count):
        model = NearestNeighbours().fit(rng.random((count, 4)), np.arange(count) % 3)
        tracemalloc.start()
        model.predict(rng.random((200, 4)))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(60_000) < 1.5 * peak(6_000)
