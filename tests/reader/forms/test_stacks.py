"""Floors on a few real pages, which were never trained on."""

import csv
from functools import cache

import pytest

from numerink.files.documents import open_document
from numerink.forms.form import load_form
from numerink.page import FailedPage, Status
from numerink.reader.settings import Settings
from numerink.records import readings_of


@cache
def pipeline_of(stack):
    return Settings(form=load_form(stack / "form.toml"), words=False).pipeline()


def read(stack, path):
    with open_document(path) as document:
        return pipeline_of(stack).read(document.page(1))


@pytest.mark.parametrize(("name", "step"), [("tally", 9), ("boxes", 5)])
def test_a_real_stack_is_read(real_data, name, step):
    stack, numbers, blanks = real_data / "forms" / name, [], []
    with (stack / "labels.tsv").open() as file:
        for labels in list(csv.DictReader(file, delimiter="\t"))[::step]:
            for reading in readings_of(read(stack, stack / "pages" / labels["file"])):
                if (label := labels[reading.field]).isdigit():
                    numbers.append(reading.text.isdigit() and int(reading.text) == int(label))
                elif not label:
                    blanks.append(reading.status is Status.BLANK)
    assert sum(numbers) >= 0.7 * len(numbers) > 0
    assert sum(blanks) >= 0.9 * len(blanks)


@pytest.mark.parametrize(("name", "other"), [("tally", "boxes"), ("boxes", "tally")])
def test_the_pages_of_another_real_form_are_refused(real_data, name, other):
    for path in sorted((real_data / "forms" / other / "pages").iterdir())[:2]:
        assert isinstance(read(real_data / "forms" / name, path), FailedPage)
