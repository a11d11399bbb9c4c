"""Whether a data set's labels are classes to choose from, or quantities to estimate."""

from enum import StrEnum

import numpy as np

from numerink.errors import InputError
from numerink.files.datasets import Dataset
from numerink.files.headings import CLASS_NAMES, as_number
from numerink.files.text import quoted

FEW_VALUES = 20
MOST_CLASSES = 100
FEWEST_PER_CLASS = 3  # On average. Values that are repeated less are not classes.
FEWEST_FRACTIONS = 0.1  # A smaller share of fractions among whole numbers may be slips.


class Task(StrEnum):
    """What a network is trained to do."""

    classification = "classification"
    regression = "regression"


def task_of(data: Dataset, has_pictures: bool) -> Task:
    """Tell the task from the labels, and refuse to guess where they could be either."""
    labels, counts = np.unique(data.labels, return_counts=True)
    numbers = np.array([as_number(label) for label in labels.tolist()], float)
    are_scattered = len(labels) > FEW_VALUES and len(data) < FEWEST_PER_CLASS * len(labels)
    is_word = np.isnan(numbers)
    if is_word.any():
        if has_pictures or not (are_scattered or np.sum(~is_word) > FEW_VALUES):
            return Task.classification
        raise InputError(
            f"the {len(labels):,} different labels look like quantities, but "
            f"{quoted(str(labels[is_word][0]))} is no number; write plain numbers, or give "
            "--task classification",
            data.name,
        )

    fractions = counts[numbers % 1 != 0].sum() / counts.sum()
    if fractions >= FEWEST_FRACTIONS:
        return Task.regression
    if data.labels.ndim == 1:
        if has_pictures and not fractions and len(labels) <= MOST_CLASSES:
            return Task.classification
        if not has_pictures and (are_scattered or len(labels) > MOST_CLASSES):
            return Task.regression
        are_codes = len(labels) <= 2 or -1 <= numbers.min() <= numbers.max() <= 10
        if not fractions and (are_codes or data.target in CLASS_NAMES):
            return Task.classification
    each = f", {data.labels.shape[1]} to an example," if data.labels.ndim > 1 else ""
    raise InputError(
        f"the {len(labels):,} different labels from {numbers.min():g} to {numbers.max():g}{each} "
        "could be classes or quantities; give --task classification or --task regression",
        data.name,
    )
