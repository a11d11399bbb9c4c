"""Writing a file so that a crash leaves the old one or the new one, never half of either."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from numerink.errors import InputError


def check_output(path: Path, *inputs: Path | None) -> None:
    """Refuse, before any long work, a path that cannot be written or would replace an input."""
    _check_replaceable(path)
    if path.exists() and any(one and one.exists() and path.samefile(one) for one in inputs):
        raise InputError("this is also an input; write to another file", path)
    # Only a trial tells: permissions do not show a read-only disk, or Windows's access lists.
    with _temporary_in(
        next(filter(Path.exists, _real(path).parents), Path(path.anchor)), path
    ) as trial:
        trial.touch()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which becomes `path` if the block succeeds."""
    _check_replaceable(path)
    real = _real(path)
    real.parent.mkdir(parents=True, exist_ok=True)
    with _temporary_in(real.parent, path) as temporary:
        if real.exists():
            temporary.touch(real.stat().st_mode & 0o777 | 0o600)  # A private file stays private.
        yield temporary
        temporary.replace(real)


def _check_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError("this is a folder or a device; name the file to write", path)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("the file is read-only; write to another file", path)
    if blocking := next(filter(Path.is_file, path.parents), None):
        raise InputError(f"{blocking} is a file, not a folder; write somewhere else", path)


def _real(path: Path) -> Path:
    """Where any links lead. `Path.resolve` would raise a RuntimeError for a circle of them."""
    return Path(os.path.realpath(path))


@contextmanager
def _temporary_in(folder: Path, path: Path) -> Iterator[Path]:
    """A stand-in for `path`, which the system's errors call by the name that the user knows."""
    # The ending is kept because libraries choose the format by it.
    temporary = folder / f".{secrets.token_hex(4)}{path.suffix}"
    try:
        yield temporary
    except OSError as error:
        if error.errno and str(error.filename or temporary) == str(temporary):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):  # It must not hide the error that led here.
            temporary.unlink()
