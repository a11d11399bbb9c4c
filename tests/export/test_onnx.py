import json

import numpy as np
import onnx
import onnxruntime
import pytest
from drawing import written
from exporting import dataset, for_pictures, for_rows

from numerink import InputError, nn
from numerink.digits import load_classifier, prepare_training
from numerink.export.onnx import export_onnx
from numerink.files.datasets import load_data
from numerink.files.models import Model, load_model
from numerink.reader.decoding import WIDTH_STEP
from numerink.reader.model import SHIPPED
from numerink.vision.strips import strip_of


@pytest.fixture
def exported(tmp_path):
    def session_for(model):
        export_onnx(model, tmp_path / "model.onnx")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(tmp_path / "model.onnx", options)

    return session_for


def assert_agree(session, net, x, output="scores"):
    x = np.asarray(x, np.float32)
    theirs, ours = session.run([output], {"input": x})[0], net.predict(x)
    assert theirs.shape == ours.shape
    assert np.abs(theirs - ours).max() < 1e-4


def test_the_shipped_classifier_at_any_batch_size(exported):
    classifier = load_classifier()
    session, pictures = exported(classifier), load_data("sample").test.inputs[..., None] / 255
    for count in 1, 100:
        assert_agree(session, classifier.net, pictures[:count])
    metadata = session.get_modelmeta().custom_metadata_map
    assert json.loads(metadata["labels"]) == list("0123456789")
    assert json.loads(metadata["input"])["framing"]["extent"] == 20


def test_the_shipped_reader_at_any_width(exported):
    model = load_model(SHIPPED)
    session, strip = exported(model), strip_of(written("31415926"))[..., None]
    for width in WIDTH_STEP, 5 * WIDTH_STEP, strip.shape[1] // WIDTH_STEP * WIDTH_STEP:
        assert_agree(session, model.net, [strip[:, :width], strip[:, -width:]])
        assert_agree(session, model.second, [strip[:, :width]], "second_scores")
    assert json.loads(session.get_modelmeta().custom_metadata_map["labels"])[:3] == ["", "0", "1"]


def test_every_layer_in_awkward_places(exported, rng):
    norms = nn.BatchNormLayer(3), nn.BatchNormLayer(5)
    for norm in norms:
        for name in norm.learnt + norm.measured:
            getattr(norm, name)[:] = rng.uniform(0.5, 2, norm.channels)
    layers = [nn.ConvLayer(1, 3, (2, 5), (1, 3), rng), nn.TanhLayer(), norms[0]]
    layers += [nn.MaxPoolLayer((3, 2)), nn.FlattenLayer(), nn.DropoutLayer(0.5)]
    layers += [nn.DenseLayer(54, 5, rng), norms[1], nn.ReLULayer(), nn.DenseLayer(5, 1, rng)]
    classifier = for_pictures([*layers, nn.SigmoidLayer()], (9, 11), "ny")
    assert_agree(exported(classifier), classifier.net, rng.random((4, 9, 11, 1)))


def test_a_detector_at_any_size(exported, u_net, rng):
    layers = [nn.ConvLayer(3, 1, rng=rng, stride=(2, 2)), *u_net.layers]
    layers += [nn.SkipLayer([nn.TanhLayer()]), nn.PixelShuffleLayer((2, 1))]
    net = nn.NeuralNet(layers, u_net.loss)
    for name, array in net.arrays().items():
        array += 0 if name.endswith("w") else rng.uniform(0, 0.5, array.shape)
    session = exported(Model(net, "detector", {"input": {"kind": "contrast"}}))
    assert session.get_outputs()[0].shape == ["batch", "rows", "columns", 4]
    for shape in (1, 4, 8, 3), (2, 20, 48, 3), (1, 11, 23, 3):
        assert_agree(session, net, rng.normal(size=shape))


def test_a_skip_may_come_first(exported, rng):
    skip = nn.SkipLayer(nn.dense_stack([3, 4, 3], rng))
    classifier = for_rows([nn.DenseLayer(3, 2, rng)])
    classifier.net.layers.insert(0, skip)
    assert_agree(exported(classifier), classifier.net, rng.normal(size=(4, 3)))


def test_a_regressor_gives_its_own_units(exported, rng):
    rows = rng.normal(5, 2, (40, 3))
    regressor = prepare_training(dataset(rows, 100 * rows[:, :2]), epochs=1).finish()
    (theirs,) = exported(regressor).run(None, {"input": regressor.preparation.from_rows(rows)})
    assert theirs == pytest.approx(regressor.predict_rows(rows), rel=1e-5)


def test_rows_and_old_versions(exported, rng, tmp_path):
    classifier = for_rows([nn.DenseLayer(3, 2, rng)])
    session = exported(classifier)
    assert_agree(session, classifier.net, rng.random((4, 3)))
    assert json.loads(session.get_modelmeta().custom_metadata_map["input"])["scale"] == [1, 1, 1]
    proto = onnx.load(tmp_path / "model.onnx")
    assert (proto.ir_version, proto.opset_import[0].version) == (7, 13)


def test_a_users_own_layer_is_refused_by_name(tmp_path):
    class SquareLayer(nn.Layer):
        def forward(self, x, mode):
            return x * x, lambda dy: 2 * x * dy

    with pytest.raises(InputError, match="SquareLayer"):
        export_onnx(for_rows([nn.DenseLayer(3, 2), SquareLayer()]), tmp_path / "model.onnx")
