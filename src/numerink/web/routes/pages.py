"""The API of one page: its cells, its pictures, its corrections and its mends."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from fastapi import APIRouter, Response

from numerink.errors import InputError
from numerink.files.documents import Scan
from numerink.page import outline_of
from numerink.records import Layout, readings_of
from numerink.web.corrections.changes import Change
from numerink.web.mending.mends import Mends
from numerink.web.mending.meshes import Points
from numerink.web.mending.regridding import without_covered
from numerink.web.review_page import ReviewPage
from numerink.web.routes.given import TheBox, ThePage, TheSession
from numerink.web.routes.pictures import CROP_SIDE, crop_in, jpeg


@dataclass
class Typed:
    text: str | None


router = APIRouter(prefix="/api/pages/{id}")


def summary(page: ReviewPage) -> dict[str, Any]:
    return {
        "id": page.id,
        "name": page.name,
        "doubtful": page.doubt_count,
        "error": page.error,
        "is_counted": page.is_counted,
        "copy_of": page.copy_of,
        "carried": page.edits.carried,
    }


@router.get("")
def cells(session: TheSession, id: str) -> dict[str, Any]:
    page = session.page(id)
    try:
        size, error = page.source.picture().size, page.error
    except InputError as problem:
        size, error = None, page.error or str(problem)
    return summary(page) | {
        "error": error,
        "size": size,
        "rotation": page.rotation,
        "is_sheet": page.is_sheet,
        "mends": asdict(page.edits.mends),
        "grids": page.grids,
        "records": page.records,
    }


@router.get("/picture")
def picture(page: ThePage) -> Response:
    return jpeg(page.source.picture())


@router.get("/boxes/{box}/picture")
def crop(page: ThePage, box: TheBox) -> Response:
    return jpeg(crop_in(page, box), CROP_SIDE)


@router.get("/boxes/{box}/guess")
def guess(page: ThePage, box: TheBox) -> dict[str, Any]:
    """Read a box that a person has dragged, and tell what it would change."""
    host, covered = page.cells_under(box)
    settings = replace(page.mender.settings, layout=Layout.FIELD, form=None, turn=None, words=False)
    scan, (file, number, _) = Scan(crop_in(page, box)), page.source
    (reading,) = readings_of(settings.pipeline().read(scan, file, number))
    place = next((record for record in page.records if host and record["box"] == host.box), {})
    where = {name: place.get(name) for name in ("table", "row", "column", "field")}
    texts = [text for cell in covered if (text := cell.value.text)]
    return replace(reading, box=box, outline=None).as_json() | where | {"replaces": texts}


@router.get("/boxes/{box}/grid")
def grid(page: ThePage, box: TheBox) -> Points:
    """Propose the lines that a table in this box seems to have."""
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


@router.delete("/carried")
def acknowledge(session: TheSession, id: str) -> dict[str, Any]:
    session.acknowledge(id)
    return cells(session, id)
