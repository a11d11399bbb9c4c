"""A model as an ONNX graph that takes and gives what the engine does."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from numerink import nn
from numerink.digits import Predictor
from numerink.digits.preparation import from_description
from numerink.errors import InputError, MissingExtraError
from numerink.files.atomic import replacing
from numerink.files.models import Model
from numerink.files.opening import StrPath
from numerink.nn.folding import folded

try:
    import onnx
    from onnx import helper, numpy_helper
except ImportError as error:
    raise MissingExtraError("onnx") from error

# Those of ONNX 1.8, from 2020. The library's defaults are too new for most installed runtimes.
OPSET, IR_VERSION = 13, 7
DETECTOR_TRIAL_SIDE = 64  # A multiple of all that a detector shrinks a picture by.
PLAIN_OPERATORS: dict[type[nn.Layer], str] = {
    nn.ReLULayer: "Relu",
    nn.SigmoidLayer: "Sigmoid",
    nn.TanhLayer: "Tanh",
}
ABOUT_INPUT = {
    "picture": "One character, framed as the metadata's `input` says; 0 is paper and 1 is ink.",
    "row": "(value - offset) * scale, with `offset` and `scale` from the metadata's `input`.",
    "strip": "One number, scaled to the strip's height; 0 is paper and 1 is ink.",
    "contrast": "The logarithm of each colour of a picture, less its local mean.",
}


def export_onnx(model: Predictor | Model, path: StrPath) -> None:
    """Write a classifier or a regressor, or a reader or a detector as `load_model` gives it."""
    if not isinstance(model, Model):
        model = model.as_model()
    graph, (taken, *given) = _Graph(), _ends(model)
    for net, output in zip(model.nets, given, strict=True):
        graph.latest = taken.name
        for layer in folded(net).layers:
            graph.add(layer)
        if model.kind == "regressor":
            scale = model.details["output"]
            graph.add_scaling(np.array(scale["spread"]), np.array(scale["mean"]))
        graph.end_as(output.name)
    proto = helper.make_model(
        helper.make_graph(graph.nodes, model.kind, [taken], given, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="numerink",
        producer_version=version("numerink"),
    )
    metadata = {key: json.dumps(value, sort_keys=True) for key, value in model.details.items()}
    helper.set_model_props(proto, dict(sorted(metadata.items())))
    onnx.checker.check_model(proto, full_check=True)
    with replacing(Path(path)) as temporary:
        temporary.write_bytes(proto.SerializeToString())


def _ends(model: Model) -> list[onnx.ValueInfoProto]:
    """Describe the graph's input, and then the output of each network."""
    taken = model.details["input"]
    input_shape: Sequence[int | str]
    output_shape: Sequence[int | str]
    if model.kind == "reader":
        input_shape = taken["height"], "width", 1
        output_shape = 1, "frames", len(model.details["labels"])
    elif model.kind == "detector":
        input_shape = "height", "width", 3
        trial = np.zeros((1, DETECTOR_TRIAL_SIDE, DETECTOR_TRIAL_SIDE, 3), np.float32)
        output_shape = "rows", "columns", model.net.predict(trial).shape[-1]
    else:
        shape = from_description(taken).shape
        input_shape = shape
        output_shape = model.net.predict(np.zeros((1, *shape), np.float32)).shape[1:]
    floats, about = onnx.TensorProto.FLOAT, ABOUT_INPUT[taken["kind"]]
    outputs = ["scores", "second_scores"] if model.second else ["scores"]
    return [
        helper.make_tensor_value_info("input", floats, ["batch", *input_shape], about),
        *(helper.make_tensor_value_info(n, floats, ["batch", *output_shape]) for n in outputs),
    ]


class _Graph:
    """Chains of operators. ONNX convolves and pools with channels first; we keep them last."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.has_channels_first = False
        self.latest = ""
        """The value that the next operator takes."""

    def add(self, layer: nn.Layer) -> None:
        if type(layer) in PLAIN_OPERATORS:
            self._apply(PLAIN_OPERATORS[type(layer)])
            return
        if isinstance(layer, nn.SkipLayer):
            self._add_skip(layer)
            return
        self._arrange(channels_first=isinstance(layer, nn.ConvLayer | nn.MaxPoolLayer))
        match layer:
            case nn.ConvLayer():
                w = layer.w.transpose(3, 2, 0, 1)
                self._apply("Conv", w, layer.b, pads=layer.padding * 2, strides=layer.stride)
            case nn.PixelShuffleLayer():  # ONNX's DepthToSpace takes only square windows.
                self._shuffle(*layer.window)
            case nn.MaxPoolLayer():
                self._apply("MaxPool", kernel_shape=layer.window, strides=layer.window)
            case nn.FlattenLayer():
                self._apply("Flatten")
            case nn.DenseLayer():
                self._apply("MatMul", layer.w)
                self._apply("Add", layer.b)
            case nn.BatchNormLayer():  # One with no weights before it to be folded into.
                scale = layer.gain / np.sqrt(layer.variance + layer.EPSILON)
                self.add_scaling(scale, layer.shift - layer.mean * scale)
            case _:
                raise InputError(
                    f"ONNX export does not know the {type(layer).__name__}; "
                    "build the network from the engine's own layers"
                )

    def add_scaling(self, scale: nn.Array, shift: nn.Array) -> None:
        self._apply("Mul", scale)
        self._apply("Add", shift)

    def end_as(self, name: str) -> None:
        self._arrange(channels_first=False)
        self.nodes[-1].output[0] = name

    def _add_skip(self, skip: nn.SkipLayer) -> None:
        skipped, arrangement = self.latest, self.has_channels_first
        for layer in skip.layers:
            self.add(layer)
        self._arrange(arrangement)
        self._apply("Add")
        self.nodes[-1].input.append(skipped)

    def _shuffle(self, rows: int, columns: int) -> None:
        picture = self.latest
        self._apply("Shape")
        self._apply("Mul", np.array([1, rows, columns, 1]))
        self._apply("Div", np.array([1, 1, 1, rows * columns]))
        enlarged, self.latest = self.latest, picture
        self._apply("Reshape", np.array([0, 0, 0, rows, -1]))
        self._apply("Transpose", perm=(0, 1, 3, 2, 4))
        self._apply("Reshape")
        self.nodes[-1].input.append(enlarged)

    def _arrange(self, channels_first: bool) -> None:
        if channels_first != self.has_channels_first:
            self._apply("Transpose", perm=(0, 3, 1, 2) if channels_first else (0, 2, 3, 1))
            self.has_channels_first = channels_first

    def _apply(self, operator: str, *arrays: nn.Array, **attributes: Any) -> None:
        name = f"{operator.lower()}_{len(self.nodes) + 1}"
        constants = [
            numpy_helper.from_array(
                array.astype(np.int64 if array.dtype.kind == "i" else np.float32), f"{name}.{place}"
            )
            for place, array in enumerate(arrays)
        ]
        inputs = [self.latest, *(c.name for c in constants)]
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        self.constants += constants
        self.latest = name
