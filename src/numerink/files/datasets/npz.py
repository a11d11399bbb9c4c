"""Data sets in NumPy's .npz archives."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.arrays import opened_arrays
from numerink.files.datasets.dataset import Dataset, Splits, from_arrays

_PAIRS = (("images", "labels"), ("x", "y"))


def read_npz(path: Path) -> Splits:
    """Read an archive's examples, split by the arrays' names or by an array `split`."""

    def dataset(*patterns: str) -> Dataset | None:
        for inputs, labels in ([p.format(n) for n in pair] for p in patterns for pair in _PAIRS):
            if inputs in arrays and labels in arrays:
                return from_arrays(arrays[inputs], arrays[labels], path)
        return None

    with opened_arrays(path) as arrays:
        if train := dataset("{}_train", "train_{}"):
            return Splits(train, dataset("{}_test", "test_{}"))
        if whole := dataset("{}"):
            return _divided(whole, arrays["split"]) if "split" in arrays else Splits(whole, None)
        raise arrays.misnamed("images and labels, x and y, or x_train and y_train")


def _divided(whole: Dataset, split: NDArray[Any]) -> Splits:
    split = split.astype(str)
    if split.shape != (len(whole),) or not np.isin(split, ("train", "test")).all():
        raise InputError("'split' must say 'train' or 'test' for each example", whole.name)
    is_test = split == "test"
    if is_test.all() or not is_test.any():
        return Splits(whole, None)
    inputs = np.asarray(whole.inputs)
    return Splits(
        Dataset(inputs[~is_test], whole.labels[~is_test], whole.name),
        Dataset(inputs[is_test], whole.labels[is_test], whole.name),
    )
