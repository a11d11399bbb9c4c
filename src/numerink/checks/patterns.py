"""A user's regular expression, with bounds on the time and memory that it may take."""

import re
from collections.abc import Callable
from functools import lru_cache

from numerink.doubts import Doubt, Flag

SECONDS_PER_MATCH = 0.1  # A pattern that does not backtrack needs microseconds.
MAX_LENGTH = 100_000  # Of a pattern with its counted repeats written out, as compiling does.


@lru_cache
def pattern_check(pattern: str) -> Callable[[str], Flag | None]:
    """Return a function that says what is wrong with a text, or None if it fits as a whole.

    The ValueError for a bad pattern reads on from the pattern's name.
    """
    import regex  # Most runs have no pattern.

    if _written_out_length(pattern) > MAX_LENGTH:
        raise ValueError("is too long, or repeats too often")
    try:
        compiled = regex.compile(pattern)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        raise ValueError(f"is no regular expression ({error})") from None

    @lru_cache(maxsize=1024)  # The same text is checked many times, and may be slow each time.
    def problem_with(text: str) -> Flag | None:
        try:
            fits = compiled.fullmatch(text, timeout=SECONDS_PER_MATCH)
        except TimeoutError:
            return Flag(Doubt.SLOW_PATTERN, pattern)
        return None if fits else Flag(Doubt.PATTERN, pattern)

    return problem_with


def _written_out_length(pattern: str) -> int:
    """Estimate it. A repeat adds its least number of copies of the item or group before it."""
    groups, item = [0], 0
    for token in re.findall(r"\\.|\{\d{1,12}|.", pattern, re.DOTALL):
        if token == "(":
            groups.append(0)
            continue
        if token == ")" and len(groups) > 1:
            item = groups.pop()
        elif token == "+" or re.fullmatch(r"\{\d+", token):
            item *= int(token[1:] or 1)
        else:
            item = 1
        groups[-1] += item
        if groups[-1] > MAX_LENGTH:
            break
    return sum(groups)
