"""A person's corrections on disk, in a folder that `numerink teach` takes.

docs/browser.md describes the format. Every later release must open it whole.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from PIL import Image

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.labelled import LABELS
from numerink.files.listing import entries_of
from numerink.files.pictures import save_picture
from numerink.reader.alphabet import FOREIGN
from numerink.reader.teaching import LONGEST_LABEL
from numerink.reader.verdicts import WELL_FORMED
from numerink.records import Box

FORMAT = 1


@dataclass(frozen=True)
class Correction:
    """It is tied to a place on the paper, not to a reading, so it outlives any reader."""

    box: Box
    text: str | None
    """None removes what was read there."""

    @property
    def is_teachable(self) -> bool:
        """An emptied cell is not: people also empty what they only do not want."""
        text = self.text or ""
        is_number = text.isascii() and len(text) <= LONGEST_LABEL and WELL_FORMED.fullmatch(text)
        return bool(is_number) or text in (FOREIGN, "-")


class Corrections:
    """A page's `key` is made of its file's content and its number, so files may be renamed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "pages").mkdir(parents=True, exist_ok=True)
        files = (path for path in entries_of(folder / "pages") if path.suffix == ".json")
        self._pages = {path.stem: _load(path) for path in files}
        self._save_labels()  # A crash may have come between a page and its labels.

    def of(self, key: str) -> list[Correction]:
        return self._pages.get(key, [])

    @property
    def example_count(self) -> int:
        return sum(1 for _ in self._examples())

    def put(self, key: str, place: str, correction: Correction, crop: Image.Image) -> None:
        """`place` names the page for a person who opens its file."""
        if correction.is_teachable:
            save_picture(crop.convert("L"), self.folder / _crop_name(key, correction.box))
        self._save(key, place, [*self._without(key, correction.box), correction])

    def take_back(self, key: str, place: str, box: Box) -> None:
        self._save(key, place, self._without(key, box))
        (self.folder / _crop_name(key, box)).unlink(missing_ok=True)

    def _without(self, key: str, box: Box) -> list[Correction]:
        return [correction for correction in self.of(key) if correction.box != box]

    def _save(self, key: str, place: str, corrections: list[Correction]) -> None:
        content = {"format": FORMAT, "page": place, "corrections": list(map(asdict, corrections))}
        with replacing(self.folder / "pages" / f"{key}.json") as path:
            path.write_text(json.dumps(content) + "\n", encoding="utf-8")
        self._pages[key] = corrections
        self._save_labels()

    def _save_labels(self) -> None:
        rows = (f"{name}\t{text}\n" for name, text in self._examples())
        with replacing(self.folder / LABELS) as path:
            path.write_text("file\ttext\n" + "".join(rows), encoding="utf-8")

    def _examples(self) -> Iterator[tuple[str, str | None]]:
        for key, corrections in sorted(self._pages.items()):
            yield from ((_crop_name(key, c.box), c.text) for c in corrections if c.is_teachable)


def _crop_name(key: str, box: Box) -> str:
    return f"crops/{key}-{'-'.join(map(str, box))}.png"


def _load(path: Path) -> list[Correction]:
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        if content["format"] <= FORMAT:
            return [_correction(**entry) for entry in content["corrections"]]
    except (ValueError, KeyError, TypeError) as error:
        remedy = "restore the file, or move it away to go on without it"
        raise InputError(f"these corrections are damaged ({error}); {remedy}", path) from error
    raise InputError("a newer numerink wrote these corrections; upgrade to open them", path)


def _correction(box: list[int], text: object) -> Correction:
    left, top, right, bottom = map(int, box)
    return Correction((left, top, right, bottom), None if text is None else str(text))
