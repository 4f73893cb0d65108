"""The routes that hand out a backup and take one back. All of the work is done off the loop."""

import asyncio
import shlex
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from luxhw import places
from luxhw.backup import file, staging
from luxhw.backup.make import make_backup
from luxhw.backup.plan import ONLY_IF_ASKED, make_plan
from luxhw.backup.restore import as_changes, restore_from_page
from luxhw.engine.rules import Json
from luxhw.errors import Refused
from luxhw.messages import say, sentences
from luxhw.web.answers import HttpError, download
from luxhw.web.bodies import read_bytes
from luxhw.web.routing import Routes, route


class BackupRoutes(Routes):
    @route("GET /api/backup")
    async def backup(self) -> Response:
        async with self.one_at_a_time:  # a small Pi has the memory for one backup
            saved = await asyncio.to_thread(self.daemon.store.contents)
            data = await asyncio.to_thread(make_backup, self.daemon.settings.source, saved)
        return download(data, time.strftime(f"luxhw-%Y-%m-%d{file.SUFFIX}"))

    @route("GET /api/backup/replaced")
    async def replaced(self, request: Request) -> Response:
        path = await asyncio.to_thread(self._kept, request.query_params.get("number"))
        return download(await asyncio.to_thread(path.read_bytes), path.name)

    @route("DELETE /api/backup/damage")
    async def dismiss_damage(self) -> None:
        self.daemon.store.dismiss_loss()

    @route("GET /api/restore/last")
    async def state(self, request: Request) -> Json:
        state = {
            "restarting": self.daemon.between_runs is not None,
            "failure": self.daemon.warnings.get("restart"),
            "damage": self.daemon.store.damage,
            "max_bytes": file.MAX_BYTES,
        }
        return state | await asyncio.to_thread(self._past_restores)

    @route("POST /api/restore/check")
    async def check(self, request: Request) -> Json:
        return (await self._prepare(request))[0]

    @route("POST /api/restore")
    async def restore(self, request: Request) -> Json:
        summary, job = await self._prepare(request)
        await asyncio.to_thread(self.daemon.store.flush)
        self._require_saving()
        self.daemon.check_running()
        self.daemon.restart(job)
        return summary

    async def _prepare(self, request: Request) -> tuple[Json, Callable[[], None]]:
        """What a restore would do, and the job that does it."""
        query, source = request.query_params, self.daemon.settings.source
        asked = [part for part in ONLY_IF_ASKED if query.get(part) in ("true", "1")]

        def prepare(upload: bytes) -> tuple[Json, Callable[[], None]]:
            kept = self._kept(query["undo"]) if "undo" in query else None
            backup = file.decode(kept.read_bytes() if kept else upload)
            plan = make_plan(backup, source, self.daemon.store.contents(), asked)
            _, left_out = as_changes(plan, source.path)
            differences = plan.differences.items()

            def job() -> None:
                self._require_saving()
                restore_from_page(backup, asked, source.path, self.daemon.store.folder)

            return {
                "made_at": backup.head.made_at,
                "games": len(backup.games),
                "remarks": plan.remarks,
                "differences": {part: list(map(vars, found)) for part, found in differences},
                "left_out": left_out,
                "command": self._command() if left_out else None,
                "kept": str(staging.next_kept(self.daemon.store.folder)),
            }, job

        async with self.one_at_a_time:
            upload = await read_bytes(request, file.MAX_BYTES, HttpError(413, file.TOO_LARGE))
            return await asyncio.to_thread(prepare, upload)

    def _require_saving(self) -> None:
        """What waits for the card would be missing from the backup that a restore keeps."""
        if failure := self.daemon.store.failure:
            raise Refused(sentences(say("Nothing can be restored until saving works."), failure))

    def _kept(self, number: str | None) -> Path:
        """By default, the last."""
        for found, path in staging.kept_backups(self.daemon.store.folder).items():
            if number in (None, str(found)):
                return path
        raise HttpError(404, say("Nothing has been restored here."))

    def _past_restores(self) -> Json:
        folder = self.daemon.store.folder
        kept = staging.kept_backups(folder)
        return {
            "kept": str(kept[max(kept)]) if kept else None,
            "replaced": [_describe(n, path, path.stat().st_mtime) for n, path in kept.items()],
            "command": self._command() if (folder / staging.UPLOADED).exists() else None,
        }

    def _command(self) -> str:
        folder = self.daemon.store.folder
        words = ["sudo", "luxhw", "restore", "--wiring", folder / staging.UPLOADED]
        if (config := self.daemon.settings.source.path) != places.CONFIG:
            words += ["--config", config]
        if folder != places.STATE:
            words += ["--state-dir", folder]
        return shlex.join(map(str, words))


@cache
def _describe(number: int, kept: Path, written_at: float) -> Json:
    """Cached, since the page asks every few seconds. All lines but three are games."""
    with kept.open("rb") as lines:
        games = max(sum(1 for _ in lines) - 3, 0)
    return {"number": number, "made_at": int(written_at), "games": games}
