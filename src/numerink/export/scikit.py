"""A fitted scikit-learn estimator, theirs or ours, as one of our classifiers or regressors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from numerink import nn
from numerink.digits import Classifier, Predictor, Regressor
from numerink.digits.loading import dense_network
from numerink.digits.preparation import PictureInput, Preparation, RowInput
from numerink.digits.regressor import TargetScale
from numerink.errors import InputError
from numerink.export.stages import Stage
from numerink.files.datasets.labels import as_labels
from numerink.nn import Array
from numerink.vision.framing import Framing

MNIST_FRAMING = Framing()
MLP_ACTIVATIONS = {"relu": "relu", "logistic": "sigmoid", "tanh": "tanh"}


@dataclass(frozen=True)
class _Weights:
    stages: list[Stage]
    activation: str = "relu"
    scale: TargetScale | None = None
    """A regressor's."""
    origin: Array | float = 0
    """What is taken from an input before the first stage."""


def from_sklearn(
    model: Any, pixels: tuple[float, float] | None = None, framing: Framing = MNIST_FRAMING
) -> Predictor:
    """Take a fitted network, `Perceptron` or `NearestMean`, alone or after scalers in a pipeline.

    The result takes rows in the units that `model` was fitted on. If those were pictures, give
    the values that stood for paper and for ink as `pixels`, such as (0, 1) or (0, 255).
    """
    model = getattr(model, "best_estimator_", model)
    *scalers, estimator = [step for _, step in getattr(model, "steps", [("", model)])]
    weights = _weights_of(estimator)
    stages, inputs = list(weights.stages), len(weights.stages[0].w)
    offset, scale = np.zeros(inputs), np.ones(inputs)
    for own_offset, own_scale in [*map(_scaling, scalers), (weights.origin, 1)]:
        offset, scale = offset + own_offset / scale, scale * own_scale
    columns = tuple(str(name).lower() for name in getattr(model, "feature_names_in_", ()))
    preparation: Preparation = RowInput(tuple(offset.tolist()), tuple(scale.tolist()), columns)
    if pixels is not None:
        paper, ink = pixels
        if framing.height * framing.width != inputs:
            raise InputError(
                f"the network takes {inputs} values, not {framing.height}×{framing.width} pixels; "
                "give the `framing` of its pictures"
            )
        stages[0] = stages[0].absorbing((ink - paper) * scale, (paper - offset) * scale)
        preparation = PictureInput(framing)

    net = dense_network(
        [stage.w.astype(np.float32) for stage in stages],
        [stage.b.astype(np.float32) for stage in stages],
        weights.activation,
    )
    if weights.scale:
        return Regressor(nn.NeuralNet(net.layers, nn.L2LossLayer()), weights.scale, preparation)
    if len(estimator.classes_) < 2:
        raise InputError("the estimator knows only one class; fit it on at least two")
    return Classifier(net, tuple(as_labels(estimator.classes_, "classes_").tolist()), preparation)


def _weights_of(estimator: Any) -> _Weights:
    # Here, since scikit-learn takes a second to import.
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    from numerink.estimators import NearestMean, NetworkClassifier, NetworkRegressor, Perceptron

    readers = {
        MLPClassifier: _of_mlp,
        MLPRegressor: _of_mlp,
        NetworkClassifier: _of_network,
        NetworkRegressor: _of_network,
        Perceptron: _of_perceptron,
        NearestMean: _of_nearest_mean,
    }
    name = type(estimator).__name__
    for kind, read in readers.items():
        if isinstance(estimator, kind):
            if not hasattr(estimator, "n_features_in_"):
                raise InputError(f"the {name} has no weights yet; fit it first")
            return read(estimator)
    raise InputError(
        f"this is a {name}; give an MLPClassifier or MLPRegressor, or numerink's "
        "NetworkClassifier, NetworkRegressor, Perceptron or NearestMean"
    )


def _of_mlp(mlp: Any) -> _Weights:
    if mlp.activation not in MLP_ACTIVATIONS:
        raise InputError(f"the activation is {mlp.activation!r}; fit with relu, logistic or tanh")
    stages = [Stage(w, b) for w, b in zip(mlp.coefs_, mlp.intercepts_, strict=True)]
    activation = MLP_ACTIVATIONS[mlp.activation]
    match mlp.out_activation_, mlp.n_outputs_:
        case "softmax", _:
            return _Weights(stages, activation)
        case "logistic", 1:
            return _Weights([*stages[:-1], stages[-1].with_two_scores()], activation)
        case "logistic", _:
            raise InputError("the MLPClassifier gives several labels at once; fit it on one a row")
        case "identity", targets:
            # The targets' spread is not kept. The last layer's weights are of about that size.
            last = stages[-1]
            spread = np.linalg.norm(last.w, axis=0).clip(min=np.finfo(np.float32).tiny)
            stages[-1] = Stage(last.w / spread, np.zeros(targets))
            scale = TargetScale(tuple(last.b.tolist()), tuple(spread.tolist()))
            return _Weights(stages, activation, scale)
    raise InputError(f"the output goes through {mlp.out_activation_!r}; fit on the squared error")


def _of_network(estimator: Any) -> _Weights:
    dense = [layer for layer in estimator.net_.layers if isinstance(layer, nn.DenseLayer)]
    stages, scale = [Stage(layer.w, layer.b) for layer in dense], None
    if hasattr(estimator, "target_mean_"):
        mean, spread = estimator.target_mean_.tolist(), estimator.target_spread_.tolist()
        scale = TargetScale(tuple(mean), tuple(spread))
    return _Weights(stages, estimator.activation, scale)


def _of_perceptron(perceptron: Any) -> _Weights:
    return _Weights([Stage(perceptron.weights_[:-1], perceptron.weights_[-1])])


def _of_nearest_mean(estimator: Any) -> _Weights:
    """Score each centre c by x·c − |c|²/2, about the centres' mean: the nearest scores most."""
    origin = estimator.centres_.mean(axis=0)
    centres = estimator.centres_ - origin
    return _Weights([Stage(centres.T, -np.sum(centres**2, axis=1) / 2)], origin=origin)


def _scaling(scaler: Any) -> tuple[Array | float, Array | float]:
    """Return the offset and scale with which a step gives (value − offset) · scale."""
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    if isinstance(scaler, StandardScaler):
        return scaler.mean_ if scaler.with_mean else 0, 1 / scaler.scale_ if scaler.with_std else 1
    if isinstance(scaler, MinMaxScaler) and not scaler.clip:
        return -scaler.min_ / scaler.scale_, scaler.scale_
    raise InputError(
        f"the pipeline's {scaler!r} cannot be folded into weights; "
        "use StandardScaler or MinMaxScaler, without clipping"
    )
