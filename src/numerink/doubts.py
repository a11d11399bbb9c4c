"""Why a person should look at a cell. Code tests the kind, and only output shows the sentence."""

from collections.abc import Iterable
from enum import Enum

from msgspec import Struct


class Doubt(Enum):
    # About the writing.
    UNCLEAR = "is not clear"
    SEPARATOR = "may have a decimal mark more or less"
    STRUCK = "is crossed out"
    LETTERS = "has letters or signs beside its digits"
    MALFORMED = "is not in the form of a number"
    BRACKETS = "is in brackets, which may mean a minus"
    GUARD = "starts with a stroke that may be a minus, or only a guard"
    DITTO = "is a ditto mark"
    # About its place.
    ONE_OR_SEVERAL = "may be one number or several"
    BETWEEN_ROWS = "may belong to either of two rows"
    CUT_OFF = "is cut by the edge of the picture"
    WAY_UP = "may be upside down"
    NO_LAYOUT = "could not be laid out, and has {} unclear pieces of writing"
    TOO_SMALL = "is written only {} pixels high, and needs a larger picture"
    # About a correction that was made before the page was read as it now is.
    OVERLAPS_TYPED = "overlaps a number that was typed"
    READ_ANEW = "was answered when the page was read in another way"
    # About a form's field.
    HIDDEN = "is not all in sight"
    RELABELLED = "has another label than on the form"
    RETITLED = "is on a sheet with another title than the form"
    STRAY = "is empty, but has handwriting beside it"
    UNDETECTED = "has ink that may be a number"
    MAYBE_PRINT = "may be print"
    AS_PICTURED = "has a number that the form's picture has too"
    # About the cells round it.
    AMONG_WORDS = "is a number in a column of words"
    STANDS_OUT = "is unlike the rest of its column, such as {}"
    OVERRULED = "is clear, but {} would fit better"
    OFF_TOTAL = "may be misread, as its line comes to {}"
    OFF_COUNT = "breaks the count of its column, which gives {}"
    WRONG_PRODUCT = "is not the product of its factors, which is {}"
    # About the rules that a user gave.
    PATTERN = "does not fit {}"
    SLOW_PATTERN = "takes too long to check against {}"
    NOT_LISTED = "is not in the form's list"
    NO_QUANTITY = "is not one plain number"
    RANGE = "is not from {}"
    STEP = "is not in steps of {}"
    AMBIGUOUS = "keeps its rule only if it means {}"
    REQUIRED = "is required, but holds no number"
    WRONG_TOTAL = "is not the sum of its parts, which is {}"
    WRONG_PART = "does not add up to {}"
    REPEATED = "is also in {}"
    # From a record, which holds only the sentence.
    RECORDED = "{}"


OF_READING = frozenset(
    {Doubt.UNCLEAR, Doubt.SEPARATOR, Doubt.STRUCK, Doubt.LETTERS, Doubt.MALFORMED}
    | {Doubt.BRACKETS, Doubt.GUARD, Doubt.DITTO}
)
"""The doubts that end when a person types what the writing says."""

OF_FIELD = frozenset(
    {Doubt.HIDDEN, Doubt.RELABELLED, Doubt.RETITLED}
    | {Doubt.STRAY, Doubt.UNDETECTED, Doubt.AS_PICTURED}
)
"""The doubts that hold even where no number is read."""


class Flag(Struct, frozen=True, array_like=True, gc=False):
    doubt: Doubt
    detail: str = ""
    """Fills the gap in the doubt's sentence."""


def reason_of(flags: Iterable[Flag]) -> str:
    return ", and ".join(flag.doubt.value.format(flag.detail) for flag in flags)
