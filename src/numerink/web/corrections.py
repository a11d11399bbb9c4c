"""A person's corrections on disk, in a folder that `numerink teach` takes.

docs/browser.md describes the format. Every later release must open it whole.
"""

import json
import logging
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from PIL import Image

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.labelled import LABELS
from numerink.files.listing import entries_of
from numerink.files.pictures import save_picture
from numerink.page import Box
from numerink.reader.alphabet import FOREIGN
from numerink.reader.teaching import LONGEST_LABEL
from numerink.reader.verdicts import WELL_FORMED

FORMAT = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Correction:
    """It is tied to a place on the paper, not to a reading, so it outlives any reader."""

    box: Box
    text: str | None
    """None removes what was read there."""
    confirmed: bool = False
    """The same text was given twice running."""

    @property
    def is_teachable(self) -> bool:
        """An emptied cell is not: people also empty what they only do not want."""
        text = self.text or ""
        is_number = text.isascii() and len(text) <= LONGEST_LABEL and WELL_FORMED.fullmatch(text)
        return bool(is_number) or text in (FOREIGN, "-")

    def as_json(self) -> dict[str, object]:
        entry: dict[str, object] = {"box": self.box, "text": self.text}
        return entry | {"confirmed": True} if self.confirmed else entry


class Corrections:
    """A page's `key` is made of its file's content and its number, so files may be renamed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "pages").mkdir(parents=True, exist_ok=True)
        files = (path for path in entries_of(folder / "pages") if path.suffix == ".json")
        loaded = {path.stem: _load(path) for path in files}
        self._damaged = {key for key, page in loaded.items() if page is None}
        self._pages = {key: page or [] for key, page in loaded.items()}
        self._labels = {key: self._labels_of(key, page) for key, page in self._pages.items()}
        self._save_labels()  # A crash may have come between a page and its labels.

    def of(self, key: str) -> list[Correction]:
        return self._pages.get(key, [])

    @property
    def example_count(self) -> int:
        return sum(map(len, self._labels.copy().values()))

    def put(self, key: str, place: str, correction: Correction, crop: Image.Image) -> None:
        """`place` names the page for a person who opens its file."""
        if correction.is_teachable:
            save_picture(crop.convert("L"), self.folder / _crop_name(key, correction.box))
        former = (other.text or "" for other in self.of(key) if other.box == correction.box)
        correction = replace(correction, confirmed=(correction.text or "") in former)
        self._save(key, place, [*self._without(key, correction.box), correction])

    def take_back(self, key: str, place: str, box: Box) -> None:
        self._save(key, place, self._without(key, box))
        (self.folder / _crop_name(key, box)).unlink(missing_ok=True)

    def _without(self, key: str, box: Box) -> list[Correction]:
        return [correction for correction in self.of(key) if correction.box != box]

    def _save(self, key: str, place: str, corrections: list[Correction]) -> None:
        entries = [correction.as_json() for correction in corrections]
        content = {"format": FORMAT, "page": place, "corrections": entries}
        file = self.folder / "pages" / f"{key}.json"
        if key in self._damaged:
            _set_aside(file)
            self._damaged.remove(key)
        with replacing(file) as path:
            path.write_text(json.dumps(content) + "\n", encoding="utf-8")
        self._pages[key], self._labels[key] = corrections, self._labels_of(key, corrections)
        self._save_labels()

    def _save_labels(self) -> None:
        rows = (row for key in sorted(self._labels) for row in self._labels[key])
        with replacing(self.folder / LABELS) as path:
            path.write_text("file\ttext\n" + "".join(rows), encoding="utf-8")

    def _labels_of(self, key: str, corrections: list[Correction]) -> list[str]:
        """A crop that is lost or empty is left out, or it would stop all teaching."""
        texts = {_crop_name(key, c.box): c.text for c in corrections if c.is_teachable}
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


def _load(path: Path) -> list[Correction] | None:
    """Return None for a damaged file."""
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        if content["format"] <= FORMAT:
            return [_correction(**entry) for entry in content["corrections"]]
    except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        log.warning("The corrections in %s are damaged (%s), and are left out.", path, error)
        return None
    raise InputError("a newer numerink wrote these corrections; upgrade to open them", path)


def _correction(box: list[int], text: object, confirmed: object = False) -> Correction:
    left, top, right, bottom = map(int, box)
    typed = None if text is None else str(text)
    return Correction((left, top, right, bottom), typed, bool(confirmed))
