"""What a person has done to a page. All of it is tied to places on the paper, not to a reading."""

from enum import StrEnum

from msgspec import Struct

from numerink.numbers import NO_VALUE, UNKNOWN, is_well_formed
from numerink.page import Box, Content, Outline, Value
from numerink.reader.teaching import LONGEST_LABEL
from numerink.web.mending.mends import Mends


def text_of(value: Value) -> str:
    """Return what a person would type to say the same."""
    return {Content.WORDS: UNKNOWN, Content.DASH: NO_VALUE}.get(value.content, value.text)


class Check(StrEnum):
    """What a person has done to a cell."""

    ACCEPTED = "accepted"
    CORRECTED = "corrected"
    ADDED = "added"
    REMOVED = "removed"


class Correction(Struct, frozen=True, omit_defaults=True):
    """What the writing in one place says."""

    box: Box
    text: str | None
    """None leaves it out of the results."""
    confirmed: bool = False
    """Whether it was accepted as it was shown, so that no rule may doubt it again."""
    outline: Outline | None = None
    """The place within its box, and which way was up. Format 1 has none."""
    was: str | None = None
    """For a removal, the text that had been typed there."""
    is_carried: bool = False
    """Whether it was made on an earlier version of the file, whose writing may have differed."""

    @property
    def typed(self) -> str:
        """Its text, also while it is removed."""
        return self.text or self.was or ""

    @property
    def is_void(self) -> bool:
        """Whether it says that there is no value here."""
        return self.text in (None, "", NO_VALUE, UNKNOWN)

    @property
    def is_teachable(self) -> bool:
        """Whether it can be taught. People also empty cells that they only do not want."""
        text = self.text or ""
        is_number = 0 < len(text) <= LONGEST_LABEL and " " not in text and is_well_formed(text)
        return (is_number and text.isascii()) or text in (UNKNOWN, NO_VALUE)


class Edits(Struct, frozen=True, omit_defaults=True):
    corrections: tuple[Correction, ...] = ()
    mends: Mends = Mends()
    is_removed: bool = False
    """Whether the page is left out of the results."""
    counted_copies: tuple[str, ...] = ()
    """The names of the copies of its file that are in the results as well."""
    settled: tuple[str, ...] = ()
    """The keys of earlier versions of its file whose edits have been carried over."""
    width: int | None = None
    """That of its picture, once it has a thumbnail by which to know it in a later version."""
    carried: tuple[int, int] | None = None
    """How many edits were carried over and of how many, mends as one, until that has been seen."""

    @property
    def has_places(self) -> bool:
        """Whether it has anything to lose when its file is edited."""
        return bool(self.corrections) or self.mends != Mends()
