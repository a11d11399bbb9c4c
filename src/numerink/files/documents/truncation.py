"""Whether a picture in a PDF is cut short. PDFium would draw what there is, and say nothing."""

import io
import zlib
from typing import Any

from numerink.files.documents.fax import is_cut_fax, is_cut_jbig2
from numerink.files.pictures import DECODING_ERRORS

BYTES_PER_PIXEL = 8  # At most: four channels of 16 bits.
CHUNK = 2**14  # Compressed bytes, which inflate to 17 MB at most.


def is_cut_short(picture: Any) -> bool:
    """Tell whether a `PdfImage` breaks off."""
    filters = picture.get_filters()
    if filters[-1:] == ["DCTDecode"]:
        return _is_cut_jpeg(bytes(picture.get_data(decode_simple=True)))
    if filters[-1:] == ["JPXDecode"]:
        data = bytes(picture.get_data(decode_simple=True))
        return data.rfind(b"\xff\xd9") < data.rfind(b"\xff\x93")  # The end, and a tile's start.
    if filters[-1:] == ["CCITTFaxDecode"]:
        return is_cut_fax(picture)
    if filters[-1:] == ["JBIG2Decode"]:
        return is_cut_jbig2(bytes(picture.get_data(decode_simple=True)))
    if filters == ["FlateDecode"]:
        return _is_cut_flate(bytes(picture.get_data()), *picture.get_px_size())
    return False


def _is_cut_jpeg(data: bytes) -> bool:
    from PIL.JpegImagePlugin import JpegImageFile

    try:
        jpeg = JpegImageFile(io.BytesIO(data + bytes(16)))  # Only the end marker may be missing.
    except DECODING_ERRORS:  # PDFium, which has accepted it, mends some scanners' headers.
        return False
    jpeg.draft(None, (1, 1))  # At an eighth of the size, which still takes every byte.
    try:
        jpeg.load()
    except OSError:
        return True
    return False


def _is_cut_flate(data: bytes, width: int, height: int) -> bool:
    """Tell whether rows are missing. Some writers leave out only the checksum or last block."""
    inflater, size = zlib.decompressobj(-zlib.MAX_WBITS), 0
    try:
        for start in range(2, len(data), CHUNK):  # After zlib's header.
            size += len(inflater.decompress(data[start : start + CHUNK]))
            if inflater.eof or size > (BYTES_PER_PIXEL * width + 1) * height:
                return False
    except zlib.error:
        return True
    return size % height != 0
