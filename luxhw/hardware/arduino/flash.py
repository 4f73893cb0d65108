"""Puts the firmware on an Arduino, and checks that it answers."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from luxhw import assets
from luxhw.errors import HardwareError
from luxhw.hardware.arduino import faults, ports, probe, toolchains
from luxhw.hardware.arduino.faults import NEEDS
from luxhw.hardware.arduino.protocol import BAUD, FIRMWARE, Identity
from luxhw.hardware.arduino.toolchains import BOARDS, TWINS, BoardType, Toolchain, ToolError

SKETCH = assets.folder("firmware") / "lightbringer/lightbringer.ino"
# For a board whose USB chip tells nothing. An Uno has a Nano's bootloader.
GUESSES = "nano", "nano-old", "mega"
ATMEGA168_BAUD = 19200
# A board on a slower clock runs the firmware too, at that fraction of its baud rate.
SLOW_BOARDS = {2: "a 3.3 V Pro Mini", 4: "a Nano copy with an LGT8F328P"}

# Shows a step while it runs.
Progress = Callable[[str], AbstractContextManager[object]]


def flash(port: str, name: str | None, progress: Progress) -> Identity:
    """`name` is the kind of board. Giving it skips the checks of what the device seems to be."""
    device = ports.device_on(port)
    if not name and not device.may_be_arena:
        raise HardwareError(faults.left_alone(device))
    tools = toolchains.find_toolchain()
    with _reserved(port):
        with progress(f"Finding out what is on {port}"):
            # Many printers are a Mega inside, and would take the firmware in place of their own.
            if not name and (kind := probe.greeter(port)):
                raise HardwareError(
                    f"The device on {port} greets as {kind} does, so nothing was written. "
                    f"{NEEDS} If it is one, and its program may go, name it with --board."
                )
            name, board = _find_board(port, name or device.board)
        try:
            _install(tools, board, port, progress)
        except ToolError as error:
            others = "|".join(other for other in BOARDS if other != name)
            raise HardwareError(
                f"The device on {port} did not take the firmware for the {board.name}:\n{error}\n"
                f"If it is another kind, use --board {others}. Otherwise unplug anything on the "
                "Arduino's pins 0 and 1, and try another cable."
            ) from error
        with progress("Asking the board who it is"):
            return _check(port)


def _find_board(port: str, known: str | None) -> tuple[str, BoardType]:
    for name in [known] if known else GUESSES:
        board = BOARDS[name]
        chip = probe.processor(port, board.bootloader, board.baud)
        if chip in TWINS:
            return name, board._replace(name=f"{board.name} with an {_spelt(chip)}", chip=chip)
        if chip == board.chip or (known and not chip):  # avrdude may yet get through
            return name, board
        if chip:
            break
    else:
        chip = probe.processor(port, "arduino", ATMEGA168_BAUD)
    if chip is None:
        raise HardwareError(
            f"No Arduino's bootloader answers on {port}, so nothing was written. It may be another "
            "kind of device, or an Arduino with no bootloader or with something on pins 0 and 1. "
            f"To upload all the same, use --board {'|'.join(BOARDS)}."
        )
    small = chip in ("atmega168", "atmega88", "atmega8")
    why = "too little memory for the arena's picture" if small else "no firmware here"
    raise HardwareError(f"The processor on {port} is the {_spelt(chip)}, which has {why}. {NEEDS}")


def _spelt(chip: str) -> str:
    return chip.upper().replace("ATMEGA", "ATmega") if chip.startswith("at") else f"chip {chip}"


def _install(tools: Toolchain, board: BoardType, port: str, progress: Progress) -> None:
    with TemporaryDirectory(prefix="luxhw-") as folder:
        out = Path(folder).resolve()
        try:
            with progress(f"Building for the {board.name}, using {tools.name}"):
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
        identity = probe.identify(port, exclusive=False)  # the lock is already ours
    except HardwareError as error:
        raise HardwareError(
            _too_slow(port)
            or f"The upload went well, but the board on {port} does not answer as it should. "
            "It must be a 16 MHz board with nothing on pins 0 and 1. "
            "Unplug it, plug it in again and run: luxhw doctor"
        ) from error
    if identity.firmware != FIRMWARE:
        raise HardwareError(
            f"The board still has firmware {identity.firmware}, not {FIRMWARE}. "
            "Unplug it, plug it in again and run luxhw flash once more."
        )
    return identity


def _too_slow(port: str) -> str | None:
    for times, example in SLOW_BOARDS.items():
        with suppress(HardwareError):
            probe.identify(port, exclusive=False, baud=BAUD // times)
            return (
                f"The board on {port} runs at {16 // times} MHz, as {example} does, and the LEDs "
                f"need 16 MHz, so it will leave them dark. {NEEDS}"
            )
    return None


@contextmanager
def _reserved(port: str) -> Iterator[None]:
    """Takes the lock that the daemon uses, so that the daemon keeps off the port."""
    faults.check_free(port)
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
