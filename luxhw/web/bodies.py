"""Reads what a client sends, and gives the reason when it is not what was expected."""

import re
from io import BytesIO
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request

from luxhw.engine.rules import MAX_NAME_LENGTH
from luxhw.web import quotas

# Control characters, and those that switch the direction of writing.
_UNSEEN = "[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def _plain(name: str) -> str:
    return " ".join(re.sub(_UNSEEN, " ", name).split())


Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_plain)]


class Body(BaseModel):
    """No field takes an object or a list of lists, which is the limit on nesting."""

    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True, allow_inf_nan=False)


BodyT = TypeVar("BodyT", bound=Body)


async def read(request: Request) -> bytes:
    """Whatever the Content-Type, so that a bare `curl -d` works. access.py keeps forms out."""
    too_large = HTTPException(413, f"The body is over the limit of {quotas.MAX_BODY_BYTES} bytes.")
    return await read_bytes(request, quotas.MAX_BODY_BYTES, too_large)


async def read_bytes(request: Request, most: int, too_large: HTTPException) -> bytes:
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    data = BytesIO()
    async for chunk in request.stream():
        data.write(chunk)
        if data.tell() > most:
            raise too_large
    return data.getvalue()


def parse(data: bytes | str, model: type[BodyT]) -> BodyT:
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        raise HTTPException(400, _for_scripts(error, model)) from error


def _for_scripts(error: ValidationError, model: type[Body]) -> str:
    problem = error.errors(include_url=False)[0]
    takes = f"Send a JSON object with {', '.join(model.model_fields)}."
    if not problem["loc"]:
        return f"{problem['msg']}. {takes}"
    field = str(problem["loc"][0])[:40]
    if problem["type"] in ("missing", "extra_forbidden"):
        how = "missing" if problem["type"] == "missing" else "not known here"
        return f'"{field}" is {how}. {takes}'
    return f"{field}: {problem['msg']}."
