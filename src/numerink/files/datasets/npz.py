"""Data sets in NumPy's .npz archives."""

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.datasets.dataset import Dataset, Splits, check_bytes, from_arrays
from numerink.files.opening import opened

_PAIRS = (("images", "labels"), ("x", "y"))
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)


def read_npz(path: Path) -> Splits:
    with opened(path) as file:
        try:
            with NpzFile(file, allow_pickle=False) as archive:
                assert archive.zip is not None
                check_bytes(sum(member.file_size for member in archive.zip.infolist()), path)
                return _splits(archive, path)
        except _DAMAGE as error:
            raise InputError("this is not a whole .npz archive; save it again", path) from error


def _splits(archive: NpzFile, path: Path) -> Splits:
    keys = {key.lower(): key for key in archive.files}

    def array(name: str) -> NDArray[Any]:
        try:
            return np.asarray(archive[keys[name]])
        except (ValueError, MemoryError, OverflowError, SyntaxError, TokenError) as error:
            raise InputError(
                f"'{keys[name]}' is pickled or damaged; save it as an array of numbers or text",
                path,
            ) from error

    def dataset(*patterns: str) -> Dataset | None:
        for inputs, labels in ([p.format(n) for n in pair] for p in patterns for pair in _PAIRS):
            if inputs in keys and labels in keys:
                return from_arrays(array(inputs), array(labels), path)
        return None

    if train := dataset("{}_train", "train_{}"):
        return Splits(train, dataset("{}_test", "test_{}"))
    if whole := dataset("{}"):
        return _divided(whole, array("split")) if "split" in keys else Splits(whole, None)
    raise InputError(
        f"it holds {', '.join(archive.files[:8]) or 'nothing'}; "
        "name the arrays images and labels, x and y, or x_train and y_train",
        path,
    )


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
