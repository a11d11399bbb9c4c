"""A real server on loopback, and a stand-in reader whose readings tests can rely on."""

import io
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace

import httpx
from made_up import grid, reading
from PIL import Image

from numerink.reader.settings import Settings
from numerink.web.folder import Folder
from numerink.web.network import load_dense
from numerink.web.server import application, listen, server_for

SIZE = 600, 400


class GridReader:
    """Reads one table on any page. The darker the page, the less sure it is of two cells."""

    def __init__(self, is_taught):
        self.is_taught = is_taught

    def read(self, picture, file, page):
        rows = ("w|w|w", "13|75|", "8|6|4.5") if self.is_taught else ("w|w|w", "12|7?|", "3?|6|4.5")
        shade = picture.convert("L").getpixel((0, 0))
        readings = [*grid(*rows, file=file, page=page), reading("2024", 6, 1, None, file, page)]
        readings[-1] = replace(readings[-1], row=1)
        return [replace(r, confidence=(shade + 100 * r.row) / 1000) for r in readings]


@dataclass(frozen=True)
class GridSettings(Settings):
    def page_reader(self):
        return GridReader(self.model.name == "taught.safetensors")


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
def served(path, settings=GridSettings(), port=0):
    """Gives a client of the server."""
    with listen(port) as socket, application(Folder(path), settings, settings, load_dense()) as app:
        server, address = server_for(app), f"http://127.0.0.1:{socket.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[socket]])
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                settled(client)
                yield client
        finally:
            server.should_exit = True
            thread.join()
