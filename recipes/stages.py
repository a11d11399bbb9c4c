"""What the recipes for the detector and the recogniser share."""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from numerink import nn
from numerink.cli.messages import follow_training
from numerink.files.checkpoints import CheckpointFile
from numerink.nn.folding import folded
from numerink.nn.kernels import compiled_twin
from numerink.nn.network import named_layers

SETTLING_BATCHES = 300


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


def settle_averages(net: nn.NeuralNet, source: nn.Source, batch_size: int) -> None:
    """Measure batch norm's statistics over many batches: a running average knows only a few."""
    rng, twin = np.random.default_rng(0), compiled_twin(net)
    norms = [layer for _, layer in named_layers(net.layers) if isinstance(layer, nn.BatchNormLayer)]
    for count in range(1, SETTLING_BATCHES + 1):
        for norm in norms:
            norm.AVERAGING_RATE = 1 / count
        twin.forward(source.take(np.arange(batch_size), rng)[0], nn.Mode(True, rng))
