"""The recogniser: a network that reads crops of numbers, and how far to trust it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.checks.candidates import best_of
from numerink.errors import InputError
from numerink.files.models import Model, is_tensor_file, load_model, save_model, understanding
from numerink.files.opening import StrPath
from numerink.files.pickles import refuse_pickle
from numerink.numbers import SYMBOLS, UPSIDE_DOWN, has_digits
from numerink.page import Candidate
from numerink.reader.calibration import Calibration
from numerink.reader.decoding import WIDTH_STEP, averaged, decoded, frame_logits
from numerink.vision.ink import Grey, Ink
from numerink.vision.strips import HEIGHT, Stretch, closed_up, stretched, strip_of

SHIPPED = Path(__file__).parent.parent / "data" / "reader.safetensors"
INPUT = {"kind": "strip", "height": HEIGHT, "paper": 0, "ink": 1}
# A number that is less likely than this gets a second opinion.
BEYOND_DOUBT = 0.99
# The second network sees the writing smaller, and so more of it at once.
SECOND_STRETCH = Stretch(0.8, 0.9)
LONE_STRETCHES = Stretch(1.25, 1.15), Stretch(0.85, 1)


@dataclass(frozen=True)
class Reader:
    net: nn.NeuralNet
    calibration: Calibration = field(default_factory=Calibration)
    symbols: str = SYMBOLS
    """What the network's classes stand for, after CTC's blank."""
    second: nn.NeuralNet | None = None
    """A network that was trained apart. On unfamiliar writing, the two seldom err alike."""

    @property
    def nets(self) -> list[nn.NeuralNet]:
        return [self.net, self.second] if self.second else [self.net]

    @property
    def gates(self) -> int:
        """How many of the last symbols each stand for a whole crop."""
        return self.net.loss.gates if isinstance(self.net.loss, nn.GatedCTCLossLayer) else 0

    def recognise(self, crops: Sequence[Grey]) -> list[list[Candidate]]:
        """Return what each upright crop with dark ink may say, likeliest first."""
        strips = [closed_up(strip_of(crop)) for crop in crops]
        found = self._decoded(self._quick_net, strips)
        best = (best_of(candidates) for candidates in found)
        unclear = [n for n, (text, p) in enumerate(best) if p < BEYOND_DOUBT and has_digits(text)]
        looks = self._second_opinions([strips[place] for place in unclear])
        for place, *others in zip(unclear, *looks, strict=True):
            found[place] = averaged([found[place], *others])
        return [self.calibration.applied(candidates) for candidates in found]

    def chances_of_upside_down(self, strips: Sequence[Ink], by_second: bool) -> list[float]:
        """Return, for each strip, how likely it is to be plainly the wrong way up."""
        net = self._quick_net
        if by_second and self._quick_second:
            net, strips = self._quick_second, [stretched(one, SECOND_STRETCH) for one in strips]
        logits = (own[:, -self.gates :] for own in frame_logits(net, strips))
        place = 1 + self.symbols[-self.gates :].index(UPSIDE_DOWN)
        return [math.exp(nn.gate_log_chances(own)[place]) for own in logits]

    def save(self, path: StrPath, half_precision: bool = False) -> None:
        details = {
            "labels": ["", *self.symbols],
            "input": INPUT,
            "calibration": asdict(self.calibration),
        }
        save_model(Model(self.net, "reader", details, self.second), path, half_precision)

    def _second_opinions(self, strips: Sequence[Ink]) -> list[list[list[Candidate]]]:
        """Read strips with the second network or, lacking one, by test-time augmentation."""
        net = self._quick_second or self._quick_net
        stretches = (SECOND_STRETCH,) if self.second else LONE_STRETCHES
        return [self._decoded(net, [stretched(strip, by) for strip in strips]) for by in stretches]

    def _decoded(self, net: nn.FrozenNet, strips: Sequence[Ink]) -> list[list[Candidate]]:
        logits = iter(frame_logits(net, [strip for strip in strips if strip.any()]))
        return [
            decoded(next(logits), self.symbols, self.gates) if strip.any() else [Candidate("", 1)]
            for strip in strips
        ]

    @cached_property
    def _quick_net(self) -> nn.FrozenNet:
        return nn.FrozenNet(self.net)

    @cached_property
    def _quick_second(self) -> nn.FrozenNet | None:
        return nn.FrozenNet(self.second) if self.second else None


@cache
def shipped_reader() -> Reader:
    return load_reader()


def load_reader(path: StrPath | None = None) -> Reader:
    """Load a recogniser, by default the shipped one."""
    path = path or SHIPPED
    refuse_pickle(path)
    if not is_tensor_file(path):
        raise InputError("this is no reader; give a model that `numerink teach` made", path)
    model = load_model(path)
    if model.kind != "reader":
        raise InputError(f"this model is a {model.kind}; give one that `numerink teach` made", path)
    with understanding(path):
        blank, *labels = model.details["labels"]
        calibration = {name: float(value) for name, value in model.details["calibration"].items()}
        reader = Reader(model.net, Calibration(**calibration), "".join(labels), model.second)
        trial = np.zeros((1, HEIGHT, WIDTH_STEP, 1), np.float32)
        shapes = {net.predict(trial).shape[1::2] for net in model.nets}
        if blank or not set(labels) <= set(SYMBOLS) or shapes != {(1, 1 + len(labels))}:
            raise ValueError("its outputs are not a reader's")
        return reader
