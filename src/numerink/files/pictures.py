"""Pictures in every usual format, as a viewer shows them, in 8-bit grey or colour."""

import io
import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.listing import Unlisted, walk
from numerink.files.opening import StrPath, opened

PICTURE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".heif", ".avif"}
)
MAX_PIXELS = 250_000_000
DECODING_ERRORS = (
    OSError,
    ValueError,
    TypeError,
    LookupError,
    OverflowError,
    SyntaxError,
    EOFError,
    RuntimeError,
    struct.error,
    Image.DecompressionBombError,
)

PictureSource = StrPath | bytes | NDArray[Any] | Image.Image

# Pillow warns of flawed EXIF, which it then skips.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")

_PLUGINS = {
    "PNG": "Png",
    "JPEG": "Jpeg",
    "BMP": "Bmp",
    "TIFF": "Tiff",
    "WEBP": "WebP",
    "AVIF": "Avif",
}
_LIMIT_RAISED = threading.Lock()
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BAND_PIXELS = 100_000
_FULL_SCALES = (1, 255, 4095, 65535)
_NO_MEMORY = "there is too little memory for it; close other programs, or save a smaller copy"
_TOO_LARGE = f"the picture has more than {MAX_PIXELS // 10**6} megapixels; save a smaller copy"


def open_picture(source: PictureSource, name: str | None = None) -> Image.Image:
    """Open a picture, upright and opaque, in mode "L" or "RGB". Errors call it `name`."""
    if isinstance(source, np.ndarray):
        return as_shown(_from_array(source, name), name)
    if isinstance(source, Image.Image):
        return as_shown(source, name)
    if isinstance(source, bytes):
        return decode_picture(io.BytesIO(source), name)
    with opened(source) as file:
        return decode_picture(file, name or source)


def decode_picture(file: BinaryIO, name: StrPath | None) -> Image.Image:
    """Decode the picture in an open file, as `open_picture` gives it."""
    with _read_header(file, name) as frame:
        return as_shown(frame, name)


def as_shown(frame: Image.Image, name: StrPath | None = None) -> Image.Image:
    """Copy one frame or page, upright and opaque, in mode "L" or "RGB"."""
    check_size(frame.width, frame.height, name)
    try:
        picture = _upright(frame)
    except DECODING_ERRORS as error:
        raise _damaged(error, name) from error
    except MemoryError:
        raise InputError(_NO_MEMORY, name) from None
    if picture.mode.startswith(("I", "F")):
        grey = _to_bytes(np.asarray(picture), name)
        return Image.fromarray(255 - grey if _has_zero_for_white(frame) else grey)
    if picture.has_transparency_data:
        from numerink.files.transparency import flatten  # Most pictures can do without OpenCV.

        return flatten(picture)
    mode = "L" if picture.mode in ("1", "L") else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def colours_of(picture: Image.Image) -> NDArray[np.uint8]:
    """Return a picture as (height, width, 3) bytes.

    Pillow would copy all of it three times on the way. A band at a time stays in the cache.
    """
    width, height = picture.size
    colours, rows = np.empty((height, width, 3), np.uint8), 1 + _BAND_PIXELS // width
    for top in range(0, height, rows):
        band = picture.crop((0, top, width, min(top + rows, height)))
        colours[top : top + rows] = np.asarray(band.convert("RGB"))
    return colours


def save_picture(picture: Image.Image, path: StrPath) -> None:
    """Write the picture in the format that its ending names."""
    if Image.registered_extensions().get(Path(path).suffix.lower()) not in _PLUGINS:
        raise InputError("that ending names no picture format; use .png or .jpg", path)
    with replacing(Path(path)) as temporary:
        picture.save(temporary)


def pictures_in(folder: StrPath) -> Iterator[Path]:
    """Yield the pictures in a folder and its subfolders, in natural order, but no hidden ones."""
    for entry in walk(Path(folder), taken=set()):
        if isinstance(entry, Unlisted):
            raise entry.error
        if entry.suffix.lower() in PICTURE_SUFFIXES:
            yield entry


