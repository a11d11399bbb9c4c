import re
import subprocess

import numpy as np
import pytest
from exporting import (
    SANITISED,
    as_lines,
    compiled,
    dataset,
    for_pictures,
    for_rows,
    needs,
    noise,
    run,
    scores_from,
    trained,
    unseen_sample,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits, load_wine, make_friedman1

from numerink import InputError, nn
from numerink.digits import evaluate, load_classifier, prepare_training
from numerink.estimators import NetworkClassifier
from numerink.export import export_c, from_sklearn
from numerink.files.datasets import Splits, load_data
from numerink.vision.framing import Framing

pytestmark = needs("gcc")
BLANK = ",".join("0" * 784)


@pytest.fixture(scope="module")
def dense_program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dense")
    export_c(trained("784-16-16-10"), folder)
    return compiled(folder)


@pytest.mark.parametrize("net", ["784-10", "784-16-16-10", "tiny"])
def test_c_equals_python_and_the_report_is_true(net, tmp_path):
    classifier, test = trained(net), load_data("sample").test
    report = export_c(classifier, tmp_path, unseen_sample())
    program = compiled(tmp_path)
    labels, scores = scores_from(program, test.inputs[:200])
    assert (scores == report.net.scores(test.inputs[:200])).all()
    assert (labels == scores.argmax(axis=1).astype(str)).all()
    assert report.float_accuracy == evaluate(classifier, test).accuracy > 0.8
    assert report.integer_accuracy == pytest.approx(report.float_accuracy, abs=0.005)

    inputs, outputs = ((tmp_path / f"test_{n}puts.txt").read_text() for n in ("in", "out"))
    assert run(program, inputs, "--scores").stdout == outputs
    assert len({line[0] for line in outputs.splitlines()}) >= 8


@pytest.mark.parametrize(("net", "flags"), [("784-16-16-10", SANITISED), ("tiny", ["-O3"])])
def test_all_of_mnist(net, flags, real_data, tmp_path):
    test, classifier = load_data(real_data / "mnist").test, trained(net)
    report = export_c(classifier, tmp_path)
    labels, scores = scores_from(compiled(tmp_path, flags), test.inputs)
    assert (scores == report.net.scores(test.inputs)).all()
    assert np.mean(labels == test.labels) >= evaluate(classifier, test).accuracy - 0.002


@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), binary=st.booleans(), curve=st.sampled_from([*nn.ACTIVATIONS]))
def test_any_geometry_and_any_pixels(tmp_path_factory, seed, binary, curve):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("geometry")
    shape, layers, channels = tuple(rng.integers(17, 22, 2).tolist()), [], 1
    for outputs in rng.integers(2, 6, 2).tolist():
        window, pool = rng.integers(1, 5, 2), rng.integers(1, 3, 2)
        padding = tuple(rng.integers(0, 1 if curve == "tanh" else window, 2).tolist())
        convolution = nn.ConvLayer(channels, outputs, tuple(window.tolist()), padding, rng)
        convolution.b += rng.uniform(0, 0.5, outputs)
        layers += [convolution, nn.ACTIVATIONS[curve](), nn.MaxPoolLayer(tuple(pool.tolist()))]
        channels = outputs
    size = for_pictures(layers).net.predict(np.zeros((1, *shape, 1))).size
    layers += [nn.FlattenLayer(), nn.DenseLayer(size, 7, rng), nn.ReLULayer()]
    classifier = for_pictures([*layers, nn.DenseLayer(7, 3, rng)], shape, "012", binary)
    seen = noise(rng, 30, shape)
    net = export_c(classifier, folder, Splits(dataset(seen), None)).net

    floats = classifier.net.predict(classifier.preparation.from_ink(seen / 255))
    assert np.abs(net.scores(seen) * net.score_unit - floats).max() < 0.05 * np.abs(floats).max()
    extremes = 255 * (rng.random((30, *shape)) < np.linspace(0, 1, 30)[:, None, None])
    pictures = np.concatenate([seen, extremes])
    assert (scores_from(compiled(folder), pictures)[1] == net.scores(pictures)).all()


