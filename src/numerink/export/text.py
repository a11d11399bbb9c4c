"""A dense ReLU network as the #w and #b text that `basics.inference` reads."""

import math
from dataclasses import replace

import numpy as np

from numerink.digits import Predictor, Regressor
from numerink.digits.loading import customary_input
from numerink.digits.preparation import PictureInput, RowInput
from numerink.digits.regressor import TargetScale
from numerink.errors import InputError
from numerink.export.stages import Stage, stages_of
from numerink.files.opening import StrPath
from numerink.files.text_weights import write_text_weights


def export_text(predictor: Predictor, path: StrPath) -> None:
    """Write weights that take a picture as ink from 0 to 1, or a row in its own units."""
    stages, preparation = stages_of(predictor, "text"), predictor.preparation
    if not all(stage.is_dense for stage in stages):
        raise InputError(
            "text cannot hold the ConvLayer; train a network like 784-16-16-10, "
            "or export to C or ONNX"
        )
    if others := {stage.activation for stage in stages} - {"relu"}:
        raise InputError(f"text holds only ReLU, not {min(others)}; export to C or ONNX")
    if isinstance(predictor, Regressor):
        last = stages[-1]
        stages[-1] = Stage(last.w * predictor.scale.spread, predictor.scale.restored(last.b))
        predictor = replace(predictor, scale=TargetScale.unscaled(len(last.b)))
    if isinstance(preparation, RowInput):
        scale = np.array(preparation.scale)
        stages[0] = stages[0].absorbing(scale, -scale * preparation.offset)
        predictor = replace(
            predictor, preparation=RowInput.unscaled(len(scale), preparation.columns)
        )
    model = predictor.as_model()
    header = None if _is_customary(predictor) else {"kind": model.kind, "details": model.details}
    weights, biases = [s.w.T.tolist() for s in stages], [s.b.tolist() for s in stages]
    write_text_weights(path, weights, biases, header)


def _is_customary(predictor: Predictor) -> bool:
    """Tell whether bare weights say enough. A course's own reader may not know comments."""
    if isinstance(predictor, Regressor):
        return False
    own = predictor.preparation
    assumed = customary_input(math.prod(own.shape))
    if isinstance(own, PictureInput) and isinstance(assumed, PictureInput):
        is_assumed = own.framing.suits(assumed.framing)
    else:
        is_assumed = own == assumed
    return is_assumed and predictor.labels == tuple(map(str, range(len(predictor.labels))))
