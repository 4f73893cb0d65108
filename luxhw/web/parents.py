"""The routes of the status and the settings."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from luxhw.board.saved_games import SEATING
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
from luxhw.web import bodies
from luxhw.web.access import COOKIE, set_cookie
from luxhw.web.answers import Answer, language


class ParentRoutes:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/api/status", self.status),
            Route("/api/settings", self.settings, methods=["GET", "POST"]),
            Route("/api/settings/games", self.game_settings),
        ]

    async def status(self, request: Request) -> Response:
        has_pin = await asyncio.to_thread(self._daemon.services.limits.has_pin)
        status = self._daemon.status()
        status |= {"pin": has_pin, "setup_due": _setup_is_due(self._daemon)}
        status["parent"] = is_parents(request.scope["caller"].device)
        status["machine_clock"] = self._daemon.services.limits.clock() is not None
        for name, board in status["boards"].items():
            board["title"] = board_title(name)
        response = Answer(status | {"language": language.get(), "languages": languages()})
        if request.scope["caller"].device and "authorization" not in request.headers:
            set_cookie(response, request.cookies[COOKIE])
        return response

    async def settings(self, request: Request) -> Response:
        settings = self._daemon.settings
        if request.method == "POST":
            change = await bodies.read(request, bodies.SettingChange)
            if change.key == "play.language":  # the speaker would parse its catalogue on the loop
                await asyncio.to_thread(translations, known_language(str(change.value)) or "en")
            settings.change({change.key: change.value})
        return Answer(settings.values())

    async def game_settings(self, request: Request) -> Response:
        return Answer(controls())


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
