"""The web application, and a server for it on loopback."""

import mimetypes
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from numerink.digits.classifier import Classifier
from numerink.errors import InputError, MissingExtraError, NumerinkError

try:
    import uvicorn
    from fastapi import FastAPI, Request, Response
    from fastapi.exceptions import RequestValidationError
    from fastapi.staticfiles import StaticFiles
    from starlette.exceptions import HTTPException
except ImportError as error:
    raise MissingExtraError("web") from error

from numerink.reader.settings import Settings
from numerink.web import routes
from numerink.web.choices import Choices
from numerink.web.corrections.changes import StaleError
from numerink.web.folder import Folder
from numerink.web.guard import AsciiJson, guard, problem
from numerink.web.network import Trace, trace
from numerink.web.routes.given import Content
from numerink.web.session import MissingPageError, ReviewSession
from numerink.web.work import Work

LOOPBACK = "127.0.0.1"
STATIC = Path(__file__).parent / "static"

# Windows' registry may call scripts plain text, which browsers refuse as modules.
mimetypes.add_type("text/javascript", ".js")


@contextmanager
def application(folder: Folder, settings: Settings, network: Classifier) -> Iterator[FastAPI]:
    """Make the application, which holds the folder and starts to read it at once."""
    choices = Choices(folder, settings)
    # FastAPI's documentation pages would load scripts from the network.
    app = FastAPI(
        title="numerink",
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
        default_response_class=AsciiJson,
    )
    app.middleware("http")(guard)
    for kind in NumerinkError, OSError, RequestValidationError, HTTPException:
        app.add_exception_handler(kind, _explain)
    app.include_router(routes.router)

    @app.post("/api/trace")
    def trace_drawing(picture: Content) -> Trace:
        return trace(network, picture)

    app.mount("/", StaticFiles(directory=STATIC, html=True))
    with folder.held():
        app.state.session = ReviewSession(folder)
        with closing(Work(app.state.session, choices)) as app.state.work:
            app.state.work.look()
            yield app


def listen(port: int) -> socket.socket:
    """Open a socket on loopback. Port 0 is any free one."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        raise InputError(f"port {port} is taken or not allowed; give another with --port") from None


def server_for(app: FastAPI) -> uvicorn.Server:
    """Make the server, whose `run` takes a list of sockets."""
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3))


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return problem(error.detail, error.status_code)
        case RequestValidationError():
            first = error.errors()[0]
            if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
                return problem(str(cause), 400)
            return problem(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", 400)
        case MissingPageError() if request.app.state.work.is_reading:
            return problem("that page may not have been read yet; try again", 503)
        case MissingPageError():
            return problem(str(error), 404)
        case StaleError():
            return problem(str(error), 409)
        case OSError():
            return problem(f"a file cannot be used ({error}); check the disk", 500)
    return problem(str(error), 400)
