import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numerink.checks.patterns import pattern_check

PATTERNS = r"\d{4}", r"(\d+,?)+\.\d\d", r"(?!0)\d{1,3}(,\d{3})*", r"[-+(]?\d+|\d/\d", r"(\d)\1"


@given(st.sampled_from(PATTERNS), st.text("012,./-", max_size=6))
def test_a_pattern_means_what_it_does_in_python(pattern, text):
    assert (pattern_check(pattern)(text) is None) == bool(re.fullmatch(pattern, text))


@pytest.mark.parametrize("pattern", [r"(\d+,?)+\.\d\d", r"(\d|\d\d)+\."])
def test_backtracking_ends_in_a_doubt(pattern):
    assert pattern in pattern_check(pattern)("1" * 80 + "-.").detail


@pytest.mark.parametrize(
    "pattern",
    ["(", "(" * 5000, "1{999999999}", "((1{999}){999}){999}", "(" * 40 + "1" + ")+" * 40],
    ids=len,
)
def test_what_cannot_be_compiled_in_bounds_is_refused(pattern):
    with pytest.raises(ValueError, match=r"no regular expression|repeats too often"):
        pattern_check(pattern)
