import io

import numpy as np
import pytest
from drawing import written
from PIL import Image, ImageDraw

from numerink.digits.classifier import SHIPPED, Classifier
from numerink.digits.loading import dense_network
from numerink.digits.preparation import PictureInput
from numerink.errors import InputError
from numerink.web.network import load_dense, trace


@pytest.fixture
def seven():
    content = io.BytesIO()
    Image.fromarray(written("7")).save(content, "PNG")
    return content.getvalue()


def test_the_trace_is_the_arithmetic_done_by_hand(seven):
    classifier = load_dense()
    traced, arrays = trace(classifier, seven), classifier.net.arrays()
    assert (traced.label, traced.doubts) == ("7", [])
    assert [layer.width for layer in traced.layers] == [16, 16, 10]

    x = classifier.predict(seven).seen.ravel()
    np.testing.assert_allclose(np.ravel(traced.pixels), x, atol=0.0051)
    for position, layer in zip((1, 3, 5), traced.layers, strict=True):
        shares = x[:, None] * arrays[f"{position}.w"]
        strongest = np.unravel_index(np.abs(shares).argmax(), shares.shape)
        assert layer.connections[0] == (*strongest, pytest.approx(shares[strongest], rel=1e-3))
        sums = shares.sum(axis=0) + arrays[f"{position}.b"]
        x = np.maximum(sums, 0) if position < 5 else np.exp(sums) / np.exp(sums).sum()
        np.testing.assert_allclose(layer.activations, x, atol=1e-3)


def test_a_wide_network_shows_its_most_active_units(seven, rng):
    weights = [rng.normal(0, 0.1, shape) for shape in [(784, 100), (100, 1)]]
    net = dense_network(weights, [np.zeros(100), np.zeros(1)])
    classifier = Classifier(net, ("no", "yes"), PictureInput())
    hidden, last = trace(classifier, seven).layers
    sums = classifier.predict(seven).seen.ravel() @ weights[0]
    assert (hidden.width, hidden.units) == (100, sorted(np.argsort(sums)[-16:]))
    assert last.units == [0, 1]
    assert {sender for sender, _, _ in last.connections} == set(hidden.units)


def test_text_weights_can_be_shown(examples):
    traced = trace(load_dense(examples / "weights_biases.txt"), None)
    assert (traced.label, len(traced.layers)) == (None, 3)


def test_a_convolutional_network_is_refused():
    with pytest.raises(InputError, match="only a dense network"):
        load_dense(SHIPPED)


@pytest.mark.parametrize(
    "strokes",
    [
        [[(50, 90), (150, 90), (90, 250)],
         [(160, 120), (210, 90), (250, 130), (160, 250), (260, 250)]],
        [[(100, 67), (100, 269)], [(111, 84), (235, 84), (168, 269)]],
    ],
    ids=["72", "17"],
)  # fmt: skip
def test_two_digits_that_touch_get_no_sure_answer(strokes):
    picture, content = Image.new("L", (336, 336), 255), io.BytesIO()
    for stroke in strokes:
        ImageDraw.Draw(picture).line(stroke, 40, 22, "curve")
        for point in stroke:
            ImageDraw.Draw(picture).circle(point, 11, 40)
    picture.save(content, "PNG")
    assert trace(load_dense(), content.getvalue()).doubts
