"""Sets the machine up for the config: the boot files, audio, and the service's rights.

The installer runs this module, and `luxhw doctor --fix` calls it. It imports only the standard
library until it reads the config, so that a dry run and an uninstall work with nothing installed.
"""

import argparse
import difflib
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from luxhw import assets, places
from luxhw.errors import LuxError
from luxhw.hardware.pi import bootfiles
from luxhw.wholefile import write_whole

BOOT_CONFIG = bootfiles.CONFIG
CMDLINE = Path("boot/firmware/cmdline.txt")
NO_AUDIO = Path("etc/modprobe.d/luxhw.conf")
AS_ROOT = Path("etc/systemd/system/luxhw.service.d/root.conf")
INPUT_GROUP = Path("etc/systemd/system/luxhw.service.d/input.conf")
UNIT = Path("etc/systemd/system/luxhw.service")
REBOOT_DUE = bootfiles.REBOOT_DUE
_CONFIG = places.CONFIG.relative_to("/")
BACKUP_SUFFIX = ".before-luxhw"

# Holds a 32×32 RGB frame with any driver, so that a larger matrix needs no reboot.
SPI_BUFFER_BYTES = 32768
# SPI's rate follows the core clock, which must therefore stand still. A Pi 5's does not follow
# it. Each model reads only its own lines, so the card can move from one to another.
CORE_MHZ = {"pi0": 250, "pi3": 250, "pi4": 500}

_CHECK_THE_CARD = (
    "Check that the card is neither full nor read-only, as raspi-config's overlay file system "
    "makes it."
)
_NO_AUDIO_TEXT = "# The LEDs use PWM, as the headphone socket would.\nblacklist snd_bcm2835\n"


@dataclass(frozen=True)
class Needs:
    spi_buffer_bytes: int = 0  # 0: no SPI
    no_audio: bool = False
    as_root: bool = False
    core_mhz: Mapping[str, int] = field(default_factory=dict)  # where this Pi differs
    usb_keys: bool = False
    more_boot_lines: tuple[str, ...] = ()
    filters: Sequence[str] = ()  # the sections of config.txt that this Pi reads


@dataclass(frozen=True)
class Edit:
    path: Path  # below the root
    before: str | None  # None: no such file
    after: str | None

    def describe(self) -> str:
        before, after = (self.before or "").splitlines(), (self.after or "").splitlines()
        changes = [line for line in difflib.ndiff(before, after) if line[0] in "+-"]
        return "\n    ".join([f"/{self.path}", *changes])


def needs_of(config_path: Path | None, root: Path, state_dir: Path | None = None) -> Needs:
    from luxhw.config.load import load_config
    from luxhw.hardware import pins
    from luxhw.hardware.pi import coreclock, model

    forest, pi = load_config(config_path, state_dir).forest, model.detect(root)
    if not forest.enabled:
        return Needs()
    leds = forest.leds
    wanted = {
        "dtparam=strict_gpiod": leds.power_pin,  # a killed program's pins become inputs
        "dtoverlay=max98357a,no-sdmode": forest.amplifier,
    }
    lines, filters = tuple(line for line in wanted if wanted[line]), pi.filters if pi else ()
    needs = Needs(usb_keys=bool(forest.usb_keys), more_boot_lines=lines, filters=filters)
    if not leds.is_on_a_pin:
        return needs
    if pi is None:  # an image that is being built on another machine
        return replace(needs, spi_buffer_bytes=SPI_BUFFER_BYTES if leds.pin == pins.SPI_DATA else 0)
    if reason := pi.unfit(leds):
        raise LuxError(reason)
    buffer = pi.spi_buffer_needed(leds)
    return replace(
        needs,
        spi_buffer_bytes=buffer and max(buffer, SPI_BUFFER_BYTES),
        no_audio=pi.route(leds) == "pwm",
        as_root=pi.needs_root(leds),
        core_mhz={} if pi.family == "5" else {pi.filters[0]: coreclock.best_mhz(pi)},
    )


def plan(needs: Needs, root: Path) -> list[Edit]:
    """All that must change. `Needs()` undoes everything."""
    units = assets.folder("systemd")
    wanted = {
        **dict(_boot_files(needs, root)),
        NO_AUDIO: _NO_AUDIO_TEXT if needs.no_audio else None,
        AS_ROOT: read(units / "luxhw-root.conf") if needs.as_root else None,
        INPUT_GROUP: read(units / "luxhw-input.conf") if needs.usb_keys else None,
    }
    edits = (Edit(path, read(root / path), text) for path, text in wanted.items())
    return [edit for edit in edits if edit.before != edit.after]


