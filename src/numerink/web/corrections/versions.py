"""Keeping a page's edits when its file is renamed or changed.

Edits are stored by a file's content, so a changed file starts with none. Those of its earlier
versions are found by the name that they were last saved under.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from numerink.errors import InputError
from numerink.web.corrections.carrying import carried_over, thumbnail_of
from numerink.web.corrections.edits import Edits
from numerink.web.corrections.store import EditStore
from numerink.web.review_page import ReviewPage


def known(page: ReviewPage, store: EditStore) -> Edits:
    """Return a page's edits, having kept what it takes to know it in a later version."""
    with suppress(InputError):  # A page that cannot be opened can still be removed.
        if not page.edits.width:
            _looks_of(page, store)
            return replace(page.edits, width=page.source.picture().width)
    return page.edits


def followed(pages: list[ReviewPage], store: EditStore) -> Iterator[tuple[str, Edits]]:
    """Yield the keys and edits to save, so that each of a folder's pages has its own."""
    originals = [page for page in pages if not page.copy_of]
    earlier = _Earlier(store, originals)
    same = {page.key: edits for page in originals if (edits := earlier.same_as(page))}
    for page in originals:
        if edits := same.get(page.key) or earlier.carried_to(page) or _renewed(page, store):
            yield page.key, edits


class _Earlier:
    """The edits of the pages that are gone. Each goes to one present page at most."""

    def __init__(self, store: EditStore, present: list[ReviewPage]) -> None:
        self._store = store
        self._taken = {key for page in present for key in (page.key, *page.edits.settled)}
        self._by_name, self._by_looks = defaultdict(list), defaultdict(list)
        for key in (key for key in store.edited if key not in self._taken):
            name = store.name_of(key)
            self._by_name[name].append(key)
            self._by_looks[_file_in(name), store.looks_of(key)].append(key)
        self._files = set(map(_file_in, self._by_name))

    def same_as(self, page: ReviewPage) -> Edits | None:
        """Return those of the very same picture, as when a PDF gains a page or a photo a tag."""
        file, store = _file_in(page.name), self._store
        if page.edits != Edits() or file not in self._files or not _looks_of(page, store):
            return None
        keys = self._free(self._by_looks[file, store.looks_of(page.key)])
        return self._settling(store.of(keys[-1]), keys[-1:]) if keys else None

    def carried_to(self, page: ReviewPage) -> Edits | None:
        """Return the page's own, with what fits of the latest ones under its name."""
        store = self._store
        if keys := [k for k in self._free(self._by_name[page.name]) if store.of(k).has_places]:
            former, thumbnail = store.of(keys[-1]), store.thumbnail(keys[-1])
            with suppress(InputError):  # It may still be being written.
                edits = carried_over(former, thumbnail, known(page, store), page.source.picture())
                return self._settling(edits, keys)
        return None

    def _free(self, keys: list[str]) -> list[str]:
        return [key for key in keys if key not in self._taken]

    def _settling(self, edits: Edits, keys: list[str]) -> Edits:
        older = (old for key in keys for old in self._store.of(key).settled)
        self._taken.update(settled := {*edits.settled, *keys, *older})
        return replace(edits, settled=tuple(sorted(settled)))


def _renewed(page: ReviewPage, store: EditStore) -> Edits | None:
    """Return the edits of a page that has a new name or, as in format 1, no thumbnail yet."""
    if page.edits == Edits():
        return None
    edits = known(page, store)
    return edits if edits != page.edits or store.name_of(page.key) != page.name else None


def _file_in(name: str) -> str:
    return name.rsplit(", page ", 1)[0]


def _looks_of(page: ReviewPage, store: EditStore) -> str | None:
    """Return what pages with the same picture have in common, or None if it cannot be opened."""
    with suppress(InputError):
        if not store.looks_of(page.key):
            store.save_thumbnail(page.key, thumbnail_of(page.source.picture()))
    return store.looks_of(page.key)