@pytest.mark.parametrize("activation", ["sigmoid", "tanh"])
def test_curved_activations_equal_python_and_keep_their_accuracy(activation, tmp_path):
    data = unseen_sample()
    model = NetworkClassifier((16, 16), 4, activation=activation, random_state=0)
    model.fit(data.train.inputs.reshape(-1, 784) / 255, data.train.labels)
    report = export_c(from_sklearn(model, pixels=(0, 1)), tmp_path, data)
    pictures = data.test.inputs[:200]
    assert (scores_from(compiled(tmp_path), pictures)[1] == report.net.scores(pictures)).all()
    assert report.float_accuracy > 0.7 and report.agreement > 0.99


def test_one_probability_becomes_two_scores(rng, tmp_path):
    layers = nn.dense_stack([3, 5, 1], rng, "sigmoid")
    classifier, rows = for_rows([*layers, nn.SigmoidLayer()]), rng.normal(0, 3, (50, 3))
    net = export_c(classifier, tmp_path, Splits(dataset(rows), None)).net
    scores = scores_from(compiled(tmp_path), rows)[1]
    wanted = classifier.probabilities(classifier.net.predict(rows))
    assert np.abs(nn.softmax(scores * net.score_unit) - wanted).max() < 0.01


def test_a_regressor_gives_its_targets_in_their_own_units(tmp_path):
    rows, y = make_friedman1(500, 5, random_state=0)
    targets = np.column_stack([1e6 + y, rows[:, 0] / 1000])
    splits = Splits(dataset(rows[:400], targets[:400]), dataset(rows[400:], targets[400:]))
    regressor = prepare_training(splits.train).finish()
    report = export_c(regressor, tmp_path, splits)
    program = compiled(tmp_path)
    answers, scores = scores_from(program, rows[400:])
    assert (scores == report.net.scores(rows[400:])).all()

    errors = np.loadtxt(answers, delimiter=",") - targets[400:]
    assert report.integer_rmse == pytest.approx(np.sqrt(np.mean(errors**2, axis=0)), rel=0.02)
    assert report.float_rmse == evaluate(regressor, splits.test).rmse
    assert (report.difference < 0.03 * targets.std(axis=0)).all()
    inputs, outputs = ((tmp_path / f"test_{n}puts.txt").read_text() for n in ("in", "out"))
    assert run(program, inputs, "--scores").stdout == outputs
    assert export_c(regressor, tmp_path, Splits(splits.train, None)).float_rmse is None


def test_no_accuracy_is_given_on_what_a_model_may_have_learnt(tmp_path):
    for data in None, load_data("sample"), Splits(unseen_sample().test, None):
        report = export_c(trained("784-10"), tmp_path, data)
        assert report.float_accuracy is report.integer_accuracy is None
        assert report.suits_model


def test_text_weights_see_only_paper_and_ink(examples, tmp_path):
    export_c(load_classifier(examples / "weights_biases.txt"), tmp_path)
    ink = np.array(list("".join((examples / "image.txt").read_text().split())), int)
    labels, scores = scores_from(compiled(tmp_path), [255 * ink, 127 + ink])
    assert labels.tolist() == ["4", "4"]
    assert (scores[0] == scores[1]).all()


def test_rows_go_in_their_own_units(tmp_path):
    rows, classes = load_wine(return_X_y=True)  # Its columns run from below 1 to above 1,000.
    rows = np.hstack([rows, np.full((len(rows), 1), 7.5)])
    data = dataset(rows, classes)
    classifier = prepare_training(data, epochs=30).finish()
    with pytest.raises(InputError, match="give its training data with --data"):
        export_c(classifier, tmp_path)
    net = export_c(classifier, tmp_path, Splits(data, None)).net
    beyond = np.vstack([rows, rows[:5] * 1e200, -rows[:4], np.r_[rows[0, :-1], 9]])
    labels, scores = scores_from(compiled(tmp_path), beyond)
    assert (scores == net.scores(beyond)).all()
    assert np.mean(labels[: len(rows)] == data.labels) > 0.98
    are_doubtful = [label.endswith("?") for label in labels]
    assert are_doubtful == [False] * len(rows) + [True] * 10
    assert are_doubtful == list(map(net.coding.is_beyond, beyond))


