"""PyTorch with all data in one tensor, a fused optimiser, and channels last.

After the job and the data, `bfloat16` and `compiled` turn on autocast and `torch.compile`.
"""

import sys
from itertools import pairwise

import torch
from job import measure, scaled
from torch import nn


def block(inputs, outputs):
    convolution = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
    return convolution, nn.BatchNorm2d(outputs), nn.MaxPool2d(2), nn.ReLU(inplace=True)


def prepare(job, images, labels):
    torch.manual_seed(0)
    if job.widths:
        layers = [layer for pair in pairwise(job.widths) for layer in (nn.Linear(*pair), nn.ReLU())]
        net = nn.Sequential(nn.Flatten(), *layers[:-1])
        optimiser = torch.optim.SGD(net.parameters(), job.learning_rate, 0.9, fused=True)
    else:
        head = nn.Flatten(), nn.Linear(1568, 64), nn.ReLU(), nn.Linear(64, 10)
        net = nn.Sequential(*block(1, 16), *block(16, 32), *head)
        net = net.to(memory_format=torch.channels_last)
        optimiser = torch.optim.AdamW(net.parameters(), job.learning_rate, (0.9, 0.99), fused=True)
    x, y = as_tensor(images), torch.from_numpy(labels)

    def loss(x, y):
        with torch.autocast("cpu", enabled="bfloat16" in sys.argv):
            return nn.functional.cross_entropy(net(x), y)

    if "compiled" in sys.argv:
        loss = torch.compile(loss, dynamic=False)
        loss(x[: job.batch_size], y[: job.batch_size]).backward()

    def epoch():
        whole_batches = len(x) // job.batch_size * job.batch_size
        for batch in torch.randperm(len(x))[:whole_batches].split(job.batch_size):
            optimiser.zero_grad()
            loss(x.index_select(0, batch), y[batch]).backward()
            optimiser.step()
        return torch.no_grad()(lambda images: net.eval()(as_tensor(images)).numpy())

    return epoch


def as_tensor(images):
    return torch.from_numpy(scaled(images))[:, None]


measure(prepare)
