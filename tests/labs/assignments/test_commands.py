"""`starter` and `check` from end to end, with real processes."""

import csv
import io
import re
import subprocess
import sys

import pytest
from solving import solved

from numerink.cli.assignments import Assignment


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", Assignment)
def test_a_starter_once_solved_runs_on_its_data(numerink, tmp_path, name):
    assert numerink("starter", name, "--out", ".")[:2] == (0, "")
    assert numerink("starter", name, "--out", ".")[0] == 0  # Nothing would be lost.
    # Seeded, since a start may get stuck.
    source = re.sub(r"(default_rng|Random)\(\)", r"\1(1)", solved(name))
    (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
    code, _, messages = numerink("starter", name, "--out", ".")
    assert code == 1 and f"{name}.py: this file would be lost" in messages

    given = (tmp_path / "input.txt").read_text() if name == "integer" else ""
    printed = subprocess.check_output([sys.executable, f"{name}.py"], input=given, text=True)
    match name:
        case "inference":
            assert printed == "The network sees a 4\n"
        case "integer":
            assert printed == (tmp_path / "expected_output.txt").read_text()
            assert len(set(printed.split())) > 1
        case "xor":
            assert printed.endswith(", 0 wrong\n")
        case "momentum":
            assert [round(float(z)) for z in re.findall(r"gives \[(.*)\]", printed)] == [0, 1, 1, 0]
        case "layers":
            loss, right = re.findall(r"is (\S+)\. Aim.*\nPrimes: (\S+)%", printed)[0]
            assert float(loss) < 0.013 and float(right) > 92


def test_the_report_of_a_right_file_and_a_wrong_one(numerink, tmp_path):
    (tmp_path / "right.py").write_text(solved("xor") + "print('hello')\nwhile True: input()\n")
    code, output, messages = numerink("check", "xor", "right.py")
    assert (code, output.splitlines()[:2]) == (0, ["right.py: 5 of 5 marks", "  ok    xor_net"])
    assert "Running the code of right.py" in messages and "hello" not in output

    (tmp_path / "wrong.py").write_text(solved("inference", ("argmax", ">", ">=")))
    code, output, _ = numerink("check", "inference", "wrong.py")
    assert code == 1 and output.startswith("wrong.py: 9 of 10 marks")
    assert output.endswith(
        "  FAIL  argmax\n"
        "        given     x = [1, 1]\n"
        "        expected  0\n"
        "        got       1\n"
        "        hint      In a tie the first of the largest wins: compare with >, not >=.\n"
        "  ok    predict_number\n"
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["right.py", "wrong.py"]


def test_a_task_that_hangs_or_ends_python_fails_alone(numerink, tmp_path):
    hang = "neuron", "import math", "while len(x) == 2: pass\nimport math"
    crash = "shuffle_index", "return order", "import os; os._exit(0)"
    source = solved("momentum", hang, crash, ("read_data", "try:", "exit()\ntry:"))
    (tmp_path / "a.py").write_text(source)
    code, output, _ = numerink("check", "momentum", "a.py", "--time-limit", 3)
    line = source.splitlines().index("    while len(x) == 2:") + 1
    assert code == 1 and output.endswith("  ok    update_network\n  ok    learn\n")
    assert re.search(
        rf"x = \[\S+, \S+\]\n.*\n.*\n.*within 3 s \(a.py, line ({line}|{line + 1})\)", output
    )
    assert "SystemExit" in output and "Python ended without an answer" in output


def test_a_folder_gives_a_row_for_each_student(numerink, tmp_path):
    functions, rest = solved("integer").split("def argmax")
    files = {
        "=cmd.py": solved("integer", ("linear", " + b[i]", "")),
        "2.py": "def dot(a, b)\n",
        "10/a.py": functions,
        "10/src/b.py": f"def argmax{rest}",
        "late.zip": "",
        "notes.txt": "",
        "shouts.py": "def dot(a, b):\n    raise ValueError('\\x1b[2J')\n",
    }
    for name, text in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(text)
    code, output, _ = numerink("check", "integer", "class")
    rows = {row.pop("submission"): row for row in csv.DictReader(io.StringIO(output))}
    totals = {name: row["total"] for name, row in rows.items()}
    assert totals == {"2.py": "0", "10": "5", "'=cmd.py": "3", "late.zip": "0", "shouts.py": "0"}
    assert code == 1 and list(rows["'=cmd.py"].values())[:7] == list("1011035")
    assert "linear: The bias is left out." in rows["'=cmd.py"]["remarks"]
    assert rows["2.py"]["remarks"].startswith("2.py, line 1: expected ':'")
    assert re.fullmatch(
        r".*unpack it\. dot, linear, [^:]*: Got no code\.", rows["late.zip"]["remarks"]
    )
    assert "ValueError: \\x1b[2J" in rows["shouts.py"]["remarks"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("check xor nowhere.py", 1, "nowhere.py: there is no such file"),
        ("check xor notes.txt", 1, "no Python file or notebook"),
        ("check xor .", 1, "no .py or .ipynb file here"),
        ("check perceptron notes.txt", 2, "perceptron"),
        ("starter xor --out notes.txt", 1, "is a file, not a folder"),
    ],
)
def test_bad_input(numerink, tmp_path, arguments, code, message):
    (tmp_path / "notes.txt").touch()
    exit_code, output, messages = numerink(*arguments.split())
    assert (exit_code, output) == (code, "") and message in messages
