"""Tells systemd how the daemon is, and writes log lines that the journal understands."""

import logging
import os
import socket
import sys
from contextlib import suppress

_PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}


def under_systemd() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line, suppress(OSError):
            line.setblocking(False)
            line.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


def watchdog_interval_s() -> float | None:
    """Half of the time that systemd allows."""
    limit_us = os.environ.get("WATCHDOG_USEC", "")
    return int(limit_us) / 2e6 if limit_us.isdigit() and int(limit_us) else None


class _Journal(logging.Formatter):
    """The journal adds its own time, and reads a priority at the start of each line."""

    def format(self, record: logging.LogRecord) -> str:
        mark = f"<{_PRIORITIES.get(record.levelno, 2)}>"
        return "\n".join(mark + line for line in super().format(record).splitlines())


def start_logging() -> None:
    handler = logging.StreamHandler()
    stream = os.fstat(sys.stderr.fileno())
    if os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}":
        handler.setFormatter(_Journal())
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[handler])
    logging.getLogger("luxhw").setLevel(logging.INFO)
