"""The named arrays of a NumPy .npz archive, read without unpickling anything."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.opening import StrPath, opened

MAX_ARRAY_BYTES = 4 * 10**9
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)


class Arrays(Mapping[str, NDArray[Any]]):
    """An open archive's arrays by their names in lower case, each read when it is asked for."""

    def __init__(self, archive: NpzFile, path: StrPath) -> None:
        self._archive, self._path = archive, path
        self._names = {name.lower(): name for name in archive.files}

    def __getitem__(self, name: str) -> NDArray[Any]:
        try:
            return np.asarray(self._archive[self._names[name]])
        except (ValueError, MemoryError, OverflowError, SyntaxError, TokenError) as error:
            raise InputError(
                f"'{self._names[name]}' is pickled or damaged, and numerink never opens a pickle; "
                "save it as an array of numbers or text",
                self._path,
            ) from error

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def misnamed(self, wanted: str) -> InputError:
        """Make the error for an archive that lacks the `wanted` names."""
        found = ", ".join(self._archive.files[:8]) or "nothing"
        return InputError(f"it holds {found}; name the arrays {wanted}", self._path)


@contextmanager
def opened_arrays(path: StrPath) -> Iterator[Arrays]:
    """Open an archive whose unpacked size is within the limit."""
    with opened(path) as file:
        try:
            with NpzFile(file, allow_pickle=False) as archive:
                assert archive.zip is not None
                check_bytes(sum(member.file_size for member in archive.zip.infolist()), path)
                yield Arrays(archive, path)
        except ZIP_DAMAGE as error:
            raise InputError("this is not a whole .npz archive; save it again", path) from error


def check_bytes(count: int, source: StrPath) -> None:
    """Refuse data that would unpack to more than the limit."""
    if count > MAX_ARRAY_BYTES:
        limit = f"{MAX_ARRAY_BYTES / 10**9:g} GB"
        raise InputError(f"the data unpacks to more than {limit}; use a part of it", source)
