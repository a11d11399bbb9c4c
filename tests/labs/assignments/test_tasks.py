"""Right solutions pass every task, and each wrong one fails its own with the hint that fits."""

import re

import numpy as np
import pytest
from solving import BODIES, solved

from numerink.cli.assignments import Assignment
from numerink.labs.assignments.examining import examine
from numerink.labs.assignments.handout import STARTERS
from numerink.labs.assignments.program import Program
from numerink.labs.assignments.tasks import tasks_of

# For each function: a piece of its right body, what replaces it, and a part of the hint.
# fmt: off
ARGMAX = [
    ("> x[best]", ">= x[best]", "In a tie"),
    ("> x[best]", "> max(x[best], 0)", "may be negative"),
    ("> x[best]", "< x[best]", "smallest value"),
    ("return best", "return x[best]", "Return its index"),
    ("return best", "return best + 1", "count from 0"),
]
SLIPS = {
    "inference": {
        "linear": [
            ("total = b", "total = 0", "bias is left out"),
            ("x[i] * w[i]", "x[i] * w[i] + b * (i > 0)", "Add it once"),
            ("len(x)", "len(x) - 1", "last input"),
            ("return total", "return max(total, 0)", "no ReLU"),
            ("return total", "print(total)", "no result"),
            ("return total", "return [total]", "single number"),
        ],
        "linear_layer": [
            ("b[i]", "0", "bias is left out"),
            ("b[i]", "b[0]", "its own bias"),
            ("w[i]", "[row[i] for row in w]", "transposed"),
            ("len(w)", "len(x)", "each row of w"),
            ("linear(x, w[i], b[i])", "max(0, linear(x, w[i], b[i]))", "no ReLU"),
        ],
        "inner_layer": [
            ("max(y, 0)", "y", "ReLU is left out"),
            ("max(y, 0)", "abs(y)", "absolute value"),
            ("max(y, 0) for y in linear_layer(x, w, b)",
             "max(linear(x, r, 0), 0) + c for r, c in zip(w, b)", "after the bias"),
        ],
        "inference": [
            ("return linear_layer", "return inner_layer", "last layer too"),
            ("x = inner_layer", "x = linear_layer", "lack their ReLU"),
            ("for i in", "w, b = w[:2], b[:2]\nfor i in", "just two layers"),
            ("x = inner_layer", "y = inner_layer", "layer before"),
        ],
        "read_weights_biases": [
            ("return w, b", "return b, w", "weights first"),
            ("return w, b", "return w[:-1], b", "last layer's weights"),
            ("return w, b", "return w, [[row] for row in b]", "one list"),
            ("float(n)", "n", "This is text"),
            (".read()", ".read()[:-1]", "line break"),
        ],
        "read_image": [
            ("int(c)", "c", "This is text"),
            ("line.strip()", "line[:-1]", "strip()"),
            ("int(c) for line in open(filename) for c in line.strip()",
             "[int(c) for c in line.strip()] for line in open(filename)", "flat list"),
            ("open(filename) for c in line.strip()",
             "zip(*open(filename).read().split()) for c in line", "row after row"),
        ],
        "argmax": ARGMAX,
        "predict_number": [
            ("argmax(", "(", "These are the scores"),
            ("argmax(", "max(", "largest score. Return"),
            ("return argmax(", "return 4 + 0 * argmax(", "files that are named"),
        ],
    },
    "integer": {
        "dot": [
            ("+=", "=", "last product"),
            ("total += a[i] * b[i]", "return a[i] * b[i]", "first product"),
            ("return total", "return [p * q for p, q in zip(a, b)]", "their sum"),
            ("return total", "import numpy as np\nreturn np.int32(a) @ np.int32(b)", "32 bits"),
        ],
        "linear": [
            (" + b[i]", "", "bias is left out"),
            ("W[i]", "[row[i] for row in W]", "transposed"),
            ("len(W)", "len(x)", "each row of W"),
            ("dot(W[i], x) + b[i]", "max(0, dot(W[i], x) + b[i])", "no ReLU"),
        ],
        "relu": [
            ("x[i] = 0", "x[i] = -x[i]", "absolute value"),
            ("x[i] = 0", "v = 0", "Nothing changes"),
            ("for i in", "x = [v for v in x if v >= 0]\nfor i in", "leave the list"),
        ],
        "argmax": ARGMAX,
    },
    "xor": {
        "xor_net": [
            (" + w[4:6])\nreturn s(w[6:8] @ h + w[8])", ")\nreturn s(w[6:8] @ h)", "biases are"),
            (" + w[8]", "", "output's bias"),
            ("return s(", "return (", "output node needs"),
            ("h = s(", "h = (", "hidden nodes need"),
            ("return s(", "return 0.5 < s(", "not rounded"),
            ("exp(-a)", "exp(a)", "mind the minus"),
            ("w[4:6]", "w[4]", "No weight acts as the second hidden node's bias"),
        ],
        "mse": [
            (" / 4", "", "Take their mean"),
            (" / 4", " / 8", "half the mean"),
            ("(xor_net(x, weights) - t) ** 2", "abs(xor_net(x, weights) - t)", "not squared"),
            ("- t)", "- any(x))", "targets of"),
        ],
        "misclassified": [
            ("!=", "==", "that are right"),
            ("> 0.5", ">= 0.5", "exactly 0.5"),
            ("PATTERNS)", "PATTERNS) / 4", "not a share"),
        ],
        "grdmse": [
            ("(y - t)", "(t - y)", "sign is wrong"),
            ("2 * (y", "(y", "factor of 2"),
            ("total / 4", "total", "Take their mean"),
            ("hidden, out * h, out]", "0, 0, out * h, 0]", "biases have"),
            ("np.outer(hidden, x)", "np.outer(x, hidden)", "in the order of your xor_net"),
            (" * h * (1 - h)", "", "finite differences"),
        ],
        "gradient_descent": [
            ("weights - eta", "weights + eta", "climbs"),
            ("eta * ", "", "not multiplied"),
            ("range(steps)", "range(steps + 1)", "one step too many"),
            ("for _ in range(steps): weights = weights - eta",
             "weights = weights - steps * eta", "only once"),
        ],
    },
    "momentum": {
        "read_data": [
            ("return (inputs, targets)", "return (targets, inputs)", "inputs first"),
            ("return (inputs, targets)", "return (inputs, [t[0] for t in targets])", "are a list"),
            ("return None\n", "raise\n", "Return None for"),
            (" if line.strip()", "", "Skip blank lines"),
            ("len(inputs) == len(targets)", "True", "unequal row counts"),
        ],
        "neuron": [
            ("b + ", "", "bias is left out"),
            ("1 / (1 + math.exp(-a))", "a", "through the sigmoid"),
            ("exp(-a)", "exp(a)", "mind the minus"),
        ],
        "shuffle_index": [
            ("rng.randrange(i, count)", "i", "always the same"),
            ("return order", "return rng.shuffle(order)", "in place"),
            ("order[i], order[j] = order[j], order[i]", "order[i] = order[j]", "every index once"),
        ],
        "update_network": [
            ("alpha * ", "0 * ", "momentum is left out"),
            ("[(tk - zk) * zk", "[(zk - tk) * zk", "up the gradient"),
            ("; layer.", " # ", "not stored"),
            ("layer.biases[j] += step; layer.bias_changes[j] = step", "pass", "biases learn"),
            ("change(network.hidden, back(), x); ", "", "hidden layer does not"),
            ("change(network.hidden, back(), x); change(network.output, out, h)",
             "change(network.output, out, h); change(network.hidden, back(), x)", "before the"),
            (")) / 2", "))", "half the sum"),
            ("v * (1 - v) * ", "", "error's derivative"),
        ],
        "learn": [
            ("shuffle_index(len(table[0]), rng)", "range(len(table[0]))", "Shuffle"),
            ("eta, alpha, p", "alpha, eta, p", "swapped"),
            ("append(sum", "append(sum(errors[-1:]) + sum", "Start each sum"),
            ("in order", "in order[:1]", "once for every pattern"),
        ],
    },
    "layers": {
        "DenseLayer.compute_activations": [
            (" + self.b", "", "bias is left out"),
            ("self.w", "self.w.T", "needs no transpose"),
            ("@", "*", "element by element"),
        ],
        "DenseLayer.compute_gradients": [
            ("self.x.T @ g", "g.T @ self.x", "dw is transposed"),
            ("@ g\nself.db = g.sum", "@ g / len(g)\nself.db = g.mean", "dw and db are sums"),
            ("g.sum(", "g.mean(", "db is a sum"),
            ("g.sum(axis=0, keepdims=True)", "g", "gradient's rows"),
            (", keepdims=True", "", "keepdims"),
            ("self.w.T", "self.w", "transpose of w"),
            ("self._input_error_gradient", "gradient", "no result"),
        ],
        "DenseLayer.update_weights": [
            ("-=", "+=", "climbs"),
            ("self.b -= learning_rate * self.db", "", "biases learn"),
            ("learning_rate * ", "", "not multiplied"),
        ],
        "NeuralNet.compute_activations": [
            ("x, self.loss.compute_activations(x, target)",
             "self.loss.compute_activations(x, target), x", "output first"),
            (", self.loss.compute_activations(x, target)", "", "loss too"),
            ("self.layers", "self.layers[::2]", "the one before it"),
        ],
        "NeuralNet.compute_gradients": [
            ("[::-1]", "", "go backwards"),
            ("after = layer", "pass", "go backwards"),
            ("[::-1]", "[:0:-1]", "no result"),
        ],
        "NeuralNet.update_weights": [
            ("self.layers", "self.layers[:1]", "Only the first"),
            ("self.layers", "self.layers[:-1]", "last layer is not"),
            ("layer.update_weights(learning_rate)", "layer.update_weights", "No layer"),
        ],
    },
}
# fmt: on
TOGETHER = {"the whole program", "training"}  # These need every other task.


