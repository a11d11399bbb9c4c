"""What happens inside a dense network while it names a picture."""

import string
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.digits import Classifier, Doubt, load_classifier
from numerink.digits.inputs import example_in
from numerink.digits.preparation import PictureInput
from numerink.errors import InputError
from numerink.numbers import digits_of
from numerink.reader.model import shipped_reader

SHIPPED = Path(__file__).parent.parent / "data" / "dense.safetensors"
UNITS_SHOWN = 16
CONNECTIONS_SHOWN = 48
LEAST_AGREEMENT = 0.2


@dataclass(frozen=True)
class LayerTrace:
    width: int
    units: list[int]
    """All of a narrow layer, or the most active of a wide one."""
    activations: list[float]
    """One for each of `units`. Those of the last layer are probabilities."""
    connections: list[tuple[int, int, float]]
    """The strongest: a pixel or unit before, a unit here, and activation times weight."""


@dataclass(frozen=True)
class Trace:
    label: str | None
    """None where nothing is drawn."""
    doubts: list[Doubt]
    labels: tuple[str, ...]
    pixels: list[list[float]]
    layers: list[LayerTrace]


def load_dense(path: Path | None = None) -> Classifier:
    """Load a dense network, by default the shipped 784-16-16-10."""
    classifier = load_classifier(path or SHIPPED)
    kinds = {type(layer) for layer in classifier.net.layers}
    is_dense = nn.DenseLayer in kinds and not kinds & {nn.ConvLayer, nn.MaxPoolLayer}
    if not is_dense or not isinstance(classifier.preparation, PictureInput):
        remedy = "train one on pictures with --net 784-16-16-10"
        raise InputError(f"only a dense network for pictures can be drawn; {remedy}", path)
    return classifier


def trace(classifier: Classifier, picture: bytes | None) -> Trace:
    """Follow a picture through the layers. With no ink, the network is at rest."""
    prediction = classifier.predict(picture) if picture else None
    seen = prediction.seen if prediction else np.zeros(classifier.preparation.shape, np.float32)
    weights, outputs = _weights_and_outputs(classifier, seen)
    layers, before, senders = [], seen.ravel(), np.arange(seen.size)
    for w, output in zip(weights, outputs, strict=True):
        output = output if prediction else np.zeros_like(output)
        units = np.sort(_largest(output, UNITS_SHOWN))
        shares = before[senders, None] * w[np.ix_(senders, units)]
        rows, columns = np.unravel_index(_largest(shares, CONNECTIONS_SHOWN), shares.shape)
        connections = [
            (int(senders[row]), int(units[column]), float(shares[row, column]))
            for row, column in zip(rows, columns, strict=True)
            if shares[row, column]
        ]
        layers.append(LayerTrace(len(output), units.tolist(), output[units].tolist(), connections))
        before, senders = output, units
    label, doubts = (prediction.label, set(prediction.doubts)) if prediction else (None, set())
    if picture and label and classifier.labels == tuple(string.digits):
        doubts |= _second_opinion(picture, classifier, label)
    pixels = seen[..., 0].astype(float).round(2).tolist()
    return Trace(label, sorted(doubts), classifier.labels, pixels, layers)


def _second_opinion(picture: bytes, classifier: Classifier, label: str) -> set[Doubt]:
    """Ask the recogniser, which has seen digits touch. A classifier has seen only lone ones."""
    example = example_in(picture, classifier.preparation)
    if not (example and example.glyph):
        return set()
    height = len(ink := example.glyph.ink)
    paper = np.pad(255 - 255 * ink.clip(0, 1), [[height // 4], [height // 2]], constant_values=255)
    (candidates,) = shipped_reader().recognise([paper.astype(np.uint8)])
    if sum(p for text, p in candidates if len(digits_of(text)) > 1) > 0.5:
        return {Doubt.SEVERAL}
    agreement = sum(p for text, p in candidates if digits_of(text) == label)
    return {Doubt.UNSURE} if agreement < LEAST_AGREEMENT else set()


def _weights_and_outputs(
    classifier: Classifier, seen: nn.Array
) -> tuple[list[nn.Array], list[nn.Array]]:
    """Return each dense layer's weights, and its output after its activation."""
    weights, outputs = [], []
    for layer, output in classifier.net.trace(seen[None]):
        if isinstance(layer, nn.DenseLayer):
            weights.append(layer.w)
            outputs.append(output[0])
        elif outputs:
            outputs[-1] = output[0]
    if len(outputs[-1]) == 1:  # What speaks for the second of two labels speaks against the first.
        weights[-1] = np.hstack([-weights[-1], weights[-1]])
    outputs[-1] = classifier.probabilities(outputs[-1][None])[0]
    return weights, outputs


def _largest(values: nn.Array, count: int) -> nn.Array:
    return np.argsort(-np.abs(values), axis=None, kind="stable")[:count]
