"""Truth tables: read from a pair of files, and written out beside a network's answers."""

from typing import NamedTuple

from numerink.errors import InputError
from numerink.files.number_rows import read_rows
from numerink.files.opening import StrPath

MAX_PATTERNS = 256
MAX_COLUMNS = 64

Matrix = list[list[float]]


class TruthTable(NamedTuple):
    """A row of inputs and a row of targets for each pattern."""

    inputs: Matrix
    targets: Matrix


XOR = TruthTable([[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]])


def read_data(input_data_file: StrPath, output_data_file: StrPath) -> TruthTable:
    """Read the table in two files such as `in.csv` and `out.csv`, if a network could learn it."""
    inputs, targets = _read_half(input_data_file), _read_half(output_data_file)
    if len(inputs) != len(targets):
        raise InputError(
            f"there are {len(targets)} rows, but {input_data_file} has {len(inputs)}; "
            "give each pattern a row in both files",
            output_data_file,
        )
    first_rows: dict[tuple[float, ...], int] = {}
    for row, (pattern, target) in enumerate(zip(inputs, targets, strict=True)):
        if not all(0 <= value <= 1 for value in target):
            raise InputError(
                f"pattern {row + 1} has a target that no sigmoid reaches; use 0 to 1",
                output_data_file,
            )
        first = first_rows.setdefault(tuple(pattern), row)
        if targets[first] != target:
            raise InputError(
                f"patterns {first + 1} and {row + 1} have the same inputs but different targets; "
                "correct one of them",
                output_data_file,
            )
    return TruthTable(inputs, targets)


def format_table(table: TruthTable, outputs: Matrix) -> str:
    """Lay out each pattern's inputs and targets beside what a network gives for it.

    >>> print(format_table(TruthTable([[0, 1]], [[1]]), [[0.98765]]))
    input 1  input 2  target 1  output 1
          0        1         1    0.9877
    """
    parts = {"input": table.inputs, "target": table.targets, "output": outputs}
    lines = [[f"{name} {i + 1}" for name, rows in parts.items() for i in range(len(rows[0]))]]
    for inputs, targets, output in zip(*parts.values(), strict=True):
        lines.append([f"{value:g}" for value in inputs + targets] + [f"{z:.4f}" for z in output])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def _read_half(path: StrPath) -> Matrix:
    rows = read_rows(path)
    if len(rows) > MAX_PATTERNS or len(rows[0]) > MAX_COLUMNS:
        raise InputError(
            f"a truth table has at most {MAX_PATTERNS} rows of {MAX_COLUMNS} values, not "
            f"{len(rows):,} of {len(rows[0])}; use `numerink train` for such data",
            path,
        )
    return rows
