"""Opening a classifier or a regressor: one of our model files, or text or .npz weights."""

import math
from pathlib import Path
from typing import TypeAlias

import numpy as np

from numerink import nn
from numerink.digits.classifier import SHIPPED, Classifier
from numerink.digits.preparation import PictureInput, Preparation, RowInput, from_description
from numerink.digits.regressor import Regressor, TargetScale
from numerink.errors import InputError
from numerink.files.array_weights import read_array_weights
from numerink.files.datasets import Splits, load_data
from numerink.files.datasets.dataset import picture_side
from numerink.files.models import Model, is_tensor_file, load_model, understanding
from numerink.files.opening import StrPath
from numerink.files.pickles import refuse_pickle
from numerink.files.text_weights import read_text_header, read_text_weights
from numerink.vision.framing import Framing

MAX_INPUT_VALUES = 4_000_000

Predictor: TypeAlias = Classifier | Regressor


def load_predictor(path: StrPath | None = None) -> Predictor:
    """Open a model of either kind. The default is the shipped classifier."""
    path = path or SHIPPED
    refuse_pickle(path)
    if Path(path).suffix.lower() == ".npz" and not is_tensor_file(path):
        return _from_array_weights(path)
    if Path(path).is_dir() or not is_tensor_file(path):
        return _from_text_weights(path)
    model = load_model(path)
    if model.kind not in ("classifier", "regressor"):
        raise InputError(f"this model is a {model.kind}; give one that `numerink train` made", path)
    with understanding(path):
        return _from_model(model)


def load_classifier(path: StrPath | None = None) -> Classifier:
    """Open a model that must be a classifier. The default is the shipped one."""
    predictor = load_predictor(path)
    if isinstance(predictor, Regressor):
        raise InputError("this model is a regressor; give one that was trained on classes", path)
    return predictor


def load_data_for(predictor: Predictor, source: StrPath) -> Splits:
    """Read a data set, from the columns that the model learnt from and learnt to predict."""
    preparation, numeric = predictor.preparation, isinstance(predictor, Regressor)
    columns = preparation.columns if isinstance(preparation, RowInput) else ()
    return load_data(source, predictor.target, numeric=numeric, columns=columns)


def _from_model(model: Model) -> Predictor:
    preparation = from_description(model.details["input"])
    if math.prod(preparation.shape) > MAX_INPUT_VALUES:
        raise ValueError("its input is impossibly large")
    trial = model.net.predict(np.zeros((1, *preparation.shape), np.float32))
    target = str(model.details.get("target", ""))
    if model.kind == "regressor":
        scale = TargetScale.from_description(model.details["output"])
        if trial.shape != (1, len(scale.mean)):
            raise ValueError("its outputs do not match its targets")
        return Regressor(model.net, scale, preparation, target)
    labels = tuple(map(str, model.details["labels"]))
    classifier = Classifier(model.net, labels, preparation, target)
    if classifier.probabilities(trial).shape != (1, len(labels)):
        raise ValueError("its outputs do not match its labels")
    return classifier


def dense_network(
    weights: list[nn.Array], biases: list[nn.Array], activation: str = "relu"
) -> nn.NeuralNet:
    """Build a classifier's network from weights, each (inputs, outputs), trained elsewhere."""
    layers = nn.dense_stack([len(weights[0]), *map(len, biases)], activation=activation)
    dense = [layer for layer in layers if isinstance(layer, nn.DenseLayer)]
    for layer, w, b in zip(dense, weights, biases, strict=True):
        layer.w, layer.b = w, b
    return nn.NeuralNet([nn.FlattenLayer(), *layers], nn.CrossEntropyLossLayer())


def customary_input(size: int, binary: bool = False) -> Preparation:
    """Give what bare weights are taken to expect: a picture framed like MNIST, or else a row."""
    if side := picture_side(size):
        return PictureInput(Framing(side, side, round(side * 20 / 28)), binary)
    return RowInput.unscaled(size)


def _from_array_weights(path: StrPath) -> Predictor:
    weights, biases, activation, labels = read_array_weights(path)
    net, inputs = dense_network(weights, biases, activation), len(weights[0])
    if len(biases[-1]) == 1:
        if not (labels or picture_side(inputs)):
            return Regressor.unscaled(nn.NeuralNet(net.layers, nn.L2LossLayer()), inputs)
        net = nn.NeuralNet([*net.layers, nn.SigmoidLayer()], nn.L2LossLayer())
    classes = max(len(biases[-1]), 2)
    if labels and len(labels) != classes:
        raise InputError(f"there are {len(labels)} labels for {classes} classes; name each", path)
    return Classifier(net, labels or tuple(map(str, range(classes))), customary_input(inputs))


def _from_text_weights(path: StrPath) -> Predictor:
    weights, biases = read_text_weights(path)
    net = dense_network([np.array(w).T for w in weights], [np.array(b) for b in biases])
    with understanding(path):
        if header := read_text_header(path):
            return _from_model(Model(net, header["kind"], header["details"]))
    inputs, outputs = len(weights[0][0]), len(biases[-1])
    if outputs == 1:
        raise InputError("one score cannot choose a class; give a layer with one for each", path)
    return Classifier(net, tuple(map(str, range(outputs))), customary_input(inputs, binary=True))
