"""Writing a file so that a crash or a power cut leaves the old one or the new one, whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import gettempdir
from typing import TYPE_CHECKING

from numerink.errors import InputError

if TYPE_CHECKING:
    from filelock import BaseFileLock


def check_output(path: Path, *inputs: Path | None) -> None:
    """Refuse, before any long work, a path that cannot be written or would replace an input."""
    _check_replaceable(path)
    if path.exists() and any(one and one.exists() and path.samefile(one) for one in inputs):
        raise InputError("this is also an input; write to another file", path)
    # Only a trial tells: permissions do not show a read-only disk, or Windows's access lists.
    with _temporary_in(next(filter(Path.exists, _real(path).parents), Path(path.anchor)), path):
        pass


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which becomes `path` if the block succeeds.

    It lies in a folder of its own, which may take other scratch files and is then removed.
    """
    _check_replaceable(path)
    real = _real(path)
    real.parent.mkdir(parents=True, exist_ok=True)
    with _temporary_in(real.parent, path) as temporary:
        yield temporary
        _sync(temporary, os.O_RDWR)
        temporary.replace(real)
    with suppress(OSError):  # Windows, and some network drives, cannot sync a folder.
        _sync(real.parent, os.O_RDONLY)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Give a private, empty folder. If a kill leaves it, the next run that needs one removes it."""
    with _locked_scratch(_new_scratch(Path(gettempdir()))) as scratch:
        (folder := scratch / "new").mkdir(0o700)
        yield folder


@contextmanager
def claiming(path: Path) -> Iterator[None]:
    """Keep a second run from the same output, where one would replace the other's result."""
    from filelock import FileLock, Timeout

    real = _real(path)
    real.parent.mkdir(parents=True, exist_ok=True)
    lock_file = real.with_name(f".{real.name}.lock")
    try:
        lock = FileLock(lock_file, timeout=0).acquire()
    except Timeout:
        problem = "another run is making this file; wait for it, or write to another"
        raise InputError(problem, path) from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # On Windows, releasing the lock removes it.
                lock_file.unlink()


def _check_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError("this is a folder or a device; name the file to write", path)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("the file is read-only; write to another file", path)
    if blocking := next(filter(Path.is_file, path.parents), None):
        raise InputError(f"{blocking} is a file, not a folder; write somewhere else", path)


def _real(path: Path) -> Path:
    """Follow any links. `Path.resolve` would raise a RuntimeError for a circle of them."""
    return Path(os.path.realpath(path))


def _sync(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _temporary_in(folder: Path, path: Path) -> Iterator[Path]:
    """Give a stand-in for `path`, which the system's errors call by the name of `path`."""
    scratch = _new_scratch(folder)
    temporary = scratch / f"new{path.suffix}"  # Libraries choose the format by the ending.
    try:
        with _locked_scratch(scratch):
            # A private file stays private.
            mode = path.stat().st_mode & 0o777 | 0o600 if path.exists() else 0o666
            temporary.touch(mode)
            yield temporary
    except OSError as error:
        if error.errno and scratch.name in str(error.filename or scratch):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def _new_scratch(folder: Path) -> Path:
    return folder / f".numerink-{secrets.token_hex(4)}.part"


@contextmanager
def _locked_scratch(scratch: Path) -> Iterator[Path]:
    _remove_abandoned(scratch.parent)
    scratch.mkdir()
    try:
        with _lock_of(scratch):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@lru_cache  # Once, or each of a folder's thousands of overlays would list all the others.
def _remove_abandoned(folder: Path) -> None:
    """Remove what killed writers have left. A live one locks its folder before it writes."""
    for scratch in {file.parent for file in folder.glob(".numerink-????????.part/new*")}:
        with suppress(OSError):  # It is in use, or another user's.
            with _lock_of(scratch):
                pass
            shutil.rmtree(scratch)


def _lock_of(scratch: Path) -> "BaseFileLock":
    from filelock import FileLock  # Slow to import, and printing a result does without it.

    return FileLock(scratch / "lock", timeout=0)
