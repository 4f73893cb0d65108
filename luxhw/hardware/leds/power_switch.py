"""Switches the LEDs' supply by `power_pin`: high is on.

Raspberry Pi's kernels leave a released pin at its last level, so a killed luxhw would leave the
LEDs on. A waiting shell notices that death, and runs this module to set the pin low.
"""

import sys
from contextlib import ExitStack, suppress
from subprocess import PIPE, Popen
from typing import Any

from gpiozero import GPIOPinInUse, OutputDevice

from luxhw.errors import HardwareError
from luxhw.hardware.keys.pin_devices import pin_factory
from luxhw.hardware.pi import holders, model

# `read` fails if the pipe closes with no line. The shell must outlive systemd's SIGTERM.
_AFTER_A_KILL = 'trap "" HUP INT QUIT TERM; read -r _ || exec "$@"'


class PowerSwitch:
    """Starts off."""

    def __init__(self, pin: int) -> None:
        with ExitStack() as held:
            self._pin = _output(pin, held)
            command = ["sh", "-c", _AFTER_A_KILL, "sh", sys.executable, "-Im", __name__, str(pin)]
            shell = Popen(command, stdin=PIPE, start_new_session=True)
            held.callback(shell.communicate, b"\n")
            held.callback(self._pin.off)
            self.close = held.pop_all().close
        self.is_on = False

    def turn(self, on: bool) -> None:
        self._pin.value = self.is_on = on


def _output(pin: int, held: ExitStack) -> Any:
    held.callback((factory := pin_factory(mock=False)).close)
    try:
        return held.enter_context(OutputDevice(pin, pin_factory=factory))
    except GPIOPinInUse:
        busy = holders.why_busy(model.require(), pin, "forest.leds.power_pin")
        raise HardwareError(busy) from None


if __name__ == "__main__":
    with suppress(HardwareError), ExitStack() as exits:  # the next luxhw may have it already
        _output(int(sys.argv[1]), exits)