def _boot_files(needs: Needs, root: Path) -> Iterator[tuple[Path, str]]:
    config, cmdline = read(root / BOOT_CONFIG), read(root / CMDLINE)
    if config is None or cmdline is None:
        return
    sections = {}
    if needs.spi_buffer_bytes:
        sections["all"] = ["dtparam=spi=on"]
        for model, mhz in {**CORE_MHZ, **needs.core_mhz}.items():
            sections[model] = [f"core_freq={mhz}", f"core_freq_min={mhz}"]
        size = max(needs.spi_buffer_bytes, bootfiles.buffer_bytes(cmdline) or 0)
        yield CMDLINE, bootfiles.with_buffer(cmdline, size)
    elif bootfiles.with_block(config, {}) != config and (old := read(_backup(root / CMDLINE))):
        # Only this one word goes back: the rest of the line may have changed since.
        yield CMDLINE, bootfiles.with_buffer(cmdline, bootfiles.buffer_bytes(old))
    # An overlay that the owner's own lines load must not be loaded twice.
    owners = bootfiles.assignments(bootfiles.with_block(config, {}), needs.filters)
    loaded = {key for key, _ in owners if key.startswith("dtoverlay")}
    if more := [line for line in needs.more_boot_lines if line.partition(",")[0] not in loaded]:
        sections["all"] = [*sections.get("all", ()), *more]
    yield BOOT_CONFIG, bootfiles.with_block(config, sections)


def allow_usb_keys(root: Path) -> bool:
    """Puts an installed service in the input group. Says whether that changed anything."""
    edits = [edit for edit in plan(Needs(usb_keys=True), root) if edit.path == INPUT_GROUP]
    if not (edits and (root / UNIT).exists()):
        return False
    apply(edits, root)
    return True


def _config_edit(settings: Mapping[str, Any], root: Path) -> Edit:
    from luxhw.config.edit import edited

    after = edited(root / _CONFIG, settings)
    return Edit(_CONFIG, read(root / _CONFIG), after.decode(errors="surrogateescape"))


def _network_edits(network: str, root: Path) -> list[Edit]:
    from luxhw.config.load import load_config

    is_set = load_config(root / _CONFIG).web.network == network
    return [] if is_set else [_config_edit({"web.network": network}, root)]


def _build_edit(build: str, root: Path) -> Edit:
    """Copies the settings of one of the manual's builds into the config, and keeps the rest."""
    from luxhw.config.source import settings_of

    example = tomllib.loads((assets.folder("config") / f"examples/{build}.toml").read_text("utf-8"))
    return _config_edit(settings_of(example["forest"], "forest."), root)


def apply(edits: list[Edit], root: Path) -> None:
    for edit in edits:
        path = root / edit.path
        try:
            if edit.path in (BOOT_CONFIG, CMDLINE):
                _replace_boot_file(path, edit)
            elif edit.after is not None:
                _write(path, edit.after)
            else:
                path.unlink()
                if edit.path.parent == AS_ROOT.parent:
                    with suppress(OSError):  # the owner's own drop-ins stay
                        path.parent.rmdir()
            if edit.path in (BOOT_CONFIG, CMDLINE, NO_AUDIO):
                _write(root / REBOOT_DUE, "")
        except OSError as error:
            cure = "Run this with sudo." if isinstance(error, PermissionError) else _CHECK_THE_CARD
            raise LuxError(f"{path} cannot be changed ({error.strerror}). {cure}") from None


def _replace_boot_file(path: Path, edit: Edit) -> None:
    assert edit.before is not None and edit.after is not None
    backup = _backup(path)
    if not backup.exists():
        _write(backup, edit.before)
    _write(path, edit.after)
    if read(backup) == edit.after:
        backup.unlink()


def _backup(path: Path) -> Path:
    return path.with_name(path.name + BACKUP_SUFFIX)


def read(path: Path) -> str | None:
    """Keeps line ends and odd bytes, so that writing it back changes nothing."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise LuxError(f"{path} cannot be read ({error.strerror}). Run this with sudo.") from None


def _write(path: Path, text: str) -> None:
    """Whole or not at all: a Pi with half a cmdline.txt does not boot."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.encode(errors="surrogateescape"))


def main(arguments: list[str], root: Path = Path("/")) -> None:
    parser = argparse.ArgumentParser(description="The installer's edits to this machine.")
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("--undo", action="store_true")
    parser.add_argument("--network", choices=["home", "loopback"])
    parser.add_argument("--build", choices=["recommended", "first"])
    options = parser.parse_args(arguments)
    if options.build and options.dry_run:
        print(f"would copy config/examples/{options.build}.toml's settings into {places.CONFIG}")
    elif options.build:  # first, as the boot files follow from the config
        apply([edit := _build_edit(options.build, root)], root)
        print("changed", edit.describe())
    config = root / _CONFIG
    try:
        needs = Needs() if options.undo else needs_of(config if config.exists() else None, root)
    except ImportError:
        if not options.dry_run:
            raise
        print("With nothing installed to read the config, this assumes the default wiring.")
        needs = Needs(SPI_BUFFER_BYTES)
    edits = plan(needs, root)
    if options.network and options.dry_run:
        print(f'would set network = "{options.network}" under [web] in {places.CONFIG}')
    elif options.network:
        edits += _network_edits(options.network, root)
    if not options.dry_run:
        apply(edits, root)
    for edit in edits:
        print("would change" if options.dry_run else "changed", edit.describe())
    if needs.spi_buffer_bytes and not (root / BOOT_CONFIG).exists():
        print(f"There is no /{BOOT_CONFIG}, so SPI is left as it is.")
    elif not edits:
        print("Nothing to change.")


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        main(sys.argv[1:])
    except LuxError as error:
        sys.exit(str(error))
