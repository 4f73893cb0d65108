"""An input device through evdev: its buttons, hats and sticks, as controls that go down and up."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from evdev import InputDevice, ecodes

# How far from its middle a stick presses, and where it lets go. The gap keeps a tremor out.
PRESS_TILT, RELEASE_TILT = 0.6, 0.4
_REPEAT = 2
# The main stick and the hats. Any other axis may be a trigger or a pedal, which rests at one end.
_CENTRED = {ecodes.ABS_X, ecodes.ABS_Y, *range(ecodes.ABS_HAT0X, ecodes.ABS_HAT3Y + 1)}


class Control(NamedTuple):
    code: int
    # "-" or "+" for an axis, and "" for a button.
    way: str = ""

    def __str__(self) -> str:
        names = ecodes.bytype[ecodes.EV_ABS if self.way else ecodes.EV_KEY].get(self.code)
        name = names if isinstance(names, str) else names[-1] if names else f"CODE_{self.code}"
        return name + self.way


def control_named(name: str) -> Control | None:
    bare = name.rstrip("+-")
    code = int(bare[5:]) if bare.startswith("CODE_") else ecodes.ecodes.get(bare)
    return None if code is None else Control(code, name[len(bare) :])


class Controls:
    """Opening and reading raise `OSError`."""

    def __init__(self, path: str) -> None:
        self.device = InputDevice(path, readonly=True)
        able: dict[int, list[Any]] = self.device.capabilities()
        buttons = able.get(ecodes.EV_KEY, [])
        # A gamepad's tilt sensor and its touch pad have axes too, on nodes of their own.
        sticks = able.get(ecodes.EV_ABS, []) if buttons and ecodes.BTN_TOUCH not in buttons else []
        self._axes = {
            code: axis for code, axis in sticks if axis.max > axis.min and code in ecodes.ABS
        }
        self.offered = {Control(code) for code in buttons if code != ecodes.KEY_NUMLOCK}
        self.offered |= {Control(code, way) for code in self._axes for way in "-+"}
        self.down: set[Control] = set()
        self._overrun = False
        self._catch_up()
        # An axis that is at one end now rests there, as a trigger does. But until a device's first
        # report every axis reads 0, which may look like an end: then the main stick is at one too.
        self._has_reported = any(axis.value for axis in self._axes.values())
        self.resting = {control for control in self.down if control.way}
        if not self._has_reported and Control(ecodes.ABS_X, "-") in self.resting:
            self.resting.clear()

    def read(self) -> list[tuple[Control, bool]]:
        """What has gone down or come up, in order. A held key's repeats are left out."""
        changes: list[tuple[Control, bool]] = []
        while event := self.device.read_one():
            if event.type == ecodes.EV_SYN:
                # After an overrun, the events up to the next report are incomplete.
                if self._overrun and event.code == ecodes.SYN_REPORT:
                    changes += self._catch_up()
                self._overrun = event.code == ecodes.SYN_DROPPED
                if not self._has_reported:
                    self._has_reported = True
                    at_low_end = (control for control in self.down if control.way == "-")
                    self.resting |= {each for each in at_low_end if each.code not in _CENTRED}
            elif self._overrun:
                continue
            elif event.type == ecodes.EV_KEY and event.value != _REPEAT:
                changes += self._set(Control(event.code), bool(event.value))
            elif event.type == ecodes.EV_ABS and event.code in self._axes:
                changes += self._tilt(event.code, event.value)
        return changes

    def _catch_up(self) -> list[tuple[Control, bool]]:
        held = self.device.active_keys()
        changes: list[tuple[Control, bool]] = []
        for button in sorted(control for control in self.offered if not control.way):
            changes += self._set(button, button.code in held)
        for code in self._axes:
            changes += self._tilt(code, self.device.absinfo(code).value)
        return changes

    def _tilt(self, code: int, value: int) -> Iterator[tuple[Control, bool]]:
        axis = self._axes[code]
        tilt = 2 * (value - axis.min) / (axis.max - axis.min) - 1
        # The side that is left comes first, so that both are never down at once.
        for far, way in sorted([(-tilt, "-"), (tilt, "+")]):
            control = Control(code, way)
            threshold = RELEASE_TILT if control in self.down else PRESS_TILT
            yield from self._set(control, far > threshold)

    def _set(self, control: Control, down: bool) -> Iterator[tuple[Control, bool]]:
        if control in self.offered and down != (control in self.down):
            self.down ^= {control}
            yield control, down
