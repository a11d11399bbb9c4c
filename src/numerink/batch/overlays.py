"""Where the overlay of each page is saved."""

from pathlib import Path

from numerink.batch.stack import ReadPage
from numerink.errors import InputError
from numerink.files.documents import PageOpener
from numerink.files.pictures import PICTURE_SUFFIXES, save_picture
from numerink.files.results.overlay import draw_overlay
from numerink.records import Status


def save_overlay(page: ReadPage, target: Path, opener: PageOpener) -> None:
    """`target` is a picture for a lone page, or else a folder for a picture of each."""
    first = page.readings[0]
    is_picture = target.suffix.lower() in PICTURE_SUFFIXES
    if is_picture and page.total > 1:
        raise InputError(f"there are {page.total:,} pages; name a folder for the overlays", target)
    if first.status is Status.ERROR:
        return
    if not is_picture:
        # The number keeps the stack's order, and two folders' `1.jpg` apart.
        place = f"{page.done:0{len(str(page.total))}}"
        target /= f"{place}-{Path(first.file).stem[:60]}-page{first.page}.jpg"
    picture = opener.page(first.file, first.page or 1).picture
    save_picture(draw_overlay(picture, page.readings), target)
