"""Checks of all that the forest board needs from the Pi. None opens a device."""

from collections.abc import Iterator
from importlib.util import find_spec

from luxhw.doctor import bootfiles, setup
from luxhw.doctor.finding import FIX, REINSTALL, Finding, fault, ok, retold
from luxhw.doctor.patient import Patient
from luxhw.hardware import pins
from luxhw.hardware.pi import CHIP_LABELS, SPI_DEVICE, Pi

REBOOT = "Reboot: sudo reboot"
UPDATE = "Update the kernel and firmware (sudo apt update && sudo apt full-upgrade), and reboot."

# The compiled part where there is one, which an empty stand-in for the library lacks.
_MODULES = {"ws281x": "_rpi_ws281x", "spi": "spidev", "neopixel": "neopixel", "lgpio": "_lgpio"}
# The core clock's range in MHz, where config.txt says nothing.
_CORE_MHZ = {"zero2": ("250", "400"), "3": ("250", "400"), "4": ("200", "500")}
# config.txt's filters, by the board's type in the revision code and then by its family.
_BOARD_FILTERS = {0x0A: "cm3", 0x0D: "pi3+", 0x0E: "pi3+", 0x10: "cm3+ pi3+", 0x13: "pi400"}
_BOARD_FILTERS |= {0x14: "cm4", 0x15: "cm4s", 0x18: "cm5", 0x19: "pi500", 0x1A: "cm5"}
_FAMILY_FILTERS = {"zero2": "pi0 pi0w pi02", "3": "pi3", "4": "pi4", "5": "pi5"}


def boot_settings(patient: Patient, pi: Pi) -> dict[str, str]:
    board = pi.revision >> 4 & 0xFF
    names = f"{_FAMILY_FILTERS.get(pi.family, '')} {_BOARD_FILTERS.get(board, '')}"
    return bootfiles.settings(
        patient.text(setup.BOOT_CONFIG),
        [*names.split(), f"board-type={board:#x}"],
        lambda name: patient.text(setup.BOOT_CONFIG.parent / name),
    )


def driver(patient: Patient) -> Iterator[Finding]:
    pi, forest = patient.pi, patient.config.forest
    if not forest.enabled:
        yield ok("driver", "The forest board is turned off in the config.")
    elif forest.leds.driver == "mock":
        yield ok("driver", "The LEDs are mock, as the config asks.")
    elif pi and (reason := pi.unfit(forest.leds)):
        yield retold("driver", "fault", reason)
    elif pi and not find_spec(_MODULES[name := pi.driver(forest.leds)]):
        yield fault("driver", f"The {name} driver's library is missing.", REINSTALL)
    elif pi:
        leds = forest.leds
        yield ok("driver", f"{name}, for {leds.led_count} LEDs on {pins.describe(leds.pin)}")
    if pi and patient.reads_buttons and not find_spec(_MODULES["lgpio"]):
        yield fault("driver", "The buttons' library, lgpio, is missing or empty.", REINSTALL)


def spi(patient: Patient) -> Iterator[Finding]:
    pi, leds = patient.pi, patient.config.forest.leds
    if not pi or patient.route != "spi":
        return
    if not patient.path(SPI_DEVICE).exists():
        if boot_settings(patient, pi).get("dtparam=spi") != "on":
            yield fault("spi", "SPI is off.", FIX)
        elif patient.reboot_due:
            yield fault("spi", "SPI is turned on in config.txt, but is not running yet.", REBOOT)
        else:
            yield fault(
                "spi",
                f"SPI is turned on in config.txt, but there is no {SPI_DEVICE}.",
                "Reboot. If it is still missing, remove the dtoverlay line that takes SPI0, such "
                f"as a display's, from /{setup.BOOT_CONFIG}.",
            )
        return
    yield ok("spi", f"{SPI_DEVICE} is there.")
    frame, buffer = pi.spi_bytes(leds), pi.spi_buffer()
    sizes = f"A frame takes {frame} bytes, and the SPI buffer holds {buffer}."
    if frame <= buffer:
        yield ok("spi-buffer", sizes)
    else:
        at_next_boot = bootfiles.buffer_bytes(patient.text(setup.CMDLINE)) or 0
        yield fault("spi-buffer", sizes, REBOOT if frame <= at_next_boot else FIX)


def core_clock(patient: Patient) -> Iterator[Finding]:
    pi = patient.pi
    if not pi or patient.route != "spi" or pi.family == "older":
        return
    if pi.family == "5":
        yield ok("core-clock", "On this model, SPI needs no clock setting.")
        return
    settings = boot_settings(patient, pi)
    lowest, highest = _CORE_MHZ[pi.family]
    lowest = settings.get("core_freq_min", lowest)
    highest = settings.get("core_freq", settings.get("gpu_freq", highest))
    if lowest != highest and settings.get("force_turbo") != "1":
        yield fault(
            "core-clock",
            f"The core clock moves between {lowest} and {highest} MHz, and SPI moves with it. "
            "The LEDs would flicker, or turn full white whatever the brightness limit.",
            FIX,
        )
    else:
        yield ok("core-clock", f"config.txt holds it at {highest} MHz.")


def audio(patient: Patient) -> Iterator[Finding]:
    loaded = {line.partition(" ")[0] for line in patient.text("proc/modules").splitlines()}
    if patient.route == "pwm" and "snd_bcm2835" in loaded:
        cure = REBOOT if patient.path(setup.NO_AUDIO).exists() else FIX
        yield fault("audio", "The headphone socket's driver has the PWM that the LEDs need.", cure)
    elif patient.route == "pcm" and "snd_soc_bcm2835_i2s" in loaded:
        yield fault(
            "audio",
            "I2S audio has the PCM that the LEDs need.",
            "Remove dtparam=i2s=on and the sound card's dtoverlay line from "
            f"/{setup.BOOT_CONFIG}, and reboot. Or move the LEDs to {pins.describe(10)}.",
        )
    elif patient.route:
        yield ok("audio", "Sound and the LEDs do not clash.")


def header_chip(patient: Patient) -> str | None:
    """The header's GPIO device, by its kernel driver, which is named as the chip is labelled."""
    for chip in sorted(patient.root.glob("sys/bus/gpio/devices/gpiochip*")):
        if (chip.resolve().parent / "driver").resolve().name in CHIP_LABELS:
            return f"/dev/{chip.name}"
    return None


def gpio_chip(patient: Patient) -> Iterator[Finding]:
    if not (patient.pi and patient.reads_buttons):
        return
    chip, board = header_chip(patient), patient.board("forest")
    if chip and patient.path(chip).exists():
        yield ok("gpio", f"The buttons are on {chip}.")
    elif board and board["connected"]:
        yield ok("gpio", "The daemon has the buttons open.")
    else:
        yield fault("gpio", "No GPIO chip belongs to the Pi's header.", UPDATE)


def health(patient: Patient) -> Iterator[Finding]:
    """Only the daemon, which has tried, knows of a pin that another program has."""
    if board := patient.board("forest"):
        if board["fault"]:
            yield retold("forest", "fault", board["fault"])
        elif patient.route:
            yield ok("forest", "The daemon is driving the LEDs and reading the buttons.")
