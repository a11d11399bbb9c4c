"""A person's edits on disk, in a folder that `numerink teach` takes.

docs/browser.md describes the format. Every later release must open it whole.
"""

import json
import logging
import os
from itertools import count
from pathlib import Path

import msgspec
from PIL import Image

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.digests import digest_of
from numerink.files.labelled import LABELS
from numerink.files.listing import entries_of
from numerink.files.pictures import open_picture, save_picture
from numerink.page import Box
from numerink.web.corrections.edits import Edits

FORMAT = 2  # Each format has only added keys, so an earlier one is read as this one.

_DAMAGE = OSError, ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError

log = logging.getLogger(__name__)


class EditStore:
    """Each page's edits, under a key of its file's content and its number, not of its name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "pages").mkdir(parents=True, exist_ok=True)
        files = [path for path in entries_of(folder / "pages") if path.suffix == ".json"]
        # By age, so that of several versions of one file the latest comes last.
        loaded = {path.stem: _load(path) for path in sorted(files, key=os.path.getmtime)}
        self._damaged = {key for key, content in loaded.items() if content is None}
        self._names = {key: content[0] for key, content in loaded.items() if content}
        self._edits = {key: content[1] for key, content in loaded.items() if content}
        self._labels = {key: self._labels_of(key) for key in self._edits}
        self._save_labels()  # A crash may have come between a page and its labels.

    def of(self, key: str) -> Edits:
        return self._edits.get(key, Edits())

    def name_of(self, key: str) -> str:
        """Return what a page was called when it was last saved."""
        return self._names[key]

    @property
    def example_count(self) -> int:
        return sum(map(len, self._labels.copy().values()))

    @property
    def notices(self) -> list[str]:
        files = (f"{self.folder / 'pages' / key}.json" for key in sorted(self._damaged))
        return [f"The corrections in {file} are damaged, and are left out." for file in files]

    @property
    def edited(self) -> list[str]:
        """The keys of the pages that have edits, the one that was saved last at the end."""
        return [key for key in self._names.copy() if self.of(key) != Edits()]

    def thumbnail(self, key: str) -> Image.Image | None:
        try:
            return open_picture(self._thumbnail_file(key)).convert("L")
        except InputError:  # Format 1 kept none.
            return None

    def looks_of(self, key: str) -> str | None:
        """Return the digest of a page's thumbnail, if it has one."""
        return digest_of(self._thumbnail_file(key))

    def save_thumbnail(self, key: str, thumbnail: Image.Image) -> None:
        save_picture(thumbnail, self._thumbnail_file(key))

    def save_crop(self, key: str, box: Box, crop: Image.Image) -> None:
        """Keep the picture that makes a correction in that box an example to teach with."""
        save_picture(crop, self.folder / _crop_name(key, box))

    def save(self, key: str, name: str, edits: Edits) -> None:
        """Write a page's edits, and sync them. `name` is what the page is called now."""
        content = {"format": FORMAT, "page": name} | msgspec.to_builtins(edits)
        file = self.folder / "pages" / f"{key}.json"
        if key in self._damaged:
            _set_aside(file)
            self._damaged.remove(key)
        with replacing(file) as path:
            path.write_text(json.dumps(content) + "\n", encoding="utf-8")
        self._names.pop(key, None)  # The latest stays last.
        self._names[key], self._edits[key] = name, edits
        if (labels := self._labels_of(key)) != self._labels.get(key, []):
            self._labels[key] = labels
            self._save_labels()

    def _thumbnail_file(self, key: str) -> Path:
        return self.folder / "thumbnails" / f"{key}.jpg"

    def _save_labels(self) -> None:
        rows = (row for key in sorted(self._labels) for row in self._labels[key])
        with replacing(self.folder / LABELS) as path:
            path.write_text("file\ttext\n" + "".join(rows), encoding="utf-8")

    def _labels_of(self, key: str) -> list[str]:
        """List a page's examples. One whose crop is lost or empty would stop all teaching."""
        texts = {_crop_name(key, c.box): c.text for c in self.of(key).corrections if c.is_teachable}
        return [
            f"{crop}\t{text}\n" for crop, text in texts.items() if _has_content(self.folder / crop)
        ]


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _set_aside(path: Path) -> None:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    if path.exists():
        path.rename(next(name for name in names if not name.exists()))


def _crop_name(key: str, box: Box) -> str:
    return f"crops/{key}-{'-'.join(map(str, box))}.png"


def _load(path: Path) -> tuple[str, Edits] | None:
    """Return a page's name and its edits, or None for a damaged file."""
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        if content["format"] <= FORMAT:
            return str(content.get("page")), msgspec.convert(content, Edits)
    except _DAMAGE as error:
        log.warning("The corrections in %s are damaged (%s), and are left out.", path, error)
        return None
    raise InputError("a newer numerink wrote these corrections; upgrade to open them", path)
