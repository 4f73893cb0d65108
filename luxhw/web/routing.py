"""How the API's routes are declared: as the methods of a class, each marked with `@route`."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from typing import Any, TypeVar

from pydantic import create_model
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from luxhw.daemon.daemon import Daemon
from luxhw.web import bodies
from luxhw.web.answers import Answer

Handler = Callable[..., Awaitable[object]]
HandlerT = TypeVar("HandlerT", bound=Handler)


def route(*calls: str) -> Callable[[HandlerT], HandlerT]:
    """Marks a method of `Routes` as the handler of calls such as "POST /api/limits"."""

    def mark(handler: HandlerT) -> HandlerT:
        vars(handler).update(calls=calls, body_type=_body_type(handler))
        return handler

    return mark


def _body_type(handler: Handler) -> type[bodies.Body] | None:
    fields: dict[str, Any] = {
        name: (each.annotation, ... if each.default is each.empty else each.default)
        for name, each in signature(handler).parameters.items()
        if each.kind is each.KEYWORD_ONLY
    }
    if fields:
        return create_model(handler.__name__, __base__=bodies.Body, **fields)
    return handler.__annotations__.get("body")


@dataclass
class Routes:
    """A group of routes.

    A handler's keyword-only parameters are the fields of its JSON body. One that must know which
    fields were sent takes a whole `body` instead. It may also name any of `arguments`.
    It returns JSON, a `Response`, or None to answer with `state`.
    """

    daemon: Daemon
    # For heavy work, so that no number of requests can fill the memory or crowd out the loop.
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    def arguments(self, request: Request) -> dict[str, Any]:
        return {"request": request, **request.path_params}

    async def state(self, request: Request) -> object:
        """What the group's changes answer with."""
        raise NotImplementedError

    def routes(self) -> list[BaseRoute]:
        by_path: dict[str, dict[str, Handler]] = defaultdict(dict)
        for name, member in vars(type(self)).items():
            for method, path in map(str.split, getattr(member, "calls", ())):
                by_path[path][method] = getattr(self, name)
        return [
            Route(path, partial(self._serve, handlers), methods=list(handlers))
            for path, handlers in by_path.items()
        ]

    async def _serve(self, handlers: dict[str, Handler], request: Request) -> Response:
        handler = handlers["GET" if request.method == "HEAD" else request.method]
        given = self.arguments(request)
        if body_type := vars(handler)["body_type"]:
            body = bodies.parse(await bodies.read(request), body_type)
            given |= {"body": body, **vars(body)}
        wanted = {name: value for name, value in given.items() if name in handler.__annotations__}
        if (result := await handler(**wanted)) is None:
            result = await self.state(request)
        response = result if isinstance(result, Response) else Answer(result)
        if request.method != "GET":  # the boards show what it changed before it is answered
            self.daemon.services.changed()
            await asyncio.sleep(0)
        return response
