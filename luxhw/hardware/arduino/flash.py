"""Puts the firmware on an Arduino, and checks that it answers."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from luxhw import assets
from luxhw.errors import HardwareError
from luxhw.hardware.arduino import faults, ports
from luxhw.hardware.arduino.handshake import identify
from luxhw.hardware.arduino.protocol import FIRMWARE, Identity
from luxhw.hardware.arduino.toolchains import BOARDS, Board, Toolchain, ToolError, find_toolchain

SKETCH = assets.folder("firmware") / "lightbringer/lightbringer.ino"
# For a board whose USB chip tells nothing. An Uno takes what a Nano does, and the uploader
# checks the processor's signature before it writes.
GUESSES = "nano", "nano-old", "mega"

# Shows a step while it runs.
Progress = Callable[[str], AbstractContextManager[object]]


def choose_port() -> str:
    found = ports.likely_ports()
    if not found:
        raise HardwareError(
            "No Arduino is plugged in. Use a USB cable that carries data (some only charge), "
            "or name its port with --port."
        )
    if len(found) > 1:
        choices = (f"  luxhw flash --port {port.path}    ({port.description})" for port in found)
        raise HardwareError("\n".join(["More than one of these may be it. Choose:", *choices]))
    return found[0].path


def flash(port: str, board: str | None, progress: Progress) -> Identity:
    """With no `board`, goes by the port's USB identity, or else tries each kind in turn."""
    tools = find_toolchain()
    with _reserved(port):
        board = board or _board_on(port)
        failure = ""
        for name in [board] if board else GUESSES:
            try:
                _install(tools, BOARDS[name], port, progress)
            except ToolError as error:
                failure = str(error)
            else:
                with progress("Asking the board who it is"):
                    return _check(port)
    others = "|".join(name for name in BOARDS if name != board)
    cure = f"If it is another kind, use --board {others}. Otherwise unplug" if board else "Unplug"
    kind = f"the {BOARDS[board].name}" if board else "any kind of Arduino"
    raise HardwareError(
        f"The device on {port} did not take the firmware for {kind}:\n{failure}\n"
        f"{cure} anything on the Arduino's pins 0 and 1, and try another cable."
    )


def _board_on(port: str) -> str | None:
    device = os.path.realpath(port)
    boards = {os.path.realpath(found.path): found.board for found in ports.likely_ports()}
    return boards.get(device)


def _install(tools: Toolchain, board: Board, port: str, progress: Progress) -> None:
    with TemporaryDirectory(prefix="luxhw-") as folder:
        out = Path(folder).resolve()
        try:
            with progress(f"Building for the {board.name} with {tools.name}"):
                tools.build(board, SKETCH, out)
        except ToolError as error:
            raise HardwareError(
                f"The firmware did not build:\n{error}\nReinstall {tools.name}, "
                f"or open {SKETCH} in the Arduino IDE and upload it from there."
            ) from error
        with progress(f"Uploading to {port}"):
            tools.upload(board, SKETCH, out, port)


def _check(port: str) -> Identity:
    try:
        identity = identify(port, exclusive=False)  # the lock is already ours
    except HardwareError as error:
        raise HardwareError(
            f"The upload went well, but the board on {port} does not answer as it should. "
            "It must be a 16 MHz board with nothing on pins 0 and 1. "
            "Unplug it, plug it in again and run: luxhw doctor"
        ) from error
    if identity.firmware != FIRMWARE:
        raise HardwareError(
            f"The board still has firmware {identity.firmware}, not {FIRMWARE}. "
            "Unplug it, plug it in again and run luxhw flash once more."
        )
    return identity


@contextmanager
def _reserved(port: str) -> Iterator[None]:
    """Takes the daemon's own lock, so that it keeps off, and afterwards invites it back."""
    if ports.holders(port):
        raise HardwareError(faults.held(port))
    try:
        descriptor = os.open(port, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    except OSError as error:
        raise HardwareError(faults.cannot_open(port, error)) from error
    try:
        if not os.isatty(descriptor):
            raise HardwareError(f"{port} is not a serial port. Leave out --port to have it found.")
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            raise HardwareError(faults.held(port, suspect_daemon=True)) from error
        yield
    finally:
        os.close(descriptor)
    ports.touch(port)
