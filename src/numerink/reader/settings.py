"""How to read a page, in a form that is small enough to send to another process."""

from dataclasses import dataclass, field
from pathlib import Path

from numerink.checks import THRESHOLD, Checks
from numerink.errors import InputError
from numerink.forms.form import Form
from numerink.reader.forms.columns import ColumnReader
from numerink.reader.model import SHIPPED, load_reader, shipped_reader
from numerink.reader.pages import PageReader
from numerink.reader.pipeline import Pipeline, ReadsPictures
from numerink.reader.words import can_read_words
from numerink.records import Layout


def check_turn(turn: int | None) -> None:
    if turn not in (None, 0, 90, 180, 270):
        raise InputError(f"the turn is {turn}; give 0, 90, 180 or 270")


@dataclass(frozen=True)
class Settings:
    """A run's options. A journal knows them by their values, and a `Path` by its file's content."""

    layout: Layout = Layout.AUTO
    model: Path = SHIPPED
    threshold: float = THRESHOLD
    pattern: str | None = None
    form: Form | None = None
    turn: int | None = None
    words: bool = field(default_factory=can_read_words)

    @property
    def checks(self) -> Checks:
        return Checks(self.threshold, self.pattern, self.form.fields if self.form else ())

    def pipeline(self) -> Pipeline:
        """Load the networks, and refuse settings that do not go together."""
        check_turn(self.turn)
        recogniser = shipped_reader() if self.model == SHIPPED else load_reader(self.model)
        checks, pages = self.checks, PageReader(recogniser, self.layout, self.turn)
        reader = self._form_reader(self.form, pages) if self.form else pages
        return Pipeline(reader, checks, self.words)

    def _form_reader(self, form: Form, pages: PageReader) -> ReadsPictures:
        if self.pattern:
            raise InputError("a form has its own rules; put the pattern under its field")
        if self.layout not in (Layout.AUTO, Layout.TABLE):
            raise InputError(f"a form has its own layout; leave out the layout '{self.layout}'")
        if form.page:
            from numerink.reader.forms.sheets import SheetReader

            return SheetReader(form, pages)
        return ColumnReader(form, pages)
