"""Opening a user's file, with the system's complaints turned into our own errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from numerink.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def opened(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file that has something in it, to read its bytes."""
    if Path(path).is_dir():
        raise InputError("this is a folder; name a file inside it", path)
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (the caller's own errors must pass through)
    except FileNotFoundError:
        raise InputError("there is no such file; check its name and folder", path) from None
    except OSError as error:
        raise InputError(f"cannot be opened ({error.strerror}); check the path", path) from None
    with file:
        if not file.peek(1):
            raise InputError("the file is empty; save or copy it again", path)
        yield file
