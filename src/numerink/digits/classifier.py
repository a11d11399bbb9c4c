"""A network that names one character, with its labels and the way its input is prepared."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.digits.preparation import (
    PictureInput,
    Preparation,
    RowInput,
    describe,
    from_description,
    ink_scale,
)
from numerink.errors import InputError
from numerink.files.array_weights import read_array_weights
from numerink.files.datasets.dataset import picture_side
from numerink.files.models import Model, is_tensor_file, load_model, save_model, understanding
from numerink.files.opening import StrPath
from numerink.files.pickles import refuse_pickle
from numerink.files.pictures import PictureSource, open_picture
from numerink.files.text_images import read_text_image
from numerink.files.text_weights import read_text_weights
from numerink.vision.framing import Framing

SHIPPED = Path(__file__).parent.parent / "data" / "digits.safetensors"
SURE = 0.8  # An answer with a lower probability is doubtful.
TEXT_SUFFIXES = (".txt", ".csv", ".tsv")
MAX_INPUT_VALUES = 4_000_000


@dataclass(frozen=True)
class Prediction:
    label: str
    probabilities: dict[str, float]
    scores: nn.Array
    """The last layer's own outputs."""
    seen: nn.Array
    """What the network was given."""

    @property
    def is_doubtful(self) -> bool:
        return self.probabilities[self.label] < SURE or _has_two_characters(self.seen)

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
        seen = self._input_from(picture)
        if seen is None:
            return None
        scores = self.net.predict(seen[None])
        (probabilities,) = self.probabilities(scores)
        by_label = dict(zip(self.labels, probabilities.tolist(), strict=True))
        return Prediction(self.labels[probabilities.argmax()], by_label, scores[0], seen)

    def as_model(self) -> Model:
        details = {"labels": self.labels, "input": describe(self.preparation)}
        return Model(self.net, "classifier", details)

    def save(self, path: StrPath, half_precision: bool = False) -> None:
        save_model(self.as_model(), path, half_precision)

    def _input_from(self, picture: PictureSource) -> nn.Array | None:
        path = Path(picture) if isinstance(picture, str | Path) else None
        if path and path.suffix.lower() in TEXT_SUFFIXES:
            return self._input_from_values(np.array(read_text_image(path), float), path)
        if isinstance(self.preparation, RowInput):
            raise InputError("this model takes rows of numbers; give one in a .txt file", path)
        return self.preparation.from_photo(np.asarray(open_picture(picture).convert("L")))

    def _input_from_values(self, values: nn.Array, path: Path) -> nn.Array | None:
        shape, side = self.preparation.shape, picture_side(len(values))
        fits = len(values) == math.prod(shape)
        if isinstance(self.preparation, RowInput):
            if fits:
                return self.preparation.from_rows(values)
        elif fits or side:
            picture = values.reshape(shape[:2] if fits else (side or 0, -1))
            ink = ink_scale(picture[None])(picture)
            if fits and ink.any():
                return self.preparation.from_ink(ink)
            return self.preparation.from_photo(np.rint(255 - 255 * ink).astype(np.uint8))
        raise InputError(
            f"there are {len(values)} values but the model takes {math.prod(shape)}; "
            "check for missing rows",
            path,
        )


def _has_two_characters(seen: nn.Array) -> bool:
    """Whether bare paper parts two marks that are each most of the ink's height."""
    if seen.ndim != 3:
        return False
    inked = seen[..., 0] > 0.5
    parts = np.split(inked, np.flatnonzero(~inked.any(axis=0)), axis=1)
    heights = np.array([part.any(axis=1).sum() for part in parts])
    return int(np.sum(heights > 0.8 * inked.any(axis=1).sum())) > 1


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
