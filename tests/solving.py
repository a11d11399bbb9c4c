"""The starters, filled in as a student might: with loops, and with none of numerink's code."""

import ast
from textwrap import dedent

from numerink.labs.assignments.handout import STARTERS

ARGMAX = """
    best = 0
    for i in range(len(x)):
        if x[i] > x[best]: best = i
    return best"""

BODIES = {
    "inference": {
        "linear": """
            total = b
            for i in range(len(x)): total += x[i] * w[i]
            return total""",
        "linear_layer": "return [linear(x, w[i], b[i]) for i in range(len(w))]",
        "inner_layer": "return [max(y, 0) for y in linear_layer(x, w, b)]",
        "inference": """
            for i in range(len(w) - 1): x = inner_layer(x, w[i], b[i])
            return linear_layer(x, w[-1], b[-1])""",
        "read_weights_biases": """
            w, b = [], []
            for layer in open(filename).read().split("#w")[1:]:
                rows, biases = layer.split("#b")
                w.append([[float(n) for n in row.split(",")] for row in rows.split()])
                b.append([float(n) for n in biases.split(",")])
            return w, b""",
        "read_image": "return [int(c) for line in open(filename) for c in line.strip()]",
        "argmax": ARGMAX,
        "predict_number": """
            w, b = read_weights_biases(weights_biases_file_name)
            return argmax(inference(read_image(image_file_name), w, b))""",
    },
    "integer": {
        "dot": """
            total = 0
            for i in range(len(a)): total += a[i] * b[i]
            return total""",
        "linear": "return [dot(W[i], x) + b[i] for i in range(len(W))]",
        "relu": """
            for i in range(len(x)):
                if x[i] < 0: x[i] = 0
            return x""",
        "argmax": ARGMAX,
    },
    "xor": {
        "xor_net": """
            s, w = lambda a: 1 / (1 + np.exp(-a)), weights
            h = s(w[:4].reshape(2, 2) @ inputs + w[4:6])
            return s(w[6:8] @ h + w[8])""",
        "mse": "return sum((xor_net(x, weights) - t) ** 2 for x, t in PATTERNS) / 4",
        "misclassified": "return sum((xor_net(x, weights) > 0.5) != t for x, t in PATTERNS)",
        "grdmse": """
            total, w = np.zeros(9), weights
            for x, t in PATTERNS:
                h, y = 1 / (1 + np.exp(-w[:4].reshape(2, 2) @ x - w[4:6])), xor_net(x, w)
                out = 2 * (y - t) * y * (1 - y)
                hidden = out * w[6:8] * h * (1 - h)
                total += np.r_[np.outer(hidden, x).ravel(), hidden, out * h, out]
            return total / 4""",
        "gradient_descent": """
            for _ in range(steps): weights = weights - eta * grdmse(weights)
            return weights""",
    },
    "momentum": {
        "read_data": """
            try:
                inputs, targets = (
                    [[float(n) for n in line.split(",")] for line in open(name) if line.strip()]
                    for name in (input_data_file, output_data_file))
            except (OSError, ValueError): return None
            return (inputs, targets) if len(inputs) == len(targets) else None""",
        "neuron": """
            import math
            a = b + sum(xi * wi for xi, wi in zip(x, w))
            return 1 / (1 + math.exp(-a))""",
        "shuffle_index": """
            order = list(range(count))
            for i in range(count):
                j = rng.randrange(i, count)
                order[i], order[j] = order[j], order[i]
            return order""",
        "update_network": """
            x, t = table[0][p], table[1][p]
            h, z = network.hidden.outputs(x), network.outputs(x)
            out = [(tk - zk) * zk * (1 - zk) for tk, zk in zip(t, z)]
            def back():
                rows = network.output.weights
                return [v * (1 - v) * sum(d * r[j] for d, r in zip(out, rows))
                        for j, v in enumerate(h)]
            def change(layer, deltas, inputs):
                for j, d in enumerate(deltas):
                    for i, v in enumerate(inputs):
                        step = eta * d * v + alpha * layer.weight_changes[j][i]
                        layer.weights[j][i] += step; layer.weight_changes[j][i] = step
                    step = eta * d + alpha * layer.bias_changes[j]
                    layer.biases[j] += step; layer.bias_changes[j] = step
            change(network.hidden, back(), x); change(network.output, out, h)
            return sum((tk - zk) ** 2 for tk, zk in zip(t, z)) / 2""",
        "learn": """
            errors = []
            for _ in range(epochs):
                order = shuffle_index(len(table[0]), rng)
                errors.append(sum(update_network(network, table, eta, alpha, p) for p in order))
            return errors""",
    },
    "layers": {
        "DenseLayer.compute_activations": """
            self.x = x
            return x @ self.w + self.b""",
        "DenseLayer.compute_gradients": """
            g = self._output_error_gradient
            self.dw = self.x.T @ g
            self.db = g.sum(axis=0, keepdims=True)
            self._input_error_gradient = g @ self.w.T""",
        "DenseLayer.update_weights": """
            self.w -= learning_rate * self.dw
            self.b -= learning_rate * self.db""",
        "NeuralNet.compute_activations": """
            for layer in self.layers: x = layer.compute_activations(x)
            return x, self.loss.compute_activations(x, target)""",
        "NeuralNet.compute_gradients": """
            self.loss.compute_gradients()
            after = self.loss
            for layer in self.layers[::-1]:
                layer._output_error_gradient = after._input_error_gradient
                layer.compute_gradients()
                after = layer""",
        "NeuralNet.update_weights": """
            for layer in self.layers:
                if isinstance(layer, DenseLayer): layer.update_weights(learning_rate)""",
    },
}


def solved(assignment, *slips):
    """Each slip is a function's name, a piece of its right body, and what to put in its place."""
    bodies = {name: dedent(body) for name, body in BODIES[assignment].items()}
    for name, old, new in slips:
        assert old in bodies[name]
        bodies[name] = bodies[name].replace(old, new)
    tree = ast.parse((STARTERS / f"{assignment}.py").read_text(encoding="utf-8"))
    for name, body in bodies.items():
        node = tree
        for part in name.split("."):
            (node,) = (child for child in node.body if getattr(child, "name", "") == part)
        assert len(node.body) == 1  # The starter has only its docstring.
        node.body += ast.parse(body).body
    return ast.unparse(tree) + "\n"
