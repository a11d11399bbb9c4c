"""The API of forms: drafting one, saving it, and choosing which is used."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from fastapi import APIRouter, Response
from PIL import Image

from numerink.errors import InputError
from numerink.files.digests import digest_of
from numerink.files.documents import open_document
from numerink.files.pictures import save_picture
from numerink.nn import Array
from numerink.reader.forms.drafting import drafted
from numerink.reader.model import load_reader
from numerink.reader.pages import PageReader
from numerink.web.forms import DrawnField, form_path, save_drawn_form
from numerink.web.review_page import ReviewPage
from numerink.web.routes.given import ThePage, TheSession, TheWork
from numerink.web.routes.pictures import jpeg


@dataclass
class DrawnForm:
    fields: list[DrawnField]
    picture: Literal["draft", "current"] | None = None
    """Which one the boxes are on: the last draft's, or that of the form in use."""


router = APIRouter(prefix="/api")


@router.get("/form")
def form(session: TheSession, work: TheWork) -> dict[str, Any]:
    used = work.choices.settings.form
    return {
        "name": work.choices.form_name,
        "fields": [DrawnField.of(field) for field in used.fields] if used else [],
        "size": _picture_in(used.page).size if used and used.page else None,
        "files": session.folder.forms(),
    }


@router.get("/form/picture")
def picture(session: TheSession, work: TheWork, is_draft: bool = False) -> Response:
    return jpeg(_picture_of(session, work, is_draft))


@router.post("/form/draft")
def draft(session: TheSession, work: TheWork, start: str = "") -> dict[str, Any]:
    """Draft a blank picture of the form, and its likely fields, from the page `start` on."""
    reader = PageReader(load_reader(work.choices.settings.model))
    made = drafted(_upright_pictures(session.pages_from(start)), reader)
    save_picture(blank := Image.fromarray(made.picture), session.folder.draft)
    tables = replace(reader, turn=0).read(made.picture).tables
    return {
        "size": blank.size,
        "fields": [
            DrawnField(name, box, sum=made.sums.get(name, ())) for name, box in made.boxes.items()
        ],
        "cells": [cell.box for table in tables for cell in table.cells],
    }


@router.put("/form", status_code=201)
def save(session: TheSession, work: TheWork, drawn: DrawnForm) -> dict[str, str]:
    """Save a form, and read all pages by it from now on."""
    picture = _picture_of(session, work, drawn.picture == "draft") if drawn.picture else None
    path = form_path(session.folder, work.choices.stored.own_form)
    save_drawn_form(path, session.folder, picture, drawn.fields)
    work.choices.own(digest_of(path))
    return choose(work, path.name)


@router.put("/form/file")
def choose(work: TheWork, name: str) -> dict[str, str]:
    work.choices.use_form(name or None)
    work.read_again()
    return {"name": name}


@router.post("/pages/{id}/form", status_code=201)
def save_on_page(session: TheSession, page: ThePage, fields: list[DrawnField]) -> dict[str, str]:
    """Save a form with this page for its picture, without using it."""
    save_drawn_form(
        path := form_path(session.folder), session.folder, page.source.picture(), fields
    )
    return {"form": str(path), "folder": str(session.folder.path)}


def _upright_pictures(pages: list[ReviewPage]) -> Iterator[Array]:
    for page in pages:
        with suppress(InputError):  # The page itself says that it cannot be opened.
            kept = page.mender.part(page.source, page.edits.mends).pixels
            yield np.ascontiguousarray(np.rot90(kept, round(page.rotation / 90)))


def _picture_of(session: TheSession, work: TheWork, is_draft: bool) -> Image.Image:
    used = work.choices.settings.form
    if not (path := session.folder.draft if is_draft else used and used.page):
        raise InputError("no form with a picture is in use; draft one")
    return _picture_in(path)


def _picture_in(path: Path) -> Image.Image:
    with open_document(path) as document:
        return document.page(1).picture
