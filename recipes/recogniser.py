"""Train the shipped recogniser. Run it again after an interruption to go on."""

from pathlib import Path

import numpy as np
from strings import is_year, load_crops

from numerink import nn
from numerink.digits.architectures import conv_block
from numerink.numbers import SYMBOLS, UNKNOWN, transcribed

STRIPS_PER_EPOCH = 64_000
REAL_SHARE = 0.16
REUSED_ENTRIES = 0.4
# How often each real crop is listed. Every year starts with 19, so those are listed once.
REAL_SETS = {
    "logbook/train": 8,
    "parish/train": 5,
    "halves": 3,
    "words/places": 1,
    "words/months": 1,
}
PLAN = nn.Plan(44, learning_rate=0.003, batch_size=128, optimiser=nn.Muon(0.05), batches_per_run=1)


def network(rng: np.random.Generator) -> nn.NeuralNet:
    """Build a network from (32, width, 1) to a frame of logits for every four columns."""

    def block(
        inputs: int, outputs: int, window: tuple[int, int], padding: tuple[int, int], stride=(1, 1)
    ) -> list[nn.Layer]:
        convolution = nn.ConvLayer(inputs, outputs, window, padding, rng, stride=stride)
        return [convolution, nn.BatchNormLayer(outputs), nn.ReLULayer()]

    def along(inputs: int, outputs: int) -> list[nn.Layer]:
        return block(inputs, outputs, (1, 3), (0, 1))

    # At half the frame rate, a few layers see the whole strip.
    context = [
        *block(192, 192, (1, 3), (0, 1), stride=(1, 2)),
        nn.SkipLayer(block(192, 192, (1, 5), (0, 2))),
        nn.SkipLayer(block(192, 192, (1, 5), (0, 2))),
        nn.ConvLayer(192, 2 * 192, (1, 1), (0, 0), rng),
        nn.PixelShuffleLayer((1, 2)),
    ]
    layers = [
        *block(1, 16, (4, 4), (1, 1), stride=(2, 2)),
        *conv_block(16, 32, rng),
        nn.MaxPoolLayer(),
        *conv_block(32, 64, rng),
        nn.SkipLayer(conv_block(64, 64, rng)),
        *conv_block(64, 96, rng),
        nn.MaxPoolLayer((2, 1)),
        nn.SkipLayer(conv_block(96, 96, rng)),
        *block(96, 192, (4, 3), (0, 1)),
        nn.SkipLayer(context),
        *along(192, 192),
        nn.ConvLayer(192, 1 + len(SYMBOLS), (1, 1), (0, 0), rng),
    ]
    return nn.NeuralNet(layers, nn.CTCLossLayer())


def real_crops(data: Path) -> tuple[list, dict[str, list]]:
    """Return the crops to train on, and by set those held out."""
    learnt, held_out = [], {name: [] for name in REAL_SETS}
    for name, listings in REAL_SETS.items():
        for crop in load_crops(data, name):
            example = crop.grey, UNKNOWN if "words" in name else transcribed(crop.text)
            if crop.is_held_out:
                held_out[name].append(example)
            else:
                learnt += [example] * (1 if is_year(crop) else listings)
    return learnt, held_out
