"""Readings that can be gone through many times without being held in memory."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

from numerink.records import Reading

BUNDLE = 500


@dataclass(frozen=True)
class Spool:
    file: IO[bytes]
    bundles: int

    def __iter__(self) -> Iterator[Reading]:
        """One pass at a time."""
        self.file.seek(0)
        for _ in range(self.bundles):
            yield from pickle.load(self.file)  # Safe: the file is this process's own.


@contextmanager
def spooled(readings: Iterable[Reading]) -> Iterator[Spool]:
    remaining, bundles = iter(readings), 0
    with TemporaryFile() as file:
        while bundle := list(islice(remaining, BUNDLE)):
            pickle.dump(bundle, file)
            bundles += 1
        yield Spool(file, bundles)
