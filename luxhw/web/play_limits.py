"""The routes of the play timer and the bedtime."""

import asyncio
from typing import Annotated

from pydantic import Field, ValidationError
from starlette.requests import Request

from luxhw.engine.rules import Json
from luxhw.errors import LuxError
from luxhw.parents.limit_settings import LimitFields, LimitSettings, Minutes, is_zone
from luxhw.parents.play_limits import PlayLimits
from luxhw.web import bodies
from luxhw.web.routing import Routes, route

# The caller's clock, in seconds since 1970. Milliseconds are out of range.
Now = Annotated[float, Field(ge=1e9, le=1e10)] | None


class LimitChange(LimitFields, bodies.Body):
    """What is left out stays as it is."""

    now: Now = None
    # A browser's own, which may be unknown. It is used only while the board has none.
    device_zone: Annotated[str, Field(max_length=60)] = ""

    def laid_over(self, old: LimitSettings) -> LimitSettings:
        values = old.model_dump()
        if old.zone is None and is_zone(self.device_zone):
            values["zone"] = self.device_zone
        values |= self.model_dump(exclude_unset=True, exclude={"now", "device_zone"})
        try:
            return LimitSettings(**values)
        except ValidationError as error:
            raise LuxError(error.errors()[0]["ctx"]["error"].args[0]) from None


class LimitRoutes(Routes):
    @route("GET /api/limits")
    async def state(self, request: Request) -> Json:
        return self._up_to_date().status()

    @route("POST /api/limits")
    async def change(self, request: Request) -> None:
        sent = await bodies.read(request)
        async with self.one_at_a_time:  # in threads, since checking a time zone reads its file
            body = await asyncio.to_thread(bodies.parse, sent, LimitChange)
            settings = await asyncio.to_thread(body.laid_over, self.daemon.services.limits.settings)
            self._up_to_date(body.now).change(settings)

    @route("POST /api/limits/more")
    async def more(self, *, now: Now = None, minutes: Minutes) -> None:
        self._up_to_date(now).grant(minutes * 60)

    @route("POST /api/limits/new-day")
    async def new_day(self) -> None:
        self._up_to_date().begin_day()

    @route("POST /api/clock")
    async def clock(self, request: Request, *, now: Now = None) -> None:
        """Takes the time from a parent's page as it opens. The Pi's own browser knows no better."""
        if now and request.user and request.user.parent:
            # A PIN says that children use this device too, and they could change its clock.
            shared = await self.daemon.has_pin()
            self._up_to_date().tell_time(now, unless_known=shared)

    def _up_to_date(self, told: float | None = None) -> PlayLimits:
        """The limits, with the play counted up to now, and any time that the caller `told`."""
        for runner in self.daemon.runners.values():
            runner.refresh()
        if told:
            self.daemon.services.limits.tell_time(told)
        return self.daemon.services.limits
