import shutil
import sys

import onnx
import pytest
from exporting import for_pictures

from numerink import nn
from numerink.cli.main import main
from numerink.digits import prepare_training
from numerink.files.datasets import load_data
from numerink.files.models import Model, save_model


@pytest.fixture
def export(examples, tmp_path, monkeypatch, capsys):
    shutil.copy(examples / "weights_biases.txt", tmp_path / "net.txt")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("logging.Logger.addHandler", lambda *_: None)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["numerink", "export", *arguments.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_c_reports_its_costs(export, tmp_path):
    status, out, _ = export("net.txt --to c -o out --name digit")
    assert status == 0
    assert f"{784 * 16 + 16 * 16 + 16 * 10 + 32 * 6 + 10 * 4:,} bytes of weights" in out
    assert "RAM       1,624 bytes" in out  # 784 in, 784 thresholded, 16 hidden and 10 scores of 4.
    assert "accuracy  not given" in out
    assert "on 1,000 examples of the sample" in out
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {"digit.c", "digit.h", "main.c", "test_inputs.txt", "test_outputs.txt"}


@pytest.mark.parametrize(("model", "kind"), [("reader", "reader"), ("digits", "classifier")])
def test_shipped_models_go_by_name(export, model, kind):
    assert export(f"{model} --to onnx -o out.onnx") == (0, "", "Saved out.onnx.\n")
    assert onnx.load("out.onnx").graph.name == kind


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reader --to c -o out", "export the reader with --to onnx"),
        ("gone --to c -o out", "no such file"),
        ("net.txt --to text -o net.txt", "also an input"),
        ("net.txt --to onnx -o .", "this is a folder"),
        ("digits --to c -o net.txt", "this is a file"),
        ("net.txt --to c -o out --name=", "not a C identifier"),
    ],
)
def test_mistakes_get_one_line(export, arguments, message, tmp_path):
    status, _, error = export(arguments)
    assert (status, error.count("\n")) == (1, 1)
    assert message in error
    assert [path.name for path in tmp_path.iterdir()] == ["net.txt"]


def test_the_sample_is_doubted_for_a_model_of_other_things(export, rng):
    for_pictures([nn.FlattenLayer(), nn.DenseLayer(784, 10, rng)]).save("shoes")
    assert "calibrate on its own with --data" in export("shoes --to c -o out")[2]
    assert export("net.txt --to c -o out")[2] == "Saved out.\n"


def test_a_regressor_is_measured_on_its_own_column(export, rng, tmp_path):
    (tmp_path / "data").mkdir()
    for part in "train", "test":
        rows = "".join(f"{3 * x},{x}\n" for x in rng.random(30))
        (tmp_path / "data" / f"{part}.csv").write_text("cost,size\n" + rows)
    prepare_training(load_data("data", "cost").train).finish().save("model")
    status, out, _ = export("model --to c -o out --data data")
    assert status == 0
    assert float(out.split("float; ")[1].split()[0]) < 0.1


def test_a_detector_goes_only_to_onnx(export):
    net = nn.NeuralNet([nn.ConvLayer(3, 2)], nn.MapLossLayer())
    save_model(Model(net, "detector", {"input": {"kind": "contrast"}}), "model")
    assert "export the detector with --to onnx" in export("model --to c -o out")[2]
    assert export("model --to onnx -o out.onnx")[0] == 0
    assert onnx.load("out.onnx").graph.name == "detector"


def test_options_for_c_are_not_ignored_elsewhere(export):
    assert export("net.txt --to text -o out --name digit")[0] == 2


def test_a_missing_extra_says_how_to_install_it(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    monkeypatch.delitem(sys.modules, "numerink.export.onnx", raising=False)
    assert "numerink[onnx]" in export("net.txt --to onnx -o out")[2]