def _upright(frame: Image.Image) -> Image.Image:
    """Turn a frame as its EXIF says. Pillow's `exif_transpose` fails on a camera's odd tags."""
    # Some decoders check the limit as they load. A usual picture should not hold the lock so long.
    is_large = 2 * frame.width * frame.height > (Image.MAX_IMAGE_PIXELS or math.inf)
    with pillow_limit_raised() if is_large else nullcontext():
        frame.load()
    turn = None
    with suppress(*DECODING_ERRORS):  # Viewers ignore EXIF that they cannot read.
        turn = _TURNS.get(frame.getexif().get(ExifTags.Base.Orientation, 1))
    picture = frame.copy() if turn is None else frame.transpose(turn)
    picture.info = {key: value for key, value in frame.info.items() if key == "transparency"}
    return picture


@contextmanager
def pillow_limit_raised() -> Iterator[None]:
    """Let Pillow admit all that we do, for a moment. Its own limit is below a phone's photo."""
    with _LIMIT_RAISED:
        limit = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = limit and max(limit, 2 * MAX_PIXELS)  # AVIF gets half of it.
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _has_zero_for_white(frame: Image.Image) -> bool:
    """Tell whether a TIFF's tags make 0 white, which Pillow heeds only up to 8 bits."""
    tags = getattr(frame, "tag_v2", {})
    return bool(tags.get(ExifTags.Base.PhotometricInterpretation) == 0)


def _read_header(file: BinaryIO, name: StrPath | None) -> Image.Image:
    """Open a picture in one of our formats, without decoding it."""
    if not file.seekable():
        file = io.BytesIO(file.read())
    file.seek(0)
    head = file.read(16)
    for format in _formats_to_try(head):
        open_header, accepts = Image.OPEN[format]
        if accepts and accepts(head) is True:
            file.seek(0)
            try:
                with pillow_limit_raised():
                    return open_header(file, "")
            except SyntaxError:  # Pillow's word for "not this format after all".
                continue
            except Image.DecompressionBombError:
                raise InputError(_TOO_LARGE, name) from None
            except DECODING_ERRORS as error:
                raise _damaged(error, name) from error
    known = "PNG, JPEG, TIFF, BMP, WebP, AVIF or HEIC"
    raise InputError(f"this is not a whole {known} picture; save it as one", name)


def _formats_to_try(head: bytes) -> Iterator[str]:
    """Yield each format, and import its decoder only when its turn comes."""
    for format, plugin in _PLUGINS.items():
        import_module(f"PIL.{plugin}ImagePlugin")
        yield format
    if head[4:8] == b"ftyp":
        import pillow_heif

        pillow_heif.register_heif_opener()
        yield "HEIF"


def _damaged(error: Exception, name: StrPath | None) -> InputError:
    cause = " ".join(str(error).split())
    if "memory" in cause.lower():  # Decoders report it like any other error.
        return InputError(_NO_MEMORY, name)
    return InputError(f"the picture is cut short or damaged ({cause}); copy it again", name)


def check_size(width: int, height: int, name: StrPath | None) -> None:
    """Refuse a picture that is empty, or past the limit."""
    if width * height == 0:
        raise InputError("the picture has no pixels; check how it was cropped", name)
    if width * height > MAX_PIXELS:
        raise InputError(_TOO_LARGE, name)


def _from_array(array: NDArray[Any], name: str | None) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    has_picture_shape = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3, 4))
    if not has_picture_shape or array.dtype.kind not in "buif":
        raise InputError(
            f"an array of {array.dtype} with shape {array.shape} is not a picture; "
            "give numbers as (height, width) or (height, width, channels)",
            name,
        )
    check_size(array.shape[1], array.shape[0], name)
    is_ready = array.dtype == np.uint8 and array.max() > 1
    return Image.fromarray(array if is_ready else _to_bytes(array, name))


def _to_bytes(values: NDArray[Any], name: StrPath | None) -> NDArray[np.uint8]:
    """Scale to 0-255 from the usual range that the values fill, or else from their own."""
    low, high = min(float(values.min()), 0.0), float(values.max())
    if not np.isfinite(high - low):
        raise InputError("the picture holds NaN or infinity; replace those pixels", name)
    high = next((full for full in _FULL_SCALES if full / 4 <= high <= full), high)
    scaled = values.astype(np.float32)
    scaled -= low
    scaled *= 255 / (high - low or 1)
    return np.rint(scaled, out=scaled).astype(np.uint8)
