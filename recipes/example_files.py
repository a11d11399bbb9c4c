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
from numerink.synth import Rng, built_in, strokes, writing
from numerink.synth.hands import PenHand
from numerink.synth.samples import Sheet, compose_sheet, photograph_sheet

EXAMPLES = Path(__file__).parent.parent / "examples"
NOTES = [["04817", "36.8"], ["120/80", "9:45"], ["-12,5", "2750"], ["31.12.2026", "63"]]
LOGBOOK = [
    ["03.05", "128/84", "72", "81.4"],
    ["04.05", "131/86", "68", "81.2"],
    ["05.05", "124/79", "75", ""],
    ["06.05", "119/77", "64", "80.9"],
    ["07.05", "122/80", "70", "80.6"],
]


def text_weights(mnist: str) -> None:
    """Train a 784-16-16-10 network for pictures of 0 and 1."""
    train = load_data(mnist).train
    black_and_white = Dataset((train.inputs >= 128).view(np.uint8), train.labels, train.name)
    net = prepare_training(black_and_white, "784-16-16-10").finish().net
    dense = [layer for layer in net.layers if isinstance(layer, nn.DenseLayer)]
    weights = [layer.w.T.astype(float).round(3).tolist() for layer in dense]
    biases = [layer.b.astype(float).round(3).tolist() for layer in dense]
    write_text_weights(EXAMPLES / "weights_biases.txt", weights, biases)


def digit_photo() -> None:
    """Draw a crossed 7 in blue, off centre on ruled paper, half in shadow."""
    rng, shape = Rng(3), (360, 480)
    pen, rules = np.zeros((2, *shape), np.uint8)
    strokes.draw(pen, [path * 150 + [250, 70] for path in strokes.paths_of("7", 2, 0.02, rng)], 4)
    strokes.draw(rules, [np.array([[0, y], [480, y + 12]]) for y in range(20, 360, 64)], 1)
    light = 0.6 + 0.35 * np.clip(np.linspace(-3, 6, shape[1]), 0, 1) + 0.05 * rng.clouds(shape, 3)
    ink = pen[..., None] / 255 * [0.85, 0.8, 0.4] + rules[..., None] / 255 * [0.3, 0.22, 0.1]
    photo = cv2.GaussianBlur(
        light[..., None] * [250, 246, 232] * (1 - np.minimum(ink, 1)), (0, 0), 0.8
    )
    Image.fromarray(photo.astype(np.uint8)).save(EXAMPLES / "digit.jpg", quality=80)


def handwritten(text: str, hand: PenHand, rng: Rng) -> np.ndarray:
    """Return ink from 0 to 1, about 82 pixels high with the digits in the middle third."""
    line = writing.set_line(text, hand, rng, gap=0.16)
    return writing.bent(line.ink, rng, 0.35) / np.float32(255)


def notes_photo() -> None:
    rng, ink, rules = Rng(4), *np.zeros((2, 480, 720), np.float32)
    hand = PenHand(built_in(), rng, recorded=False)
    hand.pen = 2
    for row, texts in enumerate(NOTES):
        for column, text in enumerate(texts):
            piece = handwritten(text, hand, rng)
            top, left = 42 + 100 * row, 50 + 330 * column + rng.randrange(30)
            ink[top : top + len(piece), left : left + len(piece.T)] = piece
    rules[50::50] = 1
    light = (1 - ink[..., None] * [0.85, 0.8, 0.4]) * (1 - rules[..., None] * [0.35, 0.25, 0.1])
    save_photo(Sheet((255 * light).astype(np.uint8), {}), rng, "notes.jpg")


def logbook_photo() -> None:
    rng = Rng(8)
    hand = PenHand(built_in(), rng, recorded=False)
    hand.pen = 2

    def cell(text: str) -> np.ndarray | None:
        return (255 - 230 * handwritten(text, hand, rng)[14:-14]).astype(np.uint8) if text else None

    rows = [
        ["Date", "Pressure", "Pulse", "Weight"],
        *([cell(text) for text in row] for row in LOGBOOK),
    ]
    sheet = compose_sheet(rows, rng, title="Home readings", widths=[2.9, 3.2, 2.2, 2.5])
    save_photo(sheet, rng, "logbook.jpg")


def save_photo(sheet: Sheet, rng: Rng, name: str) -> None:
    Image.fromarray(photograph_sheet(sheet, rng, zoom=1.2).picture).save(
        EXAMPLES / name, quality=80
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mnist", default="mnist", help="its folder, if it is downloaded already")
    text_weights(parser.parse_args().mnist)
    digit_photo()
    notes_photo()
    logbook_photo()
