"""A lab's results as JSON, and its weights under a name that is not taken."""

import json
from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from numerink.files.atomic import replacing


def save_results(results: Any, seed: int, path: Path) -> None:
    """Every field, but for the bulky ones that the results also leave out of their `repr`."""
    text = json.dumps({"seed": seed, **_plain(results)}, default=_plain, indent=1, allow_nan=False)
    with replacing(path) as temporary:
        temporary.write_text(text + "\n", encoding="utf-8")


def save_weights(save: Callable[[Path], None], folder: Path, stem: str) -> Path:
    """Save as `stem-timestamp.safetensors`, with a number added if that file exists."""
    stamped = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    path = folder / f"{stamped}.safetensors"
    for number in count(2):
        try:
            path.touch(exist_ok=False)  # Claims the name, even against a run beside this one.
            break
        except FileExistsError:
            path = folder / f"{stamped}-{number}.safetensors"
    save(path)
    return path


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return {field.name: getattr(value, field.name) for field in fields(value) if field.repr}
