"""Finds out what is behind a serial port, by restarting it. Writes nothing to its memory."""

import re
import termios
from collections.abc import Callable
from contextlib import closing, suppress
from random import getrandbits
from time import monotonic, sleep

from serial import Serial

from luxhw.errors import HardwareError
from luxhw.hardware.arduino import faults, ports
from luxhw.hardware.arduino.connection import converse
from luxhw.hardware.arduino.link import Link, LinkState
from luxhw.hardware.arduino.protocol import BAUD, Identity
from luxhw.hardware.arduino.serial_line import SerialLine
from luxhw.messages import Message

# Baud rates and seconds. A printer greets once its bootloader has left; an ESP8266 at once.
LISTENS = (115200, 2.5), (250000, 2.5), (74880, 0.3)
ANSWER_SECONDS = 1.0

# What each kind of bootloader is asked, and its answer: STK500's "read signature" in version 1,
# and its "sign on" in version 2.
_QUESTIONS = {
    "arduino": (b"u ", re.compile(rb"(?s)\x14(\x1e..)\x10")),
    "wiring": (bytes.fromhex("1b0100010e0114"), re.compile(rb"AVRISP_2")),
}
_SIGNATURES = {
    "1e950f": "atmega328p",
    "1e9516": "atmega328pb",
    "1e9514": "atmega328",
    **dict.fromkeys(("1e9406", "1e940b", "1e9415"), "atmega168"),
    **dict.fromkeys(("1e930a", "1e930f"), "atmega88"),
    "1e9307": "atmega8",
    "1e960a": "atmega644p",
    "1e9703": "atmega1280",
    "1e9705": "atmega1284p",
}


def greeter(path: str) -> Message | None:
    """The kind of device, if its first words show that it is no arena."""
    for baud, seconds in LISTENS:
        if kind := ports.greeter(_restart_and_hear(path, baud, seconds, until=ports.greeter)):
            return kind
    return None


def processor(path: str, bootloader: str, baud: int) -> str | None:
    """Its name as avrdude spells it, or None if no such bootloader answers."""
    question, answer = _QUESTIONS[bootloader]
    found = answer.search(_restart_and_hear(path, baud, ANSWER_SECONDS, answer.search, question))
    if not found:
        return None
    if bootloader == "wiring":
        return "atmega2560"  # avrdude checks that before it writes
    return _SIGNATURES.get(found[1].hex(), f"0x{found[1].hex()}")


def _restart_and_hear(
    path: str, baud: int, seconds: float, until: Callable[[bytes], object], question: bytes = b""
) -> bytes:
    """All that the device sends, for that long or until `until` accepts it."""
    try:
        with Serial(path, baud, timeout=0.05, write_timeout=1) as port:
            # RTS alone restarts an ESP board, and DTR an Arduino. Not every port has them.
            with suppress(OSError):
                port.dtr = False
                sleep(0.05)
                port.rts = False
                sleep(0.2)
                port.rts = port.dtr = True
            if question:
                sleep(0.3)  # for the bootloader to start
                port.write(question)  # only once: while it blinks, it has room for three bytes
            heard, end = b"", monotonic() + seconds
            while monotonic() < end and not until(heard):
                heard += port.read(4096)
            return heard
    except (OSError, termios.error, ValueError) as error:
        raise HardwareError(faults.cannot_open(path, error)) from error


def identify(path: str, pixels: int = 1, exclusive: bool = True, baud: int = BAUD) -> Identity:
    """Resets the board and blocks for up to 5 s. A port that the daemon holds is left alone.

    Raises `HardwareError` unless the firmware can drive an arena of that many pixels.
    """
    link = Link(pixels, session=getrandbits(16))
    with closing(SerialLine(path, exclusive, baud)) as line:
        link.open(monotonic())
        try:
            converse(link, line, until=lambda: link.identity is not None)
        except OSError as error:
            raise HardwareError(faults.cannot_open(path, error)) from error
    if link.identity is None:
        raise HardwareError(faults.silent(path, line.first_bytes))
    if link.state is LinkState.UNFIT:
        raise HardwareError(faults.unfit(path, link.identity, pixels))
    return link.identity
