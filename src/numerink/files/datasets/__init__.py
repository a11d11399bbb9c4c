"""Labelled examples from IDX, CSV, .npz or a folder per class, behind one call: `load_data`."""

from numerink.files.datasets.dataset import Dataset, Splits
from numerink.files.datasets.sources import load_data

__all__ = ["Dataset", "Splits", "load_data"]
