"""The API of one page: its cells, its pictures and its corrections."""

import io
from dataclasses import dataclass, replace
from typing import Any

from fastapi import APIRouter, Response
from PIL import Image

from numerink.errors import InputError
from numerink.reader.model import load_reader
from numerink.reader.page import PageReader
from numerink.records import Layout
from numerink.web.corrections import Correction
from numerink.web.desk import Page
from numerink.web.forms import DrawnField, save_drawn_form
from numerink.web.given import TheBox, TheDesk, ThePage, TheWork

LONGEST_TEXT = 200
PICTURE_SIDE = 2400
CROP_SIDE = 1000


@dataclass
class Typed:
    text: str | None


router = APIRouter(prefix="/api/pages/{id}")


def summary(page: Page) -> dict[str, Any]:
    return {"id": page.id, "name": page.name, "doubtful": len(page.doubtful), "error": page.error}


@router.get("")
def cells(desk: TheDesk, page: ThePage) -> dict[str, Any]:
    page = desk.page(page.id) or page
    size = None if page.error else desk.picture(page).size
    return summary(page) | {"size": size, "records": [cell.as_json() for cell in page.cells]}


@router.get("/picture")
def picture(desk: TheDesk, page: ThePage) -> Response:
    return _jpeg(desk.picture(page), PICTURE_SIDE)


@router.get("/boxes/{box}/picture")
def crop(desk: TheDesk, page: ThePage, box: TheBox) -> Response:
    return _jpeg(desk.crop(page, box), CROP_SIDE)


@router.get("/boxes/{box}/guess")
def guess(desk: TheDesk, work: TheWork, page: ThePage, box: TheBox) -> dict[str, Any]:
    """What the reader makes of a box that a person has dragged."""
    reader = PageReader(load_reader(work.settings.model), Layout.FIELD, work.settings.threshold)
    first = page.readings[0]
    (reading,) = reader.read(desk.crop(page, box), first.file, first.page or 1)
    return replace(reading, box=box).as_json()


@router.put("/boxes/{box}")
def correct(desk: TheDesk, page: ThePage, box: TheBox, typed: Typed) -> dict[str, Any]:
    text = typed.text and " ".join(typed.text.split())
    if text and (len(text) > LONGEST_TEXT or not text.isprintable()):
        raise InputError(f"a cell holds up to {LONGEST_TEXT} visible characters; type it again")
    desk.correct(page, Correction(box, text))
    return cells(desk, page)


@router.delete("/boxes/{box}")
def take_back(desk: TheDesk, page: ThePage, box: TheBox) -> dict[str, Any]:
    desk.take_back(page, box)
    return cells(desk, page)


@router.post("/form", status_code=201)
def form(desk: TheDesk, page: ThePage, fields: list[DrawnField]) -> dict[str, str]:
    path = save_drawn_form(desk.folder, desk.picture(page), page.readings[0].rotation, fields)
    return {"form": str(path), "folder": str(desk.folder.path)}


def _jpeg(picture: Image.Image, side: int) -> Response:
    scale, content = min(1, side / max(picture.size)), io.BytesIO()
    size = [max(1, round(scale * length)) for length in picture.size]
    picture.resize(size, reducing_gap=2).save(content, "JPEG", quality=88)
    return Response(content.getvalue(), media_type="image/jpeg")
