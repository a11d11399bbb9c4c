"""The pages of a folder as they now stand, and what a person can do to them."""

import hashlib
import os
import secrets
import threading
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace as changed
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PIL import Image

from numerink.checks.repeats import Repeats
from numerink.errors import InputError
from numerink.files.documents import PageOpener, Scan
from numerink.files.results.rows import name_of
from numerink.page import Box, FailedPage, Page
from numerink.web.corrections.carrying import carried, thumbnail_of
from numerink.web.corrections.changes import Change, Correcting
from numerink.web.corrections.edits import Correction, Edits
from numerink.web.corrections.store import EditStore
from numerink.web.folder import Folder
from numerink.web.mending.mender import Mender, Mends, Source
from numerink.web.review_page import ID_LENGTH, ReviewPage

PICTURES_KEPT = 3  # This page, the next one in the queue, and the last.
STEPS_KEPT = 1000


class Step(NamedTuple):
    """What it takes to undo one thing that a person did."""

    before: dict[str, Edits]
    """By the ids of the pages."""
    box: Box | None


class ReviewSession:
    """Any thread may use it. A `ReviewPage` never changes: a new one takes its place."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.store = folder, EditStore(folder.corrections)
        self.version = ""
        """It differs after every change, and after a restart."""
        self.steps: deque[Step] = deque(maxlen=STEPS_KEPT)
        self._pages: dict[str, ReviewPage] = {}
        self._order: dict[str, int] = {}
        self._changing, self._opening = threading.RLock(), threading.Lock()
        self._scan = lru_cache(PICTURES_KEPT)(_scan)
        self._standing = lru_cache(1)(self._standing_at)
        self._touch()

    @property
    def pages(self) -> list[ReviewPage]:
        """All of them, in the order of their files."""
        return list(self._standing(self.version).values())

    def page(self, id: str) -> ReviewPage:
        if not (page := self._standing(self.version).get(id)):
            raise MissingPageError("that page is no longer in the folder")
        return page

    def scan(self, source: Source) -> Scan:
        with self._opening:  # Many crops of one page are asked for at once.
            return self._scan(source)

    def picture(self, page: ReviewPage) -> Image.Image:
        return self.scan(page.source).picture

    def arrange(self, files: Sequence[str], outdated: Collection[str]) -> None:
        """Keep the pages of these files, in this order, but not of those that are `outdated`."""
        with self._changing:
            self._order = {file: place for place, file in enumerate(files)}
            kept = self._order.keys() - outdated
            self._pages = {id: p for id, p in self._pages.items() if p.source.file in kept}
            self._touch()

    def lay(self, read: Page | FailedPage, digest: str | None, mender: Mender) -> None:
        """Add a page that has been read, or replace its former reading."""
        file, number = read.file, read.number or 1
        name = name_of(Path(file).relative_to(self.folder.path).as_posix(), number)
        name = name.encode(errors="replace").decode()  # A file's name need not be Unicode.
        id = hashlib.sha256(os.fsencode(f"{file} {number}")).hexdigest()[:ID_LENGTH]
        page = ReviewPage(id, name, Source(file, number, digest or id), mender, read, read, read)
        with self._changing:
            if file in self._order:
                self._pages[id] = self._with_stored_edits(page)
                self._touch()

    def correct(self, changes: Sequence[Change]) -> None:
        """Make all the changes, as one step, or none."""
        by_page = defaultdict(list)
        for change in changes:
            by_page[change.page].append(change)
        with self._changing:
            edits = {}
            for id, own in by_page.items():
                page = self.page(id)
                picture, correcting = self.picture(page), Correcting(page, own)
                if any(not _is_on(change.box, picture) for change in own):
                    raise InputError("that box is off the picture; drag one inside it", page.name)
                for box, crop in correcting.examples(picture):
                    self.store.save_crop(page.key, box, crop)
                edits[id] = replace(self._with_thumbnail(page), corrections=correcting.corrections)
            self._step(edits, changes[0].box if changes else None)

    def mend(self, id: str, mends: Mends) -> None:
        with self._changing:
            self._step({id: replace(self.page(id).edits, mends=mends)})

    def count(self, id: str, is_counted: bool) -> None:
        """Take a page into the results, or out of them. Its copies stay as they are."""
        with self._changing:
            page = self.page(id)
            edits = replace(page.edits, is_removed=not is_counted)
            if page.copy_of:
                others = [name for name in page.edits.counted_copies if name != page.name]
                edits = replace(page.edits, counted_copies=(*others, *[page.name] * is_counted))
            self._step({id: edits})

    def earlier(self) -> dict[str, str]:
        """Return, by page, the key of the corrections that were made before its file changed."""
        pages = self.pages
        gone = self.store.corrected_pages(apart_from={page.key for page in pages})
        return {
            page.id: key
            for page in pages
            for key in gone.get(page.name, ())
            if key not in page.edits.settled and not page.error
        }

    def settle(self, id: str, carries: bool) -> tuple[int, int]:
        """Carry a file's earlier corrections over, or not. Return how many went, of how many."""
        with self._changing:
            file, edits, kept, total = self.page(id).source.file, {}, 0, 0
            for page, key in [(self.page(other), key) for other, key in self.earlier().items()]:
                if page.source.file == file:
                    moved = self._carried(key, page) if carries else []
                    edits[page.id] = replace(
                        self._with_thumbnail(page),
                        corrections=(*moved, *page.edits.corrections),
                        settled=tuple(self.store.corrected_pages({page.key})[page.name]),
                    )
                    kept, total = kept + len(moved), total + len(self.store.of(key).corrections)
            self._step(edits)
            return kept, total

    def undo(self) -> Step:
        with self._changing:
            if not self.steps:
                raise InputError("there is nothing to undo")
            step = self.steps.pop()
            self._save(step.before)
            return step

    def _with_thumbnail(self, page: ReviewPage) -> Edits:
        """Keep what it takes to know a page again after its file is edited."""
        if not page.edits.width:
            self.store.save_thumbnail(page.key, thumbnail_of(self.picture(page)))
        return replace(page.edits, width=self.picture(page).width)

    def _carried(self, key: str, page: ReviewPage) -> list[Correction]:
        old, thumbnail = self.store.of(key), self.store.thumbnail(key)
        if not (thumbnail and old.width):
            return []
        return carried(old.corrections, thumbnail, old.width, self.picture(page))

    def _step(self, edits: dict[str, Edits], box: Box | None = None) -> None:
        if before := {id: self.page(id).edits for id in edits}:
            self._save(edits)
            self.steps.append(Step(before, box))

    def _save(self, edits: dict[str, Edits]) -> None:
        """The one way to the disk. Nothing is shown that is not there yet."""
        for id, own in edits.items():
            page = self.page(id)
            copies = [copy.edited(own) for copy in self._pages.values() if copy.key == page.key]
            self.store.save(page.key, page.copy_of or page.name, own)
            self._pages.update((copy.id, copy) for copy in copies)
            self._touch()

    def _with_stored_edits(self, page: ReviewPage) -> ReviewPage:
        edits = self.store.of(page.key)
        try:
            return page.edited(edits)
        except InputError as error:  # Its file has gone since it was read.
            failed = FailedPage(page.source.file, page.source.number, str(error))
            return changed(page, mended=failed, checked=failed, edits=edits)

    def _touch(self) -> None:
        self.version = secrets.token_hex(8)

    def _standing_at(self, _: str) -> dict[str, ReviewPage]:
        """Order the pages, and add what they say of each other: copies, and repeated values."""
        order, pages = self._order, self._pages.copy().values()
        ordered = sorted(pages, key=lambda p: (order.get(p.source.file, 0), p.source.number))
        return {page.id: page for page in _with_repeats(_with_copies(ordered))}


