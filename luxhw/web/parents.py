"""The routes of the status, the settings, and the progress that games keep."""

import asyncio
from typing import Annotated

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request

from luxhw.board.saved_games import SEATING, Kept
from luxhw.config.effects import preferences
from luxhw.daemon.daemon import Daemon
from luxhw.engine.installed import installed
from luxhw.engine.languages import known_language, languages, translations
from luxhw.engine.play import board_title
from luxhw.engine.rules import Json
from luxhw.fields import AT_ONCE
from luxhw.messages import say
from luxhw.parents.rights import is_parents
from luxhw.store.known import SETUP
from luxhw.web.access import COOKIE, set_cookie
from luxhw.web.answers import Answer, language
from luxhw.web.routing import Routes, route


class ParentRoutes(Routes):
    @route("GET /api/status")
    async def status(self, request: Request) -> Answer:
        has_pin = await self.daemon.has_pin()
        status = self.daemon.status()
        status |= {"pin": has_pin, "setup_due": _setup_is_due(self.daemon)}
        status["parent"] = is_parents(request.user)
        status["machine_clock"] = self.daemon.services.limits.clock() is not None
        for name, board in status["boards"].items():
            board["title"] = board_title(name)
        response = Answer(status | {"language": language.get(), "languages": languages()})
        if request.user and "authorization" not in request.headers:
            set_cookie(response, request.cookies[COOKIE])
        return response

    @route("GET /api/settings")
    async def state(self, request: Request) -> Json:
        return self.daemon.settings.values()

    @route("POST /api/settings")
    async def change(
        self,
        *,
        key: Annotated[str, Field(max_length=60)],
        value: bool | float | str | tuple[str, ...],
    ) -> None:
        if key == "play.language":  # the speaker would parse its catalogue on the loop
            await asyncio.to_thread(translations, known_language(str(value)) or "en")
        self.daemon.settings.change({key: value})

    @route("GET /api/settings/games")
    async def game_settings(self) -> list[Json]:
        return controls()

    @route("GET /api/progress", "DELETE /api/progress/{mode}")
    async def progress(self, mode: str | None = None) -> Json:
        """The modes that keep a best score or a story, after starting `mode` anew."""
        titles = {m.id: m.title for game in installed().games.values() for m in game.modes()}
        if mode:
            if mode not in titles:
                raise HTTPException(404, f"There is no such mode. Use {', '.join(titles)}.")
            Kept(self.daemon.store, mode).clear()
        keeping = [name for name in titles if Kept(self.daemon.store, name)]
        return {"modes": [{"mode": name, "title": titles[name]} for name in keeping]}


def _setup_is_due(daemon: Daemon) -> bool:
    """Only a first start leaves this note, so an upgraded board has none."""
    store = daemon.store
    modes = (mode for runner in daemon.runners.values() for mode in runner.board.modes)
    played = (store.get(SEATING.of(mode.id)) for mode in modes if mode.players)
    return store.get(SETUP) == "due" and not any(played)


def controls() -> list[Json]:
    """The sliders and choices that the settings declare, under each table's heading."""
    headings = {"play": say("All games")}
    headings |= {name: g.settings.page_heading or g.title for name, g in installed().games.items()}
    tables: dict[str, list[Json]] = {name: [] for name in headings}
    for key, mark in preferences().items():
        if mark is not AT_ONCE:
            tables.get(key.partition(".")[0], tables["play"]).append({"key": key, **vars(mark)})
    return [{"heading": headings[name], "settings": rows} for name, rows in tables.items() if rows]
