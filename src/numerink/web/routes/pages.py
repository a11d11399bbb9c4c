"""The API of one page: its cells, its pictures, its corrections and its mends."""

import io
from dataclasses import asdict, dataclass, replace
from typing import Any

from fastapi import APIRouter, Response
from PIL import Image

from numerink.errors import InputError
from numerink.files.documents import Scan
from numerink.files.results.crops import crop_of
from numerink.page import Box, Page, Status, outline_of
from numerink.records import Layout, Reading, readings_of
from numerink.web.corrections.changes import Change, Correcting
from numerink.web.mending.mender import Mends
from numerink.web.mending.meshes import Mesh, Points
from numerink.web.mending.regridding import without_covered
from numerink.web.review_page import ReviewPage
from numerink.web.routes.given import TheBox, ThePage, TheSession
from numerink.web.session import ReviewSession

PICTURE_SIDE = 2400
CROP_SIDE = 1000


@dataclass
class Typed:
    text: str | None


router = APIRouter(prefix="/api/pages/{id}")


def summary(page: ReviewPage) -> dict[str, Any]:
    return {
        "id": page.id,
        "name": page.name,
        "doubtful": len(page.doubtful),
        "error": page.error,
        "is_counted": page.is_counted,
        "copy_of": page.copy_of,
    }


@router.get("")
def cells(session: TheSession, id: str) -> dict[str, Any]:
    page = session.page(id)
    try:
        size, error = session.picture(page).size, page.error
    except InputError as problem:
        size, error = None, page.error or str(problem)
    return summary(page) | {
        "error": error,
        "key": page.key,
        "size": size,
        "rotation": page.rotation,
        "is_sheet": page.is_sheet,
        "mends": asdict(page.edits.mends),
        "grids": _grids_of(page),
        "records": page.records,
    }


@router.get("/picture")
def picture(session: TheSession, page: ThePage) -> Response:
    return jpeg(session.picture(page), PICTURE_SIDE)


@router.get("/boxes/{box}/picture")
def crop(session: TheSession, page: ThePage, box: TheBox) -> Response:
    return jpeg(_crop(session, page, box), CROP_SIDE)


@router.get("/boxes/{box}/guess")
def guess(session: TheSession, page: ThePage, box: TheBox) -> dict[str, Any]:
    """What the reader makes of a box that a person has dragged, and the cell that it would fill."""
    host = Correcting(page, ()).cell_for(box)
    settings = replace(page.mender.settings, layout=Layout.FIELD, form=None, turn=None, words=False)
    scan, (file, number, _) = Scan(_crop(session, page, box)), page.source
    (reading,) = readings_of(settings.pipeline().read(scan, file, number))
    place = next((record for record in page.records if host and record["box"] == host.box), {})
    where = {name: place.get(name) for name in ("table", "row", "column", "field")}
    return replace(reading, box=box, outline=None).as_json() | where


@router.get("/boxes/{box}/grid")
def grid(page: ThePage, box: TheBox) -> Points:
    """The lines that a table in this box seems to have."""
    return page.mender.proposed_grid(page.source, page.edits.mends, outline_of(box, page.rotation))


@router.put("/boxes/{box}")
def correct(session: TheSession, id: str, box: TheBox, typed: Typed) -> dict[str, Any]:
    session.correct([Change(id, box, typed.text)])
    return cells(session, id)


@router.delete("/boxes/{box}")
def take_back(session: TheSession, id: str, box: TheBox) -> dict[str, Any]:
    session.correct([Change(id, box, None, takes_back=True)])
    return cells(session, id)


@router.put("/mends")
def mend(session: TheSession, id: str, mends: Mends) -> dict[str, Any]:
    session.mend(id, replace(mends, grids=without_covered(mends.grids)))
    return cells(session, id)


@router.put("/counted")
def count(session: TheSession, id: str, is_counted: bool) -> dict[str, Any]:
    session.count(id, is_counted)
    return cells(session, id)


@router.post("/earlier")
def settle(session: TheSession, id: str, carries: bool) -> dict[str, int]:
    kept, total = session.settle(id, carries)
    return {"carried": kept, "total": total}


def jpeg(picture: Image.Image, side: int) -> Response:
    scale, content = min(1, side / max(picture.size)), io.BytesIO()
    size = [max(1, round(scale * length)) for length in picture.size]
    picture.resize(size, reducing_gap=2).save(content, "JPEG", quality=88)
    return Response(content.getvalue(), media_type="image/jpeg")


def _crop(session: ReviewSession, page: ReviewPage, box: Box) -> Image.Image:
    outline = page.outlines.get(box)
    place = Reading("", 1, 1, 1, 1, "", 1, Status.OK, box, rotation=page.rotation, outline=outline)
    if not (crop := crop_of(session.picture(page), place)):
        raise InputError("that box is off the picture; drag one inside it", page.name)
    return crop


def _grids_of(page: ReviewPage) -> list[Points]:
    """Return the lines that a person can move."""
    mends = page.edits.mends
    if page.is_sheet:
        return [mends.fields_at] if mends.fields_at else []
    if isinstance(page.mended, Page):
        return [Mesh.of(table).rounded() for table in page.mended.tables]
    return list(mends.grids)