class MissingPageError(InputError):
    """A page has gone, or never was."""


def _with_copies(pages: list[ReviewPage]) -> list[ReviewPage]:
    """Of pages with one content, that with the shortest name is taken for the original."""
    originals: dict[str, ReviewPage] = {}
    for page in sorted(pages, key=lambda page: len(page.name)):
        originals.setdefault(page.key, page)
    return [
        page if (first := originals[page.key]) is page else changed(page, copy_of=first.name)
        for page in pages
    ]


def _with_repeats(pages: list[ReviewPage]) -> list[ReviewPage]:
    form = pages[0].mender.settings.form if pages else None
    if not (form and form.has_unique):
        return pages
    repeats = Repeats(form.fields)
    for page in pages:
        if page.is_counted:
            repeats.note(page.checked)
    return [
        page
        if (marked := repeats.marked(page.checked)) is page.checked
        else changed(page, checked=marked)
        for page in pages
    ]


def _is_on(box: Box, picture: Image.Image) -> bool:
    left, top, right, bottom = box
    return (
        0 <= left <= min(right, picture.width)
        and 0 <= top <= min(bottom, picture.height)
        and max(box) < 2 * max(picture.size)
    )


def _scan(source: Source) -> Scan:
    with closing(PageOpener()) as opener:
        return opener.page(*source)
