"""IDX, the format of MNIST: a type, the sizes and then the values, all big-endian."""

import gzip
import io
import math
import re
import struct
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.arrays import check_bytes
from numerink.files.datasets.dataset import Dataset, from_arrays
from numerink.files.listing import entries_of
from numerink.files.opening import opened

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_GZIP_MAGIC = b"\x1f\x8b"
_NAME = re.compile(r"(.*)(images|labels)(?:[-_.](?:idx\d?|u?byte))+(?:\.gz)?", re.IGNORECASE)


def idx_role(path: Path) -> str | None:
    """Tell whether a file is named as IDX "images", "labels" or neither."""
    match = _NAME.fullmatch(path.name)
    return match[2].lower() if match else None


def idx_prefix(path: Path) -> str:
    """Return what an images file's name shares with that of its labels, such as "train-"."""
    return _NAME.sub(r"\1", path.name).lower()


def read_idx_pair(images: Path) -> Dataset:
    """Read an images file with the labels file that lies beside it."""
    for labels in entries_of(images.parent):
        is_match = idx_role(labels) == "labels" and idx_prefix(labels) == idx_prefix(images)
        if is_match and labels.is_file():
            return from_arrays(read_idx(images), read_idx(labels), images)
    expected = f"{idx_prefix(images)}labels-idx1-ubyte"
    raise InputError(f"the labels are missing; put {expected} in the same folder", images)


def read_idx(path: Path) -> NDArray[Any]:
    """Read the array in an IDX file, plain or gzip."""
    with opened(path) as file:
        # Browsers often unpack a download and leave the .gz in its name.
        is_packed = file.read(2) == _GZIP_MAGIC
        file.seek(0)
        try:
            return _parse(gzip.GzipFile(fileobj=file) if is_packed else file, path)
        except (EOFError, OSError, struct.error, zlib.error) as error:
            raise InputError("the file is cut short or damaged; copy it again", path) from error


def _parse(stream: BinaryIO | io.BufferedIOBase, path: Path) -> NDArray[Any]:
    zeros, type_code, dimensions = struct.unpack(">HBB", stream.read(4))
    if zeros or type_code not in _TYPES or not 1 <= dimensions <= 4:
        raise InputError("this does not start as an IDX file does; download it again", path)
    shape = struct.unpack(f">{dimensions}I", stream.read(4 * dimensions))
    stored = np.dtype(_TYPES[type_code])
    expected = math.prod(shape) * stored.itemsize
    check_bytes(expected, path)

    data = bytearray()
    while len(data) <= expected and (chunk := stream.read(2**20)):
        data += chunk
    if len(data) != expected:
        found = f"is cut short at {len(data)}" if len(data) < expected else "has more"
        raise InputError(
            f"the header promises {expected} bytes of values but the file {found}; copy it again",
            path,
        )
    return np.frombuffer(data, stored).reshape(shape).astype(stored.newbyteorder("="), copy=False)
