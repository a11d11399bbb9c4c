"""Train the shipped recogniser. Run it again after an interruption to go on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from materials import load_materials
from stages import finished, options, train_resumably, unfold
from strings import is_year, load_crops

from numerink import nn
from numerink.checks.candidates import best_of
from numerink.digits.architectures import conv_block
from numerink.numbers import GATES, SYMBOLS, UNKNOWN, is_well_formed, transcribed, without_fillers
from numerink.reader.calibration import Calibration
from numerink.reader.evaluation import comparison
from numerink.reader.model import SECOND_STRETCH, SHIPPED, Reader, load_reader
from numerink.synth import EntryPool, Materials, Rng, synth_page
from numerink.synth.crops import crops_of
from numerink.synth.strips import Strips
from numerink.vision.strips import UNSTRETCHED

MOST_OF_A_PAPER = 600  # So that no kind of paper decides the calibration alone.
STRIPS_PER_EPOCH = 64_000
REAL_SHARES = 0.2, 0.26  # One for each network.
STRETCHES = SECOND_STRETCH, UNSTRETCHED
HEAD = 128  # Channels along the strip.
REUSED_ENTRIES = 0.4
# How often each real crop is listed. Every year starts with 19, so those are listed once.
REAL_SETS = {
    "logbook/train": 8,
    "parish/train": 5,
    "halves": 3,
    "words/places": 1,
    "words/months": 1,
}
PLAN = nn.Plan(68, learning_rate=0.006, batch_size=128, optimiser=nn.Muon(0.05), batches_per_run=1)
SECOND_PLAN = replace(PLAN, epochs=48, learning_rate=0.003)
THIRD_PLAN = replace(PLAN, epochs=44, learning_rate=0.002)
DROPOUT = 0.1
HASTE = 0.55


def network(rng: np.random.Generator) -> nn.NeuralNet:
    """Build a network from (32, width, 1) to a frame of logits for every four columns."""

    def block(
        inputs: int, outputs: int, window: tuple[int, int], padding: tuple[int, int], stride=(1, 1)
    ) -> list[nn.Layer]:
        convolution = nn.ConvLayer(inputs, outputs, window, padding, rng, stride=stride)
        return [convolution, nn.BatchNormLayer(outputs), nn.ReLULayer()]

    def along(inputs: int, outputs: int) -> list[nn.Layer]:
        return block(inputs, outputs, (1, 3), (0, 1))

    # At half the frame rate, a few layers see the whole strip.
    context = [
        *block(HEAD, HEAD, (1, 3), (0, 1), stride=(1, 2)),
        nn.SkipLayer(block(HEAD, HEAD, (1, 5), (0, 2))),
        nn.SkipLayer(block(HEAD, HEAD, (1, 5), (0, 2))),
        nn.ConvLayer(HEAD, 2 * HEAD, (1, 1), (0, 0), rng),
        nn.PixelShuffleLayer((1, 2)),
    ]
    layers = [
        *conv_block(1, 16, rng),
        nn.MaxPoolLayer(),
        *conv_block(16, 32, rng),
        *conv_block(32, 48, rng),
        nn.MaxPoolLayer(),
        *conv_block(48, 64, rng),
        nn.SkipLayer(conv_block(64, 64, rng)),
        nn.MaxPoolLayer((2, 1)),
        *conv_block(64, 96, rng),
        nn.SkipLayer(conv_block(96, 96, rng)),
        *block(96, HEAD, (4, 3), (0, 1)),
        nn.SkipLayer(context),
        *along(HEAD, HEAD),
        nn.ConvLayer(HEAD, 1 + len(SYMBOLS), (1, 1), (0, 0), rng),
    ]
    return nn.NeuralNet(layers, nn.GatedCTCLossLayer(len(GATES)))


def with_dropout(net: nn.NeuralNet) -> nn.NeuralNet:
    """Return a network of the same layers, with dropout after each residual block."""
    layers = []
    for layer in net.layers:
        layers += [layer, nn.DropoutLayer(DROPOUT)] if isinstance(layer, nn.SkipLayer) else [layer]
    return nn.NeuralNet(layers, net.loss)


def real_crops(data: Path) -> tuple[list, dict[str, list]]:
    """Return the crops to train on, and by set the numbers that are held out."""
    learnt, held_out = [], defaultdict(list)
    for name, listings in REAL_SETS.items():
        for crop in load_crops(data, name):
            example = crop.grey, UNKNOWN if "words" in name else transcribed(crop.text)
            if not crop.is_held_out:
                learnt += [example] * (1 if is_year(crop) else listings)
            elif "words" not in name:
                held_out[name].append(example)
    held_out["cheques"] = [(crop.grey, crop.text) for crop in load_crops(data, "cheques/teach")]
    return learnt, held_out


def made_up_crops(materials: Materials) -> list:
    rng, pool = Rng(1), EntryPool(materials)
    pages = (synth_page(pool, 320, 22, rng, desks=0) for _ in range(60))
    return [
        (grey, without_fillers(text))
        for page in pages
        for grey, text in crops_of(page, rng)
        if is_well_formed(text) and text
    ]


def outcomes(reader: Reader, papers: Iterable[list]) -> tuple[list[float], list[bool]]:
    """Return the networks' own probability for each reading, and whether that is right."""
    probabilities, right = [], []
    for examples in papers:
        crops, labels = zip(*examples[:: 1 + len(examples) // MOST_OF_A_PAPER], strict=True)
        readings = list(map(best_of, reader.recognise(crops)))
        compared = comparison(labels, readings)
        for (text, probability), label in zip(readings, labels, strict=True):
            probabilities.append(probability)
            right.append(compared(text) == compared(label))
    return probabilities, right


def ship(first: nn.NeuralNet, second: nn.NeuralNet, papers: Iterable[list]) -> None:
    """Calibrate the weights as they are stored, in half precision."""
    Reader(first, second=second).save(SHIPPED, half_precision=True)
    reader = load_reader()
    calibration = Calibration().fitted(*outcomes(reader, papers))
    replace(reader, calibration=calibration).save(SHIPPED, half_precision=True)


def trained(seed: int, materials: Materials, learnt: list, work: Path) -> nn.NeuralNet:
    """Train one of the two networks. They start apart and see other strips, so as to err apart."""
    pool = EntryPool(materials, REUSED_ENTRIES)
    strips = partial(Strips, pool, learnt, REAL_SHARES[seed], STRIPS_PER_EPOCH)
    net, plan = network(np.random.default_rng(seed)), replace(PLAN, seed=seed)
    train_resumably(net, strips(), plan, work / f"recogniser{seed}.checkpoint")
    # A second cycle makes it less sensitive to focus and to any one feature.
    harder, plan = strips(refocuses=True), replace(SECOND_PLAN, seed=10 + 2 * seed)
    train_resumably(with_dropout(net), harder, plan, work / f"recogniser{seed}-again.checkpoint")
    return finished(net, harder, plan)


def hastened(
    net: nn.NeuralNet, seed: int, materials: Materials, learnt: list, work: Path
) -> nn.NeuralNet:
    """Give a finished network a third cycle, with hurried hands, at the size at which it reads."""
    pool = EntryPool(replace(materials, haste=HASTE), REUSED_ENTRIES)
    stretch = STRETCHES[seed]
    strips = Strips(
        pool, learnt, REAL_SHARES[seed], STRIPS_PER_EPOCH, refocuses=True, stretch=stretch
    )
    rng, plan = np.random.default_rng(seed), replace(THIRD_PLAN, seed=20 + 2 * seed)
    side_by_side = np.concatenate([strips.batch(16, rng)[0] for _ in range(16)], axis=2)
    unfold(net, again := network(rng), side_by_side)
    train_resumably(with_dropout(again), strips, plan, work / f"recogniser{seed}-last.checkpoint")
    return finished(again, strips, plan)


def main() -> None:
    given = options(__doc__)
    materials = load_materials(given.data, given.system, given.work)
    learnt, held_out = real_crops(given.data)
    # The one that has seen more real crops does better alone, and so reads first.
    sources = materials, learnt, given.work
    second, first = (hastened(trained(seed, *sources), seed, *sources) for seed in range(2))
    ship(first, second, [*held_out.values(), made_up_crops(materials)])


if __name__ == "__main__":
    main()
