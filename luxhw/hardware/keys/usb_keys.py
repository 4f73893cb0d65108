"""USB devices as a board's keys. They may come and go, and only those named are opened."""

import asyncio
import errno
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from luxhw.errors import Problem, together
from luxhw.hardware import cures, parts
from luxhw.hardware.folder_watch import FolderWatch
from luxhw.hardware.keys import usb_devices
from luxhw.hardware.keys.usb_devices import InputNode
from luxhw.hardware.parts import Health, Listener
from luxhw.hardware.timer import Timer
from luxhw.hardware.usb_settings import UsbKeySet
from luxhw.messages import say

if TYPE_CHECKING:
    from luxhw.hardware.keys.usb_controls import Control, Controls

# A new device cannot be opened until udev has given it its group.
UDEV_S = 0.3


@dataclass
class _OpenNode:
    controls: "Controls"
    keys: dict["Control", str]
    # The controls that hold a key down. Not one that was already down when it was plugged in.
    pressing: set["Control"] = field(default_factory=set)


class UsbKeys:
    def __init__(self, sets: Sequence[UsbKeySet]) -> None:
        self._sets = sets
        self._open: dict[InputNode, _OpenNode] = {}
        self._down: set[str] = set()
        self._fault: Problem | None = None
        self._timer = Timer(self._look)
        self._watch = FolderWatch(lambda: self._timer.after(UDEV_S))
        self._pauses = parts.back_off()

    @property
    def health(self) -> Health:
        facts = {each.name: each.device for each in self._sets}
        return Health(self._fault is None, self._fault, facts)

    def start(self, listener: Listener) -> None:
        self._listener, self._loop = listener, asyncio.get_running_loop()
        self._watch.start()
        self._look()
        # Report buttons held at power-on. Not axes, which may read as pushed before a first report.
        for each in self._open.values():
            each.pressing = {c for c in each.controls.down & each.keys.keys() if not c.way}
        self._report()

    def close(self) -> None:
        self._timer.cancel()
        self._watch.close()
        for node in list(self._open):
            self._close_node(node)

    def _look(self) -> None:
        self._watch.watch([usb_devices.FOLDER])
        nodes = usb_devices.input_nodes()
        faults = [fault for each in self._sets if (fault := self._connect(each, nodes))]
        if not faults:
            self._pauses = parts.back_off()
        if (fault := together(faults)) != self._fault:
            self._fault = fault
            self._listener.health_changed()

    def _connect(self, wanted: UsbKeySet, nodes: Sequence[InputNode]) -> Problem | None:
        """Returns the fault, if any."""
        its = [node for node in nodes if node.device == wanted.device]
        if not its:
            return usb_devices.why_absent(wanted)
        name = usb_devices.describe(wanted)
        try:
            for node in its:
                if node not in self._open:
                    self._take(node)
        except ImportError:
            return usb_devices.NO_LIBRARY
        except PermissionError:
            is_service = "NOTIFY_SOCKET" in os.environ
            cure = cures.FIX if is_service else cures.how_to_join("input")
            return Problem(say("{keys} may not be opened.", keys=name), cure)
        except OSError as error:
            self._timer.after(next(self._pauses))  # the folder does not change when this passes
            if error.errno == errno.EBUSY:
                cause = say("{keys} is in use by another program.", keys=name)
                return Problem(cause, say("Stop that program."))
            return cures.describe_failure(name, error)
        found = {key for node in its for key in self._open[node].keys.values()}
        if lacking := [key for key in wanted.keys if key not in found]:
            cause = say("{keys} has no control for {names}.", keys=name, names=" ".join(lacking))
            return Problem(cause, cures.run(f"sudo luxhw calibrate --keys {wanted.name}"))
        return None

    def _take(self, node: InputNode) -> None:
        from luxhw.hardware.keys.usb_controls import Controls, control_named

        controls = Controls(node.path)
        keys = {
            control: key
            for each in reversed(self._sets)  # where both sets name a control, the first has it
            if each.device == node.device
            for name, key in each.presses()
            if (control := control_named(name)) and control in controls.offered
        }
        try:
            # Grab even a node with none of our keys: it may have a power key.
            controls.device.grab()
        except OSError:
            controls.device.close()
            raise
        self._open[node] = _OpenNode(controls, keys)
        self._loop.add_reader(controls.device.fd, self._read, node)

    def _read(self, node: InputNode) -> None:
        each = self._open[node]
        try:
            changes = each.controls.read()
        except OSError:
            self._close_node(node)
            # The fault comes first, so that the board takes no release for the end of a tap.
            lost = next(wanted for wanted in self._sets if wanted.device == node.device)
            self._fault = usb_devices.why_absent(lost)
            self._listener.health_changed()
            self._report()
            self._timer.after(UDEV_S)
            return
        for control, down in changes:
            if control in each.keys:
                (each.pressing.add if down else each.pressing.discard)(control)
                self._report()

    def _report(self) -> None:
        """A key is down for as long as any of its controls is."""
        down = {each.keys[control] for each in self._open.values() for control in each.pressing}
        changed, self._down = down ^ self._down, down
        for key in sorted(changed):
            self._listener.key(key, key in down)

    def _close_node(self, node: InputNode) -> None:
        device = self._open.pop(node).controls.device
        self._loop.remove_reader(device.fd)
        device.close()
