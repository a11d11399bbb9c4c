"""How well the reader does on labelled pictures, and how well it knows when it is wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numerink.checks import Checks
from numerink.checks.candidates import likeliest_of
from numerink.files.labelled import LabelledPicture
from numerink.files.pictures import colours_of, open_picture
from numerink.numbers import STRUCK, UNKNOWN, digits_of, normalised
from numerink.page import Candidate, Page
from numerink.reader.pages import PageReader

THRESHOLDS = 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99
WORST_MISTAKES = 10
CLEAR, OMITTED_SHARE = 0.8, 0.03


@dataclass(frozen=True)
class Outcome:
    file: str
    label: str
    read: str
    confidence: float
    is_right: bool
    is_accepted: bool


@dataclass(frozen=True)
class Cut:
    """What accepting every reading from this confidence up would give."""

    threshold: float
    accepted: float
    wrong_among_accepted: float


@dataclass(frozen=True)
class ReaderEvaluation:
    accuracy: float
    count: int
    accepted: float
    wrong_among_accepted: float
    cuts: list[Cut]
    worst_mistakes: list[Outcome]


def comparison(labels: Sequence[str], readings: Sequence[Candidate]) -> Callable[[str], str]:
    """Choose what of a text to compare: only its digits, if the labels leave the marks out.

    They do if none has a mark, while more than a few of their pictures are clearly read with one.
    """
    words = (word for label in labels for word in _words(label))
    if not all(word.isdigit() or word in (UNKNOWN, STRUCK) for word in words):
        return number_of
    omissions = sum(
        probability > CLEAR and digits_of(text) == label != number_of(text)
        for label, (text, probability) in zip(labels, readings, strict=True)
    )
    return digits_of if omissions > 1 + OMITTED_SHARE * len(labels) else number_of


def number_of(text: str) -> str:
    return normalised(text).replace(",", ".").replace(UNKNOWN, "").replace(STRUCK, "")


def evaluate_reader(reader: PageReader, pictures: Sequence[LabelledPicture]) -> ReaderEvaluation:
    """Score a reader. A picture is right if its numbers, in order, are those of its label."""
    pages = [reader.read(colours_of(open_picture(one.path))) for one in pictures]
    firsts = [likeliest_of(next(page.cells)) for page in pages]
    compared = comparison([picture.text for picture in pictures], firsts)

    def outcome_of(page: Page, picture: LabelledPicture, checks: Checks) -> Outcome:
        values = [cell.value for cell in checks.checked(page).cells]
        read = " ".join(value.text for value in values if value.text)
        wanted, found = ([compared(word) for word in _words(text)] for text in (picture.text, read))
        return Outcome(
            str(picture.path),
            picture.text,
            read,
            confidence=min(value.confidence for value in values),
            is_right=list(filter(None, wanted)) == list(filter(None, found)),
            is_accepted=not any(value.flags for value in values),
        )

    def outcomes_under(checks: Checks) -> list[Outcome]:
        return [outcome_of(*pair, checks) for pair in zip(pages, pictures, strict=True)]

    outcomes = outcomes_under(Checks())
    mistakes = [outcome for outcome in outcomes if not outcome.is_right]
    return ReaderEvaluation(
        1 - len(mistakes) / len(outcomes),
        len(outcomes),
        *_shares(outcomes),
        [Cut(at, *_shares(outcomes_under(Checks(at)))) for at in THRESHOLDS],
        sorted(mistakes, key=lambda outcome: -outcome.confidence)[:WORST_MISTAKES],
    )


def _shares(outcomes: list[Outcome]) -> tuple[float, float]:
    """Return the share that is accepted, and the share of those that is wrong."""
    accepted = [outcome for outcome in outcomes if outcome.is_accepted]
    wrong = sum(not outcome.is_right for outcome in accepted)
    return len(accepted) / len(outcomes), wrong / max(1, len(accepted))


def _words(text: str) -> list[str]:
    # A lone slash parts the rows of a label, and a lone dash is no number.
    return [word for word in text.split() if word not in ("/", "-")]
