"""How well the reader does on labelled pictures, and how well it knows when it is wrong."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from numerink.files.labelled import LabelledPicture
from numerink.files.pictures import open_picture
from numerink.reader.alphabet import FOREIGN, STRUCK, digits_of, essence
from numerink.reader.page import PageReader
from numerink.reader.verdicts import UNCLEAR
from numerink.records import Status

THRESHOLDS = 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99
WORST_MISTAKES = 10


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


def comparison(labels: Iterable[str]) -> Callable[[str], str]:
    """What of a text to compare. Where no label has a mark, the labeller has left them out."""
    if all(label.isdigit() or label in ("", FOREIGN, STRUCK) for label in labels):
        return digits_of
    return number_of


def number_of(text: str) -> str:
    return essence(text).replace(FOREIGN, "").replace(STRUCK, "")


def evaluate_reader(reader: PageReader, pictures: Sequence[LabelledPicture]) -> ReaderEvaluation:
    """A picture is right if its numbers, in reading order, are those of its label."""
    compared = comparison(word for picture in pictures for word in _words(picture.text))
    outcomes = []
    for path, label, _ in pictures:
        readings = reader.read(open_picture(path))
        read = " ".join(reading.text for reading in readings if reading.text)
        wanted, found = ([compared(word) for word in _words(text)] for text in (label, read))
        is_right = list(filter(None, wanted)) == list(filter(None, found))
        is_accepted = all(reading.status is not Status.REVIEW for reading in readings)
        # No threshold lets through what is doubted for another reason.
        confidence = min(
            r.confidence * (r.status is not Status.REVIEW or r.reason == UNCLEAR) for r in readings
        )
        outcomes.append(Outcome(str(path), label, read, confidence, is_right, is_accepted))

    def shares(accepted: list[Outcome]) -> tuple[float, float]:
        wrong = sum(not outcome.is_right for outcome in accepted)
        return len(accepted) / len(outcomes), wrong / max(1, len(accepted))

    mistakes = [outcome for outcome in outcomes if not outcome.is_right]
    return ReaderEvaluation(
        1 - len(mistakes) / len(outcomes),
        len(outcomes),
        *shares([outcome for outcome in outcomes if outcome.is_accepted]),
        [Cut(at, *shares([o for o in outcomes if o.confidence >= at])) for at in THRESHOLDS],
        sorted(mistakes, key=lambda outcome: -outcome.confidence)[:WORST_MISTAKES],
    )


def _words(text: str) -> list[str]:
    """A lone slash parts the rows of a label, and a lone dash is no number."""
    return [word for word in text.split() if word not in ("/", "-")]
