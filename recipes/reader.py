"""Train the shipped reader. Run it again after an interruption to go on."""

import argparse
import zlib
from pathlib import Path

import numpy as np
from reader_materials import load_materials

from numerink import nn
from numerink.cli.messages import follow_training
from numerink.digits.architectures import conv_block
from numerink.files.checkpoints import CheckpointFile
from numerink.files.labelled import read_labels
from numerink.files.pictures import open_picture
from numerink.nn.folding import folded
from numerink.nn.kernels import compiled_twin
from numerink.reader.alphabet import CLASSES, essence
from numerink.reader.calibration import Calibration
from numerink.reader.evaluation import comparison
from numerink.reader.lessons import Lessons
from numerink.reader.model import SHIPPED, Reader, load_reader
from numerink.reader.spelling import candidates, frame_scores
from numerink.vision.strips import strip_of

STRIPS_PER_EPOCH = 32_000
REAL_SHARE = 0.17
SETTLING_BATCHES = 300
PLAN = nn.Plan(132, learning_rate=0.002, batch_size=64, optimiser=nn.AdamW(0.06), batches_per_run=1)
# With batch norm folded away, the network learns last as it will be used.
FINISH = nn.Plan(11, learning_rate=1e-4, batch_size=64, optimiser=nn.AdamW(0), batches_per_run=1)


def network(rng: np.random.Generator) -> nn.NeuralNet:
    """From (32, width, 1) to a frame of scores for every four columns."""
    layers = [
        *conv_block(1, 16, rng),
        nn.MaxPoolLayer(),
        *conv_block(16, 32, rng),
        nn.MaxPoolLayer(),
        *conv_block(32, 64, rng),
        *conv_block(64, 64, rng),
        nn.MaxPoolLayer((2, 1)),
        *conv_block(64, 96, rng),
        *conv_block(96, 96, rng),
        nn.MaxPoolLayer((2, 1)),
        *[nn.ConvLayer(96, 160, (2, 3), (0, 1), rng), nn.BatchNormLayer(160), nn.ReLULayer()],
        *[nn.ConvLayer(160, 160, (1, 5), (0, 2), rng), nn.BatchNormLayer(160), nn.ReLULayer()],
        nn.DropoutLayer(0.1),
        nn.ConvLayer(160, CLASSES, (1, 1), (0, 0), rng),
    ]
    return nn.NeuralNet(layers, nn.CTCLossLayer())


def split_cells(folder: Path) -> tuple[list, list]:
    """Cells to train on, and a tenth to validate and calibrate with."""
    parts = [], []
    for path, text, _ in read_labels(folder):
        is_held_out = zlib.crc32(path.name.encode()) % 10 == 0
        parts[is_held_out].append((np.asarray(open_picture(path).convert("L")), text))
    return parts


def validation(cells: list) -> nn.Validation:
    strips = [strip_of(field) for field, _ in cells]

    def score(net: nn.NeuralNet) -> nn.Score:
        right, losses = [], []
        for scores, (_, text) in zip(frame_scores(net, strips), cells, strict=True):
            found = {essence(text): probability for text, probability in candidates(scores)}
            right.append(next(iter(found)) == essence(text))
            losses.append(-np.log(found.get(essence(text), 0) + 1e-4))
        return nn.Score(float(np.mean(losses)), float(np.mean(right)))

    return score


def settle_averages(net: nn.NeuralNet, lessons: Lessons) -> None:
    """Batches differ in width and so in kind, and a running average knows only the last few."""
    rng, twin = np.random.default_rng(0), compiled_twin(net)
    norms = [layer for layer in net.layers if isinstance(layer, nn.BatchNormLayer)]
    for count in range(1, SETTLING_BATCHES + 1):
        for norm in norms:
            norm.AVERAGING_RATE = 1 / count
        twin.forward(lessons.batch(PLAN.batch_size, rng)[0], nn.Mode(True, rng))


def calibration(reader: Reader, papers: list[list]) -> Calibration:
    probabilities, right = [], []
    for cells in papers:
        fields, labels = zip(*cells, strict=True)
        compared = comparison(labels)
        for (best, *_), label in zip(reader.spell(fields), labels, strict=True):
            probabilities.append(best.probability)
            right.append(compared(best.text) == compared(label))
    return Calibration().fitted(probabilities, right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder described in docs/data.md")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--work", type=Path, default=Path("scratch"), help="for caches")
    options = parser.parse_args()

    materials = load_materials(options.data, options.fonts, options.work)
    cells, held_out = split_cells(options.data / "logbook" / "train")
    net = network(np.random.default_rng(0))
    lessons = Lessons(materials, cells, REAL_SHARE, STRIPS_PER_EPOCH)
    checkpoints = CheckpointFile(options.work / "reader.checkpoint", run="reader")
    follow_training(nn.train(net, lessons, PLAN, validation(held_out), checkpoints), PLAN.epochs)
    settle_averages(net, lessons)
    net = folded(net)
    follow_training(nn.train(net, lessons, FINISH, validation(held_out)), FINISH.epochs)

    # Calibrate the weights as they are stored, in half precision.
    Reader(net).save(SHIPPED, half_precision=True)
    reader = load_reader()
    cheques = [cell for part in split_cells(options.data / "cheques" / "teach") for cell in part]
    Reader(reader.net, calibration(reader, [held_out, cheques])).save(SHIPPED, half_precision=True)


if __name__ == "__main__":
    main()
