"""The detector: a network from a colour picture to maps of its writing and its ruling lines."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.files.models import Model, load_model, save_model
from numerink.files.opening import StrPath
from numerink.nn import Array
from numerink.reader.orientation import uprightness_of
from numerink.vision import maps
from numerink.vision.detection import Detection
from numerink.vision.survey import detection_of

SHIPPED = Path(__file__).parent.parent / "data" / "detector.safetensors"
INPUT = {"kind": "contrast"}
MULTIPLE = 32  # The network halves a picture five times.
TILE, OVERLAP = 1024, 64


@dataclass(frozen=True)
class Detector:
    net: nn.NeuralNet

    def detect(self, picture: Array, turn: int | None = None) -> Detection:
        """Find the writing, at its own scale and upright. `turn` overrules which way is up."""
        return detection_of(picture, self.maps_of, partial(uprightness_of, picture), turn)

    def maps_of(self, picture: Array) -> Array:
        """Run the network on overlapping tiles, so that memory does not grow with the picture."""
        height, width, _ = picture.shape
        shape = -(-height // maps.STRIDE), -(-width // maps.STRIDE), maps.MAPS
        answer = np.empty(shape, np.float32)
        for rows, own_rows in _tiles(height):
            for columns, own_columns in _tiles(width):
                tile = maps.contrast(picture[rows, columns])
                padding = [(0, -side % MULTIPLE) for side in tile.shape[:2]]
                tile_maps = self._quick_net.predict(np.pad(tile, [*padding, (0, 0)])[None])[0]
                part = answer[rows.start // maps.STRIDE :, columns.start // maps.STRIDE :]
                part[own_rows, own_columns] = tile_maps[own_rows, own_columns]
        return answer

    def save(self, path: StrPath) -> None:
        save_model(Model(self.net, "detector", {"input": INPUT}), path, half_precision=True)

    @cached_property
    def _quick_net(self) -> nn.FrozenNet:
        return nn.FrozenNet(self.net)


@cache
def load_detector() -> Detector:
    return Detector(load_model(SHIPPED).net)


def _tiles(length: int) -> Iterator[tuple[slice, slice]]:
    """Yield each tile's pixels along one side, and the cells of its maps that are its own."""
    count = math.ceil(max(1, length - 2 * OVERLAP) / (TILE - 2 * OVERLAP))
    step = MULTIPLE * math.ceil(length / count / MULTIPLE)
    for start in range(0, length, step):
        first, end = max(0, start - OVERLAP), min(length, start + step)
        own = slice((start - first) // maps.STRIDE, -(-(end - first) // maps.STRIDE))
        yield slice(first, end + OVERLAP), own
