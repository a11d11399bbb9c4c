import json
import signal
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from drawing import written
from PIL import Image

from numerink.files.atomic import claiming
from numerink.files.datasets import load_data

NUMERINK = [sys.executable, "-m", "numerink"]


def run(*arguments, **options):
    command = [*NUMERINK, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_one_picture_prints_just_the_digit_without_a_compiler(examples):
    command = [sys.executable, "-X", "importtime", *NUMERINK[1:], "predict", examples / "digit.jpg"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == "7\n"
    assert not {"numba", "sklearn", "matplotlib"} & set(result.stderr.split())


def test_a_bad_picture_does_not_stop_the_rest(tmp_path):
    Image.fromarray(written("5")).save(tmp_path / "five.png")
    Image.fromarray(written("")).save(tmp_path / "paper.png")
    result = run("predict", "five.png", "gone.png", "paper.png", "--seen", "seen.png", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "five.png\t5\npaper.png\tblank\n")
    assert result.stderr == "numerink: gone.png: there is no such file; check its name and folder\n"
    assert Image.open(tmp_path / "seen.png").size == (224, 224)


def test_several_digits_are_doubted_and_sent_to_read(tmp_path):
    Image.fromarray(written("3    5", at=(40, 80))).save(tmp_path / "two.png")
    result = run("predict", tmp_path / "two.png")
    assert result.stdout in ("3?\n", "5?\n")
    assert "`numerink read`" in result.stderr


def test_scores_and_layers_are_shown(examples):
    weights = examples / "weights_biases.txt"
    result = run("predict", examples / "image.txt", "--model", weights, "--scores", "--layers")
    answer, *lines = result.stdout.splitlines()
    assert answer == "4"
    assert len(lines[1].split(": ")[1].split()) == 16
    assert max(lines[-10:], key=lambda line: float(line.split()[1])).split()[0] == "4"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_training_goes_on_after_ctrl_c_to_the_same_bytes(tmp_path):
    train = ["train", "--net", "784-16-10", "--epochs", "60", "-o"]
    assert run(*train, tmp_path / "unbroken").stdout.startswith("test accuracy 9")

    with subprocess.Popen(
        [*NUMERINK, *train, tmp_path / "resumed"],
        stderr=subprocess.PIPE,
    ) as first:
        next(line for line in first.stderr if line.startswith(b"epoch"))
        first.send_signal(signal.SIGINT)
        assert b"Traceback" not in first.stderr.read()
    assert "Going on from the checkpoint" in run(*train, tmp_path / "resumed").stderr
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "unbroken").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"resumed", "unbroken"}

    result = json.loads(
        run("evaluate", "sample", "--model", tmp_path / "resumed", "--format", "json").stdout
    )
    assert result["accuracy"] == sum(result["confusion"][i][i] for i in range(10)) / 1000


def test_a_second_run_to_the_same_output_is_refused(examples, tmp_path):
    with claiming(tmp_path / "model"):
        result = run("train", examples / "xor", "-o", tmp_path / "model")
    assert (result.returncode, "another run is making this file" in result.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


def test_a_regressor_from_training_to_prediction(rng, tmp_path):
    area, age = rng.uniform([30, 0], [200, 80], (300, 2)).T
    table = np.column_stack([area, 3000 * area - 900 * age, age])
    np.savetxt(tmp_path / "flats.csv", table, "%.1f", ",", header="area,price,age", comments="")
    (tmp_path / "new.csv").write_text("street;Age;Area\nHigh St;10;100,5\nMill Rd;50;60\n")

    def numerink(command):
        return run(*command.split(), cwd=tmp_path)

    assert "there are area, price, age" in numerink("train flats.csv -o m --target prize").stderr
    assert numerink("train flats.csv -o m --target Price").stdout.startswith("validation RMSE")
    result = json.loads(numerink("evaluate flats.csv --model m --format json").stdout)
    assert result["r2"][0] > 0.999
    prices = list(map(float, numerink("predict new.csv --model m").stdout.split()))
    assert prices == pytest.approx([292_500, 135_000], rel=0.02)
    (tmp_path / "odd.csv").write_text("age,area\n1950,60\n50,60\n")
    answers = numerink("predict odd.csv --model m").stdout.split()
    assert [answer.endswith("?") for answer in answers] == [True, False]
    (tmp_path / "sold.csv").write_text(
        "Age,street,price,area\n10,High St,291000,100\n50,Mill Rd,135000,60\n"
    )
    result = json.loads(numerink("evaluate sold.csv --model m --format json").stdout)
    assert result["rmse"][0] < 6000


def test_a_row_of_pixels_gets_a_line(tmp_path):
    test = load_data("sample").test
    table = np.column_stack([test.labels[:30].astype(int), test.inputs[:30].reshape(30, -1)])
    header = ",".join(["label", *(f"pixel{place}" for place in range(784))])
    np.savetxt(tmp_path / "rows.csv", table, "%d", ",", header=header, comments="")
    answers = run("predict", tmp_path / "rows.csv").stdout.split()
    assert [answer[0] for answer in answers] == test.labels[:30].tolist()


def test_integer_network_from_standard_input():
    assert run("integer", input="1 1 2\n1\n0\n1\n-1\n0 3\n3\n1\n2\n-5\n").stdout == "1\n0\n1\n"


@pytest.mark.parametrize("command", [["predict", "in.png", "--seen"], ["train", "in.png", "-o"]])
def test_an_output_never_replaces_an_input(command, tmp_path):
    Image.fromarray(written("5")).save(tmp_path / "in.png")
    result = run(*command, tmp_path / "in.png", cwd=tmp_path)
    assert (result.returncode, "also an input" in result.stderr) == (1, True)


def test_a_model_never_replaces_the_labels_beside_its_input(tmp_path):
    (tmp_path / "in.csv").write_text("0,0\n0,1\n")
    (tmp_path / "out.csv").write_text("0\n1\n")
    result = run("train", "in.csv", "-o", "out.csv", cwd=tmp_path)
    assert (result.returncode, "is no model" in result.stderr) == (1, True)
    assert (tmp_path / "out.csv").read_text() == "0\n1\n"


def test_the_version_is_the_packages(examples):
    settings = tomllib.loads((examples.parent / "pyproject.toml").read_text(encoding="utf-8"))
    assert run("--version").stdout == f"numerink {settings['project']['version']}\n"


def test_bad_usage_exits_with_2():
    assert run("train").returncode == 2
