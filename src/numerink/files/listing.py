"""What a folder holds, as a person sees it: in natural order, without the hidden clutter."""

import re
from pathlib import Path

from numerink.errors import InputError


def entries_of(folder: Path) -> list[Path]:
    """The files and folders directly inside `folder`, with `2.png` before `10.png`."""
    try:
        entries = [entry for entry in folder.iterdir() if not _is_hidden(entry.name)]
    except OSError as error:
        raise InputError(f"cannot be listed ({error.strerror}); check the path", folder) from None
    return sorted(entries, key=lambda entry: (_natural_key(entry.name), entry.name))


def _is_hidden(name: str) -> bool:
    # Zip files made on a Mac unpack with a shadow of every file under __MACOSX.
    return name.startswith(".") or name == "__MACOSX"


def _natural_key(name: str) -> list[str | int]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if part.isdecimal() else part for part in parts]
