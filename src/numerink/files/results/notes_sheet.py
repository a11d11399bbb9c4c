"""The last sheet of a workbook, which explains the others."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from numerink.files.results.rows import WORDS
from numerink.files.results.sheet import Sheet, storable
from numerink.files.results.styles import DOUBTFUL, FAILED, FAINT, SUGGESTED, Styles
from numerink.numbers import NO_VALUE


def write_notes(
    sheet: Any, styles: Styles, others: Collection[Sheet], notices: Sequence[str]
) -> None:
    """Write what sums include, a key and the run's notices, for whoever gets only the file."""
    key: list[tuple[str, Mapping[str, object], str]] = [
        *(("Sums", {"bold": True}, sentence) for sentence in _on_sums(others)),
        (
            "Highlighted",
            DOUBTFUL,
            "A best guess, or text among numbers. Check it, and type over it.",
        ),
        ("?", DOUBTFUL, "Ink that may be a number."),
        ("Italic", SUGGESTED, "A guess at words, handwritten or unclear. Compare the picture."),
        (WORDS, FAINT, "Words that were not read, or other ink that is no number."),
        (NO_VALUE, {}, "A dash on the paper. An empty cell is empty on the paper too."),
        ("Red", FAILED, "A file or page that could not be read."),
        *(("Notice", {}, notice) for notice in notices),
    ]
    sheet.set_column(0, 0, 14)
    sheet.set_column(1, 1, 100)
    sheet.set_landscape()
    for line, (sign, look, meaning) in enumerate(key):
        sheet.write_string(line, 0, sign, styles(look, {"valign": "top"}))
        sheet.write_string(line, 1, storable(meaning), styles({"text_wrap": True}))


def _on_sums(sheets: Collection[Sheet]) -> list[str]:
    """Say what a sum of a column would include that a person might not expect."""
    guesses = sum(sheet.guesses for sheet in sheets)
    cells = f"{guesses:,} unchecked cell{'s' * (guesses != 1)}"
    sentences = [f"Sums include {cells}" + (": highlighted best guesses." if guesses else ".")]
    if unread := sum(sheet.passed_over + sheet.strays for sheet in sheets):
        sentences.append(f"They leave out {unread:,} of the highlighted cells, which hold text.")
    if any(sheet.totals for sheet in sheets):
        sentences.append(
            "Bold rows are the paper's own totals. Leave them out by the note 'total'."
        )
    return sentences
