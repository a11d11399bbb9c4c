"""A network that scikit-learn trained, as one of our classifiers."""

from typing import Any

import numpy as np

from numerink.digits.classifier import Classifier
from numerink.digits.loading import dense_network
from numerink.digits.preparation import PictureInput, Preparation, RowInput
from numerink.errors import InputError
from numerink.export.stages import Stage
from numerink.files.datasets.labels import as_labels
from numerink.nn import Array
from numerink.vision.framing import Framing

MNIST_FRAMING = Framing()


def from_sklearn(
    model: Any, pixels: tuple[float, float] | None = None, framing: Framing = MNIST_FRAMING
) -> Classifier:
    """Take a fitted `MLPClassifier`, alone or in a pipeline after a standard or min-max scaler.

    The classifier takes rows in the units that `model` was fitted on. If those were pictures, give
    the values that stood for paper and for ink as `pixels`, such as (0, 1) or (0, 255).
    """
    *scalers, mlp = [step for _, step in getattr(model, "steps", [("", model)])]
    _check(mlp)
    stages = [Stage(w, b) for w, b in zip(mlp.coefs_, mlp.intercepts_, strict=True)]
    if mlp.n_outputs_ == 1:  # The logistic of z is the softmax of (0, z).
        stages[-1] = Stage(np.pad(stages[-1].w, [(0, 0), (1, 0)]), np.pad(stages[-1].b, (1, 0)))

    inputs = len(stages[0].w)
    offset, scale = np.zeros(inputs), np.ones(inputs)
    for scaler in scalers:
        own_offset, own_scale = _scaling(scaler)
        offset, scale = offset + own_offset / scale, scale * own_scale
    preparation: Preparation = RowInput(tuple(offset.tolist()), tuple(scale.tolist()))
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
    )
    return Classifier(net, tuple(as_labels(mlp.classes_, "classes_").tolist()), preparation)


def _check(mlp: Any) -> None:
    from sklearn.neural_network import MLPClassifier  # Here, since it takes a second to import.

    if not isinstance(mlp, MLPClassifier):
        raise InputError(f"this is a {type(mlp).__name__}; give an MLPClassifier")
    if not hasattr(mlp, "coefs_"):
        raise InputError("the MLPClassifier has no weights yet; fit it first")
    if mlp.activation != "relu":
        raise InputError(f"the activation is {mlp.activation!r}; fit with activation='relu'")
    if mlp.n_outputs_ > 1 and mlp.out_activation_ != "softmax":
        raise InputError("the MLPClassifier gives several labels at once; fit it on one per row")
    if len(mlp.classes_) < 2:
        raise InputError("the MLPClassifier knows only one class; fit it on at least two")


def _scaling(scaler: Any) -> tuple[Array | float, Array | float]:
    """The offset and scale with which a step gives (value − offset) · scale."""
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    if isinstance(scaler, StandardScaler):
        return scaler.mean_ if scaler.with_mean else 0, 1 / scaler.scale_ if scaler.with_std else 1
    if isinstance(scaler, MinMaxScaler) and not scaler.clip:
        return -scaler.min_ / scaler.scale_, scaler.scale_
    raise InputError(
        f"the pipeline's {scaler!r} cannot be folded into weights; "
        "use StandardScaler or MinMaxScaler, without clipping"
    )
