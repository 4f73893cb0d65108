"""Where messages and errors become words, in the reader's language, for a page or a script."""

import json
import logging
from collections.abc import Mapping
from contextvars import ContextVar

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response, StreamingResponse

from luxhw.engine.languages import known_language, translations
from luxhw.errors import LuxError, Refused, SettingError
from luxhw.messages import Message, say
from luxhw.parents.denied import Denied

log = logging.getLogger(__name__)

# The language of the request or socket that is being served.
language = ContextVar("language", default="en")
PIN_HEADER = "Luxhw-Pin"
_PIECE_BYTES = 32 * 1024
_UNUSABLE = say("The board cannot use that. Check what you entered, and try again.")
_NO_NUMBER = say("Type a number here.")
# By pydantic's type of error, whose context fills in the limit.
_WORDS = {
    "greater_than": say("That number is too small. Use more than {gt:g}."),
    "greater_than_equal": say("That number is too small. Use {ge:g} or more."),
    "less_than": say("That number is too large. Use less than {lt:g}."),
    "less_than_equal": say("That number is too large. Use {le:g} or less."),
    "string_too_long": say("That is too long. Use at most {max_length} characters."),
    **dict.fromkeys(("int_type", "float_type", "float_parsing", "finite_number"), _NO_NUMBER),
}


def language_for(request: HTTPConnection, household: str) -> str:
    """What the request or its device names, else the household's, else the browser's."""
    named = request.query_params.get("language", ""), request.cookies.get("luxhw-language", "")
    # Browsers list their languages from the best down.
    browser = [
        tag.partition(";")[0] for tag in request.headers.get("accept-language", "").split(",")
    ]
    return next(filter(None, map(known_language, [*named, household, *browser])), "en")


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


def error_answer(error: Exception, path: str) -> Answer:
    plain = {"plain": words} if (words := _plain_words(error)) else {}
    if isinstance(error, HTTPException):
        reason = error.detail
        if error.status_code == 405:
            reason = f"This route takes only {(error.headers or {})['Allow']}."
        return Answer({"error": reason} | plain, error.status_code, error.headers)
    if isinstance(error, Denied):
        # This header tells the page to ask for the PIN. A 401 would say that it is not paired.
        headers = {"WWW-Authenticate": PIN_HEADER} if error.pin_helps else {}
        headers |= {"Retry-After": str(error.wait_s)} if error.wait_s else {}
        return Answer({"error": error.reason}, 403 if error.wait_s is None else 429, headers)
    if isinstance(error, Refused):
        return Answer({"error": error.reason}, 409)
    if isinstance(error, LuxError):
        return Answer({"error": error.problem, **plain}, 400)
    log.error("The page's request for %r failed.", path, exc_info=error)
    return Answer({"error": say("That went wrong inside luxhw. Its log says why.")}, 500)


def _plain_words(error: Exception) -> Message | None:
    """For a parent, about a value that was refused. A script's author reads the error itself.

    None if the error's own words will do. Raise it `from` any `ValidationError`.
    """
    if isinstance(error.__cause__, ValidationError):
        first = error.__cause__.errors()[0]
        context = first.get("ctx", {})
        if isinstance(own := next(iter(getattr(context.get("error"), "args", ())), 0), Message):
            return own  # a validator raised ValueError(say(...))
        return _WORDS[first["type"]].filled(**context) if first["type"] in _WORDS else _UNUSABLE
    if isinstance(error, SettingError) and error.key.endswith(("width", "height", "_cell", "map")):
        return say("This board cannot work at that size. Choose another.")
    is_for_scripts = type(error) is HTTPException and error.status_code == 400
    return _UNUSABLE if is_for_scripts or isinstance(error, SettingError) else None
