"""The arena's lights and keys: finds its Arduino among the serial ports, and again if it is lost.

Opening a port restarts its device. So a port is opened only if the config names it, if it is the
known arena, or if the owner has just accepted it. Other likely devices are only offered.
"""

import asyncio
import logging
import os
from dataclasses import asdict, dataclass
from math import inf
from pathlib import Path
from random import getrandbits

from luxhw import places
from luxhw.errors import HardwareError, Problem, together
from luxhw.hardware.arduino import faults, known, ports
from luxhw.hardware.arduino.connection import Connection
from luxhw.hardware.arduino.link import Link, LinkState
from luxhw.hardware.arduino.ports import Device
from luxhw.hardware.arduino.serial_line import SerialLine
from luxhw.hardware.cures import OFFER, STRANGER
from luxhw.hardware.folder_watch import FolderWatch
from luxhw.hardware.parts import Health, Listener
from luxhw.hardware.settings import ArenaSettings
from luxhw.hardware.timer import Timer

log = logging.getLogger(__name__)

# The waits after each failure in a row; the last repeats. A failed open resets nothing.
REOPEN_SECONDS = 0.1, 0.25, 0.5, 1.0, 2.0, 2.0, 10.0
# A new port cannot be opened until udev has given it its group, and that is no fault.
QUIET_FAILURES = 3
# Long, so that `luxhw flash` finds the port free.
REPROBE_SECONDS = 30.0


@dataclass
class _Port:
    """All that is known of one port while its device stays plugged in."""

    path: str
    link: Link
    stamp: tuple[int, ...] | None = None
    retry_at: float = -inf
    failures: int = 0
    fault: Problem | None = None
    device: Device | None = None
    is_left_alone: bool = False
    accepted: bool = False
    was_arena: bool = False
    task: asyncio.Task[None] | None = None
    connection: Connection | None = None


