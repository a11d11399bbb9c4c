"""A network of two layers in whole numbers. Python's never overflow, so every score is exact."""

from operator import mul

from numerink.basics.arrays import also_on_arrays
from numerink.errors import InputError
from numerink.files.text import numbered, quoted

Vector = list[int]
Matrix = list[Vector]


@also_on_arrays
def dot(a: Vector, b: Vector) -> int:
    """Return the sum of the products of two equally long lists.

    >>> dot([1, 2, 3], [4, 5, 6])
    32
    """
    if len(a) != len(b):
        raise ValueError(f"cannot multiply {len(a)} values by {len(b)}")
    return sum(map(mul, a, b))


@also_on_arrays
def linear(x: Vector, W: Matrix, b: Vector) -> Vector:
    """Return each row's dot product with `x`, plus its bias.

    >>> linear([2, 3], [[1, 4], [2, -1]], [5, 2])
    [19, 3]
    """
    return [dot(row, x) + bias for row, bias in zip(W, b, strict=True)]


@also_on_arrays
def relu(x: Vector) -> Vector:
    """Replace negative values by 0.

    >>> relu([-3, 5, 0, -7, 2])
    [0, 5, 0, 0, 2]
    """
    return [max(value, 0) for value in x]


@also_on_arrays
def argmax(x: Vector) -> int:
    """Return the position of the largest value; the first such, if there is a tie.

    >>> argmax([10, 20, 20, 5])
    1
    """
    return x.index(max(x))


def neural_network(x: Vector, W1: Matrix, b1: Vector, W2: Matrix, b2: Vector) -> int:
    """Return the class with the highest score."""
    hidden = relu(linear(x, W1, b1))
    return argmax(linear(hidden, W2, b2))


def answer(text: str) -> list[int]:
    """Classify each input in a text that holds D H C, W1, b1, W2, b2, Q and Q inputs."""
    rows = _Rows(text)
    inputs, hidden, classes = rows.counts(3, "D H C")
    W1 = [rows.take(inputs, f"row {row + 1} of W1") for row in range(hidden)]
    b1 = rows.take(hidden, "b1")
    W2 = [rows.take(hidden, f"row {row + 1} of W2") for row in range(classes)]
    b2 = rows.take(classes, "b2")
    (count,) = rows.counts(1, "Q")
    queries = [rows.take(inputs, f"input {query + 1} of {count}") for query in range(count)]
    rows.check_finished()
    return [neural_network(x, W1, b1, W2, b2) for x in queries]


class _Rows:
    """The lines of a text, handed out as whole numbers, with errors that name the line."""

    def __init__(self, text: str) -> None:
        self._lines = iter(numbered(text.splitlines()))
        self._number: int | None = None

    def take(self, length: int, what: str) -> Vector:
        line = next(self._lines, None)
        if line is None:
            raise self._error(f"the text ends before {what}; add the missing lines")
        self._number = line.number
        row = [self._integer(word, what) for word in line.text.split()]
        if len(row) != length:
            raise self._error(f"{what} has length {len(row)}; it should have length {length}")
        return row

    def counts(self, length: int, what: str) -> Vector:
        row = self.take(length, what)
        if min(row) < 1:
            raise self._error(f"{what} holds {min(row)}; a count must be at least 1")
        return row

    def check_finished(self) -> None:
        if line := next(self._lines, None):
            raise InputError("there are more than Q inputs; correct Q", line=line.number)

    def _integer(self, word: str, what: str) -> int:
        try:
            return int(word)
        except ValueError:
            problem = f"{what} holds {quoted(word)}; use whole numbers, with spaces between them"
            raise self._error(problem) from None

    def _error(self, problem: str) -> InputError:
        return InputError(problem, line=self._number)
