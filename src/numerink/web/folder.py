"""The folder that is served: the user's files, and a hidden folder of our own inside it."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock, Timeout

from numerink.batch.inputs import SUFFIXES
from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.documents import open_document
from numerink.files.listing import Unlisted, entries_of, walk
from numerink.forms.form import companions_of
from numerink.page import FailedPage

Stamp: TypeAlias = tuple[int, int]
"""A file's size, and when it was last written."""

LONGEST_NAME = 200  # Bytes. File systems stop at 255.

_UNFIT_FOR_NAMES = re.compile(r'[\x00-\x1f<>:"|?*]|^\.|^(?=(con|prn|aux|nul|com\d|lpt\d)\.)', re.I)
_NAMING = threading.Lock()


@dataclass(frozen=True)
class Folder:
    path: Path
    aids: tuple[Path, ...] = ()
    """Files that may be in it but are no pages, such as a form's pictures."""

    @property
    def own(self) -> Path:
        """Our own subfolder. It is hidden, so that `read` does not take its crops for pages."""
        return self.path / ".numerink"

    @property
    def corrections(self) -> Path:
        return self.own / "corrections"

    @property
    def taught_reader(self) -> Path:
        return self.own / "taught.safetensors"

    @property
    def draft(self) -> Path:
        """The picture of the form that was drafted last."""
        return self.own / "forms" / "draft.png"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep out a second server, which would write over this one's corrections."""
        self.own.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.own / "server.lock", timeout=0).acquire()
        except Timeout:
            problem = "cannot be locked, as another `numerink serve` has it; stop that one"
            raise InputError(problem, self.path) from None
        with lock:
            yield

    def forms(self) -> list[str]:
        """List the names of the files in it that may be forms."""
        return [path.name for path in entries_of(self.path) if path.suffix.lower() == ".toml"]

    def stamps(self) -> dict[str, Stamp | FailedPage]:
        """List its pictures and PDFs in natural order, each with what tells that it has changed."""
        aids = (
            *self.aids,
            *(aid for form in self.forms() for aid in companions_of(self.path / form)),
        )
        stamps: dict[str, Stamp | FailedPage] = {}
        for entry in walk(self.path, {aid.resolve() for aid in aids}):
            if isinstance(entry, Unlisted):
                stamps[str(entry.folder)] = FailedPage(str(entry.folder), None, str(entry.error))
            elif entry.suffix.lower() in SUFFIXES:
                stamps[str(entry)] = _stamp_of(entry)
        return stamps

    def add(self, content: bytes, name: str) -> str:
        """Save an upload under a plain name that no other file has, and return its path."""
        stem, suffix = _plain(name)
        if not content:
            raise InputError("the file is empty; save or copy it again", name)
        with open_document(content, name) as document:
            document.page(1)
        if suffix.lower() not in SUFFIXES:
            raise InputError("the name has no picture's ending; end it in .jpg, .png or .pdf", name)
        names = (f"{stem} ({n}){suffix}" if n > 1 else stem + suffix for n in count(1))
        paths = map(self.path.joinpath, names)
        with _NAMING:
            path = next(path for path in paths if not path.exists() or _holds(path, content))
            if not path.exists():
                with replacing(path) as temporary:
                    temporary.write_bytes(content)
        return str(path)


def _stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:  # Reading it will name the cause.
        return 0, 0
    return status.st_size, status.st_mtime_ns


def _holds(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content


def _plain(name: str) -> tuple[str, str]:
    """Return a stem and an ending that any system takes, with no folder in them."""
    plain = Path(_UNFIT_FOR_NAMES.sub("_", re.split(r"[/\\]", name)[-1]))
    return plain.stem.encode()[:LONGEST_NAME].decode(errors="ignore"), plain.suffix
