"""A lab's results and weights as files, none of which replaces a file from anywhere else."""

import hashlib
import json
import pickle
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from numerink import nn
from numerink.errors import InputError
from numerink.files.atomic import check_output, replacing


class Folder:
    """Where one lab writes. A hidden file there lists the digests of all that it has written."""

    def __init__(self, path: Path, lab: str) -> None:
        self.path, self.lab = path, lab
        self._record = path / f".numerink-lab-{lab}"

    def check(self, names: Iterable[str]) -> None:
        """Refuse if one of these files is there, but not as this lab left it."""
        own = self._digests()
        for path in map(self.path.joinpath, names):
            check_output(path)
            if path.exists() and _digest(path.read_bytes()) not in own:
                raise InputError(
                    f"lab {self.lab} did not write this file, or it has changed since; "
                    "move it, or write to another folder",
                    path,
                )

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write all these files or, if one would replace another's, none."""
        self.check(files)
        # The record comes first and keeps the old digests, so that a crash disowns no file.
        digests = sorted(self._digests() | set(map(_digest, files.values())))
        for name, content in {self._record.name: "\n".join(digests).encode(), **files}.items():
            with replacing(self.path / name) as temporary:
                temporary.write_bytes(content)

    def _digests(self) -> set[str]:
        is_there = self._record.is_file()
        return set(self._record.read_text("ascii", "replace").split()) if is_there else set()


def results_json(results: Any, seed: int) -> bytes:
    """Give every field, but for the bulky ones that the results also leave out of their `repr`."""
    text = json.dumps({"seed": seed, **_plain(results)}, default=_plain, indent=1, allow_nan=False)
    return f"{text}\n".encode()


def save_weights(save: Callable[[Path], None], folder: Path, stem: str, suffix: str) -> Path:
    """Save as `stem-timestamp.suffix`, with a number added if that file exists."""
    stamped = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    path = folder / f"{stamped}{suffix}"
    for number in count(2):
        try:
            path.touch(exist_ok=False)  # Claims the name, even against a run beside this one.
            break
        except FileExistsError:
            path = folder / f"{stamped}-{number}{suffix}"
    save(path)
    return path


def save_pickle(net: nn.NeuralNet, path: Path) -> None:
    """Save a list with a dict of `w` and `b` for each dense layer, and None for each activation."""
    layers = [
        {"w": _Portable(layer.w), "b": _Portable(layer.b[None])}
        if isinstance(layer, nn.DenseLayer)
        else None
        for layer in net.layers
        if not isinstance(layer, nn.FlattenLayer)
    ]
    with replacing(path) as temporary:
        temporary.write_bytes(pickle.dumps(layers, protocol=3))


@dataclass(frozen=True)
class _Portable:
    """Unpickles as `numpy.array(lists)`. An array's own pickle names modules that NumPy 1 lacks."""

    array: nn.Array

    def __reduce__(self) -> tuple[Any, ...]:
        return np.array, (self.array.tolist(),)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return {field.name: getattr(value, field.name) for field in fields(value) if field.repr}
