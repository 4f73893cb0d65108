"""The page's own files and sentences, the games' panels, and the art."""

import html
import mimetypes
import zlib
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.staticfiles import StaticFiles

from luxhw.engine.installed import installed
from luxhw.engine.languages import catalogues, translations
from luxhw.engine.rules import Json
from luxhw.messages import say
from luxhw.web.answers import Answer, in_words, language

_HERE = Path(__file__).resolve().parent
# Windows may call a script plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")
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
    """Starlette runs a plain function in a thread, where it may read the card."""
    games = installed().games.values()
    return [
        Route("/", _index),
        Route("/page/words.json", _words),
        Route("/page/panels.json", _panels),
        _folder("/page", _HERE / "page"),
        *(_folder(f"/games/{game.id}", game.folder / "page") for game in games),
        *(_folder(f"/art/{game.id}", game.folder / "art") for game in games),
        Route("/art/{name:path}", _no_file),
    ]


def _index(request: Request) -> Response:
    """No script can translate the line that says that scripts are off."""
    line = in_words(say("This page needs JavaScript. The boards play on without it."))
    page = (_HERE / "page/index.html").read_text("utf-8")
    page = page.replace("<noscript>", f"<noscript>{html.escape(line)}")
    headers = _HEADERS | {"ETag": f'"{zlib.crc32(page.encode())}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return HTMLResponse(page, headers=headers)


def _words(request: Request) -> Response:
    """What the page's own scripts say. It is empty for English."""
    return Answer(_page_sentences(language.get()), headers={"Cache-Control": "no-cache"})


@cache
def _page_sentences(code: str) -> Json:
    """Each plural has its `forms`, and `picks`: a digit for the form of each count below 200."""
    words, texts, plurals = translations(code), {}, {}
    for entry in (entry for catalogue in catalogues(code) for entry in catalogue):
        if not any(file.endswith(".js") for file, _ in entry.occurrences):
            continue
        if entry.msgid_plural:
            said = [words.ngettext(entry.msgid, entry.msgid_plural, n) for n in range(200)]
            forms = list(dict.fromkeys(said))
            picks = "".join(str(forms.index(form)) for form in said)
            plurals[entry.msgid] = {"forms": forms, "picks": picks}
        else:
            texts[entry.msgid] = words.gettext(entry.msgid)
    return {"language": code, "texts": texts, "plurals": plurals}


def _panels(request: Request) -> Response:
    """A mode's panel is `page/MODE.js` in its game's folder, styled by `page/GAME.css`."""
    panels = []
    for game in installed().games.values():
        urls = {path.name: f"/games/{game.id}/{path.name}" for path in game.folder.glob("page/*")}
        style = urls.get(f"{game.id}.css")
        for mode in game.modes():
            if script := urls.get(f"{mode.id}.js"):
                panels.append({"mode": mode.id, "script": script, "style": style})
    return Answer(panels, headers=_HEADERS)


async def _no_file(request: Request) -> Response:
    raise HTTPException(404, "There is no such file. The page is at /.")


def _folder(path: str, folder: Path) -> Route:
    """A game need not have the folder."""
    files = StaticFiles(directory=folder, check_dir=False)

    async def serve(request: Request) -> Response:
        try:
            response = await files.get_response(request.path_params["name"], request.scope)
        except HTTPException:
            return await _no_file(request)
        response.headers.update(_HEADERS)
        return response

    return Route(f"{path}/{{name:path}}", serve)
