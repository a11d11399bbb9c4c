"""Whether a black-and-white scan in a PDF, coded as a fax or as JBIG2, breaks off."""

import re
from contextlib import closing
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

_END_OF_BLOCK = re.compile("0{11}11?0{11,}1")  # Two ends of a line, with no row between them.
_TAIL = 32  # Bytes.
# Group 4, then Group 3 in one and in two dimensions; with rows that start at a byte or anywhere.
_CODINGS = [b"/K %d/EncodedByteAlign %s" % c for c in product((-1, 0, 1), (b"false", b"true"))]
_LEAST_SHARE_OF_ROWS = 0.99  # Some writers miscount by a row or two.
_UNKNOWN_LENGTH = 0xFFFFFFFF
_PDF_OF_A_FAX = b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</XObject<</Fax 5 0 R>> >> >> endobj
4 0 obj <</Length 7>> stream
/Fax Do
endstream endobj
5 0 obj <</Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 1
/Filter/CCITTFaxDecode/DecodeParms<</Columns %d%s>>/Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
"""


def is_cut_fax(picture: Any) -> bool:
    """Tell whether a `PdfImage` in CCITT's code runs out of data before its last rows.

    Its end need not be marked, and PDFium draws missing rows as blank paper. But they alone stay
    the same when black and white are swapped. PDFium does not tell which coding a picture has,
    so each that gives the same pixels is tried.
    """
    data = bytes(picture.get_data(decode_simple=True))
    if _END_OF_BLOCK.search("".join(f"{byte:08b}" for byte in data.rstrip(b"\0")[-_TAIL:])):
        return False
    shown, size = _light_pixels(picture), picture.get_px_size()
    is_cut = False
    for coding in _CODINGS:
        plain, swapped = (_decoded(data, size, coding + s) for s in (b"", b"/BlackIs1 true"))
        is_coded = (plain != swapped).any(axis=1)
        if any(np.array_equal(shown[is_coded], one[is_coded]) for one in (plain, swapped)):
            if is_coded.mean() >= _LEAST_SHARE_OF_ROWS:
                return False
            is_cut |= shown[~is_coded].all() or not shown[~is_coded].any()
    return bool(is_cut)


def is_cut_jbig2(data: bytes) -> bool:
    """Tell whether a segment is longer than what is left of the data."""
    start = 0
    while start + 11 <= len(data):  # The shortest header.
        number, flags = int.from_bytes(data[start : start + 4]), data[start + 4]
        references, count_bytes = data[start + 5] >> 5, 1
        if references == 7:
            references = int.from_bytes(data[start + 5 : start + 9]) % 2**29
            count_bytes = 4 + (references + 8) // 8
        reference_bytes = 1 if number <= 2**8 else 2 if number <= 2**16 else 4
        page_bytes = 4 if flags & 0x40 else 1
        start += 5 + count_bytes + references * reference_bytes + page_bytes
        length = int.from_bytes(data[start : start + 4])
        if length == _UNKNOWN_LENGTH:
            return False
        start += 4 + length
    return start > len(data)


def _decoded(data: bytes, size: tuple[int, int], parameters: bytes) -> NDArray[np.bool_]:
    import pypdfium2

    width, height = size
    content = _PDF_OF_A_FAX % (width, height, width, parameters, len(data), data)
    with closing(pypdfium2.PdfDocument(content)) as pdf:
        page = pdf[0]
        return _light_pixels(next(page.get_objects()))


def _light_pixels(picture: Any) -> NDArray[np.bool_]:
    return np.asarray(picture.get_bitmap().to_pil().convert("L")) > 127