class Arduino:
    """Watches the ports, and keeps the first that answers as an arena."""

    def __init__(self, settings: ArenaSettings, state_dir: Path | None = None) -> None:
        self._named = None if settings.port == "auto" else settings.port
        self._pixels, self._state_dir = settings.leds.led_count, state_dir or places.state_dir()
        self._wire = b""
        self._ports: dict[str, _Port] = {}
        self._arena: _Port | None = None
        self._timer, self._watch = Timer(self._look), FolderWatch(self._look)
        self._told: tuple[bool, Problem | None] = False, None

    @property
    def health(self) -> Health:
        facts: dict[str, str | int] = {"port": self._named or "auto"}
        if self._arena and (identity := self._arena.link.identity):
            facts |= {
                "port": self._arena.path,
                "board": identity.board,
                "firmware": identity.firmware,
                "protocol": identity.protocol,
                **asdict(self._arena.link.counts),
            }
        else:
            others = [it.device for it in self._ports.values() if it.device and it.is_left_alone]
            if offered := [each.path for each in others if each.kind == "likely"]:
                facts["offered"] = " ".join(offered)
            if unlikely := [each for each in others if each.kind != "likely"]:
                facts["ignoring"] = "; ".join(f"{it.description} on {it.path}" for it in unlikely)
        return Health(*self._condition(), facts)

    def start(self, listener: Listener) -> None:
        self._listener, self._loop = listener, asyncio.get_running_loop()
        self._watch.start()
        self._timer.after(0)

    def show(self, wire: bytes) -> None:
        self._wire = wire
        if self._arena and self._arena.connection:
            self._arena.connection.show(wire)

    def accept(self, path: str) -> bool:
        """Tries an offered port once, and remembers it if it answers. False if not on offer."""
        real = os.path.realpath(path)
        port = next((p for p in self._ports.values() if os.path.realpath(p.path) == real), None)
        if not (port and port.device and port.device.may_be_arena):
            return False
        if port.is_left_alone:  # else this is a double tap
            port.accepted, port.is_left_alone, port.fault, port.retry_at = True, False, None, -inf
            self._look()
        return True

    def close(self) -> None:
        self._arena = None
        self._watch.close()
        self._timer.cancel()
        for port in self._ports.values():
            if port.connection is not None:
                port.connection.close()
            if port.task is not None and not self._loop.is_closed():
                port.task.cancel()
        self._ports.clear()

    def _condition(self) -> tuple[bool, Problem | None]:
        """Whether the arena is connected, and the fault if there is one."""
        if self._arena and self._arena.link.state is LinkState.UP:
            return True, None
        if self._named and self._named not in self._ports:
            is_missing = ports.plug_in_stamp(self._named) is None
            return False, faults.missing(self._named) if is_missing else None
        if not all(port.fault or port.is_left_alone for port in self._ports.values()):
            return False, None  # one may yet answer, and then the others do not matter
        found = filter(None, (port.fault for port in self._ports.values()))
        return False, together(sorted(found, key=lambda problem: problem.kind == OFFER))

    def _report_health(self) -> None:
        if self._told != (condition := self._condition()):
            self._told = condition
            self._listener.health_changed()

    def _look(self) -> None:
        present = {path: ports.plug_in_stamp(path) for path in self._watched_paths()}
        for path, port in list(self._ports.items()):
            if port.task is None and present.get(path) is None:
                del self._ports[path]
        retry_at = inf
        for path, stamp in present.items():
            if stamp is None or self._arena is not None:
                continue
            if path not in self._ports:
                self._ports[path] = _Port(path, Link(self._pixels, session=getrandbits(16)))
            port = self._ports[path]
            if port.task is not None:
                continue
            if stamp != port.stamp or self._loop.time() >= port.retry_at:
                port.stamp = stamp
                port.task = self._loop.create_task(self._try(port))
            else:
                retry_at = min(retry_at, port.retry_at)
        self._timer.at(retry_at)
        self._report_health()

    def _watched_paths(self) -> list[str]:
        self._watch.watch([Path(self._named).parent if self._named else ports.DEVICES])
        paths = [self._named] if self._named else ports.usb_serial_paths()
        # A link's target is what gets its permissions, and what `luxhw flash` touches.
        self._watch.watch(Path(os.path.realpath(path)).parent for path in paths)
        return paths

    async def _try(self, port: _Port) -> None:
        try:
            wait_seconds = await self._use(port) if await self._may_open(port) else inf
        except HardwareError as error:
            if port.failures >= QUIET_FAILURES:
                port.fault = error.problem
            wait_seconds = self._back_off(port)
        port.retry_at = self._loop.time() + wait_seconds
        port.task = None
        self._look()

    async def _may_open(self, port: _Port) -> bool:
        if self._named:
            return True
        devices = await asyncio.to_thread(ports.usb_devices)
        arena = await asyncio.to_thread(known.find, self._state_dir, devices)
        device = next((each for each in devices if each.path == port.path), None)
        if device != port.device:  # another device has got this name
            port.device, port.accepted, port.was_arena = device, False, False
        if device and (port.accepted or device == arena):
            if port.is_left_alone:
                port.is_left_alone, port.fault = False, None
            return True
        port.is_left_alone, port.fault = True, None
        if device and device.kind in ("likely", "unfit"):  # it may have been meant for the arena
            port.fault = faults.left_alone(device)
        return False

    def _remember(self, device: Device | None) -> None:
        """Writes to the card, so call it off the loop. None forgets the arena."""
        try:
            known.remember(self._state_dir, device)
        except OSError as error:
            log.warning("%s cannot be changed: %s", known.FILE_NAME, error)

    async def _use(self, port: _Port) -> float:
        """Keeps the port open while it is of use, and returns how long to leave it alone after."""
        # Few programs lock their port, and a probe would spoil a print or a radio's traffic.
        if not port.was_arena:
            await asyncio.to_thread(faults.check_free, port.path)
        line = await asyncio.to_thread(SerialLine, port.path)
        # Whatever udev did to the device before this open is part of the same plug-in.
        port.stamp = ports.plug_in_stamp(port.path)
        port.connection = Connection(port.link, line, lambda: self._follow(port))
        await port.connection.ended.wait()
        served = self._arena is port
        if served:
            self._arena = None
        wait_seconds = await self._judge(port, served, line.first_bytes)
        port.connection = None
        self._report_health()
        await asyncio.to_thread(line.close)
        return wait_seconds

    def _follow(self, port: _Port) -> None:
        """Acts on whatever is new in the port's link."""
        assert port.connection is not None
        if port.link.state is LinkState.UP and self._arena is None:
            self._arena = port
            if port.accepted and not port.was_arena:
                self._loop.run_in_executor(None, self._remember, port.device)
            port.was_arena, port.failures, port.fault = True, 0, None
            port.connection.show(self._wire)
        elif port.link.state is LinkState.UP and self._arena is not port:
            port.connection.drop()  # a second arena: it is tried again if the first is lost
        # Report the health before the keys, or a hold cut short by an unplug would count as a tap.
        self._report_health()
        for key, down in port.link.take_edges():
            if self._arena is port:
                self._listener.key(key, down)

    async def _judge(self, port: _Port, served: bool, heard: bytes) -> float:
        """Sets the fault of a port whose link has ended, and returns when to try it again."""
        link = port.link
        if link.state is LinkState.UNFIT and link.identity is not None:
            port.fault = faults.unfit(port.path, link.identity, self._pixels)
            return inf
        if served or (link.state is LinkState.CLOSED and port.failures < len(REOPEN_SECONDS)):
            return self._back_off(port)  # opening it again resets a board that has hung
        if port.was_arena:
            port.fault = faults.fell_silent(port.path)
            return REPROBE_SECONDS
        fault = await asyncio.to_thread(faults.silent, port.path, heard)
        is_stranger = fault.kind == STRANGER
        # With no serial number, a device that does not answer may only have the arena's socket.
        is_doubtful = is_stranger or not (port.device and port.device.serial)
        if is_doubtful and not (self._named or port.accepted):
            await asyncio.to_thread(self._remember, None)
        # The owner's acceptance was for one try.
        port.fault, port.is_left_alone, port.accepted = fault, port.accepted, False
        return REPROBE_SECONDS if self._named and not is_stranger else inf

    def _back_off(self, port: _Port) -> float:
        port.failures += 1
        return REOPEN_SECONDS[min(port.failures, len(REOPEN_SECONDS)) - 1]
