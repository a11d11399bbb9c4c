"""The XOR network and gradient descent, with the nine weights in any order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from numerink.basics import xor as ours
from numerink.labs.assignments.program import Code
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.values import Case, drawn, finite_differences

# What each weight does, in the order of `basics.xor`.
ROLES = [
    f"the {node}'s {part}"
    for node, source in [
        ("first hidden node", "input"),
        ("second hidden node", "input"),
        ("output", "hidden node"),
    ]
    for part in ("bias", f"weight for the first {source}", f"weight for the second {source}")
]
# Each role, with the output's weight that must be 1 for it to have any effect.
PROBES = [(6, None), (7, None), (8, None), (0, 7), (1, 7), (2, 7), (3, 8), (4, 8), (5, 8)]
INPUTS = [inputs for inputs, _ in ours.PATTERNS]
BIASES = [0, 3, 6]
LINEAR = ours.Activation(lambda x: x, lambda y: 1)


def _find_order(xor_net: Callable[[Any, Any], Any]) -> dict[int, int]:
    """Find the index of each role, by setting one weight at a time. Some may not be found."""
    order: dict[int, int] = {}
    for role, gate in PROBES:
        if gate is not None and gate not in order:
            continue
        expected = _outputs(ours.xor_net, {role, gate})
        for index in sorted(set(range(9)) - set(order.values())):
            with suppress(Exception, SystemExit):  # The task itself will show it.
                gated = {index} if gate is None else {index, order[gate]}
                if np.allclose(_outputs(xor_net, gated), expected):
                    order[role] = index
                    break
    return order


def _outputs(xor_net: Callable[[Any, Any], Any], ones: set[Any]) -> list[float]:
    weights = [float(index in ones) for index in range(9)]
    return [xor_net(list(inputs), weights) for inputs in INPUTS]


def _caller(name: str, form: Callable[[Any], Any]) -> Callable[..., Any]:
    """Make a `Task.run` that passes its lists in this form, and takes [0.5] for 0.5."""

    def run(code: Code, *values: Any) -> Any:
        answer = code[name](
            *(form(value) if isinstance(value, list) else value for value in values)
        )
        return answer.item() if isinstance(answer, np.ndarray) and answer.size == 1 else answer

    return run


def _fitted(position: int, code: Code) -> Task:
    """Give a task for this program's order of weights; on lists, if it is written for them."""
    found = {
        form: _find_order(partial(_caller("xor_net", form), code)) for form in (np.array, list)
    }
    form = max(found, key=lambda form: len(found[form]))
    task = _tasks(_Network(found[form]), form)[position]
    if task.name == "xor_net" and len(found[form]) < len(ROLES):
        # Equal weights have no order, so they show a wrong formula for what it is.
        equal = _on_equal_weights(task)
        with suppress(Exception, SystemExit):
            cases = [list(case.values()) for case in equal.cases(Random(0))]
            if all(np.isclose(equal.answer_of(code, *one), equal.right(*one)) for one in cases):
                return task
        return equal
    return task


