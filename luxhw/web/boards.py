"""The routes under /api/boards: look at a board, press its keys, and play on it."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, WebSocketRoute
from starlette.websockets import WebSocket

from luxhw.board.board import Board
from luxhw.engine.game import Mode
from luxhw.engine.rules import Json, Seating
from luxhw.errors import Refused
from luxhw.messages import say
from luxhw.store import SavedGame, Store
from luxhw.web import quotas
from luxhw.web.answers import HttpError
from luxhw.web.bodies import Body, Name
from luxhw.web.live import LiveBoard
from luxhw.web.routing import Routes, route

HoldMs = Annotated[float, Field(ge=0, le=quotas.MAX_HOLD_MS)]
Action = Annotated[str, Field(max_length=200)]


class Start(Body):
    mode: str
    # The unfinished game that the caller knows of, or null for none. Left out, it is not checked.
    replaces: int | None = None


class Resume(Start):
    game: Annotated[int, Field(ge=0, lt=10**9)] | None = None


class Begin(Start):
    players: tuple[Literal["human", "ordinary", "strong"], ...] = ()
    difficulty: str = "normal"
    names: tuple[Name, ...] = ()
    variants: tuple[str, ...] = ()


@dataclass
class BoardRoutes(Routes):
    boards: Mapping[str, LiveBoard]

    def routes(self) -> list[BaseRoute]:
        return [*super().routes(), WebSocketRoute("/api/boards/{board}/live", self.socket)]

    def arguments(self, request: Request) -> dict[str, LiveBoard]:
        return {"live": self._live(request)}

    async def state(self, request: Request) -> Json:
        runner = self._live(request).runner
        runner.refresh()
        return {"version": runner.board.version, "refusal": runner.board.controls.refusal}

    @route("GET /api/boards/{board}/frame")
    async def frame(self, live: LiveBoard) -> Json:
        matrix = self.daemon.config.matrix(live.runner.board.name)
        pixels = live.frame().hex(" ", 3).split()
        return {"width": matrix.width, "height": matrix.height, "pixels": pixels}

    @route("GET /api/boards/{board}/view")
    async def view(self, live: LiveBoard) -> Response:
        return Response(live.view(), media_type="application/json")

    @route("GET /api/boards/{board}/modes")
    async def modes(self, live: LiveBoard) -> Json:
        board = live.runner.board
        return {"modes": [_describe_mode(board, mode) for mode in board.modes]}

    @route("POST /api/boards/{board}/press")
    async def press(
        self, live: LiveBoard, *, key: str, hold_ms: HoldMs = 0, version: str | None = None
    ) -> None:
        live.check_key(key)
        if version is not None:
            _check_version(_up_to_date(live), version)
        await live.press(key, hold_ms / 1000, from_page=version is not None)

    @route("POST /api/boards/{board}/action")
    async def action(self, live: LiveBoard, *, action: Action, version: str) -> None:
        board = _up_to_date(live)
        _check_version(board, version)
        board.submit(action)

    @route("POST /api/boards/{board}/begin")
    async def begin(self, live: LiveBoard, body: Begin) -> None:
        board = _up_to_date(live)
        mode = _mode(board, body.mode)
        seating = _seating(board, mode, body)
        _check_replaces(board, mode, body)
        board.begin(mode, seating)

    @route("POST /api/boards/{board}/lesson")
    async def lesson(self, live: LiveBoard, *, mode: str) -> None:
        board = _up_to_date(live)
        board.teach(_mode(board, mode))

    @route("POST /api/boards/{board}/resume")
    async def resume(self, live: LiveBoard, body: Resume) -> None:
        mode, store, saved = _mode(live.runner.board, body.mode), self.daemon.store, None
        if body.game not in (None, store.unfinished_id(mode.id)):
            saved = await asyncio.to_thread(_replaced, store, mode, body.game)
        board = _up_to_date(live)
        _check_replaces(board, mode, body)
        if saved:
            board.bring_back(mode, saved)
        else:
            board.resume(mode)

    @route("POST /api/boards/{board}/sleep")
    async def sleep(self, live: LiveBoard) -> None:
        board = _up_to_date(live)
        if board.showing != "asleep":
            board.sleep()

    @route("POST /api/boards/{board}/wake")
    async def wake(self, live: LiveBoard) -> None:
        board = _up_to_date(live)
        if board.showing in ("asleep", "resting"):
            board.wake()

    @route("POST /api/boards/{board}/lock")
    async def lock(self, live: LiveBoard, *, locked: bool) -> None:
        self.daemon.services.limits.lock(_up_to_date(live).name, locked)

    async def socket(self, socket: WebSocket) -> None:
        await self._live(socket).watch(socket)

    def _live(self, request: HTTPConnection) -> LiveBoard:
        if live := self.boards.get(request.path_params["board"]):
            return live
        raise HTTPException(404, f"There is no such board. Use {' or '.join(self.boards)}.")


def _up_to_date(live: LiveBoard) -> Board:
    """Does what is due first, so that a check is made against the board as it is now."""
    live.runner.refresh()
    if live.runner.board.showing == "shutdown":
        raise Refused(say("The board is shutting down."))
    return live.runner.board


def _check_version(board: Board, version: str) -> None:
    if version != board.version:
        raise Refused(say("The game has moved on. Look again, then tap."))


def _check_replaces(board: Board, mode: Mode, body: Start) -> None:
    unfinished = board.services.store.unfinished_id(mode.id)
    if "replaces" in body.model_fields_set and unfinished not in (None, body.replaces):
        raise Refused(
            say("Someone has just started a game of {game}. Choose again.", game=mode.title)
        )


def _replaced(store: Store, mode: Mode, number: int | None) -> SavedGame:
    for saved in store.history("abandoned", number):
        if saved.mode == mode.id:
            return saved
    raise HttpError(
        404, say("There is no replaced game of {game} with that number.", game=mode.title)
    )


def _describe_mode(board: Board, mode: Mode) -> Json:
    seats = mode.seat_colours(board.context)[: max(mode.players, default=0)]
    return {
        "mode": mode.id,
        "game": mode.game,
        "title": mode.title,
        "blurb": mode.blurb,
        "cover": [f"{mode.game}/{picture}" for picture in mode.cover],
        "captions": dict(mode.captions),
        "misfit": mode.why_unplayable(board.context),
        "hidden": board.saved_games.is_hidden(mode),
        "players": list(mode.players),
        "computers": mode.computers,
        "difficulties": mode.difficulties,
        "options": [
            {
                "question": option.question,
                "variants": [{"id": each.id, "label": each.label} for each in option.variants],
            }
            for option in mode.options(board.context)
        ],
        "lesson": bool(mode.lesson(board.context)),
        "new": board.saved_games.is_new(mode),
        "seats": [{"name": name, "colour": colour.hex()} for name, colour in seats],
        "unfinished": board.saved_games.is_unfinished(mode),
        "unfinished_id": board.services.store.unfinished_id(mode.id),
        "names": board.saved_games.names(mode),
        "last": board.saved_games.last_seating(mode).to_json(),
    }


def _mode(board: Board, name: str) -> Mode:
    modes = {mode.id: mode for mode in board.modes}
    if name not in modes:
        raise HTTPException(400, f"mode: The {board.name} board plays {', '.join(modes)}.")
    if reason := modes[name].why_unplayable(board.context):
        raise Refused(reason)
    return modes[name]


def _seating(board: Board, mode: Mode, body: Begin) -> Seating:
    counts, levels = mode.players or range(1), mode.difficulties or (Seating.difficulty,)
    if len(body.players) not in counts:
        takes = f"{counts[0]} to {counts[-1]} players" if mode.players else "no list of players"
        raise HTTPException(400, f"players: {mode.title} takes {takes}.")
    if not mode.computers and set(body.players) - {"human"}:
        raise HTTPException(400, f'players: In {mode.title}, each player is "human".')
    if body.difficulty not in levels:
        raise HTTPException(400, f"difficulty: {mode.title} has {', '.join(levels)}.")
    if len(body.names) > len(body.players):
        raise HTTPException(400, "names: There are more names than players.")
    options = [[each.id for each in option.variants] for option in mode.options(board.context)]
    known = [name for names in options for name in names]
    if not set(body.variants) <= set(known):
        raise HTTPException(400, f"variants: {mode.title} has {', '.join(known) or 'none'}.")
    for names in options:
        if sum(name in names for name in body.variants) > 1:
            raise HTTPException(400, f"variants: Choose only one of {', '.join(names)}.")
    return Seating(body.players, body.difficulty, body.names, body.variants)
