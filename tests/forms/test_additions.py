import numpy as np

from numerink.forms.additions import sums_in


def found_in(values, is_sure=True):
    return sums_in(values, np.broadcast_to(is_sure, values.shape), [range(values.shape[1])])


def test_a_total_takes_the_whole_run_above_it_and_any_pair(rng):
    values = rng.integers(1, 90, (12, 8)).astype(float)
    values[:, 1] = 0  # Nobody has used it yet.
    values[:, 5] = values[:, 1:5].sum(axis=1)
    values[:, 7] = values[:, 0] + values[:, 5]
    values[:2, 5] += 10  # Added up wrongly.
    assert found_in(values) == {5: [1, 2, 3, 4], 7: [0, 5]}


def test_only_sheets_that_were_read_clearly_count_against_a_sum(rng):
    values = rng.integers(1, 90, (12, 3)).astype(float)
    values[:4, 2] = values[:4, :2].sum(axis=1)
    assert found_in(values) == {}
    assert found_in(values, np.arange(12)[:, None] < 5) == {2: [0, 1]}


def test_chance_and_copies_are_no_sums(rng):
    values = rng.integers(0, 6, (25, 30)).astype(float)
    values[:, 3], values[:, 4] = 0, values[:, 2]
    assert found_in(values) == {}
