"""Train the 784-16-16-10 network that the browser's Draw view shows."""

import argparse

from numerink.cli.messages import follow_training
from numerink.digits.training import prepare_training
from numerink.files.datasets import load_data
from numerink.web.network import SHIPPED

EPOCHS = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", nargs="?", default="mnist", help="a folder with the IDX files")
    data = load_data(parser.parse_args().mnist).train

    # Distortion costs so small a network some of MNIST, but a mouse draws worse than a pen.
    training = prepare_training(data, "784-16-16-10", epochs=EPOCHS, augment=True)
    follow_training(training.run(), EPOCHS)
    training.predictor.save(SHIPPED, half_precision=True)


if __name__ == "__main__":
    main()
