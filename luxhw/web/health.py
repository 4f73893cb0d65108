"""The routes of the doctor's findings, and of the report that holds them."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from luxhw.doctor import Finding, examine
from luxhw.doctor.report import make_report
from luxhw.engine.rules import Json
from luxhw.web.answers import download
from luxhw.web.routing import Routes, route


class HealthRoutes(Routes):
    _examining: asyncio.Task[list[Finding]] | None = None

    @route("GET /api/health")
    async def health(self) -> Json:
        return {"findings": [vars(finding) for finding in await self._findings()]}

    @route("POST /api/setup/report")
    async def report(self, request: Request) -> Response:
        await request.body()  # an unread request is dropped before the measuring ends
        daemon = self.daemon
        forest = daemon.runners.get("forest")
        async with self.one_at_a_time:
            findings = await self._findings()
            times = tuple(getattr(forest and forest.hardware.lights, "send_times_s", ()))
            text = await asyncio.to_thread(
                make_report, findings, daemon.config, daemon.store.folder, send_times_s=times
            )
        return download(text.encode(), "luxhw-report.txt", "text/plain")

    async def _findings(self) -> list[Finding]:
        if self._examining is None or self._examining.done():  # those who ask meanwhile share it
            checks = asyncio.to_thread(self._examine, self.daemon.status())
            self._examining = asyncio.create_task(checks)
        return await asyncio.shield(self._examining)

    def _examine(self, status: Json) -> list[Finding]:
        path = self.daemon.settings.source.path
        return examine(path if path.exists() else None, self.daemon.store.folder, status=status)