@pytest.fixture
def failures(tmp_path, monkeypatch):
    """Gives the failed tasks of a program, of those that are named or of all."""
    monkeypatch.chdir(tmp_path)

    def failures(assignment, source, *names):
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        program, found = Program([tmp_path / "mine.py"]), {}
        for task in tasks_of(assignment):
            failed = [name.partition(".")[0] for name in found]
            if (not names or task.name in names) and (failure := examine(task, program, failed)):
                found[task.name] = failure
        return found

    return failures


@pytest.mark.parametrize("assignment", Assignment)
def test_a_solution_passes_every_task_and_the_bare_starter_none(failures, assignment):
    assert failures(assignment, solved(assignment)) == {}
    names = [task.name for task in tasks_of(assignment)]
    assert list(failures(assignment, (STARTERS / f"{assignment}.py").read_text())) == names
    assert set(names) - TOGETHER == set(SLIPS[assignment]) == set(BODIES[assignment])


@pytest.mark.parametrize(
    ("assignment", "name", "old", "new", "hint"),
    [
        pytest.param(assignment, name, *slip, id=f"{assignment}-{name}-{slip[2]}")
        for assignment, functions in SLIPS.items()
        for name, slips in functions.items()
        for slip in slips
    ],
)
def test_a_slip_is_named(failures, assignment, name, old, new, hint):
    assert hint in failures(assignment, solved(assignment, (name, old, new)), name)[name].hint


