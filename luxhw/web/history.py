"""The routes under /api/games. A record shows every secret, so only finished ones are served."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import lru_cache, partial
from random import Random
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from luxhw.config.model import Config
from luxhw.engine.game import Match
from luxhw.engine.guard import GameFault, Guard
from luxhw.engine.installed import find_game, installed
from luxhw.engine.play import Context
from luxhw.engine.record import Record
from luxhw.engine.rules import Json, Seating
from luxhw.engine.table import Table
from luxhw.engine.table_view import SeatView, seat_views
from luxhw.errors import Refused
from luxhw.messages import say, verbatim
from luxhw.store import SavedGame, Status
from luxhw.store.contents import as_json
from luxhw.web.answers import Answer, HttpError, download
from luxhw.web.routing import Routes, route

log = logging.getLogger(__name__)
T = TypeVar("T")

# The most games that one answer has in each list.
PAGE_GAMES = 100
_LISTS: dict[str, Status] = {"games": "finished", "replaced": "abandoned"}
_UNREADABLE = say(
    "That game is damaged, or its rules are not installed. `luxhw history` exports it."
)


class HistoryRoutes(Routes):
    # The game that was last stepped through.
    _review: "Review | None" = None

    @route("GET /api/games")
    async def games(self, request: Request) -> Json:
        skip = _number("skip", request.query_params.get("skip", "0"))
        async with self.one_at_a_time:
            return await asyncio.to_thread(self._lists, skip)

    @route("GET /api/games/{game}/record")
    async def record(self, game: str) -> Response:
        async with self.one_at_a_time:
            saved = await self._one(_number("game", game))
        if saved.mode not in installed().recorded or "record" not in saved.data:
            raise HttpError(404, _UNREADABLE)
        text = as_json(saved.data["record"])
        return download(text.encode(), f"{saved.mode}-{saved.id}.json", "application/json")

    @route("GET /api/games/{game}/steps/{step}")
    async def step(self, game: str, step: str) -> Response:
        game_id, number = _number("game", game), _number("step", step)
        async with self.one_at_a_time:
            review = self._review
            if review is None or review.id != game_id:
                saved = await self._one(game_id)
                review = self._review = await _read(partial(Review, saved, self.daemon.config))
            if number > review.steps:
                raise HTTPException(404, f"This game has steps 0 to {review.steps}.")
            return await _read(lambda: Answer(review.at(number)))

    async def _one(self, number: int) -> SavedGame:
        if found := await asyncio.to_thread(self.daemon.store.history, "finished", number):
            return found[0]
        raise HttpError(404, say("There is no finished game with that number."))

    def _lists(self, skip: int) -> Json:
        lists: Json = {"games": [], "replaced": [], "unreadable": {}, "next": {}}
        history, page = self.daemon.store.history, slice(skip, skip + PAGE_GAMES + 1)
        for name, status in _LISTS.items():
            games, lines = history(status, part=page), lists[name]
            for saved in games[:PAGE_GAMES]:
                try:
                    with Guard(loading=True):
                        if status == "finished":
                            winners = _winners(as_json(saved.data["record"]))
                            lines.append(self._line(saved) | {"winners": winners})
                        else:
                            lines.append(self._line(saved) | {"mode": saved.mode})
                except GameFault as error:  # its game is not installed, or the record is damaged
                    log.debug("Game %d is left out of the list: %r", saved.id, error)
            lists["unreadable"][name] = len(games[:PAGE_GAMES]) - len(lines)
            lists["next"][name] = skip + PAGE_GAMES if len(games) > PAGE_GAMES else None
        return lists

    def _line(self, saved: SavedGame) -> Json:
        record = saved.data["record"]
        return {
            "id": saved.id,
            "game": record["game"],
            "board": self.daemon.config.board_playing(record["game"]),
            "title": find_game(record["game"]).title,
            "saved_at": saved.saved_at,
            "steps": len(record["actions"]),
            "seats": _seats(saved, self.daemon.config),
        }


async def _read(job: Callable[[], T]) -> T:
    """Runs a game's code in a thread, under the guard."""

    def guarded() -> T:
        with Guard(loading=True):
            return job()

    try:
        return await asyncio.to_thread(guarded)
    except GameFault:
        log.debug("A game cannot be replayed.", exc_info=True)
        raise HttpError(404, _UNREADABLE) from None


@lru_cache(2 * PAGE_GAMES)
def _winners(record: str) -> list[int]:
    """Cached, since it takes a replay."""
    return list(Record.from_json(json.loads(record)).last_state().winners or ())


def _number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise HTTPException(404, f"Give the {name} as a number, such as 1.")
    return int(text)


class Review:
    """A finished game, one step at a time. Slow to make, so keep it off the loop."""

    def __init__(self, saved: SavedGame, config: Config) -> None:
        record = Record.from_json(saved.data["record"])
        self.id, self.steps = saved.id, len(record.actions)
        self._actions, self._states = record.actions, list(record.states())
        self._game, self._seats = find_game(record.game), _seats(saved, config)
        # A table of its own, only to put each action into words.
        context, seating = _context(saved, config), Seating.from_json(saved.data["seating"])
        try:
            play = self._game.table(context, Match(self._game, record.setup, seating, context.rng))
        except Refused:  # the matrix has changed since
            play = None
        self._table = play if isinstance(play, Table) else None

    def at(self, step: int) -> Json:
        """Step 0 is the start."""
        action = self._actions[step - 1] if step else None
        event = verbatim(action) if action else say("The game begins.")
        if action and self._table:
            event = self._table.describe(self._states[step - 1], action, self._states[step])
        return {
            "game": self._game.id,
            "step": step,
            "steps": self.steps,
            "action": action,
            "event": event,
            "seats": self._seats,
            "state": self._game.view(self._states[step]),
        }


def _seats(saved: SavedGame, config: Config) -> list[SeatView]:
    seating = Seating.from_json(saved.data["seating"])
    game = find_game(saved.data["record"]["game"])
    return seat_views(game, _context(saved, config), seating)


def _context(saved: SavedGame, config: Config) -> Context:
    return config.context(config.board_playing(saved.data["record"]["game"]), Random(0))
