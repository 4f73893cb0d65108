"""Keeps the last fault on the card, because a pulled plug erases the journal.

A killed process cannot record its own fault. So each run has a file with the boot's id, into which
Python dumps its stack. A clean exit removes the file. If it is still there, the next run reads it.
"""

import faulthandler
import json
import logging
import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from luxhw.errors import LuxError
from luxhw.wholefile import write_whole

log = logging.getLogger(__name__)

LAST_FAULT, RUNNING = "last-fault.txt", "running.txt"
MAX_SUMMARY, MAX_DETAILS = 300, 16_000
# A fault that repeats must not wear the card out: no more than this many writes in that time.
MAX_WRITES, QUIET_S = 10, 600
# In a stack dump, the method through which a board calls a game.
_INSIDE_A_GAME = re.compile(r'/luxhw/board/\w+\.py", line \d+ in guarded\n')


class Fault(NamedTuple):
    summary: str
    # The wall clock can be far out, as a Pi has none of its own. Within one boot, uptime is exact.
    time: float
    boot: str
    uptime_s: float
    # Whether luxhw refused to start. A later start shows that the cause is gone.
    refusal: bool = False
    writes: int = 1

    @classmethod
    def now(cls, summary: str, ago_s: float = 0, refusal: bool = False) -> "Fault":
        summary = " ".join(summary.encode(errors="replace").decode().split())
        if len(summary) > MAX_SUMMARY:
            summary = summary[: MAX_SUMMARY - 1] + "…"
        return cls(summary, time.time() - ago_s, boot_id(), time.monotonic() - ago_s, refusal)

    @property
    def age_s(self) -> float:
        """Below zero if the clock has been set back since."""
        if self.boot and self.boot == boot_id():
            return time.monotonic() - self.uptime_s
        return time.time() - self.time


def boot_id() -> str:
    """Differs after each power-on. Empty where the system has none."""
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text("ascii").strip()
    return ""


def last_fault(folder: Path) -> tuple[Fault, Path] | None:
    """Returns the last fault, and the file that has its details."""
    with suppress(OSError), (folder / RUNNING).open("rb") as file:
        if (dump := file.read(MAX_DETAILS).decode(errors="replace")).count("\n") > 1:
            return _fatal(dump, os.fstat(file.fileno()).st_mtime), folder / RUNNING
    return (kept, folder / LAST_FAULT) if (kept := _kept(folder)) else None


@contextmanager
def keeping_faults(folder: Path) -> Iterator[bool]:
    """Wraps the daemon's whole run. Yields whether the last run died inside a game."""
    with ExitStack() as exits:
        dump = ""
        with suppress(OSError):  # a bad card, or another luxhw's folder: the store explains both
            dump = _watch_for_death(folder, exits)
            exits.enter_context(_Keeper(folder))
        yield bool(_INSIDE_A_GAME.search(dump))


class _Keeper(logging.Handler):
    """Keeps each exception that is logged in its `with` block, and the one that ends the block."""

    def __init__(self, folder: Path) -> None:
        super().__init__(logging.ERROR)
        self._folder = folder
        # The loop never waits for the card.
        self._writer = ThreadPoolExecutor(1, "faults")

    def __enter__(self) -> None:
        logging.getLogger().addHandler(self)
        self._old_hook, threading.excepthook = threading.excepthook, _log_dead_thread

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, LuxError):
            self.keep(Fault.now(f"luxhw could not run: {error}", refusal=True), str(error))
        elif isinstance(error, Exception):
            self.keep(Fault.now(f"luxhw crashed with {_describe(error)}"), _trace(error))
        threading.excepthook = self._old_hook
        logging.getLogger().removeHandler(self)
        self._writer.shutdown()

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and (error := record.exc_info[1]):
            fault = Fault.now(f"luxhw carried on after {_describe(error)}")
            self.keep(fault, f"{record.getMessage()[: MAX_DETAILS // 2]}\n{_trace(error)}")

    def keep(self, fault: Fault, details: str) -> None:
        self._writer.submit(_keep, self._folder, fault, details)


def _watch_for_death(folder: Path, exits: ExitStack) -> str:
    """Returns what the last run left, which has a stack dump if it died."""
    import fcntl  # only here, because the demo also starts on Windows

    folder.mkdir(parents=True, exist_ok=True)
    file = exits.enter_context((folder / RUNNING).open("a+b", buffering=0))
    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    exits.callback(_remove, folder / RUNNING)
    with suppress(OSError):  # what a run under sudo leaves must not lock the service out
        os.fchown(file.fileno(), folder.stat().st_uid, folder.stat().st_gid)
    file.seek(0)
    left = file.read(MAX_DETAILS).decode(errors="replace")
    if left.count("\n") > 1:
        log.error("The last run ended so:\n%s", left.partition("\n")[2].strip())
        _keep(folder, _fatal(left, os.fstat(file.fileno()).st_mtime), left)
    elif left.strip() and left.strip() == boot_id():  # if another boot, the plug was pulled
        summary = "luxhw was killed from outside, as happens when the Pi runs out of memory."
        _keep(folder, Fault.now(summary), "The time is that of the next start.\n")
    file.truncate(0)
    file.write(f"{boot_id()}\n".encode())
    exits.callback(faulthandler.enable, sys.stderr)
    faulthandler.enable(file)
    return left


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _fatal(dump: str, when: float) -> Fault:
    signal = re.search(r"Fatal Python error: (.*)", dump)
    cause = signal[1] if signal else "unknown"
    summary = (
        "luxhw was aborted, as the watchdog does when it stands still"
        if cause == "Aborted"
        else f"luxhw died of a fatal error ({cause})"
    )
    if place := re.search(r'Current thread.*\n\s*File "(.*)", line (\d+)', dump):
        summary += f", at {Path(place[1]).name}:{place[2]}"
    return Fault.now(f"{summary}.", time.time() - when)._replace(boot=dump.partition("\n")[0])


def _kept(folder: Path) -> Fault | None:
    with suppress(OSError, ValueError, TypeError), (folder / LAST_FAULT).open("rb") as file:
        fault = Fault(**json.loads(file.readline(MAX_DETAILS)))
        if all(map(isinstance, fault, Fault.__annotations__.values())):
            return fault
    return None


def _keep(folder: Path, fault: Fault, details: str) -> None:
    if (old := _kept(folder)) and old.boot == fault.boot and 0 <= old.age_s < QUIET_S:
        if old.summary == fault.summary or old.writes >= MAX_WRITES:
            return
        fault = fault._replace(writes=old.writes + 1)
    head = f"{json.dumps(fault._asdict())}\n\n".encode()
    with suppress(OSError):
        write_whole(folder / LAST_FAULT, head + details.encode(errors="replace")[:MAX_DETAILS])


def _describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}{place}" + (f": {error}" if str(error) else ".")


def _trace(error: BaseException) -> str:
    """The end of the traceback, which is where the error arose."""
    return "".join(traceback.format_exception(error))[-MAX_DETAILS // 2 :]


def _log_dead_thread(death: threading.ExceptHookArgs) -> None:
    log.error("A thread has died: %s", death.thread, exc_info=death.exc_value)
