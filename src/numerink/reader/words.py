"""Reading words, with the recogniser in RapidOCR's wheel. It comes with the extra `words`."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from typing import Any

import numpy as np

from numerink.errors import MissingExtraError
from numerink.nn import Array
from numerink.page import Candidate
from numerink.vision.boxes import cut

MODEL = "models/PP-OCRv6_rec_small.onnx"
HEIGHT = 48  # Of the crops that it takes, in pixels.


def can_read_words() -> bool:
    """Tell whether the extra is installed, without the time that importing it takes."""
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def read_words(picture: Array, frames: Sequence[Sequence[float]] | Array) -> list[Candidate]:
    """Return the line of words in each frame of a colour picture, with a confidence from 0 to 1.

    A frame is a tilted box with margins, as a `Writing` has.
    """
    if not len(frames):
        return []
    crops = [cut(picture, frame, HEIGHT)[..., ::-1] for frame in np.asarray(frames)]  # As BGR.
    found = _engine().recognize_txt(crops)
    texts = (" ".join(text.split()) for text in found.txts)
    return list(map(Candidate, texts, found.scores))


@cache
def _engine() -> Any:
    if not can_read_words():
        raise MissingExtraError("words")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or else ONNX Runtime reports to its makers.
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Rec.model_path": str(files("rapidocr") / MODEL),  # With a path, it downloads nothing.
            # Each crop goes alone and unpadded, so that its neighbours cannot change its reading.
            "Rec.rec_batch_num": 1,
            "Rec.rec_img_shape": [3, HEIGHT, HEIGHT],
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # There is a worker for each core.
        }
    )
