"""Working out what kind of data set a name, a file or a folder is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from numerink.errors import InputError
from numerink.files.datasets.class_folders import read_class_folders
from numerink.files.datasets.dataset import Dataset, Splits
from numerink.files.datasets.idx import idx_prefix, idx_role, read_idx_pair
from numerink.files.datasets.npz import read_npz
from numerink.files.datasets.tables import (
    TABLE_SUFFIXES,
    is_inputs_file,
    read_labelled_table,
    read_table_pair,
)
from numerink.files.datasets.zipped import read_zip
from numerink.files.listing import entries_of
from numerink.files.opening import StrPath
from numerink.files.pickles import PICKLE_SUFFIXES, refuse_pickle
from numerink.files.pictures import pictures_in

SAMPLE_PATH = Path(__file__).parents[2] / "data" / "sample.npz"
_TRAIN_WORDS = {"train", "training"}
_TEST_WORDS = {"test", "testing", "t10k"}
_EMNIST = re.compile(r"emnist-(balanced|byclass|bymerge|digits|letters|mnist)-(train|test)", re.I)


def load_data(
    source: StrPath = "sample",
    target: str = "",
    *,
    numeric: bool = False,
    columns: Sequence[str] = (),
) -> Splits:
    """Read "sample", "mnist", a file or a folder, in any format of docs/formats.md.

    In one CSV file of inputs and labels, `target` is the heading or number of the labels' column.
    If nothing names one, `numeric` takes the last, where otherwise we look for an end that holds
    classes. If that file has all the headings `columns`, those are the inputs.
    """
    reader = _Reader(target.strip().lower(), numeric, columns)
    if source == "sample":
        return _named(reader.read(SAMPLE_PATH), "sample")
    if source == "mnist":
        from numerink.files.datasets.download import fetch_mnist  # pooch is slow to import.

        return _named(reader.read(fetch_mnist()), "mnist")
    if not Path(source).exists():
        raise InputError("there is no such file or folder; give one, 'sample' or 'mnist'", source)
    splits = reader.read(Path(source))
    if not splits.test:
        return splits
    _check_alike(splits.train, splits.test)
    return Splits(splits.train, splits.test.with_columns(splits.train.columns))


@dataclass(frozen=True)
class _Reader:
    target: str
    numeric: bool
    columns: Sequence[str]

    def read(self, path: Path) -> Splits:
        if path.is_dir():
            return self._read_folder(path)
        refuse_pickle(path)
        if path.suffix.lower() == ".zip":
            return read_zip(path, self._read_unpacked)
        if path.suffix.lower() == ".npz":
            return read_npz(path)
        if idx_role(path) == "images":
            data = read_idx_pair(path)
        elif is_inputs_file(path):
            data = read_table_pair(path)
        elif path.suffix.lower() in TABLE_SUFFIXES:
            data = read_labelled_table(path, self.target, self.numeric, self.columns)
        else:
            remedy = "give a CSV, .npz, .zip or IDX images file"
            raise InputError(f"this is not a data set; {remedy}", path)
        if data.is_pictures and _EMNIST.search(path.name):  # It stores them column by column.
            data = replace(data, inputs=np.asarray(data.inputs).swapaxes(1, 2).copy())
        return Splits(data, None)

    def _read_unpacked(self, folder: Path) -> Splits:
        """Read an archive's contents, which are often wrapped in a folder of their own."""
        subfolders = [entry for entry in entries_of(folder) if entry.is_dir()]
        if len(subfolders) == 1 and not _parts_of(folder):
            held = entries_of(subfolders[0])
            if _parts_of(subfolders[0]) or any(entry.is_dir() for entry in held):
                return self._read_unpacked(subfolders[0])
        return self._read_folder(folder)

    def _read_folder(self, folder: Path) -> Splits:
        parts = _parts_of(folder)
        if not parts:
            return Splits(read_class_folders(folder), None)
        if len(parts) == 1:
            return self.read(parts[0])
        train = [part for part in parts if _words(part) & _TRAIN_WORDS]
        test = [part for part in parts if _words(part) & _TEST_WORDS]
        if len(train) != 1 or len(test) > 1 or train == test:
            names = ", ".join(part.name for part in parts[:4]) + (", …" if len(parts) > 4 else "")
            problem = f"there are several data sets here ({names}); name one of them"
            raise InputError(problem, folder)
        return Splits(self.read(train[0]).train, self.read(test[0]).train if test else None)


def _parts_of(folder: Path) -> list[Path]:
    """List the files or folders that each hold a split; none if the subfolders are classes."""
    entries = entries_of(folder)
    files = [entry for entry in entries if entry.is_file()]
    subfolders = [entry for entry in entries if entry.is_dir()]
    # Some tools keep each IDX file both packed and unpacked.
    if idx_files := {idx_prefix(file): file for file in files if idx_role(file) == "images"}:
        return list(idx_files.values())
    if inputs_files := [file for file in files if is_inputs_file(file)]:
        return inputs_files
    splits = [entry for entry in subfolders if entry.name.lower() in _TRAIN_WORDS | _TEST_WORDS]
    if splits:
        return splits
    if sum(any(pictures_in(subfolder)) for subfolder in subfolders) > 1:
        return []
    tables = [file for file in files if file.suffix.lower() in (".csv", ".tsv", ".npz")]
    return tables or [file for file in files if file.suffix.lower() in PICKLE_SUFFIXES][:1]


def _words(path: Path) -> set[str]:
    return set(re.split(r"[\W_]", path.name.lower()))


def _check_alike(train: Dataset, test: Dataset) -> None:
    if isinstance(train.inputs, np.ndarray) and isinstance(test.inputs, np.ndarray):
        shapes = ["×".join(map(str, inputs.shape[1:])) for inputs in (test.inputs, train.inputs)]
        if shapes[0] != shapes[1]:
            raise InputError(
                f"the test examples have {shapes[0]} values but the training examples "
                f"{shapes[1]}; make them the same size",
                test.name,
            )


def _named(splits: Splits, name: str) -> Splits:
    test = replace(splits.test, name=name) if splits.test else None
    return Splits(replace(splits.train, name=name), test)
