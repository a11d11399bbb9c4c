"""A dense ReLU network as the #w and #b text that `basics.inference` reads."""

import logging

import numpy as np

from numerink.digits import Predictor, Regressor
from numerink.digits.preparation import RowInput
from numerink.errors import InputError
from numerink.export.stages import Stage, stages_of
from numerink.files.opening import StrPath
from numerink.files.text_weights import write_text_weights

log = logging.getLogger(__name__)


def export_text(predictor: Predictor, path: StrPath) -> None:
    """The weights take a picture as ink from 0 to 1, or a row in its own units."""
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
    if isinstance(preparation, RowInput):
        scale = np.array(preparation.scale)
        stages[0] = stages[0].absorbing(scale, -scale * preparation.offset)
    write_text_weights(path, [s.w.T.tolist() for s in stages], [s.b.tolist() for s in stages])
    labels = () if isinstance(predictor, Regressor) else predictor.labels
    if labels != tuple(map(str, range(len(labels)))):
        log.info("Text holds no labels. The scores are for: %s.", ", ".join(labels))
