"""The pages of a TIFF file."""

import struct
from itertools import count
from typing import TYPE_CHECKING, BinaryIO

from numerink.errors import InputError
from numerink.files.documents.document import MAX_PAGES, Document, Page, place_of
from numerink.files.pictures import as_shown

if TYPE_CHECKING:
    from PIL.TiffImagePlugin import TiffImageFile

SUBFILE_TYPE, PREVIEW_OR_MASK = 254, 0b101  # A tag, and those of its bits that mean "no page".

_BROKEN = (OSError, ValueError, TypeError, LookupError, SyntaxError, OverflowError, struct.error)


def recognises(head: bytes) -> bool:
    return head.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"))


def document_in(file: BinaryIO, name: str | None) -> Document:
    """A file that breaks off gives its whole pages, and then one that cannot be opened."""
    from PIL.TiffImagePlugin import TiffImageFile

    try:
        tiff = TiffImageFile(file)
    except _BROKEN as error:
        raise InputError("the TIFF is cut short or damaged; copy it again", name) from error
    frames, is_whole = _page_frames(tiff)

    def page(number: int) -> Page:
        place = place_of(name, number)
        if number > len(frames):
            raise InputError("the TIFF is cut short or damaged from here on; copy it again", place)
        tiff.seek(frames[number - 1])
        return Page(as_shown(tiff, place))

    return Document(len(frames) + (not is_whole), page)


def _page_frames(tiff: "TiffImageFile") -> tuple[list[int], bool]:
    """Which frames are pages, and whether their chain ends as it should."""
    frames = []
    for frame in count():
        try:
            tiff.seek(frame)
            if not tiff.tag_v2.get(SUBFILE_TYPE, 0) & PREVIEW_OR_MASK:
                frames.append(frame)
        except (EOFError, *_BROKEN):
            break
        # Pillow would also stop, in silence, where the link to the next frame is cut off.
        if tiff.tag_v2.next == 0:
            return frames or [0], True
        if frame > 2 * MAX_PAGES:
            break
    return frames, False
