import gc
import logging
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luxhw.cli.options import config_and_state_options
from luxhw.daemon.crashes import keeping_faults
from luxhw.daemon.systemd import start_logging
from luxhw.errors import LuxError, Problem
from luxhw.messages import say, verbatim

if TYPE_CHECKING:
    from luxhw.daemon.daemon import Daemon

log = logging.getLogger(__name__)


@click.command()
@config_and_state_options
def command(config_path: Path | None, state_dir: Path) -> None:
    """Run the boards on the configured hardware."""
    gc.disable()  # until the boards run: imports make many objects, and little garbage
    from luxhw.daemon.startup import run_daemon

    start_logging()
    with keeping_faults(state_dir.absolute()) as died_in_a_game:
        run_daemon(config_path, state_dir, _once_running, resume=not died_in_a_game)


async def serve_page(daemon: "Daemon", listening: Callable[[str], None]) -> None:
    import asyncio

    # In a thread, because on a small Pi this import takes long enough to miss a press.
    server = await asyncio.to_thread(import_module, "luxhw.web.server")
    await server.serve(daemon, listening)


async def _once_running(daemon: "Daemon") -> None:
    """Serves the page. Whatever befalls it, the boards play on."""
    gc.enable()
    if not daemon.config.web.enabled:
        return
    try:
        await serve_page(daemon, lambda url: log.info("The page is at %s", url))
    except Exception as error:
        why = error.problem if isinstance(error, LuxError) else verbatim(str(error))
        daemon.warnings["web"] = Problem(say("The page is off."), why)
        log.error("%s", daemon.warnings["web"], exc_info=not isinstance(error, LuxError))
