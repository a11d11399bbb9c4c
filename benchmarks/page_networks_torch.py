"""PyTorch's side of page_networks.py: the same layers, channels last, and the same losses.

Its fused AdamW does far less work than our Muon, which is to its advantage.
"""

import json
import sys
import time
from statistics import median

import numpy as np
import torch
from torch import nn
from torch.nn import functional


class Skip(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


class Shuffle(nn.Module):
    def __init__(self, window):
        super().__init__()
        self.rows, self.columns = window

    def forward(self, x):
        count, _, height, width = x.shape
        dealt = x.permute(0, 2, 3, 1).reshape(count, height, width, self.rows, -1).transpose(2, 3)
        y = dealt.reshape(count, height * self.rows, width * self.columns, -1)
        return y.permute(0, 3, 1, 2)


def built(layers):
    return [BUILDERS[kind](**settings) for kind, settings in layers]


BUILDERS = {
    "ConvLayer": lambda inputs, outputs, window, padding, stride: nn.Conv2d(
        inputs, outputs, tuple(window), tuple(stride), tuple(padding)
    ),
    "BatchNormLayer": lambda channels: nn.BatchNorm2d(channels),
    "ReLULayer": lambda: nn.ReLU(inplace=True),
    "MaxPoolLayer": lambda window: nn.MaxPool2d(tuple(window)),
    "PixelShuffleLayer": Shuffle,
    "SkipLayer": lambda layers: Skip(*built(layers)),
}


def map_loss(prediction, target, binary):
    wanted, weight = target[:, 0], target[:, 1]
    logits = functional.binary_cross_entropy_with_logits(
        prediction[..., :binary], wanted[..., :binary], weight[..., :binary]
    )
    error = prediction[..., binary:] - wanted[..., binary:]
    return logits + (weight[..., binary:] * torch.logaddexp(error, -error)).mean()


def ctc_loss(prediction, target):
    frames = prediction[:, 0].log_softmax(-1).transpose(0, 1)
    lengths = [len(frames)] * len(target), [target.shape[1]] * len(target)
    return functional.ctc_loss(frames, target, *lengths)


def main(path, way, steps):
    job = np.load(path)
    x, y = torch.from_numpy(job["x"]).permute(0, 3, 1, 2), torch.from_numpy(job["y"])
    binary = int(job["binary"])
    net = nn.Sequential(*built(json.loads(str(job["layers"]))))
    net = net.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), 1e-4, fused=True)
    forward = torch.compile(net) if "compiled" in way else net

    def step():
        start = time.perf_counter()
        optimiser.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled="bfloat16" in way):
            prediction = forward(x).permute(0, 2, 3, 1).float()
        loss = map_loss(prediction, y, binary) if y.is_floating_point() else ctc_loss(prediction, y)
        loss.backward()
        optimiser.step()
        return time.perf_counter() - start

    step()
    print(median(step() for _ in range(int(steps))))


if __name__ == "__main__":
    main(*sys.argv[1:])
