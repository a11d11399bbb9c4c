"""Train the shipped digit classifier. Run it again after an interruption to go on."""

from itertools import compress

import cv2
import numpy as np
from handwriting import DIGIT_SETS, load_set
from materials import load_materials
from stages import options

from numerink import nn
from numerink.cli.messages import follow_training
from numerink.digits.architectures import conv_block
from numerink.digits.classifier import SHIPPED, Classifier
from numerink.digits.preparation import PictureInput
from numerink.files.checkpoints import CheckpointFile
from numerink.synth import Materials, Rng, strokes
from numerink.synth.hands import FontHand, PenHand, any_hand
from numerink.synth.writing import scribble
from numerink.vision.ink import cropped, resized

PLAN = nn.Plan(epochs=10, learning_rate=0.005, batch_size=64, optimiser=nn.AdamW(0.05))
FINISHING_PLAN = nn.Plan(epochs=2, learning_rate=0.0006, batch_size=64, optimiser=nn.AdamW(0.05))
FINISHING_HANDWRITTEN = 45_000
FLAGGED_ONES, TOUCHING_PAIRS = 1500, 2500
NO_DIGITS = "ACEFHKMNRVWXYacehkmnrtvwx"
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


def printed_and_foreign(materials: Materials) -> tuple[list[np.ndarray], list[int]]:
    """Draw printed and made-up digits, and other marks, whose random labels teach doubt."""
    rng, glyphs, labels = Rng(0), [], []
    for _ in range(12_000):
        digit = rng.randrange(10)
        if rng.happens(0.45):
            hand = FontHand(materials, rng)
            hand.font = rng.choice(materials.fonts) if rng.happens(0.8) else hand.font
            digit = 1 if rng.happens(0.15) else digit  # A printed 1 is close to a written 7.
            ink = hand.digit(str(digit)).ink
        elif rng.happens(0.45):
            ink = PenHand(materials, rng, recorded=False).write(str(digit)).ink
        elif rng.happens(0.8):
            symbol = rng.choice([*NO_DIGITS, *"#&*=+-%<>", "tick", "cross", "star", "arrow"])
            ink = any_hand(materials, rng).write(symbol).ink
        else:
            ink = scribble(any_hand(materials, rng), rng, rng.randint(1, 3)).ink
        if ink.max() > 128:
            glyphs.append(cropped(ink / np.float32(255)))
            labels.append(digit)
    return glyphs, labels


def flagged_one(rng: Rng) -> np.ndarray:
    """Draw a 1 as sans-serif fonts have it: a straight flag and no foot."""
    reach, lean = rng.uniform(0.2, 0.5), rng.uniform(-0.02, 0.2)
    path = np.array([[-reach, reach * rng.uniform(0.3, 0.9)], [0, 0], [0, 1]])
    path[:, 0] -= lean * path[:, 1]
    ink = np.zeros((110, 110), np.uint8)
    strokes.draw(ink, [70 * path + (75, 20)], rng.uniform(4, 16))
    return cropped(ink / np.float32(255))


def touching_pair(digits: list[np.ndarray], rng: Rng) -> np.ndarray:
    left, right = (resized(digit, 40 / len(digit)) for digit in rng.sample(digits, 2))
    width = len(left.T) + len(right.T) - min(rng.randrange(4), len(left.T), len(right.T))
    return np.maximum(
        np.pad(left, [(0, 0), (0, width - len(left.T))]),
        np.pad(right, [(0, 0), (width - len(right.T), 0)]),
    )


def framed(glyphs: list[np.ndarray]) -> np.ndarray:
    return np.array([PictureInput().framing.frame(glyph) for glyph in glyphs])[..., None]


def main() -> None:
    given = options(__doc__)
    sets = [load_set(name, given.data, given.work) for name in DIGIT_SETS]
    digits = [glyph / np.float32(255) for one in sets for glyph in one.glyphs]
    x = framed(digits)
    y = np.concatenate([one.labels for one in sets]).astype(int)
    held_out = np.concatenate([one.held_out for one in sets])
    print(f"{(~held_out).sum():,} digits to train on, {held_out.sum():,} to validate with")
    validation = nn.held_out(nn.Examples(x[held_out], y[held_out]), lambda s: s.argmax(axis=1))
    x, y, digits = x[~held_out], y[~held_out], list(compress(digits, ~held_out))

    glyphs, labels = printed_and_foreign(load_materials(given.data, given.system, given.work))
    rng = Rng(1)
    glyphs += [flagged_one(rng) for _ in range(FLAGGED_ONES)]
    glyphs += [touching_pair(digits, rng) for _ in range(TOUCHING_PAIRS)]
    labels += [1] * FLAGGED_ONES + rng.choices(range(10), k=TOUCHING_PAIRS)
    some = np.random.default_rng(0).permutation(len(x))[:FINISHING_HANDWRITTEN]
    mixed = np.concatenate([x[some], framed(glyphs)]), np.concatenate([y[some], labels])

    net = network(np.random.default_rng(0))
    for stage, plan, pairs in ("digits", PLAN, (x, y)), ("digits-finishing", FINISHING_PLAN, mixed):
        checkpoints = CheckpointFile(given.work / f"{stage}.checkpoint", stage)
        run = nn.train(net, nn.Examples(*pairs, augment=vary), plan, validation, checkpoints)
        follow_training(run, plan.epochs)
    Classifier(net, tuple("0123456789"), PictureInput()).save(SHIPPED, half_precision=True)


if __name__ == "__main__":
    main()
