"""Choosing between two readings of a picture that may be a crop of one number.

Taken whole, it shows the network every faint stroke, and borders as borders. Taken mark by mark,
it is rid of rules and shadows, and may turn out to hold several numbers.
"""

from itertools import pairwise
from math import prod

import numpy as np

from numerink.reader.alphabet import essence
from numerink.reader.verdicts import UNCLEAR, WELL_FORMED, Judged, Verdict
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
    """By a point that fell between them, as in 13. 981, or by a gap that one number may have."""
    if not (_is_one_line(parts) and whole.confidence > PLAUSIBLE):
        return False
    corners = [field.corners for field, verdict in parts if verdict.text]
    height = max(np.ptp(points[:, 1]) for points in corners)
    are_close = all(b[:, 0].min() - a[:, 0].max() < 1.2 * height for a, b in pairwise(corners))
    has_more = len(essence(whole.text)) > sum(len(verdict.text) for _, verdict in parts)
    return bool(WELL_FORMED.fullmatch(whole.text)) and (are_close or has_more)


def _is_one_line(parts: Judged) -> bool:
    levels = [field.corners[:, 1] for field, _ in parts]
    tallest = max(levels, key=np.ptp, default=np.zeros(1))
    return all(y.min() < tallest.max() and y.max() > tallest.min() for y in levels)
