"""Train the shipped digit classifier. Run it again after an interruption to go on."""

import argparse
from pathlib import Path

import cv2
import numpy as np
from handwriting import DIGIT_SETS, load_set

from numerink import nn
from numerink.cli.messages import follow_training
from numerink.digits.architectures import conv_block
from numerink.digits.classifier import SHIPPED, Classifier
from numerink.digits.preparation import PictureInput
from numerink.files.checkpoints import CheckpointFile

PLAN = nn.Plan(epochs=10, learning_rate=0.005, batch_size=64, optimiser=nn.AdamW(0.05))
DISTORTION = nn.Distortion()


def network(rng: np.random.Generator) -> nn.NeuralNet:
    layers = []
    for inputs, outputs in (1, 16), (16, 32), (32, 64):
        layers += conv_block(inputs, outputs, rng) + conv_block(outputs, outputs, rng)
        layers.append(nn.MaxPoolLayer())
    layers += [nn.FlattenLayer(), nn.DropoutLayer(0.15), nn.DenseLayer(576, 128, rng)]
    layers += [nn.BatchNormLayer(128), nn.ReLULayer(), nn.DenseLayer(128, 10, rng)]
    return nn.NeuralNet(layers, nn.CrossEntropyLossLayer())


def vary(pictures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Distort every picture, and give a fifth of them a fatter pen or a hard edge."""
    pictures = DISTORTION(pictures, rng)
    for picture, draw in zip(pictures[..., 0], rng.random(len(pictures)), strict=True):
        if draw < 0.15:
            picture[:] = cv2.dilate(picture, np.ones((2, 2), np.uint8))
        elif draw < 0.2:
            picture[:] = picture > 0.4
    return pictures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder described in docs/data.md")
    parser.add_argument("--work", type=Path, default=Path("scratch"), help="for caches")
    options = parser.parse_args()

    preparation = PictureInput()
    sets = [load_set(name, options.data, options.work) for name in DIGIT_SETS]
    glyphs = [glyph / np.float32(255) for one in sets for glyph in one.glyphs]
    x = np.array([preparation.framing.frame(glyph) for glyph in glyphs])[..., None]
    y = np.concatenate([one.labels for one in sets]).astype(int)
    held_out = np.concatenate([one.held_out for one in sets])
    print(f"{(~held_out).sum():,} digits to train on, {held_out.sum():,} to validate with")

    net = network(np.random.default_rng(0))
    examples = nn.Examples(x[~held_out], y[~held_out], augment=vary)
    validation = nn.held_out(nn.Examples(x[held_out], y[held_out]), lambda s: s.argmax(axis=1))
    checkpoints = CheckpointFile(options.work / "digits.checkpoint", run="digits")
    follow_training(nn.train(net, examples, PLAN, validation, checkpoints), PLAN.epochs)
    Classifier(net, tuple("0123456789"), preparation).save(SHIPPED, half_precision=True)
    checkpoints.remove()


if __name__ == "__main__":
    main()
