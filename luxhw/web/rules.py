"""The route of the rules: each mode's own text, with this board's settings in it."""

from random import Random

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from luxhw.config.model import BOARDS, Config, modes_on
from luxhw.daemon.daemon import Daemon
from luxhw.engine.game import Mode
from luxhw.engine.rules import Json
from luxhw.web.answers import Answer


def rules_route(daemon: Daemon) -> Route:
    async def rules(request: Request) -> Response:
        config = daemon.config
        modes = [_describe(mode, config, board) for board in BOARDS for mode in modes_on(board)]
        return Answer({"modes": modes})

    return Route("/api/rules", rules)


def _describe(mode: Mode, config: Config, board: str) -> Json:
    topics = mode.rules(config.context(board, Random(0)))
    return {
        "id": mode.id,
        "game": mode.game,
        "title": mode.title,
        "blurb": mode.blurb,
        "credit": mode.credit,
        "cover": list(mode.cover),
        "topics": [
            {"title": topic.title, "rules": [vars(rule) for rule in topic.rules]}
            for topic in topics
        ],
    }
