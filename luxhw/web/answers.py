"""Where messages become words, in the reader's language, on their way to a page or a script."""

import asyncio
import json
from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from luxhw.engine.languages import catalogues, known_language, translations
from luxhw.engine.rules import Json
from luxhw.messages import Message

# The language of the request or socket that is being served.
language = ContextVar("language", default="en")
_PIECE_BYTES = 32 * 1024


def language_for(request: HTTPConnection, household: str) -> str:
    """What the request or its device names, else the household's, else the browser's."""
    named = request.query_params.get("language", ""), request.cookies.get("luxhw-language", "")
    # Browsers list their languages from the best down.
    browser = [
        tag.partition(";")[0] for tag in request.headers.get("accept-language", "").split(",")
    ]
    return next(filter(None, map(known_language, [*named, household, *browser])), "en")


async def page_catalogue(request: Request) -> Response:
    """What the page's own scripts say. It is empty for English."""
    found = await asyncio.to_thread(_page_sentences, language.get())
    return Answer(found, headers={"Cache-Control": "no-cache"})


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


def in_words(message: Message) -> str:
    return message.render(translations(language.get()))


def to_json(content: object) -> str:
    return json.dumps(content, default=in_words, separators=(",", ":"))


class Answer(JSONResponse):
    def render(self, content: object) -> bytes:
        return to_json(content).encode()


def download(data: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    """A file to save. In pieces, as the listener drops a client that is slow over any one."""
    pieces = (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(len(data)),
        "Cache-Control": "no-store",
    }
    return StreamingResponse(pieces, headers=headers, media_type=media_type)


class HttpError(HTTPException):
    """An error that the page shows, translated. For scripts alone, raise `HTTPException`."""

    def __init__(self, status: int, reason: Message, headers: Mapping[str, str] | None = None):
        super().__init__(status, in_words(reason), headers)
