"""Readings, or pages of them, that can be gone through many times without being held in memory."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from tempfile import TemporaryFile, gettempdir
from typing import IO, Generic, TypeVar

BUNDLE = 500

T = TypeVar("T")


@dataclass(frozen=True)
class Spool(Generic[T]):
    file: IO[bytes]
    bundles: int

    def __iter__(self) -> Iterator[T]:
        """One pass at a time."""
        self.file.seek(0)
        for _ in range(self.bundles):
            yield from pickle.load(self.file)  # Safe: the file is this process's own.


@contextmanager
def spooled(items: Iterable[T], at_once: int = BUNDLE) -> Iterator[Spool[T]]:
    remaining, bundles = iter(items), 0
    with TemporaryFile() as file:
        while bundle := list(islice(remaining, at_once)):
            try:
                pickle.dump(bundle, file)
                file.flush()
            except OSError as error:  # The file has no name, and may be on another disk.
                with suppress(OSError):
                    file.close()
                raise OSError(error.errno, error.strerror, gettempdir()) from error
            bundles += 1
        yield Spool(file, bundles)
