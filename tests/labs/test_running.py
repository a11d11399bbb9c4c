"""The `lab` command from end to end, and what its reports say."""

import json
import logging
import shutil
import subprocess
import sys

import numpy as np
import pypdfium2
import pytest
from PIL import Image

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
    (course / "small").mkdir()
    for name, data in (("train", sample.train), ("test", sample.test)):
        pixels = data.inputs[:200, ::2, ::2].reshape(200, -1)
        np.savetxt(course / "small" / f"{name}_in.csv", pixels, "%d", ",")
        np.savetxt(course / "small" / f"{name}_out.csv", data.labels[:200], "%s")

    code, output, messages = numerink("lab", "all", "--data", course, "--out", out)
    assert code == 0
    assert [*LABS, "all"] == list(Name)
    assert "target 1  output 1\n      0        0         1    0.9" in output
    assert "The primes lab takes the built-in data" in messages
    assert "epoch 10/10: loss" in messages and "accuracy" in messages
    assert all(words_in(out / name / "report.pdf") for name in LABS)
    assert Image.open(out / "regression" / "data_function.png").width > 1000

    joint, closest = words_in(out / "digits-and-xor.pdf"), results_in(out / "distances")["pairs"][0]
    assert f"closest centres are {'–'.join(closest['labels'])} ({closest['distance']:.2f})" in joint
    assert "one 197×10 matrix" in joint and "XOR by gradient descent" in joint
    joint, fit = words_in(out / "regression-and-primes.pdf"), results_in(out / "regression")["fit"]
    assert f"{fit['validation_loss']:.4f} on the validation points" in joint
    assert f"the accuracy {results_in(out / 'primes')['test']['accuracy']:.2%}" in joint

    (weights,) = out.glob("regression/simple_net_weights-*.safetensors")
    _, points = get_data()
    loss = np.mean((load_model(weights).net.predict(points.x) - points.y) ** 2)
    assert loss == pytest.approx(fit["validation_loss"], rel=1e-4)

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
    paths = [save_weights(lambda path, n=n: path.write_text(n), tmp_path, "net") for n in "abc"]
    assert [path.read_text() for path in paths] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("momentum --data half", 1, "out.csv: there is no such file"),
        ("all --data half", 1, "out.csv: there is no such file"),
        ("momentum --data sample", 1, "give a folder with in.csv and out.csv"),
        ("distances --data nowhere", 1, "nowhere: there is no such file or folder"),
        ("primes --data mine.npz", 1, "the label 'a' is no digit"),
        ("xor --out mine.npz", 1, "this is a file"),
        ("xor --hidden 3", 2, "only the momentum lab"),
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


def test_a_missing_extra_says_how_to_install_it():
    script = "import sys; sys.modules['fpdf'] = None; import numerink.labs.report"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install "numerink[lab]"' in run.stderr
