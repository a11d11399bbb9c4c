"""Remake the trained text weights and the composed pictures in examples/."""

import argparse
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from numerink import nn
from numerink.digits import prepare_training
from numerink.files.datasets import Dataset, load_data
from numerink.files.text_weights import write_text_weights
from numerink.reader.compose import Chance, strokes, writing

EXAMPLES = Path(__file__).parent.parent / "examples"


def text_weights(mnist: str) -> None:
    """A 784-16-16-10 network for pictures of 0 and 1."""
    train = load_data(mnist).train
    black_and_white = Dataset((train.inputs >= 128).view(np.uint8), train.labels, train.name)
    net = prepare_training(black_and_white, "784-16-16-10").finish().net
    dense = [layer for layer in net.layers if isinstance(layer, nn.DenseLayer)]
    weights = [layer.w.T.astype(float).round(3).tolist() for layer in dense]
    biases = [layer.b.astype(float).round(3).tolist() for layer in dense]
    write_text_weights(EXAMPLES / "weights_biases.txt", weights, biases)


def digit_photo() -> None:
    """A crossed 7 in blue, off centre on ruled paper, half in shadow."""
    chance, shape = Chance(3), (360, 480)
    pen, rules = np.zeros((2, *shape), np.uint8)
    strokes.draw(
        pen, [path * 150 + [250, 70] for path in strokes.paths_of("7", 2, 0.02, chance)], 4
    )
    strokes.draw(rules, [np.array([[0, y], [480, y + 12]]) for y in range(20, 360, 64)], 1)
    light = (
        0.6
        + 0.35 * np.clip(np.linspace(-3, 6, shape[1]), 0, 1)
        + 0.05 * writing.clouds(shape, 3, chance)
    )
    ink = pen[..., None] / 255 * [0.85, 0.8, 0.4] + rules[..., None] / 255 * [0.3, 0.22, 0.1]
    photo = cv2.GaussianBlur(
        light[..., None] * [250, 246, 232] * (1 - np.minimum(ink, 1)), (0, 0), 0.8
    )
    Image.fromarray(photo.astype(np.uint8)).save(EXAMPLES / "digit.jpg", quality=80)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mnist", default="mnist", help="its folder, if it is downloaded already")
    text_weights(parser.parse_args().mnist)
    digit_photo()
