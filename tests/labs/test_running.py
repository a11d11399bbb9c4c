"""The `lab` command from end to end, and what its reports say."""

import json
import logging
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from scipy.special import expit

from numerink.cli.lab import Name
from numerink.files.datasets import load_data
from numerink.files.models import load_model
from numerink.labs import momentum
from numerink.labs.regression import get_data
from numerink.labs.running import LABS, run_lab
from numerink.labs.saving import save_weights


def words_in(report):
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(report)]
    assert 1 <= len(pages) <= 3
    return " ".join(" ".join(pages).split())


def results_in(folder):
    return json.loads((folder / "results.json").read_text())


def test_all_labs_on_a_course_folder(numerink, quickly, examples, tmp_path):
    course, out, sample = tmp_path / "course", tmp_path / "out", load_data()
    shutil.copytree(examples / "xor", course / "logic")
    (course / "logic" / "out.csv").write_text("1\n0\n0\n1\n")
    (tmp_path / "data").mkdir()
    for name, data in (("train", sample.train), ("test", sample.test)):
        pixels = data.inputs[:200, ::2, ::2].reshape(200, -1)
        np.savetxt(tmp_path / "data" / f"{name}_in - Copy.csv", pixels, "%d", ",")
        np.savetxt(tmp_path / "data" / f"{name}_out - Copy.csv", data.labels[:200], "%s")
    shutil.make_archive(course / "data", "zip", tmp_path, "data")

    author = "Group 7: Zoë, **Łukasz**"
    code, output, messages = numerink("lab", "all", "--data", course, "-o", out, "--author", author)
    assert code == 0
    assert [*LABS, "all"] == list(Name)
    assert "target 1  output 1\n      0        0         1    0.9" in output
    assert "The primes lab takes the built-in data" in messages
    assert "epoch 20/20: loss" in messages and "checkpoint" not in messages
    assert all(author in words_in(out / name / "report.pdf") for name in LABS)
    assert Image.open(out / "regression" / "data_function.png").width > 1000

    joint, closest = words_in(out / "digits-and-xor.pdf"), results_in(out / "distances")["pairs"][0]
    assert f"closest centres are {'–'.join(closest['labels'])} ({closest['distance']:.2f})" in joint
    assert author in joint and "The same for the training part" in joint
    assert "one 197×10 matrix" in joint and "XOR by gradient descent" in joint
    joint, fit = words_in(out / "regression-and-primes.pdf"), results_in(out / "regression")["fit"]
    assert f"{fit['validation_loss']:.4f} on the validation points" in joint
    assert f"the accuracy {results_in(out / 'primes')['test']['accuracy']:.2%}" in joint

    (weights,) = out.glob("regression/simple_net_weights-*.safetensors")
    _, points = get_data()
    loss = np.mean((load_model(weights).net.predict(points.x) - points.y) ** 2)
    assert loss == pytest.approx(fit["validation_loss"], rel=1e-4)
    np.savetxt(tmp_path / "x.csv", points.x)
    estimates = np.array(numerink("predict", tmp_path / "x.csv", "--model", weights)[1].split())
    assert np.mean((estimates.astype(float) - points.y.T) ** 2) == pytest.approx(loss, rel=1e-2)

    (pickled,) = out.glob("regression/simple_net_weights-*.pkl")
    assert b"_core" not in pickled.read_bytes()  # Which NumPy 1 could not import.
    first, sigmoid, last = pickle.loads(pickled.read_bytes())
    assert (first["w"].shape, first["b"].shape, sigmoid) == ((1, 5), (1, 5), None)
    outputs = expit(points.x @ first["w"] + first["b"]) @ last["w"] + last["b"]
    assert np.mean((outputs - points.y) ** 2) == pytest.approx(loss, rel=1e-4)
    (pickled,) = out.glob("primes/prime_net_weights-*.pkl")
    shapes = [layer and layer["w"].shape for layer in pickle.loads(pickled.read_bytes())]
    assert shapes == [(784, 20), None, (20, 1), None]
    assert "never opens" in numerink("predict", examples / "digit.jpg", "--model", pickled)[2]

    (weights,) = out.glob("primes/prime_net_weights-*.safetensors")
    for digit, answer in (("0", "not prime"), ("3", "prime")):
        ink = sample.test.inputs[sample.test.labels == digit][0]
        Image.fromarray(255 - ink).resize((200, 200)).save(tmp_path / "digit.png")
        _, output, _ = numerink("predict", tmp_path / "digit.png", "--model", weights)
        assert output.rstrip("?\n") == answer


