import base64
from dataclasses import replace

import numpy as np
import pytest
from serving import served

from numerink.basics import xor
from numerink.web.playground import Training, task_named


@pytest.fixture(scope="module")
def advance(tmp_path_factory):
    """Gives the server's answer, for a task's default settings with some changed."""
    with served(tmp_path_factory.mktemp("pages")) as client:

        def advance(name, steps=0, after=None, **changes):
            settings = client.get(f"/api/train/{name}").json()["defaults"] | changes
            body = {"settings": settings, "steps": steps}
            body |= {key: after[key] for key in ("step", "state")} if after else {}
            return client.post(f"/api/train/{name}", json=body).json()

        yield advance


def nine_weights(frame):
    """In the order of `basics.xor`: each node's bias, and then its two weights."""
    return np.frombuffer(base64.b64decode(frame["state"]), "<f4")[[4, 0, 2, 5, 1, 3, 8, 6, 7]]


def test_xor_takes_the_steps_of_the_plain_version(advance):
    frame = advance("xor", seed=1)
    weights, velocity = nine_weights(frame).astype(float), 0
    for rate, momentum in (3, 0.9), (1, 0.5):  # A change keeps the velocity.
        frame = advance("xor", 40, frame, seed=1, rate=rate, momentum=momentum)
        for _ in range(40):
            velocity = momentum * velocity + xor.grdmse(weights) / 2
            weights = weights - rate * velocity
    assert nine_weights(frame) == pytest.approx(weights, abs=1e-3)
    assert (frame["step"], frame["held_out"]) == (80, None)
    assert frame["train"]["loss"] == pytest.approx(xor.mse(weights), abs=1e-4)
    assert frame["train"]["misclassified"] == xor.misclassified(weights)
    surface = [xor.xor_net(probe, weights) for probe in task_named("xor").probes]
    assert np.ravel(frame["outputs"]) == pytest.approx(surface, abs=1e-3)


@pytest.mark.parametrize("name", ["xor", "parabola", "digits"])
def test_steps_taken_apart_are_the_steps_taken_at_once(advance, name):
    assert advance(name, 4, advance(name, 3)) == advance(name, 7) != advance(name, 7, seed=1)


def test_each_task_is_learnt_with_its_defaults(advance):
    assert advance("xor", 500)["train"]["misclassified"] == 0
    assert advance("parabola", 1000)["held_out"]["loss"] < 0.013
    before, after = (advance("digits", steps)["held_out"] for steps in (0, 500))
    assert before["misclassified"] > 800 and after["misclassified"] < 120


@pytest.mark.parametrize(
    ("activation", "curve"), [("tanh", np.tanh), ("relu", lambda x: np.maximum(x, 0))]
)
def test_the_state_holds_each_layer_s_w_and_b(activation, curve):
    task = task_named("digits")
    training = Training(task, replace(task.defaults, hidden=3, activation=activation))
    training.advance(20)
    weights = np.frombuffer(training.state(), "<f4").reshape(2, -1)[0]
    w1, b1, w2, b2 = np.split(weights, np.cumsum([784 * 3, 3, 3 * 10]))
    scores = curve(task.held_out.x @ w1.reshape(784, 3) + b1) @ w2.reshape(3, 10) + b2
    wrong = np.sum(scores.argmax(axis=1) != task.held_out.y)
    assert training.score(task.held_out).misclassified == wrong


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"steps": 100, "rate": 30}, "training diverged"),
        ({"steps": 1001}, "less than or equal to 1000"),
        ({"rate": 0}, "rate above 0"),
        ({"rate": "nan"}, "rate above 0"),
        ({"momentum": 1}, "momentum from 0 to below 1"),
        ({"hidden": 33}, "1 to 32 hidden units"),
        ({"seed": -1}, "seed of 0 or more"),
        ({"activation": "sine"}, "'sigmoid', 'tanh' or 'relu'"),
        ({"after": {"step": 1, "state": "AAAA"}}, "another network"),
        ({"after": {"step": 1, "state": "é"}}, "not base 64"),
    ],
)
def test_bad_requests(advance, request_, message):
    assert message in advance("parabola", **request_)["error"]
