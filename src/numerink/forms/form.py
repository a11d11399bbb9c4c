"""A form, and the TOML file that describes it."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import tomli
from msgspec import Meta

from numerink.checks.patterns import pattern_check
from numerink.checks.rules import FieldRules
from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.documents import open_document
from numerink.files.opening import StrPath, opened
from numerink.files.pictures import colours_of
from numerink.files.results.columns import Column, Kind
from numerink.files.text import quoted
from numerink.page import Box
from numerink.vision.ink import Array

MAX_BYTES = 5 * 10**6
MAX_FIELDS = 2000
SMALLEST_BOX = 8  # Pixels.

_RULES_HINT = r"""# To add a rule, copy its line under a field's box, without the #:
# range = [0, 20]
# step = 0.5
# sum = ["q1", "q2"]
# pattern = '\d{4}'
# one_of = ["0412", "0413"]
# unique = true
# required = true"""
_TYPOGRAPHY = re.compile(r"[\u2018-\u201e\u00a0\u202f\u2013\u2212]")


@dataclass(frozen=True)
class FormField(FieldRules):
    box: Box | None = None
    """In pixels of the form's picture. A table's column has none."""


@dataclass(frozen=True)
class Form:
    fields: tuple[FormField, ...]
    page: Path | None = None
    """A picture of the form. Without one, the fields are a table's columns from left to right."""

    @property
    def has_unique(self) -> bool:
        return any(field.unique for field in self.fields)

    def with_decimal_mark(self, mark: str | None) -> "Form":
        """Return the form whose rules take `1,250` as a spreadsheet with that mark does."""
        return replace(self, fields=tuple(replace(f, decimal_mark=mark) for f in self.fields))

    def picture(self) -> Array:
        assert self.page
        with open_document(self.page) as document:
            return colours_of(document.page(1).picture)

    def columns(self, given: Sequence[Column] = ()) -> list[Column]:
        """Unless its type is `given`, a field that the rules treat as a quantity holds numbers."""
        if given and len(given) != len(self.fields):
            problem = f"the form has {len(self.fields)} fields, and the columns number {len(given)}"
            raise InputError(f"{problem}; name every field, or leave the names to the form")
        added = {name for field in self.fields if field.sum for name in (field.name, *field.sum)}
        columns = given or [Column(field.name) for field in self.fields]
        return [
            Column(
                name,
                kind or (Kind.NUMBER if f.range or f.step or f.total or f.name in added else None),
            )
            for f, (name, kind) in zip(self.fields, columns, strict=True)
        ]


def load_form(path: StrPath) -> Form:
    with opened(path) as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"is over {MAX_BYTES // 10**6} MB; name the form's .toml file", path)
    try:
        document = tomli.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; give a .toml file saved as that", path) from None
    except tomli.TOMLDecodeError as error:
        raise _syntax_error(error, path) from None
    except RecursionError:
        raise InputError("it nests too deeply; a rule needs one pair of brackets", path) from None
    except ValueError:
        raise InputError("a number has thousands of digits; write inf for no limit", path) from None
    try:
        return _form_of(document, Path(path).parent)
    except InputError as error:
        raise InputError(str(error), path) from None


def save_form(
    path: StrPath, page: str, boxes: Mapping[str, Box], sums: Mapping[str, Sequence[str]] = {}
) -> None:
    """Write a form with `sums` as comments. `page` names its picture, from the folder of `path`."""
    parts = [f"page = {_string(page)}", _RULES_HINT]
    for name, box in boxes.items():
        parts.append(f"[{key_of(name)}]\nbox = {list(map(int, box))}")
        if name in sums:
            parts[-1] += f"\n# sum = [{', '.join(map(_string, sums[name]))}]"
    with replacing(Path(path)) as temporary:
        temporary.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def companions_of(path: Path) -> tuple[Path, Path]:
    """Return where a drafted form has its picture, and any form its preview."""
    return path.with_suffix(".page.jpg"), path.with_suffix(".preview.jpg")


def key_of(name: str) -> str:
    """Return the key under which a form's file has a field."""
    return f"fields.{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else _string(name)}"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def _syntax_error(error: tomli.TOMLDecodeError, path: StrPath) -> InputError:
    cause, number = error.msg, error.lineno
    line = error.doc.split("\n")[number - 1].strip(" \t\r")
    if error.pos >= len(error.doc) and not cause.startswith("Cannot"):
        return InputError(f"the file ends too soon ({cause}); finish or close its last value", path)
    if cause.startswith("Cannot"):  # Declare, overwrite, redefine or mutate.
        problem = "is given twice; rename or delete one"
    elif odd := _TYPOGRAPHY.search(line):
        problem = f"has a word processor's {odd[0]!r}; type plain quotes, spaces and dashes"
    else:
        problem = (
            f"is not TOML ({cause}); write decimals with a point, and put names, patterns, paths "
            "and numbers with leading zeros in 'single quotes'"
        )
    return InputError(f"{quoted(line)} {problem}", path, number)


