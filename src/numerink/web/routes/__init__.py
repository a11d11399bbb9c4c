"""The JSON API. docs/browser.md lists its requests."""

from fastapi import APIRouter

from numerink.web.routes import folder, forms, pages, training

router = APIRouter()
for part in folder, forms, pages, training:
    router.include_router(part.router)
