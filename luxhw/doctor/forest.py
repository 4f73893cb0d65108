"""Checks of all that the forest board needs from the Pi. None opens a device."""

from collections.abc import Iterator
from importlib.util import find_spec

from luxhw.doctor import setup
from luxhw.doctor.finding import Finding, fault, found, ok, reported, warning
from luxhw.doctor.machine import Machine
from luxhw.doctor.permissions import refusal
from luxhw.errors import Problem
from luxhw.hardware import pins
from luxhw.hardware.cures import FIX, FOR_THE_DOCTOR, REBOOT, REINSTALL, UPDATE
from luxhw.hardware.keys import usb_devices
from luxhw.hardware.leds.access import frame_and_buffer
from luxhw.hardware.pi import bootfiles, coreclock, holders
from luxhw.hardware.pi.model import SPI_DEVICE
from luxhw.messages import Message, say, sentences

_STAND_IN = say("ws281x stands in, whose pulses are too long for some newer LEDs.")
_NEXT_STEP = say("Mend any fault above, and reboot. If it stays, see: journalctl -u luxhw -e")

# The module that shows a driver's library is installed. A dummy rpi_ws281x lacks the compiled one.
_MODULES = {"ws281x": "_rpi_ws281x", "spi": "spidev", "neopixel": "neopixel"}


def _boot_cure(machine: Machine, written: bool, change: Message) -> Message:
    """The next step for a boot setting that is not in force, and never one already taken."""
    if written and machine.reboot_due:
        return REBOOT
    if written:
        reboot = say("Reboot. If that does not help, the Pi starts from other boot files.")
        return sentences(reboot, change)
    if machine.has(setup.BOOT_CONFIG) and machine.has(setup.CMDLINE):
        return FIX
    return sentences(say("The boot files are not in /boot/firmware."), change)


def driver(machine: Machine) -> Iterator[Finding]:
    pi, leds = machine.pi, machine.config.forest.leds
    if not machine.config.forest.enabled:
        yield ok(say("The forest board is turned off in the config."))
    elif leds.driver == "mock":
        yield ok(say("The LEDs are mock, as the config asks."))
    elif leds.driver == "wled":
        yield ok(say("WLED at {host}", host=str(leds.host)))
    elif pi and (reason := pi.unfit(leds)):
        yield found("fault", reason)
    elif pi and not find_spec(_MODULES[name := pi.driver(leds)]):
        yield fault(_missing(name), REINSTALL)
    elif pi:
        message = say("{driver}, for {leds} LEDs on {pin}", driver=name, leds=leds.led_count)
        yield ok(message.filled(pin=pins.describe(leds.pin)))
        if name != pi.best_driver(leds) and not find_spec(_MODULES["spi"]):
            yield warning(sentences(_missing("spi"), _STAND_IN), REINSTALL)
    if pi and machine.gpio_pins and not find_spec("gpiod"):
        yield fault(say("The buttons' library, gpiod, is missing."), REINSTALL)


def _missing(driver: str) -> Message:
    return say("The {driver} driver's library is missing.", driver=driver)


def spi(machine: Machine) -> Iterator[Finding]:
    pi, leds = machine.pi, machine.config.forest.leds
    if not pi or machine.route != "spi":
        return
    if machine.has(SPI_DEVICE):
        yield ok(say("{device} is there.", device=SPI_DEVICE))
    elif holders.overlay_on_spi(pi):
        yield found("fault", holders.why_busy(pi, leds.pin, "forest.leds.pin"))
    elif pi.boot_settings().get("dtparam=spi") != "on":
        change = say("Add dtparam=spi=on to config.txt, and reboot.")
        yield fault(say("SPI is off."), _boot_cure(machine, False, change))
    elif machine.reboot_due:
        yield fault(say("SPI is turned on in config.txt, but is not running yet."), REBOOT)
    else:
        yield fault(
            say("SPI is turned on in config.txt, but there is no {device}.", device=SPI_DEVICE),
            say(
                "Reboot. If it is still missing, remove the dtoverlay line that takes SPI0, "
                "such as a display's, from /boot/firmware/config.txt."
            ),
        )