@needs("g++")
def test_firmware_encodes_a_row_and_learns_whether_to_trust_it(tmp_path):
    data = Splits(dataset(np.array([[0.0, 10], [51, 20]]), ["a", "b"]), None)
    export_c(for_rows([nn.DenseLayer(2, 2)], "ab"), tmp_path, data)
    (tmp_path / "firmware.cpp").write_text("""
        #include <cmath>
        #include <cstdio>
        #include "model.h"
        int main() {
            const double rows[][2] = {{2, 20}, {70, 10}, {NAN, 12}};
            uint8_t bytes[2];
            for (const auto &row : rows) {
                const int is_trusted = model_encode(row, bytes);
                printf("%d %d %d,", is_trusted, bytes[0], bytes[1]);
            }
        }""")
    subprocess.run(["g++", "-Wall", "-Werror", "firmware.cpp"], cwd=tmp_path, check=True)
    assert run(tmp_path / "a.out", "").stdout == "1 10 255,0 255 0,0 0 51,"


def test_labels_stay_text_and_two_models_link_together(rng, tmp_path):
    labels = ['say "hi"\\', "??/", "*/ $name %s", "é7", "七"]
    layer = nn.DenseLayer(5, 5)
    layer.w = np.eye(5, dtype=np.float32)
    data = Splits(dataset(np.eye(5), labels), None)
    for name in "first", "second":
        export_c(for_rows([layer], labels), tmp_path, data, name)
    assert run(compiled(tmp_path), as_lines(np.eye(5))).stdout.splitlines() == labels


@needs("nm")
def test_the_model_needs_no_library_and_has_no_variables(tmp_path):
    net = export_c(trained("tiny"), tmp_path).net
    flags = ["-c", "-fno-pic", "-fno-stack-protector"]
    subprocess.run(["gcc", *flags, "model.c"], cwd=tmp_path, check=True)
    symbols = subprocess.check_output(["nm", "-S", "model.o"], cwd=tmp_path, text=True)
    assert {line.split()[-2].lower() for line in symbols.splitlines()} == {"t", "r"}
    sizes = re.findall(r"(\w+) r (?:weights|biases|divisors)", symbols)
    assert sum(int(size, 16) for size in sizes) == net.weight_bytes
    assert not re.search("float|double|int64", (tmp_path / "model.c").read_text())


@pytest.mark.parametrize("separator", [";", " ", "\t", ".0, "])
def test_lines_as_people_save_them(dense_program, separator):
    clean = as_lines(load_data("sample").test.inputs[:3])
    untidy = "\ufeff" + clean.replace(",", separator).replace("\n", "\r\n\r\n").rstrip()
    expected = run(dense_program, clean).stdout
    assert run(dense_program, untidy).stdout == expected
    assert len(expected.split()) == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,2,3", "value 4 is missing"),
        (BLANK + ",0", "value 785 is one too many"),
        (BLANK[4:] + ",256,0", "value 783 is not a whole number"),
        ("-1" + BLANK[1:], "value 1 is not a whole number"),
        ("0.5" + BLANK[1:], "value 1 is not a whole number"),
        ("nan", "value 1 is not a number"),
        ("pixel0,pixel1", "value 1 is not a number"),
        ("1\x002", "value 1 is not a number"),
        ("0" * 500, "value 1 is not a number"),
    ],
    ids=lambda text: repr(text[-12:]),
)
def test_a_bad_line_is_named(dense_program, line, message):
    result = run(dense_program, f"{BLANK}\n{line}\n")
    assert result.returncode == 1
    assert result.stderr.startswith(f"line 2: {message}")


@pytest.mark.parametrize("name", ["", "7up", "a-b", "../a", "a\n", "é", "_a", "Main", "stdint"])
def test_bad_names_are_refused(name, tmp_path):
    with pytest.raises(InputError, match="name"):
        export_c(trained("784-10"), tmp_path, name=name)
    assert not list(tmp_path.iterdir())


