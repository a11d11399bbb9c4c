"""JAX with the whole epoch as one `jit` over `scan`, compiled before the clock starts."""

from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import optax
from job import measure, scaled


def scores(layers, x):
    for w, b in layers[:-1]:
        x = jax.nn.relu(x @ w + b)
    return x @ layers[-1][0] + layers[-1][1]


def loss(layers, x, y):
    return optax.softmax_cross_entropy_with_integer_labels(scores(layers, x), y).mean()


def prepare(job, images, labels):
    rng = np.random.default_rng(0)
    layers = [
        (jnp.array(rng.normal(0, inputs**-0.5, (inputs, outputs))), jnp.zeros(outputs))
        for inputs, outputs in pairwise(job.widths)
    ]
    optimiser = optax.sgd(job.learning_rate, 0.9)
    x, y = jnp.array(scaled(images).reshape(len(images), -1)), jnp.array(labels)

    def order():
        whole_batches = len(x) // job.batch_size * job.batch_size
        return jnp.array(rng.permutation(len(x))[:whole_batches].reshape(-1, job.batch_size))

    def train(layers, x, y, batches):
        def step(carried, batch):
            layers, state = carried
            updates, state = optimiser.update(jax.grad(loss)(layers, x[batch], y[batch]), state)
            return (optax.apply_updates(layers, updates), state), None

        return jax.lax.scan(step, (layers, optimiser.init(layers)), batches)[0][0]

    compiled = jax.jit(train).lower(layers, x, y, order()).compile()

    def epoch():
        trained = jax.block_until_ready(compiled(layers, x, y, order()))
        return lambda images: np.array(scores(trained, scaled(images).reshape(len(images), -1)))

    return epoch


measure(prepare)
