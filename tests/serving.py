"""A real server on loopback, and a stand-in reader whose readings tests can rely on."""

import io
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

import httpx
from made_up import cell, page_of
from msgspec.structs import replace
from PIL import Image

from numerink.batch import jobs
from numerink.page import Line
from numerink.reader.forms.columns import with_columns_named
from numerink.reader.pipeline import Pipeline
from numerink.reader.settings import Settings
from numerink.records import Layout
from numerink.web.folder import Folder
from numerink.web.network import load_dense
from numerink.web.server import application, listen, server_for

SIZE = 600, 400


class GridReader:
    """Reads one table on any page. It is unsure of two cells, until it is taught."""

    def __init__(self, settings):
        self.settings = settings

    def read(self, picture):
        seven, three = ({text: 0.5, "?": 0.3} for text in "73")
        rows = [["12", seven, ""], [three, "6", "4.5"]]
        if self.settings.model.name == "taught.safetensors":
            rows = [["13", "75", ""], ["8", "6", "4.5"]]
        page = page_of(["?", "?", "?"], *rows)
        page = replace(page, blocks=(*page.blocks, Line((replace(cell("2024", 6), row=1),))))
        form = self.settings.form
        return with_columns_named(page, form) if form else page


@dataclass(frozen=True)
class GridSettings(Settings):
    def pipeline(self):
        if self.layout is Layout.FIELD:
            return super().pipeline()
        return Pipeline(GridReader(self), self.checks)


class SameProcess:
    """Stands in for the worker processes, which take seconds to start."""

    capacity = 1

    def __init__(self, count):
        pass

    def start(self, work, *args):
        return lambda: work(*args)

    def close(self):
        jobs._pipeline_of_worker.cache_clear()
        jobs._opener_of_worker().close()


def png(shade=255):
    content = io.BytesIO()
    Image.new("L", SIZE, shade).save(content, "PNG")
    return content.getvalue()


def settled(client):
    """The state, once reading and teaching are over."""
    for _ in range(6000):
        if not (state := client.get("/api/state").json())["activity"]:
            return state
        time.sleep(0.03)
    raise TimeoutError(state)


@contextmanager
def served(path, settings=GridSettings(), port=0, waits=True):
    """Gives a client of the server, once it has read the folder if it `waits`."""
    with (
        patch("numerink.batch.workers.Workers", SameProcess),
        patch("numerink.batch.jobs._keep_to_one_thread"),
        listen(port) as socket,
        application(Folder(path), settings, load_dense()) as app,
    ):
        server, address = server_for(app), f"http://127.0.0.1:{socket.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[socket]])
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                if waits:
                    settled(client)
                yield client
        finally:
            server.should_exit = True
            thread.join()
