"""A data set kept as one folder of pictures for each class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from numerink.errors import InputError
from numerink.files.datasets.dataset import Dataset
from numerink.files.listing import entries_of
from numerink.files.pictures import open_picture, pictures_in


@dataclass(frozen=True)
class PictureFiles(Sequence[NDArray[np.uint8]]):
    """Grey pictures that are read one at a time, since a folder of photos may not fit in memory."""

    paths: Sequence[Path]
    open: Callable[[Path], Image.Image] = open_picture

    def __len__(self) -> int:
        return len(self.paths)

    @overload
    def __getitem__(self, index: int) -> NDArray[np.uint8]: ...
    @overload
    def __getitem__(self, index: slice) -> "PictureFiles": ...
    def __getitem__(self, index: int | slice) -> "NDArray[np.uint8] | PictureFiles":
        if isinstance(index, slice):
            return PictureFiles(self.paths[index], self.open)
        return np.asarray(self.open(self.paths[index]).convert("L"))


def read_class_folders(folder: Path) -> Dataset:
    """List the pictures in each subfolder, with its name as their label."""
    paths = [
        (path, entry.name)
        for entry in entries_of(folder)
        if entry.is_dir()
        for path in pictures_in(entry)
    ]
    if not paths:
        raise InputError(
            "no data set is here; it needs IDX, CSV or .npz files, or a subfolder of pictures "
            "for each class",
            folder,
        )
    pictures, labels = zip(*paths, strict=True)
    return Dataset(PictureFiles(pictures), np.array(labels), str(folder))
