"""What the routes are given: parts of the server, and parts of the request."""

from typing import Annotated

from fastapi import Depends, Path, Request

from numerink.errors import InputError
from numerink.page import Box
from numerink.web.review_page import ReviewPage
from numerink.web.session import ReviewSession
from numerink.web.work import Work


async def _session(request: Request) -> ReviewSession:
    session: ReviewSession = request.app.state.session
    return session


async def _work(request: Request) -> Work:
    work: Work = request.app.state.work
    return work


def _page(session: "TheSession", id: str) -> ReviewPage:
    return session.page(id)


async def _box(box: Annotated[str, Path(pattern=r"^[0-9]{1,6}(-[0-9]{1,6}){3}$")]) -> Box:
    left, top, right, bottom = map(int, box.split("-"))
    if left >= right or top >= bottom:
        raise InputError(f"the box {box} is empty; give left-top-right-bottom")
    return left, top, right, bottom


async def _content(request: Request) -> bytes:
    return await request.body()


TheSession = Annotated[ReviewSession, Depends(_session)]
TheWork = Annotated[Work, Depends(_work)]
ThePage = Annotated[ReviewPage, Depends(_page)]
TheBox = Annotated[Box, Depends(_box)]
Content = Annotated[bytes, Depends(_content)]
