"""Floors on a few real pages, which were never trained on."""

from collections import defaultdict
from functools import cache
from statistics import mean

import pytest
from forms import labelled_pages, outcomes, read

from numerink.forms.form import load_form
from numerink.page import FailedPage
from numerink.reader.settings import Settings


@cache
def pipeline_of(stack):
    return Settings(form=load_form(stack / "form.toml"), words=False).pipeline()


@pytest.mark.parametrize(("name", "step"), [("tally", 6), ("boxes", 4)])
def test_a_real_stack_is_read(real_data, name, step):
    stack, tallies = real_data / "forms" / name, defaultdict(list)
    for path, labels in labelled_pages(stack)[::step]:
        for share, holds in outcomes(read(pipeline_of(stack), path), labels):
            tallies[share].append(holds)
    assert all(tallies["Sheets read"])
    assert mean(tallies["Right"]) >= 0.85
    assert mean(tallies["Right and `ok`"]) >= 0.55
    assert sum(tallies["Wrong and not flagged"]) <= 3
    assert sum(tallies["Empty but flagged"]) <= 1 + 0.08 * len(tallies["Empty but flagged"])


@pytest.mark.parametrize(("name", "other"), [("tally", "boxes"), ("boxes", "tally")])
def test_the_pages_of_another_real_form_are_refused(real_data, name, other):
    for path in sorted((real_data / "forms" / other / "pages").iterdir())[:2]:
        assert isinstance(read(pipeline_of(real_data / "forms" / name), path), FailedPage)