@pytest.mark.parametrize(
    ("assignment", "slip", "also"),
    [
        ("inference", ("linear", "total = b", "total = 0"), []),
        ("inference", ("linear", "return total", "return -total"), []),
        ("integer", ("argmax", ">", ">="), ["the whole program"]),
        ("integer", ("relu", "= 0", "*= -1"), ["the whole program"]),
        ("xor", ("grdmse", "total / 4", "total"), []),
        ("momentum", ("neuron", "b + ", ""), []),
        ("layers", ("DenseLayer.compute_activations", " + self.b", ""), ["training"]),
        ("layers", ("NeuralNet.compute_activations", "self.layers", "[]"), ["training"]),
    ],
)
def test_a_slip_costs_no_other_function_its_marks(failures, assignment, slip, also):
    assert list(failures(assignment, solved(assignment, slip))) == [slip[0], *also]


def test_only_the_tasks_of_the_whole_see_these_slips(failures):
    piling = ("DenseLayer.compute_gradients", "self.dw =", "self.dw = getattr(self, 'dw', 0) +")
    assert list(failures("layers", solved("layers", piling))) == ["training"]
    chatty = ("dot", "total = 0", "total = 0; print('here')")
    assert list(failures("integer", solved("integer", chatty))) == ["the whole program"]


def test_the_failing_input_is_the_smallest(failures):
    (bias,) = failures(
        "inference", solved("inference", ("linear", "= b", "= 0")), "linear"
    ).values()
    assert (bias.given, bias.expected, bias.got) == (
        ["x = [0.0]", "w = [0.0]", "b = 1.0"],
        "1.0",
        "0.0",
    )
    (tie,) = failures("integer", solved("integer", ("argmax", ">", ">=")), "argmax").values()
    assert (tie.given, tie.expected, tie.got) == (["x = [0, 0]"], "0", "1")


def test_an_exception_is_shown_with_its_line(failures):
    source = "def dot(a, b):\n    return a[0] * b[0] + a[1] * b[1]\n"
    found = failures("integer", source, "dot", "relu")
    assert found["dot"].got == "IndexError: list index out of range (mine.py, line 2)"
    assert found["dot"].given == ["a = [0]", "b = [0]"]
    assert found["relu"].got == "nothing, as relu is not defined"


PLAIN_XOR = """
from math import exp
PATTERNS = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]
def xor_net(inputs, weights):
    w = [weights[i] for i in ORDER]
    node = lambda x, w: 1 / (1 + exp(-sum(a * b for a, b in zip([1] + x, w))))
    return node([node(inputs, w[:3]), node(inputs, w[3:6])], w[6:])
def mse(weights):
    return sum((xor_net(x, weights) - t) ** 2 for x, t in PATTERNS) / 4
def grdmse(w):
    return [(mse(w[:i] + [w[i] + 0.001] + w[i + 1:]) - mse(w)) / 0.001 for i in range(9)]
"""


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_the_nine_weights_passes_also_on_lists(failures, seed):
    order = np.random.default_rng(seed).permutation(9).tolist()
    source = f"ORDER = {order}\n{PLAIN_XOR}"
    assert failures("xor", source, "xor_net", "mse", "grdmse") == {}
    reordered = re.sub(r"in range\(9\)", "in ORDER", source)  # But the gradient must keep to it.
    assert list(failures("xor", reordered, "grdmse")) == ["grdmse"]


def test_a_slip_in_mse_costs_once_though_the_gradient_is_taken_from_it(failures):
    descent = """
def gradient_descent(w, eta, steps):
    for _ in range(steps):
        w = [weight - eta * slope for weight, slope in zip(w, grdmse(w))]
    return w
"""
    source = f"ORDER = range(9)\n{PLAIN_XOR.replace(' / 4', '')}{descent}"
    assert list(failures("xor", source, "mse", "grdmse", "gradient_descent")) == ["mse"]
