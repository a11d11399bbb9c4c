"""The pages of a folder as they now stand, and what a person can do to them."""

import secrets
import threading
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace as changed
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from numerink.checks.repeats import Repeats
from numerink.errors import InputError
from numerink.page import Box
from numerink.web.corrections.changes import Change, Correcting
from numerink.web.corrections.edits import Edits
from numerink.web.corrections.store import EditStore
from numerink.web.corrections.versions import followed, known
from numerink.web.folder import Folder
from numerink.web.mending.mends import Mends
from numerink.web.review_page import ReviewPage

STEPS_KEPT = 1000


class MissingPageError(InputError):
    """A page has gone, is not read yet, or never was."""


class Step(NamedTuple):
    """What it takes to undo one thing that a person did."""

    before: dict[str, Edits]
    """By the keys of the pages, so that it never reaches another sheet under the same name."""
    box: Box | None


class ReviewSession:
    """The pages under review, for any thread. None changes: a new one takes its place."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.store = folder, EditStore(folder.corrections)
        self.version = ""
        """It differs after every change, and after a restart."""
        self.steps: deque[Step] = deque(maxlen=STEPS_KEPT)
        self._pages: dict[str, ReviewPage] = {}
        self._order: dict[str, int] = {}
        self._changing = threading.RLock()
        self._standing = lru_cache(1)(self._standing_at)
        self._touch()

    @property
    def pages(self) -> list[ReviewPage]:
        """All of them, in the order of their files."""
        return list(self._standing(self.version).values())

    def pages_from(self, id: str) -> list[ReviewPage]:
        """Return those in the results, from one page round to the one before it."""
        pages = self.pages
        first = next((n for n, page in enumerate(pages) if page.id == id), 0)
        return [page for page in pages[first:] + pages[:first] if page.is_counted]

    def page(self, id: str) -> ReviewPage:
        if not (page := self._standing(self.version).get(id)):
            raise MissingPageError("its file has been changed, renamed or removed")
        return page

    def arrange(self, files: Sequence[str], outdated: Collection[str]) -> None:
        """Keep the pages of these files, in this order, but not of those that are `outdated`."""
        with self._changing:
            self._order = {file: place for place, file in enumerate(files)}
            kept = self._order.keys() - outdated
            self._pages = {id: p for id, p in self._pages.items() if p.source.file in kept}
            self._touch()

    def lay(self, page: ReviewPage) -> None:
        """Add a page that has been read, or replace its former reading."""
        with self._changing:
            self._pages[page.id] = page.with_stored(self.store.of(page.key))
            self._touch()

    def correct(self, changes: Sequence[Change]) -> None:
        """Make all the changes, as one step, or none."""
        with self._changing:
            by_key, edits = defaultdict(list), {}
            for change in changes:
                by_key[self.page(change.page).key].append(change)
            for key, own in by_key.items():
                page = self.page(own[0].page)
                correcting = Correcting(page, own)
                for box, crop in correcting.examples():
                    self.store.save_crop(key, box, crop)
                edits[key] = replace(known(page, self.store), corrections=correcting.corrections)
            self._step(edits, changes[0].box if changes else None)

    def mend(self, id: str, mends: Mends) -> None:
        with self._changing:
            page = self.page(id)
            self._step({page.key: replace(known(page, self.store), mends=mends)})

    def count(self, id: str, is_counted: bool) -> None:
        """Take a page into the results, or out of them. Its copies stay as they are."""
        with self._changing:
            page = self.page(id)
            edits = replace(known(page, self.store), is_removed=not is_counted)
            if page.copy_of:
                others = [name for name in page.edits.counted_copies if name != page.name]
                edits = replace(page.edits, counted_copies=(*others, *[page.name] * is_counted))
            self._step({page.key: edits})

    def undo(self) -> Step:
        with self._changing:
            if not self.steps:
                raise InputError("there is nothing to undo")
            self._save(self.steps[-1].before)
            return self.steps.pop()

    def follow_files(self) -> None:
        """Once all files are read, keep the edits with those that were renamed or changed."""
        with self._changing:
            for key, edits in followed(self.pages, self.store):
                with suppress(InputError):  # It has changed again, and will be read again.
                    self._save({key: edits})

    def acknowledge(self, id: str) -> None:
        """Stop saying that a page's edits were carried over."""
        with self._changing:
            page = self.page(id)
            self._save({page.key: replace(page.edits, carried=None)})

    def _step(self, edits: dict[str, Edits], box: Box | None = None) -> None:
        if before := {key: self.store.of(key) for key in edits}:
            self._save(edits)
            self.steps.append(Step(before, box))

    def _save(self, edits: dict[str, Edits]) -> None:
        """Store a change. This is the one way to the disk, and nothing is shown before it."""
        for key, own in edits.items():
            copies = [page.edited(own) for page in self._pages.values() if page.key == key]
            name = min(copies, key=_originality).name if copies else self.store.name_of(key)
            self.store.save(key, name, own)
            self._pages.update((copy.id, copy) for copy in copies)
            self._touch()

    def _touch(self) -> None:
        self.version = secrets.token_hex(8)

    def _standing_at(self, _: str) -> dict[str, ReviewPage]:
        """Order the pages, and add what they say of each other: copies, and repeated values."""
        order, pages = self._order, self._pages.copy().values()
        ordered = sorted(pages, key=lambda p: (order.get(p.source.file, 0), p.source.number))
        return {page.id: page for page in _with_repeats(_with_copies(ordered))}


def _originality(page: ReviewPage) -> tuple[int, str]:
    """Rank the pages with one content: that with the shortest name is taken for the original."""
    return len(page.name), page.name


def _with_copies(pages: list[ReviewPage]) -> list[ReviewPage]:
    originals = {page.key: page for page in sorted(pages, key=_originality, reverse=True)}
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
