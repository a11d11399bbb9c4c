import json

import pytest

from numerink.labs.assignments.program import Code, Program, UndefinedError


@pytest.fixture
def program(tmp_path):
    def program(source, name="mine.py"):
        (tmp_path / name).write_bytes(source.encode())
        return Program([tmp_path / name])

    return program


def test_only_what_a_function_needs_is_run(program, capsys):
    source = """
from __future__ import annotations
import no_such_library
from math import *
from dataclasses import dataclass
count = int(input())
rows = []
for n in range(3):
    rows.append(n)
rows[0] = 10
@dataclass
class Scale:
    by: Unknown
def total(x):
    return floor(sum(x * Scale(2).by for x in rows) + x)
for x in range(5):
    print(total(x))
if __name__ == "__main__":
    rows = [1000]
"""
    code = Code(program(source), ["total"])
    assert (code["total"](0.5), code.errors, capsys.readouterr().out) == (26, [], "")


def test_a_statement_that_fails_is_told_and_the_rest_still_run(program):
    code = Code(program("import no_such as np\ndef f():\n    return 1 if f else np\n"), ["f"])
    assert code["f"]() == 1
    assert code.errors == ["ModuleNotFoundError: No module named 'no_such' (mine.py, line 1)"]


def test_a_script_as_windows_saves_it(program):
    assert Code(program("\ufeff# é\r\ndef f():\r\n\treturn 2\r\n"), ["f"])["f"]() == 2


def test_a_notebook_loses_only_its_broken_cell(program):
    sources = ["%matplotlib inline\n!pip install x\nn = (7\n  % 4)", "def f(:", "def f(): return 1"]
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in sources]
    cells += [{"cell_type": "markdown", "source": "Now better:"}]
    cells += [{"cell_type": "code", "source": "def f(): return n"}]
    notebook = program(json.dumps({"cells": cells}), "a.ipynb")
    assert Code(notebook, ["f"])["f"]() == 3
    assert notebook.notes == ["a.ipynb, cell 2, line 1: invalid syntax, so none of it can run."]
    assert notebook.redefinitions(["f", "n"]) == [
        "f is defined 2 times; the last counts (a.ipynb, cell 5, line 1)."
    ]


@pytest.mark.parametrize("text", ["", "{}", "[1]", '{"cells": [1]}'])
def test_a_damaged_notebook(program, text):
    assert program(text, "a.ipynb").notes == ["a.ipynb is damaged or too large; save it again."]


@pytest.mark.parametrize(
    "source",
    [
        "from numerink.basics.integer import *",
        "def dot(a, b):\n    import numerink.basics.integer as it\n    return it.dot(a, b)",
    ],
)
def test_our_own_answers_cannot_be_handed_in(program, source):
    borrowed = program(source)
    with pytest.raises(UndefinedError):
        Code(borrowed, ["dot"])["dot"]
    assert "numerink holds the answers" in borrowed.notes[0]
