"""The pages of a TIFF file."""

from itertools import count
from numbers import Real
from typing import TYPE_CHECKING, BinaryIO

from PIL import Image

from numerink.errors import InputError
from numerink.files.documents.document import MAX_PAGES, Document, Scan, place_of
from numerink.files.pictures import DECODING_ERRORS, as_shown, check_size, pillow_limit_raised

if TYPE_CHECKING:
    from PIL.TiffImagePlugin import TiffImageFile

SUBFILE_TYPE, PREVIEW_OR_MASK = 254, 0b101  # A tag, and those of its bits that mean "no page".
ORIENTATION, X_RESOLUTION, Y_RESOLUTION = 274, 282, 283

Size = tuple[int, int]


def recognises(head: bytes) -> bool:
    """Tell whether these are the first bytes of a TIFF or BigTIFF file."""
    return head.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"))


def document_in(file: BinaryIO, name: str | None) -> Document:
    """Open a TIFF. One that breaks off gives its whole pages, and then one that fails."""
    from PIL.TiffImagePlugin import TiffImageFile

    try:
        with pillow_limit_raised():
            tiff = TiffImageFile(file)
    except DECODING_ERRORS as error:
        raise InputError("the TIFF is cut short or damaged; copy it again", name) from error
    frames, is_whole = _page_frames(tiff)

    def page(number: int) -> Scan:
        place = place_of(name, number)
        if number > len(frames):
            raise InputError("the TIFF is cut short or damaged from here on; copy it again", place)
        frame, size = frames[number - 1]
        check_size(*size, place)
        try:
            _seek(tiff, frame)
        except DECODING_ERRORS as error:
            raise InputError("this page of the TIFF is damaged; copy it again", place) from error
        picture = as_shown(tiff, place)
        return Scan(
            picture if size == picture.size else picture.resize(size, Image.Resampling.BILINEAR)
        )

    return Document(len(frames) + (not is_whole), page)


def _seek(tiff: "TiffImageFile", frame: int) -> None:
    with pillow_limit_raised():
        tiff.seek(frame)


def _size_with_square_pixels(tiff: "TiffImageFile") -> Size:
    """Return the size as viewers stretch it: a fax has 204 dots an inch across and 98 down."""
    width, height = tiff.size
    across, down = tiff.tag_v2.get(X_RESOLUTION), tiff.tag_v2.get(Y_RESOLUTION)
    if not (isinstance(across, Real) and isinstance(down, Real) and across and down):
        return width, height
    stretch = float(across) / float(down)
    if tiff.tag_v2.get(ORIENTATION) in (5, 6, 7, 8):  # Pillow gives the size once turned.
        stretch = 1 / stretch
    if 1.5 < stretch < 5:
        return width, round(height * stretch)
    return (round(width / stretch) if 1 / 5 < stretch < 1 / 1.5 else width), height


def _page_frames(tiff: "TiffImageFile") -> tuple[list[tuple[int, Size]], bool]:
    """List the frames that are pages, with their sizes, and tell whether their chain is whole."""
    frames, first = [], (0, tiff.size)
    for frame in count():
        try:
            _seek(tiff, frame)
            if not tiff.tag_v2.get(SUBFILE_TYPE, 0) & PREVIEW_OR_MASK:
                frames.append((frame, _size_with_square_pixels(tiff)))
        except DECODING_ERRORS:
            break
        # Pillow would also stop, in silence, where the link to the next frame is cut off.
        if tiff.tag_v2.next == 0:
            return frames or [first], True
        if frame > 2 * MAX_PAGES:
            break
    return frames, False