def test_only_our_own_main_is_replaced(tmp_path):
    export_c(trained("784-10"), tmp_path)
    export_c(trained("784-10"), tmp_path)
    (tmp_path / "main.c").write_text("mine")
    with pytest.raises(InputError, match=r"main\.c: numerink did not write this file"):
        export_c(trained("784-10"), tmp_path)
    assert (tmp_path / "main.c").read_text() == "mine"


def test_a_network_too_large_for_the_stack_is_refused(rng, tmp_path):
    layers = [nn.ConvLayer(1, 700, (1, 1), (0, 0)), nn.ReLULayer()]
    layers += [nn.ConvLayer(700, 1, (1, 1), (0, 0)), nn.ReLULayer()]
    classifier = for_pictures([*layers, nn.FlattenLayer(), nn.DenseLayer(784, 10)])
    with pytest.raises(InputError, match="549,584 bytes of stack"):
        export_c(classifier, tmp_path, Splits(dataset(noise(rng, 2, (28, 28))), None))


def test_unknown_labels_give_agreement_but_no_accuracy(rng, tmp_path):
    classifier = for_pictures([nn.FlattenLayer(), nn.DenseLayer(784, 2, rng)], labels="xo")
    pictures = noise(rng, 50, (28, 28))
    report = export_c(classifier, tmp_path, Splits(dataset(pictures), dataset(pictures)))
    assert report.float_accuracy is report.integer_accuracy is None
    assert report.agreement > 0.9


@needs("make", "arm-none-eabi-gcc", "qemu-system-arm")
def test_tiny_runs_on_a_cortex_m0_within_its_limits(examples, tmp_path):
    net = export_c(trained("tiny"), tmp_path).net
    command = ["make", "-f", examples / "cortex_m" / "Makefile", f"EXPORT={tmp_path}"]
    result = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
    assert (tmp_path / "test_outputs.txt").read_text() in result.stdout
    assert "warning" not in result.stderr
    assert net.weight_bytes <= 12_000
    assert net.ram_bytes < int(re.search(r"RAM used: (\d+)", result.stdout)[1]) <= 4096


def run_on_an_uno(examples, folder):
    """The RAM that it took. The makefile fails unless the scores equal Python's."""
    command = ["make", "-f", examples / "avr" / "Makefile", f"EXPORT={folder}"]
    result = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
    assert "warning" not in result.stderr
    return int(re.search(r"RAM used: (\d+)", result.stdout)[1])


@needs("make", "avr-gcc", "simavr")
@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_weights_stay_in_an_unos_flash(activation, examples, tmp_path):
    digits = load_digits()
    model = NetworkClassifier((32,), 3, activation=activation, random_state=0)
    classifier = from_sklearn(model.fit(digits.data, digits.target), (0, 16), Framing(8, 8, 8))
    net = export_c(classifier, tmp_path, Splits(dataset(digits.images, digits.target), None)).net
    assert net.weight_bytes > 2048
    assert net.ram_bytes == 136 < run_on_an_uno(examples, tmp_path) < 300


@needs("make", "avr-gcc", "simavr")
def test_convolutions_need_no_more_than_a_16_bit_int(examples, rng, tmp_path):
    layers = [nn.ConvLayer(1, 3, rng=rng), nn.ReLULayer(), nn.MaxPoolLayer(), nn.FlattenLayer()]
    classifier = for_pictures([*layers, nn.DenseLayer(48, 10, rng)], (8, 8))
    export_c(classifier, tmp_path, Splits(dataset(noise(rng, 10, (8, 8))), None))
    assert run_on_an_uno(examples, tmp_path) < 400


@needs("avr-gcc")
def test_weights_beyond_an_avrs_pointers_do_not_compile(rng, tmp_path):
    layers = nn.dense_stack([150, 200, 160, 10], rng)
    classifier = for_rows(layers, "0123456789")
    export_c(classifier, tmp_path, Splits(dataset(rng.random((5, 150))), None))
    command = ["avr-gcc", "-mmcu=atmega2560", "-std=c99", "-fsyntax-only", tmp_path / "model.c"]
    assert "reach only 64 KB" in subprocess.run(command, capture_output=True, text=True).stderr
