"""Time training steps of the detector and the recogniser beside PyTorch, taking turns.

The networks and their plans are the recipes' own. The batches are random and made beforehand.
"""

import argparse
import json
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from statistics import median

import numpy as np
from processes import run_timed
from threadpoolctl import threadpool_limits

from numerink import nn
from numerink.nn.kernels import compiled_stepper
from numerink.nn.steppers import Learner
from numerink.synth.tiles import SIDE
from numerink.vision import maps, strips

sys.path.append(str(Path(__file__).parent.parent / "recipes"))
import detector
import recogniser

STRIP_WIDTH, DIGITS = 80, 4
WAYS = "float32", "bfloat16", "float32-compiled", "bfloat16-compiled"


def tiles(count, rng):
    side = SIDE // maps.STRIDE
    x = rng.standard_normal((count, SIDE, SIDE, 3), np.float32)
    return x, rng.random((count, 2, side, side, maps.MAPS), np.float32)


def numbers(count, rng):
    x = rng.random((count, strips.HEIGHT, STRIP_WIDTH, 1), np.float32)
    return x, rng.integers(1, 11, (count, DIGITS))


def described(layer):
    if isinstance(layer, nn.SkipLayer):
        return "SkipLayer", {"layers": list(map(described, layer.layers))}
    return type(layer).__name__, asdict(layer)


def compare(recipe, make_batch, folder, options):
    rng, plan = np.random.default_rng(0), recipe.PLAN
    net, (x, y) = recipe.network(rng), make_batch(plan.batch_size, rng)
    design = json.dumps(list(map(described, net.layers)))
    np.savez(folder / "job.npz", x=x, y=y, layers=design, binary=maps.BINARY_MAPS)
    stepper = compiled_stepper(Learner(net, plan.optimiser), plan.batch_size)

    def own_step():
        start = time.perf_counter()
        stepper.run(x, y, plan.batch_size, np.array([1e-4]), nn.Mode(True, rng))
        return time.perf_counter() - start

    own_step()
    times = {title: [] for title in ("numerink", *options.ways)}
    peer = options.peers, Path(__file__).with_name("page_networks_torch.py"), folder / "job.npz"
    for _ in range(options.rounds):
        with threadpool_limits(1, "blas"):  # As in `nn.train`.
            times["numerink"].append(median(own_step() for _ in range(options.steps)))
        for way in options.ways:
            times[way].append(float(run_timed(*peer, way, options.steps).output))
    for title, runs in times.items():
        seconds, ours = median(runs), median(times["numerink"])
        print(f"| {recipe.__name__} | {title} | {1000 * seconds:.0f} | {seconds / ours:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="the Python of the peers' environment")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=30)
    parser.add_argument("--ways", nargs="+", default=WAYS, choices=WAYS, help="for PyTorch")
    given = parser.parse_args()
    print("| Network | Way | Step, ms | Times ours |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        compare(detector, tiles, Path(name), given)
        compare(recogniser, numbers, Path(name), given)
