"""A data set in a zip archive, which is read as the folder that it unpacks to."""

import errno
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from PIL import Image

from numerink.errors import InputError
from numerink.files.arrays import ZIP_DAMAGE, check_bytes
from numerink.files.atomic import scratch_folder
from numerink.files.datasets.class_folders import PictureFiles
from numerink.files.datasets.dataset import Dataset, Splits
from numerink.files.pictures import open_picture

MAX_MEMBERS = 1_000_000


def read_zip(path: Path, read_folder: Callable[[Path], Splits]) -> Splits:
    """Unpack into a temporary folder. Its files go by names like `data.zip/train_in.csv`."""
    with scratch_folder() as folder:
        archive, members = _unpack(path, folder)
        try:
            splits = read_folder(folder)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), str(path))) from None

    def from_archive(shown: Path) -> Image.Image:
        return open_picture(archive.read(members[shown]), str(shown))

    def renamed(data: Dataset) -> Dataset:
        if isinstance(pictures := data.inputs, PictureFiles):
            paths = [path / picture.relative_to(folder) for picture in pictures.paths]
            data = replace(data, inputs=PictureFiles(paths, from_archive))
        return replace(data, name=data.name.replace(str(folder), str(path)))

    return Splits(renamed(splits.train), renamed(splits.test) if splits.test else None)


def _unpack(path: Path, folder: Path) -> tuple[ZipFile, dict[Path, str]]:
    """Return the open archive, and each member's name in it by the path that messages show."""
    try:
        archive = ZipFile(path)
        if len(archive.filelist) > MAX_MEMBERS:
            raise InputError(f"it holds over {MAX_MEMBERS:,} files; use a part of them", path)
        check_bytes(sum(member.file_size for member in archive.filelist), path)
        extract = partial(archive.extract, path=folder)
        return archive, {
            path / Path(extract(name)).relative_to(folder): name for name in archive.namelist()
        }
    except ZIP_DAMAGE as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        problem = "the archive is damaged or has a password; unpack it, and give the folder"
        raise InputError(problem, path) from error
