"""The API of the folder as a whole: its state, its queue, uploads, teaching and results."""

import heapq
import json
from contextlib import closing
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, HTTPException, Query, Response

from numerink.files.atomic import scratch_folder
from numerink.files.documents import PageOpener
from numerink.files.results.columns import parse_columns
from numerink.files.results.crops import cropper
from numerink.files.results.formats import ENDINGS
from numerink.files.results.writer import Writer
from numerink.reader.api import read
from numerink.reader.teaching import FEWEST_EXAMPLES
from numerink.web.corrections.changes import Change
from numerink.web.guard import LARGEST_UPLOAD
from numerink.web.routes.given import Content, TheSession, TheWork
from numerink.web.routes.pages import summary

NOTICES_SENT = 20
LONGEST_NOTICE = 300
SECONDS_BETWEEN_LOOKS = 1.5

Limit = Annotated[int, Query(ge=0, le=10**9)]

router = APIRouter(prefix="/api")


@router.get("/state")
def state(session: TheSession, work: TheWork) -> dict[str, Any]:
    work.look(unless_within=SECONDS_BETWEEN_LOOKS)
    # First, so that whoever sees no activity also sees all that the last job did.
    activity, choices = work.activity, work.choices
    return {
        "activity": activity,
        "problem": work.problem,
        "notices": session.store.notices + choices.notices,
        "version": session.version,
        "can_undo": bool(session.steps),
        "form": choices.form_name,
        "lesson": msgspec.to_builtins(choices.stored.lesson),
        "kept_lesson": msgspec.to_builtins(choices.stored.kept_lesson),
        "is_taught": choices.is_taught,
        "has_taught": session.folder.taught_reader.exists(),
        "examples": session.store.example_count,
        "fewest_examples": FEWEST_EXAMPLES,
        "largest_upload": LARGEST_UPLOAD,
        "folder": session.folder.path.resolve().name,
        "pages": [summary(page) for page in session.pages],
    }


@router.get("/queue")
def queue(session: TheSession, limit: Limit = 1000, start: str = "") -> dict[str, Any]:
    """List the doubtful cells, page by page from the page `start` on, and column by column."""
    pages = session.pages_from(start)
    cells = ({"page": page.id, "record": record} for page in pages for record in page.doubtful)
    return {"total": sum(page.doubt_count for page in pages), "cells": [*islice(cells, limit)]}


@router.get("/sure")
def sure(session: TheSession, limit: Limit = 50) -> dict[str, Any]:
    """List the unchecked cells with no doubt: words among numbers, then the least sure numbers."""
    pages, cells = session.pages, []
    unseen = (
        (bool(value.text), value.confidence, n, place)
        for n, page in enumerate(pages)
        for place, value in page.unseen.items()
    )
    least = sorted((n, place) for *_, n, place in heapq.nsmallest(limit, unseen))
    for n, own in groupby(least, itemgetter(0)):
        records = pages[n].records
        chosen = sorted((records[place] for _, place in own), key=itemgetter("rank"))
        cells += [{"page": pages[n].id, "record": record} for record in chosen]
    return {"total": sum(len(page.unseen) for page in pages), "cells": cells}


@router.post("/changes", status_code=204)
def change(session: TheSession, changes: list[Change]) -> None:
    session.correct(changes)


@router.post("/undo")
def undo(session: TheSession) -> dict[str, Any]:
    step = session.undo()
    pages = sorted(session.pages, key=lambda page: bool(page.copy_of))
    return {"page": next((p.id for p in pages if p.key in step.before), None), "box": step.box}


@router.post("/files", status_code=202)
def upload(session: TheSession, work: TheWork, name: str, content: Content) -> dict[str, str]:
    file = session.folder.add(content, name)
    work.look()
    return {"name": Path(file).name}


@router.post("/read")
def read_once(work: TheWork, content: Content, name: str = "") -> list[dict[str, Any]]:
    """Return the records of a file, of which nothing is kept."""
    readings = read(content, **vars(work.choices.settings))
    return [replace(reading, file=name).as_json() for reading in readings]


@router.post("/teach", status_code=202)
def teach(session: TheSession, work: TheWork) -> dict[str, Any]:
    if activity := work.activity:
        raise HTTPException(409, f"numerink is still {activity.kind}; wait for it to end")
    work.teach()
    return state(session, work)


@router.put("/reader")
def choose_reader(session: TheSession, work: TheWork, is_taught: bool) -> dict[str, Any]:
    work.choices.use_taught(is_taught)
    work.read_again()
    return state(session, work)


@router.get("/results.{ending}")
def results(
    session: TheSession,
    work: TheWork,
    ending: Literal["xlsx", "csv", "jsonl", "txt"],
    columns: str = "",
    decimal_mark: Literal[".", ",", ""] = "",
) -> Response:
    work.look()
    if work.is_reading:
        raise HTTPException(409, "some pages are still being read; wait, so that none is left out")
    if not (pages := [page for page in session.pages if page.is_counted]):
        raise HTTPException(409, "there are no pages yet; add a photo or a PDF")
    named, form = parse_columns(columns) if columns else [], work.choices.settings.form
    writer = Writer(
        ENDINGS[f".{ending}"], form.columns(named) if form else named, decimal_mark or None
    )
    digests = {page.source.file: page.source.digest for page in pages}
    with scratch_folder() as folder, closing(PageOpener()) as opener:
        path = folder / f"results.{ending}"
        crop = cropper(lambda file, number: opener.page(file, number, digests[file]))
        notices = writer.save([page.result for page in pages], path, crop)
        headers = {
            "Content-Disposition": f"attachment; filename={path.name}",
            "Numerink-Notices": json.dumps([n[:LONGEST_NOTICE] for n in notices[:NOTICES_SENT]]),
        }
        return Response(path.read_bytes(), 200, headers, "application/octet-stream")
