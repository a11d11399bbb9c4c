"""What a folder holds, as a person sees it: in natural order, without the hidden clutter."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from numerink.errors import InputError

# The shadows in a zip file made on a Mac, a Synology's thumbnails, and what Windows hides.
_CLUTTER = {
    "__macosx",
    "@eadir",
    "$recycle.bin",
    "system volume information",
    "desktop.ini",
    "thumbs.db",
}


class Unlisted(NamedTuple):
    """A folder whose entries could not be listed."""

    folder: Path
    error: InputError


def entries_of(folder: Path) -> list[Path]:
    """List the files and folders directly inside `folder`, with `2.png` before `10.png`."""
    try:
        entries = [entry for entry in folder.iterdir() if not _is_hidden(entry.name)]
    except OSError as error:
        raise InputError(f"cannot be listed ({error.strerror}); check the path", folder) from None
    return sorted(entries, key=lambda entry: (_natural_key(entry.name), entry.name))


def walk(path: Path, taken: set[Path]) -> Iterator[Path | Unlisted]:
    """Yield the files at or under `path`, but for those in `taken`, which gains each real path.

    Nothing is visited twice, so a file is not counted twice and a link cannot lead round.
    """
    real = Path(os.path.realpath(path))  # `resolve` raises for a link to itself.
    if real in taken:
        return
    taken.add(real)
    if not path.is_dir():
        yield path
        return
    try:
        entries = entries_of(path)
    except InputError as error:
        yield Unlisted(path, error)
        return
    for entry in entries:
        yield from walk(entry, taken)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _natural_key(name: str) -> list[str | int]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if part.isdecimal() else part for part in parts]
