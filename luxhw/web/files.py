"""The page's own files, and the art."""

import asyncio
import re
from hashlib import sha256
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

_HERE = Path(__file__).parent
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
# No dots but the one, so no way out of the folder.
_NAME = r"([a-z]{1,20}/)?[A-Za-z0-9-]{1,40}\.(html|js|css|svg)"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Kept, but checked each time, so that an update shows at once.
    "Cache-Control": "no-cache",
}


def routes() -> list[BaseRoute]:
    return [Route("/", _index), Route("/page/{name:path}", _page), Route("/art/{name}", _art)]


async def _index(request: Request) -> Response:
    return await _file(request, _HERE / "page", "index.html")


async def _page(request: Request) -> Response:
    return await _file(request, _HERE / "page", request.path_params["name"])


async def _art(request: Request) -> Response:
    return await _file(request, _HERE.parent / "art", request.path_params["name"])


async def _file(request: Request, folder: Path, name: str) -> Response:
    path = folder / name
    content = await asyncio.to_thread(_read, path) if re.fullmatch(_NAME, name) else None
    if content is None:
        raise HTTPException(404, "There is no such file. The page is at /.")
    headers = _HEADERS | {"ETag": f'"{sha256(content).hexdigest()[:16]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_TYPES[path.suffix])


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
