import contextlib
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from numerink import InputError, nn
from numerink.digits import load_classifier
from numerink.files.models import LAYERS, Model, _checksum, load_model, read_tensors, save_model

RELEASED = Path(__file__).with_name("format-1.safetensors")


def test_a_model_of_format_1_opens_whole():
    """The file must never be remade: it stands for the models that users have stored."""
    classifier = load_classifier(RELEASED)
    later = {nn.SkipLayer, nn.PixelShuffleLayer}
    assert {type(layer) for layer in classifier.net.layers} == set(LAYERS.values()) - later
    assert (classifier.labels, classifier.preparation.shape) == (("a", "é"), (8, 8, 1))
    x = np.linspace(0, 1, 64).reshape(1, 8, 8, 1)
    np.testing.assert_allclose(classifier.net.predict(x), [[0.542902, 0.619606]], atol=1e-5)


def test_saving_again_gives_the_same_model_and_then_the_same_bytes(tmp_path):
    save_model(load_model(RELEASED), tmp_path / "once")
    np.testing.assert_equal(read_tensors(tmp_path / "once"), read_tensors(RELEASED))
    save_model(load_model(tmp_path / "once"), tmp_path / "twice")
    assert (tmp_path / "twice").read_bytes() == (tmp_path / "once").read_bytes()


def test_a_header_nested_without_end_is_refused(tmp_path):
    save_file({"w": np.zeros(2)}, tmp_path / "deep", {"numerink": "[" * 100_000})
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "deep")


def test_transposed_weights_are_saved_as_they_read(tmp_path):
    layer = nn.DenseLayer(2, 3)
    layer.w = np.arange(6, dtype=np.float32).reshape(3, 2).T
    save_model(Model(nn.NeuralNet([layer], nn.L2LossLayer())), tmp_path / "model")
    assert load_file(tmp_path / "model")["0.w"].tolist() == [[0, 2, 4], [1, 3, 5]]


def test_a_second_network_is_kept_apart_from_the_first(rng, tmp_path):
    stacks = [nn.DenseLayer(4, 2, rng)], [nn.DenseLayer(4, 3, rng), nn.DenseLayer(3, 2, rng)]
    first, second = (nn.NeuralNet(layers, nn.L2LossLayer()) for layers in stacks)
    save_model(Model(first, second=second), tmp_path / "pair")
    pair = load_model(tmp_path / "pair")
    np.testing.assert_equal(pair.net.arrays(), first.arrays())
    np.testing.assert_equal(pair.second.arrays(), second.arrays())


def rewritten(folder, change):
    arrays, header = read_tensors(RELEASED)
    change(arrays, header)
    checksum = _checksum(arrays, header)
    save_file(arrays, folder / "model", {"numerink": json.dumps({**header, "checksum": checksum})})
    return folder / "model"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _, header: header.update(format=2), "later numerink"),
        (lambda _, header: header.update(kind="reader"), "is a reader"),
        (lambda _, header: header["layers"][0].update(layer="os.system"), "missing or unknown"),
        (lambda _, header: header["layers"][0].update(outputs=999_999), "larger than the weights"),
        (lambda _, header: header.update(layers=header["layers"] * 9), "larger than the weights"),
        (
            lambda _, header: header.update(layers=[{"layer": "max_pool", "window": [10**6] * 2}]),
            "not a plain count",
        ),
        (lambda _, header: header["details"]["labels"].pop(), "do not match its labels"),
        (lambda arrays, _: arrays.pop("0.b"), "missing or unknown"),
        (lambda arrays, _: arrays["0.w"].fill(np.nan), "NaN"),
        (lambda arrays, _: arrays["1.variance"].fill(-1), "NaN"),
    ],
)
def test_a_flawed_model_is_refused_with_its_cause(change, message, tmp_path):
    with pytest.raises(InputError, match=message):
        load_classifier(rewritten(tmp_path, change))


def test_a_model_without_its_checksum_is_damaged(tmp_path):
    arrays, header = read_tensors(RELEASED)
    save_file(arrays, tmp_path / "model", {"numerink": json.dumps(header)})
    with pytest.raises(InputError, match="'checksum' is missing"):
        load_model(tmp_path / "model")


def test_other_programs_files_are_refused(tmp_path):
    save_file({"w": np.zeros(2)}, tmp_path / "theirs")
    (tmp_path / "cut").write_bytes(RELEASED.read_bytes()[:-9])
    with pytest.raises(InputError, match="another program"):
        load_model(tmp_path / "theirs")
    with pytest.raises(InputError, match="not a whole"):
        load_model(tmp_path / "cut")


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@given(st.integers(0, 999), st.sampled_from([None, -1, 0, 10**12, 1.5, "x", [], [0, 0], {}, True]))
def test_no_header_crashes_the_loader(tmp_path_factory, place, value):
    def change(_, header):
        every = list(places(header))
        container, key = every[place % len(every)]
        container[key] = value

    with contextlib.suppress(InputError):
        classifier = load_classifier(rewritten(tmp_path_factory.mktemp("fuzz"), change))
        picture = np.pad(np.zeros((30, 4), np.uint8), 20, constant_values=255)
        assert classifier.predict(picture).label in classifier.labels


def test_a_u_net_comes_back_whole(u_net, rng, tmp_path):
    save_model(Model(u_net), tmp_path / "u.safetensors")
    loaded, x = load_model(tmp_path / "u.safetensors").net, rng.random((1, 4, 8, 1), np.float32)
    np.testing.assert_array_equal(loaded.predict(x), u_net.predict(x))
    assert loaded.loss.binary == 3
