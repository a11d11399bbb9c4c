"""A network that names one character, with its labels and the way its input is prepared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.digits.doubts import SURE, Doubt, doubts_about
from numerink.digits.inputs import Example, example_in
from numerink.digits.preparation import (
    PictureInput,
    Preparation,
    RowInput,
    describe,
    from_description,
)
from numerink.errors import InputError
from numerink.files.array_weights import read_array_weights
from numerink.files.datasets.dataset import picture_side
from numerink.files.models import Model, is_tensor_file, load_model, save_model, understanding
from numerink.files.opening import StrPath
from numerink.files.pickles import refuse_pickle
from numerink.files.pictures import PictureSource
from numerink.files.text_weights import read_text_weights
from numerink.vision.framing import Framing
from numerink.vision.glyph import Glyph

SHIPPED = Path(__file__).parent.parent / "data" / "digits.safetensors"
MAX_INPUT_VALUES = 4_000_000


@dataclass(frozen=True)
class Prediction:
    label: str
    probabilities: dict[str, float]
    scores: nn.Array
    """The last layer's own outputs."""
    seen: nn.Array
    """What the network was given."""
    doubts: frozenset[Doubt]

    @property
    def is_doubtful(self) -> bool:
        return bool(self.doubts)

    def __str__(self) -> str:
        return self.label + "?" * self.is_doubtful


@dataclass(frozen=True)
class Classifier:
    """The network has a score for each label or, for two labels, the second one's probability."""

    net: nn.NeuralNet
    labels: tuple[str, ...]
    preparation: Preparation

    def probabilities(self, scores: nn.Array) -> nn.Array:
        return np.hstack([1 - scores, scores]) if scores.shape[1] == 1 else nn.softmax(scores)

    def predict(self, picture: PictureSource) -> Prediction | None:
        """Name the character in a picture or a text image. None means that there is no ink."""
        example = example_in(picture, self.preparation)
        if example is None:
            return None
        return self._prediction(example, self.net.predict(example.seen[None])[0])

    def as_model(self) -> Model:
        details = {"labels": self.labels, "input": describe(self.preparation)}
        return Model(self.net, "classifier", details)

    def save(self, path: StrPath, half_precision: bool = False) -> None:
        save_model(self.as_model(), path, half_precision)

    def _prediction(self, example: Example, scores: nn.Array) -> Prediction:
        (probabilities,) = self.probabilities(scores[None])
        by_label = dict(zip(self.labels, probabilities.tolist(), strict=True))
        label, doubts = (
            self.labels[probabilities.argmax()],
            self._doubts(probabilities, example.glyph),
        )
        return Prediction(label, by_label, scores, example.seen, doubts)

    def _doubts(self, probabilities: nn.Array, glyph: Glyph | None) -> frozenset[Doubt]:
        preparation = self.preparation
        if glyph is None or isinstance(preparation, RowInput):
            return frozenset([Doubt.UNSURE] if probabilities.max() < SURE else [])

        def classify(glyphs: Sequence[nn.Array]) -> nn.Array:
            return self.probabilities(self.net.predict(list(map(preparation.from_glyph, glyphs))))

        return doubts_about(glyph, probabilities, self.labels, classify)


def load_classifier(path: StrPath | None = None) -> Classifier:
    """One of our model files, or text or .npz weights. The default is the shipped classifier."""
    path = path or SHIPPED
    refuse_pickle(path)
    if Path(path).suffix.lower() == ".npz" and not is_tensor_file(path):
        return _from_array_weights(path)
    if Path(path).is_dir() or not is_tensor_file(path):
        return _from_text_weights(path)
    model = load_model(path)
    if model.kind != "classifier":
        raise InputError(f"this model is a {model.kind}; give one that `numerink train` made", path)
    with understanding(path):
        labels = tuple(map(str, model.details["labels"]))
        preparation = from_description(model.details["input"])
        if math.prod(preparation.shape) > MAX_INPUT_VALUES:
            raise ValueError("its input is impossibly large")
        classifier = Classifier(model.net, labels, preparation)
        trial = model.net.predict(np.zeros((1, *preparation.shape), np.float32))
        if classifier.probabilities(trial).shape != (1, len(labels)):
            raise ValueError("its outputs do not match its labels")
    return classifier


def dense_network(
    weights: list[nn.Array], biases: list[nn.Array], activation: str = "relu"
) -> nn.NeuralNet:
    """A classifier's network from weights, each (inputs, outputs), that were trained elsewhere."""
    layers = nn.dense_stack([len(weights[0]), *map(len, biases)], activation=activation)
    dense = [layer for layer in layers if isinstance(layer, nn.DenseLayer)]
    for layer, w, b in zip(dense, weights, biases, strict=True):
        layer.w, layer.b = w, b
    return nn.NeuralNet([nn.FlattenLayer(), *layers], nn.CrossEntropyLossLayer())


def _from_array_weights(path: StrPath) -> Classifier:
    weights, biases, activation, labels = read_array_weights(path)
    net, inputs = dense_network(weights, biases, activation), len(weights[0])
    if len(biases[-1]) == 1:
        net = nn.NeuralNet([*net.layers, nn.SigmoidLayer()], nn.L2LossLayer())
    classes = max(len(biases[-1]), 2)
    if labels and len(labels) != classes:
        raise InputError(f"there are {len(labels)} labels for {classes} classes; name each", path)
    preparation: Preparation = RowInput((0.0,) * inputs, (1.0,) * inputs)
    if side := picture_side(inputs):
        preparation = PictureInput(Framing(side, side, round(side * 20 / 28)))
    return Classifier(net, labels or tuple(map(str, range(classes))), preparation)


def _from_text_weights(path: StrPath) -> Classifier:
    weights, biases = read_text_weights(path)
    net = dense_network([np.array(w).T for w in weights], [np.array(b) for b in biases])
    inputs, outputs = len(weights[0][0]), len(biases[-1])
    if outputs == 1:
        raise InputError("one score cannot choose a class; give a layer with one for each", path)
    # Text weights do not say what they take. By custom it is 0 and 1, framed like MNIST.
    preparation: Preparation = RowInput((0.0,) * inputs, (1.0,) * inputs)
    if side := picture_side(inputs):
        preparation = PictureInput(Framing(side, side, round(side * 20 / 28)), binary=True)
    return Classifier(net, tuple(map(str, range(outputs))), preparation)
