"""Models as safetensors files: arrays, and one JSON header that says what they are.

Opening one runs no code: layers are looked up by name among the engine's own.
"""

import json
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from numerink import nn
from numerink.errors import InputError
from numerink.files.atomic import check_output, replacing
from numerink.files.opening import StrPath, opened
from numerink.files.pickles import SAFETENSORS_MARK, refuse_pickle

FORMAT_VERSION = 1
HEADER_KEY = "numerink"  # The only key: safetensors writes several in a random order.
SECOND = "second."  # Before the names of a second network's arrays.
MAX_SETTING = 1_000_000

LAYERS: dict[str, type[nn.Layer]] = {
    "batch_norm": nn.BatchNormLayer,
    "conv": nn.ConvLayer,
    "dense": nn.DenseLayer,
    "dropout": nn.DropoutLayer,
    "flatten": nn.FlattenLayer,
    "max_pool": nn.MaxPoolLayer,
    "pixel_shuffle": nn.PixelShuffleLayer,
    "relu": nn.ReLULayer,
    "sigmoid": nn.SigmoidLayer,
    "skip": nn.SkipLayer,
    "tanh": nn.TanhLayer,
}
LOSSES: dict[str, type[nn.LossLayer]] = {
    "cross_entropy": nn.CrossEntropyLossLayer,
    "ctc": nn.CTCLossLayer,
    "gated ctc": nn.GatedCTCLossLayer,
    "l2": nn.L2LossLayer,
    "maps": nn.MapLossLayer,
}


@dataclass(frozen=True)
class Model:
    """A network, and what its `kind` needs to know beside it, such as labels and preparation."""

    net: nn.NeuralNet
    kind: str = "network"
    details: Mapping[str, Any] = field(default_factory=dict)
    second: nn.NeuralNet | None = None
    """Another network for the same job and loss, with which `net` makes an ensemble."""

    @property
    def nets(self) -> list[nn.NeuralNet]:
        return [self.net, self.second] if self.second else [self.net]


def save_model(model: Model, path: StrPath, half_precision: bool = False) -> None:
    """Write a model's file. The same model always gives the same bytes."""
    header = {
        "kind": model.kind,
        "layers": [_described(layer) for layer in model.net.layers],
        "loss": _name_of(model.net.loss, LOSSES),
        "details": model.details,
    }
    if isinstance(model.net.loss, nn.MapLossLayer | nn.GatedCTCLossLayer):
        header["loss_settings"] = asdict(model.net.loss)
    arrays = model.net.arrays()
    if model.second:
        header["second_layers"] = [_described(layer) for layer in model.second.layers]
        arrays |= {SECOND + name: array for name, array in model.second.arrays().items()}
    precision = np.float16 if half_precision else np.float32
    write_tensors({name: np.asarray(own, precision) for name, own in arrays.items()}, header, path)


def load_model(path: StrPath) -> Model:
    """Open a model of any kind, and refuse one that is damaged."""
    arrays, header = read_tensors(path)
    with understanding(path):
        loss = LOSSES[header["loss"]](**header.get("loss_settings", {}))
        net, second = _network(header["layers"], loss, arrays), None
        if "second_layers" in header:
            own = {name.removeprefix(SECOND): arrays[name] for name in arrays if SECOND in name}
            second = _network(header["second_layers"], loss, own)
        return Model(net, header["kind"], dict(header["details"]), second)


@contextmanager
def understanding(path: StrPath) -> Iterator[None]:
    """Report a header that makes no sense as the file's fault."""
    try:
        yield
    except InputError:
        raise
    except (
        LookupError,
        TypeError,
        ValueError,
        ArithmeticError,
        AttributeError,
        RecursionError,
    ) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"the model is damaged ({cause}); copy or train it again", path) from error


def write_tensors(arrays: Mapping[str, nn.Array], header: Mapping[str, Any], path: StrPath) -> None:
    """Write arrays under a header, which gains the format's version and a checksum."""
    # safetensors takes an array's memory as it lies, so a transposed one would be scrambled.
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    stored = json.loads(json.dumps({**header, "format": FORMAT_VERSION}))  # As it will be read.
    text = json.dumps({**stored, "checksum": _checksum(contiguous, stored)}, sort_keys=True)
    with replacing(Path(path)) as temporary:
        temporary.write_bytes(save(contiguous, {HEADER_KEY: text}))


