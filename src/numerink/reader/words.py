"""Reading words, with the recogniser in RapidOCR's wheel. It comes with the extra `words`.

ONNX Runtime runs that model directly. RapidOCR's own code takes longer to load than a page does to
read, and hides how sure each letter is.
"""

import os
import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from importlib.util import find_spec
from statistics import fmean
from typing import Any

import cv2
import numpy as np

from numerink.errors import MissingExtraError
from numerink.nn import Array
from numerink.page import Words
from numerink.vision.boxes import cut

MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
HEIGHT = 48  # Of the crops that it takes, in pixels.

_ACCENTED = re.compile("[À-ÖØ-öø-ɏḀ-ỿ]")


def can_read_words() -> bool:
    """Tell whether the extra is installed, without the time that importing it takes."""
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def read_words(picture: Array, frames: Sequence[Sequence[float]] | Array) -> list[Words]:
    """Return the line of words in each frame of a colour picture.

    A frame is a tilted box with margins, as a `Writing` has. Each goes to the model alone, so that
    no padding can change its reading.
    """
    return [_words_in(cut(picture, frame, HEIGHT)) for frame in np.asarray(frames)]


def _words_in(crop: Array) -> Words:
    session, symbols = _model()
    width = max(HEIGHT // 3, round(HEIGHT * crop.shape[1] / crop.shape[0]))
    planes = cv2.resize(crop, (width, HEIGHT)).transpose(2, 0, 1)[::-1]  # As BGR.
    ((probabilities,),) = session.run(None, {"x": planes[None].astype(np.float32) / 127.5 - 1})
    # Greedy CTC decoding: each run of one class is a symbol, and class 0 is the blank.
    path = probabilities.argmax(axis=1)
    starts = np.flatnonzero(np.diff(path, prepend=-1))
    peaks = np.maximum.reduceat(probabilities.max(axis=1), starts).tolist()
    read = [(symbols[n], peak) for n, peak in zip(path[starts], peaks, strict=True) if n]
    probabilities[np.arange(len(path)), path] = 0
    return Words(
        text=" ".join("".join(symbol for symbol, _ in read).split()),
        confidence=fmean([peak for _, peak in read] or [0]),
        weakest=min((peak for symbol, peak in read if symbol.isalnum()), default=1),
        lost_accent=float(probabilities[:, _accented_classes()].sum(axis=1).max()),
    )


@cache
def _accented_classes() -> Array:
    return np.flatnonzero([bool(_ACCENTED.match(symbol)) for symbol in _model()[1]])


@cache
def _model() -> tuple[Any, list[str]]:
    """Return the model's session, and the symbol of each class."""
    if not can_read_words():
        raise MissingExtraError("words")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or else ONNX Runtime reports to its makers.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # There is a worker for each core.
    options.enable_cpu_mem_arena = False  # It would keep the memory of the longest line.
    path = str(distribution("rapidocr").locate_file(MODEL))
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    listed = session.get_modelmeta().custom_metadata_map["character"]
    return session, ["", *listed.splitlines(), " "]
