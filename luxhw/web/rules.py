"""The route of the rules: each mode's own text, as the settings or a running game have it."""

from contextlib import suppress
from random import Random

from luxhw.config.model import BOARDS, modes_on
from luxhw.daemon.daemon import Daemon
from luxhw.engine.game import Mode
from luxhw.engine.guard import GameFault, Guard, check_showable
from luxhw.engine.rules import Json
from luxhw.engine.table import Table
from luxhw.web.routing import Routes, route


class RulesRoutes(Routes):
    @route("GET /api/rules")
    async def rules(self) -> Json:
        modes = [(mode, board) for board in BOARDS for mode in modes_on(board)]
        return {"modes": [_describe(mode, board, self.daemon) for mode, board in modes]}


def _describe(mode: Mode, board: str, daemon: Daemon) -> Json:
    context = daemon.config.context(board, Random(0))
    topics = mode.rules(context)
    for runner in daemon.runners.values():
        table = runner.board.game
        if isinstance(table, Table) and table.match.game is mode and not table.finished:
            with suppress(GameFault), Guard():
                under_way = list(table.match.game.match_rules(context, table.state))
                check_showable(under_way)
                topics = under_way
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