def test_the_seed_decides_the_results(numerink, quickly, tmp_path):
    numerink("lab", "momentum", "--seed", 1, "--hidden", 3, "--out", tmp_path)
    same, other = (momentum.run(hidden=3, seed=seed).outputs for seed in (1, 2))
    assert same == results_in(tmp_path)["outputs"] != other


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("xor --activation tanh --rate 0.2 --epochs 70", "tanh at a rate of 0.2 solves it from"),
        ("xor --activation ReLU --rate 1000 --epochs 1", "from 0 of 2 starts within 1 step."),
        ("momentum --rate 2 --momentum 0.7 --hidden 4 --epochs 3000", "not learnt in 3,000 epochs"),
        ("regression --hidden 256 --activation relu --epochs 3", "256 ReLU neurons"),
        ("regression --rate 0.001 --batch-size 7 --epochs 2", "batches of 7, at a rate of 0.001."),
        ("primes --hidden 3 --activation tanh --epochs 1", "3 tanh neurons"),
    ],
)
def test_the_report_tells_what_was_varied(numerink, quickly, tmp_path, arguments, phrase):
    assert numerink("lab", *arguments.split(), "--out", tmp_path)[0] == 0
    assert phrase in words_in(tmp_path / "report.pdf")


def test_a_lab_replaces_only_its_own_files(numerink, quickly, tmp_path):
    def run(name="regression"):
        return numerink("lab", name, "--epochs", 2, "--out", tmp_path)

    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    for name in "report.pdf", "data_function.png":
        (tmp_path / name).write_text("mine")
        code, _, messages = run()
        assert code == 1 and f"{name}: lab regression did not write this file" in messages
        assert contents() == {name: b"mine"}
        (tmp_path / name).unlink()
    assert run()[0] == run()[0] == 0
    before = contents()
    assert run("xor")[0] == 1 and contents() == before
    (tmp_path / "results.json").write_bytes(before["results.json"] + b"My notes.")
    assert "results.json: lab regression did not" in run()[2]


def test_findings_for_data_with_no_mistakes(quickly, saved, rng, tmp_path):
    classes = np.arange(130) % 26
    pictures = rng.random((26, 8, 8))[classes] + rng.normal(0, 0.01, (130, 8, 8))
    labels = [f"{chr(97 + place)} costs $\\x$ and **more**" for place in classes]
    run_lab("distances", tmp_path / "out", saved(pictures, labels))
    words = words_in(tmp_path / "out" / "report.pdf")
    assert "nearest mean makes no mistake" in words and "held out at random" in words
    assert "points above" not in words and "foretell" not in words


def test_findings_for_data_that_cannot_be_separated(quickly, saved, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    run_lab("perceptron", tmp_path / "out", saved(np.ones((30, 8, 8)), np.arange(30) % 3))
    assert "may not be linearly separable" in words_in(tmp_path / "out" / "report.pdf")
    assert "The perceptron stopped after" in caplog.text


def test_weights_are_never_overwritten(tmp_path):
    paths = [
        save_weights(lambda path, n=n: path.write_text(n), tmp_path, "net", ".x") for n in "abc"
    ]
    assert [path.read_text() for path in paths] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("momentum --data half", 1, "put out.csv in the same folder"),
        ("all --data half", 1, "put out.csv in the same folder"),
        ("momentum --data sample", 1, "give a folder with in.csv and out.csv"),
        ("distances --data nowhere", 1, "nowhere: there is no such file or folder"),
        ("primes --data mine.npz", 1, "the label 'a' is no digit"),
        ("xor --out mine.npz", 1, "this is a file"),
        ("xor --hidden 3", 2, "only these labs"),
        ("all --rate 3", 2, "only these labs"),
        ("xor --rate nan", 2, "above 0"),
        ("momentum --momentum 1", 2, "below 1"),
        ("momentum --epochs 2", 1, "another rate than 0.5, or more epochs"),
        ("regression --rate 5", 1, "try a rate well below 5"),
        ("xor --author 张伟", 1, "font lacks '张'"),
    ],
)
def test_bad_input(numerink, saved, tmp_path, monkeypatch, arguments, code, message):
    monkeypatch.chdir(tmp_path)
    saved(labels=list("abc") * 100)
    (tmp_path / "half").mkdir()
    (tmp_path / "half" / "in.csv").write_text("0,0\n")
    exit_code, output, messages = numerink("lab", "--out", "out", *arguments.split())
    assert (exit_code, output) == (code, "")
    assert message in messages
    assert not list(tmp_path.rglob("*.json"))


@pytest.mark.parametrize("missing", ["fpdf", "scipy"])
def test_a_missing_extra_says_how_to_install_it(missing):
    script = f"import sys; sys.modules['{missing}'] = None; import numerink.labs.running"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install "numerink[lab]"' in run.stderr
