"""The API of one page: its cells, its pictures and its corrections."""

import io
from dataclasses import dataclass, replace
from typing import Any

from fastapi import APIRouter, Response
from PIL import Image

from numerink.errors import InputError
from numerink.files.documents import Scan
from numerink.records import Layout, readings_of
from numerink.web.forms import DrawnField, save_drawn_form
from numerink.web.given import TheBox, ThePage, TheSession, TheWork
from numerink.web.session import ReviewPage

LONGEST_TEXT = 200
PICTURE_SIDE = 2400
CROP_SIDE = 1000


@dataclass
class Typed:
    text: str | None


router = APIRouter(prefix="/api/pages/{id}")


def summary(page: ReviewPage) -> dict[str, Any]:
    return {"id": page.id, "name": page.name, "doubtful": len(page.doubtful), "error": page.error}


@router.get("")
def cells(session: TheSession, page: ThePage) -> dict[str, Any]:
    page = session.page(page.id) or page
    size = None if page.error else session.picture(page).size
    checks = {box: {"check": answer.check} for box, answer in page.answers.items()}
    records = [r.as_json() | (checks.get(r.box, {}) if r.box else {}) for r in page.readings]
    return summary(page) | {"size": size, "records": records}


@router.get("/picture")
def picture(session: TheSession, page: ThePage) -> Response:
    return _jpeg(session.picture(page), PICTURE_SIDE)


@router.get("/boxes/{box}/picture")
def crop(session: TheSession, page: ThePage, box: TheBox) -> Response:
    return _jpeg(session.crop(page, box), CROP_SIDE)


@router.get("/boxes/{box}/guess")
def guess(session: TheSession, work: TheWork, page: ThePage, box: TheBox) -> dict[str, Any]:
    """What the reader makes of a box that a person has dragged."""
    settings = replace(work.settings, layout=Layout.FIELD, form=None, turn=None)
    scan = Scan(session.crop(page, box))
    (reading,) = readings_of(settings.pipeline().read(scan, page.read.file, page.read.number or 1))
    return replace(reading, box=box).as_json()


@router.put("/boxes/{box}")
def correct(session: TheSession, page: ThePage, box: TheBox, typed: Typed) -> dict[str, Any]:
    text = typed.text and " ".join(typed.text.split())
    if text and (len(text) > LONGEST_TEXT or not text.isprintable()):
        raise InputError(f"a cell holds up to {LONGEST_TEXT} visible characters; type it again")
    session.correct(page, box, text)
    return cells(session, page)


@router.delete("/boxes/{box}")
def take_back(session: TheSession, page: ThePage, box: TheBox) -> dict[str, Any]:
    session.take_back(page, box)
    return cells(session, page)


@router.post("/form", status_code=201)
def form(session: TheSession, page: ThePage, fields: list[DrawnField]) -> dict[str, str]:
    path = save_drawn_form(session.folder, session.picture(page), page.readings[0].rotation, fields)
    return {"form": str(path), "folder": str(session.folder.path)}


def _jpeg(picture: Image.Image, side: int) -> Response:
    scale, content = min(1, side / max(picture.size)), io.BytesIO()
    size = [max(1, round(scale * length)) for length in picture.size]
    picture.resize(size, reducing_gap=2).save(content, "JPEG", quality=88)
    return Response(content.getvalue(), media_type="image/jpeg")