def _on_equal_weights(task: Task) -> Task:
    def spread(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *values: function(*values[:-1], [values[-1]] * len(ROLES))

    weights = (0.0, 1.0, -1.0, 2.0)
    return replace(
        task,
        cases=lambda rng: ({"inputs": list(x), "each weight": w} for w in weights for x in INPUTS),
        right=spread(task.right),
        run=spread(task.answer_of),
        slips={hint: spread(wrong) for hint, wrong in task.slips.items()},
        advice="Each node gives the sigmoid of its bias plus its two weighted inputs.",
    )


class _Network:
    """Our own functions, for weights that lie in a student's order."""

    def __init__(self, found: dict[int, int]) -> None:
        spare = iter(sorted(set(range(9)) - set(found.values())))
        self.order = [found[role] if role in found else next(spare) for role in range(9)]
        self.missing = [ROLES[role] for role, _ in PROBES if role not in found]

    def to_ours(self, weights: Sequence[float]) -> Any:
        return np.array(weights, float)[self.order]

    def to_theirs(self, weights: Sequence[float]) -> Any:
        return np.array(weights, float)[np.argsort(self.order)]

    def xor_net(self, inputs: Any, weights: Any, activation: ours.Activation = ours.SIGMOID) -> Any:
        return np.float64(ours.xor_net(inputs, self.to_ours(weights), activation))

    def mse(self, weights: Any) -> float:
        return ours.mse(self.to_ours(weights))

    def misclassified(self, weights: Any) -> int:
        return ours.misclassified(self.to_ours(weights))

    def grdmse(self, weights: Any, activation: ours.Activation = ours.SIGMOID) -> Any:
        return self.to_theirs(ours.grdmse(self.to_ours(weights), activation))

    def descend(self, weights: Any, eta: float, steps: int) -> Any:
        *_, last = islice(ours.descend(self.to_ours(weights), eta), steps + 1)
        return self.to_theirs(last.weights)

    def errors(self, weights: Any) -> Any:
        return np.array(
            [self.xor_net(inputs, weights) - wanted for inputs, wanted in ours.PATTERNS]
        )

    def scaled(self, values: Any, roles: list[int], factor: float) -> Any:
        return np.where(np.isin(np.argsort(self.order), roles), factor, 1) * values

    def weights(self, rng: Random) -> Iterator[Case]:
        solution = [-5, 10, 10, -15, 10, 10, -5, 10, -10]
        one_half = [0, 1, 1, 0, 0, 0, -0.5, 1, 0]  # Its output for (0, 0) is exactly 0.5.
        for weights in [0] * 9, [1] * 9, solution, one_half:
            yield {"weights": self.to_theirs(weights).tolist()}
        for reach in (1, 2, 5) * 8:
            yield {"weights": drawn(rng, 9, reach=reach, decimals=2)}

    def patterns(self, rng: Random) -> Iterator[Case]:
        return ({"inputs": list(x), **case} for case in self.weights(rng) for x in INPUTS)

    def descents(self, rng: Random) -> Iterator[Case]:
        for steps in (0, 1, 1, 2, 2, 3, 20):
            yield {"weights": drawn(rng, 9, reach=1), "eta": rng.choice([2.0, 3.0]), "steps": steps}


def _tasks(net: _Network, form: Callable[[Any], Any]) -> list[Task]:
    def task(name: str, right: Any, cases: Any, slips: Any, advice: str = "", **more: Any) -> Task:
        if net.missing:
            advice = "Put xor_net right first: until then, the order of your weights is unknown."
        if net.missing and name == "xor_net":
            advice = f"No weight acts as {net.missing[0]}. Use each of the nine once."
        return Task(name, 1, right, cases, slips, advice, _caller(name, form), **more)

    def logit(output: float) -> Any:
        return np.log(output / (1 - output))

    return [
        task(
            "xor_net",
            net.xor_net,
            net.patterns,
            {
                "The biases are left out.": lambda x, w: net.xor_net(x, net.scaled(w, BIASES, 0)),
                "The output's bias is left out.": lambda x, w: net.xor_net(
                    x, net.scaled(w, [6], 0)
                ),
                "The output node needs its sigmoid too.": lambda x, w: logit(net.xor_net(x, w)),
                "The hidden nodes need their sigmoids too.": (
                    lambda x, w: ours.sigmoid(net.xor_net(x, w, LINEAR))
                ),
                "Return the output as it is, not rounded to 0 or 1.": (
                    lambda x, w: int(net.xor_net(x, w) > 0.5)
                ),
                "The sigmoid is 1 / (1 + exp(-x)); mind the minus.": (
                    lambda x, w: net.xor_net(x, -np.array(w))
                ),
            },
        ),
        task(
            "mse",
            net.mse,
            net.weights,
            {
                "This is the sum of the four squared errors. Take their mean.": (
                    lambda w: 4 * net.mse(w)
                ),
                "This is half the mean squared error.": lambda w: net.mse(w) / 2,
                "The errors are not squared.": lambda w: np.abs(net.errors(w)).mean(),
                "Each error is squared before the mean is taken, not after.": (
                    lambda w: net.errors(w).mean() ** 2
                ),
            },
            "The targets of (0, 0), (0, 1), (1, 0) and (1, 1) are 0, 1, 1 and 0.",
            helpers={"xor_net": net.xor_net},
        ),
        task(
            "misclassified",
            net.misclassified,
            net.weights,
            {
                "This counts the patterns that are right.": lambda w: 4 - net.misclassified(w),
                "An output of exactly 0.5 means 0: compare with >, not >=.": (
                    lambda w: sum((net.xor_net(x, w) >= 0.5) != y for x, y in ours.PATTERNS)
                ),
                "Return a count from 0 to 4, not a share.": lambda w: net.misclassified(w) / 4,
            },
            helpers={"xor_net": net.xor_net},
        ),
        task(
            "grdmse",
            partial(finite_differences, net.mse),
            net.weights,
            {
                "The sign is wrong: the error is output - target.": lambda w: -net.grdmse(w),
                "A factor of 2 is missing: the derivative of e² is 2e.": lambda w: (
                    net.grdmse(w) / 2
                ),
                "This is the sum over the four patterns. Take their mean.": (
                    lambda w: 4 * net.grdmse(w)
                ),
                "This is twice the gradient: mse is a mean over four patterns of e², not of ½e².": (
                    lambda w: 2 * net.grdmse(w)
                ),
                "The biases have derivatives too.": lambda w: net.scaled(net.grdmse(w), BIASES, 0),
                "The sigmoid's slope, y(1 - y), is left out.": (
                    lambda w: net.grdmse(w, ours.SIGMOID._replace(slope=LINEAR.slope))
                ),
            },
            "The expected values are finite differences of mse, in the order of your xor_net.",
            helpers={"xor_net": net.xor_net, "mse": net.mse},
            tolerance=2e-4,  # Which lets a student's own finite differences pass.
        ),
        task(
            "gradient_descent",
            net.descend,
            net.descents,
            {
                "This climbs: subtract the gradient.": lambda w, eta, n: net.descend(w, -eta, n),
                "The gradient is not multiplied by eta.": lambda w, eta, n: net.descend(w, 1, n),
                "This takes one step too many.": lambda w, eta, n: net.descend(w, eta, n + 1),
                "The gradient is found only once. Find it again at every step.": (
                    lambda w, eta, n: w - n * eta * net.grdmse(w)
                ),
            },
            helpers={"xor_net": net.xor_net, "mse": net.mse, "grdmse": net.grdmse},
            tolerance=5e-3,
        ),
    ]


TASKS = [
    replace(task, fit=partial(_fitted, position))
    for position, task in enumerate(_tasks(_Network({}), np.array))
]