def read_tensors(path: StrPath) -> tuple[dict[str, nn.Array], dict[str, Any]]:
    """Read the arrays and the header, and check the version and the checksum."""
    refuse_pickle(path)
    with opened(path), understanding(path):
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except SafetensorError:
            raise InputError("this is not a whole safetensors file; copy it again", path) from None
        if HEADER_KEY not in metadata:
            raise InputError("another program made these tensors; use a numerink model", path)
        header = json.loads(metadata[HEADER_KEY])
        if header["format"] > FORMAT_VERSION:
            raise InputError("a later numerink made this model; upgrade to open it", path)
        if header.pop("checksum") != _checksum(arrays, header):
            raise ValueError("it has changed since it was saved")
        return arrays, header


def check_model_output(path: Path, *inputs: Path) -> None:
    """Refuse to replace what is no model: `train in.csv -o out.csv` would lose the labels."""
    check_output(path, *inputs)
    if path.exists() and path.stat().st_size and not is_tensor_file(path):
        raise InputError("this file is no model, and would be lost; write to another file", path)


def is_tensor_file(path: StrPath) -> bool:
    """Tell whether the file begins as safetensors does: a length of eight bytes, then JSON."""
    with opened(path) as file:
        return file.read(9).endswith(SAFETENSORS_MARK)


def _described(layer: Any) -> dict[str, Any]:
    if isinstance(layer, nn.SkipLayer):
        return {"layer": "skip", "layers": list(map(_described, layer.layers))}
    entry = {"layer": _name_of(layer, LAYERS), **asdict(layer)}
    if entry.get("stride") == (1, 1):  # Without it, earlier releases can open the model too.
        del entry["stride"]
    return entry


def _name_of(part: object, known: Mapping[str, type]) -> str:
    for name, kind in known.items():
        if type(part) is kind:
            return name
    raise InputError(
        f"a model file holds only the engine's own layers, not {type(part).__name__}; "
        "save net.arrays() instead"
    )


def _network(
    layers: Sequence[Mapping[str, Any]], loss: nn.LossLayer, arrays: Mapping[str, nn.Array]
) -> nn.NeuralNet:
    # The header must not make us allocate more than the file itself holds.
    if sum(map(_count_weights, layers)) > sum(array.size for array in arrays.values()):
        raise ValueError("the layers are larger than the weights")
    net = nn.NeuralNet(list(map(_built, layers)), loss)
    net.load_arrays(arrays)
    for name, array in net.arrays().items():
        if not np.isfinite(array).all() or (name.endswith("variance") and array.min() < 0):
            raise ValueError(f"{name} would give NaN or infinity")
    return net


def _count_weights(entry: Mapping[str, Any]) -> int:
    if entry["layer"] == "skip":
        return sum(map(_count_weights, entry["layers"]))
    window = entry.get("window", ())
    sizes = [*(entry.get(key, 1) for key in ("inputs", "outputs", "channels")), *window]
    are_counts = all(type(size) is int and 0 < size <= MAX_SETTING for size in sizes)
    if not are_counts or math.prod(window) > MAX_SETTING:
        raise ValueError("a layer's size is not a plain count")
    return math.prod(sizes) if LAYERS[entry["layer"]].learnt else 0


def _built(entry: Mapping[str, Any]) -> nn.Layer:
    if entry["layer"] == "skip":
        return nn.SkipLayer(list(map(_built, entry["layers"])))
    settings: dict[str, Any] = {k: tuple(v) if type(v) is list else v for k, v in entry.items()}
    return LAYERS[settings.pop("layer")](**settings)


def _checksum(arrays: Mapping[str, nn.Array], header: Mapping[str, Any]) -> int:
    """Compute a CRC-32. safetensors has none, and a changed weight would still be a number."""
    checksum = zlib.crc32(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.tobytes(), checksum)
    return checksum
