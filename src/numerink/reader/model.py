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
from numerink.files.pickles import refuse_pickle
from numerink.nn.folding import folded
from numerink.reader.alphabet import CLASSES, SYMBOLS, has_digits
from numerink.reader.calibration import Calibration
from numerink.reader.spelling import Candidate, averaged, candidates, frame_scores
from numerink.vision.ink import Grey, Ink
from numerink.vision.strips import HEIGHT, stretched, strip_of

SHIPPED = Path(__file__).parent.parent / "data" / "reader.safetensors"
INPUT = {"kind": "strip", "height": HEIGHT, "paper": 0, "ink": 1}
# A number less likely than this is read again, so many times as wide and as tall.
CLEAR = 0.8
SECOND_LOOKS = (1.25, 1.15), (0.85, 1.0)


@dataclass(frozen=True)
class Reader:
    net: nn.NeuralNet
    calibration: Calibration = field(default_factory=Calibration)

    def spell(self, fields: Sequence[Grey]) -> list[list[Candidate]]:
        """For each upright picture with dark ink, what it may say, likeliest first."""
        strips = [strip_of(picture) for picture in fields]
        spelt = self.glance(strips)
        unclear = [
            place
            for place, (best, *_) in enumerate(spelt)
            if best.probability < CLEAR and has_digits(best.text)
        ]
        looks = [self.glance([stretched(strips[n], *by) for n in unclear]) for by in SECOND_LOOKS]
        for place, *others in zip(unclear, *looks, strict=True):
            spelt[place] = averaged([spelt[place], *others])
        return spelt

    def glance(self, strips: Sequence[Ink]) -> list[list[Candidate]]:
        """What each strip may say, at one look."""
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
    refuse_pickle(path)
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
