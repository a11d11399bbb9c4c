"""A truth table, learnt pattern by pattern with momentum."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

import numpy as np

from numerink.basics import momentum as ours
from numerink.basics import truth_table
from numerink.basics.inference import linear
from numerink.errors import InputError
from numerink.labs.assignments.program import Code
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.values import Case, File, drawn, finite_differences, shapes

LAYERS = ("hidden", "output")
CHANGES = {"weights": "weight_changes", "biases": "bias_changes"}
SHUFFLES = 200
ENOUGH_EPOCHS = 10  # So many never have one order by chance.
PERMUTATION, ORDERS = "the result, sorted", "different results"
VISITS, IS_SHUFFLED = "each epoch's patterns, sorted", "the order changes between epochs"
SETTINGS, ERRORS = "eta and alpha, as passed on", "the result, if pattern p has the error p + 1"


def _tables(rng: Random) -> Iterator[Case]:
    inputs, targets = "0,0\n0,1\n1,0\n1,1\n", "0\n1\n1\n0\n"
    pairs = [(inputs, targets), (inputs.strip(), targets.strip()), ("0 ,1\n", "1\n")]
    pairs += [("0.5,-1,2\n1,1,1\n", "0,1\n0.25,0\n"), (inputs + "\n", targets + "\n")]
    pairs += [(inputs, "0\n1\n1\n"), (inputs.replace("1,1", "1,x"), targets)]
    for first, second in pairs:
        yield {"input_data_file": File(first), "output_data_file": File(second)}
    yield {"input_data_file": File(inputs), "output_data_file": "missing.csv"}
    yield {"input_data_file": "missing.csv", "output_data_file": File(inputs)}


def _read_data(inputs: str, targets: str) -> truth_table.TruthTable | None:
    try:
        return truth_table.read_data(inputs, targets)
    except InputError:
        return None


def _neurons(rng: Random) -> Iterator[Case]:
    yield {"x": [1, 0], "w": [2.0, 5.0], "b": -2.0}
    for (inputs,) in shapes(rng, 1):
        yield {"x": drawn(rng, inputs), "w": drawn(rng, inputs), "b": drawn(rng)}


def _shuffles(shuffle_index: Any, count: int) -> dict[str, Any]:
    rng = Random(0)
    orders = [list(shuffle_index(count, rng) or ()) for _ in range(SHUFFLES)]
    wrong = next((order for order in orders if sorted(order) != list(range(count))), orders[0])
    different = len(set(map(tuple, orders)))
    return {PERMUTATION: sorted(wrong)} | ({ORDERS: different} if count <= 3 else {})


def _steps(rng: Random) -> Iterator[Case]:
    for inputs, hidden, outputs in [*list(shapes(rng, 3))[::2], [2, 2, 1]]:
        patterns = 4 if inputs > 1 else 1
        network = {}
        for layer, shape in zip(LAYERS, [(hidden, inputs), (outputs, hidden)], strict=True):
            for (name, changes), own in zip(CHANGES.items(), (shape, shape[:1]), strict=True):
                network[f"{layer}.{name}"] = drawn(rng, *own, reach=2)
                network[f"{layer}.{changes}"] = drawn(rng, *own, reach=1)
        targets = [[float(rng.random() < 0.5) for _ in range(outputs)] for _ in range(patterns)]
        table = [drawn(rng, patterns, inputs, reach=1), targets]
        eta, alpha = rng.choice([(ours.ETA, ours.ALPHA), (2.0, 0.5)])
        yield {
            "network": network,
            "table": table,
            "eta": eta,
            "alpha": alpha,
            "p": rng.randrange(patterns),
        }


def _error(network: dict[str, Any], x: Any, target: Any) -> float:
    for layer in LAYERS:
        rows = zip(network[f"{layer}.weights"], network[f"{layer}.biases"], strict=True)
        x = [ours.neuron(x, w, b) for w, b in rows]
    return float(np.sum(np.subtract(target, x) ** 2) / 2)


def _step(network: dict[str, Any], table: Any, eta: float, alpha: float, p: int) -> dict[str, Any]:
    """Take the step that `update_network` should, with finite differences for the gradient."""
    x, target = table[0][p], table[1][p]

    def error(key: str, values: Any) -> float:
        return _error(network | {key: values}, x, target)

    after: dict[str, Any] = {"the result": _error(network, x, target)}
    for layer in reversed(LAYERS):
        for name, changes in CHANGES.items():
            key, last = f"{layer}.{name}", np.array(network[f"{layer}.{changes}"])
            change = alpha * last - eta * finite_differences(partial(error, key), network[key])
            after |= {key: network[key] + change, f"{layer}.{changes}": change}
    return after


def _step_keeping(word: str, network: dict[str, Any], *rest: Any) -> dict[str, Any]:
    return _step(network, *rest) | {key: old for key, old in network.items() if word in key}


def _step_in_turn(network: dict[str, Any], *rest: Any) -> dict[str, Any]:
    """Send the deltas back through output weights that have already changed."""
    after, (table, eta, alpha, p) = _step(network, *rest), rest
    made = _built(lambda *sizes: ours.Network(truth_table.XOR, 1, Random()), network)
    hidden = np.array(made.hidden.outputs(table[0][p]))
    z = np.array(made.outputs(table[0][p]))
    deltas = ((table[1][p] - z) * z * (1 - z)) @ after["output.weights"] * hidden * (1 - hidden)
    made.hidden.update(table[0][p], deltas.tolist(), eta, alpha)
    return after | {key: part for key, part in _parts(made).items() if "hidden" in key}


def _built(network_class: Any, parts: dict[str, Any]) -> Any:
    (hidden, inputs), outputs = np.shape(parts["hidden.weights"]), len(parts["output.biases"])
    network = network_class(inputs, hidden, outputs, Random(0))
    for key, values in parts.items():
        layer, name = key.split(".")
        setattr(getattr(network, layer), name, values)
    return network


def _parts(network: Any) -> dict[str, Any]:
    names = [*CHANGES, *CHANGES.values()]
    return {
        f"{one}.{name}": getattr(getattr(network, one), name) for one in LAYERS for name in names
    }


def _students_step(code: Code, parts: dict[str, Any], table: Any, *rest: Any) -> dict[str, Any]:
    update_network, network = code["update_network"], _built(code["Network"], parts)
    return {"the result": update_network(network, tuple(table), *rest), **_parts(network)}


def _schedules(rng: Random) -> Iterator[Case]:
    for patterns, epochs in (1, 1), (2, 1), (1, 2), (4, 3), (4, 12), (8, 10):
        yield {"patterns": patterns, "epochs": epochs}


def _schedule(patterns: int, epochs: int) -> dict[str, Any]:
    return {
        VISITS: [list(range(patterns))] * epochs,
        SETTINGS: [ours.ETA, ours.ALPHA],
        IS_SHUFFLED: True if epochs >= ENOUGH_EPOCHS else "too few to tell",
        ERRORS: [patterns * (patterns + 1) / 2] * epochs,
    }


def _students_schedule(code: Code, patterns: int, epochs: int) -> dict[str, Any]:
    """Watch `learn`, with a stand-in for `update_network` that only takes note of its calls."""
    learn = code["learn"]
    visits: list[int] = []
    settings: list[float] = []

    def update_network(network: Any, table: Any, eta: float, alpha: float, p: int) -> float:
        visits.append(p)
        settings[:] = eta, alpha
        return p + 1.0

    code.namespace["update_network"] = update_network
    table, rng = ([[float(p), 0.0] for p in range(patterns)], [[0.0]] * patterns), Random(0)
    errors = learn(code["Network"](2, 2, 1, rng), table, ours.ETA, ours.ALPHA, epochs, rng)
    orders = [visits[start : start + patterns] for start in range(0, len(visits), patterns)]
    return {
        VISITS: [sorted(order) for order in orders] or None,
        SETTINGS: settings,
        IS_SHUFFLED: len(set(map(tuple, orders))) > 1
        if epochs >= ENOUGH_EPOCHS
        else "too few to tell",
        ERRORS: errors,
    }


TASKS = [
    Task(
        "read_data",
        6,
        _read_data,
        _tables,
        {
            "Return the inputs first, and then the targets.": (
                lambda *files: (table := _read_data(*files)) and table[::-1]
            ),
            "Each pattern's targets are a list, even if there is only one.": (
                lambda *files: (
                    (table := _read_data(*files))
                    and [table.inputs, [row[0] for row in table.targets]]
                )
            ),
        },
        advice="Skip blank lines. Return None for a missing file, a word, or unequal row counts.",
    ),
    Task(
        "neuron",
        6,
        ours.neuron,
        _neurons,
        {
            "The bias is left out.": lambda x, w, b: ours.neuron(x, w, 0),
            "The sum does not pass through the sigmoid.": linear,
            "The sigmoid is 1 / (1 + exp(-a)); mind the minus.": (
                lambda x, w, b: 1 - ours.neuron(x, w, b)
            ),
            "The bias is added for every input. Add it once.": (
                lambda x, w, b: ours.neuron(x, w, b * len(x))
            ),
        },
    ),
    Task(
        "shuffle_index",
        2,
        partial(_shuffles, ours.shuffle_index),
        lambda rng: ({"count": count} for count in (1, 2, 3, 4, 16)),
        {
            "The order is always the same. Use the rng that is given, and do not seed it.": (
                partial(_shuffles, lambda count, rng: range(count))
            ),
            "There is no result. Mind that rng.shuffle works in place, and returns None.": (
                partial(_shuffles, lambda count, rng: None)
            ),
        },
        advice=f"It is called {SHUFFLES} times. Each must give every index once, in any order.",
        run=lambda code, count: _shuffles(code["shuffle_index"], count),
    ),
    Task(
        "update_network",
        6,
        _step,
        _steps,
        {
            "The momentum is left out: add alpha times the last change.": (
                lambda network, table, eta, alpha, p: _step(network, table, eta, 0, p)
            ),
            "The weights move up the gradient: a delta starts from target - output.": (
                lambda network, table, eta, alpha, p: _step(network, table, -eta, alpha, p)
            ),
            "The changes are not stored, so the next step has nothing to repeat.": (
                partial(_step_keeping, "changes")
            ),
            "The biases learn too, as weights whose input is 1.": partial(_step_keeping, "bias"),
            "The hidden layer does not learn.": partial(_step_keeping, "hidden"),
            "Find the hidden deltas before the output weights change.": _step_in_turn,
            "The error is half the sum of the squares.": (
                lambda *case: (after := _step(*case)) | {"the result": 2 * after["the result"]}
            ),
        },
        advice="Each change is alpha × the last change - eta × the error's derivative.",
        run=_students_step,
        helpers={"neuron": ours.neuron},
        uses=("Network",),
    ),
    Task(
        "learn",
        6,
        _schedule,
        _schedules,
        {
            "Shuffle the patterns again for every epoch.": (
                lambda *case: (
                    _schedule(*case) | ({IS_SHUFFLED: False} if case[1] >= ENOUGH_EPOCHS else {})
                )
            ),
            "eta and alpha are swapped.": (
                lambda *case: _schedule(*case) | {SETTINGS: [ours.ALPHA, ours.ETA]}
            ),
            "The errors run on from one epoch to the next. Start each sum at 0.": (
                lambda *case: _schedule(*case) | {ERRORS: np.cumsum(_schedule(*case)[ERRORS])}
            ),
        },
        advice="Each epoch calls update_network once for every pattern, and sums what it returns.",
        run=_students_schedule,
        helpers={"shuffle_index": ours.shuffle_index},
        uses=("Network",),
    ),
]
