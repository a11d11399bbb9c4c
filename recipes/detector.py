"""Train the shipped detector. Run it again after an interruption to go on."""

from pathlib import Path

import numpy as np
from materials import load_materials
from stages import finished, options, train_resumably

from numerink import nn
from numerink.digits.architectures import conv_block
from numerink.reader.detector import SHIPPED, Detector
from numerink.synth import EntryPool
from numerink.synth.tiles import Tiles
from numerink.vision import maps

TILES_PER_EPOCH = 4000
REUSED_ENTRIES = 0.96
PLAN = nn.Plan(76, learning_rate=0.004, batch_size=8, optimiser=nn.Muon(0.03), batches_per_run=1)


def network(rng: np.random.Generator) -> nn.NeuralNet:
    """Build a U-Net from a colour picture to maps at a quarter of its size."""

    def halving(inputs: int, outputs: int) -> list[nn.Layer]:
        convolution = nn.ConvLayer(inputs, outputs, rng=rng, stride=(2, 2))
        return [convolution, nn.BatchNormLayer(outputs), nn.ReLULayer()]

    def coarser(outer: int, channels: int, *deeper: int) -> nn.Layer:
        return nn.SkipLayer(
            [
                *halving(outer, channels),
                *conv_block(channels, channels, rng),
                *([coarser(channels, *deeper)] if deeper else []),
                *conv_block(channels, channels, rng),
                nn.ConvLayer(channels, 4 * outer, (1, 1), (0, 0), rng),
                nn.PixelShuffleLayer(),
            ]
        )

    head = nn.ConvLayer(32, maps.MAPS, (1, 1), (0, 0), rng)
    head.w *= 0.1
    head.b[: maps.HANDWRITTEN] = -3  # Most of a page is bare.
    layers = [
        *halving(3, 16),
        *halving(16, 32),
        *conv_block(32, 32, rng),
        coarser(32, 64, 80, 112),
        *conv_block(32, 32, rng),
        head,
    ]
    return nn.NeuralNet(layers, nn.MapLossLayer(maps.BINARY_MAPS))


def main() -> None:
    given = options(__doc__)
    materials = load_materials(given.data, given.system, given.work)
    tiles = Tiles(EntryPool(materials, REUSED_ENTRIES), TILES_PER_EPOCH)
    net = network(np.random.default_rng(0))
    train_resumably(net, tiles, PLAN, Path(given.work, "detector.checkpoint"))
    Detector(finished(net, tiles, PLAN)).save(SHIPPED)


if __name__ == "__main__":
    main()
