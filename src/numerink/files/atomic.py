"""Writing a file so that a crash leaves the old one or the new one, never half of either."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numerink.errors import InputError


def check_output(path: Path, *inputs: Path | None) -> None:
    """Refuse, before any long work, a path that cannot be a file or would replace an input."""
    if path.is_dir():
        raise InputError("this is a folder; name the file to write", path)
    if blocking := next((parent for parent in path.parents if parent.is_file()), None):
        raise InputError(f"{blocking} is a file, not a folder; write somewhere else", path)
    if path.exists() and any(one and one.exists() and path.samefile(one) for one in inputs):
        raise InputError("this is also an input; write to another file", path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The ending is kept because libraries choose the format by it.
    temporary = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
