"""A network that estimates quantities, with the way its input is prepared and its output scaled."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from numerink import nn
from numerink.digits.inputs import example_in
from numerink.digits.preparation import Preparation, RowInput, describe
from numerink.files.models import Model, save_model
from numerink.files.opening import StrPath
from numerink.files.pictures import PictureSource

FIGURES = 4  # Estimates are written to this many figures of their target's spread.


@dataclass(frozen=True)
class TargetScale:
    """The targets' scale: each is its `mean`, plus its `spread` times the network's output."""

    mean: tuple[float, ...]
    spread: tuple[float, ...]

    @classmethod
    def of(cls, targets: nn.Array) -> "TargetScale":
        spread = np.where(np.ptp(targets, axis=0) > 0, targets.std(axis=0), 1)
        return cls(tuple(targets.mean(axis=0).tolist()), tuple(spread.tolist()))

    @classmethod
    def unscaled(cls, targets: int) -> "TargetScale":
        """Take so many outputs as they are."""
        return cls((0.0,) * targets, (1.0,) * targets)

    @classmethod
    def from_description(cls, entry: Mapping[str, Any]) -> "TargetScale":
        scale = cls(tuple(map(float, entry["mean"])), tuple(map(float, entry["spread"])))
        if not np.isfinite([scale.mean, scale.spread]).all() or min(scale.spread) <= 0:
            raise ValueError("its targets have no scale")
        return scale

    def standardised(self, targets: nn.Array) -> nn.Array:
        return np.asarray((targets - self.mean) / self.spread, np.float32)

    def restored(self, outputs: nn.Array) -> nn.Array:
        return np.asarray(outputs * np.array(self.spread) + self.mean)

    @property
    def decimals(self) -> list[int]:
        """How many decimal places each target is written with."""
        return [max(0, FIGURES - 1 - math.floor(math.log10(spread))) for spread in self.spread]

    def written(self, values: nn.Array) -> str:
        """Write one example's estimates, parted by commas."""
        pairs = zip(values.tolist(), self.decimals, strict=True)
        return ",".join(f"{value:.{decimals}f}" for value, decimals in pairs)


@dataclass(frozen=True)
class Regressor:
    """A network with an output for each target, and the scales of its inputs and outputs."""

    net: nn.NeuralNet
    scale: TargetScale
    preparation: Preparation
    target: str = ""
    """The column that it learnt to predict, if that had a name."""

    @classmethod
    def unscaled(cls, net: nn.NeuralNet, inputs: int) -> "Regressor":
        """Wrap a network whose rows and one estimate are in their own units already."""
        return cls(net, TargetScale.unscaled(1), RowInput.unscaled(inputs))

    def predict(self, picture: PictureSource) -> nn.Array | None:
        """Estimate each target for a picture or a text image. None means that there is no ink."""
        example = example_in(picture, self.preparation)
        return self.scale.restored(self.net.predict(example.seen[None]))[0] if example else None

    def predict_rows(self, rows: nn.Array) -> nn.Array:
        """Give a row of estimates for each row of values, in the training data's own units."""
        return self.scale.restored(nn.FrozenNet(self.net).predict(self.preparation.from_rows(rows)))

    def as_model(self) -> Model:
        details = {"input": describe(self.preparation), "output": asdict(self.scale)}
        return Model(self.net, "regressor", details | {"target": self.target})

    def save(self, path: StrPath, half_precision: bool = False) -> None:
        save_model(self.as_model(), path, half_precision)
