"""Floors on real handwriting, a little under what is measured, on a part of each set."""

import pytest
from tables import figures_of, tally_of

from numerink.files.labelled import read_labels
from numerink.reader.evaluation import evaluate_reader
from numerink.reader.pages import PageReader
from numerink.records import Layout


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_whole_tables(real_data, turn):
    paths = sorted((real_data / "tables").glob("*.jpg"))[turn // 90 :: 3]
    figures = figures_of([tally_of(path, turn) for path in paths])
    assert figures["in_place"] > 80
    assert figures["done"] > 65
    assert figures["wrong_among_ok"] < 4


@pytest.mark.parametrize(
    "name", ["weather", "parish/test", "tablet", "cheques/test", "logbook/test"]
)
def test_crops_are_read_as_well_unasked_as_when_told(real_data, name):
    pictures = read_labels(real_data / name)
    pictures = pictures[:: len(pictures) // 120]
    auto, field = (
        evaluate_reader(PageReader(layout=way), pictures) for way in (Layout.AUTO, Layout.FIELD)
    )
    assert auto.accuracy > max(0.85, field.accuracy - 0.02)
    assert auto.wrong_among_accepted < 0.06