def spi_buffer(machine: Machine) -> Iterator[Finding]:
    pi, leds = machine.pi, machine.config.forest.leds
    if not (pi and machine.route == "spi" and machine.has(SPI_DEVICE)):
        return
    buffer, sizes = pi.spi_buffer(), frame_and_buffer(pi, leds)
    needed = pi.spi_buffer_needed(leds)
    written = needed <= (bootfiles.buffer_bytes(machine.text(setup.CMDLINE)) or 0)
    change = say("Add spidev.bufsiz={size} to the kernel's command line, and reboot.", size=needed)
    cure = _boot_cure(machine, written, change)
    if pi.spi_bytes(leds) > buffer:
        yield fault(sizes, cure)
    elif pi.driver(leds) != pi.best_driver(leds) and find_spec(_MODULES["spi"]):
        message = say("The SPI buffer's {size} bytes are too few for the spi driver.", size=buffer)
        yield warning(sentences(message, _STAND_IN), cure)
    else:
        yield ok(sizes)


def core_clock(machine: Machine) -> Iterator[Finding]:
    pi = machine.pi
    if not pi or machine.route != "spi":
        return
    booted, written = coreclock.booted_mhz(pi), coreclock.written_mhz(pi)
    if reason := coreclock.why_unsafe(pi):
        yield found("fault", reason)
    elif pi.family == "5" or not booted:
        yield ok(say("On this model, SPI needs no clock setting."))
    elif written and written[0] != written[1]:
        message = say(
            "From the next start, config.txt lets the core clock move between {low} and {high} "
            "MHz. The LEDs will then get nothing, as they could turn full white.",
            low=written[0],
            high=written[1],
        )
        yield fault(message, coreclock.how_to_hold(pi))
    else:
        yield ok(say("It is held at {mhz} MHz.", mhz=booted[0]))


def held_pins(machine: Machine) -> Iterator[Finding]:
    """Pins that config.txt takes. Only a warning for a lamp, or if the daemon got it anyway."""
    leds = machine.config.forest.leds
    of_leds = {"forest.leds.pin": leds.pin} if machine.route not in (None, "spi") else {}
    for setting, pin in (of_leds | machine.gpio_pins).items():
        if machine.pi and holders.boot_line(machine.pi, pin):
            busy = holders.why_busy(machine.pi, pin, setting)
            plays = ".lamps." in setting or machine.is_connected("forest")
            yield found("warning" if plays else "fault", busy)


def audio(machine: Machine) -> Iterator[Finding]:
    loaded = {line.partition(" ")[0] for line in machine.text("proc/modules").splitlines()}
    if machine.route == "pwm" and "snd_bcm2835" in loaded:
        cure = REBOOT if machine.has(setup.NO_AUDIO) else FIX
        if cure == REBOOT and not machine.reboot_due:
            cure = say("Remove snd_bcm2835 from /etc/modules, set dtparam=audio=off, and reboot.")
        yield fault(say("The headphone socket's driver has the PWM that the LEDs need."), cure)
    elif machine.route == "pcm" and "snd_soc_bcm2835_i2s" in loaded:
        yield fault(
            say("I2S audio has the PCM that the LEDs need."),
            say(
                "Remove dtparam=i2s=on and the sound card's dtoverlay line from "
                "/boot/firmware/config.txt, and reboot. Or move the LEDs to GPIO10 (header pin 19)."
            ),
        )
    elif machine.route:
        yield ok(say("Sound and the LEDs do not clash."))


def gpio_chip(machine: Machine) -> Iterator[Finding]:
    if not (machine.pi and machine.gpio_pins):
        return
    if chip := machine.header_chip():
        yield ok(say("The buttons are on {chip}.", chip=chip))
    elif machine.is_connected("forest"):
        yield ok(say("The daemon has the buttons open."))
    else:
        yield fault(say("No GPIO chip belongs to the Pi's header."), UPDATE)


def usb_keys(machine: Machine) -> Iterator[Finding]:
    if machine.usb_keys and not find_spec("evdev"):
        yield found("fault", usb_devices.NO_LIBRARY)
    for keys in machine.usb_keys:
        nodes = [n for n in usb_devices.input_nodes(machine.root) if n.device == keys.device]
        refusals = (refusal(machine, node.path, "input") for node in nodes)
        if not nodes:
            yield found("fault", usb_devices.why_absent(keys))
        elif refused := next(filter(None, refusals), None):
            yield refused
        else:
            message = say("{keys} is {name}, on {port}.", name=nodes[0].name, port=nodes[0].path)
            yield ok(message.filled(keys=usb_devices.describe(keys)))


def health(machine: Machine) -> Iterator[Finding]:
    """Only the daemon, which has tried, knows of a pin that another program has."""
    problems, connected = reported(machine.status, "forest"), machine.is_connected("forest")
    for problem in problems:
        if problem.kind == FOR_THE_DOCTOR:
            problem = Problem(problem.cause, _NEXT_STEP)
        yield found("warning" if connected else "fault", problem)
    if machine.route and connected and not problems:
        yield ok(say("The daemon is driving the LEDs and reading the buttons."))
