"""The routes under /api/games. A record shows every secret, so only finished games are read."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from luxhw.daemon.daemon import Daemon
from luxhw.daemon.database import SavedGame
from luxhw.daemon.store import saved_games
from luxhw.games import GAMES, find_game
from luxhw.games.rules import Json
from luxhw.web.review import Review, seats


class Past:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        # One reader at a time, so that no number of requests can crowd out the loop.
        self._reading = asyncio.Lock()
        self._review: tuple[int, Review] | None = None

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/api/games", self.games),
            Route("/api/games/{game}/record", self.record),
            Route("/api/games/{game}/steps/{step}", self.step),
        ]

    async def games(self, request: Request) -> Response:
        async with self._reading:
            found = await asyncio.to_thread(self._finished)
        return JSONResponse({"games": [self._line(saved) for saved in found]})

    async def record(self, request: Request) -> Response:
        async with self._reading:
            saved = await self._one(_number(request, "game"))
        record = saved.data["record"]
        name = f'attachment; filename="{record["game"]}-{saved.id}.json"'
        return JSONResponse(record, headers={"Content-Disposition": name})

    async def step(self, request: Request) -> Response:
        number, step = _number(request, "game"), _number(request, "step")
        async with self._reading:
            if self._review is None or self._review[0] != number:
                saved = await self._one(number)
                self._review = number, await asyncio.to_thread(Review, saved, self._daemon.config)
            review = self._review[1]
            if step > review.steps:
                raise HTTPException(404, f"This game has steps 0 to {review.steps}.")
            return JSONResponse(await asyncio.to_thread(review.at, step))

    async def _one(self, number: int) -> SavedGame:
        if found := await asyncio.to_thread(self._finished, number):
            return found[0]
        raise HTTPException(404, "There is no finished game with that number.")

    def _finished(self, number: int | None = None) -> list[SavedGame]:
        store = self._daemon.house.store
        store.flush()  # a game that ended a moment ago
        return saved_games(store.folder, "finished", number)

    def _line(self, saved: SavedGame) -> Json:
        record = saved.data["record"]
        return {
            "id": saved.id,
            "game": record["game"],
            "board": GAMES[record["game"]],
            "title": find_game(record["game"]).title,
            "saved_at": saved.saved_at,
            "steps": len(record["actions"]),
            "seats": seats(saved, self._daemon.config),
        }


def _number(request: Request, name: str) -> int:
    text = request.path_params[name]
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise HTTPException(404, f"A {name} goes by its number, such as 1.")
    return int(text)
