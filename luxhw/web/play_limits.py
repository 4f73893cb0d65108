"""The routes of the play timer and the bedtime."""

import asyncio
from typing import Annotated

from pydantic import Field, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from luxhw.daemon.daemon import Daemon
from luxhw.errors import LuxError
from luxhw.parents.limit_settings import LimitSettings, Minutes, TimeOfDay, Zone, is_zone
from luxhw.web import bodies
from luxhw.web.answers import Answer


class Timed(bodies.Body):
    # The caller's clock, in seconds since 1970. Milliseconds are out of range.
    now: Annotated[float, Field(ge=1e9, le=1e10)] | None = None


class LimitChange(Timed):
    """What is left out stays as it is."""

    minutes: Minutes | None = None
    bedtime: TimeOfDay | None = None
    morning: TimeOfDay = ""
    zone: Zone | None = None
    night_light: bool = False
    # A browser's own, which may be unknown. It is used only while the board has none.
    device_zone: Annotated[str, Field(max_length=60)] = ""


class More(Timed):
    minutes: Minutes


class LimitRoutes:
    def __init__(self, daemon: Daemon) -> None:
        self._runners, self._limits = daemon.runners, daemon.services.limits

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/api/limits", self.limits, methods=["GET", "POST"]),
            Route("/api/limits/more", self.more, methods=["POST"]),
            Route("/api/limits/new-day", self.new_day, methods=["POST"]),
            Route("/api/clock", self.clock, methods=["POST"]),
        ]

    async def limits(self, request: Request) -> Response:
        if request.method == "POST":
            body = await bodies.read(request, LimitChange)
            values = self._limits.settings.model_dump()
            if values["zone"] is None and is_zone(body.device_zone):
                values["zone"] = body.device_zone
            values |= body.model_dump(exclude_unset=True, exclude={"now", "device_zone"})
            try:
                settings = LimitSettings(**values)
            except ValidationError as error:
                raise LuxError(error.errors()[0]["ctx"]["error"].args[0]) from None
            self._catch_up(body.now)
            self._limits.change(settings)
        return self._answer()

    async def more(self, request: Request) -> Response:
        body = await bodies.read(request, More)
        self._catch_up(body.now)
        self._limits.grant(body.minutes * 60)
        return self._answer()

    async def new_day(self, request: Request) -> Response:
        self._catch_up()
        self._limits.begin_day()
        return self._answer()

    async def clock(self, request: Request) -> Response:
        """Takes the time from a parent's page as it opens. The Pi's own browser knows no better."""
        told, device = (await bodies.read(request, Timed)).now, request.scope["caller"].device
        if told and device and device.parent:
            # A PIN says that children use this device too, and they could change its clock.
            shared = await asyncio.to_thread(self._limits.has_pin)
            self._catch_up()
            self._limits.tell_time(told, unless_known=shared)
        return self._answer()

    def _catch_up(self, told: float | None = None) -> None:
        """Counts the play up to now."""
        for runner in self._runners.values():
            runner.refresh()
        if told:
            self._limits.tell_time(told)

    def _answer(self) -> Response:
        self._catch_up()
        return Answer(self._limits.status())