def _form_of(document: dict[str, Any], folder: Path) -> Form:
    page, tables = document.pop("page", None), document.pop("fields", None)
    if document:
        if (key := next(iter(document))) in _KEYS:
            raise InputError(f"{key} is above the first field; move it under a [fields.NAME]")
        remedy = "give page, and a [fields.NAME] for each field"
        raise InputError(f"the key {quoted(key)} is unknown; {remedy}")
    if not isinstance(tables, dict) or not 0 < len(tables) <= MAX_FIELDS:
        raise InputError(f"fields is not 1 to {MAX_FIELDS:,} tables; start each with [fields.NAME]")
    if page is not None and not isinstance(page, str):
        raise InputError('page is not a text; write it like page = "a.png"')
    if page is not None and not os.path.isfile(folder / page):  # noqa: PTH113 (it never raises)
        raise InputError(f"page is {page!r}, which is no file; name a picture beside this file")

    fields = tuple(_field_of(name, table) for name, table in tables.items())
    owners: dict[Box, str] = {}
    for field in fields:
        if field.box and (owner := owners.setdefault(field.box, field.name)) != field.name:
            raise InputError(f"{key_of(field.name)}.box is that of {key_of(owner)}; give its own")
        if page and not field.box:
            raise InputError(f"{key_of(field.name)} has no box; add {_KEYS['box'].example}")
        if page and field.total:
            raise InputError(f"{key_of(field.name)}.total is for a table's column; use sum")
        if field.box and not page:
            raise InputError(f'{key_of(field.name)} has a box; start the file with page = "a.png"')
    _check_sums({field.name: field.sum for field in fields})
    return Form(fields, folder / page if page else None)


def _field_of(name: str, table: object) -> FormField:
    place = key_of(name)
    if not name.strip() or not isinstance(table, dict):
        raise InputError(f"{place} is not a named table; start it with a line like [fields.roll]")
    values = {}
    for key, value in table.items():
        if key not in _KEYS:
            remedy = "move it to the top" if key == "page" else f"use {', '.join(_KEYS)}"
            if isinstance(value, dict):
                remedy = f"put a name with a point in quotes, as in [{key_of(f'{name}.{key}')}]"
            raise InputError(f"{place}.{key} is unknown; {remedy}")
        shape, expected, example, parse = _KEYS[key]
        try:
            values[key] = parse(msgspec.convert(value, shape))
        except msgspec.ValidationError:
            raise InputError(f"{place}.{key} is not {expected}; write it like {example}") from None
        except ValueError as problem:
            raise InputError(f"{place}.{key} {problem}; write it like {example}") from None
    return FormField(name, **values)


def _check_sums(sums: dict[str, tuple[str, ...]]) -> None:
    for name, parts in sums.items():
        if unknown := [part for part in parts if part not in sums]:
            problem = f"names {quoted(unknown[0])}, which is no field; check its spelling"
            raise InputError(f"{key_of(name)}.sum {problem}")
    try:
        TopologicalSorter(sums).prepare()
    except CycleError as error:
        place = key_of(error.args[1][0])
        raise InputError(f"{place}.sum includes its own total; name only the parts") from None


def _box(edges: tuple[float, ...]) -> Box:
    left, top, right, bottom = (round(edge) for edge in edges)
    if min(right - left, bottom - top) < SMALLEST_BOX:
        raise ValueError(f"is not left, top, right and bottom, {SMALLEST_BOX} pixels apart or more")
    return left, top, right, bottom


def _pattern(pattern: str) -> str:
    pattern_check(pattern)
    return pattern


def _decimal(number: float) -> Decimal:
    if (value := Decimal(str(number))).is_nan():
        raise ValueError("holds 'nan' in place of a number")
    return value


def _range(ends: tuple[float, float]) -> tuple[Decimal, Decimal]:
    least, most = map(_decimal, ends)
    if least > most:
        raise ValueError("does not give the least first")
    return least, most


def _choices(items: tuple[str | float, ...]) -> tuple[str, ...]:
    choices = tuple(str(item).strip() for item in items)
    if odd := [choice for choice in choices if not re.fullmatch(r"[-+.,/:0-9]*[0-9½]", choice)]:
        raise ValueError(f"holds {quoted(odd[0])}, but only numbers are read")
    return choices


def _parts(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(names)) < len(names):
        raise ValueError("names a field twice")
    return names


class _Key(NamedTuple):
    """A key of a field's table. msgspec checks its `shape`, and `parse` what a type cannot say."""

    shape: Any
    expected: str
    example: str
    parse: Callable[[Any], Any]


_FILLED = Meta(min_length=1)
_Edge = Annotated[float, Meta(ge=0, lt=10**6)]
_KEYS = {
    "box": _Key(
        tuple[_Edge, _Edge, _Edge, _Edge],
        "a list of 4 numbers inside the picture",
        "box = [410, 60, 700, 130]",
        _box,
    ),
    "pattern": _Key(Annotated[str, _FILLED], "a text", r"pattern = '\d{4}'", _pattern),
    "range": _Key(
        tuple[int | float, int | float], "a list of 2 numbers", "range = [0, 20]", _range
    ),
    "step": _Key(
        Annotated[int, Meta(gt=0)] | Annotated[float, Meta(ge=1e-100, le=1e100)],
        "a finite number above 0",
        "step = 0.5",
        _decimal,
    ),
    "one_of": _Key(
        Annotated[tuple[str | int | float, ...], _FILLED],
        "a list of numbers",
        'one_of = ["0412", "0413"]',
        _choices,
    ),
    "unique": _Key(bool, "true or false", "unique = true", bool),
    "required": _Key(bool, "true or false", "required = true", bool),
    "total": _Key(bool, "true or false", "total = true", bool),
    "sum": _Key(
        Annotated[tuple[str, ...], _FILLED], "a list of names", 'sum = ["q1", "q2"]', _parts
    ),
}
