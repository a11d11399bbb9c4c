"""The API of the folder as a whole: its state, its queue, uploads, teaching and results."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response

from numerink.files.documents import PageOpener
from numerink.files.results.columns import parse_columns
from numerink.files.results.crops import cropper
from numerink.files.results.formats import ENDINGS
from numerink.files.results.writer import Writer
from numerink.reader.api import read
from numerink.reader.teaching import FEWEST_EXAMPLES
from numerink.web.given import Content, TheSession, TheWork
from numerink.web.guard import LARGEST_UPLOAD
from numerink.web.page_routes import summary

NOTICES_SENT = 20
LONGEST_NOTICE = 300

router = APIRouter(prefix="/api")


@router.get("/state")
def state(session: TheSession, work: TheWork) -> dict[str, Any]:
    return {
        # First, so that whoever sees no activity also sees all that the last job did.
        "activity": work.activity,
        "problem": work.problem,
        "lesson": work.lesson,
        "is_taught": work.settings.model == session.folder.taught_reader,
        "examples": session.store.example_count,
        "fewest_examples": FEWEST_EXAMPLES,
        "largest_upload": LARGEST_UPLOAD,
        "folder": session.folder.path.resolve().name,
        "pages": [summary(page) for page in session.pages],
    }


@router.get("/queue")
def queue(session: TheSession, limit: Annotated[int, Query(ge=0)] = 1000) -> dict[str, Any]:
    doubtful = session.queue()
    cells = [{"page": page.id, "record": reading.as_json()} for page, reading in doubtful[:limit]]
    return {"total": len(doubtful), "cells": cells}


@router.post("/files", status_code=202)
def upload(session: TheSession, work: TheWork, name: str, content: Content) -> dict[str, str]:
    file = session.folder.add(content, name)
    work.read([file])
    return {"name": Path(file).name}


@router.post("/read")
def read_once(work: TheWork, content: Content, name: str = "") -> list[dict[str, Any]]:
    """The records of a file, of which nothing is kept."""
    readings = read(content, **vars(work.settings))
    return [replace(reading, file=name).as_json() for reading in readings]


@router.post("/teach", status_code=202)
def teach(session: TheSession, work: TheWork) -> dict[str, Any]:
    if work.activity:
        raise HTTPException(409, f"numerink is still {work.activity.kind}; wait for it to end")
    work.teach()
    return state(session, work)


@router.get("/results.{ending}")
def results(
    session: TheSession,
    work: TheWork,
    ending: Literal["xlsx", "csv", "jsonl", "txt"],
    columns: str = "",
    decimal_mark: Literal[".", ",", ""] = "",
) -> Response:
    if work.is_reading:
        raise HTTPException(409, "some pages are still being read; wait, so that none is left out")
    if not (pages := [page.result for page in session.pages]):
        raise HTTPException(409, "there are no pages yet; add a photo or a PDF")
    named = parse_columns(columns) if columns else []
    if work.settings.form:
        named = work.settings.form.columns(named)
    writer = Writer(ENDINGS[f".{ending}"], named, decimal_mark or None)
    with TemporaryDirectory() as folder, closing(PageOpener()) as opener:
        path = Path(folder, f"results.{ending}")
        notices = writer.save(pages, path, cropper(opener.page))
        headers = {
            "Content-Disposition": f"attachment; filename={path.name}",
            "Numerink-Notices": json.dumps([n[:LONGEST_NOTICE] for n in notices[:NOTICES_SENT]]),
        }
        return Response(path.read_bytes(), 200, headers, "application/octet-stream")
