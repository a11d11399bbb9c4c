"""Our own engine. Unlike the peers, it keeps the pixels as bytes and scales them on the clock."""

import numpy as np
from job import measure, scaled

from numerink import nn
from numerink.digits.architectures import build_network


def prepare(job, images, labels):
    name = "-".join(map(str, job.widths)) or "cnn"
    net = build_network(name, (28, 28, 1), 10, np.random.default_rng(0))
    net.loss = nn.CrossEntropyLossLayer()  # Unsmoothed, as the peers have it.
    optimiser = nn.SGD(0.9) if job.widths else nn.AdamW()
    plan = nn.Plan(1, job.learning_rate, job.batch_size, optimiser, nn.constant)

    def epoch():
        nn.fit(net, nn.Examples(images[..., None], labels, scaled), plan)
        return lambda images: net.predict(scaled(images[..., None]))

    return epoch


measure(prepare)
