"""From the paths that the user gave to the files to read."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

from numerink.errors import InputError
from numerink.files.listing import Unlisted, walk
from numerink.files.opening import StrPath
from numerink.files.pictures import PICTURE_SUFFIXES
from numerink.page import FailedPage
from numerink.reader.pipeline import failure

SUFFIXES = PICTURE_SUFFIXES | {".pdf"}
NAMES_SHOWN = 3

log = logging.getLogger(__name__)


def files_in(paths: Sequence[StrPath], aids: Collection[Path] = ()) -> list[str | FailedPage]:
    """List each file once, with a folder's files in natural order.

    The run's own `aids`, such as its result or a form's preview, are no input unless named.
    """
    given = [Path(path) for path in paths]
    if not any(path.exists() for path in given):
        raise InputError("there is no such file or folder; check its name", given[0])
    taken = {aid.resolve() for aid in aids} - {path.resolve() for path in given}

    files: list[str | FailedPage] = []
    named, others = set(given), []
    for entry in (entry for path in given for entry in walk(path, taken)):
        if isinstance(entry, Unlisted):
            files.append(failure(str(entry.folder), None, entry.error))
        elif entry.suffix.lower() in SUFFIXES or entry in named:
            files.append(str(entry))
        else:
            others.append(str(entry))
    if not files:
        raise InputError("there is no picture or PDF in it; name another folder", given[0])
    if others:
        more = f" and {len(others) - NAMES_SHOWN:,} more" if len(others) > NAMES_SHOWN else ""
        log.info("Passed over, as no picture or PDF: %s%s.", ", ".join(others[:NAMES_SHOWN]), more)
    return files
