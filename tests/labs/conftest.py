import logging
import sys

import numpy as np
import pytest

from numerink.cli.main import main
from numerink.files.datasets import load_data


@pytest.fixture
def numerink(monkeypatch, capsys):
    """Runs the command, and gives its exit code, its output and its messages."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["numerink", *map(str, arguments)])
        monkeypatch.setattr(logging.getLogger("numerink"), "handlers", [])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def shortcuts():
    """Fewer repetitions, for tests of what a lab writes and not of how well it learns."""
    return {
        "numerink.labs.distances.MOST_MAPPED": 200,
        "numerink.labs.distances.MOST_TRAINING_QUERIES": 2000,
        "numerink.labs.perceptron.RUNS": 2,
        "numerink.labs.xor.STARTS": 3,
        "numerink.labs.xor.MAX_STEPS": 150,
        "numerink.labs.xor.EXAMPLE_STARTS": 2,
        "numerink.labs.xor.GUESSING_RANGES": (5, 10),
        "numerink.labs.momentum.SURVEYED_STARTS": 3,
        "numerink.labs.regression.SEEDS": 1,
        "numerink.labs.primes.EPOCHS_IF_FEW": 20,
    }


@pytest.fixture
def quickly(shortcuts, monkeypatch):
    """PCA also stands in for the slow maps, which the notebooks' test runs for real."""
    from numerink.labs import distances

    for name, value in shortcuts.items():
        monkeypatch.setattr(name, value)
    for name in ("UMAP", "t-SNE"):
        monkeypatch.setitem(distances.PROJECTIONS, name, distances.pca)


@pytest.fixture
def saved(tmp_path):
    """Saves pictures and labels, by default 300 of the sample's, and gives the path."""
    sample = load_data().train

    def saved(images=sample.inputs[:300], labels=sample.labels[:300]):
        np.savez(tmp_path / "mine.npz", images=images, labels=labels)
        return tmp_path / "mine.npz"

    return saved
