"""Keeping a user's text from being worked out as a formula, when a spreadsheet opens a CSV."""

import re

# In much of the world a spreadsheet starts a new cell at a semicolon.
_BEFORE_FORMULA = re.compile(r"(?:^|(?<=[;\t\n]))(?=\s*[-+=@])")
_SIGNED_NUMBER_OR_DASH = re.compile(r"[-+][\d.,]*\d|-")


def inert(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would work out, as it would `-1-2`."""
    if _SIGNED_NUMBER_OR_DASH.fullmatch(text):
        return text
    return _BEFORE_FORMULA.sub("'", text.replace("\r", "\n"))  # A lone return goes unquoted.
