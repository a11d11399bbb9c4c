"""Choosing between two readings of a picture that may be a crop of one number.

Taken whole, it shows the network every faint stroke, and borders as borders. Taken mark by mark,
it is rid of rules and shadows, and may turn out to hold several numbers.
"""

from itertools import pairwise
from math import prod

import numpy as np

from numerink.reader.alphabet import essence
from numerink.reader.verdicts import UNCLEAR, Judged, Verdict
from numerink.records import Status
from numerink.vision.lines import UNEVEN

PLAUSIBLE = 0.5


def as_one_number(whole: Verdict, parts: Judged, is_small: bool) -> Verdict | None:
    """The verdict on the whole picture, or None if its parts read better.

    In a small picture, finding marks goes wrong sooner than the network does.
    """
    read = [verdict for _, verdict in parts if verdict.text]
    clear = [verdict for verdict in read if verdict.status is Status.OK]
    if len(clear) > 1:
        return whole.doubted(UNEVEN) if _may_be_joined(whole, parts) else None
    if is_small:
        return whole
    if not (whole.text and _is_one_line(parts)):
        return None
    if not parts:
        return whole.doubted("hardly stands out from its paper")
    if read and whole.confidence < prod(verdict.confidence for verdict in read):
        return None
    is_contradicted = len(read) == 1 and clear and essence(clear[0].text) != essence(whole.text)
    return whole.doubted(UNCLEAR) if is_contradicted else whole


def _may_be_joined(whole: Verdict, parts: Judged) -> bool:
    """By a point that fell between them, as in 13. 981, or by a space between thousands."""
    texts = [verdict.text for _, verdict in parts if verdict.text]
    if not _is_one_line(parts) or whole.confidence < PLAUSIBLE:
        return False
    if len(essence(whole.text)) > len("".join(texts)):
        return True
    corners = [field.corners for field, verdict in parts if verdict.text]
    are_close = all(b[:, 0].min() - a[:, 0].max() < np.ptp(a[:, 1]) for a, b in pairwise(corners))
    return are_close and len(texts[0]) <= 3 and all(len(essence(text)) == 3 for text in texts[1:])


def _is_one_line(parts: Judged) -> bool:
    levels = [field.corners[:, 1] for field, _ in parts]
    tallest = max(levels, key=np.ptp, default=np.zeros(1))
    return all(y.min() < tallest.max() and y.max() > tallest.min() for y in levels)
