"""Reading files once only: our own journal remembers them, and borrows from finished runs."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from numerink.batch.journal import Journal, journal_for
from numerink.errors import InputError
from numerink.files.digests import digest_of
from numerink.page import FailedPage
from numerink.reader.settings import Settings
from numerink.web.folder import Folder

log = logging.getLogger(__name__)


@contextmanager
def primed_journal(
    folder: Folder, settings: Settings, files: Sequence[str | FailedPage]
) -> Iterator[Journal]:
    """The folder's own journal, with whatever other runs know of these files."""
    with journal_for(folder.own / "readings", settings) as journal:
        # Copied, so that the other runs' journals are not kept locked while the rest is read.
        with ExitStack() as resources:
            if others := list(_other_journals(folder.path, settings, resources)):
                for file in files:
                    if isinstance(file, str):
                        _borrow(file, journal, others)
        yield journal


def _other_journals(folder: Path, settings: Settings, resources: ExitStack) -> Iterator[Journal]:
    """Those of results in the folder, beside it, or where the command was run."""
    for place in {folder.resolve(), folder.resolve().parent, Path.cwd()}:
        for path in place.glob(".?*.journal"):
            result = path.with_name(path.stem[1:])
            try:  # `overwrite` lets in a result that has been edited. Nothing is written.
                yield resources.enter_context(journal_for(result, settings, overwrite=True))
            except InputError as error:
                log.info("An earlier run is not used: %s.", error)


def _borrow(file: str, journal: Journal, others: Sequence[Journal]) -> None:
    if not (digest := digest_of(file)):
        return
    for page in count(1):
        key = journal.key_of(digest, page)
        if not journal.has(key):
            if not (lender := next((other for other in others if other.has(key)), None)):
                return
            journal.keep(key, lender.recall(key, file))
