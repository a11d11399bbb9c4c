"""The reader: a network that spells fields, and how far to trust it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.errors import InputError
from numerink.files.models import Model, is_tensor_file, load_model, save_model, understanding
from numerink.files.opening import StrPath
from numerink.nn.folding import folded
from numerink.reader.alphabet import CLASSES, SYMBOLS
from numerink.reader.calibration import Calibration
from numerink.reader.spelling import Candidate, candidates, frame_scores
from numerink.vision.ink import Grey
from numerink.vision.strips import HEIGHT, strip_of

SHIPPED = Path(__file__).parent.parent / "data" / "reader.safetensors"
INPUT = {"kind": "strip", "height": HEIGHT, "paper": 0, "ink": 1}


@dataclass(frozen=True)
class Reader:
    net: nn.NeuralNet
    calibration: Calibration = field(default_factory=Calibration)

    def spell(self, fields: Sequence[Grey]) -> list[list[Candidate]]:
        """For each upright picture with dark ink, what it may say, likeliest first."""
        strips = [strip_of(picture) for picture in fields]
        scored = iter(frame_scores(self._quick_net, [strip for strip in strips if strip.any()]))
        return [candidates(next(scored)) if strip.any() else [Candidate("", 1)] for strip in strips]

    def save(self, path: StrPath, half_precision: bool = False) -> None:
        details = {
            "labels": ["", *SYMBOLS],
            "input": INPUT,
            "calibration": asdict(self.calibration),
        }
        save_model(Model(self.net, "reader", details), path, half_precision)

    @cached_property
    def _quick_net(self) -> nn.NeuralNet:
        return folded(self.net)


def load_reader(path: StrPath | None = None) -> Reader:
    """The default is the shipped one."""
    path = path or SHIPPED
    if not is_tensor_file(path):
        raise InputError("this is no reader; give a model that `numerink teach` made", path)
    model = load_model(path)
    if model.kind != "reader":
        raise InputError(f"this model is a {model.kind}; give one that `numerink teach` made", path)
    with understanding(path):
        trial = model.net.predict(np.zeros((1, HEIGHT, 8, 1), np.float32))
        if model.details["labels"] != ["", *SYMBOLS] or trial.shape[1::2] != (1, CLASSES):
            raise ValueError("its outputs are not a reader's")
        calibration = {name: float(value) for name, value in model.details["calibration"].items()}
        return Reader(model.net, Calibration(**calibration))
