"""Pages that can be gone through many times without being held in memory."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryFile, gettempdir
from typing import IO, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Spool(Generic[T]):
    file: IO[bytes]
    count: int

    def __iter__(self) -> Iterator[T]:
        # One pass at a time.
        self.file.seek(0)
        for _ in range(self.count):
            yield pickle.load(self.file)  # Safe: the file is this process's own.


@contextmanager
def spooled(items: Iterable[T]) -> Iterator[Spool[T]]:
    count = 0
    with TemporaryFile() as file:
        for item in items:
            try:
                pickle.dump(item, file)
                file.flush()
            except OSError as error:  # The file has no name, and may be on another disk.
                with suppress(OSError):
                    file.close()
                raise OSError(error.errno, error.strerror, gettempdir()) from error
            count += 1
        yield Spool(file, count)
