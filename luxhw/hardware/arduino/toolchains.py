"""The two sets of tools that can build the sketch and upload it."""

import shutil
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, STDOUT, CalledProcessError, TimeoutExpired, check_output
from typing import NamedTuple

from luxhw.errors import HardwareError

DEBIAN_HARDWARE = Path("/usr/share/arduino/hardware")
DEBIAN_BUILDER_SETTINGS = Path("/usr/share/arduino-builder")
BUILD_SECONDS = 600  # a Pi Zero compiles the whole Arduino core first
UPLOAD_SECONDS = 90


class BoardType(NamedTuple):
    name: str
    fqbn: str
    chip: str = "atmega328p"
    bootloader: str = "arduino"
    baud: int = 115200


BOARDS = {
    "uno": BoardType("Uno", "arduino:avr:uno"),
    "nano": BoardType("Nano", "arduino:avr:nano:cpu=atmega328"),
    "nano-old": BoardType("Nano (old bootloader)", "arduino:avr:nano:cpu=atmega328old", baud=57600),
    "mega": BoardType("Mega 2560", "arduino:avr:mega:cpu=atmega2560", "atmega2560", "wiring"),
}
# These run an ATmega328P's program as it is. Only the uploader must be told.
TWINS = "atmega328pb", "atmega328"


class ToolError(HardwareError):
    """A tool ran and failed. The message is the end of what it said."""


class ArduinoCli:
    name = "arduino-cli"

    def build(self, board: BoardType, sketch: Path, out: Path) -> None:
        options = "--fqbn", board.fqbn, "--build-path", out
        _run(BUILD_SECONDS, "arduino-cli", "compile", *options, sketch.parent)

    def upload(self, board: BoardType, sketch: Path, out: Path, port: str) -> None:
        options = ["--fqbn", board.fqbn, "--input-dir", str(out), "--port", port, "--verify"]
        if board.chip in TWINS:
            options += "--upload-property", f"build.mcu={board.chip}"
        _run(UPLOAD_SECONDS, "arduino-cli", "upload", *options, sketch.parent)


class DebianTools:
    name = "arduino-builder and avrdude"

    def build(self, board: BoardType, sketch: Path, out: Path) -> None:
        places = "-hardware", DEBIAN_BUILDER_SETTINGS, "-hardware", DEBIAN_HARDWARE
        # Debian's compiler is too old to give the core this constant.
        fix = "-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"
        options = "-tools", "/usr/bin", "-fqbn", board.fqbn, "-build-path", out
        _run(BUILD_SECONDS, "arduino-builder", "-compile", *places, *fix, *options, sketch)

    def upload(self, board: BoardType, sketch: Path, out: Path, port: str) -> None:
        options = ["-p", board.chip, "-c", board.bootloader, "-b", str(board.baud), "-P", port]
        if board.bootloader == "arduino":
            options += "-x", "attempts=2"  # or the wrong choice of board takes a minute to fail
        _run(UPLOAD_SECONDS, "avrdude", *options, "-D", "-U", f"flash:w:{out / sketch.name}.hex:i")


# `build` takes the sketch's .ino file, and the absolute path of a folder that exists.
Toolchain = ArduinoCli | DebianTools


def find_toolchain() -> Toolchain:
    has_cli = shutil.which("arduino-cli") is not None
    with suppress(ToolError):
        if has_cli and "arduino:avr" in _run(BUILD_SECONDS, "arduino-cli", "core", "list"):
            return ArduinoCli()
    packages = [name for name in ("arduino-builder", "avrdude") if shutil.which(name) is None]
    if not (DEBIAN_HARDWARE / "arduino/avr").is_dir():
        packages.append("arduino-core-avr")
    if shutil.which("avr-gcc") is None:
        packages += "gcc-avr", "avr-libc"
    if not packages:
        return DebianTools()
    if has_cli:
        raise HardwareError(
            "arduino-cli has no support for these boards yet. "
            "Run: arduino-cli core update-index && arduino-cli core install arduino:avr"
        )
    raise HardwareError(
        "The Arduino tools are not all here. "
        f"Run: sudo apt install --no-install-recommends {' '.join(packages)}\n"
        "Where there is no apt, install arduino-cli."
    )


def _run(limit_s: int, *command: str | Path) -> str:
    try:
        output = check_output(command, stdin=DEVNULL, stderr=STDOUT, timeout=limit_s)
    except TimeoutExpired:
        raise ToolError(f"  {command[0]} had not finished after {limit_s} s.") from None
    except OSError as error:
        raise ToolError(f"  {command[0]} could not be run: {error.strerror}.") from error
    except CalledProcessError as error:
        lines = (line.strip() for line in error.output.decode(errors="replace").splitlines())
        distinct = list(dict.fromkeys(filter(None, lines)))
        said = distinct[-8:] or [f"{command[0]} failed with status {error.returncode}."]
        raise ToolError("\n".join(f"  {line}" for line in said)) from None
    return output.decode(errors="replace")
