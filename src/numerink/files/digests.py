"""Knowing a file by its content, since names, sizes and times can all mislead."""

import hashlib
import os
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, cast

from numerink.errors import InputError
from numerink.files.opening import StrPath


class ChangedError(InputError):
    """A file no longer holds what it held when it was listed."""

    def __init__(self, file: StrPath) -> None:
        super().__init__("the file has changed since it was listed; read it again", file)


def digest_of(path: StrPath) -> str | None:
    """Return the file's SHA-256, or None for what cannot be known again, such as a pipe."""
    try:
        if not Path(path).is_file():
            return None
        with Path(path).open("rb") as file:
            return _sha256(file)
    except OSError:  # Reading it will name the cause.
        return None


class ContentCheck:
    """A check that an open file has a digest, which hashes it again only after it was touched."""

    def __init__(self, file: BinaryIO, digest: str | None, name: StrPath) -> None:
        self._file, self._digest, self._name = file, digest, name
        self._checked_at: tuple[int, int, int] | None = None

    def __call__(self) -> None:
        status = os.fstat(self._file.fileno())
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if self._digest and stamp != self._checked_at:
            if _sha256(self._file) != self._digest:
                raise ChangedError(self._name)
            self._checked_at = stamp


def _sha256(file: BinaryIO) -> str:
    position = file.tell()
    file.seek(0)
    digest = hashlib.file_digest(cast(BufferedIOBase, file), "sha256")
    file.seek(position)
    return digest.hexdigest()
