"""From the command line to the first light, and back to dark on the way out.

All that the first light does not need is imported after it.
"""

import logging
import os
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from luxhw.backup import STAGING
from luxhw.board.ready import draw_ready
from luxhw.config.settings import Adapt, Settings
from luxhw.daemon.signals import StopSignals
from luxhw.daemon.systemd import start_logging
from luxhw.engine.import_marks import use_marks_in
from luxhw.engine.installed import installed
from luxhw.errors import LuxError, Problem
from luxhw.hardware.assembly import Hardware
from luxhw.light.canvas import Canvas
from luxhw.light.output import OutputStage
from luxhw.store.card import CardStore
from luxhw.store.known import LAST_GOOD, SETUP

if TYPE_CHECKING:
    from luxhw.daemon.daemon import Daemon

log = logging.getLogger(__name__)

Serve = Callable[["Daemon"], Coroutine[Any, Any, None]]


def run_daemon(
    config_path: Path | None,
    state_dir: Path,
    serve: Serve,
    mock: Adapt | None = None,
    resume: bool = True,
) -> None:
    """Runs until a signal. `serve` runs beside the boards; `mock` makes a config the demo's."""
    start_logging()
    use_marks_in(state_dir, leave=True)
    # All that outlasts a restart: the port that open pages use, what the old store could not
    # write, and what failed between the runs.
    port, store, warnings = 0, None, dict[str, Problem]()
    with StopSignals() as signals:
        while not signals.have_come():
            with ExitStack() as exits:
                with signals.interrupting():
                    store = exits.enter_context(closing(_open_store(state_dir, store)))
                    daemon = _start(config_path, store, mock, resume, exits)
                daemon.port = daemon.port or port
                daemon.warnings |= warnings
                daemon.run(serve, signals)
            port, warnings, resume = daemon.port, _between_runs(daemon), True


def _between_runs(daemon: "Daemon") -> dict[str, Problem]:
    """Does what `Daemon.restart` was given, and returns the warning if that fails."""
    installed.cache_clear()  # a game that was given up may suit the new config
    job, daemon.between_runs = daemon.between_runs, None  # it may hold a whole backup
    try:
        if job:
            job()
    except (LuxError, OSError) as error:
        log.error("%s", error)
        return {"restart": (error if isinstance(error, LuxError) else LuxError(str(error))).problem}
    return {}


def _open_store(state_dir: Path, store_before: CardStore | None) -> CardStore:
    if os.path.lexists(state_dir / STAGING):  # the plug was pulled on a restore
        from luxhw.backup.staging import recover

        recover(state_dir)
    return CardStore(state_dir.absolute(), store_before)


def _start(
    config_path: Path | None, store: CardStore, mock: Adapt | None, resume: bool, exits: ExitStack
) -> "Daemon":
    settings = Settings.open(config_path, store, mock, quick=True)
    boards = {}
    for board in settings.config.boards():
        boards[board] = hardware = Hardware(settings.config.board(board), store.folder)
        exits.callback(hardware.close)
        matrix = settings.config.matrix(board)
        canvas = Canvas(matrix.columns, matrix.rows, matrix.lights_per_cell)
        draw_ready(canvas, 0)
        hardware.lights.show(OutputStage(matrix).encode(canvas.frame()))

    from luxhw.board.saved_games import count_start
    from luxhw.daemon.daemon import Daemon

    settings.add_games()
    for text in *settings.warnings(), *settings.config.game_warnings():
        log.warning("%s", text)
    for board in boards:
        count_start(store, board, resume)
    if mock is None and store.get(LAST_GOOD) is None:  # the first start ever
        store.put(SETUP, "due")
    store.flush()
    store.check()
    return Daemon(store, settings, boards, demo=mock is not None)
