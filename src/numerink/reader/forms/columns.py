"""Reading tables whose columns a form names."""

from dataclasses import dataclass

from msgspec.structs import replace

from numerink.errors import InputError
from numerink.forms.form import Form
from numerink.nn import Array
from numerink.page import Page, Table
from numerink.reader.pages import PageReader


@dataclass(frozen=True)
class ColumnReader:
    form: Form
    pages: PageReader

    def read(self, picture: Array) -> Page:
        return with_columns_named(self.pages.read(picture), self.form)


def with_columns_named(page: Page, form: Form) -> Page:
    """Name the columns of each table of the form's width. Other writing is read as usual."""
    names, widths = tuple(field.name for field in form.fields), [t.width for t in page.tables]
    if len(names) not in widths:
        found = f" (the widest has {max(widths)})" if widths else ""
        problem = f"no table here has the form's {len(names)} columns{found}"
        raise InputError(f"{problem}; name every column, or read it without a form")
    blocks = (
        replace(block, fields=names)
        if isinstance(block, Table) and block.width == len(names)
        else block
        for block in page.blocks
    )
    return replace(page, blocks=tuple(blocks))
