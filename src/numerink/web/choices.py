"""Which form and which reader a folder is read by. It stays so after a restart."""

import logging
from dataclasses import replace as changed

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.forms.form import load_form
from numerink.reader.model import SHIPPED, load_reader
from numerink.reader.settings import Settings
from numerink.reader.teaching import Taught
from numerink.records import Layout
from numerink.web.folder import Folder

log = logging.getLogger(__name__)


class Lesson(Struct, frozen=True):
    """How a teaching went, on the examples that it set aside."""

    held_out: int
    accuracy_before: float
    accuracy_after: float
    margin: float
    is_better: bool
    summary: str


class _Stored(Struct, frozen=True, omit_defaults=True):
    form: str | None = None
    """The name of a file in the folder."""
    own_form: str | None = None
    """The digest of the form file that the page wrote last, and so may write again."""
    uses_taught: bool = True
    lesson: Lesson | None = None
    """The last one."""
    kept_lesson: Lesson | None = None
    """The one that gave the taught reader."""


class Choices:
    """The form and the reader in use. Those `given` at the start hold until others are chosen."""

    def __init__(self, folder: Folder, given: Settings) -> None:
        given.pipeline()  # Bad settings are refused here, and not later in the page.
        self._folder, self._file = folder, folder.own / "choices.json"
        self.given = self.settings = given
        self.form_name = "given at the start" if given.form else None
        self.notices: list[str] = []
        """What was chosen once, and cannot be used now."""
        self.stored = self._load()
        if given.model == SHIPPED and self.stored.uses_taught and folder.taught_reader.exists():
            try:
                self._use_taught(True)
            except InputError:
                self._say("The taught reader is damaged, so the shipped one reads. Teach it again.")
        if self.stored.form and not given.form:
            try:
                self._use_form(self.stored.form)
            except InputError as error:
                self._say(f"The pages are read without their form: {error}.")

    @property
    def is_taught(self) -> bool:
        return self.settings.model == self._folder.taught_reader

    def use_form(self, name: str | None) -> None:
        self._use_form(name)
        self._save(replace(self.stored, form=name))

    def own(self, digest: str | None) -> None:
        """Note that the page has written the form file with this digest."""
        self._save(replace(self.stored, own_form=digest))

    def use_taught(self, is_used: bool) -> None:
        try:
            self._use_taught(is_used)
        except InputError:
            raise InputError("that reader is damaged or gone; teach it again") from None
        self._save(replace(self.stored, uses_taught=is_used))

    def learn(self, taught: Taught) -> None:
        """Note how a teaching went, and use its reader if that is better."""
        lesson = Lesson(*(getattr(taught, name) for name in Lesson.__struct_fields__))
        if taught.is_better:
            taught.reader.save(self._folder.taught_reader)
            self.stored = replace(self.stored, kept_lesson=lesson)
            self.use_taught(True)
        self._save(replace(self.stored, lesson=lesson))

    def _use_form(self, name: str | None) -> None:
        if name and name not in self._folder.forms():
            raise InputError("there is no such form in the folder; choose or make another", name)
        if name:  # A form has its own rules and layout.
            form = load_form(self._folder.path / name)
            settings = changed(self.settings, form=form, pattern=None, layout=Layout.AUTO)
            settings.pipeline()
        else:
            settings = changed(self.given, form=None, model=self.settings.model)
        self.settings, self.form_name = settings, name

    def _use_taught(self, is_used: bool) -> None:
        model = self._folder.taught_reader if is_used else self.given.model
        load_reader(model)
        self.settings = changed(self.settings, model=model)

    def _say(self, notice: str) -> None:
        log.warning(notice)
        self.notices.append(notice)

    def _load(self) -> _Stored:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=_Stored)
        except FileNotFoundError:
            return _Stored()
        except msgspec.DecodeError:
            self._say("The stored choices are damaged. If a form was in use, choose it again.")
            return _Stored()

    def _save(self, stored: _Stored) -> None:
        with replacing(self._file) as path:
            path.write_bytes(msgspec.json.encode(stored))
        self.stored, self.notices = stored, []
