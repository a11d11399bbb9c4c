"""What the recipes for the detector and the recogniser share."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from numerink import nn
from numerink.cli.messages import follow_training
from numerink.files.checkpoints import CheckpointFile
from numerink.nn.folding import folded
from numerink.nn.kernels import compiled_twin
from numerink.nn.layer import PREDICTING
from numerink.nn.network import named_layers

SETTLING_BATCHES = 300
WEIGHT_SIZE = 0.15


def options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder described in docs/data.md")
    parser.add_argument(
        "--system", type=Path, default=Path("/usr/share"), help="for fonts and more"
    )
    parser.add_argument(
        "--work", type=Path, default=Path("scratch"), help="for caches and checkpoints"
    )
    return parser.parse_args()


def train_resumably(net: nn.NeuralNet, source: nn.Source, plan: nn.Plan, checkpoint: Path) -> None:
    """Train from wherever the checkpoint stands."""
    cv2.setNumThreads(1)  # Its threads would only take the cores from the kernels.
    checkpoints = CheckpointFile(checkpoint, run=checkpoint.stem)
    follow_training(nn.train(net, source, plan, checkpoints=checkpoints), plan.epochs)


def finished(net: nn.NeuralNet, source: nn.Source, plan: nn.Plan) -> nn.NeuralNet:
    """Fold batch norm away, and let the network learn last as it will be used."""
    settle_averages(net, source, plan.batch_size)
    net = folded(net)
    finish = replace(
        plan,
        epochs=plan.epochs // 20,
        learning_rate=5e-5,
        optimiser=nn.AdamW(0),
        seed=plan.seed + 1,
    )
    follow_training(nn.train(net, source, finish), finish.epochs)
    return net


def unfold(net: nn.NeuralNet, into: nn.NeuralNet, examples: nn.Array) -> None:
    """Give a finished network's weights to a new one with batch norm, so that it can learn on."""

    def convolutions(one: nn.NeuralNet) -> list[nn.ConvLayer]:
        return [layer for _, layer in named_layers(one.layers) if isinstance(layer, nn.ConvLayer)]

    for old, new in zip(convolutions(net), convolutions(into), strict=True):
        new.w[:], new.b[:] = old.w, old.b
    _restore_norms(into.layers, examples)


def _restore_norms(layers: Sequence[nn.Layer], x: nn.Array) -> nn.Array:
    """Let each batch norm give the mean and spread that its convolution gave alone."""
    for before, layer in pairwise([None, *layers]):
        if isinstance(layer, nn.BatchNormLayer):
            layer.shift[:], layer.gain[:] = x.mean(axis=(0, 1, 2)), x.std(axis=(0, 1, 2))
            # Folding left weights of very unequal sizes, which no one learning rate would suit.
            before.w *= WEIGHT_SIZE / np.sqrt((before.w**2).mean(axis=(0, 1, 2)) + 1e-12)
        elif isinstance(layer, nn.SkipLayer):
            x = x + _restore_norms(layer.layers, x)
        else:
            x, _ = layer.forward(x, PREDICTING)
    return x


def settle_averages(net: nn.NeuralNet, source: nn.Source, batch_size: int) -> None:
    """Measure batch norm's statistics over many batches: a running average knows only a few."""
    rng, twin = np.random.default_rng(0), compiled_twin(net)
    norms = [layer for _, layer in named_layers(net.layers) if isinstance(layer, nn.BatchNormLayer)]
    for count in range(1, SETTLING_BATCHES + 1):
        for norm in norms:
            norm.AVERAGING_RATE = 1 / count
        twin.forward(source.take(np.arange(batch_size), rng)[0], nn.Mode(True, rng))
