"""Any site that the user has open can send requests to loopback. Only our own page is heard."""

import json
import re
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

LARGEST_UPLOAD = 200 * 10**6  # Bytes.

# Any port, since an SSH tunnel may change it. A site that points its own name here fails.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class AsciiJson(JSONResponse):
    """Escaped, because a file's name may hold bytes that UTF-8 cannot."""

    def render(self, content: object) -> bytes:
        return json.dumps(content).encode()


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _refusal(request) or await answer(request)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def problem(message: str, status: int) -> Response:
    return AsciiJson({"error": message}, status)


def _refusal(request: Request) -> Response | None:
    headers, host = request.headers, request.headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return problem("this server has no such name; open it as 127.0.0.1 or localhost", 403)
    # A link from elsewhere may open the page itself, which changes nothing.
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    own = f"http://{host}"
    if headers.get("origin", own) != own or (is_foreign and request.url.path != "/"):
        return problem("another site sent this request; use numerink's own page", 403)
    if "transfer-encoding" in headers:
        return problem("the request does not state its size; send a Content-Length", 411)
    if int(headers.get("content-length", 0)) > LARGEST_UPLOAD:
        return problem(f"the file is larger than {LARGEST_UPLOAD // 10**6} MB; split it", 413)
    return None
