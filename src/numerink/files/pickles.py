"""Pickles are recognised only to be refused, since opening one runs whatever code it holds."""

import re
from pathlib import Path

from numerink.errors import InputError
from numerink.files.opening import StrPath, opened

PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")
_PROTOCOL = re.compile(rb"\x80[\x02-\x05]")
SAFETENSORS_MARK = b"\0\0\0{"  # The end of its header's length, and the start of that header.


def is_pickle(path: StrPath) -> bool:
    """Tell by the first bytes or, as old and compressed pickles have no mark, by the name."""
    with opened(path) as file:
        start = file.read(9)
    is_named_so = Path(path).name.lower().removesuffix(".gz").endswith(PICKLE_SUFFIXES)
    return (is_named_so or bool(_PROTOCOL.match(start))) and not start.endswith(SAFETENSORS_MARK)


def refuse_pickle(path: StrPath) -> None:
    """Raise an `InputError` if `path` is a pickle."""
    if Path(path).is_file() and Path(path).stat().st_size and is_pickle(path):
        raise InputError(
            "this is a pickle, which numerink never opens since it can run any code; "
            "save the arrays with numpy.savez, as w1, b1, w2… for weights or x and y for data",
            path,
        )
