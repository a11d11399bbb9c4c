"""Saving the fields and rules that a person has given in the page as a form file."""

import json
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.digests import digest_of
from numerink.files.pictures import save_picture
from numerink.files.text import quoted
from numerink.forms.form import MAX_FIELDS, SMALLEST_BOX, FormField, key_of, load_form
from numerink.page import Box
from numerink.web.folder import Folder


@dataclass
class DrawnField:
    """A field as the page shows it. Without a box it is a table's column."""

    name: str
    box: Box | None = None
    least: float | None = None
    most: float | None = None
    step: float | None = None
    pattern: str | None = None
    one_of: tuple[str, ...] = ()
    required: bool = False
    unique: bool = False
    sum: tuple[str, ...] = ()
    total: bool = False

    @classmethod
    def of(cls, field: FormField) -> "DrawnField":
        numbers = *(field.range or (None, None)), field.step
        least, most, step = (float(n) if n is not None and n.is_finite() else None for n in numbers)
        return cls(
            field.name, field.box, least, most, step,
            field.pattern, field.one_of, field.required, field.unique, field.sum, field.total,
        )  # fmt: skip

    def lines(self) -> Iterator[str]:
        """Yield its table in TOML, which writes these values as JSON does."""
        yield f"\n[{key_of(self.name.strip())}]"
        if (self.least, self.most) != (None, None):
            ends = _number(self.least, -math.inf), _number(self.most, math.inf)
            yield f"range = [{', '.join(ends)}]"
        if self.step is not None:
            yield f"step = {_number(self.step, 0)}"
        values = vars(self) | {"sum": [part.strip() for part in self.sum]}
        for key in "box", "pattern", "one_of", "required", "unique", "sum", "total":
            if values[key]:
                yield f"{key} = {json.dumps(values[key], ensure_ascii=False)}"


def form_path(folder: Folder, own_digest: str | None = None) -> Path:
    """Return a name for a form that costs nobody's work: a free one, or that of our last form."""
    paths = (folder.path / ("form.toml" if n == 1 else f"form-{n}.toml") for n in count(1))
    return next(p for p in paths if not p.exists() or (own_digest and digest_of(p) == own_digest))


def save_drawn_form(
    path: Path, folder: Folder, picture: Image.Image | None, fields: Sequence[DrawnField]
) -> None:
    _check(fields, picture)
    lines = [line for field in fields for line in field.lines()]
    if picture:
        # Out of sight, or it would be read as one more page. Its name follows its content.
        copy = folder.own / "forms" / f"{zlib.crc32(picture.tobytes()):08x}.png"
        save_picture(picture, copy)
        lines.insert(0, f'page = "{copy.relative_to(folder.path).as_posix()}"')
    # The trial lies beside the form, as the picture is named from there.
    trial = path.with_name(f".{path.name}")
    try:
        trial.write_text("\n".join(lines).lstrip() + "\n", encoding="utf-8")
        load_form(trial)
        with replacing(path) as temporary:
            temporary.write_bytes(trial.read_bytes())
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{trial}: ").removeprefix("fields.")) from None
    finally:
        trial.unlink(missing_ok=True)


def _check(fields: Sequence[DrawnField], picture: Image.Image | None) -> None:
    names = {field.name.strip() for field in fields}
    if len(names) < len(fields) or not all(name and name.isprintable() for name in names):
        raise InputError("a field's name is empty or repeated; give each its own")
    if not 0 < len(fields) <= MAX_FIELDS:
        raise InputError(f"a form has 1 to {MAX_FIELDS:,} fields; drag a box round each")
    for field in fields:
        if field.least is not None and field.most is not None and field.least > field.most:
            raise InputError(f"{quoted(field.name)} goes from more to less; swap the two")
        if picture and field.box:
            start, end = np.reshape(field.box, (2, 2))
            if min(*start, *(picture.size - end), *(end - start - SMALLEST_BOX)) < 0:
                problem = "is too small or off the page; drag its box again"
                raise InputError(f"{quoted(field.name)} {problem}")


def _number(value: float | None, otherwise: float) -> str:
    return repr(otherwise if value is None else value).removesuffix(".0")
